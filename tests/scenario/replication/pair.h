/* A server in `fx`, and a client that is in a second host unless a loopback joins them. */
#ifndef TESTS_REPLICATION_PAIR_H
#define TESTS_REPLICATION_PAIR_H

#include "traced.h"

#include <davit/replication.h>

/* PAIR_TEST starts connected, with the first packet applied. */
#define PAIR_TEST(name) TEST_DEFINE(name, 1, pair_start)
#define PAIR_TEST_EACH(name, count) TEST_DEFINE(name, count, pair_start)
#define assert_same(a, b) assert_that(davit_actor_equal(a, b))

/* The game's transport: it keeps the latest packet, and hands it on unless told otherwise. */
struct wire {
    uint8_t bytes[1 << 16];
    size_t size;
    int packets;
    bool holds, refuses;
    davit_entry connection;
};

extern struct fixture far;
extern davit_scope server, client;
extern struct wire wire;

/* Each host has the traced classes, and these features:
 *   gear      the type Gear, with a replicated field of each plain kind, on each Shared
 *   shield    Shield.charge on each Shared that is `armed`; it records "Shield=CHARGE" as it begins
 *   herd      the replicated class Sheep
 *
 * Of the experiences `geared`, `herded` and `broken`, only the server's host can load the last. */
void host_furnish(struct fixture *fixture);
void pair_start(void);
void wire_connect(void);
/* A frame of the server's host, then one of the client's. */
void pair_run(int frames);

davit_scope world_add(davit_host *host, const char *name, davit_role role);
void activate(davit_scope world, const char *feature);
void switch_to(davit_scope world, const char *experience);
/* "" for none. */
const char *experience_of(davit_scope world);

/* On the server. `owner` may be none. */
davit_actor spawn(const char *class_name, const char *label, davit_actor owner);
davit_actor shared(const char *label);
/* On the client; it must be there. */
davit_actor mirror_of(davit_actor original);
size_t count_of(davit_scope world, const char *class_name);

void field_put(davit_scope world, davit_actor actor, const char *path, davit_value value);
davit_value field_take(davit_scope world, davit_actor actor, const char *path);

#endif
