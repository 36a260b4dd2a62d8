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

struct component component_follow(const struct column *proxy, struct row row);

ALWAYS_INLINE struct component component_find(struct row row, const struct type *type) {
    struct column *column = table_column(row.page->table, type);
    void *bytes = column_bytes(column, row);
    if (!bytes) return (struct component){0};
    return UNLIKELY(column->proxy) ? component_follow(column, row)
                                   : (struct component){column, row, bytes};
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

/* A component between its first ending callback and its last. They form a stack in the runtime. */
struct removal {
    const struct column *column;
    struct row row;
    struct removal *outer;
};

/* Whether it is between its first ending callback and its last. */
bool component_is_ending(const struct column *column, struct row row);

static inline davit_lifecycle component_event(const struct column *column, struct chunk *chunk,
                                              struct row row, davit_end_reason reason) {
    davit_actor actor = row.page->actors[row.index];
    return (davit_lifecycle){
        .size = sizeof(davit_lifecycle),
        .reason = reason,
        .scope = {column->type->definition.calls, actor.id},
        .actor = actor,
        .component = chunk_bytes(column, chunk, row.index),
        .user = column->type->desc.user,
        .state = column->origin->state,
    };
}

/* Sets or clears the row in the mask of STEP_ACTIVATE, out of its turn. */
void column_switch(struct column *column, struct row row, bool marked);

#endif
