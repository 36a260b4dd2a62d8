/* Who things belong to, and whose names they may use. */
#ifndef DAVIT_SCOPE_CONTRIBUTOR_H
#define DAVIT_SCOPE_CONTRIBUTOR_H

#include "base/list.h"
#include "base/map.h"
#include "base/vec.h"

/* During a reload two versions of a feature are alive, and each must see its own definitions. */
enum reload_phase { RELOAD_STEADY, RELOAD_LEAVING, RELOAD_ARRIVING };

/* What a contributor requires: in one world, or in all that it has been made ready for. */
struct links {
    VEC(struct contributor *) required;

    /* For contributor_requires(). */
    uint64_t id;         /* that no others ever have; or 0, and then it leaves no `reached_by` */
    uint64_t reached_by; /* the latest to find that it requires this one */
    const struct links *reached[2];
    struct links *next_to_visit;
    bool visited;
};

/* The game, one version of a feature, or one action of an experience. */
struct contributor {
    davit_name name;
    enum reload_phase reload_phase;
    uint32_t listed; /* where it stands among contributors of the same name */
    bool is_game;
    bool is_saveable, keeps_actors; /* these five are its manifest's, if it has one */
    const struct renames *renames;  /* opaque to this layer */
    const davit_name *names;        /* that it answers to: its own, and those that it provides */
    uint32_t name_count;
    void *host_state;
    struct links links;
    struct link definitions;      /* its classes, types, events and so on, oldest first */
    struct map layouts;           /* lists of those that it has stated, by their types' symbols */
    VEC(struct origin *) origins; /* its own, by world index; NULL where it is not */
    uint32_t first_world;         /* the index that `origins` starts at */
};

/* Where a scope comes from. The scopes of one action share one, which lasts as long as `home`. */
struct origin {
    struct contributor *holder; /* whose ledger it counts in */
    struct contributor
        *code;           /* whose plugin runs in it: differs for an action that another defined */
    struct world *world; /* NULL if in none; opaque to this layer */
    struct scope *home;  /* the holder's outermost scope there */
    void *state;         /* the code's state for that world */
    struct links *links; /* a feature's, in this world; otherwise NULL */
    uint32_t depth;      /* the longest chain of requirements below it there; 0 for the game */
    uint32_t listed;     /* the action's place in the holder's list */
    bool closing; /* the holder is leaving the world, so its classes and types are not to be used */
    struct stream *stream; /* a feature's random numbers there, or NULL; opaque to this layer */
};

static inline struct origin *contributor_origin(const struct contributor *contributor,
                                                uint32_t world_index) {
    uint32_t at = world_index - contributor->first_world;
    return at < contributor->origins.count ? contributor->origins.items[at] : NULL;
}

davit_status contributor_reserve_origin(struct base *base, struct contributor *contributor,
                                        uint32_t world_index);

static inline void contributor_set_origin(struct contributor *contributor, uint32_t world_index,
                                          struct origin *origin) {
    contributor->origins.items[world_index - contributor->first_world] = origin;
}

static inline bool contributor_is_in(const struct contributor *contributor, uint32_t world_index) {
    const struct origin *origin = contributor_origin(contributor, world_index);
    return origin && !origin->closing;
}

static inline struct links *contributor_links(const struct contributor *contributor,
                                              const uint32_t *world_index) {
    const struct origin *origin =
        world_index ? contributor_origin(contributor, *world_index) : NULL;
    return origin && origin->links ? origin->links : (struct links *)&contributor->links;
}

static inline bool known_to_require(const struct links *links, const struct links *target) {
    return links == target || links->reached[0] == target || links->reached[1] == target ||
           (links->id && target->reached_by == links->id);
}

bool links_search(struct links *first, const struct links *wanted, const uint32_t *world_index);

/* Whether `target` is `contributor`, the game, or something that it requires, directly or not. With
 * a `world_index`, only requirements that hold in that world count. */
static inline bool contributor_requires(struct contributor *contributor,
                                        const struct contributor *target,
                                        const uint32_t *world_index) {
    if (target->is_game) return true;
    struct links *first = contributor_links(contributor, world_index);
    const struct links *wanted = contributor_links(target, world_index);
    return known_to_require(first, wanted) || links_search(first, wanted, world_index);
}

/* Whether it provides the name of another feature. */
bool contributor_provides(const struct contributor *contributor, davit_name feature);
/* Among those that it requires directly, one that provides a name; NULL if one has that name. */
const struct contributor *contributor_stand_in(const struct contributor *contributor,
                                               davit_name feature);

enum { FEW_REQUIRED = 64 };

/* Lists the game, an origin's code and holder, and all that those require. Gives how many, or 0 if
 * they are more than a few. Asking each of them can be quicker than asking contributor_requires()
 * about each of many others. */
uint32_t origin_list_required(const struct origin *origin, const struct contributor *game,
                              const uint32_t *world_index,
                              const struct contributor *required[FEW_REQUIRED]);
/* Forgets its answers, which may have counted a requirement that is gone. */
void links_forget(struct links *links);
void contributor_free(struct base *base, struct contributor *contributor);

enum { SPECIFIC_TO_ACTOR = 0, SPECIFIC_TO_OWN_CLASS = 1 };

/* Of two, the more specific wins; then the higher priority, the first name and the first listed. */
struct rank {
    uint32_t specificity; /* lower is more specific */
    int32_t priority;
    const struct origin *origin;
};

static inline uint32_t class_specificity(uint32_t depth) {
    return UINT32_MAX - depth;
}

/* Below zero if `a` wins; zero if only their age can decide. */
int rank_compare(const struct base *base, struct rank a, struct rank b);

#endif
