/* Ticks: which there are, and their order. */
#ifndef DAVIT_WORLD_TICK_TICK_H
#define DAVIT_WORLD_TICK_TICK_H

#include "world/storage/table.h"
#include "world/tick/name.h"

/* See match.h. */
struct tick_matches {
    VEC(const struct column *) columns;     /* one for each type, table after table */
    uint64_t revisions[DAVIT_TICK_COLUMNS]; /* of the lists that they came from */
};

struct tick {
    struct tick_node node;
    struct entry *entry;
    struct origin *origin;
    uint64_t scope_id;
    davit_name name;
    struct tick_name *qualified;
    struct link in_name;
    VEC(struct tick_reference) references; /* the names that it is after or before */
    davit_tick_group group;
    uint32_t place; /* among its world's */
    uint64_t serial;
    uint64_t interval, elapsed;
    const struct symbol *types[DAVIT_TICK_COLUMNS];
    uint32_t type_count;
    uint32_t flags; /* DAVIT_TICK_... */
    struct tick_matches matches;
    const struct type *of_type; /* if it is a type's own */
    void (*run)(const davit_batch *batch);
    void *user;
};

struct tick_entry {
    struct entry entry;
    struct tick *tick;
};

/* The second is for the tick of a type. */
extern const struct entry_kind tick_kind, type_tick_kind;

davit_status tick_add(struct scope *scope, const davit_tick_desc *desc, davit_entry *handle);
/* Gives the ticks of a contributor's types their places in the order of its world, so that the
 * order does not depend on which components there have been. */
davit_status ticks_place_types(struct origin *origin);
/* As type_define(). The game is in every world already, so its type's tick is placed in each. */
davit_status ticks_define_type(struct runtime *runtime, struct scope *scope,
                               const davit_component_desc *desc);
/* Lets a type's own tick run, now that it has a column there. */
davit_status tick_start_for_type(struct origin *origin, const struct type *type);
/* davit_type_expect(). */
davit_status ticks_expect_type(struct runtime *runtime, struct scope *scope,
                               const struct type *type, size_t size,
                               const davit_field_desc *fields);
/* Fails if a new version of a type does not suit a layout that is stated for it. */
davit_status ticks_check_users(struct runtime *runtime, const struct type *type);
/* Fails if a tick of `code` could not walk a column of this type, by the layouts that it stated. */
davit_status tick_check_stride(struct base *base, const struct contributor *code, davit_name tick,
                               const struct type *type);
/* The same for a new type's `tick_with`, as far as those names can be found yet. */
davit_status ticks_check_with(struct runtime *runtime, const struct type *type);
/* After its scopes have closed. */
void ticks_free(struct world *world);

static inline bool tick_is_disabled(const struct tick *tick) {
    return tick->qualified->disablers > 0 || tick->qualified->bare->disablers > 0;
}

/* Fails if a chain of `after` and `before` could lead from the tick back to it. A bare name counts
 * for every tick that it might come to mean, so that the answer does not depend on which came
 * first. */
davit_status tick_check_cycle(struct tick *tick);
/* Sorts a world's ticks into the order that they run in. */
void ticks_sort(struct world *world);

/* Fixes the order for the frame that is starting. Needs no memory. */
void ticks_schedule(struct world *world);

#endif
