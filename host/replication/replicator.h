/* What the sending and the receiving side of a world have in common. A world has only one side. */
#ifndef DAVIT_REPLICATION_REPLICATOR_H
#define DAVIT_REPLICATION_REPLICATOR_H

#include "replication/shadow.h"
#include "replication/snapshot.h"

/* A feature that is active in a world; or the game, whose version is davit's. */
struct shared_feature {
    const struct contributor *contributor;
    const char *version;
    bool is_held; /* by hand, and its roles let a client have it */
    bool is_provider;
};

/* Features and changes belong to higher layers. */
struct host_questions {
    bool (*is_busy)(const struct world *world); /* with changes to make */
    /* It changes whenever the features or their definitions may have. */
    uint64_t (*revision)(const struct world *world);
    void (*visit_features)(const struct world *world,
                           void (*visit)(void *user, const struct shared_feature *feature),
                           void *user);
};

/* The first member of either side. */
struct replicator {
    struct world *world;
    const struct host_questions *host;
    davit_name controlled; /* DAVIT_CONTROLLED */
    struct scope *scope;   /* in the world's; its end frees the side */
    struct snapshot snapshot;
    struct shadow shadow;
    /* Frees what the side owns, but not itself. */
    void (*clear)(struct replicator *replicator);
};

/* Makes world->replicator, as the start of `size` zeroed bytes, unless it is there. */
davit_status replicator_need(struct world *world, const struct host_questions *host, size_t size,
                             void (*clear)(struct replicator *replicator));

/* What clients know an actor of a world by, or none if they cannot know it. It suits
 * values_map_actors(). */
static inline davit_actor replicated_id(void *user, davit_actor actor) {
    const struct world *world = user;
    if (actor.id <= ANCHOR_ID) return DAVIT_NO_ACTOR;
    if (actor.id == world->anchor.id) return (davit_actor){ANCHOR_ID};
    struct row row = directory_find_living(&world->runtime->directory, actor);
    bool is_known = row.page && row_world(row) == world && row.page->table->class->replicated;
    return is_known ? actor : DAVIT_NO_ACTOR;
}

/* Experiences belong to a higher layer, so they are asked about as a game would, with this. */
static inline davit_scope game_scope(const struct world *world) {
    return scope_handle(world->ledger, world->origin.home);
}

/* Of the experience that runs there, or NULL. */
const char *experience_path_in(const struct world *world);

#endif
