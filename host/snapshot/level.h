/* Levels: files of placed actors, streamed in and out. */
#ifndef DAVIT_SNAPSHOT_LEVEL_H
#define DAVIT_SNAPSHOT_LEVEL_H

#include "base/error.h"
#include "world/world.h"

/* Names in the file are resolved as `viewer` sees them. */
davit_status level_load(struct scope *scope, const struct viewer *viewer, const char *path,
                        davit_entry *handle);
davit_status level_travel(struct scope *scope, const struct viewer *viewer, const char *path);
/* Reads the file and resolves its names, and spawns nothing. Each fault goes to `report`. */
davit_status level_check(struct report *report, struct registry *registry,
                         const struct viewer *viewer, const char *path);

#endif
