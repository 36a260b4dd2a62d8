/* The value of a field: its base, and the overrides on top. Settings share the arithmetic. */
#ifndef DAVIT_WORLD_COMPONENT_OVERRIDE_H
#define DAVIT_WORLD_COMPONENT_OVERRIDE_H

#include "world/component/component.h"

extern const struct entry_kind override_kind;
struct override;

davit_status override_field(struct scope *scope, const struct component *component,
                            const struct field *field, const davit_override_desc *desc,
                            davit_entry *handle);
/* Checks an operand against a field's kind, and converts it. */
davit_status override_operand(struct base *base, davit_kind kind, davit_override_op op,
                              const davit_value *given, davit_value *operand);
/* What its overrides hide or, if it has none, the field itself. */
const void *field_base(struct component component, const struct field *field);

/* The component was made afresh, or is going. */
void overrides_rebase(struct component component);
void overrides_drop(struct component component);
/* Commits a reload: overrides that outlive it move to the new version of their type. */
void overrides_migrate(struct world *world);
/* Works its field out again. */
void override_refresh(const struct override *override);

union operand {
    uint64_t raw[2]; /* for a set or a vector: as the field's bytes */
    double number;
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

/* Spawns, levels, reloads and replication all write values through these two. They set bases, and
 * run no callback. The first says whether the field now reads differently. */
bool field_write(struct component component, const struct field *field, const void *value);
/* `components` is as in davit_spawn_desc. In a reload, both versions of a type get the values. */
davit_status components_write(struct row row, const struct viewer *viewer,
                              const davit_value *components);

/* Sets the base of a field for a caller, from a value of its kind. Does not ask whether a client
 * may. */
davit_status field_set(struct component component, const struct field *field,
                       const davit_value *value);

#endif
