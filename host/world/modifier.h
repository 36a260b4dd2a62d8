/* The arithmetic that the overrides of fields and of settings share. */
#ifndef DAVIT_WORLD_MODIFIER_H
#define DAVIT_WORLD_MODIFIER_H

#include "world/override.h"

union operand {
    uint64_t raw[2]; /* for a set: the field's bytes */
    double number;
    float vector[3];
};

struct override {
    struct entry entry;
    union operand operand;
    uint64_t base[2];          /* every override of one field has a copy */
    void *subject;             /* the column, or the setting */
    const struct field *field; /* NULL for a setting */
    uint32_t slot;             /* of its actor */
    int32_t priority;
    davit_override_op op;
};

/* Moves a new override to its place in the list that it is the last of. */
void modifier_sort(struct link *list, struct override *override);

/* Applies to `value`, which holds the base, the overrides in `list` that are on `field`. */
void modifier_apply(const struct base *base, const struct link *list, const struct field *field,
                    uint64_t value[2]);

/* Tells its watchers, if its value has changed. */
struct setting;
void setting_update(struct setting *setting);

#endif
