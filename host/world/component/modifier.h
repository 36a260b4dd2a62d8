/* The arithmetic of overrides, which fields and settings share: the winning set or else the base,
 * plus the adds, times the multipliers. Not a bit of it depends on the order that they came in. */
#ifndef DAVIT_WORLD_COMPONENT_MODIFIER_H
#define DAVIT_WORLD_COMPONENT_MODIFIER_H

#include "world/component/total.h"
#include "world/world.h"

union operand {
    uint64_t raw[2]; /* for a set, and for a vector: as the field's bytes */
    struct {
        double number;
        int64_t excess; /* what a 64-bit integer has over `number` */
    };
};

struct override {
    struct entry entry; /* in the list of its actor, cover or setting, oldest first */
    union operand operand;
    union {
        uint64_t base[2]; /* while a field has few overrides, each has a copy */
        struct {
            struct pile *pile; /* where they have been many */
            struct tree *node; /* in that */
        };
    };
    void *subject;             /* the column, the cover or the setting */
    const struct field *field; /* NULL for a setting */
    uint32_t slot;             /* of its actor, or 0 */
    int32_t priority;
    uint8_t op;
    bool is_piled;
};

/* Checks an operand against a field or, with NULL, a setting, and converts it. */
davit_status override_operand(struct base *base, const struct field *field, davit_override_op op,
                              const davit_value *given, union operand *operand);

/* The operand of an add or a multiplier on a field that is one number. */
davit_value override_number(const struct override *override);
/* Of two sets, as rank_compare(). */
int override_compare_ranks(const struct override *a, const struct override *b);

/* Puts the newest override of a list into effect, with its `base` set, or else discards it. The
 * list can then be searched by the address of a column or, if it is no actor's, of a scope. */
davit_status modifier_join(struct ledger *ledger, const struct link *list,
                           struct override *override);
/* Adds one that is on no actor to a list, and joins it. `like` has its operand, operation, priority
 * and field. */
davit_status modifier_add(struct scope *scope, const struct entry_kind *kind, struct link *list,
                          void *subject, const struct override *like, struct override **added);
/* For one with `is_piled` that has left its list. It has its own `base` afterwards. */
void modifier_leave(struct base *base, struct override *override);
/* Its rank has changed. */
void modifier_rerank(const struct override *override);
uint64_t *modifier_pile_base(const struct override *override);

/* The base that it and the others on its field hide. */
static inline uint64_t *override_base(struct override *override) {
    return UNLIKELY(override->is_piled) ? modifier_pile_base(override) : override->base;
}

/* The overrides in a list that are on a field, oldest first, as by SEARCH_EACH. */
#define OVERRIDES_EACH(ledger, item, list, on)                                                     \
    SEARCH_EACH(ledger, struct override, item, list, (uintptr_t)(on) + 1) if ((item)->field == (on))

/* What the overrides on one field come to. */
struct modifier {
    const struct override *set; /* the one that wins, or NULL */
    struct total sum, product;
};

/* From those on `field` in a class's list and in an actor's or a setting's. Either may be NULL. */
void modifier_make(const struct ledger *ledger, const struct link *of_class, const struct link *own,
                   const struct field *field, struct modifier *modifier);
/* `value` holds the base. */
void modifier_use(const struct modifier *modifier, const struct field *field, uint64_t value[2]);
/* Both of those, for one list that is not empty. */
void modifier_apply(const struct ledger *ledger, const struct link *list, const struct field *field,
                    uint64_t value[2]);

#endif
