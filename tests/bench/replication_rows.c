/* Whole frames of a server and of a client, each in a host of its own. An actor has four replicated
 * floats. Before each frame a plugin changes some actors, at random, and that is not timed. */
#include "../fixtures/bench/flock/flock.h"
#include "rows.h"
#include "testbed.h"

#include "base/hash.h"

#include <davit/replication.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 64, ACTORS = 10000, MANY_CLIENTS = 32, BYTES_AN_ACTOR = 128 };

enum play { PLAY_IDLE, PLAY_WRITES, PLAY_CHURN };

static size_t changes_a_frame(enum play play, size_t count) {
    return play == PLAY_IDLE ? 0 : (count + 99) / 100;
}

/* Its share of the mean, in microseconds. */
static double frame_stop(uint64_t started) {
    return watch_stop(started, FRAMES) / 1000;
}

struct peer {
    struct testbed testbed;
    const flock_service *flock;
    void *instance;
};

/* The packets of one run, and where those of each frame end. */
struct line {
    unsigned char *bytes;
    size_t size, room, ends[FRAMES];
};

struct session {
    struct peer server, client;
    struct line lines[MANY_CLIENTS]; /* the first leads to `client` */
    size_t line_count, count;
    enum play play;
    uint64_t random;
    davit_actor *birds, *mirrors;
};

static void open_peer(struct peer *peer, davit_role role) {
    struct testbed *testbed = &peer->testbed;
    if (davit_host_create(DAVIT_DESC(davit_host_desc, .feature_paths = DAVIT_NAMES(BENCH_FEATURES)),
                          &testbed->host))
        bench_die("cannot make a host");
    testbed_check(testbed,
                  davit_world_create(testbed->host, DAVIT_DESC(davit_world_desc, .role = role),
                                     &testbed->world));
    davit_service service = testbed_service(testbed, "flock");
    peer->flock = service.functions;
    peer->instance = service.instance;
}

static bool carry(void *user, const void *packet, size_t size) {
    struct line *line = user;
    if (size > line->room - line->size) bench_die("the packets are larger than expected");
    memcpy(line->bytes + line->size, packet, size);
    line->size += size;
    return true;
}

static void replace_bird(struct session *session, size_t index) {
    struct peer *server = &session->server;
    testbed_check(&server->testbed,
                  server->flock->replace(server->instance, &session->birds[index]));
}

static double serve(struct session *session, bool is_timed) {
    struct peer *server = &session->server;
    double time = 0;
    for (size_t i = 0; i < session->line_count; i++) session->lines[i].size = 0;
    for (size_t frame = 0; frame < FRAMES; frame++) {
        for (size_t left = changes_a_frame(session->play, session->count); left; left--) {
            size_t index = random_next(&session->random) % session->count;
            if (session->play == PLAY_CHURN)
                replace_bird(session, index);
            else
                server->flock->nudge(server->instance, session->birds[index]);
        }
        uint64_t started = is_timed ? watch_start() : 0;
        testbed_check(&server->testbed, davit_host_tick(server->testbed.host, 0.01));
        if (is_timed) time += frame_stop(started);
        session->lines->ends[frame] = session->lines->size;
    }
    return time;
}

static double follow(struct session *session, bool is_timed) {
    const struct testbed *client = &session->client.testbed;
    const struct line *line = session->lines;
    double time = 0;
    for (size_t frame = 0, at = 0; frame < FRAMES; at = line->ends[frame++]) {
        uint64_t started = is_timed ? watch_start() : 0;
        if (line->ends[frame] > at)
            testbed_check(client, davit_client_receive(client->world, line->bytes + at,
                                                       line->ends[frame] - at));
        testbed_check(client, davit_host_tick(client->host, 0.01));
        if (is_timed) time += frame_stop(started);
    }
    return time;
}

static uint64_t sum_mirrors(struct session *session) {
    const struct peer *client = &session->client;
    for (size_t i = 0; i < session->count; i++)
        session->mirrors[i] = davit_client_mirror(client->testbed.world, session->birds[i]);
    return client->flock->sum(client->instance, session->mirrors, session->count);
}

static struct sample time_server(void *session) {
    double time = serve(session, true);
    follow(session, false);
    return (struct sample){time, sum_mirrors(session)};
}

static struct sample time_client(void *session) {
    serve(session, false);
    double time = follow(session, true);
    return (struct sample){time, sum_mirrors(session)};
}

static void *open_session(size_t count, enum play play, size_t line_count) {
    struct session *session = bench_alloc(1, sizeof *session);
    *session = (struct session){.line_count = line_count, .count = count, .play = play};
    session->birds = bench_alloc(count, sizeof *session->birds);
    session->mirrors = bench_alloc(count, sizeof *session->mirrors);
    open_peer(&session->server, DAVIT_SERVER);
    open_peer(&session->client, DAVIT_CLIENT);
    for (size_t i = 0; i < count; i++) replace_bird(session, i);
    for (struct line *line = session->lines; line < session->lines + line_count; line++) {
        line->room = (count + FRAMES * changes_a_frame(play, count)) * BYTES_AN_ACTOR;
        line->bytes = bench_alloc(line->room, 1);
        testbed_check(&session->server.testbed,
                      davit_server_connect(
                          session->server.testbed.world,
                          DAVIT_DESC(davit_connection_desc, .send = carry, .user = line), NULL));
    }
    serve(session, false); /* the whole state */
    follow(session, false);
    return session;
}

static void close_session(void *state) {
    struct session *session = state;
    if (davit_host_destroy(session->server.testbed.host) ||
        davit_host_destroy(session->client.testbed.host))
        bench_die("cannot destroy the host");
    for (size_t i = 0; i < session->line_count; i++) free(session->lines[i].bytes);
    free(session->birds);
    free(session->mirrors);
    free(session);
}

static void *open_writes(size_t count) {
    return open_session(count, PLAY_WRITES, 1);
}

static void *open_idle(size_t count) {
    return open_session(count, PLAY_IDLE, 1);
}

static void *open_churn(size_t count) {
    return open_session(count, PLAY_CHURN, 1);
}

static void *open_many_clients(size_t count) {
    return open_session(count, PLAY_WRITES, MANY_CLIENTS);
}

/* The plain way to find raw writes: an array, and a copy of it. */
struct plain {
    position *now, *copy, *received;
    struct difference {
        size_t index;
        position value;
    } * differences;
    size_t count;
    enum play play;
    uint64_t random;
};

static struct sample time_plain(void *state);

static void *open_plain(size_t count, enum play play) {
    struct plain *plain = bench_alloc(1, sizeof *plain);
    *plain = (struct plain){.count = count, .play = play};
    plain->now = bench_alloc(count, sizeof(position));
    plain->copy = bench_alloc(count, sizeof(position));
    plain->received = bench_alloc(count, sizeof(position));
    plain->differences = bench_alloc(count, sizeof *plain->differences);
    for (size_t i = 0; i < count; i++) plain->now[i].x = 1;
    time_plain(plain); /* as a session starts */
    return plain;
}

static size_t copy_out(const position *now, position *copy, size_t count, struct difference *out) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (memcmp((const char *)&now[i], (const char *)&copy[i], sizeof *now) == 0) continue;
        copy[i] = now[i];
        out[found++] = (struct difference){i, now[i]};
    }
    return found;
}

static struct sample time_plain(void *state) {
    struct plain *plain = state;
    struct sample sample = {0};
    for (size_t frame = 0; frame < FRAMES; frame++) {
        for (size_t left = changes_a_frame(plain->play, plain->count); left; left--)
            plain->now[random_next(&plain->random) % plain->count].x++;
        uint64_t started = watch_start();
        size_t found = copy_out(plain->now, plain->copy, plain->count, plain->differences);
        sample.figure += frame_stop(started);
        for (size_t i = 0; i < found; i++)
            plain->received[plain->differences[i].index] = plain->differences[i].value;
    }
    for (size_t i = 0; i < plain->count; i++) sample.proof += (uint64_t)plain->received[i].x;
    return sample;
}

static void close_plain(void *state) {
    struct plain *plain = state;
    free(plain->now);
    free(plain->copy);
    free(plain->received);
    free(plain->differences);
    free(plain);
}

static void *open_plain_writes(size_t count) {
    return open_plain(count, PLAY_WRITES);
}

static void *open_plain_idle(size_t count) {
    return open_plain(count, PLAY_IDLE);
}

static const struct side server_writes = {open_writes, time_server, close_session};
static const struct side client_writes = {open_writes, time_client, close_session};
static const struct side server_idle = {open_idle, time_server, close_session};
static const struct side client_idle = {open_idle, time_client, close_session};
static const struct side server_churn = {open_churn, time_server, close_session};
static const struct side client_churn = {open_churn, time_client, close_session};
static const struct side server_many = {open_many_clients, time_server, close_session};
static const struct side plain_writes = {open_plain_writes, time_plain, close_plain};
static const struct side plain_idle = {open_plain_idle, time_plain, close_plain};

const struct row replication_rows[] = {
    {"replicate-server", "Server's frame, 1% changed", "comparing with a copy", "µs",
     &server_writes, &plain_writes, GOAL_WITHIN, 3, ACTORS},
    {"replicate-client", "Client's frame, 1% changed", "comparing with a copy", "µs",
     &client_writes, &plain_writes, GOAL_WITHIN, 3, ACTORS},
    {"replicate-idle-server", "Server's frame, idle", "comparing with a copy", "µs", &server_idle,
     &plain_idle, GOAL_NONE, 0, ACTORS},
    {"replicate-idle-client", "Client's frame, idle", "comparing with a copy", "µs", &client_idle,
     &plain_idle, GOAL_NONE, 0, ACTORS},
    {"replicate-churn-server", "Server's frame, 1% replaced", "", "µs", &server_churn, NULL,
     GOAL_NONE, 0, ACTORS},
    {"replicate-churn-client", "Client's frame, 1% replaced", "", "µs", &client_churn, NULL,
     GOAL_NONE, 0, ACTORS},
    {"replicate-32", "Server's frame, 1% changed, 32 clients", "one client", "µs", &server_many,
     &server_writes, GOAL_WITHIN, 4, ACTORS},
    {0}};
