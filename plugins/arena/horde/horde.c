#include "arena.h"
#include "meter.h"

#include <davit/stock/abilities.h>

typedef struct {
    int32_t lives, wave_size; /* each wave has `wave_size` more monsters than the last */
    int32_t wave, deaths;
    float calm; /* seconds since the last monster fell */
} siege;

typedef struct {
    float damage;
} jaws;

static const float calm_between_waves = 1.5F;

static void hunt(const davit_batch *batch) {
    const jaws *mouths = batch->columns[0];
    const davit_transform *bodies = batch->columns[1];
    const arena_side *sides = batch->columns[2];
    for (uint32_t i = 0; i < batch->count; i++) {
        davit_actor monster = batch->actors[i];
        arena_sighting prey;
        if (arena_nearest_enemy(batch->scope, monster, sides[i].team, bodies[i].position, &prey))
            continue;
        if (prey.gap > 12)
            arena_steer(batch->scope, monster, "move",
                        vec_between(bodies[i].position, prey.position));
        else if (davit_ability_use(batch->scope, monster, "bite", NULL) == DAVIT_OK)
            arena_damage(batch->scope, prey.actor, mouths[i].damage, DAVIT_NO_ACTOR);
    }
}

/* The mode owns its monsters, and they come in from all around. */
static davit_status send_wave(davit_scope scope, davit_actor mode, int32_t count) {
    davit_spawn_desc monster = {.owner = mode, .root = mode};
    DAVIT_TRY(davit_class_find(scope, "Monster", &monster.of));
    for (int32_t i = 0; i < count; i++) {
        davit_vec2 outside = vec_turn((davit_vec2){480, 0}, full_turn * (float)i / (float)count);
        const davit_value *transform = DAVIT_VALUES(davit_value_vec2("position", outside));
        monster.components = DAVIT_VALUES(davit_value_list("Transform", transform));
        DAVIT_TRY(davit_actor_spawn(scope, monster, NULL));
    }
    return DAVIT_OK;
}

static davit_status advance(const davit_batch *batch, davit_actor mode, siege *state,
                            const davit_match *match) {
    davit_scope scope = batch->scope;
    davit_query_desc query = {.root = mode};
    DAVIT_TRY(davit_class_find(scope, "Monster", &query.of));
    davit_found monsters = davit_actors_find(scope, query);

    if (state->deaths >= state->lives) {
        DAVIT_TRY(davit_actor_destroy_many(scope, monsters.actors, monsters.count));
        return davit_match_finish(scope, mode, "The horde");
    }
    if (monsters.count) return DAVIT_OK;
    if (state->wave >= match->goal) return davit_match_finish(scope, mode, "The survivors");

    state->calm += batch->dt;
    if (state->calm < calm_between_waves) return DAVIT_OK;
    state->calm = 0;
    return send_wave(scope, mode, ++state->wave * state->wave_size);
}

static void besiege(const davit_batch *batch) {
    siege *sieges = batch->columns[0];
    const davit_match *matches = batch->columns[1];
    for (uint32_t i = 0; i < batch->count; i++)
        if (!matches[i].over)
            davit_status_report(batch->scope,
                                advance(batch, batch->actors[i], &sieges[i], &matches[i]));
}

static siege *siege_of(davit_scope scope, davit_actor mode) {
    return davit_component_named(scope, mode, "Siege", sizeof(siege));
}

static void on_killed(davit_scope scope, const davit_event *event, void *user) {
    (void)user;
    siege *state = siege_of(scope, arena_single(scope, "HordeMode"));
    if (state && arena_player(scope, davit_values_actor(event->payload, "victim"))) state->deaths++;
}

static void on_match_began(davit_scope scope, const davit_event *event, void *user) {
    (void)user;
    siege *state = siege_of(scope, davit_values_actor(event->payload, "mode"));
    if (state) *state = (siege){.lives = state->lives, .wave_size = state->wave_size};
}

static void on_progress(davit_scope scope, const davit_event *event, void *user) {
    (void)event, (void)user;
    davit_actor mode = arena_single(scope, "HordeMode");
    const siege *state = siege_of(scope, mode);
    const davit_match *match = davit_match_get(scope, mode);
    if (!state || !match) return;
    meter_print(scope, "Wave", "#b57bff", (float)state->wave, match->goal);
    meter_print(scope, "Lives", "#7fe39a", fmaxf(0, (float)(state->lives - state->deaths)),
                state->lives);
}

static davit_status describe(davit_scope feature) {
    DAVIT_TRY(
        DAVIT_COMPONENT(feature, jaws, .name = "Jaws", DAVIT_FIELDS(DAVIT_F32(jaws, damage, 20))));
    return DAVIT_COMPONENT(feature, siege, .name = "Siege", .flags = DAVIT_COMPONENT_REPLICATED,
                           DAVIT_FIELDS(DAVIT_I32(siege, lives, 12), DAVIT_I32(siege, wave_size, 7),
                                        DAVIT_I32(siege, wave, 0), DAVIT_I32(siege, deaths, 0),
                                        DAVIT_F32(siege, calm, 0)));
}

static davit_status activate(davit_scope feature) {
    davit_actor world = DAVIT_NO_ACTOR;
    DAVIT_TRY(davit_event_subscribe(feature, world, "horde_progress", on_progress, NULL, NULL));
    if (!davit_world_decides(feature)) return DAVIT_OK;

    davit_tick_desc monsters = {
        .name = "monsters", .types = DAVIT_NAMES("Jaws", "Transform", "Side"), .run = hunt};
    davit_tick_desc waves = {.group = DAVIT_POST_UPDATE,
                             .name = "horde",
                             .types = DAVIT_NAMES("Siege", "Match"),
                             .run = besiege};
    DAVIT_TRY(davit_tick_add(feature, monsters, NULL));
    DAVIT_TRY(davit_tick_add(feature, waves, NULL));
    DAVIT_TRY(davit_event_subscribe(feature, world, "killed", on_killed, NULL, NULL));
    return davit_event_subscribe(feature, world, "match_began", on_match_began, NULL, NULL);
}

DAVIT_PLUGIN(.on_register = describe, .on_activate = activate)
