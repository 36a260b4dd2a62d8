/* The modules in one world, and who holds them there.
 *
 * Nothing is counted. A module stays if a path of keepers leads to it from the experience or the
 * game, so two features that hold each other still leave. Only the suspects are looked at: those
 * that are new, or have lost a keeper. */
#ifndef DAVIT_FEATURE_ACTIVE_SET_H
#define DAVIT_FEATURE_ACTIVE_SET_H

#include "feature/module_instance.h"

struct active_set {
    struct features *features;
    struct world *world;
    struct link present; /* in the order that they entered, so the uncommitted are the last */
    struct link leaving; /* in the order that they are to leave */
    struct link holds;
    struct map keepers;       /* lists, by the name of the feature that they keep */
    struct map relations;     /* lists, by relation_key() */
    struct link due;          /* the pairings that the next change has to look at */
    VEC(davit_name) expected; /* during a load: the providers that the save will go on to hold */
    struct link suspects;
    struct link unsure; /* see active_set_note_unsure() */
    struct link in_to_sweep;
    struct link watchers; /* of the world's observers */
    uint64_t revision;    /* changes when a path of keepers that a sweep found may be broken */
    VEC(struct module_instance *) scratch; /* has room for them all */
    bool has_spared;
    uint32_t count; /* present or leaving */
};

extern const struct entry_kind hold_kind;

struct hold {
    struct entry entry;
    struct active_set *active_set;
    struct keeper keeper;
};

davit_status active_set_create(struct world *world, struct features *features);
/* After the world's scope has closed. */
void active_set_free(struct world *world);

/* Those that are present, in the order that they entered. */
#define INSTANCES_EACH(item, world)                                                                \
    LIST_EACH(struct module_instance, item, &(world)->active_set->present, in_active_set)

/* The keepers of a feature, by `in_feature`, the game's first. It may be NULL. */
static inline const struct link *active_set_keepers(const struct world *world, davit_name feature) {
    return map_get(&world->active_set->keepers, feature.key);
}

static inline bool active_set_has_keeper(const struct world *world, davit_name feature) {
    const struct link *keepers = active_set_keepers(world, feature);
    return keepers && !list_is_empty(keepers);
}

/* The instance of the loaded feature of that name, or NULL. */
struct module_instance *active_set_find(const struct world *world, davit_name feature);

/* Makes room for one more instance, so that adding it, and sweeping, cannot fail. */
davit_status active_set_reserve(struct world *world);
void active_set_add(struct module_instance *instance);
/* Makes it a keeper of each feature in its `links`, until it is removed. */
davit_status active_set_keep_required(struct module_instance *instance);
void active_set_remove(struct module_instance *instance);
/* The oldest of the instances that the change under way has brought, or NULL. */
struct module_instance *active_set_first_new(const struct world *world);
#define NEW_INSTANCES_EACH(item, world)                                                            \
    for (struct module_instance *item = active_set_first_new(world); item;                         \
         item = list_step(&(world)->active_set->present, &(item)->in_active_set,                   \
                          offsetof(struct module_instance, in_active_set)))

/* For each feature's name, who in the world has to do with it. A change looks here, so that its
 * cost does not grow with the features that it leaves alone. */
enum relation_kind {
    RELATION_PROVIDES,    /* these three have a feature's instance as their subject */
    RELATION_RESTRICTS,   /* it conflicts with the name, or uses only some versions of it */
    RELATION_SUBSTITUTES, /* it requires the name, and another feature stands in */
    RELATION_AWAITS,      /* a pairing; see pairing.h */
    RELATION_ENDS_WITH    /* the instance of a joint, or of an experience's action */
};

struct relation {
    struct entry entry;
    void *subject;
};

static inline uint64_t relation_key(enum relation_kind kind, davit_name name) {
    return (uint64_t)(kind + 1) << 32 | name.key;
}

/* It lasts as long as the instance. */
davit_status active_set_relate(struct module_instance *instance, enum relation_kind kind,
                               davit_name name, void *subject);
#define RELATIONS_EACH(item, world, kind, name)                                                    \
    for (const struct link *item##_list =                                                          \
             map_get(&(world)->active_set->relations, relation_key(kind, name));                   \
         item##_list; item##_list = NULL)                                                          \
        LIST_EACH(const struct relation, item, item##_list, entry.in_subject)

/* For an instance that a change cannot take as it is: one that has options, or that a reload is
 * replacing. */
void active_set_note_unsure(struct module_instance *instance);
/* Sorts those of which that is still true as they entered, and gives the first, or NULL. */
struct module_instance *active_set_first_unsure(const struct world *world);
#define UNSURE_INSTANCES_EACH(item, world)                                                         \
    for (struct module_instance *item = active_set_first_unsure(world); item;                      \
         item = list_step(&(world)->active_set->unsure, &(item)->in_unsure,                        \
                          offsetof(struct module_instance, in_unsure)))

/* Whether any scope holds the instance's feature, or with `by_game` any of the game's. */
bool active_set_is_held(const struct module_instance *instance, bool by_game);
/* By its name, since it need not be in the world. */
bool active_set_game_holds(const struct world *world, davit_name feature);
/* Whether it is a provider that stands in for a reason other than being listed: it is held, or has
 * been let go and stays for those that it stands in for. */
bool active_set_offers(const struct module_instance *instance);
/* The scope's hold on a feature, or NULL if it has none or has let go. */
struct hold *hold_find(const struct scope *scope, davit_name feature);
davit_status hold_add(struct scope *scope, davit_name feature, struct hold **hold);
/* Adds to the latest error those who hold the feature, other than the experience. False for none.
 */
bool active_set_name_holders(const struct world *world, davit_name feature, bool has_others);

/* The experience may not keep it any more, so the next sweep asks who does. NULL is fine. */
void active_set_unlist(struct module_instance *instance);
/* Has the next sweep take it out whoever keeps it; and says whether it stays though nobody does. */
void active_set_dismiss(struct module_instance *instance);
void active_set_spare(struct module_instance *instance, bool is_spared);
void active_set_ask_sweep(struct active_set *active_set);
/* Moves to `leaving` the suspects that nothing keeps, and what only they kept. It needs no memory.
 */
void active_set_sweep(struct world *world);
/* Moves to `leaving` what has not been committed. */
void active_set_abandon(struct world *world);

/* How many features are active, and if they fit, their names in order. */
size_t active_set_list(const struct world *world, const char **names, size_t capacity);

#endif
