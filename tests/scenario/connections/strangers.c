/* Packets that no honest client sends. They are spelled out as docs/replication.md has them. */
#include "party.h"

#include <string.h>

#define BYTES(text) text, sizeof(text) - 1
#define EVENT "dc\1\3"

static davit_status receive(const struct guest *guest, const void *bytes, size_t size) {
    return davit_server_receive(party.server, guest->at_server, bytes, size);
}

/* An event for the world, with one field. */
static davit_status receive_field(const struct guest *guest, const char *event, const char *key,
                                  davit_kind kind, const void *value, size_t size) {
    char bytes[512];
    const int head = snprintf(bytes, sizeof bytes, EVENT "%c%s%c\1%c%s%c", (int)strlen(event),
                              event, 0, (int)strlen(key), key, kind);
    memcpy(bytes + head, value, size);
    return receive(guest, bytes, (size_t)head + size);
}

static void assert_dropped_alone(const struct guest *guest, const char *cause) {
    const struct guest *honest = &party.guests[0];
    party_settle();
    assert_contains(guest->cause, "the server has dropped this client");
    assert_contains(guest->cause, cause);
    ck_assert_int_eq(guest->endings_at_server, 1);
    ck_assert_uint_eq(ship_count(honest->world), 1);
    record_clear();
    assert_ok(transmit(honest->world, 0, DAVIT_NO_ACTOR, "vote", NULL));
    party_settle();
    assert_recorded("vote(1)");
}

static struct guest *stranger_join(void) {
    party_give_ships();
    hear(party.server, DAVIT_NO_ACTOR, "vote");
    guest_join(LINE_OWN);
    return guest_join(LINE_OWN);
}

PARTY_TEST(a_packet_can_be_written_from_the_manual) {
    const struct guest *guest = stranger_join();

    assert_ok(receive_field(guest, "vote", "choice", DAVIT_KIND_TEXT, BYTES("\3aye")));
    party_run(1);

    assert_recorded("vote(2)aye");
}

PARTY_TEST_EACH(a_malformed_packet_drops_its_client, 7) {
    static const struct {
        const char *bytes;
        size_t size;
    } packets[] = {{BYTES("")},
                   {BYTES("GET / HTTP/1.1")},
                   {BYTES("dc\1\11")},
                   {BYTES("dc\1\1!")},
                   {BYTES(EVENT "\4vo")},
                   {BYTES(EVENT "\0\0\0")},
                   {BYTES(EVENT "\4vote\0\377\377\377\377\17")}};
    const struct guest *guest = stranger_join();

    assert_status(receive(guest, packets[_i].bytes, packets[_i].size), DAVIT_BAD_PACKET);

    assert_dropped_alone(guest, "malformed");
    assert_status(receive(guest, BYTES("dc\1\1")), DAVIT_STALE);
}

PARTY_TEST_EACH(only_declared_events_and_fields_are_taken, 6) {
    static const struct {
        const char *event, *key;
        davit_kind kind;
        const char *value;
        size_t size;
        const char *cause;
    } cases[] = {
        {"cheer", "words", DAVIT_KIND_TEXT, BYTES("\1x"),
         "'cheer', which is not declared as from a client"},
        {"mutiny", "choice", DAVIT_KIND_TEXT, BYTES("\1x"),
         "'mutiny', which the server does not know"},
        {"vote", "words", DAVIT_KIND_TEXT, BYTES("\1x"), "'words' is no declared field"},
        {"vote", DAVIT_SENDER, DAVIT_KIND_U64, BYTES("\1\0\0\0\0\0\0\0"), "'connection'"},
        {"vote", "choice", DAVIT_KIND_I32, BYTES("\1\0\0\0"), "choice is not of its declared kind"},
        {"steer", "to", DAVIT_KIND_VEC2, BYTES("\0\0\200\177\0\0\0\0"), "not a finite number"}};
    const struct guest *guest = stranger_join();

    assert_that(receive_field(guest, cases[_i].event, cases[_i].key, cases[_i].kind,
                              cases[_i].value, cases[_i].size) != DAVIT_OK);

    assert_dropped_alone(guest, cases[_i].cause);
}

PARTY_TEST(a_packet_over_the_limit_drops_its_client) {
    static const char zeros[8193];
    const struct guest *guest = stranger_join();

    assert_status(receive(guest, zeros, sizeof zeros), DAVIT_LIMIT);

    assert_dropped_alone(guest, "a packet of 8193 bytes, and the limit is 8192");
}

PARTY_TEST(a_flood_drops_its_client) {
    const struct guest *guest = stranger_join();
    int taken = 0;

    while (receive(guest, BYTES(EVENT "\4vote\0\0")) == DAVIT_OK) taken++;

    ck_assert_int_ge(taken, 7990);
    assert_dropped_alone(guest, "more than 1000 events a second");
}

PARTY_TEST(an_event_for_another_s_actor_reaches_nobody) {
    const struct guest *guest = stranger_join();
    hear(party.server, party.ships[1], "steer");
    hear(party.server, party.ships[2], "steer");

    for (int i = 1; i <= 2; i++) {
        uint8_t bytes[32] = EVENT "\5steer";
        size_t size = strlen((const char *)bytes);
        for (uint64_t id = party.ships[i].id; id; id >>= 7)
            bytes[size++] = (uint8_t)((id & 0x7f) | (id >> 7 ? 0x80 : 0));
        assert_ok(receive(guest, bytes, size + 1));
        party_run(1);
        assert_recorded(i == 1 ? "" : "steer(2)");
    }
}

PARTY_TEST(no_memory_is_kept_for_a_stranger_s_words) {
    struct guest *guest = guest_join(LINE_OWN);
    size_t bytes = 0;
    for (int round = 0; round < 300; round++) {
        const char *word = text_of("\10word%04d", round);
        assert_ok(receive_field(guest, "vote", "choice", DAVIT_KIND_TEXT, word, strlen(word)));
        party_run(1);
        assert_status(receive_field(guest, round % 2 ? "vote" : word + 1, word + 1, DAVIT_KIND_BOOL,
                                    BYTES("\1")),
                      DAVIT_UNKNOWN_NAME);
        guest_connect(guest);
        party_run(3);
        if (round == 10) bytes = fx.bytes;
    }
    ck_assert_uint_le(fx.bytes, bytes);
}
