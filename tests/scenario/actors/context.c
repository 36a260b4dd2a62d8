/* Lifetime owners, context roots, queries and links. */
#include "trace.h"

enum { MILLION = 1000000 };

static davit_actor child_of(davit_actor owner, const char *name) {
    return SPAWN(fx.world, "Cart", name, .owner = owner);
}

static const char *root_name(davit_actor actor) {
    return name_of(davit_root_get(fx.world, actor));
}

static void record_endings(void) {
    REQUEST(fx.world, .class_name = "Cart", .type = "Lamp");
    record_clear();
}

YARD_TEST(destruction_cascades_children_first) {
    davit_actor top = spawn("Cart", "top");
    davit_actor left = child_of(top, "left");
    child_of(left, "leaf");
    davit_actor middle = child_of(top, "middle");
    child_of(top, "right");
    spawn("Cart", "stranger");
    record_endings();

    destroy(middle);
    destroy(top);

    assert_recorded("-Lamp:middle -Lamp:right -Lamp:leaf -Lamp:left -Lamp:top");
    ck_assert_str_eq(FOUND(.of = class_named("Cart")), "stranger");
}

YARD_TEST(a_chain_of_a_million_owners_is_destroyed_without_deep_recursion) {
    davit_spawn_desc desc = {.of = class_named("Crate")};
    davit_actor top = desc.owner = spawn("Crate", "top");
    for (int i = 1; i < MILLION; i++) desc.owner = spawn_with(fx.world, NULL, desc);
    assert_status(davit_owner_set(fx.world, top, desc.owner), DAVIT_CYCLE);
    assert_same(davit_root_get(fx.world, desc.owner), top);

    memory_refuse(&fx, 1, true);
    destroy(top);

    assert_that(!alive(desc.owner) && !*FOUND(.of = desc.of));
}

static davit_actor victim;

static void destroy_victim(UNUSED const davit_lifecycle *event) {
    destroy(victim);
}

TRACE_TEST(a_child_that_ends_may_destroy_the_owner_above_it) {
    victim = spawn("Cart", "top");
    davit_actor middle = child_of(victim, "middle");
    child_of(middle, "older");
    SPAWN(fx.world, "A", "child", .owner = middle);
    record_endings();
    trap_set("A.destroyed", destroy_victim);

    destroy(middle);

    assert_recorded("A.end_play " ENDS("C") " A.destroyed -Lamp:older -Lamp:middle -Lamp:top");
}

YARD_TEST(an_actor_can_change_owners_but_not_own_itself) {
    davit_actor first = spawn("Cart", "first");
    davit_actor second = spawn("Cart", "second");
    davit_actor child = child_of(first, "child");
    davit_actor freed = child_of(second, "freed");

    assert_ok(davit_owner_set(fx.world, child, second));
    assert_ok(davit_owner_set(fx.world, freed, DAVIT_NO_ACTOR));
    assert_fails(davit_owner_set(fx.world, second, child), DAVIT_CYCLE, "own itself");
    assert_status(davit_owner_set(fx.world, child, child), DAVIT_CYCLE);

    assert_same(davit_owner_get(fx.world, child), second);
    ck_assert_str_eq(root_name(child), "first");
    destroy(first);
    ck_assert_str_eq(FOUND(.of = class_named("Cart")), "child freed second");
    destroy(second);
    ck_assert_str_eq(FOUND(.of = class_named("Cart")), "freed");
}

YARD_TEST(a_dead_actor_can_own_nothing) {
    davit_actor dead = spawn("Cart", "dead");
    destroy(dead);
    davit_spawn_desc desc = {.of = class_named("Cart"), .owner = dead};

    assert_status(davit_actor_spawn(fx.world, desc, NULL), DAVIT_STALE);
    assert_status(davit_owner_set(fx.world, spawn("Cart", "a"), dead), DAVIT_STALE);
}

YARD_TEST(a_root_is_inherited_at_spawn_unless_another_is_given) {
    davit_actor top = spawn("Cart", "top");
    davit_actor other = spawn("Cart", "other");
    davit_actor own = SPAWN(fx.world, "Cart", "own", .owner = top, .flags = DAVIT_SPAWN_OWN_ROOT);

    ck_assert_str_eq(root_name(top), "top");
    ck_assert_str_eq(root_name(child_of(child_of(top, "child"), "grandchild")), "top");
    ck_assert_str_eq(root_name(child_of(own, "of_own")), "own");
    ck_assert_str_eq(root_name(SPAWN(fx.world, "Cart", "guest", .owner = top, .root = other)),
                     "other");
}

YARD_TEST(rerooting_touches_neither_ownership_nor_children) {
    davit_actor top = spawn("Cart", "top");
    davit_actor child = child_of(top, "child");
    davit_actor grandchild = child_of(child, "grandchild");

    assert_ok(davit_root_set(fx.world, child, spawn("Cart", "other")));
    ck_assert_str_eq(root_name(child), "other");
    assert_ok(davit_root_set(fx.world, child, DAVIT_NO_ACTOR));

    ck_assert_str_eq(root_name(child), "child");
    ck_assert_str_eq(root_name(grandchild), "top");
    assert_same(davit_owner_get(fx.world, child), top);
}

YARD_TEST(a_root_that_dies_falls_back_to_the_nearest_owners) {
    davit_actor root = spawn("Cart", "root");
    davit_actor owner =
        SPAWN(fx.world, "Cart", "owner", .owner = spawn("Cart", "top"), .root = root);
    davit_actor child = child_of(owner, "child");
    davit_actor orphan = SPAWN(fx.world, "Cart", "orphan", .root = root);

    destroy(root);
    spawn("Cart", "successor");

    ck_assert_str_eq(root_name(child), "top");
    ck_assert_str_eq(root_name(orphan), "orphan");
}

YARD_TEST(two_roots_with_same_tagged_children_each_find_only_their_own) {
    davit_actor red = spawn("Crate", "red");
    davit_actor blue = spawn("Crate", "blue");
    assert_ok(davit_tag_add(fx.world, child_of(red, "red_guard"), "guard", NULL));
    assert_ok(davit_tag_add(fx.world, child_of(blue, "blue_guard"), "guard", NULL));
    SPAWN(fx.world, "Truck", "red_truck", .owner = red);

    ck_assert_str_eq(FOUND(.tag = "guard", .root = red), "red_guard");
    ck_assert_str_eq(FOUND(.tag = "GUARD", .root = blue), "blue_guard");
    ck_assert_str_eq(FOUND(.tag = "guard"), "blue_guard red_guard");
    ck_assert_str_eq(FOUND(.of = class_named("Cart"), .root = red), "red_guard red_truck");
    ck_assert_str_eq(FOUND(.with = type_named("Fuel"), .root = blue), "blue_guard");
    ck_assert_str_eq(FOUND(.tag = "never_added"), "");
}

YARD_TEST(a_query_counts_all_and_writes_what_fits) {
    davit_actor found[2] = {0};
    size_t count = 0;
    for (int i = 0; i < 3; i++) spawn("Cart", NULL);

    assert_ok(davit_actor_query(fx.world, (davit_query_desc){0}, found, 1, &count));

    assert_that(count == 3 && alive(found[0]) && !found[1].id);
}

static davit_actor carrier_arrange(davit_actor *cart, davit_request *request) {
    traced_type(fx.game, "R", DAVIT_COMPONENT_REROOTS);
    *request = REQUEST(fx.world, .class_name = "Cart", .type = "R");
    *cart = spawn("Cart", "cart");
    return davit_component_actor(fx.world, *cart, type_named("R"));
}

YARD_TEST(a_component_that_reroots_lives_on_a_child_that_is_no_receiver) {
    davit_actor cart;
    HANDLER(fx.world, "h", .class_name = "Actor");

    davit_actor carrier = carrier_arrange(&cart, &(davit_request){0});

    assert_recorded("R.created R.registered +h:cart R.initialized R.activated R.begin_play");
    assert_that(alive(carrier) && !davit_actor_equal(carrier, cart));
    assert_same(davit_owner_get(fx.world, carrier), cart);
    assert_same(davit_root_get(fx.world, child_of(carrier, "part")), carrier);
    assert_same(davit_component_actor(fx.world, cart, type_named("Fuel")), cart);
    ck_assert_ptr_eq(davit_component_get(fx.world, cart, type_named("R")),
                     davit_component_get(fx.world, carrier, type_named("R")));
    ck_assert_str_eq(FOUND(.of = class_named("Actor")), "cart part");
    assert_status(davit_actor_destroy(fx.world, carrier), DAVIT_INVALID);
    assert_status(davit_owner_set(fx.world, carrier, DAVIT_NO_ACTOR), DAVIT_INVALID);
}

YARD_TEST_EACH(the_child_of_a_component_ends_with_its_request_or_its_actor, 2) {
    davit_actor cart;
    davit_request request;
    davit_actor part = child_of(carrier_arrange(&cart, &request), "part");
    record_clear();

    assert_ok(_i ? davit_actor_destroy(fx.world, cart) : davit_request_release(fx.world, request));

    assert_contains(record_text(), ENDS("R"));
    assert_that(!alive(part) && !davit_component_actor(fx.world, cart, type_named("R")).id);
}

TRACE_TEST(a_component_that_reroots_ends_in_its_turn_after_handlers) {
    traced_type(fx.game, "R", DAVIT_COMPONENT_REROOTS);
    REQUEST(fx.world, .class_name = "A", .type = "R");
    HANDLER(fx.world, "h", .class_name = "A", .needs = DAVIT_NAMES("R"));
    davit_actor actor = spawn("A", "a");
    child_of(davit_component_actor(fx.world, actor, type_named("R")), "part");
    record_endings();

    destroy(actor);

    assert_recorded("-Lamp:part A.end_play -h:a " ENDS("R") " " ENDS("C") " A.destroyed");
}

YARD_TEST(a_component_that_reroots_is_made_afresh_set_and_ticked_like_any_other) {
    davit_actor cart;
    carrier_arrange(&cart, &(davit_request){0});
    davit_tick_desc tick = {.types = DAVIT_NAMES("R"), .run = record_tick, .user = "tick"};
    assert_ok(davit_tick_add(fx.world, tick, NULL));
    record_clear();

    REQUEST(fx.world, .actor = cart, .type = "R", .values = NUMBER("value", 5));
    number_set(cart, "R.value", number_of(cart, "R.value") + 1);
    frames_run(1);

    assert_recorded(ENDS("R") " " STARTS("R") " tick:?");
    ck_assert_double_eq(number_of(cart, "R.value"), 6);
}

YARD_TEST_EACH(a_link_ends_with_either_actor_or_with_its_parent, 3) {
    davit_actor ends[] = {spawn("Cart", "a"), spawn("Crate", "b")};
    davit_scope parent = scope_in(fx.world);
    davit_scope link;
    assert_ok(davit_link_open(parent, ends[0], ends[1], &link));
    assert_ok(davit_event_subscribe(link, ends[0], "honk", record_event, "heard", NULL));
    undo_named(link, "left");

    assert_ok(_i < 2 ? davit_actor_destroy(fx.world, ends[_i]) : davit_scope_close(parent));
    if (_i) emit(ends[0], "honk");

    assert_recorded("left");
    assert_that(!davit_scope_is_open(link) && alive(ends[!_i]));
}

static void destroy_victim_in_undo(UNUSED void *data) {
    destroy(victim);
}

YARD_TEST(a_link_that_closes_may_destroy_one_of_its_actors) {
    davit_scope link;
    victim = spawn("Cart", "member");
    assert_ok(davit_link_open(fx.world, spawn("Cart", "group"), victim, &link));
    undo_named(link, "left");
    assert_ok(davit_undo_add(link, NULL, destroy_victim_in_undo, NULL, NULL));

    assert_ok(davit_scope_close(link));

    assert_recorded("left");
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}
