/* The feature `hud`: layouts put slots on layers, and widgets fill slots with lines. It draws
 * nothing: a renderer asks it for the lines. */
#ifndef DAVIT_STOCK_HUD_H
#define DAVIT_STOCK_HUD_H

#include "common.h"

typedef enum davit_hud_style {
    DAVIT_HUD_PLAIN,
    DAVIT_HUD_HEADING,
    DAVIT_HUD_TITLE,
    DAVIT_HUD_BAR /* a plain line over a bar that shows `fill` */
} davit_hud_style;

typedef enum davit_hud_anchor {
    DAVIT_HUD_LEFT,
    DAVIT_HUD_RIGHT,
    DAVIT_HUD_TOP,
    DAVIT_HUD_BOTTOM,
    DAVIT_HUD_CENTRE
} davit_hud_anchor;

typedef struct davit_hud_line {
    uint32_t size;
    davit_hud_style style;
    const char *label, *value; /* either may be NULL */
    const char *colour;        /* "#rrggbb", or NULL */
    float fill;                /* from 0 to 1 */

    /* The feature fills these in. */
    davit_hud_anchor anchor;
    const char *widget;
} davit_hud_line;

typedef void (*davit_hud_renderer)(const davit_hud_line *line, void *user);

typedef struct davit_hud_functions {
    davit_status (*render)(void *instance, davit_hud_renderer draw, void *user);
    davit_status (*print)(void *instance, const davit_hud_line *line);
} davit_hud_functions;

/* Calls `draw` with each line that shows now: slots by layer and name, and within one, widgets by
 * order and name. Only the highest layer at each anchor shows. */
static inline davit_status davit_hud_render(davit_scope scope, davit_hud_renderer draw,
                                            void *user) {
    DAVIT_SERVICE_CALL(scope, "hud", davit_hud_functions, render, draw, user);
}

/* Adds a line to the widget being rendered. Call it on hearing the world event that the widget
 * names as its `source`. */
static inline davit_status davit_hud_print(davit_scope scope, davit_hud_line line) {
    line.size = sizeof line;
    DAVIT_SERVICE_CALL(scope, "hud", davit_hud_functions, print, &line);
}

#endif
