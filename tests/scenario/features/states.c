/* The states of a feature, and features that a game builds in. */
#include "harness.h"

#include <unistd.h>

static davit_status state_record(davit_scope scope) {
    davit_feature_info info;
    assert_ok(davit_feature_describe(scope, NULL, &info));
    record("%d", info.state);
    return DAVIT_OK;
}

CHANGE_TEST(a_feature_registers_then_loads_then_activates) {
    puppet_write("radio", "");
    points_watch("radio.*");

    assert_ok(activate("radio"));

    assert_recorded("radio.on_register radio.on_load radio.on_activate radio.on_commit");
    ck_assert_int_eq(feature_of("radio").state, DAVIT_FEATURE_ACTIVE);
}

CHANGE_TEST(each_hook_sees_the_state_that_its_feature_has_reached) {
    puppet_write("radio", "");
    cue_set("radio.on_register", state_record);
    cue_set("radio.on_load", state_record);
    cue_set("radio.on_commit", state_record);

    assert_ok(activate("radio"));

    assert_recorded(text_of("%d %d %d", DAVIT_FEATURE_INSTALLED, DAVIT_FEATURE_REGISTERED,
                            DAVIT_FEATURE_ACTIVE));
}

CHANGE_TEST(an_installed_feature_is_described_from_its_manifest_alone) {
    puppet_write("radio", "'version': '1.2.3', 'description': 'Plays music'");

    davit_feature_info info = feature_of("radio");

    ck_assert_int_eq(info.state, DAVIT_FEATURE_INSTALLED);
    ck_assert_str_eq(info.name, "radio");
    ck_assert_str_eq(info.version, "1.2.3");
    ck_assert_str_eq(info.description, "Plays music");
    assert_contains(info.folder, "plugins/radio");
    ck_assert_ptr_null(info.error);
    ck_assert_int_eq(copies_on_disk(), 0);
}

CHANGE_TEST(a_feature_is_active_only_in_the_world_that_holds_it) {
    davit_scope other = world_add("other", DAVIT_STANDALONE);

    assert_ok(feature_start(other, "armour"));

    ck_assert_str_eq(active_in(other), "armour yard");
    assert_active("");
    ck_assert_int_eq(feature_of("armour").state, DAVIT_FEATURE_LOADED);
}

CHANGE_TEST(a_description_counts_the_entries_of_a_feature_in_this_world) {
    experience_write("day", "'features': ['armour']");

    assert_ok(switch_to("day"));

    ck_assert_uint_ge(feature_of("armour").entries, 2);
    ck_assert_uint_eq(feature_of("armour").entries + feature_of("yard").entries,
                      ledger_count(fx.world));
}

CHANGE_TEST(no_library_is_opened_until_all_requirements_are_resolved) {
    puppet_write("aerial", "");
    puppet_write("radio", "'requires': ['aerial', 'battery']");
    points_watch("*");

    assert_fails(activate("radio"), DAVIT_UNKNOWN_NAME, "battery");

    assert_recorded("");
}

static const char *const fallible_hooks[] = {"radio.on_register", "radio.on_load",
                                             "radio.on_activate"};

CHANGE_TEST_EACH(a_feature_that_fails_says_why_and_can_be_tried_again, LENGTH(fallible_hooks)) {
    puppet_write("radio", "'requires': ['yard']");
    cue_set(fallible_hooks[_i], cue_fail);

    assert_fails(activate("radio"), DAVIT_FAILED, "sabotaged");

    assert_contains(davit_error(fx.game), "radio");
    assert_contains(fx.log, "sabotaged");
    ck_assert_int_eq(fx.errors, 1);
    ck_assert_int_eq(feature_of("radio").state, DAVIT_FEATURE_FAILED);
    assert_contains(feature_of("radio").error, "sabotaged");
    ck_assert_int_eq(feature_of("yard").state, DAVIT_FEATURE_INSTALLED);
    ck_assert_int_eq(copies_mapped(), 0);

    cue_set(fallible_hooks[_i], NULL);
    assert_ok(activate("radio"));
    assert_active("radio yard");
    ck_assert_ptr_null(feature_of("radio").error);
}

static davit_status refuse_in_silence(davit_scope scope) {
    (void)scope;
    return DAVIT_LIMIT;
}

CHANGE_TEST(a_hook_that_fails_without_a_message_is_not_given_an_old_one) {
    davit_class unused;
    puppet_write("radio", "");
    cue_set("radio.on_activate", refuse_in_silence);
    assert_status(davit_class_find(fx.world, "Unrelated", &unused), DAVIT_UNKNOWN_NAME);

    assert_fails(activate("radio"), DAVIT_LIMIT, "radio");

    assert_lacks(davit_error(fx.game), "Unrelated");
}

CHANGE_TEST(an_unknown_feature_is_refused_with_the_nearest_name) {
    davit_feature_info info;

    assert_fails(activate("armuor"), DAVIT_UNKNOWN_NAME, "armour");
    assert_status(davit_feature_describe(fx.world, "armuor", &info), DAVIT_UNKNOWN_NAME);
}

CHANGE_TEST(a_built_in_feature_can_be_the_nearest_name) {
    feature_add("{'name': 'renderer'}", NULL);

    assert_fails(activate("rendrer"), DAVIT_UNKNOWN_NAME, "renderer");
}

CHANGE_TEST(a_missing_library_fails_its_feature) {
    puppet_write("radio", "");
    assert_that(unlink(library_path("radio")) == 0);

    assert_that(activate("radio") != DAVIT_OK);

    assert_contains(feature_of("radio").error, "radio.so");
}

CHANGE_TEST(a_broken_feature_that_nobody_asks_for_stops_nothing) {
    file_write("plugins/junk/feature.json", "{ not json");

    assert_ok(activate("armour"));

    ck_assert_int_eq(fx.errors, 0);
}

static davit_status renderer_publish(davit_scope feature) {
    static const int functions = 0;
    return davit_service_publish(feature, "renderer", 1, (davit_service){&functions, NULL}, NULL);
}

static davit_status renderer_find(davit_scope feature) {
    davit_service service;
    return davit_service_find(feature, "renderer", 1, &service);
}

CHANGE_TEST(a_built_in_feature_is_required_like_any_other) {
    feature_add("{'name': 'renderer', 'version': '2.0.0'}",
                PLUGIN(.on_activate = renderer_publish));
    puppet_write("sparks", "'requires': [{'name': 'renderer', 'version': '>=2'}]");
    cue_set("sparks.on_activate", renderer_find);

    assert_ok(activate("sparks"));
    assert_active("renderer sparks");
    ck_assert_ptr_null(feature_of("renderer").folder);

    assert_ok(deactivate("sparks"));
    assert_active("");
    assert_ok(activate("sparks"));
}

CHANGE_TEST(the_descriptor_of_a_built_in_feature_is_copied) {
    davit_plugin plugin = {DAVIT_PLUGIN_HEADER, .on_activate = renderer_publish};
    feature_add("{'name': 'renderer'}", &plugin);
    plugin.on_activate = cue_fail;

    assert_ok(activate("renderer"));
}

CHANGE_TEST(a_built_in_feature_wins_over_a_folder_of_its_name) {
    feature_add("{'name': 'armour', 'description': 'built in'}", NULL);

    assert_ok(activate("armour"));

    assert_active("armour");
    ck_assert_str_eq(feature_of("armour").description, "built in");
}

CHANGE_TEST(a_bad_built_in_feature_is_refused) {
    const char *manifest = json_of("{'name': 'physics'}");
    const davit_plugin future = {.size = sizeof future, .abi = 77};

    assert_status(davit_host_add_feature(fx.host, "{", NULL), DAVIT_SYNTAX);
    assert_fails(davit_host_add_feature(fx.host, manifest, &future), DAVIT_WRONG_VERSION, "77");
    assert_ok(davit_host_add_feature(fx.host, manifest, NULL));
    assert_fails(davit_host_add_feature(fx.host, manifest, NULL), DAVIT_DUPLICATE, "physics");
}

TEST(the_first_folder_of_a_name_wins) {
    file_write("first/yard/feature.json", json_of("{'name': 'yard', 'description': 'first'}"));
    file_write("second/yard/feature.json", json_of("{'name': 'yard', 'description': 'second'}"));
    harness_open(
        (davit_host_desc){.feature_paths = DAVIT_NAMES(temp_path("first"), temp_path("second"))});

    assert_ok(activate("yard"));

    ck_assert_str_eq(feature_of("yard").description, "first");
}

CHANGE_TEST(the_list_of_active_features_is_written_only_if_it_fits) {
    const char *names[2] = {"untouched", "untouched"};
    assert_ok(activate("armour"));

    ck_assert_uint_eq(davit_feature_list(fx.world, NULL, 0), 2);
    ck_assert_uint_eq(davit_feature_list(fx.world, names, 1), 2);
    ck_assert_str_eq(names[1], "untouched");
}
