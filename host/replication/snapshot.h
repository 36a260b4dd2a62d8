/* A server's replicated state. The server keeps the snapshot that it last sent, and a client the
 * one that it last received. It holds names and never definitions, so it outlives any reload. */
#ifndef DAVIT_REPLICATION_SNAPSHOT_H
#define DAVIT_REPLICATION_SNAPSHOT_H

#include "base/list.h"
#include "base/map.h"
#include "base/order.h"
#include "base/vec.h"
#include "replication/references.h"

/* An actor goes by its handle on the server. No handle is this small. */
enum { ANCHOR_ID = 1 };

/* Without an owner an actor belongs to the anchor, and without a root it is its own. */
enum property_sort {
    PROPERTY_OWNER,
    PROPERTY_ROOT,
    PROPERTY_FACT,
    PROPERTY_TAG,
    PROPERTY_FIELD,
    /* The rest belong to no actor; see terms.h. */
    PROPERTY_VERSION,
    PROPERTY_LAYOUT,
    PROPERTY_HOLD, /* its place among those that provide a name, from 1; or 0 */
    PROPERTY_SETTING,
    PROPERTY_DEFAULT, /* the value of a setting that nobody has touched */
    PROPERTY_SLOPE,   /* of one that has no base: what a reader's own is multiplied by */
    PROPERTY_SORTS
};

/* A connection gets all of a group, or none. */
enum term_group { TERMS_FEATURES, TERMS_HOLDS, TERMS_SETTINGS, TERM_GROUPS };

/* One thing that is true of an actor. Its sort and its names say which. */
struct property {
    enum property_sort sort;
    davit_kind kind; /* NONE for a fact or a tag */
    davit_name name, type, feature;
    bool flagged; /* for the pass at work, which clears it again */
    bool is_news; /* on a client: it has arrived since it was last written */
    union {
        uint64_t raw[2]; /* unused bytes are zero */
        davit_name name;
        uint64_t id; /* of an actor; or of a text or a list, whose actors go by their ids too */
    } value;
};

/* How much of an actor has to be looked at. */
enum due {
    DUE_NOTHING,
    DUE_NEWS, /* only fields that are news, and none of them names an actor */
    DUE_ALL
};

/* What a change of one value needs comes first, so that it is in few cache lines. */
struct actor_snapshot {
    uint64_t id;
    uint64_t serial; /* for their order */
    davit_name class, feature;
    VEC(struct property) properties;
    uint32_t next_property; /* where the next search starts, since searches come in order */
    uint8_t due;            /* an enum due */
    bool gone;
    struct referrer referrer;
    davit_actor mirror; /* on a client */

    struct link in_snapshot;

    /* On a client. */
    bool refused;               /* it has been reported that it cannot be mirrored */
    bool is_hidden;             /* if it is gone: it has only left the view */
    bool is_shown;              /* those that name it may have been given its mirror */
    bool is_unsettled;          /* it is to stay due for another frame */
    struct order_node in_order; /* among those that have not begun play */
};

struct arrived_event {
    davit_name name;
    uint64_t actor, payload; /* the id of a stored list */
};

struct snapshot {
    char experience[NAME_LIMIT + 1]; /* as experience_title() gives it */
    struct link actors;              /* oldest first */
    struct map by_id;
    uint64_t serial;
    struct map references; /* see references.h */
    /* Each that is due, once. It has room for all. */
    VEC(struct actor_snapshot *) due;
    struct map terms[TERM_GROUPS]; /* properties, by sort and name */

    /* On a client. */
    bool has_news[TERM_GROUPS];
    VEC(struct arrived_event) events;
};

#define TERMS_EACH(item, snapshot, group)                                                          \
    for (uint32_t item##_at = 0; item##_at < (snapshot)->terms[group].capacity; item##_at++)       \
        for (struct property *item = (snapshot)->terms[group].slots[item##_at].value; item;        \
             (item) = NULL)

/* NULL if there is none. */
struct property *term_find(const struct snapshot *snapshot, enum property_sort sort,
                           davit_name name);
davit_status term_set(struct base *base, struct snapshot *snapshot, const struct property *term);
void term_drop(struct base *base, struct snapshot *snapshot, const struct property *like);
void terms_clear(struct base *base, struct snapshot *snapshot);

/* The one after `at`, or with NULL the first. NULL at the end. */
static inline struct actor_snapshot *snapshot_next(const struct snapshot *snapshot,
                                                   const struct actor_snapshot *at) {
    return list_step(&snapshot->actors, at ? &at->in_snapshot : &snapshot->actors,
                     offsetof(struct actor_snapshot, in_snapshot));
}

#define ACTORS_EACH(actor, snapshot)                                                               \
    LIST_EACH(struct actor_snapshot, actor, &(snapshot)->actors, in_snapshot)

/* It also reaches those that become due meanwhile. */
#define DUE_EACH(actor, snapshot)                                                                  \
    for (struct actor_snapshot **actor##_at = (snapshot)->due.items, *actor;                       \
         (snapshot)->due.count && actor##_at < (snapshot)->due.items + (snapshot)->due.count &&    \
         ((actor) = *actor##_at) != NULL;                                                          \
         actor##_at++)

/* Actors that change are scattered, and each is three cache misses away, one after another. Asking
 * for those of a batch together, before working on any, takes a fraction of the time. */
enum { SNAPSHOT_BATCH = 32 };
void snapshot_prefetch(const struct snapshot *snapshot, const uint64_t *ids, size_t count);

/* Finds it, or adds an empty one. */
davit_status snapshot_need(struct base *base, struct snapshot *snapshot, uint64_t id,
                           struct actor_snapshot **actor);
void snapshot_clear(struct base *base, struct snapshot *snapshot);

/* Makes at least so much due. It needs no memory. `actor` may be NULL. */
static inline void snapshot_make_due(struct snapshot *snapshot, struct actor_snapshot *actor,
                                     enum due due) {
    if (!actor || actor->due >= due) return;
    if (!actor->due) snapshot->due.items[snapshot->due.count++] = actor;
    actor->due = (uint8_t)due;
}

/* Makes all due of those that name an actor. */
void snapshot_make_referrers_due(struct snapshot *snapshot, uint64_t id);
/* Puts those that are due oldest first. */
void snapshot_sort_due(struct snapshot *snapshot);

enum fate { FATE_DUE, FATE_SETTLED, FATE_REMOVED };
/* Asks what becomes of each that is due, and does that before it asks about the next.
 * `decide` must not make due again one that it has settled. */
void snapshot_sift(struct base *base, struct snapshot *snapshot,
                   enum fate (*decide)(void *user, struct actor_snapshot *actor), void *user);

/* The property that `like` is a version of, or NULL. */
static inline struct property *property_find(struct actor_snapshot *actor,
                                             const struct property *like) {
    uint32_t at = actor->next_property;
    for (uint32_t left = actor->properties.count; left; left--, at++) {
        if (at >= actor->properties.count) at = 0;
        struct property *property = &actor->properties.items[at];
        if (property->name.key != like->name.key || property->sort != like->sort ||
            property->type.key != like->type.key || property->feature.key != like->feature.key)
            continue;
        actor->next_property = at + 1;
        return property;
    }
    return NULL;
}

/* Gives a zeroed value the bytes of a field. It stores whole words: a processor stalls on reading a
 * word of which it has just stored a part. */
static inline void property_load(struct property *property, const void *bytes, size_t width) {
    uint64_t word = 0;
    if (width == sizeof(uint32_t)) {
        memcpy(&word, bytes, sizeof(uint32_t));
        property->value.raw[0] = word;
    } else {
        copy_small(&property->value, bytes, width);
    }
}

davit_status property_set(struct base *base, struct actor_snapshot *actor,
                          const struct property *property);
void property_drop(struct actor_snapshot *actor, const struct property *like);

/* What other hosts look an experience up by: its file's name, without ".json". "" for NULL. */
void experience_title(const char *path, char title[NAME_LIMIT + 1]);

#endif
