/* A connection is a scope. */
#include "party.h"

static bool controls(const struct guest *guest, davit_actor original) {
    return davit_fact_holds(guest->world, davit_client_mirror(guest->world, original),
                            DAVIT_CONTROLLED);
}

LINE_TEST(what_was_made_for_a_player_goes_when_they_leave) {
    party_give_ships();
    struct guest *ada = guest_join(_i);
    const uint64_t ledger = ledger_count(party.server), hash = state_hash(party.server);
    struct guest *bram = guest_join(_i);
    ck_assert_uint_eq(ship_count(ada->world), 2);

    guest_leave(bram);

    ck_assert_uint_eq(ledger_count(party.server), ledger);
    ck_assert_uint_eq(state_hash(party.server), hash);
    ck_assert_uint_eq(ship_count(ada->world), 1);
    ck_assert_uint_eq(ship_count(bram->world), 0);
    ck_assert_int_eq(bram->endings_at_server, _i == LINE_OWN);
}

PARTY_TEST(what_a_player_said_last_is_heard_before_they_leave) {
    party_give_ships();
    const struct guest *ada = guest_join(LINE_OWN);
    hear(party.server, party.ships[1], "steer");
    assert_ok(
        transmit(ada->world, 0, davit_client_mirror(ada->world, party.ships[1]), "steer", NULL));
    assert_ok(davit_host_tick(ada->fixture.host, FRAME_DT));

    assert_ok(davit_server_disconnect(party.server, ada->at_server));
    test_error_scope = party.server;
    assert_fails(davit_server_receive(party.server, ada->at_server, "", 0), DAVIT_STALE,
                 "has gone");
    frames_run(1);

    assert_recorded("steer(1)");
    ck_assert_uint_eq(ship_count(party.server), 0);
    ck_assert_int_eq(ada->endings_at_server, 1);
    assert_fails(davit_server_disconnect(party.server, ada->at_server), DAVIT_STALE, "has ended");
}

LINE_TEST(each_client_knows_which_actors_are_its_own) {
    party_give_ships();
    const struct guest *ada = guest_join(_i), *bram = guest_join(_i);

    assert_that(controls(ada, party.ships[1]) && !controls(ada, party.ships[2]));
    assert_that(controls(bram, party.ships[2]) && !controls(bram, party.ships[1]));
    assert_that(!davit_fact_holds(party.server, party.ships[1], DAVIT_CONTROLLED));
}

LINE_TEST(a_handler_meets_those_who_came_before_it_and_takes_all_back) {
    const struct guest *ada = guest_join(_i);
    const uint64_t ledger = ledger_count(party.server);
    const davit_entry handler = party_give_ships();
    party_settle();
    assert_that(controls(ada, party.ships[1]));

    assert_ok(davit_entry_release(party.server, handler));
    party_settle();

    ck_assert_uint_eq(ship_count(ada->world), 0);
    ck_assert_uint_eq(ledger_count(party.server), ledger);
}

LINE_TEST(control_ends_with_its_entry) {
    const struct guest *ada = guest_join(_i);
    const davit_actor ship = spawn_in(party.server, "Ship");
    davit_entry control;
    assert_ok(davit_connection_control(party.server, 1, ship, &control));
    party_settle();
    assert_that(controls(ada, ship));

    assert_ok(davit_entry_release(party.server, control));
    party_settle();

    assert_that(!controls(ada, ship));
    assert_fails(davit_connection_control(party.server, 2, ship, NULL), DAVIT_STALE,
                 "connection 2");
    assert_fails(davit_connection_control(party.server, 1, spawn_in(party.server, "Buoy"), NULL),
                 DAVIT_INVALID, "not replicated");
}

LINE_TEST(a_client_that_only_watches_does_not_join) {
    party.flags = 0;
    party_give_ships();
    spawn_in(party.server, "Ship");
    const struct guest *ada = guest_join(_i);
    hear(party.server, DAVIT_NO_ACTOR, "vote");

    assert_ok(transmit(ada->world, 0, DAVIT_NO_ACTOR, "vote", NULL));
    party_settle();

    ck_assert_uint_eq(ship_count(ada->world), 1);
    assert_recorded("");
    test_error_scope = fx.game;
    assert_fails(davit_connection_control(party.server, 1, spawn_in(party.server, "Ship"), NULL),
                 DAVIT_WRONG_ROLE, "only watches");
}

LINE_TEST(a_number_is_not_used_again) {
    party_give_ships();
    struct guest *ada = guest_join(_i);
    guest_leave(ada);

    guest_connect(ada);
    PARTY_AWAIT(ship_count(ada->world));

    assert_that(controls(ada, party.ships[2]));
}

LINE_TEST(after_a_load_each_player_joins_anew) {
    party_give_ships();
    struct guest *ada = guest_join(_i), *bram = guest_join(_i);
    const char *path = temp_path("match.save");
    assert_ok(davit_world_save(party.server, DAVIT_DESC(davit_save_desc, .path = path)));
    guest_leave(ada);
    const uint64_t ledger = ledger_count(party.server);

    assert_ok(davit_world_load(party.server, DAVIT_DESC(davit_load_desc, .path = path)));
    ck_assert_uint_eq(ship_count(party.server), 0);
    party_settle();

    ck_assert_uint_eq(ship_count(bram->world), 1);
    assert_that(controls(bram, party.ships[2]));
    ck_assert_uint_eq(ledger_count(party.server), ledger);
}

static davit_status refuse_player(davit_scope player, uint64_t connection, void *user) {
    (void)connection, (void)user;
    spawn_in(player, "Ship");
    return davit_fail(player, "no room");
}

PARTY_TEST(a_handler_that_fails_leaves_nothing_and_is_not_asked_again) {
    assert_ok(davit_connection_on_join(party.server, refuse_player, NULL, NULL));

    guest_join(LINE_OWN);

    ck_assert_uint_eq(ship_count(party.server), 0);
    assert_contains(fx.log, "a handler failed for the connection 1: no room");
    ck_assert_int_eq(fx.errors, 1);
}

static davit_status throw_out(davit_scope player, uint64_t connection, void *guest) {
    (void)connection;
    spawn_in(player, "Ship");
    return davit_entry_release(party.server, ((struct guest *)guest)->at_server);
}

PARTY_TEST_EACH(a_handler_may_end_the_connection, 2) {
    struct guest *ada = guest_make(_i ? LINE_LOOPBACK : LINE_OWN);
    assert_ok(davit_connection_on_join(party.server, throw_out, ada, NULL));
    party_give_ships();

    guest_connect(ada);
    party_settle();

    ck_assert_uint_eq(ship_count(party.server), 0);
    ck_assert_uint_eq(davit_server_number(party.server, ada->at_server), 0);
}
