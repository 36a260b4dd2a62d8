/* Events between a server and its clients. */
#include "party.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TEXT(key, text) DAVIT_VALUES(davit_value_text(key, text))

static davit_value heard[2];

static void keep_fields(davit_scope scope, const davit_event *event, void *user) {
    (void)scope, (void)user;
    heard[0] = davit_value_vec2(NULL, davit_values_vec2(event->payload, "to"));
    heard[1] = davit_value_actor(NULL, davit_values_actor(event->payload, "for"));
}

LINE_TEST(an_event_with_no_fields_goes_either_way) {
    file_write("plugins/bells/feature.json",
               json_of("{'name': 'bells', 'events': {'jump': {'from': 'client'}, 'toll': {'from': "
                       "'server', 'fields': {}}}}"));
    assert_ok(feature_start(party.server, "bells"));
    const struct guest *ada = guest_join(_i);
    hear(party.server, DAVIT_NO_ACTOR, "jump");
    hear(ada->world, DAVIT_NO_ACTOR, "toll");

    assert_ok(transmit(ada->world, 0, DAVIT_NO_ACTOR, "jump", NULL));
    party_settle();
    assert_ok(transmit(party.server, 0, DAVIT_NO_ACTOR, "toll", NULL));
    party_settle();

    assert_recorded("jump(1) a:toll");
    assert_fails(transmit(ada->world, 0, DAVIT_NO_ACTOR, "jump", TEXT("how", "high")),
                 DAVIT_UNKNOWN_NAME, "how");
}

LINE_TEST(a_server_learns_who_sent_an_event) {
    const struct guest *ada = guest_join(_i), *bram = guest_join(_i);
    hear(party.server, DAVIT_NO_ACTOR, "vote");

    assert_ok(transmit(bram->world, 0, DAVIT_NO_ACTOR, "vote", TEXT("choice", "aye")));
    assert_ok(transmit(bram->world, 0, DAVIT_NO_ACTOR, "vote", TEXT("choice", "nay")));
    party_settle();
    assert_ok(transmit(ada->world, 0, DAVIT_NO_ACTOR, "vote", NULL));
    party_settle();

    assert_recorded("vote(2)aye vote(2)nay vote(1)");
}

LINE_TEST(a_client_reaches_only_the_actors_that_it_controls) {
    party_give_ships();
    const struct guest *ada = guest_join(_i);
    guest_join(_i);
    assert_ok(
        davit_event_subscribe(party.server, party.ships[1], "steer", keep_fields, NULL, NULL));
    const davit_value *to = DAVIT_VALUES(davit_value_vec2("to", (davit_vec2){3, 4}));

    assert_ok(
        transmit(ada->world, 0, davit_client_mirror(ada->world, party.ships[1]), "steer", to));
    assert_fails(
        transmit(ada->world, 0, davit_client_mirror(ada->world, party.ships[2]), "steer", to),
        DAVIT_REFUSED, "does not control");
    party_settle();

    ck_assert_float_eq(heard[0].as.vec2.y, 4);
}

LINE_TEST(actors_in_a_payload_are_mapped_both_ways) {
    const davit_actor ship = spawn_in(party.server, "Ship");
    const struct guest *ada = guest_join(_i);
    const davit_actor mirror = davit_client_mirror(ada->world, ship);
    assert_ok(davit_event_subscribe(party.server, DAVIT_NO_ACTOR, "vote", keep_fields, NULL, NULL));
    assert_ok(davit_event_subscribe(ada->world, mirror, "cheer", keep_fields, NULL, NULL));

    assert_ok(transmit(ada->world, 0, DAVIT_NO_ACTOR, "vote",
                       DAVIT_VALUES(davit_value_actor("for", mirror))));
    party_settle();
    assert_that(davit_actor_equal(heard[1].as.actor, ship));

    assert_ok(
        transmit(party.server, 0, ship, "cheer", DAVIT_VALUES(davit_value_actor("for", ship))));
    party_settle();
    assert_that(davit_actor_equal(heard[1].as.actor, mirror));
}

LINE_TEST(a_server_sends_to_one_client_or_to_all) {
    const struct guest *ada = guest_join(_i), *bram = guest_join(_i);
    hear(ada->world, DAVIT_NO_ACTOR, "cheer");
    hear(bram->world, DAVIT_NO_ACTOR, "cheer");
    hear(party.server, DAVIT_NO_ACTOR, "cheer");

    assert_ok(transmit(party.server, 2, DAVIT_NO_ACTOR, "cheer", TEXT("words", "-you")));
    party_settle();
    assert_recorded("b:cheer-you");

    assert_ok(transmit(party.server, 0, DAVIT_NO_ACTOR, "cheer", TEXT("words", "-all")));
    party_settle();
    assert_that(record_count("a:cheer-all") == 1 && record_count("b:cheer-all") == 1);
    assert_lacks(record_text(), "server");
}

PARTY_TEST(what_the_server_would_not_take_is_refused_at_the_call) {
    struct guest *ada = guest_make(LINE_OWN);
    const davit_scope world = ada->world;
    const davit_actor none = DAVIT_NO_ACTOR;
    assert_ok(davit_experience_switch(world, "match"));
    party_settle();
    assert_fails(transmit(world, 0, none, "vote", NULL), DAVIT_ABSENT, "not joined");
    guest_connect(ada);
    party_settle();
    char *essay = memset(test_keep(calloc(9000, 1)), 'x', 8999);

    assert_fails(transmit(world, 0, none, "shout", NULL), DAVIT_UNKNOWN_NAME, "'shout'");
    assert_fails(transmit(world, 0, none, "cheer", NULL), DAVIT_WRONG_ROLE, "\"from\": \"client\"");
    assert_fails(transmit(world, 0, none, "vote", TEXT("bribe", "x")), DAVIT_UNKNOWN_NAME, "bribe");
    assert_fails(transmit(world, 0, none, "vote", TEXT("choice", essay)), DAVIT_LIMIT, "8192");
    assert_status(transmit(world, 0, none, "steer",
                           DAVIT_VALUES(davit_value_vec2("to", (davit_vec2){NAN, 0}))),
                  DAVIT_OUT_OF_RANGE);
    assert_fails(transmit(world, 1, none, "vote", NULL), DAVIT_INVALID, "cannot go to one");
    assert_fails(transmit(party.server, 7, none, "cheer", NULL), DAVIT_STALE, "connection 7");
    party_settle();
    assert_that(davit_client_has_joined(world));
}

PARTY_TEST(a_standalone_world_is_both_sides) {
    assert_ok(feature_start(fx.world, "ships"));
    hear(fx.world, DAVIT_NO_ACTOR, "vote");
    hear(fx.world, DAVIT_NO_ACTOR, "cheer");

    assert_ok(transmit(fx.world, 0, DAVIT_NO_ACTOR, "vote", NULL));
    assert_ok(transmit(fx.world, 0, DAVIT_NO_ACTOR, "cheer", NULL));
    assert_recorded("");
    frames_run(1);

    assert_recorded("vote(0) main:cheer");
}

static davit_status cheer_and_fail(davit_scope feature) {
    assert_ok(transmit(feature, 0, DAVIT_NO_ACTOR, "cheer", NULL));
    return davit_fail(feature, "as planned");
}

PARTY_TEST(a_failed_change_sends_nothing) {
    const struct guest *ada = guest_join(LINE_OWN);
    const size_t packets = ada->packets;
    feature_add("{'name': 'rash', 'requires': ['ships']}", PLUGIN(.on_activate = cheer_and_fail));

    assert_status(feature_start(party.server, "rash"), DAVIT_FAILED);
    test_error_scope = fx.game;
    party_settle();

    ck_assert_uint_eq(ada->packets, packets);
}

PARTY_TEST(an_event_that_a_change_has_overtaken_is_passed_over) {
    party_give_ships();
    const struct guest *ada = guest_join(LINE_OWN);
    hear(party.server, DAVIT_NO_ACTOR, "vote");
    assert_ok(
        transmit(ada->world, 0, davit_client_mirror(ada->world, party.ships[1]), "steer", NULL));
    assert_ok(transmit(ada->world, 0, DAVIT_NO_ACTOR, "vote", NULL));

    party_switch(NULL);
    party_settle();

    assert_recorded("");
    assert_that(davit_client_has_joined(ada->world));
}

static void declare_wave(const char *feature, const char *fields) {
    file_write(
        text_of("plugins/%s/feature.json", feature),
        json_of(text_of("{'name': '%s', 'events': {'wave': {'from': 'client', 'fields': {%s}}}}",
                        feature, fields)));
}

PARTY_TEST(an_event_whose_declaration_changes_on_the_way_drops_nobody) {
    declare_wave("flags", "'choice': 'text'");
    party_switch("gala");
    const struct guest *ada = guest_join(LINE_LOOPBACK);
    hear(party.server, DAVIT_NO_ACTOR, "wave");
    assert_ok(transmit(ada->world, 0, DAVIT_NO_ACTOR, "wave", TEXT("choice", "aye")));
    declare_wave("flags", "'choice': 'i32'");

    assert_ok(davit_feature_reload(party.server, "flags"));
    assert_ok(davit_host_settle(fx.host, FRAME_DT));
    party_settle();

    assert_recorded("");
    assert_that(davit_client_has_joined(ada->world));
}

PARTY_TEST(of_several_declarations_one_that_has_the_fields_counts) {
    declare_wave("bunting", "'height': 'f32'");
    declare_wave("flags", "'choice': 'text'");
    party_switch("gala");
    assert_ok(feature_start(party.server, "bunting"));
    const struct guest *ada = guest_join(LINE_OWN);
    hear(party.server, DAVIT_NO_ACTOR, "wave");

    assert_ok(transmit(ada->world, 0, DAVIT_NO_ACTOR, "wave", TEXT("choice", "aye")));
    party_settle();

    assert_recorded("wave(1)aye");
}
