/* Running out of memory at each allocation of either side. */
#include "party.h"

static bool sees_all(davit_scope scope, uint64_t connection, davit_actor ship, void *user) {
    (void)connection, (void)user;
    return *points_of(scope, ship) != 1;
}

static void play(const struct guest *guest, davit_actor ship, int round) {
    *points_of(party.server, ship) = round % 3;
    (void)davit_setting_write(party.server, "motto", davit_value_text(NULL, text_of("%d", round)));
    (void)transmit(party.server, 0, DAVIT_NO_ACTOR, "cheer",
                   DAVIT_VALUES(davit_value_text("words", "hip")));
    (void)transmit(guest->world, 0, DAVIT_NO_ACTOR, "vote",
                   DAVIT_VALUES(davit_value_text("choice", "aye")));
    (void)davit_host_tick(fx.host, FRAME_DT);
    (void)davit_host_tick(guest->fixture.host, FRAME_DT);
}

PARTY_TEST_EACH(the_sides_agree_again_once_there_is_memory, 2) {
    party.flags = DAVIT_CONNECTION_ALL & ~DAVIT_CONNECTION_STRICT;
    assert_ok(davit_connection_view(party.server, "Ship", sees_all, NULL, NULL));
    const davit_actor ship = spawn_in(party.server, "Ship");
    party_give_ships();
    struct guest *guest = guest_join(LINE_OWN);
    struct fixture *starved = _i ? &guest->fixture : &fx;
    size_t nth = 0;
    for (bool was_refused = true; was_refused;) {
        memory_refuse(starved, ++nth, false);
        const size_t refusals = starved->refusals;
        for (int round = 0; round < 3; round++) play(guest, ship, round);
        was_refused = starved->refusals > refusals;
        memory_allow(starved);
        log_clear(starved);
        party_settle();

        assert_that(ship_count(guest->world) == 2);
        assert_that(*points_of(guest->world, davit_client_mirror(guest->world, ship)) == 2);
        assert_that(davit_fact_holds(
            guest->world, davit_client_mirror(guest->world, party.ships[1]), DAVIT_CONTROLLED));
        ck_assert_str_eq(davit_setting_text(guest->world, "motto", ""),
                         davit_setting_text(party.server, "motto", ""));
    }
    ck_assert_uint_gt(nth, 5);
}
