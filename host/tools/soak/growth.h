/* Tells a leak from warming up. A loop is measured after 1, 2, 4, 8... rounds: a pool or a cache
 * levels off, while a leak grows in every span, even in an array that doubles. */
#ifndef DAVIT_TOOLS_SOAK_GROWTH_H
#define DAVIT_TOOLS_SOAK_GROWTH_H

#include "tools/session.h"
#include "tools/soak/verdict.h"

struct meter;

struct growth {
    struct meter *meters;
    size_t count;
    uint64_t round; /* of the latest reading */
};

void growth_open(struct growth *growth, const davit_cli_desc *game);
void growth_close(struct growth *growth);

/* Call it after each round, from 1. `session` may be NULL. */
void growth_measure(struct growth *growth, const struct session *session, uint64_t round);
/* Whether anything is suspected, having grown in each of the last three spans. It gives a verdict
 * on what has grown for too long to be warming up or, in `haste`, on any suspect. */
bool growth_judge(const struct growth *growth, const struct session *session, bool haste,
                  struct verdict *verdict);
/* Whether that verdict may come soon after `round`, so that who takes what is worth noting. */
bool growth_is_ending(const struct growth *growth, uint64_t round, bool haste);

#endif
