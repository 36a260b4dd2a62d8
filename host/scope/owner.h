/* Who things belong to, and whose names they may use. */
#ifndef DAVIT_SCOPE_OWNER_H
#define DAVIT_SCOPE_OWNER_H

#include "base/list.h"
#include "base/vec.h"

/* During a reload two versions of a feature are alive, and each must see its own definitions. */
enum era { ERA_STEADY, ERA_LEAVING, ERA_ARRIVING };

/* The game, one version of a feature, or one action of an experience. */
struct owner {
    davit_name name;
    enum era era;
    uint32_t depth;  /* the longest chain of requirements below it; 0 for the game alone */
    uint32_t listed; /* where it stands among owners of the same name */
    bool is_game;
    void *host_state;
    VEC(struct owner *) required;
    struct link definitions;      /* its classes, types and action types, oldest first */
    VEC(struct origin *) origins; /* its own, by world index; NULL where it is not */

    /* For owner_reaches(). */
    struct owner *next_to_visit;
    const struct owner *reached[2];
    bool visited;
};

/* Where a scope comes from. The scopes of one action share one, which lasts as long as `home`. */
struct origin {
    struct owner *holder; /* whose ledger it counts in */
    struct owner *code;   /* whose plugin runs in it: differs for an action that another defined */
    struct world *world;  /* NULL if in none; opaque to this layer */
    struct scope *home;   /* the holder's outermost scope there */
    void *state;          /* the code's state for that world */
    uint32_t listed;      /* the action's place in the holder's list */
    bool closing; /* the holder is leaving the world, so its classes and types are not to be used */
};

static inline struct origin *owner_origin(const struct owner *owner, uint32_t world_index) {
    return world_index < owner->origins.count ? owner->origins.items[world_index] : NULL;
}

static inline bool owner_is_in(const struct owner *owner, uint32_t world_index) {
    const struct origin *origin = owner_origin(owner, world_index);
    return origin && !origin->closing;
}

/* Whether `target` is `owner`, the game, or something that it requires, directly or not. */
bool owner_reaches(struct owner *owner, const struct owner *target);
void owner_free(struct base *base, struct owner *owner);

#endif
