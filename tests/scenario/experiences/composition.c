/* What an experience is made of, and where it is found. */
#include "harness.h"

#include <unistd.h>

#define CRATES "'actions': [{'type': 'spawn_actors', 'class': 'Crate', 'count': 3}]"

CHANGE_TEST(an_experience_has_features_action_sets_actions_and_a_default_pawn) {
    davit_class truck;
    experience_write("sets/dark", "'features': ['lamps'], " CRATES);
    experience_write("night", "'name': 'Night shift', 'description': 'After dark',"
                              "'features': ['armour'], 'action_sets': ['sets/dark.json'],"
                              "'default_pawn': 'Truck',"
                              "'actions': [{'type': 'spawn_actors', 'class': 'Cart'}]");

    assert_ok(switch_to("night"));

    davit_experience_info info = experience_of(fx.world);
    assert_ok(davit_class_find(fx.world, "Truck", &truck));
    ck_assert_str_eq(info.name, "Night shift");
    ck_assert_str_eq(info.description, "After dark");
    assert_contains(info.path, "experiences/night.json");
    ck_assert_uint_eq(info.default_pawn.id, truck.id);
    assert_active("armour lamps yard");
    ck_assert_int_eq(count_of("Crate"), 3);
    ck_assert_int_eq(count_of("Cart"), 1);
}

CHANGE_TEST(features_act_first_then_sets_then_the_experience_itself) {
    manifest_write("radio", "'actions': [" STEP_WITH("feature", "'phase': 9") "]");
    experience_write("set", "'actions': [" STEP("set") "," STEP_WITH("late", "'phase': 1") "]");
    experience_write("day", "'actions': [" STEP("own") "], 'action_sets': ['set.json'],"
                                                       "'features': ['radio']");
    points_watch("*.activating");

    assert_ok(switch_to("day"));

    assert_recorded("feature.activating set.activating own.activating late.activating");
}

CHANGE_TEST(extends_is_refused_in_favour_of_action_sets) {
    experience_write("day", "'features': ['yard']");
    experience_write("night", "'extends': 'day'");

    assert_that(switch_to("night") != DAVIT_OK);

    assert_contains(davit_error(fx.game), "action_sets");
}

CHANGE_TEST(a_set_that_is_listed_twice_applies_once) {
    experience_write("sets/dark", "'features': ['yard'], " CRATES);
    experience_write("night", "'action_sets': ['sets/dark.json', 'sets/../sets/dark.json']");

    assert_ok(switch_to("night"));

    ck_assert_int_eq(count_of("Crate"), 3);
}

static const struct {
    const char *members;
    davit_status status;
    const char *named;
} faults[] = {{"'features': ['lamps', 'armuor']", DAVIT_UNKNOWN_NAME, "armour"},
              {"'features': ['yard'], 'default_pawn': 'Kart'", DAVIT_UNKNOWN_NAME, "Cart"},
              {"'action_sets': ['nowhere.json']", DAVIT_UNKNOWN_NAME, "nowhere.json"},
              {"'actions': [{'type': 'dance'}]", DAVIT_UNKNOWN_NAME, "dance"},
              {"'features': [", DAVIT_SYNTAX, "bad.json"}};

CHANGE_TEST_EACH(a_faulty_experience_is_refused_whole, LENGTH(faults)) {
    experience_write("bad", faults[_i].members);

    assert_fails(switch_to("bad"), faults[_i].status, faults[_i].named);

    assert_active("");
}

CHANGE_TEST(an_unknown_experience_is_refused_with_the_nearest_name) {
    experience_write("night", "");

    assert_that(switch_to("nihgt") != DAVIT_OK);

    assert_contains(davit_error(fx.game), "night");
}

CHANGE_TEST(an_experience_fails_if_one_of_its_plugins_does_and_says_which) {
    puppet_write("radio", "");
    plugin_write("aerial", "unlinked", "");
    experience_write("day", "'features': ['radio', 'aerial', 'yard']");

    assert_status(switch_to("day"), DAVIT_BAD_LIBRARY);

    ck_assert_int_eq(experience_of(fx.world).state, DAVIT_EXPERIENCE_FAILED);
    assert_contains(experience_of(fx.world).error, "aerial");
    assert_active("");
    ck_assert_int_eq(copies_mapped(), 0);
}

static const char *mod_write(void) {
    file_write("mod/plugins/hats/feature.json", json_of("{'name': 'hats', 'requires': ['yard']}"));
    file_write("mod/experiences/day.json", json_of("{'description': 'modded'}"));
    return file_write("mod/experiences/party.json", json_of("{'features': ['hats']}"));
}

CHANGE_TEST(a_path_brings_the_features_and_experiences_beside_it) {
    experience_write("day", "'description': 'stock'");

    assert_ok(switch_to(mod_write()));
    assert_active("hats yard");

    assert_ok(switch_to("day"));
    ck_assert_str_eq(experience_of(fx.world).description, "modded");
}

CHANGE_TEST(a_feature_beside_the_running_experience_can_be_activated_and_reloaded) {
    const char *party = mod_write();
    file_write("mod/plugins/bells/feature.json", json_of("{'name': 'bells'}"));
    assert_ok(switch_to(party));

    assert_ok(activate("bells"));
    assert_ok(switch_to(NULL));
    assert_ok(reload("bells"));

    assert_active("bells");
}

CHANGE_TEST(a_name_is_looked_for_under_the_working_folder_before_the_stock_one) {
    experience_write("day", "'description': 'stock'");
    mod_write();
    assert_that(chdir(temp_path("mod")) == 0);

    assert_ok(switch_to("day"));

    ck_assert_str_eq(experience_of(fx.world).description, "modded");
}

CHANGE_TEST(each_world_has_an_experience_of_its_own) {
    davit_scope other = world_add("other", DAVIT_STANDALONE);
    experience_write("day", "'features': ['armour'], " CRATES);
    experience_write("night", "'features': ['lamps']");
    assert_ok(switch_to("day"));
    assert_ok(switch_in(other, "day"));

    assert_ok(switch_to("night"));

    ck_assert_str_eq(experience_of(other).name, "day");
    ck_assert_int_eq(count_in(other, "Crate"), 3);
    ck_assert_int_eq(count_of("Crate"), 0);
}
