/* Spawning and destroying many actors in one call. */
#include "crowd.h"

static struct amount *amounts(void) {
    static struct amount all[CROWD];
    for (int i = 0; i < CROWD; i++) all[i].value = i;
    return all;
}

static davit_status spawn_fuelled(davit_scope scope, davit_spawn_desc desc, davit_actor *actors) {
    desc.of = class_named("Cart");
    desc.components = DAVIT_VALUES(COMPONENT("Plating", NUMBER("thickness", 7)));
    return davit_actor_spawn_many(
        scope, desc, DAVIT_ARRAYS(DAVIT_ARRAY(type_named("Fuel"), amounts())), actors, CROWD);
}

/* Into an empty table, into one with holes, and under an owner. */
YARD_TEST_EACH(many_actors_are_as_if_they_had_been_spawned_one_by_one, 3) {
    static davit_actor actors[CROWD];
    REQUEST(fx.world, .class_name = "Cart", .type = "Plating");
    davit_actor owner = _i == 2 ? spawn("Crate", "owner") : DAVIT_NO_ACTOR;
    const davit_actor *older = spawn_crowd(fx.world, "Cart", 300);
    for (int i = 0; i < 300; i += _i == 1 ? 3 : 300) destroy(older[i]);
    uint64_t before = state_hash(fx.world);
    davit_scope singly = scope_in(fx.world);
    for (int i = 0; i < CROWD; i++)
        SPAWN(singly, "Cart", NULL, .owner = owner,
              .components = DAVIT_VALUES(COMPONENT("Fuel", NUMBER("litres", i)),
                                         COMPONENT("Plating", NUMBER("thickness", 7))));
    uint64_t expected = state_hash(fx.world);
    assert_ok(davit_scope_close(singly));
    davit_scope scope = scope_in(fx.world);

    assert_ok(spawn_fuelled(scope, (davit_spawn_desc){.owner = owner}, actors));

    ck_assert_uint_eq(state_hash(fx.world), expected);
    ck_assert_uint_eq(ledger_count(scope), CROWD);
    for (int i = 0; i < CROWD; i++) assert_that(number_of(actors[i], "Fuel.litres") == i);
    assert_ok(davit_scope_close(scope));
    ck_assert_uint_eq(state_hash(fx.world), before);
}

static davit_actor trio[3];

static davit_status end_the_next(UNUSED davit_scope scope, davit_actor actor, UNUSED void *user) {
    record("%g", number_of(actor, "Fuel.litres"));
    if (davit_actor_equal(actor, trio[0])) destroy(trio[1]);
    return DAVIT_OK;
}

YARD_TEST(they_start_in_turn_with_their_values_and_one_may_end_another_first) {
    HANDLER(fx.world, "h", .class_name = "Cart", .attach = end_the_next);

    assert_ok(davit_actor_spawn_many(fx.world, (davit_spawn_desc){.of = class_named("Cart")},
                                     DAVIT_ARRAYS(DAVIT_ARRAY(type_named("Fuel"), amounts())), trio,
                                     3));

    assert_recorded("0 2");
    assert_that(alive(trio[0]) && !alive(trio[1]) && alive(trio[2]));
}

YARD_TEST(a_bad_spawn_of_many_names_its_cause_and_makes_none) {
    const davit_spawn_desc cart = {.of = class_named("Cart")};
    const davit_type fuel = type_named("Fuel");
    const float singles[3] = {0};

    assert_fails(
        davit_actor_spawn_many(fx.world, cart, DAVIT_ARRAYS(DAVIT_ARRAY(fuel, singles)), trio, 3),
        DAVIT_SIZE_MISMATCH, "has 8 bytes");
    assert_fails(davit_actor_spawn_many(fx.world, cart, DAVIT_ARRAYS({8, NULL, fuel}), trio, 3),
                 DAVIT_INVALID, "items");
    assert_fails(davit_actor_spawn_many(fx.world, cart,
                                        DAVIT_ARRAYS(DAVIT_ARRAY(type_named("Lamp"), amounts())),
                                        trio, 3),
                 DAVIT_ABSENT, "this Cart has no Lamp");
    assert_fails(davit_actor_spawn_many(fx.world, cart, NULL, NULL, SIZE_MAX), DAVIT_LIMIT,
                 "limit");
    assert_ok(davit_actor_spawn_many(fx.world, cart, NULL, NULL, 0));

    ck_assert_uint_eq(count_with("Fuel"), 0);
    ck_assert_uint_eq(trio[0].id, 0);
}

YARD_TEST(a_spawn_of_many_that_runs_out_of_memory_makes_none_and_starts_none) {
    static davit_actor actors[CROWD];
    REQUEST(fx.world, .class_name = "Cart", .type = "Plating");
    REQUEST(fx.world, .class_name = "Cart", .type = "Lamp");
    davit_scope scope = scope_in(fx.world);
    int failures = 0;

    for (size_t nth = 1;; nth += 2, failures++) {
        memory_refuse(&fx, nth, true);
        davit_status status = spawn_fuelled(scope, (davit_spawn_desc){0}, actors);
        memory_allow(&fx);
        if (!status) break;
        ck_assert_int_eq(status, DAVIT_NO_MEMORY);
        ck_assert_uint_eq(count_with("Fuel") + ledger_count(scope) + actors[0].id, 0);
        assert_recorded("");
    }

    ck_assert_int_gt(failures, 3);
    ck_assert_uint_eq(count_with("Lamp"), CROWD);
}

YARD_TEST(destroying_many_passes_over_the_dead_and_frees_their_rows) {
    davit_scope scope = scope_in(fx.world);
    davit_actor *actors = spawn_crowd(scope, "Cart", CROWD);
    davit_actor spared = actors[70];
    actors[70] = DAVIT_NO_ACTOR;
    state(fx.world, actors[5], "crewed");
    destroy(actors[6]);

    assert_ok(davit_actor_destroy_many(fx.world, actors, CROWD));
    assert_ok(davit_actor_destroy_many(fx.world, actors, CROWD));

    assert_that(alive(spared) && !alive(actors[0]) && !has(actors[CROWD - 1], "Fuel"));
    ck_assert_uint_eq(count_with("Fuel"), 1);
    ck_assert_uint_eq(ledger_count(scope), 1);
    size_t bytes = fx.bytes;
    spawn_crowd(scope, "Cart", CROWD - 1);
    ck_assert_uint_eq(fx.bytes, bytes);
    assert_ok(davit_scope_close(scope));
    ck_assert_uint_eq(count_with("Fuel"), 0);
}

YARD_TEST(many_end_in_turn_with_their_callbacks_or_at_the_unlock) {
    REQUEST(fx.world, .class_name = "Crate", .type = "Lamp");
    const davit_actor actors[] = {spawn("Crate", "a"), spawn("Cart", "b"), spawn("Crate", "c")};
    record_clear();

    assert_ok(davit_world_lock(fx.world));
    assert_ok(davit_actor_destroy_many(fx.world, actors, 2));
    assert_that(!alive(actors[1]) && has(actors[1], "Fuel"));
    assert_recorded("");
    assert_ok(davit_world_unlock(fx.world));
    assert_ok(davit_actor_destroy_many(fx.world, actors, 3));

    ck_assert_uint_eq(count_with("Lamp"), 0);
    ck_assert_int_eq(record_count("-Lamp:c"), 1);
}

YARD_TEST(none_is_destroyed_if_one_may_not_be) {
    davit_scope other = world_named("other");
    davit_actor actors[] = {spawn("Cart", "a"), davit_world_anchor(fx.world)};

    assert_fails(davit_actor_destroy_many(fx.world, actors, 2), DAVIT_INVALID, "anchor");
    actors[1] = spawn_in(other, "Cart");
    assert_fails(davit_actor_destroy_many(fx.world, actors, 2), DAVIT_INVALID,
                 "in the world 'other'");
    assert_fails(davit_actor_destroy_many(fx.world, NULL, 2), DAVIT_INVALID,
                 "davit_actor_destroy_many: `actors` is NULL");

    assert_that(alive(actors[0]) && alive(actors[1]));
}
