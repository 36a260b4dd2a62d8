/* Who names which actor. What is sent or shown for a handle depends on whether its actor is there,
 * so one that comes or goes has to lead to those that name it, without a search. */
#ifndef DAVIT_REPLICATION_REFERENCES_H
#define DAVIT_REPLICATION_REFERENCES_H

#include "base/map.h"

/* A member of whatever names actors. A zeroed one names none. */
struct referrer {
    struct reference *first;
};

struct reference {
    uint64_t target;
    struct referrer *referrer;
    struct reference *next;          /* of its referrer */
    struct reference *older, *newer; /* with its target */
};

/* `references` is a map from a target to its newest reference. A referrer may come up twice. */
#define REFERENCES_EACH(item, references, target)                                                  \
    for (const struct reference *item = map_get(references, target); item; item = (item)->older)

/* States anew all that a referrer names. Repeating the last statement changes nothing. */
struct restating {
    struct base *base;
    struct map *references;
    struct referrer *referrer;
    struct reference **next;
    davit_status status;
};

static inline struct restating restating_begin(struct base *base, struct map *references,
                                               struct referrer *referrer) {
    return (struct restating){base, references, referrer, &referrer->first, DAVIT_OK};
}

/* `target` is not 0. */
void restating_add(struct restating *restating, uint64_t target);
/* Drops what was not repeated. After a failure some references are missing. */
davit_status restating_end(struct restating *restating);

#endif
