/* Finding actors by class, component, tag and context root. */
#ifndef DAVIT_WORLD_ACTOR_QUERY_H
#define DAVIT_WORLD_ACTOR_QUERY_H

#include "world/storage/table.h"

struct query {
    const struct symbol *of;
    const struct type *with;
    const davit_name *tag;
    struct row root;
    bool is_unowned;                /* by any actor but the host's own */
    size_t skip;                    /* so many matches are only counted */
    enum reload_phase reload_phase; /* of whoever asks */
};

/* Writes the first `capacity` matches that are not skipped, and returns how many there are. */
size_t query_run(struct world *world, const struct query *query, davit_actor *actors,
                 size_t capacity);

#endif
