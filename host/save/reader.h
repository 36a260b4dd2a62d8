/* A save that has been read and checked: every number in it names something that is there. */
#ifndef DAVIT_SAVE_READER_H
#define DAVIT_SAVE_READER_H

#include "base/values.h"
#include "save/format.h"

struct blob {
    size_t at, size;
};

/* The lists that go by number have an item 0, which is empty. */
struct save {
    const uint8_t *bytes;
    size_t size;
    void *memory; /* `bytes`, if it owns them */

    VEC(davit_name) names;
    VEC(struct blob) blobs;
    VEC(const davit_value *) values; /* each a list of one, in which an actor is its number */
    VEC(struct saved_table) tables;
    VEC(struct saved_scope) scopes;
    VEC(struct saved_entry) entries;
    const struct saved_entry *world;  /* its SAVED_WORLD */
    const struct saved_entry *seed;   /* its SAVED_SEED, or NULL */
    VEC(struct saved_column) columns; /* with their runs in the order of the actors */
    VEC(size_t) records;              /* where each column's start */

    uint32_t actor_count;
    size_t actor_flags; /* where those of actor 0 would be */
    uint32_t *actors[ACTOR_NUMBERS];
    uint32_t *zeroes; /* each of those that has no other number is this */
    struct arena arena;
};

/* These fill a zeroed save; free it whatever the result. The errors give only the cause. */
davit_status save_read_file(struct base *base, const char *path, struct save *save);
/* It borrows the bytes, until save_own_bytes(). */
davit_status save_read(struct base *base, const void *bytes, size_t size, struct save *save);
davit_status save_own_bytes(struct base *base, struct save *save);
void save_free(struct base *base, struct save *save);

static inline uint8_t saved_actor_flags(const struct save *save, uint32_t actor) {
    return save->bytes[save->actor_flags + actor];
}

/* False if no actor has such a number, which spares looking at each. */
static inline bool save_may_have(const struct save *save, enum actor_number which) {
    return save->actors[which] != save->zeroes;
}

const struct saved_table *saved_table_of(const struct save *save, uint32_t actor);
/* The text that a value is, or NULL. */
const char *saved_text(const struct save *save, uint32_t value);

static inline const uint8_t *saved_record(const struct save *save,
                                          const struct saved_column *column, uint32_t record) {
    return save->bytes + save->records.items[column - save->columns.items] +
           (size_t)record * column->width;
}

static inline uint32_t saved_reference(const uint8_t *bytes) {
    return (uint32_t)little_endian_load(bytes, REFERENCE_WIDTH);
}

/* A field of a record, with no key. An actor is its number. */
davit_value saved_field_read(const struct save *save, const struct saved_field *field,
                             const uint8_t *record);

#endif
