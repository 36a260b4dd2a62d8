/* Plugins and `step` actions pass named points, such as "armour.on_load" or "first.activating".
 * A test can record them, and can give a point a cue: code that runs there, in the plugin's scope.
 */
#ifndef TESTS_POINTS_H
#define TESTS_POINTS_H

#include "support.h"

/* Publishes the plugins' witness, and defines the action {"type": "step", "name": NAME}. */
void points_install(davit_scope game);

/* From now on records the points that match any of these globs, which spaces part. */
void points_watch(const char *globs);

/* A point has one cue at most; NULL takes it away. The hook returns what the cue does. */
typedef davit_status (*cue)(davit_scope scope);
void cue_set(const char *point, cue run);
/* Fails with the message "sabotaged". */
davit_status cue_fail(davit_scope scope);
/* Pauses with the reason "streaming", and keeps the pause in `cue_paused`. */
davit_status cue_pause(davit_scope scope);
extern davit_pause cue_paused;
/* Keeps the scope in `cue_scope`. */
davit_status cue_keep_scope(davit_scope scope);
extern davit_scope cue_scope;
/* The step whose hook is running. Its state is an int. */
extern const davit_action *cue_action;

/* How many foreign resources the plugins have acquired and not released. */
int resources_held(void);

#endif
