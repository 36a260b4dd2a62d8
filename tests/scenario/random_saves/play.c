/* Play. It finds its actors by queries and draws from the world's stream, so any difference in
 * order soon shows. It acquires only what a save holds. */
#include "game.h"

#include "description.h"

enum { CROWD = 30, MOVES_IN_A_STEP = 6 };

static bool is_crowded(davit_scope scope) {
    size_t count;
    assert_ok(davit_actor_query(scope, (davit_query_desc){0}, NULL, 0, &count));
    return count > CROWD;
}

static davit_status spawn_any(struct move *move) {
    return is_crowded(move->scope) ? DAVIT_LIMIT : move_spawn(move, move_class(move));
}

static davit_status load_level(struct move *move) {
    return is_crowded(move->scope) ? DAVIT_LIMIT : move_load_level(move);
}

static davit_status travel(struct move *move) {
    return move_pick(move, 3) ? DAVIT_LIMIT
                              : davit_level_travel(move->scope, level_path(move_pick(move, 2)));
}

static davit_status destroy(struct move *move) {
    return davit_actor_destroy(move->scope, move->actor);
}

static davit_status finish(struct move *move) {
    return davit_actor_finish(move->scope, actor_unfinished(move_pick(move, MOST_ACTORS)));
}

static davit_status hand_over(struct move *move) {
    return davit_owner_set(move->scope, move->actor, move->other);
}

static davit_status reroot(struct move *move) {
    return davit_root_set(move->scope, move->actor, move->other);
}

static davit_status withdraw(struct move *move) {
    return davit_fact_withdraw(move->scope, move->actor, move_word(move));
}

static davit_status untag(struct move *move) {
    return davit_tag_remove(move->scope, move->actor, move_word(move));
}

static davit_status toggle(struct move *move) {
    davit_type type;
    DAVIT_TRY(davit_type_find(move->scope, move_type(move), 0, &type));
    return davit_component_activate(move->scope, move->actor, type, move_pick(move, 2));
}

static davit_status set_setting(struct move *move) {
    const char *setting = move_word(move);
    return davit_setting_set(move->scope, setting, move_pick(move, 100));
}

static davit_status advance(struct move *move) {
    const char *part = move_word(move);
    return davit_init_advance(move->scope, move->actor, part,
                              move_pick(move, 2) ? "data_available" : "gameplay_ready");
}

/* What only `save` hooks know of. */
static davit_status warm(struct move *move) {
    const char *name = move_type(move);
    int32_t *state = move->whose == GAME ? NULL : davit_world_state(move->scope);
    davit_type type;
    if (state) ++*state;
    DAVIT_TRY(davit_type_find(move->scope, name, sizeof(struct cargo), &type));
    struct cargo *cargo = davit_component_get(move->scope, move->actor, type);
    if (cargo && !type_is_the_games(name)) cargo->heat++;
    return DAVIT_OK;
}

static davit_status enter_component(struct move *move) {
    davit_type type;
    davit_scope inner;
    DAVIT_TRY(davit_type_find(move->scope, move_type(move), 0, &type));
    DAVIT_TRY(davit_component_scope(move->scope, move->actor, type, &inner));
    move->scope = inner;
    return DAVIT_OK;
}

static void play(davit_scope scope, int whose) {
    static const struct move_row rows[] = {
        {"spawn", spawn_any, 16},    {"set", move_set, 12},        {"destroy", destroy, 7},
        {"fact", move_state, 8},     {"withdraw", withdraw, 6},    {"tag", move_tag, 3},
        {"untag", untag, 4},         {"request", move_request, 5}, {"queue", move_queue, 3},
        {"level", load_level, 1},    {"travel", travel, 1},        {"finish", finish, 2},
        {"owner", hand_over, 4},     {"root", reroot, 2},          {"toggle", toggle, 4},
        {"setting", set_setting, 1}, {"advance", advance, 3},      {"warm", warm, 4}};
    static davit_actor actors[MOST_ACTORS];
    struct move move = {scope, whose, .random = davit_world_random(fx.world)};
    size_t count;
    assert_ok(davit_actor_query(fx.world, (davit_query_desc){0}, actors, MOST_ACTORS, &count));
    assert_that(count < MOST_ACTORS);
    actors[count] = DAVIT_NO_ACTOR;
    if (!move_pick(&move, 3)) davit_feature_scope(scope, &move.scope);
    for (int depth = 0; depth < 3; depth++) {
        move.actor = actors[move_pick(&move, (int)count + !count)];
        move.other = actors[move_pick(&move, (int)count + 1)];
        if (move_pick(&move, 3)) break;
        if (move_pick(&move, 4) || enter_component(&move)) move_enter(&move);
    }
    const struct move_row *row = move_draw(&move, rows, LENGTH(rows));
    davit_status status = row->make(&move);
    transcript_add(&game.trace, "  %s: %s", row->name, davit_status_name(status));
}

/* A load can set off subscribers, and start code must not play at random. */
static bool is_playing;

static void play_at(const char *what, davit_scope scope, const void *site) {
    if (!is_playing) return;
    transcript_add(&game.trace, "%s #%d draws %d", what, (int)(intptr_t)site,
                   (int)(davit_feature_random(scope) % 1000));
    play(scope, site_whose(site));
}

void play_timer(davit_scope scope, void *user) {
    play_at("timer", scope, user);
}

void play_tick(const davit_batch *batch) {
    if (batch->count)
        transcript_add(&game.trace, "%u of the class %s", batch->count,
                       davit_actor_class_name(fx.world, batch->actors[0]));
    play_at("tick", batch->scope, batch->user);
}

void play_event(davit_scope scope, const davit_event *event, void *user) {
    davit_actor from = davit_values_actor(event->payload, "from");
    const char *sender = is_alive(from) ? davit_actor_class_name(fx.world, from) : "nobody";
    transcript_add(&game.trace, "%s from %s", event->text, sender);
    play_at("subscriber", scope, user);
}

void play_filter(davit_scope scope, const davit_event *event, davit_event_editor *editor,
                 void *user) {
    if (!is_playing) return;
    transcript_add(&game.trace, "filter #%d of %s, after #%g", (int)(intptr_t)user, event->text,
                   davit_values_number(event->payload, "filter", 0));
    (void)scope;
    assert_ok(davit_event_set(editor, davit_value_i64("filter", (intptr_t)user)));
}

static davit_status run_frame(struct move *move) {
    (void)move;
    return davit_host_tick(fx.host, FRAME_DT);
}

static davit_status make_moves(struct move *move) {
    for (int i = 0; i < MOVES_IN_A_STEP; i++) play(move->scope, GAME);
    return DAVIT_OK;
}

static davit_status hold(struct move *move) {
    return davit_feature_activate(move->scope, feature_names[move_pick(move, FEATURES)]);
}

static davit_status let_go(struct move *move) {
    return davit_feature_deactivate(move->scope, feature_names[move_pick(move, FEATURES)]);
}

static davit_status reload_any(struct move *move) {
    return davit_feature_reload(move->scope, feature_names[move_pick(move, FEATURES)]);
}

static davit_status switch_any(struct move *move) {
    return davit_experience_switch(move->scope, move_pick(move, 2) ? "day" : "night");
}

static davit_status clear_zone(struct move *move) {
    int zone = move_pick(move, ZONES);
    assert_ok(davit_scope_close(game.zones[zone]));
    return davit_scope_open(fx.world, zone ? "south" : "north", &game.zones[zone]);
}

void game_play(int steps) {
    static const struct move_row rows[] = {{"frame", run_frame, 12},  {"moves", make_moves, 10},
                                           {"hold", hold, 6},         {"let go", let_go, 4},
                                           {"reload", reload_any, 2}, {"switch", switch_any, 2},
                                           {"clear", clear_zone, 1}};
    while (steps--) {
        struct move move = {fx.world, GAME, .random = davit_world_random(fx.world)};
        if (!move_pick(&move, 3)) move.scope = game.zones[move_pick(&move, ZONES)];
        const struct move_row *row = move_draw(&move, rows, LENGTH(rows));
        transcript_add(&game.trace, "%s", row->name);
        is_playing = true;
        davit_status status = row->make(&move);
        if (!status) status = settle();
        is_playing = false;
        if (status) transcript_add(&game.trace, "it ends as %s", davit_status_name(status));
    }
}
