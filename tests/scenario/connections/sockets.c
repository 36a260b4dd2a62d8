/* What only davit::net has: ports, time-outs and limits on the line. All is on the loopback. */
#include "party.h"

#include <enet/enet.h>
#include <string.h>

static void listen_with(davit_net_desc desc) {
    desc.size = sizeof desc;
    desc.flags = DAVIT_CONNECTION_ALL;
    assert_ok(davit_net_listen(party.server, &desc, &party.net));
}

/* A client of the test's own, which says hello and then only what it is told to. */
static struct raw {
    ENetHost *host;
    ENetPeer *peer;
    bool is_up, has_ended;
    size_t packets;
} raw;

static void raw_close(void *host) {
    enet_host_destroy(host);
}

static void raw_poll(void) {
    for (ENetEvent event; enet_host_service(raw.host, &event, 0) > 0;
         enet_packet_destroy(event.packet)) {
        raw.is_up |= event.type == ENET_EVENT_TYPE_CONNECT;
        raw.has_ended |= event.type == ENET_EVENT_TYPE_DISCONNECT;
        raw.packets += event.type == ENET_EVENT_TYPE_RECEIVE;
    }
}

#define RAW_AWAIT(condition) PARTY_AWAIT((raw_poll(), (condition)))

static void raw_connect(uint32_t greeting) {
    const ENetAddress address = {ENET_HOST_TO_NET_32(0x7f000001), davit_net_port(party.net)};
    raw.host = enet_host_create(NULL, 1, 1, 0, 0);
    assert_that(raw.host);
    test_defer(raw_close, raw.host);
    raw.peer = enet_host_connect(raw.host, &address, 1, greeting);
    RAW_AWAIT(raw.is_up);
}

enum { GREETING = 0x64617601 };

PARTY_TEST(a_bad_desc_is_refused_with_the_cause) {
    const davit_scope client = guest_make(LINE_LOOPBACK)->world;
    davit_net *net;
    listen_with((davit_net_desc){0});
    const davit_net_desc *taken = DAVIT_DESC(davit_net_desc, .port = davit_net_port(party.net));
    const uint64_t ledger = ledger_count(party.server);

    assert_fails(davit_net_listen(party.server, taken, &net), DAVIT_IO, "Address already in use");
    assert_fails(davit_net_listen(client, NULL, &net), DAVIT_WRONG_ROLE, "is a client");
    assert_fails(
        davit_net_listen(party.server, DAVIT_DESC(davit_net_desc, .max_clients = 4001), &net),
        DAVIT_LIMIT, "4000");
    assert_fails(davit_net_listen(party.server, DAVIT_DESC(davit_net_desc, .timeout = -1), &net),
                 DAVIT_INVALID, "timeout");
    assert_fails(davit_net_connect(party.server, taken, &net), DAVIT_WRONG_ROLE, "not a client");
    assert_fails(davit_net_connect(client, NULL, &net), DAVIT_INVALID, "port");
    assert_that(!net && ledger_count(party.server) == ledger);
}

PARTY_TEST(a_full_server_says_so_and_has_room_again_when_one_leaves) {
    listen_with((davit_net_desc){.max_clients = 1});
    struct guest *ada = guest_join(LINE_UDP), *bram = guest_make(LINE_UDP);

    guest_connect(bram);
    PARTY_AWAIT(bram->ending);
    assert_contains(bram->cause, "is full");

    guest_leave(ada);
    guest_join(LINE_UDP);
    assert_contains(fx.log, "client 1 has left");
}

PARTY_TEST_EACH(clients_hear_that_the_server_has_closed, 2) {
    party_give_ships();
    const struct guest *ada = guest_join(LINE_UDP);

    assert_ok(_i ? davit_world_destroy(party.server) : davit_net_close(party.net));
    party.net = NULL;
    PARTY_AWAIT(ada->ending);
    party_run(1);

    assert_contains(ada->cause, "has closed the connection");
    ck_assert_uint_eq(ship_count(ada->world), 0);
}

PARTY_TEST(a_client_s_last_event_outlasts_it_and_the_coming_of_the_next) {
    const struct guest *ada = guest_join(LINE_UDP);
    struct guest *bram = guest_make(LINE_UDP);
    hear(party.server, DAVIT_NO_ACTOR, "vote");
    assert_ok(transmit(ada->world, 0, DAVIT_NO_ACTOR, "vote", NULL));
    assert_ok(davit_host_tick(ada->fixture.host, FRAME_DT));

    assert_ok(davit_client_disconnect(ada->world));
    while (davit_net_poll(ada->net) == DAVIT_OK) assert_ok(davit_net_poll(party.net));
    guest_connect(bram);
    while (!strstr(fx.log, "client 2 has connected")) {
        assert_ok(davit_net_poll(bram->net));
        assert_ok(davit_net_poll(party.net));
    }
    assert_contains(fx.log, "client 1 has left");
    frames_run(1);

    assert_recorded("vote(1)");
}

PARTY_TEST(a_client_is_told_that_the_whole_state_is_too_large) {
    enum { WORDS = 12 << 20 };
    const struct guest *ada = guest_join(LINE_UDP);
    char *words = memset(test_keep(calloc(WORDS + 1, 1)), 'x', WORDS);

    for (const char *const *name = DAVIT_NAMES("motto", "creed", "oath"); *name; name++)
        assert_ok(davit_setting_write(party.server, *name, davit_value_text(NULL, words)));
    PARTY_AWAIT(ada->ending);

    assert_contains(ada->cause, "what it is to see takes more than 32 MiB");
    assert_contains(fx.log, "client 1 is dropped: what it is to see takes more than 32 MiB");
}

PARTY_TEST(a_silent_client_times_out) {
    listen_with((davit_net_desc){.timeout = 1});
    party_give_ships();
    struct guest *ada = guest_join(LINE_UDP);

    ada->net = NULL; /* and so it is not polled */
    PARTY_AWAIT(ship_count(party.server) == 0);

    assert_contains(fx.log, "client 1 has timed out");
}

PARTY_TEST(a_server_that_does_not_answer_is_given_up) {
    struct guest *ada = guest_make(LINE_UDP);
    listen_with((davit_net_desc){0});
    const uint16_t port = davit_net_port(party.net);
    assert_ok(davit_net_connect(
        ada->world, DAVIT_DESC(davit_net_desc, .port = port, .timeout = 0.1), &ada->net));

    while (davit_net_poll(ada->net) == DAVIT_OK) continue;

    test_error_scope = ada->world;
    assert_fails(davit_net_poll(ada->net), DAVIT_TIMED_OUT,
                 text_of("the server at 127.0.0.1:%d does not answer", port));
}

PARTY_TEST(another_program_s_client_is_turned_away) {
    listen_with((davit_net_desc){0});

    raw_connect(0);
    RAW_AWAIT(raw.has_ended);

    ck_assert_uint_eq(raw.packets, 0);
}

PARTY_TEST(a_client_that_breaks_a_rule_is_told_and_cut_off) {
    static const char zeros[20000];
    const struct guest *ada = guest_join(LINE_UDP);
    raw_connect(GREETING);
    RAW_AWAIT(raw.packets);

    enet_peer_send(raw.peer, 0, enet_packet_create(zeros, sizeof zeros, ENET_PACKET_FLAG_RELIABLE));
    RAW_AWAIT(raw.has_ended);

    ck_assert_uint_eq(raw.packets, 2);
    assert_contains(fx.log, "client 2 is dropped: it sent a packet of 20000 bytes");
    assert_that(!ada->ending && davit_client_has_joined(ada->world));
}

PARTY_TEST(a_client_that_cannot_keep_up_is_dropped) {
    enum { WORDS = 60000 };
    listen_with((davit_net_desc){.timeout = 3600});
    raw_connect(GREETING);
    RAW_AWAIT(raw.packets);
    const char *words = memset(test_keep(calloc(WORDS + 1, 1)), 'x', WORDS);

    int frames = 0;
    for (; !strstr(fx.log, "client 1 is dropped: it is more than 8 MiB behind"); frames++) {
        assert_ok(transmit(party.server, 0, DAVIT_NO_ACTOR, "cheer",
                           DAVIT_VALUES(davit_value_text("words", words))));
        party_run(1);
    }

    ck_assert_int_le(frames, (8 << 20) / WORDS + 4);
}

static void close_socket(void *user) {
    (void)user;
    assert_status(davit_net_poll(party.net), DAVIT_WRONG_STAGE);
    assert_ok(davit_net_close(party.net));
    party.net = NULL;
}

static davit_status close_on_leaving(davit_scope player, uint64_t connection, void *user) {
    return connection == 1 ? davit_undo_add(player, "last orders", close_socket, user, NULL)
                           : DAVIT_OK;
}

PARTY_TEST(a_callback_may_close_the_socket_that_is_being_polled) {
    assert_ok(davit_connection_on_join(party.server, close_on_leaving, NULL, NULL));
    struct guest *ada = guest_join(LINE_UDP), *bram = guest_join(LINE_UDP);

    guest_leave(ada);
    PARTY_AWAIT(bram->ending);

    assert_contains(bram->cause, "has closed the connection");
}

PARTY_TEST(a_client_may_go_while_the_world_is_locked) {
    party_give_ships();
    struct guest *ada = guest_join(LINE_UDP);
    assert_ok(davit_world_lock(party.server));

    assert_ok(davit_net_close(ada->net));
    ada->net = NULL;
    while (!strstr(fx.log, "client 1 has left")) assert_ok(davit_net_poll(party.net));
    ck_assert_uint_eq(ship_count(party.server), 1);
    assert_ok(davit_world_unlock(party.server));

    ck_assert_uint_eq(ship_count(party.server), 0);
    guest_join(LINE_UDP);
}
