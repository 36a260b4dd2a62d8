/* Putting components on actors, taking them through their steps, and taking them off. The callers
 * are inside a dispatch bracket. */
#ifndef DAVIT_WORLD_COMPONENT_H
#define DAVIT_WORLD_COMPONENT_H

#include "world/world.h"

/* Writes the component and runs no callback. In a reload it takes over its old version's values. */
davit_status component_place(struct column *column, struct row row, const struct recipe *recipe);
/* Runs the steps that the actor's stage calls for and that it has not had. */
void component_catch_up(struct column *column, struct row row);
/* Both of those, and tells the layer above. */
davit_status component_add(struct column *column, struct row row, const struct recipe *recipe);
void component_remove(struct column *column, struct row row);
/* Ends it and starts it again from another recipe. Overrides stay, over the new base. */
davit_status component_remake(struct column *column, struct row row, const struct recipe *recipe);

/* These do the same for every row, quickly. They stop early if a callback changes `standing`. */
davit_status column_add_standing(struct column *column);
void column_remove_all(struct column *column);

/* Gives back the memory that rows made from different recipes needed, if they no longer differ. */
void column_compact(struct column *column, const struct page *page);

/* Whether one that is present has had its steps up to `registered`. */
bool component_is_constructed(const struct column *column, struct row row);
/* Whether it is between its first ending callback and its last. */
bool component_is_ending(const struct column *column, struct row row);
/* The fingerprint of the recipe that it was made from. */
uint64_t component_made_from(const struct column *column, struct row row);

/* For an actor's stages: one step of all its components, and the end of them all. */
void components_step(struct row row, enum step step);
void components_end(struct row row, davit_end_reason reason);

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

davit_status component_activate(struct component component, bool active);
void component_notify(struct component component, const struct field *field);

/* Sets the base of a field, from a value of its kind. Does not ask whether a client may. */
davit_status field_set(struct component component, const struct field *field,
                       const davit_value *value);

#endif
