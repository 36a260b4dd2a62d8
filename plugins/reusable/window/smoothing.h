/* Where to draw the actors of a client. Packets come unevenly, so a position stands still for some
 * frames and then leaps. What is drawn follows it at a little distance. */
#ifndef WINDOW_SMOOTHING_H
#define WINDOW_SMOOTHING_H

#include <davit/plugin.h>

typedef struct {
    davit_actor actor;
    davit_vec2 latest, between, shown;
} trail;

/* A zeroed one knows of no actor. */
typedef struct {
    trail *trails; /* by actor */
    size_t count;
} smoothing;

/* Gives each trail its `shown`, from its `actor` and `latest`. It takes over the array, which is
 * from malloc(), and forgets the actors that are not in it. */
void smoothing_step(smoothing *self, trail *trails, size_t count, float dt);
/* NULL if it was not in the last step. */
const trail *smoothing_find(const smoothing *self, davit_actor actor);
/* It suits davit_undo_add(). */
void smoothing_free(void *self);

#endif
