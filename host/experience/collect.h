/* Frees the texts and lists that nothing holds any more; see base/store.h. */
#ifndef DAVIT_EXPERIENCE_COLLECT_H
#define DAVIT_EXPERIENCE_COLLECT_H

#include "world/world.h"

/* Keeps what is in a field of any component, default, recipe, override or replication snapshot, and
 * `also`. No callback may be running and no change under way, so the journal is empty. */
void runtime_collect(struct runtime *runtime, uint64_t also);

#endif
