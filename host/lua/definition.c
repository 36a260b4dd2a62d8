/* Component types, classes and action types that a script defines. Each has an anchor, with a table
 * of its callbacks by name. */
#include "lua/bindings.h"
#include "lua/callback.h"
#include "lua/declaration.h"
#include "lua/value.h"

struct stage {
    const davit_lifecycle *event;
    const char *name;
};

static void call_stage(lua_State *L, void *context) {
    static const char *const reasons[] = {
        NULL,   "destroyed",       "level_transition", "preview_ended", "removed_from_world",
        "quit", "feature_removed", "reloaded"};
    const struct stage *stage = context;
    const davit_lifecycle *event = stage->event;
    const struct anchor *anchor = event->user;
    davit_value changed = {0};
    anchor_push(L, anchor);
    option_push(L, 1, stage->name);
    push_scope(L, event->scope);
    push_actor(L, event->actor);
    if (anchor->type.id) push_component(L, event->actor, anchor->type);
    if (event->field.id)
        guard_check(L, davit_field_get(event->scope, event->actor, event->field, &changed));
    lua_pushstring(L, event->field.id ? changed.key : reasons[event->reason]);
    lua_call(L, lua_gettop(L) - 2, 0);
}

static void run_stage(const davit_lifecycle *event, const char *name, enum call_kind kind) {
    const struct anchor *anchor = event->user;
    (void)guard_call(anchor->it, event->scope, kind, call_stage, &(struct stage){event, name});
}

/* clang-format off */
#define SHARED_STAGES(X) X(post_load, PLAY) X(begin_play, PLAY) X(end_play, ENDING) X(destroyed, ENDING)
#define TYPE_STAGES(X) X(created, PLAY) X(registered, PLAY) X(initialized, PLAY) X(activated, PLAY) \
    X(deactivated, ENDING) X(uninitialized, ENDING) X(unregistered, ENDING) X(changed, PLAY)
#define CLASS_STAGES(X) X(construct, PLAY) X(pre_register, PLAY) X(post_register, PLAY)            \
    X(post_created, PLAY) X(on_construction, PLAY) X(pre_initialize, PLAY) X(post_initialize, PLAY)
#define ACTION_HOOKS(X) X(registering, HOOK) X(loading, HOOK) X(activating, HOOK)
#define ACTION_NOTICES(X) X(committed, PLAY) X(deactivating, ENDING) X(unloading, ENDING)           \
    X(unregistering, ENDING)

#define STAGE(name, kind)                                                                          \
    static void on_##name(const davit_lifecycle *event) { run_stage(event, #name, CALL_##kind); }
SHARED_STAGES(STAGE) TYPE_STAGES(STAGE) CLASS_STAGES(STAGE)

#define NAME(name, ...) , #name
#define TAKE(name, ...) if (take_callback(L, #name)) desc.name = on_##name;
    /* clang-format on */

    enum {
        OPTIONS = 2,
        CALLBACK_TABLE
    };

static bool take_callback(lua_State *L, const char *name) {
    bool is_given = option_function(L, OPTIONS, name);
    lua_setfield(L, CALLBACK_TABLE, name);
    return is_given;
}

static davit_scope begin_defining(lua_State *L, const char *const *keys) {
    davit_scope scope = need_self(L);
    lua_settop(L, OPTIONS);
    options_check(L, OPTIONS, keys, false);
    lua_newtable(L);
    return scope;
}

static int finish_defining(lua_State *L, davit_status status, struct anchor *anchor) {
    if (status) anchor_drop(anchor);
    guard_check(L, status);
    return 0;
}

static int define_component(lua_State *L) {
    davit_scope scope =
        begin_defining(L, DAVIT_NAMES("name", "fields", "manual", "reroots",
                                      "replicated" SHARED_STAGES(NAME) TYPE_STAGES(NAME)));
    davit_component_desc desc = {.name = option_needed(L, OPTIONS, "name")};
    const int name = lua_gettop(L);
    SHARED_STAGES(TAKE)
    TYPE_STAGES(TAKE)
    if (option_flag(L, OPTIONS, "manual")) desc.flags |= DAVIT_COMPONENT_MANUAL;
    if (option_flag(L, OPTIONS, "reroots")) desc.flags |= DAVIT_COMPONENT_REROOTS;
    if (option_flag(L, OPTIONS, "replicated")) desc.flags |= DAVIT_COMPONENT_REPLICATED;
    if (option_push(L, OPTIONS, "fields")) desc.fields = fields_read(L, &desc.struct_size);
    struct anchor *anchor = desc.user = anchor_add(L, CALLBACK_TABLE, scope);
    finish_defining(L, davit_component_define(scope, desc), anchor);
    anchor->type = need_type(L, scope, name);
    return 0;
}

static int define_class(lua_State *L) {
    davit_scope scope =
        begin_defining(L, DAVIT_NAMES("name", "extends", "components",
                                      "replicated" SHARED_STAGES(NAME) CLASS_STAGES(NAME)));
    davit_class_desc desc = {.name = option_needed(L, OPTIONS, "name")};
    SHARED_STAGES(TAKE)
    CLASS_STAGES(TAKE)
    desc.extends = option_text(L, OPTIONS, "extends");
    desc.flags = option_flag(L, OPTIONS, "replicated") ? DAVIT_CLASS_REPLICATED : 0;
    desc.components = option_values(L, OPTIONS, "components");
    desc.user = anchor_add(L, CALLBACK_TABLE, scope);
    return finish_defining(L, davit_class_define(scope, desc), desc.user);
}

struct acting {
    const davit_action *action;
    const char *name;
};

static void call_action(lua_State *L, void *context) {
    const struct acting *acting = context;
    anchor_push(L, acting->action->user);
    option_push(L, 1, acting->name);
    push_scope(L, acting->action->scope);
    push_values(L, acting->action->params);
    lua_pushstring(L, acting->action->source);
    lua_call(L, 3, 0);
}

static davit_status run_action(const davit_action *action, const char *name, enum call_kind kind) {
    const struct anchor *anchor = action->user;
    return guard_call(anchor->it, action->scope, kind, call_action, &(struct acting){action, name});
}

/* clang-format off */
#define HOOK(name, kind)                                                                           \
    static davit_status on_##name(const davit_action *action) { return run_action(action, #name, CALL_##kind); }
#define NOTICE(name, kind)                                                                         \
    static void on_##name(const davit_action *action) { (void)run_action(action, #name, CALL_##kind); }
ACTION_HOOKS(HOOK) ACTION_NOTICES(NOTICE)
    /* clang-format on */

    static int define_action(lua_State *L) {
    davit_scope scope =
        begin_defining(L, DAVIT_NAMES("name", "params" ACTION_HOOKS(NAME) ACTION_NOTICES(NAME)));
    davit_action_desc desc = {.name = option_needed(L, OPTIONS, "name")};
    ACTION_HOOKS(TAKE)
    ACTION_NOTICES(TAKE)
    if (option_push(L, OPTIONS, "params")) desc.params = params_read(L);
    desc.user = anchor_add(L, CALLBACK_TABLE, scope);
    return finish_defining(L, davit_action_define(scope, desc), desc.user);
}

const luaL_Reg definition_methods[] = {
    {"component", define_component}, {"class", define_class}, {"action", define_action}, {0}};
