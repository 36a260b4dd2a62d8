/* Keeping a script's functions for as long as the host may call them.
 *
 * The host does not say when an entry ends. So its callback gets a number as its user pointer,
 * which can never dangle, and the functions of entries that have gone are dropped now and then. */
#ifndef DAVIT_LUA_CALLBACK_H
#define DAVIT_LUA_CALLBACK_H

#include "lua/interpreter.h"

/* Keeps the value at `index`, and gives the user pointer for it. */
void *callback_add(lua_State *L, int index);
/* After the call that was given it: notes its entry, or raises the host's error. */
void callback_confirm(lua_State *L, void *user, davit_status status, uint64_t entry);
void callback_drop(lua_State *L, void *user);
/* As guard_call(), for the script whose scope it is, with the value at index 1. */
davit_status callback_run(davit_scope scope, void *user, enum call_kind kind, call_body *body,
                          void *context);
/* It needs no memory. */
void callbacks_sweep(lua_State *L);

/* A body that calls the function with the running scope and, unless `actor` is NULL, that actor. */
void call_with_scope(lua_State *L, void *actor);
/* The host's callbacks for a function of a scope, and for one of a scope and an actor. */
void callback_with_scope(davit_scope scope, void *user);
void callback_with_actor(davit_scope scope, davit_actor actor, void *user);

/* For a callback that may get no scope of the script's. It lasts until it is dropped. */
struct anchor {
    struct interpreter *it;
    davit_scope scope;
    davit_type type; /* of a component type's */
};

struct anchor *anchor_add(lua_State *L, int index, davit_scope scope);
void anchor_push(lua_State *L, const struct anchor *anchor);
/* It needs no memory, and may be called outside the guard. */
void anchor_drop(void *anchor);

#endif
