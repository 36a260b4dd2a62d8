#include "arena.h"

typedef struct {
    float range, spread; /* how far it shoots, and by how many radians it may miss */
    davit_vec2 goal;
    float patience; /* seconds until it picks another goal */
} brain;

/* Somewhere on the actor tagged "objective", or else anywhere. */
static davit_vec2 pick_goal(davit_scope scope) {
    davit_vec2 centre = {0, 0}, reach = vec_scale(arena_extent, 0.85F);
    davit_found found = davit_actors_find(scope, (davit_query_desc){.tag = "objective"});
    davit_actor objective = found.count ? found.actors[0] : DAVIT_NO_ACTOR;
    const davit_transform *at = davit_transform_get(scope, objective);
    const davit_shape *shape = davit_shape_get(scope, objective);
    if (at && shape) {
        centre = at->position;
        reach = vec_scale((davit_vec2){1, 1}, shape->radius * 0.7F);
    }
    centre.x += reach.x * arena_random(scope);
    centre.y += reach.y * arena_random(scope);
    return centre;
}

static void play(davit_scope scope, brain *mind, davit_actor pawn, davit_vec2 at) {
    if (mind->patience <= 0) {
        mind->goal = pick_goal(scope);
        mind->patience = 1.5F + arena_random(scope);
    }
    if (vec_distance(at, mind->goal) > 12)
        arena_steer(scope, pawn, "move", vec_between(at, mind->goal));

    arena_sighting enemy;
    if (arena_nearest_enemy(scope, pawn, arena_team(scope, pawn), at, &enemy) != DAVIT_OK) return;
    if (enemy.gap > mind->range || !davit_fact_holds(scope, enemy.actor, "vulnerable")) return;
    davit_vec2 aim = vec_turn(vec_between(at, enemy.position), mind->spread * arena_random(scope));
    arena_steer(scope, pawn, "fire", aim);
    if (enemy.gap < 24) arena_steer(scope, pawn, "dodge", aim);
}

static void think(const davit_batch *batch) {
    brain *brains = batch->columns[0];
    const davit_player *players = batch->columns[1];
    for (uint32_t i = 0; i < batch->count; i++) {
        const davit_transform *body = davit_transform_get(batch->scope, players[i].pawn);
        brains[i].patience = body ? brains[i].patience - batch->dt : 0;
        if (body) play(batch->scope, &brains[i], players[i].pawn, body->position);
    }
}

static davit_status describe(davit_scope feature) {
    return DAVIT_COMPONENT(
        feature, brain, .name = "Brain",
        DAVIT_FIELDS(DAVIT_F32(brain, range, 280), DAVIT_F32(brain, spread, 0.28),
                     DAVIT_VEC2(brain, goal, 0, 0), DAVIT_F32(brain, patience, 0)));
}

static davit_status activate(davit_scope feature) {
    if (!davit_world_decides(feature)) return DAVIT_OK;
    davit_tick_desc tick = {.name = "bots", .types = DAVIT_NAMES("Brain", "Player"), .run = think};
    return davit_tick_add(feature, tick, NULL);
}

DAVIT_PLUGIN(.on_register = describe, .on_activate = activate)
