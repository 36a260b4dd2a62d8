/* Levels: files of placed actors, streamed in and out. */
#ifndef DAVIT_SNAPSHOT_LEVEL_H
#define DAVIT_SNAPSHOT_LEVEL_H

#include "snapshot/level_file.h"

/* A level is a scope, and its first entry is the scope of its actors' tags. */
extern const struct entry_kind level_kind, tags_kind;
davit_status level_open_empty(struct scope *scope, davit_name name, uint32_t file_hash,
                              struct scope **level);
/* The file_name_hash() of the file that a level came from. */
uint32_t level_file_hash(const struct scope *level);

/* The actors that a level's file gave names to, living or not; as its scope's `subject`, if any. */
struct named_actors {
    uint32_t count;
    struct named_actor {
        davit_actor actor;
        uint32_t stamp;
    } items[];
};

/* A file that is read before it is needed. A world's `early_levels` has these by the address of the
 * path that level_load() will be given. That takes one in place of reading the file, if it would
 * come to the same. */
struct early_level {
    struct level_file file;
    struct report report; /* which nobody hears */
    uint64_t stamp;       /* of its path, from before it was opened; never 0 */
};

/* Names in the file are resolved as `viewer` sees them. */
davit_status level_load(struct scope *scope, const struct viewer *viewer, const char *path,
                        davit_entry *handle);
davit_status level_travel(struct scope *scope, const struct viewer *viewer, const char *path);
/* Reads the file and resolves its names, and spawns nothing. Each fault goes to `report`. */
davit_status level_check(struct report *report, struct registry *registry,
                         const struct viewer *viewer, const char *path);

#endif
