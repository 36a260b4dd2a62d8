/* The mode's own actor is the point. */
#include "arena.h"
#include "meter.h"
#include "teams.h"

typedef struct {
    float blue, red; /* seconds */
} hold;

/* The team with more fighters inside the circle, or 0. */
static int32_t majority(davit_scope scope, davit_vec2 centre, float radius) {
    davit_query_desc fighters = {0};
    if (davit_class_find(scope, "Fighter", &fighters.of) != DAVIT_OK) return 0;
    davit_found found = davit_actors_find(scope, fighters);
    int lead = 0;
    for (size_t i = 0; i < found.count; i++) {
        davit_actor fighter = found.actors[i];
        if (vec_distance(centre, davit_transform_get(scope, fighter)->position) > radius) continue;
        int32_t team = arena_team(scope, fighter);
        lead += (team == TEAM_BLUE) - (team == TEAM_RED);
    }
    return lead > 0 ? TEAM_BLUE : lead < 0 ? TEAM_RED : 0;
}

static void contest(const davit_batch *batch) {
    davit_scope scope = batch->scope;
    hold *holds = batch->columns[0];
    const davit_match *matches = batch->columns[1];
    const davit_transform *bodies = batch->columns[2];
    davit_shape *shapes = batch->columns[3];
    for (uint32_t i = 0; i < batch->count; i++) {
        if (matches[i].over) continue;
        int32_t team = majority(scope, bodies[i].position, shapes[i].radius);
        shapes[i].colour = davit_name_intern(scope, team ? teams[team].colour : "#c8d0e0");
        if (!team) continue;

        float *held = team == TEAM_BLUE ? &holds[i].blue : &holds[i].red;
        *held += batch->dt;
        if (*held >= (float)matches[i].goal)
            davit_status_report(scope,
                                davit_match_finish(scope, batch->actors[i], teams[team].name));
    }
}

static void on_match_began(davit_scope scope, const davit_event *event, void *user) {
    (void)user;
    davit_actor mode = davit_values_actor(event->payload, "mode");
    hold *held = davit_component_named(scope, mode, "Hold", sizeof *held);
    if (held) *held = (hold){0};
}

static void on_progress(davit_scope scope, const davit_event *event, void *user) {
    (void)event, (void)user;
    davit_actor mode = arena_single(scope, "CaptureMode");
    const hold *held = davit_component_named(scope, mode, "Hold", sizeof *held);
    const davit_match *match = davit_match_get(scope, mode);
    if (!held || !match) return;
    meter_print(scope, teams[TEAM_BLUE].name, teams[TEAM_BLUE].colour, held->blue, match->goal);
    meter_print(scope, teams[TEAM_RED].name, teams[TEAM_RED].colour, held->red, match->goal);
}

static davit_status describe(davit_scope feature) {
    return DAVIT_COMPONENT(feature, hold, .name = "Hold", .flags = DAVIT_COMPONENT_REPLICATED,
                           DAVIT_FIELDS(DAVIT_F32(hold, blue, 0), DAVIT_F32(hold, red, 0)));
}

static davit_status activate(davit_scope feature) {
    davit_actor world = DAVIT_NO_ACTOR;
    DAVIT_TRY(davit_event_subscribe(feature, world, "capture_progress", on_progress, NULL, NULL));
    if (!davit_world_decides(feature)) return DAVIT_OK;

    davit_tick_desc tick = {.group = DAVIT_POST_PHYSICS,
                            .name = "capture",
                            .types = DAVIT_NAMES("Hold", "Match", "Transform", "Shape"),
                            .run = contest};
    DAVIT_TRY(davit_tick_add(feature, tick, NULL));
    return davit_event_subscribe(feature, world, "match_began", on_match_began, NULL, NULL);
}

DAVIT_PLUGIN(.on_register = describe, .on_activate = activate)
