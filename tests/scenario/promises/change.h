/* Running a test's own code as the hook of a change. */
#ifndef TESTS_PROMISES_CHANGE_H
#define TESTS_PROMISES_CHANGE_H

#include "support.h"

/* Each activates a new feature in `fx.world`, whose on_activate calls `hook`. */
void change_fail(void (*hook)(davit_scope feature));
void change_commit(void (*hook)(davit_scope feature));

davit_actor actor_new(davit_scope scope, const char *class_name, davit_spawn_desc desc);
davit_scope world_new(const char *name);

/* Callbacks that add one to the int at `count`. */
void count_event(davit_scope scope, const davit_event *event, void *count);
void count_actor(davit_scope scope, davit_actor actor, void *count);

#endif
