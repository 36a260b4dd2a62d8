/* What each side finds to have changed, and what it leaves alone. */
#include "fleet.h"

#include "api/checks.h"
#include "replication/replicator.h"

#define FLEET_TEST(name) TEST_DEFINE(name, 1, fleet_start)

static int changes;

static void count_change(const davit_lifecycle *event) {
    (void)event;
    changes++;
}

static struct hull *hull_of(davit_scope world, davit_actor actor) {
    return part_of(world, actor, "Hull");
}

static struct cabin *cabin_of(davit_scope world, davit_actor actor) {
    return part_of(world, actor, "Cabin");
}

static uint32_t due_count(davit_scope world) {
    return scope_origin(world)->world->replicator->snapshot.due.count;
}

FLEET_TEST(a_raw_write_is_found_in_any_row_of_any_page) {
    enum { SHIPS = 1100, A_FRAME = 100, STEP = 37 };
    static davit_actor ships[SHIPS];
    for (int i = 0; i < SHIPS; i++) {
        ships[i] = spawn_in(server, "Ship");
        if (i % A_FRAME == A_FRAME - 1) pair_run(1);
    }
    fleet_changed = count_change;

    for (int first = 0; first < STEP; first++) {
        for (int i = first; i < SHIPS; i += STEP) hull_of(server, ships[i])->parts[i % 4] = 1;
        pair_run(1);
    }

    ck_assert_int_eq(changes, SHIPS);
    for (int i = 0; i < SHIPS; i++) assert_that(hull_of(client, mirror_of(ships[i]))->parts[i % 4]);
}

static void put_back(const davit_lifecycle *event) {
    ((struct hull *)event->component)->parts[0] = 0;
}

FLEET_TEST(a_client_s_write_of_the_value_before_is_overruled_too) {
    davit_actor ship = spawn_in(server, "Ship");
    pair_run(3);
    hull_of(server, ship)->parts[0] = 1;
    fleet_changed = put_back;
    pair_run(1);
    ck_assert_int_eq(hull_of(client, mirror_of(ship))->parts[0], 0);

    fleet_changed = count_change;
    pair_run(3);

    ck_assert_int_eq(hull_of(client, mirror_of(ship))->parts[0], 1);
    ck_assert_int_eq(changes, 1);
}

FLEET_TEST(a_field_follows_the_mirror_of_the_actor_that_it_names) {
    davit_actor ship = spawn_in(server, "Ship");
    davit_actor raft = spawn_in(server, "Raft");
    cabin_of(server, ship)->escort = raft;
    pair_run(3);

    assert_ok(davit_feature_deactivate(client, "rafts"));
    pair_run(1);
    assert_same(cabin_of(client, mirror_of(ship))->escort, DAVIT_NO_ACTOR);
    activate(client, "rafts");
    pair_run(1);

    assert_same(cabin_of(client, mirror_of(ship))->escort, mirror_of(raft));
}

FLEET_TEST(the_end_of_a_root_that_is_not_replicated_is_seen) {
    davit_actor owner = spawn_in(server, "Ship");
    davit_actor ship = spawn_in(server, "Ship");
    davit_actor buoy = spawn_in(server, "Buoy");
    davit_actor flagship = spawn_in(server, "Ship");
    assert_ok(davit_owner_set(server, ship, owner));
    assert_ok(davit_root_set(server, ship, buoy));
    pair_run(3);

    assert_ok(davit_actor_destroy(server, buoy));
    pair_run(1);
    assert_same(davit_root_get(client, mirror_of(ship)), mirror_of(owner));
    assert_ok(davit_root_set(server, owner, flagship));
    pair_run(1);

    assert_same(davit_root_get(client, mirror_of(ship)), mirror_of(flagship));
}

FLEET_TEST(nothing_stays_due_in_an_idle_world) {
    davit_actor owner = spawn_in(server, "Ship");
    davit_actor ship = spawn_in(server, "Ship");
    assert_ok(davit_owner_set(server, ship, owner));
    assert_ok(davit_root_set(server, ship, owner));
    assert_ok(davit_fact_state(server, ship, "armed", NULL));
    field_put(server, ship, "Cabin.crew",
              davit_value_list(NULL, DAVIT_VALUES(davit_value_actor(NULL, owner))));
    pair_run(3);
    size_t allocations = fx.allocations + far.allocations;

    /* Going over the list, on either side, would take memory. */
    cabin_of(server, ship)->secret++;
    cabin_of(client, mirror_of(ship))->secret++;
    pair_run(2);

    ck_assert_uint_eq(due_count(server) + due_count(client), 0);
    ck_assert_uint_eq(fx.allocations + far.allocations, allocations);
}
