/* What a scope puts on actors: components, handlers, overrides, facts and tags. */
#include "lua/bindings.h"
#include "lua/callback.h"
#include "lua/value.h"

static int request(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_request made;
    options_check(L, 2, DAVIT_NAMES("type", "class", "actor", "values", "when", "priority"), false);
    davit_request_desc desc = {.type = option_needed(L, 2, "type")};
    desc.class_name = option_text(L, 2, "class");
    desc.actor = option_actor(L, 2, "actor");
    desc.values = option_values(L, 2, "values");
    desc.when = option_names(L, 2, "when");
    desc.priority = option_integer(L, 2, "priority");
    guard_check(L, davit_component_request(scope, desc, &made));
    return push_request(L, scope, made);
}

static int change_component(lua_State *L,
                            davit_status (*call)(davit_scope, davit_actor, davit_type)) {
    davit_scope scope = need_self(L);
    davit_actor actor = need_actor(L, 2, "actor");
    guard_check(L, call(scope, actor, need_type(L, scope, 3)));
    return 0;
}

static int add(lua_State *L) {
    return change_component(L, davit_component_add);
}

static int take_away(lua_State *L) {
    return change_component(L, davit_component_remove);
}

/* A handler's callback is an array of these. */
enum handler_part { ATTACH = 1, DETACH, EVENT };

struct handling {
    enum handler_part part;
    davit_actor actor;
    const davit_event *event;
};

static void call_handler(lua_State *L, void *context) {
    const struct handling *handling = context;
    lua_rawgeti(L, 1, handling->part);
    push_scope(L, interpreter_of(L)->now.scope);
    push_actor(L, handling->actor);
    if (handling->event) {
        lua_pushstring(L, handling->event->text);
        push_values(L, handling->event->payload);
    }
    lua_call(L, handling->event ? 4 : 2, 0);
}

static davit_status on_attach(davit_scope attachment, davit_actor actor, void *user) {
    return callback_run(attachment, user, CALL_ATTACH, call_handler,
                        &(struct handling){ATTACH, actor, NULL});
}

static void on_detach(davit_scope attachment, davit_actor actor, void *user) {
    (void)callback_run(attachment, user, CALL_ENDING, call_handler,
                       &(struct handling){DETACH, actor, NULL});
}

static void on_event(davit_scope scope, const davit_event *event, void *user) {
    (void)callback_run(scope, user, CALL_PLAY, call_handler,
                       &(struct handling){EVENT, event->actor, event});
}

static int add_handler(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_request made;
    lua_settop(L, 3);
    options_check(L, 2, DAVIT_NAMES("class", "actor", "when", "needs", "detach", "event"), false);
    davit_handler_desc desc = {.class_name = option_text(L, 2, "class")};
    desc.actor = option_actor(L, 2, "actor");
    desc.when = option_names(L, 2, "when");
    desc.needs = option_names(L, 2, "needs");
    lua_createtable(L, EVENT, 0);
    const int parts = lua_gettop(L);
    if (option_function(L, 2, "detach")) desc.detach = on_detach;
    lua_rawseti(L, parts, DETACH);
    if (option_function(L, 2, "event")) desc.event = on_event;
    lua_rawseti(L, parts, EVENT);
    if (!lua_isnil(L, 3) || !(desc.detach || desc.event)) need_function(L, 3, "the handler");
    if (!lua_isnil(L, 3)) desc.attach = on_attach;
    lua_pushvalue(L, 3);
    lua_rawseti(L, parts, ATTACH);

    desc.user = callback_add(L, parts);
    interpreter_of(L)->adding++;
    davit_status status = davit_handler_add(scope, desc, &made);
    interpreter_of(L)->adding--;
    callback_confirm(L, desc.user, status, made.id);
    return push_request(L, scope, made);
}

static int add_override(lua_State *L) {
    static const char *const operations[] = {"set", "add", "multiply"};
    davit_scope scope = need_self(L);
    davit_entry entry;
    options_check(
        L, 2,
        DAVIT_NAMES("set", "add", "multiply", "actor", "class", "field", "setting", "priority"),
        false);
    davit_override_desc desc = {.actor = option_actor(L, 2, "actor")};
    desc.class_name = option_text(L, 2, "class");
    desc.setting = option_text(L, 2, "setting");
    desc.priority = option_integer(L, 2, "priority");
    const char *field = option_text(L, 2, "field");
    if (field) guard_check(L, davit_field_find(scope, field, &desc.field));
    int given = 0;
    for (int op = DAVIT_OVERRIDE_SET; op <= DAVIT_OVERRIDE_MULTIPLY; op++) {
        if (!option_push(L, 2, operations[op])) continue;
        desc.op = (davit_override_op)op;
        desc.value = need_value(L, -1, operations[op]);
        given++;
    }
    if (given != 1)
        guard_raise(L, DAVIT_INVALID, "an override has one of 'set', 'add' and 'multiply'");
    guard_check(L, davit_override_add(scope, desc, &entry));
    return push_entry(L, scope, entry);
}

int acquire_word(lua_State *L,
                 davit_status (*call)(davit_scope, davit_actor, const char *, davit_entry *)) {
    davit_scope scope = need_self(L);
    davit_actor actor = need_actor(L, 2, "actor");
    davit_entry entry;
    guard_check(L, call(scope, actor, need_text(L, 3, "name"), &entry));
    return push_entry(L, scope, entry);
}

int acquire_named(lua_State *L, const char *what,
                  davit_status (*call)(davit_scope, const char *, davit_entry *)) {
    davit_scope scope = need_self(L);
    davit_entry entry;
    guard_check(L, call(scope, need_text(L, 2, what), &entry));
    return push_entry(L, scope, entry);
}

static int release_word(lua_State *L,
                        davit_status (*call)(davit_scope, davit_actor, const char *)) {
    davit_scope scope = need_self(L);
    davit_actor actor = need_actor(L, 2, "actor");
    guard_check(L, call(scope, actor, need_text(L, 3, "name")));
    return 0;
}

static int state_fact(lua_State *L) {
    return acquire_word(L, davit_fact_state);
}

static int withdraw_fact(lua_State *L) {
    return release_word(L, davit_fact_withdraw);
}

static int add_tag(lua_State *L) {
    return acquire_word(L, davit_tag_add);
}

static int remove_tag(lua_State *L) {
    return release_word(L, davit_tag_remove);
}

const luaL_Reg request_methods[] = {{"request", request},        {"add", add},
                                    {"remove", take_away},       {"handler", add_handler},
                                    {"override", add_override},  {"fact", state_fact},
                                    {"withdraw", withdraw_fact}, {"tag", add_tag},
                                    {"untag", remove_tag},       {0}};
