/* The world as a whole: its settings, features, experience and levels, and reflection. */
#include "lua/bindings.h"
#include "lua/callback.h"
#include "lua/value.h"

static int read_setting(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_value value;
    lua_settop(L, 3);
    const char *name = need_text(L, 2, "setting");
    davit_status status = davit_setting_read(scope, name, &value);
    if (status == DAVIT_ABSENT && lua_type(L, 3) == LUA_TNUMBER)
        lua_pushnumber(L, davit_setting_get(scope, name, lua_tonumber(L, 3)));
    if (status == DAVIT_ABSENT && !lua_isnil(L, 3)) return 1;
    guard_check(L, status);
    push_value(L, &value);
    return 1;
}

static int write_setting(lua_State *L) {
    davit_scope scope = need_self(L);
    const char *name = need_text(L, 2, "setting");
    guard_check(L, davit_setting_write(scope, name, need_value(L, 3, name)));
    return 0;
}

static int watch_setting(lua_State *L) {
    davit_scope scope = need_self(L);
    const char *name = need_text(L, 2, "setting");
    davit_entry entry;
    need_function(L, 3, "the watcher");
    void *user = callback_add(L, 3);
    davit_status status = davit_setting_watch(scope, name, callback_with_scope, user, &entry);
    callback_confirm(L, user, status, entry.id);
    return push_entry(L, scope, entry);
}

static int vote(lua_State *L) {
    return acquire_named(L, "setting", davit_vote_cast);
}

static int describe_world(lua_State *L) {
    static const char *const roles[] = {"standalone", "server", "client"};
    davit_scope scope = need_self(L);
    davit_world_info world;
    davit_experience_info experience;
    guard_check(L, davit_world_describe(scope, &world));
    guard_check(L, davit_experience_describe(scope, &experience));
    /* Without an experience, the list ends before that. */
    push_values(L, DAVIT_VALUES(davit_value_text("name", world.name),
                                davit_value_text("role", roles[world.role]),
                                davit_value_u64("frame", world.frame),
                                davit_value_f64("time", world.time),
                                davit_value_bool("loading", world.flags & DAVIT_WORLD_LOADING),
                                experience.name ? davit_value_text("experience", experience.name)
                                                : (davit_value){0}));
    return 1;
}

static int anchor(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_actor actor = davit_world_anchor(scope);
    guard_check(L, actor.id ? DAVIT_OK : DAVIT_FAILED);
    push_actor(L, actor);
    return 1;
}

static int ask(lua_State *L, davit_status (*call)(davit_scope scope, const char *name)) {
    davit_scope scope = need_self(L);
    guard_check(L, call(scope, need_text(L, 2, "name")));
    return 0;
}

static int activate(lua_State *L) {
    return ask(L, davit_feature_activate);
}

static int deactivate(lua_State *L) {
    return ask(L, davit_feature_deactivate);
}

static int reload(lua_State *L) {
    return ask(L, davit_feature_reload);
}

static int switch_experience(lua_State *L) {
    return ask(L, davit_experience_switch);
}

static int quit(lua_State *L) {
    guard_check(L, davit_world_quit(need_self(L)));
    return 0;
}

static int listen_for_loads(lua_State *L) {
    static const char *const priorities[] = {"low", "normal", "high", NULL};
    davit_scope scope = need_self(L);
    davit_entry entry;
    need_function(L, 2, "the listener");
    int priority = lua_isnoneornil(L, 3) ? 0 : need_choice(L, 3, "priority", priorities) - 1;
    void *user = callback_add(L, 2);
    davit_status status =
        davit_experience_listen(scope, (davit_priority)priority, callback_with_scope, user, &entry);
    callback_confirm(L, user, status, entry.id);
    return push_entry(L, scope, entry);
}

static davit_status on_joint(davit_scope joint, void *user) {
    return callback_run(joint, user, CALL_HOOK, call_with_scope, NULL);
}

static int work_with(lua_State *L) {
    davit_scope scope = need_self(L);
    need_function(L, 3, "the callback");
    const char *const *features = need_names(L, 2, "features");
    void *user = callback_add(L, 3);
    callback_confirm(L, user, davit_feature_with(scope, features, on_joint, user), scope.id);
    return 0;
}

static const char *need_level(lua_State *L) {
    const char *path = need_text(L, 2, "path");
    davit_feature_info feature;
    guard_check(L, davit_feature_describe(interpreter_of(L)->home, NULL, &feature));
    return *path == '/' ? path : lua_pushfstring(L, "%s/%s", feature.folder, path);
}

static int load_level(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_entry entry;
    guard_check(L, davit_level_load(scope, need_level(L), &entry));
    return push_entry(L, scope, entry);
}

static int travel(lua_State *L) {
    davit_scope scope = need_self(L);
    guard_check(L, davit_level_travel(scope, need_level(L)));
    return 0;
}

static int push_record(lua_State *L) {
    push_values(L, lua_touserdata(L, 2));
    hold(L, 1);
    return 0;
}

/* The host is calling, so an error stays on the stack, above the array, until it has returned. */
static davit_status take_record(const davit_value *record, void *thread) {
    lua_State *L = thread;
    lua_pushcfunction(L, push_record);
    lua_pushvalue(L, -2);
    lua_pushlightuserdata(L, (void *)record);
    return lua_pcall(L, 2, 0, 0) ? DAVIT_FAILED : DAVIT_OK;
}

static int reflect(lua_State *L) {
    static const char *const topics[] = {"features", "active_features", "classes",  "types",
                                         "events",   "actor",           "children", "field",
                                         "ledger",   "settings",        NULL};
    davit_scope scope = need_self(L);
    davit_reflect_desc desc = {.visit = take_record, .user = L};
    desc.topic = (davit_topic)need_choice(L, 2, "topic", topics);
    if (lua_type(L, 3) == LUA_TSTRING)
        desc.name = need_text(L, 3, "name");
    else
        desc.actor = need_actor_or_nil(L, 3, "a name or an actor");
    if (!lua_isnoneornil(L, 4))
        guard_check(L, davit_field_find(scope, need_text(L, 4, "field"), &desc.field));
    lua_newtable(L);
    const int records = lua_gettop(L);
    davit_status status = davit_reflect(scope, desc);
    if (lua_gettop(L) > records) guard_rethrow(L);
    guard_check(L, status);
    return 1;
}

const luaL_Reg world_methods[] = {{"setting", read_setting},
                                  {"set_setting", write_setting},
                                  {"watch", watch_setting},
                                  {"vote", vote},
                                  {"world", describe_world},
                                  {"anchor", anchor},
                                  {"activate", activate},
                                  {"deactivate", deactivate},
                                  {"reload", reload},
                                  {"switch", switch_experience},
                                  {"quit", quit},
                                  {"on_experience", listen_for_loads},
                                  {"with", work_with},
                                  {"load_level", load_level},
                                  {"travel", travel},
                                  {"reflect", reflect},
                                  {0}};
