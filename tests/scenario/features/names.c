/* Whose class, component type or action type a name means. */
#include "harness.h"

#define SCORE(points) "'components': {'Score': {'points': {'type': 'i32', 'default': " #points "}}}"
#define ADD(type) "{'type': 'add_components', 'class': 'Actor', 'components': {'" type "': {}}}"

static void sports_write(void) {
    manifest_write("golf", SCORE(1) ", 'actions': [" ADD("Score") "]");
    manifest_write("darts", SCORE(501) ", 'actions': [" ADD("Score") "]");
}

CHANGE_TEST(two_features_can_each_have_a_type_of_one_name) {
    sports_write();
    assert_ok(activate("golf"));
    assert_ok(activate("darts"));

    davit_actor player = spawn("Actor");

    assert_value(player, "golf:Score.points", 1);
    assert_value(player, "darts:Score.points", 501);
}

CHANGE_TEST(the_game_finds_a_bare_name_among_the_active_features) {
    davit_type type;
    sports_write();
    assert_ok(feature_start(world_add("other", DAVIT_STANDALONE), "darts"));
    assert_ok(activate("golf"));
    assert_value(spawn("Actor"), "Score.points", 1);

    assert_ok(activate("darts"));

    assert_fails(davit_type_find(fx.world, "Score", 0, &type), DAVIT_AMBIGUOUS_NAME, "golf:Score");
    assert_contains(davit_error(fx.world), "darts:Score");
}

CHANGE_TEST(in_a_feature_a_bare_name_means_its_own_first) {
    manifest_write("golf", SCORE(1));
    manifest_write("darts", "'requires': ['golf'], " SCORE(501) ", 'actions': [" ADD("Score") "]");
    assert_ok(activate("darts"));

    davit_actor player = spawn("Actor");

    assert_value(player, "darts:Score.points", 501);
    assert_value(player, "golf:Score.points", NO_VALUE);
}

CHANGE_TEST(in_a_feature_a_bare_name_can_come_from_an_indirect_requirement) {
    manifest_write("depot", "'requires': ['armour'], 'actions': [" ADD("Fuel") "]");

    assert_ok(activate("depot"));

    assert_value(spawn("Actor"), "Fuel.litres", 10);
}

CHANGE_TEST(a_name_that_two_requirements_define_is_refused_naming_both) {
    sports_write();
    manifest_write("pub", "'requires': ['golf', 'darts'], 'actions': [" ADD("Score") "]");

    assert_fails(activate("pub"), DAVIT_AMBIGUOUS_NAME, "golf:Score");
    assert_contains(davit_error(fx.game), "darts:Score");

    manifest_write("pub", "'requires': ['golf', 'darts'], 'actions': [" ADD("darts:Score") "]");
    assert_ok(activate("pub"));
}

CHANGE_TEST(an_unrelated_feature_makes_no_name_ambiguous) {
    sports_write();
    manifest_write("club", "'requires': ['golf'], 'actions': [" ADD("Score") "]");
    assert_ok(activate("darts"));

    assert_ok(activate("club"));

    assert_active("club darts golf");
}

CHANGE_TEST_EACH(a_name_from_a_feature_that_is_not_required_is_refused, 2) {
    manifest_write("depot",
                   _i ? "'actions': [" ADD("Fuel") "]" : "'actions': [" ADD("yard:Fuel") "]");
    assert_ok(activate("yard"));

    assert_fails(activate("depot"), DAVIT_MISSING_REQUIRES, "yard");

    assert_contains(davit_error(fx.game), "requires");
}

static davit_status cart_find(davit_scope scope) {
    davit_class cart;
    return davit_class_find(scope, "Cart", &cart);
}

CHANGE_TEST(a_plugin_sees_the_same_names_as_its_manifest) {
    puppet_write("depot", "");
    cue_set("depot.on_activate", cart_find);
    assert_ok(activate("yard"));
    assert_fails(activate("depot"), DAVIT_MISSING_REQUIRES, "yard");

    puppet_write("depot", "'requires': ['lamps']");
    cue_set("depot.on_register", cart_find);
    assert_ok(activate("depot"));
}

CHANGE_TEST(an_experience_sees_its_features_and_what_they_require) {
    experience_write("day", "'features': ['armour'], 'actions': [" ADD("Fuel") "]");
    experience_write("night", "'features': ['lamps'], 'actions': [" ADD("Plating") "]");
    assert_ok(switch_to("day"));
    assert_value(spawn("Actor"), "Fuel.litres", 10);

    assert_fails(switch_to("night"), DAVIT_MISSING_REQUIRES, "armour");
}

CHANGE_TEST(a_name_that_two_features_of_an_experience_define_is_refused) {
    sports_write();
    experience_write("pub", "'features': ['golf', 'darts'], 'actions': [" ADD("Score") "]");

    assert_fails(switch_to("pub"), DAVIT_AMBIGUOUS_NAME, "darts:Score");
}

CHANGE_TEST(the_features_of_the_old_experience_make_no_name_of_the_new_one_ambiguous) {
    manifest_write("golf", SCORE(1));
    manifest_write("darts", SCORE(501));
    experience_write("links", "'features': ['golf'], 'actions': [" ADD("Score") "]");
    experience_write("pub", "'features': ['darts'], 'actions': [" ADD("Score") "]");
    assert_ok(switch_to("links"));
    davit_actor player = spawn("Actor");

    assert_ok(switch_to("pub"));

    assert_value(player, "Score.points", 501);
}

CHANGE_TEST(every_feature_sees_what_the_game_registers) {
    assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = "Pawn"}));
    manifest_write("crowd", "'classes': {'Fan': {'extends': 'Pawn'}},"
                            "'actions': [{'type': 'host:spawn_actors', 'class': 'host:Pawn'},"
                            "            {'type': 'spawn_actors', 'class': 'Fan'}]");

    assert_ok(activate("crowd"));

    ck_assert_int_eq(count_of("Pawn"), 2);
    ck_assert_str_eq(davit_actor_class_name(fx.world, first_of("Fan")), "Fan");
}

static davit_status cheer_activate(const davit_action *action) {
    record("%s", action->type);
    return DAVIT_OK;
}

static davit_status cheer_define(davit_scope feature) {
    return davit_action_define(feature,
                               (davit_action_desc){.name = "cheer", .activating = cheer_activate});
}

CHANGE_TEST(action_types_belong_to_their_features_too) {
    feature_add("{'name': 'golf'}", PLUGIN(.on_register = cheer_define));
    feature_add("{'name': 'darts'}", PLUGIN(.on_register = cheer_define));
    experience_write("vague", "'features': ['golf', 'darts'], 'actions': [{'type': 'cheer'}]");
    experience_write("pub", "'features': ['golf', 'darts'], 'actions': [{'type': 'darts:cheer'}]");

    assert_fails(switch_to("vague"), DAVIT_AMBIGUOUS_NAME, "golf:cheer");
    assert_ok(switch_to("pub"));

    assert_recorded("darts:cheer");
}

static davit_status look_activate(const davit_action *action) {
    record("%s", davit_status_name(davit_class_find(action->scope, "Ball", &(davit_class){0})));
    record("%s", davit_status_name(davit_class_find(action->scope, "Cart", &(davit_class){0})));
    return DAVIT_OK;
}

static davit_status look_define(davit_scope feature) {
    return davit_action_define(feature,
                               (davit_action_desc){.name = "look", .activating = look_activate});
}

CHANGE_TEST(an_actions_hook_sees_its_definers_names_and_then_its_listers) {
    feature_add("{'name': 'golf', 'classes': {'Ball': {}}}", PLUGIN(.on_register = look_define));
    manifest_write("pool", "'classes': {'Ball': {}}");
    manifest_write("pub", "'requires': ['golf', 'pool', 'yard'], 'actions': [{'type': 'look'}]");

    assert_ok(activate("pub"));

    assert_recorded("ok ok");
}

CHANGE_TEST(facts_and_tags_are_words_that_all_features_share) {
    puppet_write("crew", "");
    cue_set("crew.on_activate", cue_keep_scope);
    assert_ok(activate("lamps"));
    assert_ok(activate("crew"));
    davit_actor cart = spawn("Cart");

    assert_ok(davit_fact_state(cue_scope, cart, "crewed", NULL));
    assert_ok(davit_tag_add(cue_scope, cart, "red", NULL));

    assert_value(cart, "Lamp.lit", true);
    assert_that(davit_tag_holds(fx.world, cart, "red"));
}
