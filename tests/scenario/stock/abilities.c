#include "stock.h"

#include <davit/stock/abilities.h>

static davit_actor hero_spawn(void) {
    feature_add("{'name': 'heroes', 'requires': ['abilities'],"
                " 'components': {'Legs': {'speed': {'type': 'f32', 'default': 10}}, 'Mana': {}},"
                " 'classes': {'Hero': {'components': {'Legs': {}}}}}",
                NULL);
    start("heroes");
    davit_actor hero = spawn("Hero");
    overhear(hero, "jump", "jump");
    return hero;
}

STOCK_TEST(an_ability_cools_down_between_uses) {
    davit_actor hero = hero_spawn();
    float left;
    assert_ok(
        davit_ability_grant(fx.world, hero, (davit_ability_desc){.name = "jump", .cooldown = 1}));

    assert_ok(davit_ability_use(fx.world, hero, "jump", NULL));
    frames_run(48);

    assert_status(davit_ability_use(fx.world, hero, "jump", NULL), DAVIT_BUSY);
    assert_ok(davit_ability_cooldown(fx.world, hero, "jump", &left));
    ck_assert_float_eq(left, 0.25F);
    frames_run(16);
    assert_ok(davit_ability_use(fx.world, hero, "jump", NULL));
    assert_status(davit_ability_use(fx.world, spawn("Hero"), "jump", NULL), DAVIT_ABSENT);
    assert_recorded("jump jump");
}

STOCK_TEST(an_ability_granted_twice_acts_once_and_lasts_until_both_grants_end) {
    davit_actor hero = hero_spawn();
    davit_scope item = scope_new();
    assert_ok(
        davit_ability_grant(item, hero, (davit_ability_desc){.name = "jump", .trigger = "up"}));
    start_data("springs", "'heroes'",
               "{'type': 'add_abilities', 'class': 'Hero',"
               " 'abilities': [{'name': 'jump', 'trigger': 'up'}]}");

    assert_ok(davit_event_send(fx.world, hero, "up", NULL));
    assert_recorded("jump");

    stop("springs");
    frames_run(1);
    assert_ok(davit_event_send(fx.world, hero, "up", NULL));
    assert_recorded("jump");

    assert_ok(davit_scope_close(item));
    assert_status(davit_ability_use(fx.world, hero, "jump", NULL), DAVIT_ABSENT);
}

STOCK_TEST_EACH(an_ability_set_applies_whether_it_is_granted_or_defined_first, 2) {
    davit_actor hero = hero_spawn();
    davit_scope item = scope_new();

    if (_i == 0) assert_ok(davit_ability_set_grant(item, hero, "wizard"));
    start_data("magic", "'heroes'",
               "{'type': 'define_ability_set', 'name': 'wizard',"
               " 'attributes': {'Mana': {}}, 'abilities': [{'name': 'jump'}]}");
    if (_i == 1) assert_ok(davit_ability_set_grant(item, hero, "wizard"));

    assert_ok(davit_ability_use(fx.world, hero, "jump", NULL));
    ck_assert_ptr_nonnull(davit_component_named(fx.world, hero, "Mana", 0));
    assert_ok(davit_scope_close(item));
    ck_assert_int_eq(count_of("Ability"), 0);
    ck_assert_ptr_null(davit_component_named(fx.world, hero, "Mana", 0));
}

STOCK_TEST(modifiers_stack_and_each_ends_with_its_time_or_its_scope) {
    davit_actor hero = hero_spawn();
    uint64_t baseline = ledger_count(fx.world);
    davit_scope boots = scope_new();
    davit_modifier_desc potion = {
        .op = DAVIT_OVERRIDE_MULTIPLY, .field = "Legs.speed", .value = 2, .seconds = 4 * FRAME_DT};
    davit_modifier_desc soles = {.op = DAVIT_OVERRIDE_ADD, .field = "Legs.speed", .value = 5};

    assert_ok(davit_modifier_add(fx.world, hero, potion));
    frames_run(2);
    assert_ok(davit_modifier_add(fx.world, hero, potion));
    assert_ok(davit_modifier_add(boots, hero, soles));

    ck_assert_double_eq(number_of(hero, "Legs.speed"), 60);
    frames_run(2);
    ck_assert_double_eq(number_of(hero, "Legs.speed"), 30);
    frames_run(2);
    ck_assert_double_eq(number_of(hero, "Legs.speed"), 15);
    assert_ok(davit_scope_close(boots));
    ck_assert_double_eq(number_of(hero, "Legs.speed"), 10);
    ck_assert_uint_eq(ledger_count(fx.world), baseline);
}

STOCK_TEST(a_refused_modifier_or_grant_leaves_nothing) {
    davit_actor hero = hero_spawn();
    davit_modifier_desc boots = {.op = DAVIT_OVERRIDE_ADD, .field = "Legs.speed", .value = 5};
    davit_ability_desc loop = {.name = "jump", .trigger = "Jump"};

    assert_status(davit_modifier_add(fx.world, spawn("Actor"), boots), DAVIT_ABSENT);
    assert_fails(davit_ability_grant(fx.world, hero, loop), DAVIT_FAILED, "its own trigger");

    ck_assert_int_eq(count_of("Modifier") + count_of("Ability"), 0);
}
