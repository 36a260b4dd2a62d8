/* Timers.
 *
 * For a save, a one-shot timer that starts one with its own scope and callback goes on as the same
 * timer. So there are two callbacks here: a function or a task that starts itself again gets the
 * one that is firing, and any other gets the other. */
#include "lua/bindings.h"
#include "lua/callback.h"

/* A function is known by where it is written, since each run may make a new closure of it. */
static uint64_t identity_of(lua_State *L, int index) {
    lua_Debug function;
    if (!lua_isfunction(L, index)) return (uintptr_t)lua_topointer(L, index);
    lua_pushvalue(L, index);
    lua_getinfo(L, ">S", &function);
    return (uintptr_t)function.source ^ (uint64_t)function.linedefined << 48;
}

static void call(lua_State *L, void *firer) {
    struct interpreter *it = interpreter_of(L);
    it->firing = identity_of(L, 1);
    it->firer = *(davit_callback *)firer;
    if (lua_isfunction(L, 1))
        call_with_scope(L, NULL);
    else
        task_resume(L);
}

static void fire(davit_scope scope, void *user) {
    (void)callback_run(scope, user, CALL_PLAY, call, &(davit_callback){fire});
}

static void fire_other(davit_scope scope, void *user) {
    (void)callback_run(scope, user, CALL_PLAY, call, &(davit_callback){fire_other});
}

davit_callback timer_callback_for(lua_State *L, int index) {
    const struct interpreter *it = interpreter_of(L);
    return (identity_of(L, index) == it->firing) == (it->firer == fire) ? fire : fire_other;
}

static int start(lua_State *L, bool repeats) {
    davit_scope scope = need_self(L);
    davit_entry entry;
    davit_timer_desc desc = {.delay = need_number(L, 2, "seconds")};
    need_function(L, 3, "the timer");
    if (repeats && !(desc.delay > 0))
        guard_raise(L, DAVIT_INVALID, "seconds: it has to be above 0; for each frame, use a tick");
    desc.period = repeats ? desc.delay : 0;
    desc.fire = repeats ? callback_with_scope : timer_callback_for(L, 3);
    desc.user = callback_add(L, 3);
    davit_status status = davit_timer_start(scope, desc, &entry);
    callback_confirm(L, desc.user, status, entry.id);
    return push_entry(L, scope, entry);
}

static int after(lua_State *L) {
    return start(L, false);
}

static int every(lua_State *L) {
    return start(L, true);
}

const luaL_Reg timer_methods[] = {{"after", after}, {"every", every}, {0}};
