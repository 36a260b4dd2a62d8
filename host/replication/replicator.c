#include "replication/replicator.h"

static void free_replicator(struct ledger *ledger, struct entry *entry) {
    struct replicator *replicator = ((struct scope *)entry)->subject;
    struct world *world = replicator->world;
    replicator->clear(replicator);
    world->replicator = NULL;
    world->frame_begins = world->frame_ends = NULL;
    world->mirror_component = NULL;
    world->actor_changed = NULL;
    shadow_clear(ledger->base, &replicator->shadow);
    snapshot_clear(ledger->base, &replicator->snapshot);
    mem_free(ledger->base, replicator);
}

static const struct entry_kind replicator_kind = {
    .name = "replication",
    .flags = KIND_SCOPE | KIND_DERIVED | KIND_WEIGHTLESS,
    .undo = free_replicator,
};

static void touch_actor(struct row row) {
    shadow_touch(&row_world(row)->replicator->shadow, row);
}

davit_status replicator_need(struct world *world, size_t size,
                             void (*clear)(struct replicator *replicator)) {
    if (world->ending) return fail(world->base, DAVIT_WRONG_STAGE, "the world is ending");
    if (world->replicator) return DAVIT_OK;
    struct replicator *made = mem_alloc(world->base, size);
    if (!made) return DAVIT_NO_MEMORY;
    *made = (struct replicator){.world = world, .clear = clear};
    davit_status status =
        scope_open(world->ledger, world->origin.home, &replicator_kind, &made->scope);
    if (status) {
        mem_free(world->base, made);
        return status;
    }
    made->scope->subject = world->replicator = made;
    world->actor_changed = touch_actor;
    return DAVIT_OK;
}

const char *experience_path_in(const struct world *world) {
    davit_experience_info info;
    return davit_experience_describe(game_scope(world), &info) ? NULL : info.path;
}
