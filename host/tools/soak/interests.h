/* What the survey has learnt of a target, and the learning of it from notes. */
#ifndef DAVIT_TOOLS_SOAK_INTERESTS_H
#define DAVIT_TOOLS_SOAK_INTERESTS_H

#include "tools/soak/target.h"
#include "tools/soak/trial.h"

/* The events that are worth sending to a feature. */
struct audience {
    struct words actor_events, world_events; /* that it subscribes to */
    struct words declared;                   /* that it declares itself */
    struct words names;                      /* that it interns, or spells out in its plugin */
    bool has_handler;     /* that hears every event, and may pick by such a name */
    bool has_lua_handler; /* one of those is a script's */
};

/* A payload (see sample.h) for each event. */
struct payloads {
    struct words events, payloads;
};

enum { MOST_DELAYS = 6 };

/* It lasts as long as the worker that soaks the target. */
struct interests {
    struct words ground;      /* what it requires or uses, each after its own requirements */
    struct words footing;     /* the ones that a script activates */
    struct words partners;    /* the ones that it only uses */
    struct words providers;   /* the ones that stand in for another */
    struct words latecomers;  /* what it uses, and cannot have in its ground */
    struct words misfits;     /* peers that cannot be activated both before it and after it */
    struct words classes;     /* to spawn: first those that are there without it, then its own */
    size_t early_classes;     /* how many are there without it */
    struct words facts;       /* that it waits for, or asks about */
    struct words other_facts; /* that its ground waits for */
    struct words tags, settings, types; /* that it asks about; a type may be "Type.field" */
    struct notes fields;                /* the fields of those types, and of its own */
    struct audience own, others;        /* the others are its ground */
    struct payloads declared, read;     /* by declaration; and as they are read, for the rest */
    unsigned delays[MOST_DELAYS];       /* the seconds that its timers take, least first */
    size_t delay_count;
    unsigned ground_delay;   /* the longest of its ground's */
    struct words holders;    /* whose unused requests and callbacks to warn of */
    struct words script;     /* the lines that its manifest adds */
    struct words in_lua;     /* the features that have a Lua script */
    struct words lua_events; /* that those listen to */
    struct words needy;   /* events that are not sent, since such a one fails without the payload */
    bool may_shout;       /* the names have been tried for payloads */
    bool keeps_mapped;    /* it, or its ground */
    bool is_saveable;     /* it; or each feature of an experience that has code */
    bool is_data;         /* it has no plugin and no Lua; or no feature of an experience has */
    bool ground_has_code; /* a plugin, Lua, or the game's */
};

static inline bool interests_have_code(const struct interests *interests) {
    return !interests->is_data || interests->ground_has_code;
}

/* Whether it declares an event, or has a handler and knows the name. */
bool audience_may_pick(const struct audience *audience, const char *event);
/* That, or it subscribes to it. */
bool audience_may_hear(const struct audience *audience, const char *event);

bool note_is_own(const struct target *target, const struct note *note);
/* From a survey with the target just activated. */
void interests_learn_features(struct interests *interests, const struct target *target,
                              const struct notes *notes);
/* From any survey. Returns whether any of it was new. */
bool interests_learn(struct interests *interests, const struct target *target,
                     const struct trial *trial);
/* NULL if it has none. */
const char *payload_for(const struct payloads *payloads, const char *event);

#endif
