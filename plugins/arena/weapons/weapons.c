#include "arena.h"

#include <davit/stock/cues.h>

typedef struct {
    float damage, speed, calibre;
} weapon;

/* A bullet outlives its shooter, so it carries what it needs. */
typedef struct {
    davit_actor shooter, by;
    float damage, speed;
    int32_t team;
} shot;

static davit_status shoot(davit_scope scope, davit_actor fighter, const weapon *gun,
                          davit_vec2 direction) {
    davit_transform *body = davit_transform_get(scope, fighter);
    const davit_shape *looks = davit_shape_get(scope, fighter);
    body->facing = vec_unit(direction, body->facing);

    const davit_value *transform = DAVIT_VALUES(
        davit_value_vec2("position", vec_move(body->position, body->facing, looks->radius)),
        davit_value_vec2("facing", body->facing));
    const davit_value *shape = DAVIT_VALUES(davit_value_name("colour", looks->colour),
                                            davit_value_f64("radius", gun->calibre));
    const davit_value *fired =
        DAVIT_VALUES(davit_value_actor("shooter", fighter),
                     davit_value_actor("by", davit_pawn_controller(scope, fighter)),
                     davit_value_f64("damage", gun->damage), davit_value_f64("speed", gun->speed),
                     davit_value_i32("team", arena_team(scope, fighter)));
    davit_spawn_desc bullet = {.owner = davit_world_anchor(scope),
                               .components = DAVIT_VALUES(davit_value_list("Transform", transform),
                                                          davit_value_list("Shape", shape),
                                                          davit_value_list("Shot", fired))};
    davit_scope feature;
    DAVIT_TRY(davit_feature_scope(scope, &feature));
    DAVIT_TRY(davit_class_find(scope, "Bullet", &bullet.of));
    return davit_actor_spawn(feature, bullet, NULL);
}

static void on_shoot(davit_scope scope, const davit_event *event, void *user) {
    davit_vec2 direction = davit_values_vec2(event->payload, "direction");
    davit_status_report(scope, shoot(scope, event->actor, user, direction));
}

static davit_status arm(davit_scope attachment, davit_actor fighter, void *user) {
    (void)user;
    weapon *gun = davit_component_named(attachment, fighter, "Weapon", sizeof *gun);
    return davit_event_subscribe(attachment, fighter, "shoot", on_shoot, gun, NULL);
}

/* Whether the bullet has met something. If that is an enemy, it is hurt. */
static bool strikes(davit_scope scope, const shot *fired, davit_vec2 at, float radius) {
    arena_sighting near;
    if (arena_nearest_enemy(scope, fired->shooter, fired->team, at, &near) == DAVIT_OK &&
        near.gap < radius) {
        arena_damage(scope, near.actor, fired->damage, fired->by);
        return true;
    }
    return fabsf(at.x) > arena_extent.x || fabsf(at.y) > arena_extent.y ||
           (arena_nearest_pillar(scope, at, &near) == DAVIT_OK && near.gap < radius);
}

static void fly(const davit_batch *batch) {
    const shot *shots = batch->columns[0];
    davit_transform *bodies = batch->columns[1];
    const davit_shape *shapes = batch->columns[2];
    for (uint32_t i = 0; i < batch->count; i++) {
        davit_vec2 at = vec_move(bodies[i].position, bodies[i].facing, shots[i].speed * batch->dt);
        bodies[i].position = at;
        if (!strikes(batch->scope, &shots[i], at, shapes[i].radius)) continue;
        (void)davit_cue_play(batch->scope, "impact", at);
        (void)davit_actor_destroy(batch->scope, batch->actors[i]);
    }
}

static davit_status describe(davit_scope feature) {
    DAVIT_TRY(
        DAVIT_COMPONENT(feature, weapon, .name = "Weapon",
                        DAVIT_FIELDS(DAVIT_F32(weapon, damage, 25), DAVIT_F32(weapon, speed, 520),
                                     DAVIT_F32(weapon, calibre, 3.5))));
    return DAVIT_COMPONENT(feature, shot, .name = "Shot",
                           DAVIT_FIELDS(DAVIT_ACTOR(shot, shooter, 0), DAVIT_ACTOR(shot, by, 0),
                                        DAVIT_F32(shot, damage, 0), DAVIT_F32(shot, speed, 0),
                                        DAVIT_I32(shot, team, 0)));
}

static davit_status activate(davit_scope feature) {
    if (!davit_world_decides(feature)) return DAVIT_OK;
    davit_handler_desc handler = {
        .class_name = "Fighter", .needs = DAVIT_NAMES("Weapon"), .attach = arm};
    davit_tick_desc tick = {.group = DAVIT_POST_PHYSICS,
                            .name = "bullets",
                            .types = DAVIT_NAMES("Shot", "Transform", "Shape"),
                            .run = fly};
    DAVIT_TRY(davit_handler_add(feature, handler, NULL));
    return davit_tick_add(feature, tick, NULL);
}

DAVIT_PLUGIN(.on_register = describe, .on_activate = activate)
