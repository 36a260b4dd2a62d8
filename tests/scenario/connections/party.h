/* A server in `fx`, and guests who join it by each kind of line.
 *
 * Every host has the experience `match`, of the feature `ships`, and `gala`, which adds `flags`.
 * `ships` has the replicated class Ship, with Hull.points; the settings `gravity` and `motto`; and
 * the events `steer` {to} and `vote` {choice, for} from clients, and `cheer` {words, for} to them.
 */
#ifndef TESTS_CONNECTIONS_PARTY_H
#define TESTS_CONNECTIONS_PARTY_H

#include "support.h"

#include <davit/net.h>
#include <davit/save.h>

/* The first two are between hosts. */
#ifdef HAVE_NET
enum line { LINE_OWN, LINE_UDP, LINE_LOOPBACK, LINES };
#else
enum line { LINE_OWN, LINE_LOOPBACK, LINES, LINE_UDP };
#endif

#define PARTY_TEST(name) TEST_DEFINE(name, 1, party_start)
#define PARTY_TEST_EACH(name, count) TEST_DEFINE(name, count, party_start)
/* These run for each line, or for each that is between hosts, with that as `_i`. */
#define LINE_TEST(name) PARTY_TEST_EACH(name, LINES)
#define FAR_TEST(name) PARTY_TEST_EACH(name, LINE_LOOPBACK)

struct guest {
    enum line line;
    struct fixture fixture; /* unused on a loopback */
    davit_scope world;
    davit_entry at_server, at_client;
    davit_net *net;
    davit_status ending; /* as the client has heard it, with the cause; not on a loopback */
    char cause[512];
    int endings_at_server;
    size_t packets; /* from the server, on the game's own line */
};

struct party {
    davit_scope server;
    davit_net *net;
    uint64_t flags; /* for those who connect next */
    struct guest guests[4];
    int count;
    davit_actor ships[16]; /* by connection, from party_give_ships() */
};
extern struct party party;

void party_start(void);
/* Frames of the server and of each guest, in turn. */
void party_run(int frames);
/* Enough frames for a change or an event to go there and back. */
void party_settle(void);
#define PARTY_AWAIT(condition)                                                                     \
    while (!(condition)) party_run(1)

/* Each player gets a Ship, and controls it. */
davit_entry party_give_ships(void);
/* Records "NAME(connection)", or on a client "WORLD:NAME", with the text in the payload if any. */
void hear(davit_scope world, davit_actor actor, const char *event);
void party_switch(const char *experience);

/* It has its host and its world, and is not connected. Its world is named a, b and so on. */
struct guest *guest_make(enum line line);
void guest_connect(struct guest *guest);
/* Both, and waits until the server has seen it join. */
struct guest *guest_join(enum line line);
void guest_leave(struct guest *guest);
/* Gives the guest's host a folder of its own for features, in front of the others. `members` are
 * those of the manifest, but for its name. */
void guest_write_feature(const struct guest *guest, const char *feature, const char *members);

davit_status transmit(davit_scope scope, uint64_t connection, davit_actor actor, const char *event,
                      const davit_value *payload);
size_t ship_count(davit_scope world);
int32_t *points_of(davit_scope world, davit_actor ship);
bool is_active(davit_scope world, const char *feature);

#endif
