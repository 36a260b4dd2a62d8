#include "replication/replicator.h"

#include "base/names.h"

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

davit_status replicator_need(struct world *world, const struct host_questions *host, size_t size,
                             void (*clear)(struct replicator *replicator)) {
    if (world->ending) return fail(world->base, DAVIT_WRONG_STAGE, "the world is ending");
    if (world->replicator) return DAVIT_OK;
    davit_name controlled;
    TRY(name_intern(world->base, DAVIT_CONTROLLED, &controlled));
    struct replicator *made = mem_alloc(world->base, size);
    if (!made) return DAVIT_NO_MEMORY;
    *made =
        (struct replicator){.world = world, .host = host, .controlled = controlled, .clear = clear};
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
