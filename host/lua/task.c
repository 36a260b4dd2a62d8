/* A task is a coroutine that waits for time or for an event. Only the timer or the subscription
 * that it waits for holds it, so it ends with their scope. */
#include "lua/bindings.h"
#include "lua/callback.h"

/* A userdata, whose user value is the coroutine. */
struct task {
    davit_scope scope;
    lua_State *thread;
    bool is_waiting; /* and has not merely yielded */
};

static void start_timer(lua_State *L, const struct task *task, int index, double seconds) {
    davit_entry entry;
    davit_timer_desc desc = {.delay = seconds, .fire = timer_callback_for(L, index)};
    desc.user = callback_add(L, index);
    davit_status status = davit_timer_start(task->scope, desc, &entry);
    callback_confirm(L, desc.user, status, entry.id);
}

/* The registry has the running task under its own address. */
static void resume(lua_State *L, int count) {
    struct interpreter *it = interpreter_of(L);
    struct task *task = lua_touserdata(L, 1), *outer = it->task;
    int results;
    lua_pushvalue(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, task);
    task->is_waiting = false;
    it->task = task;
    const struct standing standing = guard_stand_in(it, task->scope);
    const int result = lua_resume(task->thread, L, count, &results);
    it->now = standing;
    it->task = outer;
    it->running = L;
    lua_pushnil(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, task);
    if (result != LUA_OK && result != LUA_YIELD) {
        lua_xmove(task->thread, L, 1);
        guard_describe(L, task->thread);
        guard_rethrow(L);
    }
    lua_pop(task->thread, results);
    if (result == LUA_YIELD && !task->is_waiting && davit_scope_is_open(task->scope))
        start_timer(L, task, 1, 0);
}

static void pass(lua_State *L, const struct task *task, int count) {
    if (!lua_checkstack(task->thread, count))
        guard_raise(L, DAVIT_LIMIT, "a task is given too many values");
    lua_xmove(L, task->thread, count);
}

/* The script may have resumed or closed the coroutine itself meanwhile. */
void task_resume(lua_State *L) {
    const struct task *task = lua_touserdata(L, 1);
    const int count = lua_gettop(L) - 1;
    if (lua_status(task->thread) != LUA_YIELD) return;
    pass(L, task, count);
    resume(L, count);
}

static int start(lua_State *L) {
    const int count = lua_gettop(L);
    davit_scope scope = need_self(L);
    need_function(L, 2, "the task");
    guard_check(L, davit_world_describe(scope, &(davit_world_info){0}));
    struct task *task = lua_newuserdatauv(L, sizeof *task, 1);
    *task = (struct task){.scope = scope, .thread = lua_newthread(L)};
    lua_setiuservalue(L, -2, 1);
    lua_insert(L, 1);
    lua_rotate(L, 2, -1); /* the function, and then its scope */
    lua_insert(L, 3);
    pass(L, task, count);
    resume(L, count - 1);
    return 0;
}

/* Pushes it too. */
static struct task *need_task(lua_State *L) {
    struct task *task = guard_enter_host(L)->task;
    if (!task || task->thread != L || !lua_isyieldable(L))
        guard_raise(L, DAVIT_WRONG_STAGE, "only a function that scope:start() runs can wait");
    lua_rawgetp(L, LUA_REGISTRYINDEX, task);
    return task;
}

int task_wait(lua_State *L) {
    const double seconds = lua_isnoneornil(L, 1) ? 0 : need_number(L, 1, "seconds");
    struct task *task = need_task(L);
    if (davit_scope_is_open(task->scope)) start_timer(L, task, lua_gettop(L), seconds);
    task->is_waiting = true;
    return lua_yield(L, 0);
}

struct hearing {
    davit_scope scope;
    const davit_event *event;
    void *user;
};

/* It is dropped at once, since closing may have to wait for an unlock or a commit. */
static void wake(lua_State *L, void *context) {
    const struct hearing *hearing = context;
    callback_drop(L, hearing->user);
    guard_enter_host(L);
    (void)davit_scope_close(hearing->scope);
    push_event(L, hearing->event);
    task_resume(L);
}

static void on_event(davit_scope scope, const davit_event *event, void *user) {
    (void)callback_run(scope, user, CALL_PLAY, wake, &(struct hearing){scope, event, user});
}

/* A save tells the subscriptions of a scope apart by their order, which each wait would change. So
 * this has a scope of its own. */
static davit_status listen(davit_scope parent, davit_actor actor, const char *name, void *user,
                           davit_entry *entry) {
    davit_scope scope;
    DAVIT_TRY(actor.id ? davit_link_open(parent, actor, actor, &scope)
                       : davit_scope_open(parent, "wait_for", &scope));
    davit_status status = davit_event_subscribe(scope, actor, name, on_event, user, entry);
    if (status) (void)davit_scope_close(scope);
    return status;
}

int task_wait_for(lua_State *L) {
    const char *name;
    const davit_actor actor = need_event_target(L, 1, &name);
    struct task *task = need_task(L);
    if (davit_scope_is_open(task->scope)) {
        davit_entry entry = {0};
        void *user = callback_add(L, -1);
        davit_status status = listen(task->scope, actor, name, user, &entry);
        callback_confirm(L, user, status, entry.id);
    }
    task->is_waiting = true;
    return lua_yield(L, 0);
}

const luaL_Reg task_methods[] = {{"start", start}, {0}};
