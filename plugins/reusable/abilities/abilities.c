/* A grant, or a modifier, is an actor: spawned in the scope of whoever gave it, and owned by
 * whoever has it. It therefore ends with the first of the two, and no list has to be kept. */
#include "internal.h"

#include <float.h>
#include <math.h>

typedef struct {
    davit_name name, trigger;
    float cooldown, remaining;
} grant;

static davit_status ability_grant(void *instance, davit_scope scope, davit_actor actor,
                                  const davit_ability_desc *desc) {
    const abilities *self = instance;
    if (!desc->name || !actor.id) return davit_fail(scope, "an ability needs a name and an actor");
    if (desc->trigger && davit_text_equal(desc->trigger, desc->name))
        return davit_fail(scope, "the ability \"%s\" cannot be its own trigger", desc->name);

    davit_value none = {0};
    const davit_value *fields = DAVIT_VALUES(
        davit_value_text("name", desc->name), davit_value_f64("cooldown", desc->cooldown),
        desc->trigger ? davit_value_text("trigger", desc->trigger) : none);
    davit_spawn_desc spawn = {.of = self->ability,
                              .owner = actor,
                              .root = actor,
                              .components =
                                  DAVIT_VALUES(davit_value_list("abilities:Grant", fields))};
    return davit_actor_spawn(scope, spawn, NULL);
}

/* Returns the least cooldown that is left among an actor's grants of an ability, or infinity.
 * With `restart`, each of them then starts to cool down. */
static float grants_visit(const abilities *self, davit_actor actor, const char *name,
                          bool restart) {
    if (!actor.id) return INFINITY;
    float least = INFINITY;
    davit_found found =
        davit_actors_find(self->scope, (davit_query_desc){.of = self->ability, .root = actor});
    for (size_t i = 0; i < found.count; i++) {
        grant *each = davit_component_get(self->scope, found.actors[i], self->grant);
        if (!each || !davit_text_equal(davit_name_text(self->scope, each->name), name)) continue;
        least = fminf(least, each->remaining);
        if (restart) each->remaining = fmaxf(each->cooldown, FLT_MIN);
    }
    return least;
}

static davit_status ability_cooldown(void *instance, davit_actor actor, const char *name,
                                     float *seconds) {
    float least = name ? grants_visit(instance, actor, name, false) : INFINITY;
    if (isinf(least)) return DAVIT_ABSENT;
    *seconds = least;
    return DAVIT_OK;
}

static davit_status ability_use(void *instance, davit_actor actor, const char *name,
                                const davit_value *payload) {
    const abilities *self = instance;
    float remaining;
    DAVIT_TRY(ability_cooldown(instance, actor, name, &remaining));
    if (remaining > 0) return DAVIT_BUSY;
    grants_visit(self, actor, name, true);
    return davit_event_send(self->scope, actor, name, payload);
}

static void on_trigger(davit_scope scope, const davit_event *event, void *user) {
    const grant *granted = user;
    if (granted->remaining > 0) return;
    (void)davit_ability_use(scope, event->actor, davit_name_text(scope, granted->name),
                            event->payload);
}

static davit_status await_trigger(davit_scope attachment, davit_actor ability, void *user) {
    const abilities *self = user;
    grant *granted = davit_component_get(attachment, ability, self->grant);
    if (!granted->trigger.key) return DAVIT_OK;
    return davit_event_subscribe(attachment, davit_owner_get(attachment, ability),
                                 davit_name_text(attachment, granted->trigger), on_trigger, granted,
                                 NULL);
}

static void cool_down(const davit_batch *batch) {
    grant *grants = batch->columns[0];
    float elapsed = batch->dt * (float)davit_setting_get(batch->scope, "cooldown_rate", 1);
    DAVIT_BATCH_EACH(i, batch) grants[i].remaining = fmaxf(0, grants[i].remaining - elapsed);
}

static const davit_abilities_functions functions = {ability_grant, modifier_add, ability_use,
                                                    ability_cooldown};

static davit_status describe(davit_scope feature) {
    DAVIT_TRY(DAVIT_COMPONENT(
        feature, grant, .name = "Grant", .tick = cool_down, .tick_flags = DAVIT_TICK_MASKED,
        DAVIT_FIELDS(DAVIT_NAME(grant, name, NULL), DAVIT_NAME(grant, trigger, NULL),
                     DAVIT_F32(grant, cooldown, 0), DAVIT_F32(grant, remaining, 0))));
    DAVIT_TRY(modifiers_define(feature));
    return actions_define(feature);
}

static davit_status activate(davit_scope feature) {
    abilities *self = davit_world_state(feature);
    self->scope = feature;
    DAVIT_TRY(davit_class_find(feature, "Ability", &self->ability));
    DAVIT_TRY(davit_class_find(feature, "Modifier", &self->modifier));
    DAVIT_TRY(davit_type_find(feature, "Grant", sizeof(grant), &self->grant));

    davit_handler_desc handler = {.class_name = "Ability",
                                  .needs = DAVIT_NAMES("Grant"),
                                  .attach = await_trigger,
                                  .user = self};
    DAVIT_TRY(davit_handler_add(feature, handler, NULL));
    return davit_service_publish(feature, "abilities", 1, (davit_service){&functions, self}, NULL);
}

DAVIT_PLUGIN(.world_state = {.size = sizeof(abilities)}, .on_register = describe,
             .on_activate = activate, .on_restore = modifiers_restore)
