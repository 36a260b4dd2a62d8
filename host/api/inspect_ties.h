/* Finds actions between which only the names of their features or files decide. */
#ifndef DAVIT_API_INSPECT_TIES_H
#define DAVIT_API_INSPECT_TIES_H

#include "feature/bind.h"

struct contender {
    const char *class_name; /* "" for a setting */
    const char *subject;    /* a component type, a field or a setting */
    int32_t priority;
    const char *holder, *file;
    struct owner *owner;    /* NULL for an action of an experience */
    uint64_t fingerprint;   /* of a component's values */
    davit_value operand[2]; /* of an override, as a list */
};

/* Zero all but `registry`. */
struct ties {
    struct registry *registry;
    VEC(struct contender) contenders;
};

/* The binding, whose holder, file and owner `who` gives, must last until the ties are freed. */
davit_status ties_add(struct ties *ties, const struct binding *binding, struct contender who);
/* Warns of each. With `only_related`, features meet only if one requires the other. */
void ties_report(struct ties *ties, struct report *report, bool only_related);
void ties_free(struct ties *ties);

#endif
