/* Using a component that is there: finding it, calling it, and switching it on and off. */
#ifndef DAVIT_WORLD_COMPONENT_COMPONENT_H
#define DAVIT_WORLD_COMPONENT_COMPONENT_H

#include "world/storage/table.h"

/* A component, followed to the child actor if its type re-roots. `bytes` is NULL for none. */
struct component {
    struct column *column;
    struct row row;
    void *bytes;
};

/* The child actor that a proxy's component lives on, or none. */
struct row component_carrier(const struct column *proxy, struct row row);

ALWAYS_INLINE struct component component_find(struct row row, const struct type *type) {
    struct column *column = table_column(row.page->table, type);
    if (column && UNLIKELY(column->proxy)) {
        row = component_carrier(column, row);
        column = row.page ? table_column(row.page->table, type) : NULL;
    }
    void *bytes = column_bytes(column, row);
    return bytes ? (struct component){column, row, bytes} : (struct component){0};
}

COLD void component_refuse(struct row row, const struct type *type);

/* The same, with an error that names what is missing. */
ALWAYS_INLINE davit_status component_need(struct row row, const struct type *type,
                                          struct component *component) {
    *component = component_find(row, type);
    if (component->bytes) return DAVIT_OK;
    component_refuse(row, type);
    return DAVIT_ABSENT;
}

bool component_is_active(struct component component);
davit_status component_activate(struct component component, bool active);
/* Calls the hook `setting_component`, if that is due. */
davit_status component_announce_set(struct component component, const struct field *field,
                                    const void *value);
void component_notify(struct component component, const struct field *field);

/* The one that a note names, by its actor in `id` and its type in `subject`. */
struct component noted_component(struct ledger *ledger, const struct note *note);

/* Components that are between their first ending callback and their last, or else in a batch that
 * is starting. They form a stack in the runtime. */
struct removal {
    const struct column *column;
    struct row row;
    uint32_t count; /* of rows, from that one on */
    enum { REMOVAL_ENDS, REMOVAL_CONSTRUCTS, REMOVAL_STARTS } phase;
    struct removal *outer;
};

/* The innermost that the component is in, or NULL. It is neither remade nor removed meanwhile. */
static inline const struct removal *component_removal(const struct column *column, struct row row) {
    const struct removal *at = row_world(row)->runtime->removals;
    while (UNLIKELY(at) && !(at->column == column && at->row.page == row.page &&
                             row.index - at->row.index < at->count))
        at = at->outer;
    return at;
}

static inline bool component_is_ending(const struct column *column, struct row row) {
    const struct removal *removal = component_removal(column, row);
    return removal && removal->phase == REMOVAL_ENDS;
}

static inline davit_lifecycle component_event(const struct column *column, struct chunk *chunk,
                                              struct row row, davit_end_reason reason) {
    davit_lifecycle event;
    event_begin(&event, row, reason);
    event.scope.table = column->type->definition.calls;
    event.component = chunk_bytes(column, chunk, row.index);
    event.user = column->type->desc.user;
    event.state = column->origin->state;
    if (UNLIKELY(column->type->is_batched))
        event_make_batch(&event, column->origin, &row.page->actors[row.index], 1);
    return event;
}

/* Sets or clears the row in the mask of STEP_ACTIVATE, out of its turn. */
void column_switch(struct column *column, struct row row, bool marked);

#endif
