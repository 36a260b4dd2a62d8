/* One version of one feature's script: its Lua state, and the guard around every call into it.
 *
 * A Lua error is a longjmp, which must never cross a frame of the host's. So the host's callbacks
 * touch Lua only inside guard_call(), and a binding raises its error after the host has returned.
 */
#ifndef DAVIT_LUA_INTERPRETER_H
#define DAVIT_LUA_INTERPRETER_H

#include <davit/language.h>
#include <davit/lua.h>

#include <lauxlib.h>
#include <lua.h>

enum { TEXT_SIZE = 512, KNOWN_FIELDS = 64, MOST_PLACED = 8 };

/* The tables that the registry holds, after those of Lua itself. */
enum registry_table {
    CALLBACKS = LUA_RIDX_LAST + 1, /* see callback.h */
    CALLBACK_ENTRIES,
    PLACES,      /* the files and lines whose errors have been logged */
    WORLDS,      /* see state.h */
    TYPES,       /* see field.c */
    MODULES,     /* what `require` has given */
    COMPILED,    /* and what it is likely to be asked for */
    METATABLES,  /* by enum object_kind */
    HOOKS,       /* what the script returned */
    LAST_ANSWER, /* see guard_keep_answer() */
    REGISTRY_END
};

/* A field of the running tick's batch; its `bytes` are those of the first actor. */
struct placed_field {
    const void *name; /* a string that TYPES holds */
    uint64_t column;
    davit_field_place place;
};

/* What the views of the running tick stand for; see field.c. */
struct viewed {
    uint64_t view; /* that of the first column; or else `no_view` */
    davit_actor actor;
    size_t index; /* of that in the batch */
    const davit_type *types;
    uint32_t placed_count;
    struct placed_field placed[MOST_PLACED]; /* since the latest call of the host */
};

struct known_field {
    const void *name; /* a string that TYPES holds */
    davit_type type;
    davit_field field;
};

/* The scope that the methods of actors and components act in. */
struct standing {
    davit_scope scope;   /* that of the innermost callback or task, */
    davit_scope feature; /* until it closes, and this one takes its place */
    bool
        lends_world; /* `feature` also stands in for `home`, as in a command that was added there */
};

struct interpreter {
    lua_State *main;
    lua_State *running; /* the thread whose binding has called the host */
    davit_scope home;   /* that of on_register */
    struct standing now;
    davit_lua_desc limits;
    const char *file; /* the first, as the manifest names it */

    uint64_t source_hash; /* of the files that were compiled before it began */
    bool has_begun;

    size_t bytes;
    size_t refused;  /* the size of a block that it has had to do without, or 0 */
    uint64_t serial; /* of the latest object */
    int64_t budget;  /* instructions that are left */
    uint32_t depth;
    uint32_t world_count; /* that it is in */
    bool is_halting;      /* a limit was passed, and the callbacks that are running have to end */
    bool is_stopped;      /* for good: only ending callbacks run now */
    bool is_dead;         /* one of those passed a limit too */
    char why[TEXT_SIZE];

    davit_status cause;     /* why the host refused a call, */
    const void *cause_text; /* and the error that was raised for that */
    bool has_answer;
    bool is_repeat;  /* the latest error has been logged before */
    uint32_t adding; /* calls of scope:handler() that are under way */

    lua_Integer last_callback;
    size_t callback_count, callbacks_to_sweep_at;

    uint64_t last_view;
    struct viewed viewed;
    struct known_field known_fields[KNOWN_FIELDS];

    struct task *task; /* the one that is running, or NULL */
    uint64_t firing;   /* which timer is; see timer.c */
    davit_callback firer;
};

static inline struct interpreter *interpreter_of(lua_State *L) {
    return *(struct interpreter **)lua_getextraspace(L);
}

/* The allocator of a state whose user pointer is its interpreter. */
void *guard_allocate(void *interpreter, void *block, size_t old_size, size_t size);
/* A number that grows with each table, Lua function or coroutine that is made. */
uint64_t guard_serial_of(lua_State *L, int index);
void guard_arm(lua_State *L);

enum call_kind {
    CALL_HOOK,   /* its error is its status and the host's latest error */
    CALL_ATTACH, /* the same, but DAVIT_REPEATED after the first from that line */
    CALL_PLAY,   /* its error is logged, once */
    CALL_ENDING  /* the same, and it runs though the script has been stopped */
};

typedef void call_body(lua_State *L, void *context);
davit_status guard_call(struct interpreter *it, davit_scope scope, enum call_kind kind,
                        call_body *body, void *context);

/* For a body that runs none of the script's code, and only copies what that has. No limit holds,
 * and it runs though the script has been stopped. */
davit_status guard_copy(struct interpreter *it, davit_scope scope, call_body *body, void *context);
/* Keeps the value on top of the stack, for the host to read, until the next callback. */
void guard_keep_answer(lua_State *L);

/* Gives a callback that is run for many actors the whole limit for each. */
static inline void guard_refill(struct interpreter *it) {
    it->budget = (int64_t)it->limits.max_instructions;
}

/* Before any call that can change the world. */
static inline void guard_expect_changes(struct interpreter *it, lua_State *L) {
    it->running = L;
    it->viewed.placed_count = 0;
}

/* Gives the standing that there was. */
struct standing guard_stand_in(struct interpreter *it, davit_scope scope);

static inline davit_scope guard_scope(struct interpreter *it) {
    if (!davit_scope_is_open(it->now.scope)) it->now.scope = it->now.feature;
    return it->now.scope;
}

/* The scope that a method acts in, when the script calls it on this one. */
static inline davit_scope guard_scope_meant(const struct interpreter *it, davit_scope scope) {
    return it->now.lends_world && scope.id == it->home.id ? it->now.feature : scope;
}

/* Counts work that is done in C as so many instructions. It may raise an error. */
void guard_charge(lua_State *L, size_t instructions);
/* A binding calls this before it calls the host. */
struct interpreter *guard_enter_host(lua_State *L);
/* Raises the host's latest error, unless `status` is DAVIT_OK. */
void guard_check(lua_State *L, davit_status status);
/* Raises an error with the caller's file and line. The format is that of lua_pushfstring(). */
_Noreturn void guard_raise(lua_State *L, davit_status cause, const char *format, ...);
/* Raises the value on top of the stack as it is. */
_Noreturn void guard_rethrow(lua_State *L);
/* Replaces the error on top of L's stack by a text that starts with its place in `thread`. */
void guard_describe(lua_State *L, lua_State *thread);

#endif
