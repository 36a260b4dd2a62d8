/* The limits of a script, and what becomes of its errors. */
#include "lua/callback.h"
#include "lua/state.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    HOOK_STEP = 1000,    /* instructions between two looks at the limits */
    HOST_CALL_COST = 50, /* in instructions */
    FRAMES_TO_FORGIVE = 600,
    BINDING_STACK = 40 /* for what a binding keeps on the stack until the host returns */
};

/* A load has the feature in two worlds for a while, with its state in each. */
static uint64_t bytes_allowed(const struct interpreter *it) {
    uint64_t worlds = it->world_count ? it->world_count : 1;
    return it->limits.max_bytes < INT64_MAX / worlds ? it->limits.max_bytes * worlds : INT64_MAX;
}

/* Each block has its serial number before it. Lua needs no greater alignment than that has.
 *
 * The limit is for what is in use, which only a collection can tell. This refuses at twice that. */
void *guard_allocate(void *interpreter, void *block, size_t old_size, size_t size) {
    struct interpreter *it = interpreter;
    uint64_t *old = block ? (uint64_t *)block - 1 : NULL;
    size_t others = it->bytes - (old ? old_size : 0);
    if (!size) {
        free(old);
        it->bytes = others;
        return NULL;
    }
    uint64_t most = 2 * bytes_allowed(it);
    bool fits = (old && size <= old_size) || (others <= most && size <= most - others);
    uint64_t *made = fits ? realloc(old, sizeof *made + size) : NULL;
    if (!made || size == it->refused) it->refused = made ? 0 : size; /* Lua collects, and retries */
    if (!made) return NULL;
    if (!old) *made = ++it->serial;
    it->bytes = others + size;
    return made + 1;
}

uint64_t guard_serial_of(lua_State *L, int index) {
    lua_State *thread = lua_tothread(L, index);
    return ((const uint64_t *)(thread ? lua_getextraspace(thread) : lua_topointer(L, index)))[-1];
}

/* "FILE:LINE: " of the innermost Lua function, or else "FILE: ". */
static void find_place(lua_State *thread, char place[TEXT_SIZE]) {
    lua_Debug frame;
    (void)snprintf(place, TEXT_SIZE, "%s: ", interpreter_of(thread)->file);
    for (int level = 0; lua_getstack(thread, level, &frame); level++) {
        if (!lua_getinfo(thread, "Sl", &frame) || frame.currentline <= 0) continue;
        (void)snprintf(place, TEXT_SIZE, "%s:%d: ", frame.short_src, frame.currentline);
        return;
    }
}

DAVIT_PRINTF(2, 3) static void stop(struct interpreter *it, const char *format, ...) {
    it->is_dead = it->is_stopped;
    if (it->is_stopped) return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(it->why, sizeof it->why, format, arguments);
    va_end(arguments);
    it->is_stopped = true;
    davit_script_quarantine(it->home, it->why);
}

static void stop_for_memory(struct interpreter *it, lua_State *L) {
    char place[TEXT_SIZE];
    find_place(L, place);
    stop(it, "%sit has passed its memory limit of %" PRIu64 " bytes", place, it->limits.max_bytes);
}

static bool is_over_memory(lua_State *L) {
    struct interpreter *it = interpreter_of(L);
    if (it->refused) return true;
    if (it->bytes <= bytes_allowed(it) || it->is_stopped) return false;
    callbacks_sweep(L);
    lua_gc(L, LUA_GCCOLLECT);
    return it->bytes > bytes_allowed(it);
}

static void on_count(lua_State *L, lua_Debug *frame);

/* From then on each instruction raises the error again, so that no pcall can swallow it. */
static void check_limits(lua_State *L) {
    struct interpreter *it = interpreter_of(L);
    if (!it->is_halting && it->budget < 0) {
        char place[TEXT_SIZE];
        find_place(L, place);
        stop(it,
             "%sone callback has passed the limit of %" PRIu64
             " instructions; does it loop without end?",
             place, it->limits.max_instructions);
    } else if (!it->is_halting) {
        if (!is_over_memory(L)) return;
        stop_for_memory(it, L);
    }
    it->is_halting = true;
    lua_sethook(L, on_count, LUA_MASKCOUNT, 1);
    lua_pushboolean(L, false);
    guard_rethrow(L);
}

static void on_count(lua_State *L, lua_Debug *frame) {
    (void)frame;
    interpreter_of(L)->budget -= lua_gethookcount(L);
    check_limits(L);
}

void guard_arm(lua_State *L) {
    lua_sethook(L, on_count, LUA_MASKCOUNT, HOOK_STEP);
}

void guard_charge(lua_State *L, size_t instructions) {
    struct interpreter *it = interpreter_of(L);
    it->budget -= (int64_t)instructions;
    if (it->budget < 0 || it->is_halting) check_limits(L);
}

struct interpreter *guard_enter_host(lua_State *L) {
    luaL_checkstack(L, BINDING_STACK, NULL);
    guard_charge(L, HOST_CALL_COST);
    guard_expect_changes(interpreter_of(L), L);
    return interpreter_of(L);
}

struct standing guard_stand_in(struct interpreter *it, davit_scope scope) {
    const struct standing outer = it->now;
    it->now.scope = scope;
    it->now.lends_world = false;
    if (!davit_script_find(scope, &it->now.feature))
        it->now.feature = it->depth ? outer.feature : it->home;
    return outer;
}

void guard_rethrow(lua_State *L) {
    lua_error(L);
    __builtin_unreachable();
}

void guard_raise(lua_State *L, davit_status cause, const char *format, ...) {
    struct interpreter *it = interpreter_of(L);
    char place[TEXT_SIZE];
    va_list arguments;
    find_place(L, place);
    luaL_checkstack(L, 3, NULL);
    lua_pushstring(L, place);
    va_start(arguments, format);
    lua_pushvfstring(L, format, arguments);
    va_end(arguments);
    lua_concat(L, 2);
    it->cause = cause;
    it->cause_text = lua_topointer(L, -1);
    guard_rethrow(L);
}

void guard_check(lua_State *L, davit_status status) {
    if (status) guard_raise(L, status, "%s", davit_error(interpreter_of(L)->home));
}

/* How long the "FILE:LINE:" is that a text starts with, or 0. */
static size_t place_length(const char *text) {
    size_t file = strcspn(text, ":\n");
    size_t digits = text[file] == ':' ? strspn(text + file + 1, "0123456789") : 0;
    return digits && text[file + 1 + digits] == ':' ? file + digits + 2 : 0;
}

void guard_describe(lua_State *L, lua_State *thread) {
    char place[TEXT_SIZE];
    if (lua_istable(L, -1) && !interpreter_of(L)->is_halting && luaL_callmeta(L, -1, "__tostring"))
        lua_remove(L, -2);
    const char *text = lua_isstring(L, -1) ? lua_tostring(L, -1) : NULL;
    if (interpreter_of(L)->is_halting ||
        (text && (place_length(text) || lua_topointer(L, -1) == interpreter_of(L)->cause_text)))
        return;
    find_place(thread, place);
    if (text)
        lua_pushfstring(L, "%s%s", place, text);
    else
        lua_pushfstring(L, "%sthe error is a %s, and no text", place, luaL_typename(L, -1));
    lua_remove(L, -2);
}

static int on_hook_error(lua_State *L) {
    guard_describe(L, L);
    return 1;
}

/* An error is the same one if it comes from the same line, whichever actor it names. */
static int on_callback_error(lua_State *L) {
    struct interpreter *it = interpreter_of(L);
    guard_describe(L, L);
    if (it->is_halting) return 1;
    const char *text = lua_tostring(L, 1);
    lua_rawgeti(L, LUA_REGISTRYINDEX, PLACES);
    lua_pushlstring(L, text, place_length(text));
    lua_pushvalue(L, -1);
    it->is_repeat = lua_rawget(L, 2) != LUA_TNIL;
    lua_pushboolean(L, true);
    lua_remove(L, -2);
    lua_rawset(L, 2);
    lua_settop(L, 1);
    return 1;
}

struct call {
    call_body *body;
    void *context;
};

void guard_keep_answer(lua_State *L) {
    interpreter_of(L)->has_answer = lua_toboolean(L, -1);
    lua_rawseti(L, LUA_REGISTRYINDEX, LAST_ANSWER);
}

static int run_body(lua_State *L) {
    const struct call *call = lua_touserdata(L, 1);
    if (interpreter_of(L)->has_answer) {
        lua_pushboolean(L, false);
        guard_keep_answer(L);
    }
    lua_settop(L, 0);
    luaL_checkstack(L, BINDING_STACK, NULL);
    call->body(L, call->context);
    lua_settop(L, 0);
    if (interpreter_of(L)->depth == 1) check_limits(L);
    return 0;
}

static void count_failure(lua_State *L, davit_scope scope, const char *text) {
    struct interpreter *it = interpreter_of(L);
    struct in_world *in_world = in_world_find(L, scope);
    davit_world_info world;
    if (!in_world || it->is_stopped || davit_world_describe(in_world->feature, &world) ||
        (in_world->failures && in_world->last_failure == world.frame))
        return;
    if (world.frame - in_world->last_failure > FRAMES_TO_FORGIVE) in_world->failures = 0;
    in_world->last_failure = world.frame;
    if (++in_world->failures >= it->limits.max_failures)
        stop(it, "it has failed in %" PRIu32 " frame%s, last with: %s", in_world->failures,
             in_world->failures == 1 ? "" : "s", text);
}

static davit_status refuse_stopped(const struct interpreter *it, enum call_kind kind) {
    (void)davit_fail(it->home, "%s", it->why);
    return kind == CALL_ATTACH && !it->adding ? DAVIT_REPEATED : DAVIT_LIMIT;
}

/* The error is on top of the stack. */
static davit_status report(lua_State *L, davit_scope scope, enum call_kind kind) {
    struct interpreter *it = interpreter_of(L);
    if (it->is_halting) return refuse_stopped(it, kind);
    const char *text = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an unknown error";
    davit_status status = lua_topointer(L, -1) == it->cause_text ? it->cause : DAVIT_FAILED;
    it->cause_text = NULL;
    if (kind != CALL_HOOK) count_failure(L, scope, text);
    if (kind >= CALL_PLAY && !it->is_repeat) davit_log(it->home, DAVIT_LOG_ERROR, "%s", text);
    (void)davit_fail(it->home, "%s", text);
    bool is_known = kind == CALL_ATTACH && it->is_repeat && !it->adding;
    return is_known && status != DAVIT_NO_MEMORY ? DAVIT_REPEATED : status;
}

davit_status guard_call(struct interpreter *it, davit_scope scope, enum call_kind kind,
                        call_body *body, void *context) {
    if (it->is_dead || it->is_halting || (it->is_stopped && kind != CALL_ENDING))
        return refuse_stopped(it, kind);
    lua_State *L = it->depth ? it->running : it->main;
    const struct standing outer = guard_stand_in(it, scope);
    const int top = lua_gettop(L);
    int result = LUA_ERRMEM;
    if (!it->depth++) guard_refill(it);
    if (lua_checkstack(L, 4)) {
        lua_pushcfunction(L, kind == CALL_HOOK ? on_hook_error : on_callback_error);
        lua_pushcfunction(L, run_body);
        lua_pushlightuserdata(L, &(struct call){body, context});
        result = lua_pcall(L, 1, 0, top + 1);
    }
    if (result != LUA_ERRRUN) it->is_repeat = false;
    if (!it->is_halting && (result == LUA_ERRMEM || it->refused)) {
        stop_for_memory(it, L);
        it->is_halting = true;
    }
    it->running = L; /* for a log sink that calls the host */
    davit_status status = result || it->is_halting ? report(L, scope, kind) : DAVIT_OK;
    lua_settop(L, top);
    it->now = outer;
    guard_expect_changes(it, L);
    if (--it->depth || !it->is_halting) return status;
    it->is_halting = false;
    it->refused = 0;
    guard_arm(L);
    return status;
}

davit_status guard_copy(struct interpreter *it, davit_scope scope, call_body *body, void *context) {
    const davit_lua_desc limits = it->limits;
    const bool was_stopped = it->is_stopped, was_dead = it->is_dead;
    it->limits.max_bytes = it->limits.max_instructions = INT64_MAX;
    it->is_stopped = it->is_dead = false;
    davit_status status = guard_call(it, scope, CALL_HOOK, body, context);
    it->limits = limits;
    it->is_stopped = it->is_stopped || was_stopped;
    it->is_dead = was_dead;
    return status;
}
