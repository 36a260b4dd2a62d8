#include "arena.h"

#include <davit/stock/cues.h>

typedef struct {
    float maximum, lost;
} health;

static void on_damage(davit_scope scope, const davit_event *event, void *user) {
    health *life = user;
    davit_actor fighter = event->actor;
    life->lost = fmaxf(0, life->lost + (float)davit_values_number(event->payload, "amount", 0));
    if (life->lost < life->maximum) return;

    (void)davit_cue_play(scope, "death", davit_transform_get(scope, fighter)->position);
    (void)davit_event_send(
        scope, DAVIT_NO_ACTOR, "killed",
        DAVIT_VALUES(davit_value_actor("victim", fighter),
                     davit_value_actor("by", davit_values_actor(event->payload, "by"))));
    (void)davit_actor_destroy(scope, fighter);
}

static davit_status expose(davit_scope attachment, davit_actor fighter, void *user) {
    (void)user;
    health *life = davit_component_named(attachment, fighter, "Health", sizeof *life);
    DAVIT_TRY(davit_event_subscribe(attachment, fighter, "damage", on_damage, life, NULL));
    return davit_fact_state(attachment, fighter, "vulnerable", NULL);
}

static void fill_gauges(const davit_batch *batch) {
    const health *lives = batch->columns[0];
    davit_gauge *gauges = batch->columns[1];
    DAVIT_BATCH_EACH(i, batch) gauges[i].fill = fmaxf(0, 1 - lives[i].lost / lives[i].maximum);
}

static davit_status describe(davit_scope feature) {
    return DAVIT_COMPONENT(
        feature, health, .name = "Health", .flags = DAVIT_COMPONENT_REPLICATED,
        DAVIT_FIELDS(DAVIT_F32(health, maximum, 100), DAVIT_F32(health, lost, 0)));
}

static davit_status activate(davit_scope feature) {
    if (!davit_world_decides(feature)) return DAVIT_OK;
    davit_handler_desc handler = {
        .class_name = "Fighter", .needs = DAVIT_NAMES("Health"), .attach = expose};
    davit_tick_desc tick = {.group = DAVIT_POST_UPDATE,
                            .name = "health",
                            .types = DAVIT_NAMES("Health", "Gauge"),
                            .run = fill_gauges,
                            .flags = DAVIT_TICK_MASKED};
    DAVIT_TRY(davit_handler_add(feature, handler, NULL));
    return davit_tick_add(feature, tick, NULL);
}

DAVIT_PLUGIN(.on_register = describe, .on_activate = activate)
