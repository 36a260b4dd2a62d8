/* Connections, and following the server's experience. */
#include "pair.h"

#include <string.h>

#define LOOPBACK_TEST(name) TEST_DEFINE(name, 1, start_in_one_host)

static void start_in_one_host(void) {
    fixture_start();
    host_furnish(&fx);
    server = world_add(fx.host, "server", DAVIT_SERVER);
    client = world_add(fx.host, "client", DAVIT_CLIENT);
}

PAIR_TEST(a_client_follows_the_experience_and_holds_actors_back_until_it_has_loaded) {
    switch_to(server, "geared");
    davit_actor actor = shared("a");

    pair_run(1);
    assert_recorded("");
    pair_run(1);

    ck_assert_str_eq(experience_of(client), "geared");
    ck_assert_int_eq(field_take(client, mirror_of(actor), "Gear.count").as.i32, 0);
    switch_to(server, NULL);
    pair_run(2);
    ck_assert_str_eq(experience_of(client), "");
}

static void record_load(davit_scope scope, void *user) {
    (void)user;
    record("loaded:%s", experience_of(scope));
}

PAIR_TEST(a_client_loads_only_what_it_lacks_and_comes_back_if_it_strays) {
    switch_to(client, "geared");
    switch_to(server, "geared");
    assert_ok(davit_experience_listen(client, DAVIT_PRIORITY_NORMAL, record_load, NULL, NULL));
    pair_run(3);
    assert_recorded("loaded:geared");

    switch_to(client, "herded");
    pair_run(3);

    assert_recorded("loaded:herded loaded:geared");
}

PAIR_TEST(an_experience_that_the_client_cannot_load_is_tried_once) {
    switch_to(server, "broken");
    shared("a");

    pair_run(10);
    ck_assert_int_eq(far.errors, 1);
    ck_assert_int_eq(count_of(client, "Actor"), 0);
    switch_to(server, "geared");
    pair_run(2);

    ck_assert_int_eq(count_of(client, "Actor"), 1);
}

PAIR_TEST(a_refused_packet_is_made_up_for_by_the_whole_state) {
    davit_actor kept = shared("kept");
    davit_actor lost = shared("lost");
    pair_run(1);
    davit_actor mirror = mirror_of(kept);

    wire.refuses = true;
    assert_ok(davit_actor_destroy(server, lost));
    trace_of(server, kept)->level = 2;
    pair_run(2);
    wire.refuses = false;
    pair_run(1);

    ck_assert_int_eq(count_of(client, "Actor"), 1);
    ck_assert_int_eq(trace_of(client, mirror)->level, 2);
}

PAIR_TEST(a_client_that_disconnects_loses_its_mirrors_and_can_join_again) {
    shared("a");
    pair_run(1);
    int packets = wire.packets;

    assert_ok(davit_entry_release(server, wire.connection));
    assert_ok(davit_client_disconnect(client));
    shared("b");
    pair_run(1);
    ck_assert_int_eq(record_count("a.end_play:removed_from_world"), 1);
    ck_assert_int_eq(wire.packets, packets);
    wire_connect();
    pair_run(1);

    ck_assert_int_eq(count_of(client, "Actor"), 2);
}

static void disconnect_at_play(const davit_lifecycle *event, const char *step) {
    (void)event;
    if (strcmp(step, "a.begin_play") == 0) assert_ok(davit_client_disconnect(client));
}

PAIR_TEST(a_mirror_s_callback_may_disconnect) {
    shared("a");
    shared("b");
    traced_hook = disconnect_at_play;

    pair_run(2);

    ck_assert_int_eq(record_count("b.end_play:removed_from_world"), 1);
}

static bool hang_up(void *connection, const void *packet, size_t size) {
    (void)packet;
    (void)size;
    record("sent");
    assert_ok(davit_entry_release(server, *(davit_entry *)connection));
    return true;
}

LOOPBACK_TEST(a_transport_may_disconnect_while_it_sends) {
    davit_entry connection;
    assert_ok(davit_server_connect(
        server, DAVIT_DESC(davit_connection_desc, .send = hang_up, .user = &connection),
        &connection));

    frames_run(1);
    shared("a");
    frames_run(1);

    assert_recorded("sent");
}

LOOPBACK_TEST(wrong_connections_are_refused) {
    davit_scope other = world_add(fx.host, "other", DAVIT_CLIENT);
    fixture_open(&far, NULL);
    test_error_scope = fx.game;

    assert_fails(davit_server_connect(server, NULL, NULL), DAVIT_INVALID, "send");
    assert_fails(davit_loopback_connect(other, client, NULL, NULL), DAVIT_WRONG_ROLE,
                 "cannot serve");
    assert_fails(davit_loopback_connect(server, fx.world, NULL, NULL), DAVIT_WRONG_ROLE,
                 "not a client");
    assert_fails(davit_client_receive(server, "", 0), DAVIT_WRONG_ROLE, "not a client");
    assert_fails(davit_loopback_connect(server, far.world, NULL, NULL), DAVIT_INVALID, "one host");
    assert_fails(
        davit_loopback_connect(
            server, client, DAVIT_DESC(davit_loopback_desc, .min_delay = 2, .max_delay = 1), NULL),
        DAVIT_INVALID, "max_delay");
    assert_ok(davit_loopback_connect(server, client, NULL, NULL));
    assert_status(davit_loopback_connect(fx.world, client, NULL, NULL), DAVIT_BUSY);
    assert_status(davit_client_receive(client, "", 0), DAVIT_BUSY);
    ck_assert_uint_eq(ledger_count(server) + ledger_count(client), 0);
}

/* How many frames a first packet is held for. */
static int delay_of(davit_loopback_desc desc) {
    davit_entry connection;
    int frames = 0;
    desc.size = sizeof desc;
    assert_ok(davit_loopback_connect(server, client, &desc, &connection));
    for (frames_run(1); !count_of(client, "Actor"); frames_run(1)) frames++;
    assert_ok(davit_entry_release(server, connection));
    frames_run(1);
    record_clear();
    return frames;
}

LOOPBACK_TEST(a_loopback_s_delay_is_in_its_range_and_follows_its_seed) {
    unsigned seen = 0;
    shared("a");
    ck_assert_int_eq(delay_of((davit_loopback_desc){0}), 0);
    ck_assert_int_eq(delay_of((davit_loopback_desc){.min_delay = 4}), 4);

    for (uint64_t seed = 0; seed < 20; seed++) {
        davit_loopback_desc desc = {.min_delay = 1, .max_delay = 3, .seed = seed};
        int delay = delay_of(desc);
        ck_assert_int_eq(delay_of(desc), delay);
        seen |= 1U << delay;
    }

    ck_assert_uint_eq(seen, 1U << 1 | 1U << 2 | 1U << 3);
}

LOOPBACK_TEST(a_loopback_s_client_uses_the_server_s_own_file) {
    assert_ok(davit_loopback_connect(server, client, NULL, NULL));

    for (const char *const *name = DAVIT_NAMES("first", "second"); *name; name++) {
        switch_to(server, file_write(text_of("%s/mode.json", *name),
                                     json_of(text_of("{'name':'%s'}", *name))));
        frames_run(2);
        ck_assert_str_eq(experience_of(client), *name);
    }
}

TEST_DEFINE(a_loopback_ends_with_either_world, 2, start_in_one_host) {
    davit_entry connection;
    assert_ok(davit_loopback_connect(server, client, NULL, &connection));
    shared("a");
    frames_run(1);

    assert_ok(davit_world_destroy(_i ? server : client));
    if (!_i) shared("b");
    frames_run(1);

    ck_assert_int_eq(record_count(_i ? "a.end_play:removed_from_world" : "a.end_play:quit"), 1);
    assert_status(davit_entry_release(_i ? client : server, connection), DAVIT_STALE);
}
