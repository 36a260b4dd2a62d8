/* Settings, and features that are held by hand. */
#include "party.h"

#include "inspect/inspect.h"

static double gravity_in(davit_scope world) {
    return davit_setting_get(world, "gravity", 0);
}

static void gravity_multiply(davit_scope world, double factor) {
    const davit_override_desc desc = {.setting = "gravity",
                                      .op = DAVIT_OVERRIDE_MULTIPLY,
                                      .value = davit_value_f64(NULL, factor)};
    assert_ok(davit_override_add(world, desc, NULL));
}

LINE_TEST(the_server_s_value_replaces_a_client_s_overrides_until_it_leaves) {
    gravity_multiply(party.server, 2);
    struct guest *ada = guest_join(_i);
    gravity_multiply(ada->world, 5);
    ck_assert_double_eq(gravity_in(ada->world), 20);

    assert_ok(davit_setting_set(party.server, "gravity", 4));
    assert_ok(davit_setting_write(party.server, "motto", davit_value_text(NULL, "Steady")));
    party_settle();
    ck_assert_double_eq(gravity_in(ada->world), 8);
    ck_assert_str_eq(davit_setting_text(ada->world, "motto", ""), "Steady");

    guest_leave(ada);
    ck_assert_double_eq(gravity_in(ada->world), 50);
    ck_assert_str_eq(davit_setting_text(ada->world, "motto", ""), "Onward");
}

static void record_gravity(davit_scope scope, void *user) {
    (void)user;
    record("%g", gravity_in(scope));
}

LINE_TEST(a_client_s_watchers_hear_of_each_change_once) {
    const struct guest *ada = guest_join(_i);
    assert_ok(davit_setting_watch(ada->world, "gravity", record_gravity, NULL, NULL));
    record_clear();

    assert_ok(davit_setting_set(party.server, "gravity", 4));
    party_settle();
    assert_ok(davit_setting_write(party.server, "motto", davit_value_text(NULL, "Steady")));
    party_settle();

    assert_recorded("4");
}

LINE_TEST(a_feature_that_is_held_by_hand_comes_and_goes_on_the_client) {
    struct guest *ada = guest_join(_i);

    assert_ok(feature_start(party.server, "flags"));
    PARTY_AWAIT(is_active(ada->world, "flags"));
    assert_ok(feature_stop(party.server, "flags"));
    PARTY_AWAIT(!is_active(ada->world, "flags"));
    assert_ok(feature_start(party.server, "flags"));
    PARTY_AWAIT(is_active(ada->world, "flags"));
    guest_leave(ada);

    assert_that(!is_active(ada->world, "flags") && is_active(ada->world, "ships"));
}

LINE_TEST(what_a_held_feature_requires_stays_on_the_client_while_the_server_has_disabled_that) {
    file_write("plugins/parade/feature.json", json_of("{'name': 'parade', 'requires': ['flags']}"));
    const struct guest *ada = guest_join(_i);
    assert_ok(feature_start(party.server, "parade"));
    PARTY_AWAIT(is_active(ada->world, "parade"));

    assert_ok(davit_inspect_disable(party.server, "parade"));
    PARTY_AWAIT(!is_active(ada->world, "parade"));
    party_settle();

    assert_that(is_active(party.server, "flags") && is_active(ada->world, "flags"));
}

LINE_TEST(neither_is_mirrored_unless_asked_for) {
    party.flags = DAVIT_CONNECTION_PLAYS;
    assert_ok(davit_setting_set(party.server, "gravity", 4));
    assert_ok(feature_start(party.server, "flags"));

    const struct guest *ada = guest_join(_i);

    ck_assert_double_eq(gravity_in(ada->world), 10);
    assert_that(!is_active(ada->world, "flags"));
}

PARTY_TEST(an_idle_world_sends_nothing) {
    party_give_ships();
    gravity_multiply(party.server, 2);
    assert_ok(feature_start(party.server, "flags"));
    const struct guest *ada = guest_join(LINE_OWN);
    const size_t packets = ada->packets;

    party_run(100);

    ck_assert_uint_eq(ada->packets, packets);
}

static void feature_write(const char *name, const char *members) {
    file_write(text_of("plugins/%s/feature.json", name),
               json_of(text_of("{'name': '%s', %s}", name, members)));
}

PARTY_TEST_EACH(a_late_client_takes_providers_in_the_server_s_order, 2) {
    feature_write("wind", "'provides': ['weather']");
    feature_write("tide", "'provides': ['sea'], 'requires': ['weather']");
    feature_write("flags", "'requires': ['sea']");
    assert_ok(feature_start(party.server, "wind"));
    assert_ok(feature_start(party.server, "tide"));
    if (_i) party_switch("gala");
    if (!_i) assert_ok(feature_start(party.server, "flags"));

    const struct guest *ada = guest_join(LINE_OWN);

    assert_that(is_active(ada->world, "flags"));
    ck_assert_int_eq(ada->fixture.errors, 0);
}

PARTY_TEST(a_provider_that_needs_the_experience_is_taken_after_it) {
    feature_write("flags", "'provides': ['cloth']");
    feature_write("sails", "'provides': ['power'], 'requires': ['cloth']");
    party_switch("gala");
    assert_ok(feature_start(party.server, "sails"));

    assert_that(is_active(guest_join(LINE_OWN)->world, "sails"));
}

PARTY_TEST(a_strict_client_that_cannot_hold_a_feature_says_why) {
    struct guest *ada = guest_join(LINE_OWN);
    guest_write_feature(ada, "flags", "'requires': ['poles']");

    assert_ok(feature_start(party.server, "flags"));
    PARTY_AWAIT(ada->ending);

    assert_contains(ada->cause, "the server's feature 'flags' cannot be activated here");
    assert_contains(ada->cause, "poles");
}
