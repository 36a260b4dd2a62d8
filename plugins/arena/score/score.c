#include "arena.h"

#include <davit/stock/hud.h>

#include <stdlib.h>
#include <string.h>

typedef struct {
    int32_t kills;
    bool final; /* between matches, kills do not count */
} score;

typedef struct {
    const char *name;
    davit_actor pawn;
    score *score;
} standing;

static score *score_of(davit_scope scope, const davit_player *player) {
    return player ? davit_component_named(scope, player->state, "Score", sizeof(score)) : NULL;
}

static int standing_compare(const void *left, const void *right) {
    const standing *a = left, *b = right;
    if (a->score->kills == b->score->kills) return strcmp(a->name, b->name);
    return a->score->kills > b->score->kills ? -1 : 1;
}

static size_t standings_find(davit_scope scope, standing rows[DAVIT_FOUND_LIMIT]) {
    davit_query_desc controllers = {0};
    if (davit_class_find(scope, "Controller", &controllers.of) != DAVIT_OK) return 0;
    davit_found found = davit_actors_find(scope, controllers);
    size_t count = 0;
    for (size_t i = 0; i < found.count; i++) {
        const davit_player *player = davit_player_get(scope, found.actors[i]);
        score *scored = score_of(scope, player);
        if (scored)
            rows[count++] = (standing){davit_name_text(scope, player->name), player->pawn, scored};
    }
    qsort(rows, count, sizeof *rows, standing_compare);
    return count;
}

static void on_killed(davit_scope scope, const davit_event *event, void *user) {
    (void)user;
    davit_actor by = davit_values_actor(event->payload, "by");
    score *scored = score_of(scope, davit_player_get(scope, by));
    if (!scored || scored->final) return;
    scored->kills++;
    (void)davit_event_send(
        scope, DAVIT_NO_ACTOR, "scored",
        DAVIT_VALUES(davit_value_actor("by", by), davit_value_i32("kills", scored->kills)));
}

static void on_match_began(davit_scope scope, const davit_event *event, void *user) {
    (void)event, (void)user;
    standing rows[DAVIT_FOUND_LIMIT];
    size_t count = standings_find(scope, rows);
    for (size_t i = 0; i < count; i++) *rows[i].score = (score){0};
}

static void on_match_ended(davit_scope scope, const davit_event *event, void *user) {
    (void)event, (void)user;
    standing rows[DAVIT_FOUND_LIMIT];
    size_t count = standings_find(scope, rows);
    char text[256] = "";
    for (size_t i = 0; i < count; i++) {
        rows[i].score->final = true;
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s%s %d", i ? ", " : "", rows[i].name,
                 rows[i].score->kills);
    }
    if (count) davit_log(scope, DAVIT_LOG_INFO, "%s", text);
}

static void on_standings(davit_scope scope, const davit_event *event, void *user) {
    (void)event, (void)user;
    standing rows[DAVIT_FOUND_LIMIT];
    size_t count = standings_find(scope, rows);
    for (size_t i = 0; i < count; i++) {
        const davit_shape *alive = davit_shape_get(scope, rows[i].pawn);
        char kills[16];
        snprintf(kills, sizeof kills, "%d", rows[i].score->kills);
        davit_hud_line line = {.label = rows[i].name,
                               .value = kills,
                               .colour = alive ? davit_name_text(scope, alive->colour) : "#5b667d"};
        (void)davit_hud_print(scope, line);
    }
}

static davit_status describe(davit_scope feature) {
    return DAVIT_COMPONENT(
        feature, score, .name = "Score", .flags = DAVIT_COMPONENT_REPLICATED,
        DAVIT_FIELDS(DAVIT_I32(score, kills, 0), DAVIT_BOOL(score, final, false)));
}

static davit_status activate(davit_scope feature) {
    davit_actor world = DAVIT_NO_ACTOR;
    DAVIT_TRY(davit_event_subscribe(feature, world, "standings", on_standings, NULL, NULL));
    if (!davit_world_decides(feature)) return DAVIT_OK;
    DAVIT_TRY(davit_event_subscribe(feature, world, "killed", on_killed, NULL, NULL));
    DAVIT_TRY(davit_event_subscribe(feature, world, "match_began", on_match_began, NULL, NULL));
    return davit_event_subscribe(feature, world, "match_ended", on_match_ended, NULL, NULL);
}

DAVIT_PLUGIN(.on_register = describe, .on_activate = activate)
