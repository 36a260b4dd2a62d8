/* A level file, read and resolved. It points at definitions, so it is used at once and freed. */
#ifndef DAVIT_SNAPSHOT_LEVEL_FILE_H
#define DAVIT_SNAPSHOT_LEVEL_FILE_H

#include "base/order.h"
#include "world/storage/table.h"
#include "json/components.h"

struct placement {
    const struct node *node;
    const char *name; /* or NULL */
    struct class *class;
    const davit_value *components; /* an actor field is the TEXT of a name */
    struct placement *owner, *root;
    bool skipped; /* the server will send it */

    struct order_node in_order;
    struct row row; /* for the caller; none until it is spawned */
};

struct level_file {
    struct reader reader;
    struct document *document;
    davit_name name;
    struct order order; /* of its placements: as listed, but each after its owner */
    uint32_t count;
    struct placement **named; /* sorted by name */
    uint32_t named_count;
};

/* Faults go to `report`. Call level_file_free() whatever the result. */
davit_status level_file_read(struct level_file *file, struct report *report,
                             struct registry *registry, const struct viewer *viewer,
                             const char *path, davit_role role);
/* NULL if no actor has that name. */
struct placement *level_file_find(const struct level_file *file, const char *name);
void level_file_free(struct level_file *file);

#endif
