/* Puts a save together from its records, which may come in any order. After a failure its calls do
 * nothing, and writer_finish() says why. */
#ifndef DAVIT_SAVE_WRITER_H
#define DAVIT_SAVE_WRITER_H

#include "save/format.h"

/* Records that stay where they are until the end, and belong before byte `at` of the others. */
struct loan {
    const uint8_t *bytes;
    size_t size, at;
};

struct column_writer {
    struct saved_column column;
    struct output records;
    VEC(struct loan) loans;
    size_t lent;
};

struct writer {
    struct output_state state;
    struct output names, blobs, values, tables, scopes, entries;
    struct output actor_flags; /* a byte for each */
    struct sequence actors[ACTOR_NUMBERS];
    VEC(struct column_writer *) columns;
    uint32_t world_flags; /* those of scope 0 */

    struct map name_numbers;  /* by spelling */
    struct map scope_numbers; /* by step */
};

/* How the actors in a value become numbers. */
struct numbering {
    uint32_t (*number)(const void *user, davit_actor actor);
    const void *user;
};

void writer_init(struct writer *writer, struct base *base);
void writer_free(struct writer *writer);

/* These give the number of what they add. A name or a scope that is there already is not added. */
uint32_t writer_name(struct writer *writer, davit_name name);
uint32_t writer_blob(struct writer *writer, const void *bytes, size_t size);
uint32_t writer_value(struct writer *writer, const davit_value *value, struct numbering actors);
uint32_t writer_scope(struct writer *writer, const struct saved_scope *scope);

void writer_table(struct writer *writer, const struct saved_table *table);
void writer_entry(struct writer *writer, const struct saved_entry *entry);
/* The caller gives it its fields and flags, and lays it out. NULL on failure. */
struct column_writer *writer_column(struct writer *writer, davit_name type);
/* Room for the records of actors with numbers in a row, or NULL. */
uint8_t *writer_records(struct column_writer *column, uint32_t first, uint32_t count);
/* The same for records that are there already, and will not change until it has finished. */
void writer_borrow_records(struct column_writer *column, uint32_t first, uint32_t count,
                           const void *records);

typedef davit_status piece_writer(void *user, const void *bytes, size_t size);
/* Gives the whole save to `write`, in pieces. */
davit_status writer_finish(struct writer *writer, piece_writer *write, void *user);

#endif
