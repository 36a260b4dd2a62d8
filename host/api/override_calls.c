/* The calls of override.h: overrides and settings. */
#include "api/checks.h"
#include "base/names.h"
#include "extension/request.h"
#include "world/setting.h"

static davit_status take_named(davit_scope handle, const char *text, davit_entry *entry,
                               struct scope **scope, davit_name *name) {
    TRY(take_in_world(handle, entry, scope));
    return name_intern(base_of(handle), text, name);
}

static davit_status override_class(davit_scope handle, struct scope *scope,
                                   const davit_override_desc *desc, davit_entry *entry) {
    struct type *type;
    const struct field *field;
    if (desc->actor.id || desc->setting)
        return fail(base_of(handle), DAVIT_INVALID,
                    "an override on a class names no actor and no setting");
    TRY(need_field(handle, scope->origin, desc->field, &type, &field));
    TRY(override_check(base_of(handle), type, field, desc, &(union operand){0}));
    return request_override(scope, desc, NULL, entry);
}

static davit_status call_override_add(davit_scope handle, const davit_override_desc *desc,
                                      davit_entry *entry) {
    READ_DESC(davit_override_desc, desc);
    struct scope *scope;
    TRY(take_in_world(handle, entry, &scope));
    if (UNLIKELY(desc->class_name))
        return host_tidy(host_of(handle), override_class(handle, scope, desc, entry));
    if (desc->setting) {
        davit_name name;
        if (desc->actor.id || desc->field.id)
            return fail(base_of(handle), DAVIT_INVALID,
                        "an override is of either a setting or an actor's field");
        TRY(name_intern(base_of(handle), desc->setting, &name));
        davit_status status = override_setting(scope, name, desc, entry);
        return setting_kind_is_text(desc->value.kind) ? host_tidy(host_of(handle), status) : status;
    }
    struct component component;
    const struct field *field;
    TRY(need_field_of(handle, desc->actor, desc->field, &component, &field));
    if (row_has(component.row, ROW_DEAD))
        return fail(base_of(handle), DAVIT_STALE, "the actor has been destroyed");
    davit_status status = override_field(scope, &component, field, desc, entry);
    return host_tidy(host_of(handle), status);
}

static double call_setting_get(davit_scope scope, const char *setting, double base) {
    struct origin *origin;
    witness_word(scope, DAVIT_ASKS_SETTING, setting);
    return need_world(scope, &origin)
               ? base
               : setting_get(origin->world, name_lookup(base_of(scope), setting), base);
}

static davit_status call_setting_define(davit_scope handle, const davit_setting_desc *desc) {
    READ_DESC(davit_setting_desc, desc);
    struct scope *scope;
    TRY(scope_take(handle, &scope));
    return setting_define(runtime_of_scope(handle), scope, desc);
}

static davit_status call_setting_read(davit_scope scope, const char *setting, davit_value *value) {
    struct origin *origin;
    NEED(scope, value);
    *value = (davit_value){0};
    TRY(need_world(scope, &origin));
    NEED(scope, setting);
    witness_word(scope, DAVIT_ASKS_SETTING, setting);
    return setting_read(origin->world, setting, value);
}

static davit_status write_setting(davit_scope scope, const char *setting,
                                  const davit_value *value) {
    struct origin *origin;
    davit_name name;
    TRY(need_world(scope, &origin));
    NEED(scope, value);
    TRY(name_intern(base_of(scope), setting, &name));
    return setting_set(origin->world, name, value);
}

static davit_status call_setting_write(davit_scope scope, const char *setting,
                                       const davit_value *value) {
    return host_tidy(host_of(scope), write_setting(scope, setting, value));
}

static davit_status call_setting_set(davit_scope scope, const char *setting, double base) {
    const davit_value value = davit_value_f64(NULL, base);
    return write_setting(scope, setting, &value);
}

static davit_status call_setting_watch(davit_scope handle, const char *setting,
                                       davit_callback changed, void *user, davit_entry *entry) {
    struct scope *scope;
    davit_name name;
    davit_entry made;
    TRY(take_named(handle, setting, entry, &scope, &name));
    NEED(handle, changed);
    TRY(setting_watch(scope, name, changed, user, &made));
    return hand_over(handle, (uintptr_t)changed, made, entry);
}

static davit_status call_vote_cast(davit_scope handle, const char *setting, davit_entry *entry) {
    struct scope *scope;
    davit_name name;
    TRY(take_named(handle, setting, entry, &scope, &name));
    return setting_vote(scope, name, entry);
}

void install_override_calls(davit_table *table) {
    table->override_add = call_override_add;
    table->setting_get = call_setting_get;
    table->setting_set = call_setting_set;
    table->setting_define = call_setting_define;
    table->setting_read = call_setting_read;
    table->setting_write = call_setting_write;
    table->setting_watch = call_setting_watch;
    table->vote_cast = call_vote_cast;
}
