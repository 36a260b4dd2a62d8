/* Saving a world, and replacing one from a save; davit/save.h has the contracts. The host has to be
 * at rest, and marked as working.
 *
 * A load builds a second world beside the first, in the ordinary way. So a failure has only to
 * destroy that one, and success the other. */
#ifndef DAVIT_SAVE_SAVE_H
#define DAVIT_SAVE_SAVE_H

#include "world/world.h"

#include <davit/save.h>

davit_status world_save(struct world *world, const davit_save_desc *desc);
/* If it succeeds, `world` has been freed. */
davit_status world_load(struct world *world, const davit_load_desc *desc);

#endif
