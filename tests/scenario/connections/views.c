/* Which actors a connection sees. */
#include "party.h"

#include "base/hash.h"

/* Hull.points has a bit for each connection that does not see the ship. */
static bool sees_by_points(davit_scope scope, uint64_t connection, davit_actor ship, void *user) {
    (void)user;
    return !((uint32_t)*points_of(scope, ship) >> connection & 1U);
}

static davit_entry filter_add(void) {
    davit_entry entry;
    assert_ok(davit_connection_view(party.server, "Ship", sees_by_points, NULL, &entry));
    return entry;
}

LINE_TEST(an_actor_that_leaves_a_view_ends_there_and_returns_whole) {
    filter_add();
    const davit_actor ship = spawn_in(party.server, "Ship"), boat = spawn_in(party.server, "Ship");
    assert_ok(davit_owner_set(party.server, boat, ship));
    const struct guest *ada = guest_join(_i), *bram = guest_join(_i);

    *points_of(party.server, ship) = 1 << 1;
    party_settle();
    assert_that(ship_count(ada->world) == 0 && ship_count(bram->world) == 2);

    *points_of(party.server, boat) = 800;
    assert_ok(davit_tag_add(party.server, boat, "tender", NULL));
    party_settle();
    *points_of(party.server, ship) = 0;
    party_settle();

    const davit_actor mirror = davit_client_mirror(ada->world, boat);
    ck_assert_int_eq(*points_of(ada->world, mirror), 800);
    assert_that(davit_tag_holds(ada->world, mirror, "tender"));
    assert_that(davit_actor_equal(davit_owner_get(ada->world, mirror),
                                  davit_client_mirror(ada->world, ship)));
}

PARTY_TEST(a_client_hears_nothing_of_what_it_does_not_see) {
    const davit_entry filter = filter_add();
    const struct guest *ada = guest_join(LINE_OWN);
    const size_t packets = ada->packets;

    const davit_actor ship = spawn_in(party.server, "Ship");
    *points_of(party.server, ship) = 1 << 1;
    party_settle();
    *points_of(party.server, ship) += 64;
    assert_ok(transmit(party.server, 0, ship, "cheer", NULL));
    party_settle();
    ck_assert_uint_eq(ada->packets, packets);

    assert_ok(davit_entry_release(party.server, filter));
    party_settle();
    ck_assert_uint_eq(ship_count(ada->world), 1);
}

enum { FLEET = 24, STEPS = 150 };

static bool should_see(uint64_t connection, davit_actor ship) {
    const davit_actor anchor = davit_world_anchor(party.server);
    for (; ship.id && !davit_actor_equal(ship, anchor);
         ship = davit_owner_get(party.server, ship)) {
        if (!sees_by_points(party.server, connection, ship, NULL)) return false;
    }
    return true;
}

static void fleet_stir(davit_actor *fleet, uint64_t *random) {
    davit_actor *ship = &fleet[random_next(random) % FLEET];
    const davit_actor other = fleet[random_next(random) % FLEET];
    const uint64_t choice = random_next(random) % 8;
    if (!davit_actor_is_alive(party.server, *ship))
        *ship = spawn_in(party.server, "Ship");
    else if (choice == 0)
        assert_ok(davit_actor_destroy(party.server, *ship));
    else if (choice == 1)
        (void)davit_owner_set(party.server, *ship, other);
    else
        *points_of(party.server, *ship) =
            (int32_t)(random_next(random) & random_next(random) & 0xff);
}

static void fleet_compare(const davit_actor *fleet, const struct guest *guest) {
    const uint64_t connection = davit_server_number(party.server, guest->at_server);
    size_t seen = 0;
    for (const davit_actor *ship = fleet; ship < fleet + FLEET; ship++) {
        if (!davit_actor_is_alive(party.server, *ship) || !should_see(connection, *ship)) continue;
        seen++;
        assert_that(*points_of(guest->world, davit_client_mirror(guest->world, *ship)) ==
                    *points_of(party.server, *ship));
    }
    assert_that(ship_count(guest->world) == seen);
}

PARTY_TEST_EACH(each_client_has_just_what_the_filter_says_whatever_happens, 8) {
    uint64_t random = (uint64_t)_i;
    davit_actor fleet[FLEET] = {0};
    filter_add();
    for (int step = 0; step < STEPS; step++) {
        if (step % (STEPS / 3) == 0) guest_join(LINE_OWN);
        for (uint64_t left = random_next(&random) % 8; left; left--) fleet_stir(fleet, &random);
        party_run(1);
        for (int i = 0; i < party.count; i++) fleet_compare(fleet, &party.guests[i]);
    }
}

PARTY_TEST(an_event_for_an_actor_that_has_left_the_view_is_passed_over) {
    filter_add();
    party_give_ships();
    const struct guest *ada = guest_join(LINE_OWN);
    hear(party.server, party.ships[1], "steer");
    assert_ok(
        transmit(ada->world, 0, davit_client_mirror(ada->world, party.ships[1]), "steer", NULL));
    assert_ok(davit_frame_begin(party.server, FRAME_DT));
    *points_of(party.server, party.ships[1]) = 1 << 1;
    assert_ok(davit_host_tick(ada->fixture.host, FRAME_DT));

    assert_ok(davit_frame_end(party.server));
    party_settle();

    assert_recorded("");
}
