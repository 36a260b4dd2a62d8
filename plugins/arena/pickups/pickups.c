#include "arena.h"

#include <davit/stock/abilities.h>
#include <davit/stock/cues.h>

typedef struct {
    float heal;
    davit_name field; /* "Type.field", to multiply by `factor` for `seconds` */
    float factor, seconds;
    float restock, wait; /* seconds that it stays away, and how many are left */
} gift;

static void give(davit_scope scope, const gift *given, davit_actor fighter) {
    if (given->heal > 0) arena_damage(scope, fighter, -given->heal, DAVIT_NO_ACTOR);
    if (!given->field.key) return;
    davit_modifier_desc boost = {.op = DAVIT_OVERRIDE_MULTIPLY,
                                 .field = davit_name_text(scope, given->field),
                                 .value = given->factor,
                                 .seconds = given->seconds};
    davit_status_report(scope, davit_modifier_add(scope, fighter, boost));
}

static void offer(const davit_batch *batch) {
    gift *gifts = batch->columns[0];
    const davit_transform *bodies = batch->columns[1];
    davit_shape *shapes = batch->columns[2];
    for (uint32_t i = 0; i < batch->count; i++) {
        gifts[i].wait = fmaxf(0, gifts[i].wait - batch->dt);
        shapes[i].opacity = gifts[i].wait > 0 ? 0.15F : 1;

        arena_sighting near;
        davit_vec2 at = bodies[i].position;
        if (gifts[i].wait > 0 || arena_nearest_enemy(batch->scope, DAVIT_NO_ACTOR, 0, at, &near))
            continue;
        if (near.gap > shapes[i].radius || !arena_player(batch->scope, near.actor)) continue;
        gifts[i].wait = gifts[i].restock;
        give(batch->scope, &gifts[i], near.actor);
        (void)davit_cue_play(batch->scope, "pickup", at);
    }
}

static davit_status describe(davit_scope feature) {
    return DAVIT_COMPONENT(feature, gift, .name = "Gift",
                           DAVIT_FIELDS(DAVIT_F32(gift, heal, 0), DAVIT_NAME(gift, field, NULL),
                                        DAVIT_F32(gift, factor, 1), DAVIT_F32(gift, seconds, 8),
                                        DAVIT_F32(gift, restock, 6), DAVIT_F32(gift, wait, 0)));
}

static davit_status activate(davit_scope feature) {
    if (!davit_world_decides(feature)) return DAVIT_OK;
    davit_tick_desc tick = {.group = DAVIT_POST_PHYSICS,
                            .name = "pickups",
                            .types = DAVIT_NAMES("Gift", "Transform", "Shape"),
                            .run = offer};
    return davit_tick_add(feature, tick, NULL);
}

DAVIT_PLUGIN(.on_register = describe, .on_activate = activate)
