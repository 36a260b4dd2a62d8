/* Lua as the host's language: opening a script, its hooks, and closing it. */
#include "lua/bindings.h"
#include "lua/callback.h"
#include "lua/state.h"

#include <string.h>

enum { USUAL_FAILURES = 60, USUAL_INSTRUCTIONS = 50000000, USUAL_BYTES = 64 << 20 };

static const char *const hook_names[] = {"register", "load", "activate", "commit", "restore", NULL};

struct hook {
    const char *name;
    const char *argument;
};

static void call_hook(lua_State *L, void *context) {
    const struct hook *hook = context;
    lua_rawgeti(L, LUA_REGISTRYINDEX, HOOKS);
    if (!option_function(L, 1, hook->name)) return;
    push_scope(L, interpreter_of(L)->now.scope);
    lua_pushstring(L, hook->argument);
    lua_call(L, 2, 0);
}

static davit_status on_register(davit_scope feature, void *it) {
    return guard_call(it, feature, CALL_HOOK, call_hook, &(struct hook){.name = "register"});
}

static davit_status on_load(davit_scope feature, void *it) {
    return guard_call(it, feature, CALL_HOOK, call_hook, &(struct hook){.name = "load"});
}

static void activate(lua_State *L, void *hook) {
    state_push(L, guard_scope(interpreter_of(L)));
    lua_settop(L, 0);
    call_hook(L, hook);
}

static davit_status on_activate(davit_scope feature, void *it) {
    return guard_call(it, feature, CALL_HOOK, activate, &(struct hook){.name = "activate"});
}

static void on_commit(davit_scope feature, void *it) {
    (void)guard_call(it, feature, CALL_PLAY, call_hook, &(struct hook){.name = "commit"});
}

static davit_status on_restore(davit_scope feature, const char *saved_version, void *it) {
    return guard_call(it, feature, CALL_HOOK, call_hook, &(struct hook){"restore", saved_version});
}

static void collect(void *interpreter) {
    const struct interpreter *it = interpreter;
    if (it->depth) return;
    callbacks_sweep(it->main);
    lua_gc(it->main, LUA_GCCOLLECT);
}

static int make_registry(lua_State *L) {
    for (int table = CALLBACKS; table < REGISTRY_END; table++) {
        lua_newtable(L);
        lua_rawseti(L, LUA_REGISTRYINDEX, table);
    }
    return 0;
}

static void run_file(lua_State *L, void *unused) {
    const struct interpreter *it = interpreter_of(L);
    (void)unused;
    sandbox_open(L);
    if (!require_compile(L, it->file)) guard_check(L, DAVIT_UNKNOWN_NAME);
    lua_call(L, 0, 1);
    if (!lua_istable(L, -1))
        guard_raise(L, DAVIT_WRONG_TYPE,
                    "it returns %s, and has to return a table of hooks, such as "
                    "{ activate = function(feature) ... end }",
                    value_description(L, -1));
    const int hooks = lua_gettop(L);
    options_check(L, hooks, hook_names, false);
    for (const char *const *name = hook_names; *name; name++) option_function(L, hooks, *name);
    lua_settop(L, hooks);
    lua_rawseti(L, LUA_REGISTRYINDEX, HOOKS);
}

static void close_state(void *interpreter) {
    const struct interpreter *it = interpreter;
    if (it->main) lua_close(it->main);
}

static davit_status open_script(davit_scope feature, const char *file, const void *limits,
                                davit_script *script) {
    struct interpreter *it = davit_memory_alloc(feature, sizeof *it, NULL);
    if (!it) return DAVIT_NO_MEMORY;
    *it = (struct interpreter){.home = feature,
                               .limits = *(const davit_lua_desc *)limits,
                               .file = file,
                               .viewed.view = no_view};
    DAVIT_TRY(davit_undo_add(feature, "Lua state", close_state, it, NULL));
    it->main = lua_newstate(guard_allocate, it);
    if (it->main) {
        *(struct interpreter **)lua_getextraspace(it->main) = it;
        lua_pushcfunction(it->main, make_registry);
    }
    if (!it->main || lua_pcall(it->main, 0, 0, 0)) {
        (void)davit_fail(feature, "%s: there is no memory for a Lua state, within its memory limit",
                         file);
        return DAVIT_NO_MEMORY;
    }
    guard_arm(it->main);
    DAVIT_TRY(guard_call(it, feature, CALL_HOOK, run_file, NULL));
    *script = (davit_script){.size = script->size,
                             .user = it,
                             .on_register = on_register,
                             .on_load = on_load,
                             .on_activate = on_activate,
                             .on_commit = on_commit,
                             .on_restore = on_restore,
                             .save = state_save,
                             .restore = state_restore,
                             .collect = collect};
    return DAVIT_OK;
}

static uint64_t limit_or(uint64_t given, uint64_t usual) {
    return !given ? usual : given < INT64_MAX ? given : INT64_MAX;
}

davit_status davit_lua_enable(davit_host *host, const davit_lua_desc *desc) {
    davit_lua_desc limits = {0};
    if (desc) memcpy(&limits, desc, desc->size < sizeof limits ? desc->size : sizeof limits);
    limits.max_failures = (uint32_t)limit_or(limits.max_failures, USUAL_FAILURES);
    limits.max_instructions = limit_or(limits.max_instructions, USUAL_INSTRUCTIONS);
    limits.max_bytes = limit_or(limits.max_bytes, USUAL_BYTES);
    return davit_host_set_language(host,
                                   DAVIT_DESC(davit_language_desc, .options_size = sizeof limits,
                                              .options = &limits, .open = open_script));
}
