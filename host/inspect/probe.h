/* What `davit soak` needs from inside a host: what its features wait for, what state its worlds are
 * in, and a way to make things fail. It is not installed, and may change in any release.
 *
 * Call these between frames. The visits take no memory, so they work while the host has none. */
#ifndef DAVIT_INSPECT_PROBE_H
#define DAVIT_INSPECT_PROBE_H

#include "base/witness.h"

#include <davit/host.h>

typedef enum davit_probe_fuse { DAVIT_PROBE_ALLOCATION, DAVIT_PROBE_ACTION } davit_probe_fuse;

/* Counts from zero again, and makes the `nth` from now fail. With 0, none does. */
DAVIT_EXPORT void davit_probe_fail(davit_host *host, davit_probe_fuse fuse, uint64_t nth,
                                   bool from_then_on);
/* How many there have been since then. */
DAVIT_EXPORT uint64_t davit_probe_count(davit_host *host, davit_probe_fuse fuse);

/* From now on the witness, which has to outlast the host, is told what happens. */
DAVIT_EXPORT void davit_probe_watch(davit_host *host, const davit_probe_witness *witness);

/* Moves each world's clock on, with no frame. Timers, and ticks that have an interval, come nearer.
 */
DAVIT_EXPORT void davit_probe_skip(davit_host *host, uint64_t nanoseconds);

/* Whether a feature of that name, or with NULL any, is loaded and has a Lua script. */
DAVIT_EXPORT bool davit_probe_has_lua(davit_host *host, const char *feature);

/* Frees the texts and lists that nothing holds, and the garbage of Lua scripts. They would look
 * like a leak until they were due. */
DAVIT_EXPORT void davit_probe_collect(davit_host *host);
/* Frees the storage that holds no component, which the host would keep for the next. A class's
 * first few actors in a world have storage of their own, and so have the next few. */
DAVIT_EXPORT void davit_probe_trim(davit_host *host);
enum { DAVIT_PROBE_FIRST_ROWS = 3, DAVIT_PROBE_NEXT_ROWS = 5 };
/* The bytes that the host has taken from its allocator and not given back. */
DAVIT_EXPORT size_t davit_probe_heap(davit_host *host);

typedef enum davit_probe_use {
    DAVIT_PROBE_IN_STATE, /* or in memory from davit_memory_alloc() */
    DAVIT_PROBE_IN_COMPONENT,
    DAVIT_PROBE_IN_ENTRY /* `bytes` is what a witness was told of */
} davit_probe_use;

typedef void (*davit_probe_memory_visit)(void *user, const char *feature, davit_probe_use use,
                                         const void *bytes, size_t size);
/* Visits the memory that the host keeps for each feature and for the game. */
DAVIT_EXPORT void davit_probe_memory(davit_host *host, davit_probe_memory_visit visit, void *user);

/* Reads the name in a feature folder's manifest. It is good for the life of the host. */
DAVIT_EXPORT davit_status davit_probe_identify(davit_host *host, const char *folder,
                                               const char **name);

struct davit_company_visitor {
    void (*provider)(void *user, const char *name); /* that stands in for a requirement */
    /* One that it uses. A late one can only come after it, or without the other partners. */
    void (*partner)(void *user, const char *name, bool is_late);
    void (*misfit)(void *user, const char *name); /* a peer that cannot come before and after it */
    void *user;
};

/* Visits what to activate before a feature, so that all its work can run. `peers`, which ends with
 * NULL, are the features of its experience, if it has one. */
DAVIT_EXPORT davit_status davit_probe_company(davit_host *host, const char *feature,
                                              const char *const *peers,
                                              const struct davit_company_visitor *visitor);

typedef enum davit_probe_kind {
    /* An active feature, after all that it requires. The flag: it is never unmapped. */
    DAVIT_PROBE_FEATURE,

    /* From davit_probe_state(), each kind more basic than the next. */
    DAVIT_PROBE_ACTOR, /* the flag: it was spawned with the game's own scope */
    DAVIT_PROBE_COMPONENT,
    DAVIT_PROBE_LABEL, /* a fact or a tag, in words */
    DAVIT_PROBE_FIELD, /* "Type.field", unless it is transient */
    DAVIT_PROBE_SETTING,
    DAVIT_PROBE_ENTRY,     /* a ledger entry, in words; but no timer or queued event */
    DAVIT_PROBE_REFERENCE, /* "the owner", "the root" or "Type.field", if that is an actor */

    /* From davit_probe_interests(). */
    DAVIT_PROBE_FOLDER,   /* that the feature was found in, or "". The flag: it has no code. */
    DAVIT_PROBE_SAVEABLE, /* the name of a feature whose manifest says that it is */
    DAVIT_PROBE_SOURCE,   /* the path of a file that its Lua script has read, or looked for */
    DAVIT_PROBE_SCRIPT,   /* the path of its manifest's soak script */
    DAVIT_PROBE_CHANGES,  /* "Type.field", which its play is meant to change */
    DAVIT_PROBE_REQUIRED, /* a feature that it requires directly */
    DAVIT_PROBE_CLASS,    /* that it defines */
    DAVIT_PROBE_TARGET,   /* a class that one of its requests, handlers or ticks reaches */
    DAVIT_PROBE_AWAITED,  /* a fact that it waits for */
    DAVIT_PROBE_EVENT,    /* that it listens to, on the item's actor if the flag is set */
    DAVIT_PROBE_REQUEST,  /* a request or a handler, in words. The flag: it has reached an actor. */
    DAVIT_PROBE_CALLBACK, /* a tick or a subscription, in words. The flag: it has run. */
    DAVIT_PROBE_HEARER,   /* a handler of its Lua script's that hears every event, in words */
    DAVIT_PROBE_TYPE,     /* that one of its ticks or handlers needs */
    DAVIT_PROBE_DELAY,    /* "a timer" or "a tick". The value: the seconds that it waits. */

    /* What soak adds to its notes by itself. */
    DAVIT_PROBE_DECLARED, /* an event. The value: a payload for it; see tools/soak/sample.h. */
    DAVIT_PROBE_READ,     /* the same, for one that is not declared, and whose payload is read */
    DAVIT_PROBE_INITIAL,  /* "Type.field", with its value. The count: its davit_kind. */
    DAVIT_PROBE_ASKED,    /* a word. The count: its davit_probe_question. */
    DAVIT_PROBE_WORD,     /* that is spelled out in its plugin or its Lua script */
    DAVIT_PROBE_LUA,      /* the name of a feature that has a Lua script */
    DAVIT_PROBE_NEEDY,    /* an event that a Lua script cannot take without its payload */
    DAVIT_PROBE_GIVEN,    /* a callback's place. The value: what it is for. */
    DAVIT_PROBE_RAN,      /* a callback's place */
    DAVIT_PROBE_FAULT     /* the count: an allocation of the host's in a call of its plugin's */
} davit_probe_kind;

/* Its texts last until the visit returns. Classes and types go by their display names. */
typedef struct davit_probe_item {
    davit_probe_kind kind;
    bool flag;
    const char *feature; /* that defines it or holds it; "" for none */
    const char *name;
    davit_actor actor;      /* that it is about, if any */
    const char *class_name; /* of that actor */
    davit_value value;      /* of a field, a setting or a reference */
    uint64_t likeness;      /* of a reference: a hash of the actor that it names */
    uintptr_t code;         /* of a callback */
    uint64_t count;         /* how many things it stands for */
} davit_probe_item;

/* It must not change the world. */
typedef void (*davit_probe_visit)(void *user, const davit_probe_item *item);

/* Both tell of the active features first. An item may come more than once. */
DAVIT_EXPORT void davit_probe_interests(davit_scope world, davit_probe_visit visit, void *user);
DAVIT_EXPORT void davit_probe_state(davit_scope world, davit_probe_visit visit, void *user);
/* Only those interests that come from manifests, up to DAVIT_PROBE_CHANGES. */
DAVIT_EXPORT void davit_probe_manifests(davit_scope world, davit_probe_visit visit, void *user);

#endif
