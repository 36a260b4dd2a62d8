/* Pauses of the change under way. Other threads only ever set `is_resumed`, under the lock. */
#ifndef DAVIT_FEATURE_PAUSE_H
#define DAVIT_FEATURE_PAUSE_H

#include "base/list.h"
#include "feature/loader.h"
#include "os/system.h"

struct pause {
    struct link link;
    uint64_t id;
    davit_name holder;
    struct image *image; /* kept mapped until it is resumed; may be NULL */
    bool is_resumed;
    bool is_overdue; /* the change went ahead without it */
    char reason[];
};

struct pauses {
    struct base *base;
    struct mutex lock;
    struct link list;
    uint64_t count;
    bool are_allowed;
};

davit_status pause_begin(struct pauses *pauses, davit_name holder, struct image *image,
                         const char *reason, davit_pause *handle);
/* From any thread. */
davit_status pause_resume(struct pauses *pauses, davit_pause handle);

/* Frees those that were resumed, and gives one that the change must still wait for, or NULL. */
const struct pause *pauses_poll(struct pauses *pauses);
/* Stops waiting. An activation's pauses end, for its scopes are about to close. A deactivation's
 * keep their plugins mapped. */
void pauses_give_up(struct pauses *pauses, bool keep_mapped);
void pauses_free(struct pauses *pauses);

#endif
