/* The feature `input`: keys map to named actions, and bindings turn those into events. */
#ifndef DAVIT_STOCK_INPUT_H
#define DAVIT_STOCK_INPUT_H

#include "common.h"

/* The fact of a PlayerController, and of its pawn once that is gameplay_ready. */
#define DAVIT_INPUT "input"

typedef struct davit_binding_desc {
    uint32_t size;
    uint32_t repeats;   /* if not zero, in every frame while a key is held, not once a press */
    const char *action; /* as add_input_mapping names it */
    const char *event;  /* to emit, with the payload {direction}; the action's name by default */
    davit_actor actor;  /* that hears it; with none, the world */
} davit_binding_desc;

typedef struct davit_input_functions {
    davit_status (*press)(void *instance, const char *key, bool down);
    davit_status (*bind)(void *instance, davit_scope scope, const davit_binding_desc *desc);
} davit_input_functions;

/* Feeds in a key, which acts in the next frame even if it is up again by then. A save does not
 * keep it. One that is fed in while a save loads counts as held, and not as a new press. */
static inline davit_status davit_input_press(davit_scope scope, const char *key, bool down) {
    DAVIT_SERVICE_CALL(scope, "input", davit_input_functions, press, key, down);
}

/* Binds until the scope closes or the actor ends. To follow possession, call it from a handler
 * that waits for DAVIT_INPUT. */
static inline davit_status davit_input_bind(davit_scope scope, davit_binding_desc desc) {
    desc.size = sizeof desc;
    DAVIT_SERVICE_CALL(scope, "input", davit_input_functions, bind, scope, &desc);
}

#endif
