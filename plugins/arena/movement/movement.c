#include "arena.h"

typedef struct {
    float speed, dash_speed;
    davit_vec2 velocity;
    davit_vec2 intent; /* for this frame */
} motion;

/* How quickly the velocity follows the intent, per second. */
static const float grip = 9;

static void on_move(davit_scope scope, const davit_event *event, void *user) {
    (void)scope;
    motion *moving = user;
    moving->intent = vec_unit(davit_values_vec2(event->payload, "direction"), (davit_vec2){0, 0});
}

static void on_dash(davit_scope scope, const davit_event *event, void *user) {
    motion *moving = user;
    davit_vec2 facing = davit_transform_get(scope, event->actor)->facing;
    moving->velocity = vec_scale(vec_unit(moving->velocity, facing), moving->dash_speed);
}

static davit_status listen(davit_scope attachment, davit_actor fighter, void *user) {
    (void)user;
    motion *moving = davit_component_named(attachment, fighter, "Motion", sizeof *moving);
    DAVIT_TRY(davit_event_subscribe(attachment, fighter, "move", on_move, moving, NULL));
    return davit_event_subscribe(attachment, fighter, "dash", on_dash, moving, NULL);
}

/* The nearest place where a body of this radius fits. */
static davit_vec2 fit(davit_scope scope, davit_vec2 at, float radius) {
    arena_sighting pillar;
    if (arena_nearest_pillar(scope, at, &pillar) == DAVIT_OK && pillar.gap < radius) {
        davit_vec2 away = vec_unit(vec_between(pillar.position, at), (davit_vec2){1, 0});
        at = vec_move(at, away, radius - pillar.gap);
    }
    float x = arena_extent.x - radius, y = arena_extent.y - radius;
    return (davit_vec2){fminf(fmaxf(at.x, -x), x), fminf(fmaxf(at.y, -y), y)};
}

static void move(const davit_batch *batch) {
    motion *motions = batch->columns[0];
    davit_transform *transforms = batch->columns[1];
    const davit_shape *shapes = batch->columns[2];
    for (uint32_t i = 0; i < batch->count; i++) {
        motion *moving = &motions[i];
        davit_transform *body = &transforms[i];
        davit_vec2 lag = vec_between(moving->velocity, vec_scale(moving->intent, moving->speed));
        moving->velocity = vec_move(moving->velocity, lag, fminf(1, grip * batch->dt));
        body->position = fit(batch->scope, vec_move(body->position, moving->velocity, batch->dt),
                             shapes[i].radius);
        body->facing =
            vec_unit(vec_move(body->facing, moving->intent, 4 * batch->dt), body->facing);
        moving->intent = (davit_vec2){0, 0};
    }
}

static davit_status describe(davit_scope feature) {
    return DAVIT_COMPONENT(
        feature, motion, .name = "Motion",
        DAVIT_FIELDS(DAVIT_F32(motion, speed, 170), DAVIT_F32(motion, dash_speed, 950),
                     DAVIT_VEC2(motion, velocity, 0, 0), DAVIT_VEC2(motion, intent, 0, 0)));
}

static davit_status activate(davit_scope feature) {
    if (!davit_world_decides(feature)) return DAVIT_OK;
    davit_handler_desc handler = {
        .class_name = "Fighter", .needs = DAVIT_NAMES("Motion"), .attach = listen};
    davit_tick_desc tick = {.group = DAVIT_DURING_PHYSICS,
                            .name = "movement",
                            .types = DAVIT_NAMES("Motion", "Transform", "Shape"),
                            .run = move};
    DAVIT_TRY(davit_handler_add(feature, handler, NULL));
    return davit_tick_add(feature, tick, NULL);
}

DAVIT_PLUGIN(.on_register = describe, .on_activate = activate)
