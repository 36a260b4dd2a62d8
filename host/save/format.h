/* The records of a save. docs/save-format.md describes them, and their numbers are permanent.
 *
 * Actors, scopes, values and blobs go by their numbers in the save, which count from 1. Scope 0 is
 * the game's scope in the world; for the others, 0 is none. */
#ifndef DAVIT_SAVE_FORMAT_H
#define DAVIT_SAVE_FORMAT_H

#include "feature/scope_path.h"
#include "save/bytes.h"
#include "world/storage/table.h"

enum { SAVE_FORMAT = 1, SAVE_MAGIC_SIZE = 8, REFERENCE_WIDTH = 4 };
/* Where the header has what follows the magic. */
enum { HEADER_FORMAT = 8, HEADER_SIZE = 16, HEADER_CHECKSUM = 24 };
static const char save_magic[SAVE_MAGIC_SIZE + 1] = "\x89"
                                                    "davit\r\n";

enum table_sort { TABLE_CLASS, TABLE_CARRIER, TABLE_ANCHOR, TABLE_SORTS };

struct saved_table {
    enum table_sort sort;
    davit_name name;       /* of its class, or of the type that it carries; qualified */
    uint32_t first, count; /* its actors */
};

static inline enum table_sort table_sort_of(const struct table *table) {
    return table->carried ? TABLE_CARRIER : table->class->receiver ? TABLE_CLASS : TABLE_ANCHOR;
}

static inline davit_name table_name_of(const struct table *table) {
    return table->carried ? table->carried->definition.qualified
                          : table->class->definition.qualified;
}

/* What a save has for each actor, beside its flags. */
enum actor_number {
    ACTOR_ROW, /* from 1 in its table; 0 for any */
    ACTOR_SCOPE,
    ACTOR_STAMP,
    ACTOR_OWNER,
    ACTOR_ROOT,
    ACTOR_OLDER, /* its next older sibling */
    ACTOR_NUMBERS
};

enum { ACTOR_DEFERRED = 1, ACTOR_DELAYED = 2, ACTOR_HAS_OBJECT = 4, ACTOR_ROOT_ENDED = 8 };

/* In the file they are the lowest bits. */
enum { SAVED_SCOPE_FLAGS = ENTRY_STARTED | ENTRY_LOST };

struct saved_scope {
    uint32_t parent;
    uint32_t flags;
    struct scope_step step; /* whose actors are numbers */
};

enum saved_sort {
    SAVED_WORLD,   /* name and value: the experience and its path */
    SAVED_FEATURE, /* value: its version */
    SAVED_STATE,   /* of a feature or an action */
    SAVED_SETTING, /* value: its base, unless that is an f64 */
    SAVED_NOTE,
    SAVED_ENDED, /* a named actor of a level */
    SAVED_HOLD,
    SAVED_FACT,
    SAVED_TAG,
    SAVED_REQUEST, /* name: the type; value: lists of facts and of values */
    SAVED_PART,    /* value: the name of its init state */
    SAVED_TICK,
    /* These come in the order that they run in. */
    SAVED_EVENT, /* that is queued; value: its payload */
    SAVED_TIMER,
    SAVED_SUBSCRIPTION,
    SAVED_HANDLER,
    SAVED_FILTER,
    /* This is absent if its numbers are zero. */
    SAVED_SEED,
    SAVED_SCRIPT, /* value: the state of a feature's script */
    SAVED_SORTS
};

/* Whether it says only where a callback stands among others. */
static inline bool saved_sort_is_place(enum saved_sort sort) {
    return sort > SAVED_TIMER && sort <= SAVED_FILTER;
}

/* A feature's `condition`, as the save was made. */
enum { FEATURE_WAS_PLAIN, FEATURE_WAS_UNLISTED_PROVIDER, FEATURE_WAS_PARKED };

/* Whatever is not an actor, a scope or a component. Times are in nanoseconds. */
struct saved_entry {
    enum saved_sort sort;
    uint32_t scope, actor, value;
    davit_name name;
    /* The file has three numbers, whose meaning goes by the sort. Those that have none are 0,
     * so an initializer has to name a member that covers all three. */
    union {
        uint64_t numbers[3];
        struct {
            uint64_t frame, now, random;
        } clock;
        struct {
            uint64_t has_unsaved_state, draws, condition;
        } feature;
        struct {
            uint64_t version, blob;
        } state;
        struct {
            uint64_t left, period, stamp;
        } timer;
        struct {
            uint64_t seed, draws; /* the world's, and the game's */
        } seed;
        uint64_t f64_bits; /* of a setting that has no value */
        uint64_t ended_stamp;
        uint64_t is_parked;  /* of a hold: it was, when the save was made */
        uint64_t is_started; /* of a fact or a tag: start code stated it */
        uint64_t priority;   /* of a request: the bits of an i32 */
        uint64_t elapsed;    /* of a tick: since it last ran */
    };
};

struct saved_field {
    davit_name name;
    davit_kind kind;
    uint32_t at; /* in a record */
};

/* Actors with numbers in a row, and where their records start. */
struct run {
    uint32_t first, count, record;
};

/* A record has each field; then a byte, for a component that is not as active as it starts; and
 * then the number of a blob from its `save` hook. */
enum { COLUMN_SWITCHES = 1, COLUMN_STATES = 2 };

struct saved_column {
    davit_name type; /* qualified */
    uint32_t flags;
    uint32_t version; /* of its states */
    VEC(struct saved_field) fields;
    VEC(struct run) runs;
    uint32_t width, count; /* of its records */
    uint32_t switch_at, state_at;
};

/* Of a field in a record. Names, actors, texts and lists go by number. */
static inline uint32_t saved_width(davit_kind kind) {
    return kind_of(kind)->encode ? kind_of(kind)->width : REFERENCE_WIDTH;
}

/* Works out its widths and offsets from its fields and flags. */
void saved_column_lay_out(struct saved_column *column);
void saved_column_free(struct base *base, struct saved_column *column);

/* Bytes that are the same in a component and in its record, so that they are copied as one. */
struct span {
    uint32_t offset, at, width;
};

struct spans {
    struct span *items;
    uint32_t count, capacity;
};

/* Whether a span can cover a field of this kind. */
bool kind_is_plain(davit_kind kind);
davit_status spans_add(struct base *base, struct spans *spans, struct span span);

#endif
