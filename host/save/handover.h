/* How the game's scopes go from a world to its replacement, and keep their handles.
 *
 * Each gets a twin in the other world. Exchanging the two makes the game's handles mean that world,
 * so either can be built or taken down in the ordinary way. */
#ifndef DAVIT_SAVE_HANDOVER_H
#define DAVIT_SAVE_HANDOVER_H

#include "world/world.h"

struct twins {
    uint64_t game, spare; /* ids */
};

struct handover {
    struct world *old;
    VEC(struct twins) twins; /* each after its parent */
    struct map twin_numbers; /* by either id, from 1 */
    struct map copied;       /* the ids of the old entries that have been dealt with */
};

/* Makes the twins, in `old->replacement`. Free it whatever the result. */
davit_status handover_prepare(struct handover *handover, struct world *old);
void handover_free(struct handover *handover, struct base *base);
void handover_exchange(const struct handover *handover);

/* While the handles mean the replacement: acquires there what the game has in the old world. What
 * leans on a feature fails until that has started, so it is tried again, and `is_last` then. */
davit_status handover_copy(struct handover *handover, bool is_last);
/* While they mean the old world, which has been emptied: moves over what needs no copy. */
void handover_move(const struct handover *handover);

#endif
