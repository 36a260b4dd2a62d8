/* All the state of fx.world, as lines that are the same in any host that is in that state. */
#ifndef TESTS_RANDOM_SAVES_DESCRIPTION_H
#define TESTS_RANDOM_SAVES_DESCRIPTION_H

#include "game.h"

/* Actors go by their places in queries. The text lasts until the next description. */
const char *world_describe(void);

/* Gives each actor a number in its Id. */
void actors_number(void);
/* Has descriptions by number show a field that names an actor which is not here now as none. With
 * `all`, they are all here again. */
void actors_note_present(bool all);
/* Actors go by those numbers, and order, the clock and who holds which feature are left out. */
const char *world_describe_by_number(void);

/* One of the actors that queries cannot find, or none. */
davit_actor actor_unfinished(int which);
bool type_is_the_games(const char *name);

#endif
