/* What `davit soak` needs from inside a host: what its features wait for, what state its worlds are
 * in, and a way to make things fail. It is not installed, and may change in any release.
 *
 * Call these between frames. None takes memory from the host, so they work while it has none. */
#ifndef DAVIT_API_PROBE_H
#define DAVIT_API_PROBE_H

#include <davit/host.h>

typedef enum davit_probe_fuse { DAVIT_PROBE_ALLOCATION, DAVIT_PROBE_ACTION } davit_probe_fuse;

/* Counts from zero again, and makes the `nth` from now fail. With 0, none does. */
DAVIT_EXPORT void davit_probe_fail(davit_host *host, davit_probe_fuse fuse, uint64_t nth,
                                   bool from_then_on);
/* How many there have been since then. */
DAVIT_EXPORT uint64_t davit_probe_count(davit_host *host, davit_probe_fuse fuse);

/* The bytes that the host has taken from its allocator and not given back. */
DAVIT_EXPORT size_t davit_probe_heap(davit_host *host);

typedef enum davit_probe_kind {
    /* From davit_probe_interests(). */
    DAVIT_PROBE_FEATURE,  /* an active feature, after all that it requires */
    DAVIT_PROBE_SCRIPT,   /* the path of its manifest's soak script */
    DAVIT_PROBE_CHANGES,  /* "Type.field", which its play is meant to change */
    DAVIT_PROBE_CLASS,    /* a class that it defines */
    DAVIT_PROBE_TARGET,   /* a class that one of its requests or handlers reaches */
    DAVIT_PROBE_AWAITED,  /* a fact that one of them waits for */
    DAVIT_PROBE_EVENT,    /* an event that it listens to */
    DAVIT_PROBE_REQUEST,  /* a request or a handler, in words */
    DAVIT_PROBE_CALLBACK, /* a tick or a subscription, in words */

    /* From davit_probe_state(). */
    DAVIT_PROBE_ACTOR,
    DAVIT_PROBE_COMPONENT,
    DAVIT_PROBE_FIELD, /* "Type.field"; transient ones are left out */
    DAVIT_PROBE_MARK,  /* a fact or a tag, in words */
    DAVIT_PROBE_SETTING,
    DAVIT_PROBE_ENTRY /* a ledger entry, in words; those that run out by themselves are left out */
} davit_probe_kind;

/* Its texts last until the visit returns. Classes and types go by their display names. */
typedef struct davit_probe_item {
    davit_probe_kind kind;
    const char *feature; /* that defines it or holds it */
    const char *name;
    davit_actor actor;      /* that it is about, if any */
    const char *class_name; /* of that actor */
    davit_value value;      /* of a field or a setting; for an entry, how many it stands for */
    bool used;              /* a request has reached an actor, or a callback has run */
    bool unheld;            /* an actor was spawned with the game's own scope */
} davit_probe_item;

/* It must not change the world. */
typedef void (*davit_probe_visit)(void *user, const davit_probe_item *item);

/* An item may come more than once. */
DAVIT_EXPORT void davit_probe_interests(davit_scope world, davit_probe_visit visit, void *user);
DAVIT_EXPORT void davit_probe_state(davit_scope world, davit_probe_visit visit, void *user);

#endif
