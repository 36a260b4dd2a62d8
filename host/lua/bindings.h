/* What each subject gives a script. sdk/lua/davit.lua describes it all, for editors. */
#ifndef DAVIT_LUA_BINDINGS_H
#define DAVIT_LUA_BINDINGS_H

#include "lua/object.h"

enum { LOG_COST = 2000 }; /* in instructions, so that a loop cannot flood the log for long */

/* The methods of a scope. */
extern const luaL_Reg connection_methods[], definition_methods[], event_methods[],
    function_methods[], init_methods[], request_methods[], spawn_methods[], task_methods[],
    tick_methods[], world_methods[];
extern const luaL_Reg actor_methods[];

/* scope.c: makes the metatables of scopes and entries. */
void scopes_define(lua_State *L);

/* field.c: makes the metatables of actors and components. */
void fields_define(lua_State *L);
/* Finds the type whose name is at `index`, and makes it ready for its fields to be read. */
davit_type need_type(lua_State *L, davit_scope scope, int index);
void push_component(lua_State *L, davit_actor actor, davit_type type);

/* request.c: the method for a call that takes an actor and a name, and gives an entry. */
int acquire_word(lua_State *L,
                 davit_status (*call)(davit_scope, davit_actor, const char *, davit_entry *));
/* The same without an actor. `what` is the name's word in an error. */
int acquire_named(lua_State *L, const char *what,
                  davit_status (*call)(davit_scope, const char *, davit_entry *));

/* task.c */
int task_wait(lua_State *L);
int task_wait_for(lua_State *L);

/* timer.c: what a one-shot timer is to call, for the function or task at `index`. */
davit_callback timer_callback_for(lua_State *L, int index);
extern const luaL_Reg timer_methods[];
/* task.c: goes on with the task at index 1, which gets what is above it. */
void task_resume(lua_State *L);

/* event.c: pushes the payload and the actor. */
void push_event(lua_State *L, const davit_event *event);
/* Reads `[actor,] name` from `first` on, and leaves the stack as if an actor or nil had been given.
 */
davit_actor need_event_target(lua_State *L, int first, const char **name);
davit_name need_event_name(lua_State *L, davit_scope scope, const char *text);

/* sandbox.c and require.c */
void sandbox_open(lua_State *L);
int require_module(lua_State *L);
/* Pushes the function of a file, or gives false if there is no such file. */
bool require_compile(lua_State *L, const char *file);

#endif
