/* How the layers that make things hear from the one that loads saves, which lies above them. */
#ifndef DAVIT_WORLD_RESTORER_H
#define DAVIT_WORLD_RESTORER_H

#include "world/storage/page.h"

struct column;

/* An actor that is about to be made. A carrier and the anchor have no scope. */
struct making {
    struct table *table;
    struct scope *scope;
    struct row owner;
    uint32_t stamp; /* see scope/start.h */
};

struct restorer {
    /* These are called while it is a world's `restorer`. */

    /* Takes a row: that of the saved actor which this one is, if any. `flags` may gain ROW_PLACED.
     */
    davit_status (*take_row)(struct restorer *restorer, const struct making *making,
                             struct row *row, uint16_t *flags);
    /* Writes the saved values of one component or, with NULL, of all the actor's. */
    void (*fill)(struct restorer *restorer, struct row row, const struct column *column);
    /* Restores the zeroed state of a feature, or of an action, by its scope. */
    davit_status (*restore_state)(struct restorer *restorer, const struct scope *scope,
                                  const davit_state_desc *desc, void *state);
    /* The same for the state of a feature's script. */
    davit_status (*restore_script)(struct restorer *restorer, const struct scope *scope);
    /* The scope that the load has made in place of one that a plugin is about to open, or NULL. It
     * is a link if the actors are not none. */
    struct scope *(*hand_back)(struct restorer *restorer, const struct scope *parent,
                               const char *label, davit_actor first, davit_actor second);

    /* These are called while it is a world's `parked`. */

    /* A change is about to activate a feature or, with no name, perhaps an experience's action,
     * a joint, or a class or a type. If it has data for that, it becomes the world's `restorer`
     * until it is told of the end. */
    davit_status (*change_brings)(struct restorer *restorer, davit_name feature);
    /* The first failure since then that no caller could be told of. */
    davit_status (*change_check)(struct restorer *restorer);
    void (*change_ended)(struct restorer *restorer, bool failed);
    void (*free)(struct restorer *restorer);
};

#endif
