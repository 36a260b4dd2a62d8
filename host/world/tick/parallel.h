/* Running a tick that touches only its batch, on the game's threads if it lends any. */
#ifndef DAVIT_WORLD_TICK_PARALLEL_H
#define DAVIT_WORLD_TICK_PARALLEL_H

#include "world/tick/batch.h"

/* As tick_pass_run(). */
void tick_pass_run_parallel(struct tick_pass *pass);

#endif
