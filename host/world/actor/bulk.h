/* Spawning and destroying many actors, a run of rows at a time where no callback needs them singly.
 */
#ifndef DAVIT_WORLD_ACTOR_BULK_H
#define DAVIT_WORLD_ACTOR_BULK_H

#include "world/actor/actor.h"

/* Makes up to `most` more like one that has just been allocated, in the free rows after it and
 * without owners, and says how many. Its stamp, if it has one, must have been counted. */
uint32_t actors_allocate_after(struct scope *scope, struct row last, uint32_t most);
/* Takes new actors in a row through all their stages if that needs no callback, and otherwise does
 * nothing. */
bool actors_start_quietly(struct row first, uint32_t count);

/* As davit_actor_spawn_many(). Each array's type has been checked. */
davit_status actors_spawn(struct scope *scope, const struct spawn *spawn, const davit_array *arrays,
                          davit_actor *actors, size_t count);
/* As davit_actor_destroy_many(). */
davit_status actors_destroy(struct world *world, const davit_actor *actors, size_t count);

#endif
