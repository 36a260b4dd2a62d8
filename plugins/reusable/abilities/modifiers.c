/* A modifier's override is in a link between it and its owner. A save has no overrides, so the
 * modifier's fields say what to make again. That may be of a feature that this one does not
 * require, which only reflection can name. */
#include "internal.h"

#include <string.h>

typedef struct {
    float remaining; /* 0 for no limit */
    int32_t op;
    double value;
    davit_text type; /* qualified */
    davit_name field;
    bool lacks_override; /* no field: a load has made it, and nobody has added it */
} duration;

static duration *duration_of(davit_scope scope, davit_actor modifier) {
    return davit_component_named(scope, modifier, "abilities:Duration", sizeof(duration));
}

/* A field, by its handle or by its names. A search fills in the rest. */
typedef struct {
    davit_field handle;
    const char *type, *name;
} target;

static davit_status target_match(const davit_value *type, void *user) {
    target *sought = user;
    DAVIT_VALUE_EACH(field, davit_values_list(type, "fields")) {
        target each = {{davit_values_find(field->as.items, "id")->as.u64},
                       davit_values_text(type, "qualified", NULL),
                       davit_values_text(field->as.items, "name", NULL)};
        if (sought->handle.id ? each.handle.id == sought->handle.id
                              : davit_text_equal(each.type, sought->type) &&
                                    davit_text_equal(each.name, sought->name))
            *sought = each;
    }
    return DAVIT_OK;
}

static davit_status target_find(davit_scope scope, const char *type, target *sought) {
    davit_reflect_desc types = {
        .topic = DAVIT_REFLECT_TYPES, .name = type, .visit = target_match, .user = sought};
    return davit_reflect(scope, types);
}

/* `path` is "Type.field", which the scope has resolved to the handle in `sought`. */
static davit_status target_name(davit_scope scope, const char *path, target *sought) {
    char type[512];
    snprintf(type, sizeof type, "%.*s", (int)(strrchr(path, '.') - path), path);
    davit_status status = target_find(scope, type, sought);
    if (sought->type || status == DAVIT_NO_MEMORY) return status;
    return target_find(scope, NULL, sought); /* another feature has a type of that name */
}

static davit_status apply(davit_scope scope, davit_actor modifier, davit_override_desc change) {
    davit_scope link;
    DAVIT_TRY(davit_link_open(scope, modifier, change.actor, &link));
    return davit_override_add(link, change, NULL);
}

davit_status modifier_add(void *instance, davit_scope scope, davit_actor actor,
                          const davit_modifier_desc *desc) {
    const abilities *self = instance;
    davit_override_desc change = {
        .op = desc->op, .actor = actor, .value = davit_value_f64(NULL, desc->value)};
    DAVIT_TRY(davit_field_find(scope, desc->field, &change.field));
    target named = {.handle = change.field};
    DAVIT_TRY(target_name(scope, desc->field, &named));

    davit_value none = {0};
    const davit_value *fields = DAVIT_VALUES(
        davit_value_f64("remaining", desc->seconds), davit_value_i32("op", (int32_t)desc->op),
        davit_value_f64("value", desc->value),
        named.type ? davit_value_text("type", named.type) : none,
        davit_value_text("field", named.name));
    davit_spawn_desc spawn = {.of = self->modifier,
                              .owner = actor,
                              .components =
                                  DAVIT_VALUES(davit_value_list("abilities:Duration", fields))};
    davit_actor modifier;
    DAVIT_TRY(davit_actor_spawn(scope, spawn, &modifier));
    duration *added = duration_of(scope, modifier);
    if (added) added->lacks_override = false; /* start code adds its own again in a load */

    davit_status status = apply(scope, modifier, change);
    if (status != DAVIT_OK) (void)davit_actor_destroy(scope, modifier);
    return status;
}

/* One whose field is no more does nothing until it wears off. */
static davit_status reapply(davit_scope scope, davit_actor modifier, duration *loaded) {
    if (!loaded || !loaded->lacks_override) return DAVIT_OK;
    loaded->lacks_override = false;
    target sought = {.type = davit_text_get(scope, loaded->type),
                     .name = davit_name_text(scope, loaded->field)};
    davit_status status = loaded->field.key ? target_find(scope, sought.type, &sought) : DAVIT_OK;
    davit_override_desc change = {.op = (davit_override_op)loaded->op,
                                  .actor = davit_owner_get(scope, modifier),
                                  .field = sought.handle,
                                  .value = davit_value_f64(NULL, loaded->value)};
    if (sought.handle.id) status = apply(scope, modifier, change);
    return status == DAVIT_NO_MEMORY ? status : DAVIT_OK;
}

davit_status modifiers_restore(davit_scope feature, const char *saved_version) {
    (void)saved_version;
    const abilities *self = davit_world_state(feature);
    davit_query_desc query = {.of = self->modifier};
    davit_entry memory;
    size_t count;
    DAVIT_TRY(davit_actor_query(feature, query, NULL, 0, &count));
    davit_actor *modifiers = davit_memory_alloc(feature, (count + 1) * sizeof *modifiers, &memory);
    if (!modifiers) return DAVIT_NO_MEMORY;
    davit_status status = davit_actor_query(feature, query, modifiers, count, &count);
    for (size_t i = 0; i < count && status == DAVIT_OK; i++)
        status = reapply(feature, modifiers[i], duration_of(feature, modifiers[i]));
    (void)davit_entry_release(feature, memory);
    return status;
}

static void on_post_load(const davit_lifecycle *event) {
    ((duration *)event->component)->lacks_override = true;
}

/* A modifier that was parked with whoever gave it returns without an on_restore of this feature. */
static void wear_off(const davit_batch *batch) {
    duration *durations = batch->columns[0];
    for (uint32_t i = 0; i < batch->count; i++) {
        davit_status_report(batch->scope, reapply(batch->scope, batch->actors[i], &durations[i]));
        if (durations[i].remaining == 0) continue;
        durations[i].remaining -= batch->dt;
        if (durations[i].remaining <= 0) (void)davit_actor_destroy(batch->scope, batch->actors[i]);
    }
}

davit_status modifiers_define(davit_scope feature) {
    return DAVIT_COMPONENT(
        feature, duration, .name = "Duration", .tick = wear_off, .post_load = on_post_load,
        DAVIT_FIELDS(DAVIT_F32(duration, remaining, 0), DAVIT_I32(duration, op, 0),
                     DAVIT_F64(duration, value, 0), DAVIT_TEXT(duration, type, NULL),
                     DAVIT_NAME(duration, field, NULL)));
}
