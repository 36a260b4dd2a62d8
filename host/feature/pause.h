/* Pauses of the change under way. Other threads only ever set `is_resumed`, under the lock. */
#ifndef DAVIT_FEATURE_PAUSE_H
#define DAVIT_FEATURE_PAUSE_H

#include "feature/unit.h"

struct pause {
    struct link link;
    uint64_t id;
    davit_name holder;
    struct image *image; /* kept mapped until it is resumed; may be NULL */
    bool is_resumed;
    bool is_overdue; /* the change went ahead without it */
    char reason[];
};

davit_status pause_begin(struct features *features, const struct origin *origin, const char *reason,
                         davit_pause *handle);
/* From any thread. */
davit_status pause_resume(struct features *features, davit_pause handle);

/* Frees those that were resumed, and gives one that the change must still wait for, or NULL. */
const struct pause *pauses_poll(struct features *features);
/* Stops waiting. An activation's pauses end, for its scopes are about to close. A deactivation's
 * keep their plugins mapped. */
void pauses_give_up(struct features *features, bool keep_mapped);
void pauses_free(struct features *features);

#endif
