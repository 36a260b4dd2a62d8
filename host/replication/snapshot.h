/* A server's replicated state. The server keeps the snapshot that it last sent, and a client the
 * one that it last received. It holds names and never definitions, so it outlives any reload. */
#ifndef DAVIT_REPLICATION_SNAPSHOT_H
#define DAVIT_REPLICATION_SNAPSHOT_H

#include "base/list.h"
#include "base/map.h"
#include "base/order.h"
#include "base/vec.h"

/* An actor goes by its handle on the server. No handle is this small. */
enum { ANCHOR_ID = 1 };

/* Without an owner an actor belongs to the anchor, and without a root it is its own. */
enum property_sort {
    PROPERTY_OWNER,
    PROPERTY_ROOT,
    PROPERTY_FACT,
    PROPERTY_TAG,
    PROPERTY_FIELD,
    PROPERTY_SORTS
};

/* One thing that is true of an actor. All but `kind`, `value` and `flagged` says which. */
struct property {
    enum property_sort sort;
    davit_kind kind; /* NONE for a fact or a tag */
    davit_name name, type, feature;
    bool flagged; /* for the pass at work, which clears it again */
    union {
        uint64_t raw[2]; /* unused bytes are zero */
        davit_name name;
        uint64_t id; /* of an actor; or of a text or a list, whose actors go by their ids too */
    } value;
};

struct actor_snapshot {
    struct link in_snapshot;
    uint64_t id;
    davit_name class, feature;
    VEC(struct property) properties;
    uint32_t next_property; /* where the next search starts, since searches come in order */
    bool gone;

    /* On a client. */
    davit_actor mirror;
    bool refused;               /* it has been reported that it cannot be mirrored */
    struct order_node in_order; /* among those that have not begun play */
};

struct snapshot {
    char experience[NAME_LIMIT + 1]; /* as experience_title() gives it */
    struct link actors;              /* oldest first */
    struct map by_id;
};

/* The one after `at`, or with NULL the first. NULL at the end. */
static inline struct actor_snapshot *snapshot_next(const struct snapshot *snapshot,
                                                   const struct actor_snapshot *at) {
    return list_step(&snapshot->actors, at ? &at->in_snapshot : &snapshot->actors,
                     offsetof(struct actor_snapshot, in_snapshot));
}

#define ACTORS_EACH(actor, snapshot)                                                               \
    LIST_EACH(struct actor_snapshot, actor, &(snapshot)->actors, in_snapshot)

/* Finds it, or adds an empty one. */
davit_status snapshot_need(struct base *base, struct snapshot *snapshot, uint64_t id,
                           struct actor_snapshot **actor);
void snapshot_remove(struct base *base, struct snapshot *snapshot, struct actor_snapshot *actor);
void snapshot_clear(struct base *base, struct snapshot *snapshot);

/* The property that `like` is a version of, or NULL. */
struct property *property_find(struct actor_snapshot *actor, const struct property *like);
davit_status property_set(struct base *base, struct actor_snapshot *actor,
                          const struct property *property);
void property_drop(struct actor_snapshot *actor, const struct property *like);

/* What other hosts look an experience up by: its file's name, without ".json". "" for NULL. */
void experience_title(const char *path, char title[NAME_LIMIT + 1]);

#endif
