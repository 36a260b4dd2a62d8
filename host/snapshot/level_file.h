/* A level's file, read and checked against the registry. Reading changes no world, and can be done
 * a step at a time with play in between. */
#ifndef DAVIT_SNAPSHOT_LEVEL_FILE_H
#define DAVIT_SNAPSHOT_LEVEL_FILE_H

#include "base/order.h"
#include "world/world.h"
#include "json/components.h"

struct placement {
    const struct node *node;
    const char *name; /* or NULL */
    struct class *class;
    davit_value *components; /* see level_file_write() */
    struct placement *owner, *root;
    bool skipped; /* the server will send it */

    struct order_node in_order;
    struct row row; /* for the caller; none until it is spawned */
};

enum level_stage { LEVEL_PARSING, LEVEL_PLACING, LEVEL_LINKING, LEVEL_READ, LEVEL_SPENT };

struct level_file {
    enum level_stage stage; /* it is spent by a fault, or by being loaded */
    struct reader reader;
    struct opening_file opening;
    struct document *document;
    struct lookup lookup;
    struct meanings meanings;
    struct map types; /* that it names, by the address of their qualified names */
    davit_role role;
    davit_name name;
    uint32_t hash; /* of the name of the file */
    struct placement *all;
    uint32_t count, next;     /* of those; and the one that its stage has got to */
    struct order order;       /* of them: as listed, but each after its owner */
    struct placement **named; /* sorted by name */
    uint32_t named_count;
};

/* Faults go to `report`, and reader_finish() gives the first. Close it whatever happens. */
void level_file_open(struct level_file *file, struct report *report, struct registry *registry,
                     const char *path, davit_role role);
/* Reads a little more, with names as `viewer` sees them. False if there is no more to do. Check
 * with meanings_hold() first, if definitions may have changed since the last step. */
bool level_file_advance(struct level_file *file, const struct viewer *viewer);
void level_file_close(struct level_file *file);

/* Once the actors have rows: gives one its `components`, whose names of actors become handles in
 * place. */
davit_status level_file_write(struct level_file *file, const struct placement *placement);

static inline struct row placement_row(const struct placement *placement) {
    return placement ? placement->row : (struct row){0};
}

/* Of the last part of a path. */
uint32_t file_name_hash(const char *path);

#endif
