/* Finding actors, and the rules about who may touch them when. */
#include "world/actor/actor.h"

#include "base/names.h"

const char *row_class_name(struct row row) {
    return name_text(row_world(row)->base, row.page->table->class->definition.name);
}

davit_status actor_check_constructing(struct runtime *runtime, const char *what) {
    if (!runtime->constructing || runtime->constructing != runtime->ledger.depth) return DAVIT_OK;
    return fail(runtime->base, DAVIT_WRONG_STAGE,
                "an actor cannot %s at the stage construct; do it from on_construction on", what);
}

davit_status actor_check_authority(struct row row, const char *what) {
    if (!row.page || !row_has(row, ROW_MIRRORED)) return DAVIT_OK;
    return fail(row_world(row)->base, DAVIT_WRONG_ROLE,
                "this %s is replicated: only the server may %s", row_class_name(row), what);
}

davit_status actor_check_found(struct world *world, davit_actor actor, struct row row) {
    struct runtime *runtime = world->runtime;
    if (!actor.id) return fail(world->base, DAVIT_INVALID, "no actor was given");
    if (!row.page) return fail(world->base, DAVIT_STALE, "the actor has been destroyed");
    if (row_world(row) != world)
        return fail(world->base, DAVIT_INVALID, "the actor is in the world '%s', not in '%s'",
                    name_text(world->base, row_world(row)->name),
                    name_text(world->base, world->name));
    if (UNLIKELY(runtime->constructing) && actor.id != runtime->constructed.id)
        return actor_check_constructing(runtime, "reach another");
    return DAVIT_OK;
}

void class_call(const struct class *class, davit_lifecycle_callback callback, struct row row,
                davit_end_reason reason) {
    davit_lifecycle event;
    event_begin(&event, row, reason);
    event.scope.table = class->definition.calls;
    event.component = NULL;
    event.user = class->user;
    event.state = contributor_origin(class->definition.contributor, row_world(row)->index)->state;
    WITNESS_RUN(row_world(row)->base, callback);
    callback(&event);
}
