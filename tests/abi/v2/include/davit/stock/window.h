/* The feature `window`: draws the scene and the HUD, and feeds keys to `input`. It opens a window
 * only in a world that is DAVIT_WORLD_INTERACTIVE, and only if there is a display. */
#ifndef DAVIT_STOCK_WINDOW_H
#define DAVIT_STOCK_WINDOW_H

#include "common.h"

typedef struct davit_window_functions {
    davit_status (*size)(void *instance, davit_vec2 *size);
} davit_window_functions;

/* How much of the scene is in view. DAVIT_ABSENT if no window is open, or the feature is missing,
 * so a caller can list it as `optional`. */
static inline davit_status davit_window_size(davit_scope scope, davit_vec2 *size) {
    *size = DAVIT_LITERAL(davit_vec2, 0, 0);
    DAVIT_SERVICE_CALL(scope, "window", davit_window_functions, size, size);
}

#endif
