/* What goes over the wire, and what a client refuses. */
#include "pair.h"

#include "replication/packet.h"

#include <stdlib.h>
#include <string.h>

/* From a block of exactly that size, so that a sanitizer sees any read past the end. */
static davit_status receive(const uint8_t *bytes, size_t size) {
    uint8_t *copy = memcpy(malloc(size ? size : 1), bytes, size);
    test_error_scope = client;
    davit_status status = davit_client_receive(client, copy, size);
    free(copy);
    return status;
}

static void set_size(uint8_t *packet, size_t size) {
    for (int i = 0; i < 4; i++) packet[PACKET_SIZE_AT + i] = (uint8_t)(size >> (8 * i));
}

static void client_run(void) {
    assert_ok(davit_host_tick(far.host, FRAME_DT));
}

/* Leaves a packet with a little of everything in `wire`, undelivered. */
static void hold_rich_packet(void) {
    switch_to(server, "geared");
    davit_actor old = shared("old");
    davit_actor top = shared("top");
    assert_ok(davit_tag_add(server, top, "red", NULL));
    pair_run(2);
    record_clear();

    davit_actor child = spawn("Shared", "child", top);
    trace_of(server, top)->friend = child;
    assert_ok(davit_fact_state(server, child, "armed", NULL));
    assert_ok(davit_tag_remove(server, top, "red"));
    assert_ok(davit_actor_destroy(server, old));
    wire.holds = true;
    frames_run(1);
}

PAIR_TEST(only_changed_fields_are_sent) {
    activate(server, "gear");
    davit_actor actor = shared("a");
    for (int i = 0; i < 100; i++) shared("other");
    pair_run(1);
    int packets = wire.packets;

    trace_of(server, actor)->secret = 1;
    pair_run(3);
    ck_assert_int_eq(wire.packets, packets);
    trace_of(server, actor)->level = 1;
    pair_run(3);

    enum { ACTOR = 1 + 5 + 2, FIELD = 2 + 3 + 1 + 4 };
    ck_assert_int_eq(wire.packets, packets + 1);
    ck_assert_uint_eq(wire.size, PACKET_HEADER + ACTOR + FIELD);
}

PAIR_TEST(a_packet_never_has_the_server_s_path_in_it) {
    switch_to(server, temp_path("experiences/geared.json"));

    pair_run(1);

    assert_that(memmem(wire.bytes, wire.size, "\2\6geared", 8));
    assert_that(!memmem(wire.bytes, wire.size, "experiences", strlen("experiences")));
}

PAIR_TEST(every_truncation_is_refused_with_nothing_applied) {
    hold_rich_packet();
    uint64_t hash = state_hash(client);

    for (size_t size = 0; size < wire.size; size++) {
        assert_status(receive(wire.bytes, size), DAVIT_BAD_PACKET);
        client_run();
    }
    assert_status(receive(wire.bytes, wire.size + 1), DAVIT_BAD_PACKET);

    assert_recorded("");
    ck_assert_uint_eq(state_hash(client), hash);
    assert_ok(receive(wire.bytes, wire.size));
    client_run();
    ck_assert_uint_eq(state_hash(client), state_hash(server));
}

PAIR_TEST(a_packet_out_of_turn_is_refused) {
    hold_rich_packet();
    struct wire first = wire;
    shared("later");
    frames_run(1);

    assert_fails(receive(wire.bytes, wire.size), DAVIT_BAD_PACKET, "out of turn");
    assert_ok(receive(first.bytes, first.size));
    assert_fails(receive(first.bytes, first.size), DAVIT_BAD_PACKET, "out of turn");
    assert_ok(receive(wire.bytes, wire.size));
}

static const struct {
    uint8_t bytes[16];
    size_t size;
    const char *cause;
} bad_records[] = {
    {{0}, 1, "a record is of no known sort"},
    {{RECORD_WORD, 3, 'a'}, 3, "cut short"},
    {{RECORD_WORD, 0}, 2, "empty"},
    {{RECORD_WORD, 2, 'a', 0}, 4, "zero byte"},
    {{RECORD_WORD, 129}, 2, "too long"},
    {{RECORD_EXPERIENCE, 4, '.', '.', '/', 'x'}, 6, "named by a path"},
    {{RECORD_ACTOR, 1, 1, 1}, 4, "reserved number"},
    {{RECORD_ACTOR, 2, 1, 127}, 4, "not been spelled out"},
    {{RECORD_GONE, 255, 255, 255, 255, 255, 255, 255, 255, 255, 2}, 11, "too large"},
    {{RECORD_SET, PROPERTY_SORTS}, 2, "a property is of no known sort"},
    {{RECORD_SET, PROPERTY_FACT, 0}, 3, "not been spelled out"},
    {{RECORD_SET, PROPERTY_FIELD, 1, 1, 1, DAVIT_KIND_PATH}, 6, "no known kind"},
    {{RECORD_SET, PROPERTY_FIELD, 1, 1, 1, DAVIT_KIND_BOOL, 2}, 7, "neither true nor false"},
    {{RECORD_SET, PROPERTY_FIELD, 1, 1, 1, DAVIT_KIND_TEXT, 3, 'a'}, 8, "cut short"},
    {{RECORD_SET, PROPERTY_FIELD, 1, 1, 1, DAVIT_KIND_TEXT, 2, 'a', 0}, 9, "not UTF-8"},
    {{RECORD_SET, PROPERTY_FIELD, 1, 1, 1, DAVIT_KIND_TEXT, 1, 0xc3}, 8, "not UTF-8"},
    {{RECORD_SET, PROPERTY_FIELD, 1, 1, 1, DAVIT_KIND_LIST, 255, 255, 255, 127}, 10, "cut short"},
    {{RECORD_SET, PROPERTY_FIELD, 1, 1, 1, DAVIT_KIND_LIST, 1, 0, DAVIT_KIND_NONE},
     9,
     "no known kind"},
    {{RECORD_SET, PROPERTY_FIELD, 1, 1, 1, DAVIT_KIND_LIST, 1, 127, DAVIT_KIND_BOOL, 1},
     10,
     "not been spelled out"},
};

PAIR_TEST_EACH(one_bad_record_at_the_end_refuses_all_before_it, LENGTH(bad_records)) {
    hold_rich_packet();
    size_t size = wire.size + bad_records[_i].size;
    memcpy(wire.bytes + wire.size, bad_records[_i].bytes, bad_records[_i].size);
    set_size(wire.bytes, size);

    assert_fails(receive(wire.bytes, size), DAVIT_BAD_PACKET, bad_records[_i].cause);
    client_run();

    assert_recorded("");
}

PAIR_TEST(a_bad_start_is_refused) {
    uint8_t packet[] = {'d', 'v',        PACKET_FORMAT,  15, 0, 0, 0, 0, 0, 0,
                        0,   RECORD_SET, PROPERTY_OWNER, 2,  0};
    assert_fails(receive(packet, sizeof packet), DAVIT_BAD_PACKET, "belongs to no actor");
    packet[2]++;
    assert_fails(receive(packet, sizeof packet), DAVIT_BAD_PACKET, "format 2");
    packet[0]++;
    assert_fails(receive(packet, sizeof packet), DAVIT_BAD_PACKET, "do not start");
}

PAIR_TEST(no_changed_byte_leaves_a_client_beyond_repair) {
    hold_rich_packet();
    assert_ok(davit_entry_release(server, wire.connection));
    wire_connect();
    frames_run(1);
    int accepted = 0;

    for (size_t at = 0; at < 2 * wire.size; at++) {
        uint8_t flip = at % 2 ? 0x01 : 0x84;
        wire.bytes[at / 2] ^= flip;
        accepted += receive(wire.bytes, wire.size) == DAVIT_OK;
        wire.bytes[at / 2] ^= flip;
        client_run();
        assert_ok(davit_client_disconnect(client));
        assert_ok(receive(wire.bytes, wire.size));
        client_run();
        client_run();
        assert_that(state_hash(client) == state_hash(server));
        record_clear();
        log_clear(&far);
    }
    ck_assert_int_gt(accepted, 0);
}
