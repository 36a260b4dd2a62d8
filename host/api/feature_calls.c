/* The calls of action.h, feature.h and experience.h. */
#include "api/checks.h"
#include "base/names.h"
#include "feature/observer.h"
#include "feature/pairing.h"

static davit_status call_action_define(davit_scope handle, const davit_action_desc *desc) {
    READ_DESC(davit_action_desc, desc);
    struct scope *scope;
    TRY(scope_take(handle, &scope));
    WITNESS_GIVEN(base_of(handle), "action", desc->activating);
    WITNESS_GIVEN(base_of(handle), "action", desc->committed);
    WITNESS_GIVEN(base_of(handle), "action", desc->deactivating);
    return action_type_define(&runtime_of_scope(handle)->registry, scope, desc, NULL);
}

static davit_status call_pause_begin(davit_scope scope, const char *reason, davit_pause *pause) {
    struct origin *origin;
    NEED(scope, pause);
    *pause = (davit_pause){0};
    TRY(need_origin(scope, &origin));
    const struct module *code = module_of(origin->code);
    return pause_begin(&host_of(scope)->features.pauses, origin->holder->name,
                       code ? code->image : NULL, reason, pause);
}

static davit_status call_pause_resume(davit_scope scope, davit_pause pause) {
    return pause_resume(&host_of(scope)->features.pauses, pause);
}

static davit_status call_feature_activate(davit_scope handle, const char *feature) {
    struct scope *scope;
    TRY(take_in_world(handle, NULL, &scope));
    return queue_activate(&host_of(handle)->queue, scope, feature);
}

static davit_status call_feature_deactivate(davit_scope handle, const char *feature) {
    struct origin *origin;
    NEED(handle, feature);
    TRY(need_world(handle, &origin));
    const struct scope *scope = scope_find(handle);
    struct hold *hold = scope ? hold_find(scope, name_lookup(base_of(handle), feature)) : NULL;
    struct ledger *ledger = origin->world->ledger;
    return hold && !(ledger->recording && entry_is_released(&hold->entry))
               ? world_release(ledger, &hold->entry)
               : running_refuse_release(origin->world, feature);
}

static davit_status call_feature_reload(davit_scope scope, const char *feature) {
    struct origin *origin;
    TRY(need_origin(scope, &origin));
    return queue_reload(&host_of(scope)->queue, feature);
}

static davit_status call_feature_with(davit_scope handle, const char *const *features,
                                      davit_with_callback open, void *user) {
    struct scope *scope;
    NEED(handle, open);
    TRY(take_in_world(handle, NULL, &scope));
    return pairing_add_call(scope, features, (struct opener){open, user});
}

static davit_status call_feature_describe(davit_scope scope, const char *feature,
                                          davit_feature_info *info) {
    struct origin *origin;
    davit_feature_info found = {0};
    NEED(scope, info);
    info_copy(info, &found, sizeof found);
    TRY(need_origin(scope, &origin));
    if (!feature && origin->code->is_game)
        return fail(base_of(scope), DAVIT_INVALID, "the game is no feature: name one");
    if (feature)
        TRY(features_describe(&host_of(scope)->features, origin->world,
                              running_nearby(origin->world), feature, &found));
    else
        found = features_describe_module(module_of(origin->code), origin->world);
    info_copy(info, &found, sizeof found);
    return DAVIT_OK;
}

static size_t call_feature_list(davit_scope scope, const char **names, size_t capacity) {
    struct origin *origin;
    return need_world(scope, &origin) ? 0
                                      : active_set_list(origin->world, names, names ? capacity : 0);
}

static davit_status call_feature_observe(davit_scope handle, davit_observer observe, void *user,
                                         davit_entry *entry) {
    struct scope *scope;
    davit_entry made;
    if (entry) *entry = (davit_entry){0};
    NEED(handle, observe);
    TRY(scope_take(handle, &scope));
    TRY(observer_add(&host_of(handle)->features, scope, observe, user, &made));
    return hand_over(handle, (uintptr_t)observe, made, entry);
}

static davit_status call_experience_switch(davit_scope scope, const char *experience) {
    struct origin *origin;
    TRY(need_world(scope, &origin));
    return queue_switch(&host_of(scope)->queue, origin->world, experience);
}

static davit_status call_experience_reload(davit_scope scope) {
    struct origin *origin;
    TRY(need_world(scope, &origin));
    const struct experience *running = origin->world->running->experience;
    if (!running) return fail(base_of(scope), DAVIT_ABSENT, "no experience is running");
    return queue_switch(&host_of(scope)->queue, origin->world, experience_path_now(running));
}

static davit_status call_experience_cancel(davit_scope scope) {
    struct origin *origin;
    TRY(need_world(scope, &origin));
    return queue_cancel_switches(&host_of(scope)->queue, origin->world);
}

static davit_status call_experience_describe(davit_scope scope, davit_experience_info *info) {
    struct origin *origin;
    davit_experience_info found = {0};
    NEED(scope, info);
    davit_status status = need_world(scope, &origin);
    if (!status) found = queue_describe(&host_of(scope)->queue, origin->world);
    info_copy(info, &found, sizeof found);
    return status;
}

static davit_status call_experience_listen(davit_scope handle, int32_t priority,
                                           davit_callback loaded, void *user, davit_entry *entry) {
    struct scope *scope;
    davit_entry made;
    TRY(take_in_world(handle, entry, &scope));
    NEED(handle, loaded);
    if (priority < DAVIT_PRIORITY_LOW || priority > DAVIT_PRIORITY_HIGH)
        return fail(base_of(handle), DAVIT_INVALID, "there is no priority %d", priority);
    TRY(running_listen(scope, priority, loaded, user, &made));
    return hand_over(handle, (uintptr_t)loaded, made, entry);
}

void install_feature_calls(davit_table *table) {
    table->action_define = call_action_define;
    table->pause_begin = call_pause_begin;
    table->pause_resume = call_pause_resume;
    table->feature_activate = call_feature_activate;
    table->feature_deactivate = call_feature_deactivate;
    table->feature_reload = call_feature_reload;
    table->feature_with = call_feature_with;
    table->feature_describe = call_feature_describe;
    table->feature_list = call_feature_list;
    table->feature_observe = call_feature_observe;
    table->experience_switch = call_experience_switch;
    table->experience_reload = call_experience_reload;
    table->experience_cancel = call_experience_cancel;
    table->experience_describe = call_experience_describe;
    table->experience_listen = call_experience_listen;
}
