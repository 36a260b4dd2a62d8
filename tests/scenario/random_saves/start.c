/* Start code. What it does depends on the seed and its site alone, and it reaches only the actor
 * that it is for and those that it has spawned. */
#include "game.h"

#include "base/hash.h"

#include <string.h>

static void *site_draw(struct move *move) {
    return site_of(move->whose, 10 + move_pick(move, 1000));
}

static davit_status spawn_any(struct move *move) {
    return move_spawn(move, move_class(move));
}

static davit_status spawn_crate(struct move *move) {
    return move_spawn(move, "Crate");
}

static const char *scripted_class(struct move *move) {
    const char *name = move_class(move);
    return strcmp(name, "Crate") ? name : "Cart";
}

/* Only where it cannot end with its component, since a load would make it again. */
static davit_status override_field(struct move *move) {
    davit_class cart;
    DAVIT_TRY(davit_class_find(move->scope, "Cart", &cart));
    if (!davit_actor_is_a(move->scope, move->actor, cart)) return DAVIT_ABSENT;
    davit_override_desc desc = {.op = move_pick(move, 3), .actor = move->actor};
    desc.value = davit_value_f64(NULL, 2 + move_pick(move, 2));
    desc.priority = move_pick(move, 1000);
    DAVIT_TRY(davit_field_find(move->scope, "Fuel.value", &desc.field));
    if (!move_pick(move, 3)) desc.actor = DAVIT_NO_ACTOR, desc.class_name = "Cart";
    return davit_override_add(move->scope, desc, NULL);
}

static davit_status override_setting(struct move *move) {
    davit_override_desc desc = {
        .op = DAVIT_OVERRIDE_ADD, .setting = move_word(move), .value = davit_value_f64(NULL, 2)};
    return davit_override_add(move->scope, desc, NULL);
}

static davit_status request_on_class(struct move *move) {
    const char *when[] = {move_pick(move, 2) ? move_word(move) : NULL, NULL};
    davit_value values[] = {davit_value_f64("value", move_pick(move, 100)), {0}};
    davit_request_desc desc = {.class_name = scripted_class(move), .when = when, .values = values};
    desc.type = move->whose == GAME ? "Lamp" : move_type(move);
    desc.priority = move_pick(move, 1000);
    return davit_component_request(move->scope, desc, NULL);
}

static davit_status on_attach(davit_scope attachment, davit_actor actor, void *user) {
    start_actor(attachment, actor, user);
    return DAVIT_OK;
}

static davit_status add_handler(struct move *move) {
    const char *when[] = {move_pick(move, 2) ? move_word(move) : NULL, NULL};
    davit_handler_desc desc = {.class_name = move->whose == GAME ? "Cart" : scripted_class(move),
                               .when = when,
                               .attach = on_attach};
    desc.user = site_draw(move);
    return davit_handler_add(move->scope, desc, NULL);
}

/* A new host can tell the game's own timers apart only by their periods. */
static davit_status start_timer(struct move *move) {
    davit_timer_desc desc = {.delay = move_pick(move, 8) * FRAME_DT, .fire = play_timer};
    if (move->whose == GAME || move_pick(move, 2))
        desc.period = (2 + move_pick(move, 6)) * FRAME_DT;
    desc.user = site_draw(move);
    return davit_timer_start(move->scope, desc, NULL);
}

static davit_status add_tick(struct move *move) {
    static const char *const types[] = {"Fuel", NULL};
    char name[32];
    davit_tick_desc desc = {.name = name, .run = play_tick, .user = site_draw(move)};
    snprintf(name, sizeof name, "tick%d", (int)(intptr_t)desc.user);
    desc.types = move_pick(move, 3) ? NULL : types;
    desc.interval = move_pick(move, 4) * FRAME_DT;
    return davit_tick_add(move->scope, desc, NULL);
}

/* And filters the same event. */
static davit_status subscribe(struct move *move) {
    davit_actor to = move_pick(move, 2) ? move->actor : DAVIT_NO_ACTOR;
    const char *event = move_word(move);
    DAVIT_TRY(davit_event_subscribe(move->scope, to, event, play_event, site_draw(move), NULL));
    davit_filter_desc desc = {.event = event, .actor = to, .run = play_filter};
    desc.user = site_draw(move);
    desc.class_name = !to.id && move_pick(move, 2) ? "Cart" : NULL;
    return davit_event_filter(move->scope, desc, NULL);
}

static davit_status join(struct move *move) {
    return davit_init_join(move->scope, move->actor, move_word(move), NULL);
}

static davit_status finish(struct move *move) {
    return davit_actor_finish(move->scope, move->actor);
}

static void run(struct move move, const void *site, int most, const struct move_row *rows,
                int count) {
    davit_feature_random(move.scope); /* which a load must not count twice */
    move.whose = site_whose(site);
    move.random = hash_pair(game.seed, (uintptr_t)site);
    for (int left = move_pick(&move, most + 1); left > 0; left--) {
        const struct move_row *row = move_draw(&move, rows, count);
        uint64_t next = random_next(&move.random);
        row->make(&move);
        move.random = next; /* however far it got */
    }
}

void start_feature(davit_scope scope, const void *site) {
    static const struct move_row rows[] = {
        {"start spawn", spawn_any, 12},    {"start enter", move_enter, 2},
        {"start set", move_set, 3},        {"start fact", move_state, 2},
        {"start tag", move_tag, 2},        {"start request", move_request, 2},
        {"start queue", move_queue, 1},    {"start level", move_load_level, 1},
        {"override", override_field, 2},   {"override setting", override_setting, 1},
        {"on class", request_on_class, 4}, {"handler", add_handler, 4},
        {"timer", start_timer, 3},         {"tick", add_tick, 3},
        {"subscribe", subscribe, 3},       {"join", join, 1},
        {"start finish", finish, 1}};
    run((struct move){.scope = scope}, site, 12, rows, LENGTH(rows));
}

void start_actor(davit_scope scope, davit_actor actor, const void *site) {
    static const struct move_row rows[] = {
        {"own spawn", spawn_crate, 4}, {"own enter", move_enter, 1},
        {"own set", move_set, 10},     {"own tag", move_tag, 3},
        {"own queue", move_queue, 1},  {"own override", override_field, 4},
        {"own timer", start_timer, 1}, {"own subscribe", subscribe, 1}};
    run((struct move){.scope = scope, .actor = actor, .other = actor}, site, 3, rows, LENGTH(rows));
}

void start_game(davit_scope scope) {
    static const struct move_row rows[] = {{"game tick", add_tick, 10},
                                           {"game timer", start_timer, 8},
                                           {"game subscribe", subscribe, 8},
                                           {"game handler", add_handler, 6},
                                           {"game on class", request_on_class, 6},
                                           {"game setting", override_setting, 3}};
    run((struct move){.scope = scope}, site_of(GAME, 0), 5, rows, LENGTH(rows));
}
