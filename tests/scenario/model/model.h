/* A naive account of who should have what, worked out from nothing but what is in force now. */
#ifndef TESTS_MODEL_H
#define TESTS_MODEL_H

#include "yard.h"

enum { MOST_ACTORS = 48, MOST_ITEMS = 256 };

/* A Wagon owns an Own, whose value is 10; a Lorry is a Wagon. The others' default is 1. */
enum { ANY_CLASS, WAGON, LORRY, BARREL, CLASSES };
enum { OWN, SCRIPTED, PLAIN, REROOTED, FOREIGN, TYPES };
/* Attachments may state the last fact, and then wait for nothing that could depend on it. */
enum { FACTS = 3, DERIVED_FACT = FACTS - 1 };
/* In the order that their names sort. The first defines the type FOREIGN. */
enum { DEFINER, GAME, OTHER_FEATURE, HOLDERS };

/* A bit for each step of a component, from created up. A deferred spawn has taken the first two. */
enum { STEPS = 5, DEFERRED_STEPS = 3 };

extern const char *const class_names[CLASSES], *const type_names[TYPES];

struct model_actor {
    davit_actor handle;
    int of;
    bool alive, deferred;
    const struct model_actor *owner;
    const struct item *keeper; /* in whose scope it was spawned, if any */
    unsigned steps[TYPES];     /* that each traced component has taken and not undone */
};

enum item_kind { ITEM_REQUEST, ITEM_HANDLER, ITEM_FACT, ITEM_OVERRIDE, ITEM_KINDS };

/* Something acquired, in a scope of its own. */
struct item {
    enum item_kind kind;
    davit_scope scope;
    bool in_force;
    bool closed; /* its scope has finished closing */
    int holder;
    int of;
    const struct model_actor *actor; /* in place of `of` */
    unsigned when;
    int type, fact, priority;
    double value;
    davit_override_op op;
    bool overrides;   /* a handler needs `type`, and overrides it */
    bool is_on_class; /* it does so as an override on a class, with no callbacks */
    bool is_plain;    /* a request on one actor for the defaults */
    bool derives;     /* a handler states DERIVED_FACT */
    int attachments[MOST_ACTORS];
};

struct model {
    struct model_actor actors[MOST_ACTORS];
    struct item items[MOST_ITEMS];
    int actor_count, item_count;
    bool has_definer;
    unsigned steps[TYPES]; /* that each type has callbacks for, if it is traced */
    davit_type types[TYPES];
    davit_field fields[TYPES];
    davit_accessor accessors[TYPES]; /* the game's, from the first time that each type is there */
};

bool model_is_alive(const struct model_actor *actor);
/* What the world gets wrong, or NULL. */
const char *model_compare(const struct model *model);

#endif
