/* What the two sides have to agree on. */
#include "party.h"

#include <stdlib.h>
#include <string.h>

static void await_refusal(const struct guest *guest, const char *cause) {
    PARTY_AWAIT(guest->ending);
    party_settle();
    assert_contains(guest->cause, cause);
    assert_that(!davit_client_has_joined(guest->world));
    ck_assert_uint_eq(ship_count(guest->world), 0);
}

FAR_TEST(another_version_is_refused_with_both_named) {
    party_give_ships();
    party_switch("gala");
    const struct guest *ada = guest_join(_i);
    struct guest *bram = guest_make(_i);
    guest_write_feature(bram, "flags", "'version': '9.0.0'");

    guest_connect(bram);
    await_refusal(bram, "the feature 'flags' is version 1.0.0 on the server, and 9.0.0 here");

    ck_assert_int_eq(bram->ending, DAVIT_WRONG_VERSION);
    ck_assert_uint_eq(ship_count(ada->world), 1);
    assert_that(!party.ships[2].id);
    if (_i == LINE_UDP) assert_contains(fx.log, "client 2 is dropped: its 'flags' does not match");
}

PARTY_TEST_EACH(another_layout_is_refused, 3) {
    static const char *const layouts[] = {
        "'components': {'Flag': {'height': {'type': 'f32', 'replicated': true}}}",
        "'classes': {'Pole': {'replicated': true}}", "'events': {'wave': {'from': 'client'}}"};
    party_switch("gala");
    struct guest *ada = guest_make(LINE_OWN);
    guest_write_feature(ada, "flags", text_of("'version': '1.0.0', %s", layouts[_i]));

    guest_connect(ada);

    await_refusal(ada, "'flags' is version 1.0.0 on the server and 1.0.0 here, but its replicated");
}

PARTY_TEST(what_is_not_replicated_may_differ) {
    party_switch("gala");
    struct guest *ada = guest_make(LINE_OWN);
    guest_write_feature(ada, "flags",
                        "'version': '1.0.0', 'components': {'Flag': {'height': {'type': 'f32'}}}");

    guest_connect(ada);
    party_settle();

    assert_that(davit_client_has_joined(ada->world));
}

FAR_TEST(a_client_that_is_not_strict_logs_it_once_and_goes_on) {
    party.flags = 0;
    party_switch("gala");
    spawn_in(party.server, "Ship");
    struct guest *ada = guest_make(_i);
    guest_write_feature(ada, "flags", "'version': '9.0.0'");

    guest_connect(ada);
    PARTY_AWAIT(ship_count(ada->world));
    assert_ok(davit_feature_reload(party.server, "ships"));
    party_settle();

    assert_contains(ada->fixture.log, "'flags' is version 1.0.0 on the server, and 9.0.0 here");
    ck_assert_int_eq(ada->fixture.warnings, 1);
}

FAR_TEST(it_is_checked_again_at_a_switch) {
    party_give_ships();
    struct guest *ada = guest_join(_i);
    guest_write_feature(ada, "flags", "'version': '9.0.0'");

    party_switch("gala");

    await_refusal(ada, "'flags' is version 1.0.0 on the server, and 9.0.0 here");
    ck_assert_uint_eq(ship_count(party.server), 0);
}

PARTY_TEST_EACH(it_is_checked_again_when_either_side_reloads, 2) {
    party_switch("gala");
    const struct guest *ada = guest_join(LINE_OWN);
    file_write("plugins/flags/feature.json", json_of("{'name': 'flags', 'version': '1.1.0'}"));

    assert_ok(davit_feature_reload(_i ? ada->world : party.server, "flags"));

    await_refusal(ada, _i ? "1.0.0 on the server, and 1.1.0 here"
                          : "1.1.0 on the server, and 1.0.0 here");
}

FAR_TEST(a_client_that_cannot_run_the_experience_says_why) {
    party_switch("gala");
    struct guest *ada = guest_make(_i);
    guest_write_feature(ada, "flags", "'requires': ['poles']");

    guest_connect(ada);

    await_refusal(ada, "the server's experience 'gala' does not load here");
    assert_contains(ada->cause, "poles");
}

static bool send_as_another_release(void *user, const void *packet, size_t size) {
    char *copy = memcpy(test_keep(malloc(size)), packet, size);
    char *version = memmem(copy, size, DAVIT_VERSION, strlen(DAVIT_VERSION));
    if (version) *version = '9';
    return davit_client_receive(((struct guest *)user)->world, copy, size) == DAVIT_OK;
}

PARTY_TEST(another_release_is_refused_with_both_named) {
    party_switch(NULL);
    struct guest *ada = guest_make(LINE_OWN);
    guest_connect(ada);
    assert_ok(davit_entry_release(party.server, ada->at_server));

    assert_ok(davit_server_connect(
        party.server,
        DAVIT_DESC(davit_connection_desc, .send = send_as_another_release, .user = ada),
        &ada->at_server));

    await_refusal(ada, text_of("the server runs davit 9%s, and this is davit %s", &DAVIT_VERSION[1],
                               DAVIT_VERSION));
}
