/* A window to draw in, with the origin in its middle. */
#ifndef WINDOW_CANVAS_H
#define WINDOW_CANVAS_H

#include "smoothing.h"

#include <SDL.h>
#include <SDL_ttf.h>

enum { CANVAS_WIDTH = 1280, CANVAS_HEIGHT = 720 };

typedef enum { FONT_SMALL, FONT_BODY, FONT_TITLE, FONT_COUNT } font;

typedef struct canvas {
    SDL_Window *window;
    SDL_Renderer *renderer;
    TTF_Font *fonts[FONT_COUNT]; /* NULL if the system has none to offer */
    struct canvas *twin;         /* that has the same window, and will close it */
} canvas;

/* All that it opens goes in the scope's ledger. DAVIT_ABSENT if there is no display. */
davit_status canvas_open(davit_scope scope, canvas *self);
/* Makes `self` a twin of a canvas that is open. The last of the two to leave closes the window. */
davit_status canvas_share(davit_scope scope, canvas *self, canvas *opened);

/* Reads "#rrggbb"; anything else is `fallback`. */
SDL_Color colour_read(const char *text, SDL_Color fallback);
SDL_Color colour_fade(SDL_Color colour, float opacity);

void canvas_box(const canvas *self, SDL_FRect box, SDL_Color colour);
/* A regular polygon with soft edges, hollow within `inner`. Its first corner is towards `facing`.
 */
void canvas_band(const canvas *self, davit_vec2 centre, davit_vec2 facing, int sides, float inner,
                 float outer, SDL_Color colour);
/* `at.y` is its top. `align` is 0 for left of `at.x`, 0.5 for middle and 1 for right. */
void canvas_text(const canvas *self, font size, const char *text, davit_vec2 at, float align,
                 SDL_Color colour);

/* `smooth` may be NULL. */
void scene_draw(davit_scope scope, const canvas *onto, smoothing *smooth, float dt);
void hud_draw(davit_scope scope, const canvas *onto);

#endif
