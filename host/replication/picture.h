/* A picture of a server's replicated state. The server keeps the one that it last sent, and a
 * client the one that it last received. It holds names and never definitions, so it outlives any
 * reload.
 */
#ifndef DAVIT_REPLICATION_PICTURE_H
#define DAVIT_REPLICATION_PICTURE_H

#include "base/list.h"
#include "base/map.h"
#include "base/vec.h"

/* An actor goes by its handle on the server. No handle is this small. */
enum { ANCHOR_ID = 1 };

/* Without an owner an actor belongs to the anchor, and without a root it is its own. */
enum trait_sort { TRAIT_OWNER, TRAIT_ROOT, TRAIT_FACT, TRAIT_TAG, TRAIT_FIELD, TRAIT_SORTS };

/* One thing that is true of an actor. All but `kind`, `value` and `flagged` says which. */
struct trait {
    enum trait_sort sort;
    davit_kind kind; /* NONE for a fact or a tag */
    davit_name name, type, feature;
    bool flagged; /* for the pass at work, which clears it again */
    union {
        uint64_t raw[2]; /* unused bytes are zero */
        davit_name name;
        uint64_t id;
    } value;
};

struct portrait {
    struct link in_picture;
    uint64_t id;
    davit_name class, feature;
    VEC(struct trait) traits;
    uint32_t next_trait; /* where the next search starts, since searches come in order */
    bool gone;

    /* On a client. */
    davit_actor mirror;
    bool refused; /* it has been reported that it cannot be mirrored */
    uint64_t pass;
    struct portrait *next_unbegun;
};

struct picture {
    char experience[NAME_LIMIT + 1]; /* as experience_title() gives it */
    struct link portraits;           /* oldest first */
    struct map by_id;
};

/* The one after `at`, or with NULL the first. NULL at the end. */
static inline struct portrait *picture_next(const struct picture *picture,
                                            const struct portrait *at) {
    return list_step(&picture->portraits, at ? &at->in_picture : &picture->portraits,
                     offsetof(struct portrait, in_picture));
}

/* Finds it, or adds an empty one. */
davit_status picture_need(struct base *base, struct picture *picture, uint64_t id,
                          struct portrait **portrait);
void picture_remove(struct base *base, struct picture *picture, struct portrait *portrait);
void picture_clear(struct base *base, struct picture *picture);

/* The trait that `like` is a version of, or NULL. */
struct trait *portrait_find(struct portrait *portrait, const struct trait *like);
davit_status portrait_set(struct base *base, struct portrait *portrait, const struct trait *trait);
void portrait_drop(struct portrait *portrait, const struct trait *like);

/* What other hosts look an experience up by: its file's name, without ".json". "" for NULL. */
void experience_title(const char *path, char title[NAME_LIMIT + 1]);

#endif
