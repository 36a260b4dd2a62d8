/* The state hash, and each world's generator. */
#include "yard.h"

static void gamble(const davit_batch *batch) {
    struct amount *fuel = batch->columns[0];
    for (uint32_t i = 0; i < batch->count; i++) {
        uint64_t draw = davit_world_random(batch->scope);
        fuel[i].value += (double)(draw % 100);
        if (draw % 7 == 0) spawn("Truck", NULL);
        if (draw % 11 == 0) destroy(batch->actors[i]);
    }
}

static uint64_t hash_after_play(uint64_t seed) {
    fixture_open(&fx, &(davit_host_desc){.seed = seed});
    yard_define();
    for (int i = 0; i < 20; i++) spawn("Cart", NULL);
    davit_tick_desc tick = {.types = DAVIT_NAMES("Fuel"), .run = gamble};
    assert_ok(davit_tick_add(fx.world, tick, NULL));
    frames_run(30);
    uint64_t hash = state_hash(fx.world);
    fixture_close(&fx);
    return hash;
}

TEST(the_same_seed_and_inputs_give_the_same_hash) {
    uint64_t first = hash_after_play(1);

    ck_assert_uint_eq(hash_after_play(1), first);
    ck_assert_uint_ne(hash_after_play(2), first);
}

WORLD_TEST(each_world_draws_from_a_generator_of_its_own) {
    davit_scope twin = world_named("twin");
    davit_scope seeded;
    assert_ok(
        davit_world_create(fx.host, DAVIT_DESC(davit_world_desc, .name = "s", .seed = 9), &seeded));

    uint64_t first = davit_world_random(fx.world);

    ck_assert_uint_ne(davit_world_random(fx.world), first);
    ck_assert_uint_ne(davit_world_random(seeded), first);
    ck_assert_uint_eq(davit_world_random(twin), first);
}

YARD_TEST(the_hash_does_not_depend_on_handles_or_on_the_order_of_arrival) {
    davit_scope other = world_named("other");
    REQUEST(fx.world, .class_name = "Cart", .type = "Plating");
    state(fx.world, spawn("Cart", "a"), "crewed");
    spawn("Crate", "b");

    assert_ok(davit_actor_destroy(other, SPAWN(other, "Cart", "gone", .flags = 0)));
    SPAWN(other, "Crate", "b", .flags = 0);
    davit_actor cart = SPAWN(other, "Cart", "a", .flags = 0);
    state(other, cart, "CREWED");
    state(scope_in(other), cart, "crewed");
    REQUEST(other, .actor = cart, .type = "Plating");

    ck_assert_uint_eq(state_hash(other), state_hash(fx.world));
}

static void assert_hash_is_new(void) {
    const char *hash = text_of("%llx", (unsigned long long)state_hash(fx.world));
    ck_assert_int_eq(record_count(hash), 0);
    record("%s", hash);
}

YARD_TEST(the_hash_covers_actors_fields_facts_tags_hierarchy_and_settings) {
    assert_hash_is_new();
    davit_actor cart = spawn("Cart", "a");
    assert_hash_is_new();
    davit_actor crate = spawn("Crate", "b");
    assert_hash_is_new();
    number_set(cart, "Fuel.litres", 11);
    assert_hash_is_new();
    state(fx.world, cart, "red");
    assert_hash_is_new();
    assert_ok(davit_tag_add(fx.world, cart, "red", NULL));
    assert_hash_is_new();
    assert_ok(davit_owner_set(fx.world, cart, crate));
    assert_hash_is_new();
    assert_ok(davit_root_set(fx.world, cart, crate));
    assert_hash_is_new();
    assert_ok(davit_vote_cast(fx.world, "night", NULL));
    assert_hash_is_new();
}

struct body {
    uint64_t id;
    davit_actor target;
    davit_name team;
};

YARD_TEST(the_hash_leaves_out_transient_fields_and_which_handle_an_actor_has) {
    assert_ok(DAVIT_COMPONENT(
        fx.game, struct body, .name = "Body",
        DAVIT_FIELDS(DAVIT_U64(struct body, id, 0, .flags = DAVIT_FIELD_TRANSIENT),
                     DAVIT_ACTOR(struct body, target, 0), DAVIT_NAME(struct body, team, "red"))));
    REQUEST(fx.world, .class_name = "Cart", .type = "Body");
    struct body *body = davit_component_get(fx.world, spawn("Cart", "a"), type_named("Body"));
    body->target = spawn("Crate", "old");
    uint64_t before = state_hash(fx.world);

    destroy(body->target);
    *body = (struct body){7, spawn("Crate", "new"), word("RED")};
    ck_assert_uint_eq(state_hash(fx.world), before);
    body->team = word("blue");

    ck_assert_uint_ne(state_hash(fx.world), before);
}
