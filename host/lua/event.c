/* Events, and their filters. */
#include "lua/bindings.h"
#include "lua/callback.h"
#include "lua/order.h"
#include "lua/value.h"

void push_event(lua_State *L, const davit_event *event) {
    push_values(L, event->payload);
    push_actor(L, event->actor);
}

davit_actor need_event_target(lua_State *L, int first, const char **name) {
    if (lua_type(L, first) == LUA_TSTRING) {
        lua_pushnil(L);
        lua_insert(L, first);
    } else {
        need_actor(L, first, "the event's actor, or its name");
    }
    *name = need_text(L, first + 1, "the event's name");
    return actor_at(L, first);
}

davit_name need_event_name(lua_State *L, davit_scope scope, const char *text) {
    if (!*text) guard_raise(L, DAVIT_INVALID, "an event needs a name");
    return need_name(L, scope, text, "the event");
}

static void call_listener(lua_State *L, void *event) {
    push_event(L, event);
    lua_call(L, 2, 0);
}

static void on_event(davit_scope scope, const davit_event *event, void *user) {
    (void)callback_run(scope, user, CALL_PLAY, call_listener, (void *)event);
}

static int subscribe(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_entry entry;
    const char *name;
    davit_actor actor = need_event_target(L, 2, &name);
    need_function(L, 4, "the listener");
    void *user = callback_add(L, 4);
    davit_status status = davit_event_subscribe(scope, actor, name, on_event, user, &entry);
    callback_confirm(L, user, status, entry.id);
    return push_entry(L, scope, entry);
}

static int send(lua_State *L,
                davit_status (*call)(davit_scope, davit_actor, davit_name, const davit_value *)) {
    davit_scope scope = need_self(L);
    const char *text;
    davit_actor actor = need_event_target(L, 2, &text);
    const davit_value *payload = need_values(L, 4, "payload");
    guard_check(L, call(scope, actor, need_event_name(L, scope, text), payload));
    return 0;
}

static int emit(lua_State *L) {
    return send(L, davit_event_emit);
}

static int queue(lua_State *L) {
    return send(L, davit_event_queue);
}

struct filtering {
    const davit_event *event;
    davit_event_editor *editor;
};

enum { FILTER = 1, PAYLOAD, BEFORE };

/* Sets each key of the table at `keyed` whose value the filter may have changed. */
static void write_back(lua_State *L, davit_event_editor *editor, int keyed) {
    const lua_Integer count = keys_push(L, keyed);
    const int keys = lua_gettop(L);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(L, keys)) {
        if (lua_rawgeti(L, keys, i) != LUA_TSTRING) continue;
        const char *key = need_text(L, -1, "the key of a value");
        const bool was_there = option_push(L, BEFORE, key), is_there = option_push(L, PAYLOAD, key);
        if (was_there != (keyed == BEFORE) || (lua_rawequal(L, -1, -2) && !lua_istable(L, -1)))
            continue;
        davit_value value = is_there ? need_value(L, -1, key) : (davit_value){0};
        value.key = key;
        guard_check(L, davit_event_set(editor, value));
    }
}

static void call_filter(lua_State *L, void *context) {
    const struct filtering *filtering = context;
    push_values(L, filtering->event->payload);
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, PAYLOAD);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, BEFORE);
    }
    lua_pushvalue(L, FILTER);
    lua_pushvalue(L, PAYLOAD);
    push_actor(L, filtering->event->actor);
    lua_call(L, 2, 1);
    if (lua_isboolean(L, -1) && !lua_toboolean(L, -1)) {
        davit_event_consume(filtering->editor);
        return;
    }
    write_back(L, filtering->editor, BEFORE);
    write_back(L, filtering->editor, PAYLOAD);
}

static void on_filter(davit_scope scope, const davit_event *event, davit_event_editor *editor,
                      void *user) {
    (void)callback_run(scope, user, CALL_PLAY, call_filter, &(struct filtering){event, editor});
}

static int add_filter(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_entry entry;
    options_check(L, 2, DAVIT_NAMES("event", "class", "actor", "priority"), false);
    need_function(L, 3, "the filter");
    davit_filter_desc desc = {.event = option_needed(L, 2, "event"), .run = on_filter};
    desc.class_name = option_text(L, 2, "class");
    desc.actor = option_actor(L, 2, "actor");
    desc.priority = option_integer(L, 2, "priority");
    desc.user = callback_add(L, 3);
    davit_status status = davit_event_filter(scope, desc, &entry);
    callback_confirm(L, desc.user, status, entry.id);
    return push_entry(L, scope, entry);
}

const luaL_Reg event_methods[] = {
    {"on", subscribe}, {"emit", emit}, {"queue", queue}, {"filter", add_filter}, {0}};
