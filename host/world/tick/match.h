/* The tables that have all of a tick's types. A tick remembers them from frame to frame. */
#ifndef DAVIT_WORLD_TICK_MATCH_H
#define DAVIT_WORLD_TICK_MATCH_H

#include "world/tick/tick.h"

/* Gives the tick's columns in a table, in the order of its types. False if it lacks one. */
bool tick_match_table(const struct tick *tick, const struct table *table,
                      const struct column **columns);

/* A walk over those tables, oldest first, while callbacks may add and remove columns. It goes by
 * what the tick remembers until they do, or if there was no memory for that, by a search. */
struct match_walk {
    const struct tick *tick;
    const struct column **next, **end; /* among the remembered */
    uint64_t revision;                 /* of the world's columns, for which those hold; or 0 */
    const struct table *last;
    const struct column *found[DAVIT_TICK_COLUMNS];
};

void match_walk_begin(struct match_walk *walk, struct tick *tick);
const struct column *const *match_walk_search(struct match_walk *walk);

/* What the next step would give as things stand, if that is remembered; or else NULL. */
static inline const struct column *const *match_walk_peek(const struct match_walk *walk,
                                                          const struct world *world) {
    return walk->revision == world->column_revision && walk->next != walk->end ? walk->next : NULL;
}

/* The tick's columns in the next table, or NULL. They last until the next step. */
static inline const struct column *const *match_walk_next(struct match_walk *walk,
                                                          const struct world *world) {
    if (UNLIKELY(walk->revision != world->column_revision)) return match_walk_search(walk);
    if (walk->next == walk->end) return NULL;
    const struct column *const *columns = walk->next;
    walk->next += walk->tick->type_count;
    walk->last = columns[0]->table;
    return columns;
}

#endif
