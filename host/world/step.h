/* Running one step of one component: what the files that start and end components share. */
#ifndef DAVIT_WORLD_STEP_H
#define DAVIT_WORLD_STEP_H

#include "world/carry.h"

/* A component between its first ending callback and its last. They form a stack in the realm. */
struct removal {
    const struct column *column;
    struct row row;
    struct removal *outer;
};

/* The actor's stage in which components take each step. */
static inline enum stage step_stage(enum step step) {
    static const uint8_t stages[STEP_COUNT] = {STAGE_CREATE_COMPONENTS, STAGE_REGISTER_COMPONENTS,
                                               STAGE_INITIALIZE_COMPONENTS,
                                               STAGE_ACTIVATE_COMPONENTS, STAGE_PLAY_COMPONENTS};
    return stages[step];
}

static inline davit_lifecycle component_event(const struct column *column, struct chunk *chunk,
                                              struct row row, davit_end_reason reason) {
    davit_actor actor = row.page->actors[row.index];
    return (davit_lifecycle){
        .size = sizeof(davit_lifecycle),
        .reason = reason,
        .scope = {column->type->definition.port, actor.id},
        .actor = actor,
        .component = chunk->bytes + (size_t)row.index * column->stride,
        .user = column->type->desc.user,
        .state = column->origin->state,
    };
}

static inline davit_end_reason removal_reason(const struct world *world) {
    return world->reason ? world->reason : DAVIT_END_FEATURE_REMOVED;
}

/* Sets or clears the row in the mask of STEP_ACTIVATE, out of its turn. */
void column_switch(struct column *column, struct row row, bool marked);

/* Starts one that came after its actor did, and tells the layer above. On a client it gets the
 * server's values before it plays. */
void component_start(struct column *column, struct chunk *chunk, struct row row);

/* Tells the layer above, runs the ending callbacks and closes the scope of a component whose actor
 * lives on, but leaves it in place. */
void component_wind_down(struct column *column, struct chunk *chunk, struct row row);

#endif
