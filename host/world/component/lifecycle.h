/* Putting components on actors, taking them through their steps, and taking them off. The callers
 * are inside a dispatch bracket. */
#ifndef DAVIT_WORLD_COMPONENT_LIFECYCLE_H
#define DAVIT_WORLD_COMPONENT_LIFECYCLE_H

#include "world/component/component.h"

/* For a component whose actor lives on, so the end of some other actor is not its reason. */
static inline davit_end_reason removal_reason(const struct world *world) {
    bool is_anothers =
        world->reason == DAVIT_END_DESTROYED || world->reason == DAVIT_END_REMOVED_FROM_WORLD;
    return world->reason && !is_anothers ? world->reason : DAVIT_END_FEATURE_REMOVED;
}

/* Starts one that came after its actor did, and tells the layer above. On a client it gets the
 * server's values before it plays. `steps` has a bit for each step that it may take. */
void component_start(struct column *column, struct chunk *chunk, struct row row, uint32_t steps);

/* Closes its scope and removes it, after its ending callbacks. */
void component_take_off(struct column *column, struct chunk *chunk, struct row row);

/* Whether a step's ending callback runs even where the step was not taken. */
static inline bool column_always_undoes(const struct column *column, uint32_t step) {
    return step == STEP_CREATE && !column->proxy &&
           (column->type->desc.flags & DAVIT_COMPONENT_ALWAYS_DESTROYED);
}

/* Writes the component and runs no callback. In a reload it takes over its old version's values. */
davit_status component_place(struct column *column, struct row row, const struct recipe *recipe);
/* Runs the steps that the actor's stage calls for and that it has not had. */
void component_catch_up(struct column *column, struct row row);
/* Both of those, and tells the layer above. */
davit_status component_add(struct column *column, struct row row, const struct recipe *recipe);
void component_remove(struct column *column, struct row row);

/* Whether a component is nothing but bytes and a bit, so that no one hears of it coming or going.
 */
ALWAYS_INLINE bool component_is_silent(const struct column *column, struct row row) {
    const struct world *world = row_world(row);
    return !(column->steps | column->watched | column->proxy | column->is_switched) &&
           !column_is_sliced(column) && !column->covers.next && !world->restorer &&
           !row_has(row, ROW_DEAD | ROW_MIRRORED) && !world->runtime->removals &&
           column->type->definition.contributor->reload_phase == RELOAD_STEADY;
}

/* These do as component_add() and component_remove() for such a one, if that needs no memory and
 * ends no entry; otherwise they do nothing, and give false. */
ALWAYS_INLINE bool component_add_silently(const struct column *column, struct row row,
                                          const struct recipe *recipe) {
    struct chunk *chunk = column_chunk(column, row.page);
    if (!chunk || chunk->made_from_each || chunk->made_from != recipe->fingerprint ||
        bits_has(chunk->present, row.index))
        return false;
    copy_small(chunk->bytes + (size_t)row.index * column->stride, recipe->bytes, column->stride);
    bits_set(chunk->present, row.index);
    return true;
}

ALWAYS_INLINE bool component_remove_silently(const struct column *column, struct row row) {
    struct chunk *chunk = column_chunk(column, row.page);
    if (!chunk || LIST_FIRST(struct entry, row_entries(row, ON_ACTOR_SCOPES), in_subject) ||
        LIST_FIRST(struct entry, row_entries(row, ON_ACTOR_OVERRIDES), in_subject))
        return false;
    bits_clear(chunk->present, row.index);
    row_world(row)->departures++;
    return true;
}

/* Ends it and starts it again from another recipe. Overrides stay, over the new base. */
davit_status component_remake(struct column *column, struct row row, const struct recipe *recipe);

/* These do the same for every row, quickly. They stop early if a callback changes `standing`. */
davit_status column_add_standing(struct column *column);
void column_remove_all(struct column *column);

/* Gives back the memory that rows made from different recipes needed, if they no longer differ. */
void column_compact(struct column *column, const struct page *page);

/* Whether one that is present has had its steps up to `registered`, and its batch too. */
bool component_is_constructed(const struct column *column, struct row row);
/* Gives the playing rows of a page whose component is that, and says whether there are any. */
bool column_list_constructed(const struct column *column, const struct page *page,
                             struct mask *rows);
/* The fingerprint of the recipe that it was made from. */
uint64_t component_made_from(const struct column *column, struct row row);

/* For an actor's stages: one step of all its components, and the end of them all. */
void components_step(struct row row, enum step step);
void components_end(struct row row, davit_end_reason reason);

#endif
