/* A query by root finds what asking every actor for its root would, and in the same order. */
#include "yard.h"

enum { MOST = 48, STEPS = 300 };
static uint32_t dice;

static uint32_t roll(size_t sides) {
    dice = dice * 1664525 + 1013904223;
    return (uint32_t)((dice >> 8) % sides);
}

static size_t find(davit_actor root, davit_actor found[MOST]) {
    size_t count;
    assert_ok(davit_actor_query(fx.world, (davit_query_desc){.root = root}, found, MOST, &count));
    return count;
}

static void check_roots(void) {
    davit_actor all[MOST];
    davit_actor roots[MOST];
    davit_actor found[MOST];
    size_t count = find(DAVIT_NO_ACTOR, all);
    for (size_t i = 0; i < count; i++) roots[i] = davit_root_get(fx.world, all[i]);
    for (size_t root = 0; root < count; root++) {
        size_t found_count = find(all[root], found);
        size_t next = 0;
        for (size_t i = 0; i < count; i++) {
            if (davit_actor_equal(roots[i], all[root]))
                assert_that(next < found_count && davit_actor_equal(found[next++], all[i]));
        }
        assert_that(next == found_count);
    }
}

static void check_while_ending(UNUSED const davit_lifecycle *event) {
    if (roll(2)) check_roots();
}

static void take_step(void) {
    static const char *const classes[] = {"Cart", "Crate", "Witness", "Shared"};
    davit_actor all[MOST + 1] = {{0}};
    size_t count = find(DAVIT_NO_ACTOR, all);
    davit_actor a = all[roll(count + 1)];
    davit_actor b = all[roll(count + 1)];
    uint32_t choice = roll(10);
    davit_spawn_desc desc = {
        .of = class_named(classes[roll(4)]), .owner = a, .root = roll(2) ? b : DAVIT_NO_ACTOR};
    /* Some are refused: a cycle of owners, or a replicated actor's owner that is not. */
    if (choice < 5 && count < MOST)
        (void)davit_actor_spawn(fx.world, desc, NULL);
    else if (choice < 7)
        (void)davit_owner_set(fx.world, a, b);
    else if (choice < 9)
        (void)davit_root_set(fx.world, a, b);
    else if (a.id)
        destroy(a);
}

YARD_TEST_EACH(a_query_by_root_agrees_with_each_actors_root_whatever_has_died, 8) {
    dice = (uint32_t)_i;
    assert_ok(davit_class_define(
        fx.game, (davit_class_desc){.name = "Witness", .end_play = check_while_ending}));
    assert_ok(davit_class_define(
        fx.game, (davit_class_desc){.name = "Shared", .flags = DAVIT_CLASS_REPLICATED}));

    for (int step = 0; step < STEPS; step++) {
        bool is_locked = !roll(8);
        if (is_locked) assert_ok(davit_world_lock(fx.world));
        for (uint32_t left = 1 + roll(4); left; left--) take_step();
        check_roots();
        if (is_locked) assert_ok(davit_world_unlock(fx.world));
    }
}

YARD_TEST(a_query_by_root_writes_the_first_that_fit_and_counts_all) {
    davit_actor cart = spawn("Cart", "cart");
    davit_actor root = spawn("Crate", "root");
    SPAWN(fx.world, "Truck", "truck", .root = root);
    assert_ok(davit_root_set(fx.world, cart, root));
    davit_actor first;
    size_t count;

    assert_ok(davit_actor_query(fx.world, (davit_query_desc){.root = root}, &first, 1, &count));

    assert_same(first, cart);
    ck_assert_uint_eq(count, 3);
}

/* As the manual has it, from the root that each actor was given. */
static davit_actor root_by_rule(const davit_actor all[MOST], const davit_actor given[MOST],
                                davit_actor actor) {
    for (;;) {
        size_t at = 0;
        while (!davit_actor_equal(all[at], actor)) at++;
        if (alive(given[at])) return given[at];
        davit_actor owner = davit_owner_get(fx.world, actor);
        if (!owner.id) return actor;
        actor = owner;
    }
}

YARD_TEST_EACH(an_inherited_root_follows_each_change_further_up_the_chain, 8) {
    davit_actor all[MOST];
    davit_actor given[MOST];
    davit_actor lost = spawn("Crate", "lost");
    dice = (uint32_t)_i;
    for (size_t i = 0; i < MOST; i++) {
        given[i] = lost;
        all[i] =
            SPAWN(fx.world, "Crate", "", .owner = i ? all[i - 1] : DAVIT_NO_ACTOR, .root = lost);
    }
    destroy(lost);

    for (int step = 0; step < MOST; step++) {
        size_t a = roll(MOST);
        davit_actor b = all[roll(MOST)];
        uint32_t choice = roll(8);
        /* Those that name the dead, or would close a cycle, are refused. */
        if (choice < 4) (void)davit_owner_set(fx.world, all[a], choice ? b : DAVIT_NO_ACTOR);
        if (choice >= 4 && choice < 7 && !davit_root_set(fx.world, all[a], b)) given[a] = b;
        if (choice == 7 && alive(all[a]) && a > MOST / 2) destroy(all[a]);
        for (size_t i = MOST; i-- > 0;) {
            if (alive(all[i]))
                assert_same(davit_root_get(fx.world, all[i]), root_by_rule(all, given, all[i]));
        }
    }
}

YARD_TEST_EACH(a_query_by_class_or_type_finds_the_oldest_tables_first, 3) {
    /* With more subclasses than tables, it goes over the tables. */
    for (int i = 0; i < (_i == 1 ? 8 : 0); i++)
        assert_ok(davit_class_define(
            fx.game, (davit_class_desc){.name = text_of("Unused%d", i), .extends = "Cart"}));
    davit_actor truck = spawn("Truck", "truck");
    spawn("Crate", "crate");
    davit_actor cart = spawn("Cart", "cart");
    davit_query_desc by_class = {.of = class_named("Cart")};
    davit_query_desc by_type = {.with = type_named("Fuel")};
    davit_actor found[MOST];
    size_t count;

    assert_ok(davit_actor_query(fx.world, _i < 2 ? by_class : by_type, found, MOST, &count));

    ck_assert_uint_eq(count, 2);
    assert_same(found[0], truck);
    assert_same(found[1], cart);
}
