/* The feature `cues`: short effects that play by name. add_cue_path names a folder of them. */
#ifndef DAVIT_STOCK_CUES_H
#define DAVIT_STOCK_CUES_H

#include "common.h"

typedef struct davit_cues_functions {
    davit_status (*play)(void *instance, const char *name, davit_vec2 position);
} davit_cues_functions;

/* Shows the cue, on the server and its clients, until it fades or its folder is withdrawn.
 * DAVIT_ABSENT, with no davit_error(), if no folder has it: play goes on without its looks. */
static inline davit_status davit_cue_play(davit_scope scope, const char *name,
                                          davit_vec2 position) {
    DAVIT_SERVICE_CALL(scope, "cues", davit_cues_functions, play, name, position);
}

#endif
