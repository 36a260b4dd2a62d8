/* Features with every sort of storage that replication has to see into:
 *   fleet     the replicated class Ship, with a Hull and a Cabin; and Buoy, which is not replicated
 *   rafts     the replicated class Raft, with a Hull
 *   fittings  a Turret, which re-roots, on each Ship that is `armed`; and Ballast, which is large
 *             enough to be sliced, on each that is `heavy` */
#ifndef TESTS_REPLICATION_FLEET_H
#define TESTS_REPLICATION_FLEET_H

#include "pair.h"

/* Its fields are a, b, c and d. In an odd edition a and b change places, and d is not replicated.
 */
struct hull {
    int32_t parts[4];
};

/* All but `secret` is replicated. */
struct cabin {
    bool is_open;
    int32_t secret;
    davit_vec3 at;
    davit_actor escort;
    davit_text motto;
    davit_list crew;
};

struct turret {
    davit_actor target;
};

struct ballast {
    char gravel[2000];
    int32_t tons;
};

/* Of `fleet`, when it is next loaded in the server's host or the client's. */
extern int server_edition, client_edition;
/* The `changed` of all four types, on the client. Optional. */
extern void (*fleet_changed)(const davit_lifecycle *event);

/* Adds them to both hosts of a pair, and activates them in both worlds. */
void fleet_start(void);
/* NULL if the actor has none. */
void *part_of(davit_scope world, davit_actor actor, const char *type);

#endif
