/* Requirements between features, and who holds a feature active. */
#include "harness.h"

static void diamond_write(void) {
    puppet_write("base", "'actions': [" STEP("base") "]");
    puppet_write("left", "'requires': ['base'], 'actions': [" STEP("left") "]");
    puppet_write("right", "'requires': ['base'], 'actions': [" STEP("right") "]");
    puppet_write("top", "'requires': ['left', 'right'], 'actions': [" STEP("top") "]");
}

CHANGE_TEST(a_diamond_activates_each_feature_once_after_what_it_requires) {
    diamond_write();
    points_watch("*.on_activate");

    assert_ok(activate("top"));

    assert_recorded("base.on_activate left.on_activate right.on_activate top.on_activate");
}

CHANGE_TEST(dependants_deactivate_first) {
    diamond_write();
    assert_ok(activate("top"));
    points_watch("*.deactivating");

    assert_ok(deactivate("top"));

    assert_recorded("top.deactivating right.deactivating left.deactivating base.deactivating");
    assert_active("");
}

CHANGE_TEST(all_features_are_loaded_before_any_activates) {
    diamond_write();
    cue_set("top.on_load", cue_fail);
    points_watch("*.on_activate");

    assert_status(activate("top"), DAVIT_FAILED);

    assert_recorded("");
}

static const struct {
    const char *range;
    davit_status status;
} ranges[] = {
    {">=1.1 <2", DAVIT_OK}, {">=1.5", DAVIT_WRONG_VERSION}, {"<1.4", DAVIT_WRONG_VERSION}};

CHANGE_TEST_EACH(a_requirement_is_held_to_its_version_range, LENGTH(ranges)) {
    manifest_write("paint", "'version': '1.4.0'");
    manifest_write("shop",
                   text_of("'requires': [{'name': 'paint', 'version': '%s'}]", ranges[_i].range));

    assert_fails(activate("shop"), ranges[_i].status, ranges[_i].status ? "1.4.0" : "");

    assert_active(ranges[_i].status ? "" : "paint shop");
}

CHANGE_TEST(a_range_is_checked_against_the_version_that_is_running) {
    manifest_write("paint", "'version': '1.0.0'");
    assert_ok(activate("paint"));
    manifest_write("paint", "'version': '2.0.0'");
    manifest_write("shop", "'requires': [{'name': 'paint', 'version': '>=2'}]");

    assert_fails(activate("shop"), DAVIT_WRONG_VERSION, "1.0.0");
}

CHANGE_TEST(a_cycle_is_reported_as_a_path) {
    manifest_write("rock", "'requires': ['paper']");
    manifest_write("paper", "'requires': ['scissors']");
    manifest_write("scissors", "'requires': ['rock']");

    assert_fails(activate("rock"), DAVIT_CYCLE, "rock -> paper -> scissors -> rock");
}

CHANGE_TEST(an_optional_requirement_is_used_only_if_it_is_there) {
    manifest_write("shop", "'requires': [{'name': 'paint', 'optional': true},"
                           "             {'name': 'yard', 'optional': true}]");

    assert_ok(activate("shop"));

    assert_active("shop yard");
}

CHANGE_TEST(an_optional_feature_of_an_experience_may_be_absent) {
    experience_write("day", "'features': ['yard', {'name': 'paint', 'optional': true}]");

    assert_ok(switch_to("day"));

    assert_active("yard");
}

CHANGE_TEST(an_optional_feature_that_is_there_but_fails_is_not_skipped) {
    puppet_write("paint", "");
    manifest_write("shop", "'requires': [{'name': 'paint', 'optional': true}]");
    cue_set("paint.on_load", cue_fail);

    assert_fails(activate("shop"), DAVIT_FAILED, "paint");
}

static davit_status holder_drop(int holder) {
    return holder == 0 ? switch_to(NULL) : deactivate(holder == 1 ? "armour" : "yard");
}

CHANGE_TEST_EACH(a_feature_stays_until_its_last_holder_lets_go, 3) {
    experience_write("day", "'features': ['yard']");
    assert_ok(switch_to("day"));
    assert_ok(activate("armour"));
    assert_ok(activate("yard"));
    davit_actor cart = spawn("Cart");

    assert_ok(holder_drop(_i));
    assert_ok(holder_drop((_i + 1) % 3));
    assert_that(is_alive(cart));

    assert_ok(holder_drop((_i + 2) % 3));
    assert_that(!is_alive(cart));
    assert_active("");
}

CHANGE_TEST(asking_twice_holds_once) {
    assert_ok(activate("yard"));
    assert_ok(davit_feature_activate(fx.world, "YARD"));
    assert_ok(activate("yard"));

    assert_ok(deactivate("yard"));

    assert_active("");
}

CHANGE_TEST(letting_go_of_what_others_hold_names_them) {
    experience_write("day", "'features': ['armour', 'yard']");
    assert_ok(switch_to("day"));

    assert_that(deactivate("yard") != DAVIT_OK);

    assert_contains(davit_error(fx.game), "armour");
    assert_contains(davit_error(fx.game), "day");
    assert_active("armour yard");
}

CHANGE_TEST(a_scope_that_holds_a_feature_is_named_by_its_label) {
    davit_scope holder;
    assert_ok(davit_scope_open(fx.world, "editor", &holder));
    assert_ok(feature_start(holder, "yard"));

    assert_fails(deactivate("yard"), DAVIT_BUSY, "editor");
}

CHANGE_TEST(letting_go_of_an_inactive_feature_fails_with_the_nearest_name) {
    assert_ok(activate("yard"));

    assert_fails(deactivate("yadr"), DAVIT_ABSENT, "yard");
}

CHANGE_TEST(changes_are_made_in_the_order_asked) {
    assert_ok(davit_feature_activate(fx.world, "armour"));
    assert_ok(davit_feature_activate(fx.world, "lamps"));
    assert_ok(davit_feature_deactivate(fx.world, "armour"));
    assert_that(davit_host_is_busy(fx.host));

    assert_ok(settle());

    assert_active("lamps yard");
    assert_that(!davit_host_is_busy(fx.host));
}

CHANGE_TEST(a_failed_change_does_not_stop_those_behind_it) {
    puppet_write("radio", "");
    cue_set("radio.on_load", cue_fail);
    assert_ok(davit_feature_activate(fx.world, "radio"));

    assert_fails(activate("armour"), DAVIT_FAILED, "sabotaged");

    assert_active("armour yard");
    assert_ok(settle());
}

CHANGE_TEST(a_scope_holds_a_feature_until_it_closes) {
    davit_scope holder;
    assert_ok(davit_scope_open(fx.world, "holder", &holder));
    assert_ok(feature_start(holder, "armour"));

    assert_ok(davit_scope_close(holder));
    frames_run(1);

    assert_active("");
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

CHANGE_TEST(a_holder_that_closes_before_its_change_is_made_holds_nothing) {
    davit_scope holder;
    assert_ok(davit_scope_open(fx.world, "holder", &holder));
    assert_ok(davit_feature_activate(holder, "armour"));

    assert_ok(davit_scope_close(holder));
    frames_run(1);

    assert_active("");
}

static davit_status armour_hold(davit_scope scope) {
    return davit_feature_activate(scope, "armour");
}

CHANGE_TEST(a_feature_that_holds_another_lets_go_when_it_leaves) {
    puppet_write("shop", "");
    cue_set("shop.on_activate", armour_hold);
    assert_ok(activate("shop"));
    assert_active("armour shop yard");

    assert_ok(deactivate("shop"));

    assert_active("");
}

CHANGE_TEST(what_a_failed_activation_asked_for_is_not_activated) {
    puppet_write("shop", "'actions': [" STEP("last") "]");
    cue_set("shop.on_activate", armour_hold);
    cue_set("last.activating", cue_fail);

    assert_status(activate("shop"), DAVIT_FAILED);

    assert_active("");
}

CHANGE_TEST(a_scope_in_no_world_cannot_hold_a_feature) {
    assert_that(davit_feature_activate(fx.game, "yard") != DAVIT_OK);
    assert_that(!davit_host_is_busy(fx.host));
}

CHANGE_TEST(a_long_chain_of_features_comes_and_goes) {
    enum { LINKS = 1000 };
    feature_add("{'name': 'link0'}", NULL);
    for (int i = 1; i < LINKS; i++)
        feature_add(text_of("{'name': 'link%d', 'requires': ['link%d']}", i, i - 1), NULL);
    const char *last = text_of("link%d", LINKS - 1);

    assert_ok(activate(last));
    ck_assert_uint_eq(davit_feature_list(fx.world, NULL, 0), LINKS);

    assert_ok(deactivate(last));
    assert_active("");
}

static davit_status yard_hold_again(davit_scope scope) {
    (void)scope;
    DAVIT_TRY(davit_feature_deactivate(fx.world, "yard"));
    return davit_feature_activate(fx.world, "yard");
}

CHANGE_TEST(letting_go_and_asking_again_within_a_change_still_holds) {
    puppet_write("radio", "");
    cue_set("radio.on_activate", yard_hold_again);
    assert_ok(activate("yard"));

    assert_ok(activate("radio"));

    assert_active("radio yard");
}

static davit_status radio_hold(davit_scope scope) {
    return davit_feature_activate(scope, "radio");
}

static davit_status shop_hold(davit_scope scope) {
    return davit_feature_activate(scope, "shop");
}

CHANGE_TEST(two_features_that_hold_each_other_still_leave) {
    puppet_write("shop", "");
    puppet_write("radio", "");
    cue_set("shop.on_activate", radio_hold);
    cue_set("radio.on_activate", shop_hold);
    assert_ok(activate("shop"));
    assert_active("radio shop");

    assert_ok(deactivate("shop"));

    assert_active("");
}
