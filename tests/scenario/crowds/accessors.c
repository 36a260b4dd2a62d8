/* An accessor gives what davit_component_get() gives, whatever has happened since it last did. */
#include "crowd.h"

static davit_accessor accessor_for(davit_scope scope, const char *type) {
    davit_accessor accessor;
    assert_ok(davit_accessor_find(scope, type_named(type), &accessor));
    return accessor;
}

static size_t count_found(const davit_accessor *accessor, const davit_actor *actors, size_t count) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const void *component = davit_accessor_get(accessor, actors[i]);
        assert_that(component == davit_component_get(fx.world, actors[i], accessor->type));
        found += component != NULL;
    }
    return found;
}

YARD_TEST(an_accessor_follows_components_and_actors_as_they_come_and_go) {
    davit_accessor plating = accessor_for(fx.world, "Plating");
    const davit_actor *carts = spawn_crowd(fx.world, "Cart", CROWD);
    ck_assert_uint_eq(count_found(&plating, carts, CROWD), 0);

    davit_request request = REQUEST(fx.world, .class_name = "Cart", .type = "Plating");
    ck_assert_uint_eq(count_found(&plating, carts, CROWD), CROWD);
    assert_ok(davit_actor_destroy_many(fx.world, carts, 100));
    const davit_actor *heirs = spawn_crowd(fx.world, "Cart", 100);
    ck_assert_uint_eq(count_found(&plating, carts, CROWD), CROWD - 100);
    assert_ok(davit_request_release(fx.world, request));
    ck_assert_uint_eq(count_found(&plating, heirs, 100), 0);
    assert_ok(davit_component_add(fx.world, heirs[7], plating.type));
    ck_assert_uint_eq(count_found(&plating, heirs, 100), 1);
}

static void *refuse_to_fetch(UNUSED davit_scope scope, UNUSED davit_entry cache,
                             UNUSED davit_type type, UNUSED davit_actor actor) {
    ck_abort_msg("the host was called");
    return NULL;
}

YARD_TEST(once_it_has_met_each_page_it_does_not_call_the_host) {
    enum { PAGES = 40 };
    davit_accessor fuel = accessor_for(fx.world, "Fuel");
    davit_actor firsts[PAGES];
    for (int i = 0; i < PAGES; i++)
        firsts[i] = spawn_crowd(fx.world, i % 2 ? "Cart" : "Crate", 1024)[1023];
    for (int round = 0; round < 20; round++) count_found(&fuel, firsts, PAGES);

    fuel.scope.table = &(const davit_table){.accessor_fetch = refuse_to_fetch};

    ck_assert_uint_eq(count_found(&fuel, firsts, PAGES), PAGES / 2);
}

YARD_TEST(an_accessor_finds_nothing_of_another_world_or_after_its_feature_has_left) {
    davit_scope feature = feature_named("visitor", "");
    davit_accessor fuel = accessor_for(scope_in(feature), "Fuel");
    davit_actor cart = spawn("Cart", "cart");
    davit_actor stranger = spawn_in(world_named("other"), "Cart");
    ck_assert_uint_eq(
        count_found(&fuel, (davit_actor[]){cart, cart, stranger, stranger, {0}, {UINT64_MAX}}, 6),
        2);
    ck_assert_uint_eq(accessor_for(feature, "Fuel").entry.id, fuel.entry.id);

    assert_ok(feature_stop(fx.world, "visitor"));
    for (int i = 0; i < 20; i++) state(fx.world, cart, text_of("fact%d", i));

    ck_assert_ptr_null(davit_accessor_get(&fuel, cart));
    ck_assert_ptr_null(davit_accessor_get(&(davit_accessor){0}, cart));
}

YARD_TEST(an_accessor_needs_a_world_and_a_type_and_works_without_memory) {
    davit_accessor fuel;
    davit_actor cart = spawn("Cart", "cart");
    assert_fails(davit_accessor_find(fx.game, type_named("Fuel"), &fuel), DAVIT_WRONG_STAGE,
                 "in a world");
    assert_fails(davit_accessor_find(fx.world, (davit_type){0}, &fuel), DAVIT_INVALID,
                 "no component type");
    fuel = accessor_for(fx.world, "Fuel");

    memory_refuse(&fx, 1, true);
    ck_assert_uint_eq(count_found(&fuel, &cart, 1), 1);
    memory_allow(&fx);
}

static davit_accessor known;
static davit_actor neighbour;

static void peek(UNUSED const davit_lifecycle *event) {
    record("%s", davit_accessor_get(&known, neighbour) ? "seen" : "unseen");
}

YARD_TEST(from_construct_an_accessor_reaches_no_other_actor) {
    assert_ok(davit_class_define(
        fx.game, (davit_class_desc){.name = "Spy", .construct = peek, .begin_play = peek}));
    known = accessor_for(fx.world, "Fuel");
    neighbour = spawn("Cart", "cart");

    spawn("Spy", "first");
    spawn("Spy", "second");

    assert_recorded("unseen seen unseen seen");
}

YARD_TEST(types_whose_numbers_collide_are_told_apart) {
    enum { TYPES = 40 };
    davit_actor cart = spawn("Cart", "cart");
    for (int i = 0; i < TYPES; i++) {
        assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = text_of("T%d", i),
                                  AMOUNT_FIELD("value", i)));
        if (i % 3) REQUEST(fx.world, .class_name = "Cart", .type = text_of("T%d", i));
    }

    for (int i = 0; i < 2 * TYPES; i++) {
        const struct amount *found =
            davit_component_get(fx.world, cart, type_named(text_of("T%d", i % TYPES)));
        assert_that(i % TYPES % 3 ? found && found->value == i % TYPES : !found);
    }
}
