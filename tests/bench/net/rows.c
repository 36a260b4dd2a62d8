/* A server's frame with its polls, over UDP on the loopback. The clients only acknowledge, on the
 * same thread, and that is not timed. The work is that of replication_rows.c. */
#include "../rows.h"
#include "../../fixtures/bench/flock/flock.h"
#include "../testbed.h"

#include "base/hash.h"

#include <davit/net.h>
#include <enet/enet.h>
#include <stdlib.h>

enum { FRAMES = 64, ACTORS = 10000, MANY_CLIENTS = 32, GREETING = 0x64617601 };

struct match {
    struct testbed testbed;
    davit_service flock;
    davit_net *net;
    ENetHost *clients[MANY_CLIENTS];
    size_t packets[MANY_CLIENTS], client_count, count;
    davit_actor *birds;
    uint64_t random;
};

static void log_nothing(void *user, const davit_message *message) {
    (void)user, (void)message;
}

/* Until each has had so many packets, since they were last counted from 0. */
static void deliver(struct match *match, size_t packets) {
    for (bool is_due = true; is_due;) {
        is_due = false;
        for (size_t i = 0; i < match->client_count; i++) {
            for (ENetEvent event; enet_host_service(match->clients[i], &event, 0) > 0;
                 enet_packet_destroy(event.packet)) {
                if (event.type == ENET_EVENT_TYPE_DISCONNECT) bench_die("a client was dropped");
                match->packets[i] += event.type == ENET_EVENT_TYPE_RECEIVE;
            }
            is_due = is_due || match->packets[i] < packets;
        }
        if (!is_due) break;
        testbed_check(&match->testbed, davit_net_poll(match->net));
        testbed_check(&match->testbed, davit_host_tick(match->testbed.host, 0.01));
    }
}

static void *open_match(size_t count, size_t client_count) {
    struct match *match = bench_alloc(1, sizeof *match);
    struct testbed *testbed = &match->testbed;
    *match = (struct match){.client_count = client_count, .count = count};
    if (davit_host_create(DAVIT_DESC(davit_host_desc, .feature_paths = DAVIT_NAMES(BENCH_FEATURES),
                                     .log = log_nothing),
                          &testbed->host))
        bench_die("cannot make a host");
    testbed_check(testbed, davit_world_create(testbed->host,
                                              DAVIT_DESC(davit_world_desc, .role = DAVIT_SERVER),
                                              &testbed->world));
    match->flock = testbed_service(testbed, "flock");
    match->birds = bench_alloc(count, sizeof *match->birds);
    const flock_service *flock = match->flock.functions;
    for (size_t i = 0; i < count; i++)
        testbed_check(testbed, flock->replace(match->flock.instance, &match->birds[i]));

    const uint64_t flags =
        DAVIT_CONNECTION_PLAYS | DAVIT_CONNECTION_SETTINGS | DAVIT_CONNECTION_FEATURES;
    testbed_check(testbed,
                  davit_net_listen(testbed->world,
                                   DAVIT_DESC(davit_net_desc, .flags = flags, .timeout = 600),
                                   &match->net));
    const ENetAddress address = {ENET_HOST_TO_NET_32(0x7f000001), davit_net_port(match->net)};
    for (size_t i = 0; i < client_count; i++) {
        match->clients[i] = enet_host_create(NULL, 1, 1, 0, 0);
        if (!match->clients[i] || !enet_host_connect(match->clients[i], &address, 1, GREETING))
            bench_die("cannot make a client");
    }
    deliver(match, 1);
    return match;
}

static struct sample play(struct match *match, size_t changes) {
    const flock_service *flock = match->flock.functions;
    struct sample sample = {0};
    for (size_t i = 0; i < match->client_count; i++) match->packets[i] = 0;
    for (size_t frame = 1; frame <= FRAMES; frame++) {
        for (size_t left = changes; left; left--)
            flock->nudge(match->flock.instance,
                         match->birds[random_next(&match->random) % match->count]);
        const uint64_t started = watch_start();
        testbed_check(&match->testbed, davit_net_poll(match->net));
        testbed_check(&match->testbed, davit_host_tick(match->testbed.host, 0.01));
        testbed_check(&match->testbed, davit_net_poll(match->net));
        sample.figure += watch_stop(started, FRAMES) / 1000;
        deliver(match, changes ? frame : 0);
    }
    sample.proof = match->packets[match->client_count - 1];
    return sample;
}

static struct sample time_frames(void *state) {
    struct match *match = state;
    return play(match, (match->count + 99) / 100);
}

static struct sample count_idle_packets(void *match) {
    return (struct sample){(double)play(match, 0).proof, 1};
}

static void close_match(void *state) {
    struct match *match = state;
    if (davit_host_destroy(match->testbed.host)) bench_die("cannot destroy the host");
    for (size_t i = 0; i < match->client_count; i++) enet_host_destroy(match->clients[i]);
    free(match->birds);
    free(match);
}

static void *open_one(size_t count) {
    return open_match(count, 1);
}

static void *open_many(size_t count) {
    return open_match(count, MANY_CLIENTS);
}

static const struct side one = {open_one, time_frames, close_match};
static const struct side many = {open_many, time_frames, close_match};
static const struct side idle = {open_one, count_idle_packets, close_match};

const struct row net_rows[] = {{"udp-32",
                                "Server's frame and polls over UDP, 1% changed, 32 clients",
                                "one client", "µs", &many, &one, GOAL_WITHIN, 4, ACTORS},
                               {"udp-idle", "Packets but for keep-alives in 64 idle frames", "",
                                "packets", &idle, NULL, GOAL_AT_MOST, 0, ACTORS},
                               {0}};
