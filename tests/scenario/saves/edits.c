/* Files that are edited between a save and its load. */
#include "saving.h"

#define CARTS(count, litres)                                                                       \
    "{'type': 'spawn_actors', 'class': 'Cart', 'count': " #count                                   \
    ", 'components': {'Fuel': {'litres': " #litres "}}}"

static void list_actions(bool in_feature, const char *actions) {
    manifest_write("camp",
                   text_of("'requires': ['yard'], 'actions': [%s]", in_feature ? actions : ""));
    experience_write("day",
                     text_of("'features': ['camp'], 'actions': [%s]", in_feature ? "" : actions));
}

static const struct {
    const char *actions, *wanted;
} edits[] = {{CARTS(3, 2) "," CARTS(1, 1), "7 2 2"},
             {CARTS(1, 5) "," CARTS(1, 1) "," CARTS(3, 2), "7 2 2 5"},
             {CARTS(3, 2), "2 2"},
             {CARTS(3, 2) "," CARTS(2, 1), "7 2 2 1"},
             {CARTS(1, 9) "," CARTS(3, 2), "7 2 2"}};

CHANGE_TEST_EACH(an_action_keeps_its_actors_when_it_or_its_list_is_edited, 2 * LENGTH(edits)) {
    list_actions(_i % 2, CARTS(1, 1) "," CARTS(3, 2));
    assert_ok(switch_to("day"));
    davit_actor carts[4];
    assert_ok(davit_actor_query(fx.world, (davit_query_desc){0}, carts, 4, &(size_t){0}));
    value_set(carts[0], "Fuel.litres", 7);
    assert_ok(davit_actor_destroy(fx.world, carts[2]));
    struct saved saved = save();
    list_actions(_i % 2, edits[_i / 2].actions);
    restart(NULL);
    assert_ok(load(saved));
    ck_assert_str_eq(values_in_order("Cart", "Fuel.litres"), edits[_i / 2].wanted);
    round_trip(NULL);
}

static void write_level(const char *name, const char *actor) {
    file_write("experiences/depot.level",
               json_of(text_of("{'name': '%s', 'actors': [{'class': 'Cart', 'name': '%s'}]}", name,
                               actor)));
    list_actions(false, "{'type': 'load_level', 'path': 'depot.level'}");
}

CHANGE_TEST_EACH(a_level_can_be_given_another_name_or_other_actors, 2) {
    write_level("teh depot", "a");
    assert_ok(switch_to("day"));
    value_set(first_of("Cart"), "Fuel.litres", 7);
    struct saved saved = save();
    write_level("the depot", _i ? "b" : "a");
    assert_ok(load(saved));
    ck_assert_str_eq(values_in_order("Cart", "Fuel.litres"), _i ? "7 10" : "7");
}

static void write_shop(const char *members) {
    manifest_write("shop", text_of("'components': {'Shelf': {'stock': {'type': 'list', 'of': {%s}, "
                                   "'default': [{'a': 1}]}}}, "
                                   "'classes': {'Shop': {'components': {'Shelf': {}}}}",
                                   members));
}

CHANGE_TEST(the_report_says_when_the_records_of_a_list_have_other_members) {
    write_shop("'a': 'i32', 'b': 'i32'");
    assert_ok(activate("shop"));
    spawn("Shop");
    round_trip(NULL);
    ck_assert_str_eq(load_report(), "shop kept");
    struct saved saved = save();
    write_shop("'a': 'i32'");
    restart(NULL);
    assert_ok(load(saved));
    assert_contains(load_report(), "shop migrated; Shelf.stock has other items now");
}

static void mourn(const davit_lifecycle *event) {
    davit_scope feature;
    record("%s", event->reason == DAVIT_END_DESTROYED ? "died" : "left");
    assert_ok(davit_feature_scope(event->scope, &feature));
    assert_ok(
        davit_timer_start(feature, (davit_timer_desc){.fire = record_call, .user = "loot"}, NULL));
}

static void bring_crate(const davit_lifecycle *event) {
    davit_scope feature;
    assert_ok(davit_feature_scope(event->scope, &feature));
    spawn_with(feature, "Crate", (davit_spawn_desc){.owner = event->actor});
}

static davit_status define_boss(davit_scope feature) {
    return davit_class_define(
        feature, (davit_class_desc){.name = "Boss", .begin_play = bring_crate, .end_play = mourn});
}

static void begin_with_boss(const char *members) {
    feature_add(text_of("{'name': 'lair', 'requires': ['yard'], %s}", members),
                PLUGIN(.on_register = define_boss));
    assert_ok(activate("lair"));
}

CHANGE_TEST(an_actor_that_had_died_does_not_die_again) {
    begin_with_boss("'actions': [{'type': 'spawn_actors', 'class': 'Boss'}]");
    assert_ok(davit_actor_destroy(fx.world, first_of("Boss")));
    frames_run(2);
    assert_ok(load(save()));
    frames_run(2);
    assert_recorded("died loot left");
}

CHANGE_TEST(what_a_class_spawns_as_it_starts_again_is_not_kept_by_the_next_reload) {
    begin_with_boss("'keep_actors': true");
    spawn("Boss");
    for (int i = 0; i < 3; i++) assert_ok(reload("lair"));
    ck_assert_int_eq(count_of("Crate"), 1);
}
