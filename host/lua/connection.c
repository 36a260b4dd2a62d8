/* Players at other worlds. */
#include "lua/bindings.h"
#include "lua/callback.h"
#include "lua/value.h"

static void call_join(lua_State *L, void *connection) {
    push_scope(L, interpreter_of(L)->now.scope);
    lua_pushinteger(L, (lua_Integer) * (const uint64_t *)connection);
    lua_call(L, 2, 0);
}

static davit_status on_join(davit_scope scope, uint64_t connection, void *user) {
    return callback_run(scope, user, CALL_ATTACH, call_join, &connection);
}

static int add_join_handler(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_entry entry;
    need_function(L, 2, "the handler");
    void *user = callback_add(L, 2);
    davit_status status = davit_connection_on_join(scope, on_join, user, &entry);
    callback_confirm(L, user, status, entry.id);
    return push_entry(L, scope, entry);
}

static uint64_t need_connection(lua_State *L, int index) {
    return (uint64_t)need_integer(L, index, "the connection", 1, LUA_MAXINTEGER);
}

static int add_control(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_entry entry;
    const uint64_t connection = need_connection(L, 2);
    guard_check(L, davit_connection_control(scope, connection, need_actor(L, 3, "actor"), &entry));
    return push_entry(L, scope, entry);
}

struct sighting {
    uint64_t connection;
    davit_actor actor;
    bool is_seen;
};

static void call_sees(lua_State *L, void *context) {
    struct sighting *sighting = context;
    lua_pushinteger(L, (lua_Integer)sighting->connection);
    push_actor(L, sighting->actor);
    lua_call(L, 2, 1);
    sighting->is_seen = lua_toboolean(L, -1);
}

/* An error gives nothing away. */
static bool on_sight(davit_scope scope, uint64_t connection, davit_actor actor, void *user) {
    struct sighting sighting = {connection, actor, false};
    (void)callback_run(scope, user, CALL_PLAY, call_sees, &sighting);
    return sighting.is_seen;
}

static int add_view(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_entry entry;
    const char *class_name = need_text(L, 2, "class");
    need_function(L, 3, "the filter");
    void *user = callback_add(L, 3);
    davit_status status = davit_connection_view(scope, class_name, on_sight, user, &entry);
    callback_confirm(L, user, status, entry.id);
    return push_entry(L, scope, entry);
}

static int transmit_on(lua_State *L, uint64_t connection, int first) {
    davit_scope scope = need_self(L);
    const char *text;
    davit_actor actor = need_event_target(L, first, &text);
    const davit_value *payload = need_values(L, first + 2, "payload");
    guard_check(L, davit_event_transmit(scope, connection, actor, need_event_name(L, scope, text),
                                        payload));
    return 0;
}

static int transmit(lua_State *L) {
    return transmit_on(L, 0, 2);
}

static int transmit_to(lua_State *L) {
    (void)need_self(L);
    return transmit_on(L, need_connection(L, 2), 3);
}

const luaL_Reg connection_methods[] = {
    {"on_join", add_join_handler}, {"control", add_control},     {"view", add_view},
    {"transmit", transmit},        {"transmit_to", transmit_to}, {0}};
