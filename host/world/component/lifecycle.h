/* Putting components on actors, taking them through their steps, and taking them off. The callers
 * are inside a dispatch bracket. */
#ifndef DAVIT_WORLD_COMPONENT_LIFECYCLE_H
#define DAVIT_WORLD_COMPONENT_LIFECYCLE_H

#include "world/component/component.h"

static inline davit_end_reason removal_reason(const struct world *world) {
    return world->reason ? world->reason : DAVIT_END_FEATURE_REMOVED;
}

/* Starts one that came after its actor did, and tells the layer above. On a client it gets the
 * server's values before it plays. `steps` has a bit for each step that it may take. */
void component_start(struct column *column, struct chunk *chunk, struct row row, uint32_t steps);

/* Tells the layer above, runs the ending callbacks and closes the scope of a component whose actor
 * lives on, but leaves it in place. */
void component_wind_down(struct column *column, struct chunk *chunk, struct row row);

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
/* Gives the playing rows of a page whose component is that, and says whether there are any. */
bool column_list_constructed(const struct column *column, const struct page *page,
                             struct mask *rows);
/* The fingerprint of the recipe that it was made from. */
uint64_t component_made_from(const struct column *column, struct row row);

/* For an actor's stages: one step of all its components, and the end of them all. */
void components_step(struct row row, enum step step);
void components_end(struct row row, davit_end_reason reason);

#endif
