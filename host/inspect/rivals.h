/* Finds actions between which only the names of their features or files decide. */
#ifndef DAVIT_INSPECT_RIVALS_H
#define DAVIT_INSPECT_RIVALS_H

#include "feature/bind.h"

struct rival {
    const char *class_name; /* "" for a setting */
    const char *subject;    /* a component type, a field or a setting */
    int32_t priority;
    const char *holder, *file;
    struct contributor *contributor; /* NULL for an action of an experience */
    uint64_t fingerprint;            /* of a component's values */
    davit_value operand[2];          /* of an override, as a list */
};

/* Zero all but `registry`. */
struct rivals {
    struct registry *registry;
    VEC(struct rival) all;
};

/* The binding, whose holder, file and contributor `who` gives, must last as long as `rivals`.
 */
davit_status rivals_add(struct rivals *rivals, const struct binding *binding, struct rival who);
/* Warns of each. With `only_related`, features meet only if one requires the other. */
void rivals_report(struct rivals *rivals, struct report *report, bool only_related);
void rivals_free(struct rivals *rivals);

/* Whether one requires the other. */
bool are_related(struct contributor *a, struct contributor *b);

#endif
