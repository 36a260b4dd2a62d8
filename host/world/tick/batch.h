/* Giving a tick its actors, in batches of adjacent rows. */
#ifndef DAVIT_WORLD_TICK_BATCH_H
#define DAVIT_WORLD_TICK_BATCH_H

#include "world/tick/tick.h"

/* A tick on its way through the tables, on one thread. */
struct tick_pass {
    struct tick *tick;
    const struct world *world;
    const struct column *const *columns; /* of the table that it has come to */
    bool has_run;
    davit_batch batch;
    davit_detail_progress progress;
};

void tick_pass_begin(struct tick_pass *pass, struct tick *tick, uint64_t elapsed);
/* Notes that the tick's callback is about to run. Only the first time counts. */
void tick_pass_announce(struct tick_pass *pass);
/* Runs it over all its actors, or once if it has no types. */
void tick_pass_run(struct tick_pass *pass);
/* The same for a tick that touches only its batch, on the game's threads if it lends any. */
void tick_pass_run_parallel(struct tick_pass *pass);

/* The two halves of a run for one page, which write nothing that the host shares. False if no row
 * is due. */
bool tick_pass_find_rows(const struct tick_pass *pass, const struct page *page, struct mask *due);
void tick_pass_run_rows(struct tick_pass *pass, const struct page *page, struct mask *due);

#endif
