/* The command `disable`, which is a quarantine that somebody has asked for. */
#include "tooled.h"

static void arrange(void) {
    puppet_write("masts", "'requires': ['yard'], 'classes': {'Mast': {}}");
    manifest_write("flags", "'requires': ['masts', 'lamps'], 'classes': {'Flag': {}}");
    file_write("experiences/harbour.level",
               json_of("{'actors': [{'class': 'Flag'}, {'class': 'Crate'}]}"));
    experience_write("day", "'features': ['armour', 'flags'], 'actions': ["
                            "{'type': 'spawn_actors', 'class': 'Mast'},"
                            "{'type': 'load_level', 'path': 'harbour.level'}]");
    assert_ok(switch_to("day"));
    spawn("Cart");
}

TOOLS_TEST(it_leaves_with_its_dependants_whoever_holds_it_and_a_reload_brings_all_back) {
    arrange();
    assert_ok(activate("masts"));
    const uint64_t hash = state_hash(fx.world);

    ck_assert_str_eq(say("disable masts"), "disabled masts\n  removed    flags, masts\n");
    assert_active("armour lamps yard");
    ck_assert_int_eq(count_of("Actor"), 2);
    ck_assert_int_eq(resources_held(), 0);
    ck_assert_int_eq(feature_of("masts").state, DAVIT_FEATURE_LOADED);
    assert_that(!feature_of("masts").error);
    assert_contains(say("features"), "masts is disabled until it is reloaded");
    ck_assert_str_eq(fx.log, "");
    assert_fails(command("activate flags"), DAVIT_REFUSED, "'masts' is disabled until");
    assert_fails(command("disable masts"), DAVIT_REFUSED, "'masts' is disabled already");
    assert_fails(command("disable flags"), DAVIT_REFUSED, "requires 'masts', which is disabled");
    assert_fails(command("disable lmaps"), DAVIT_UNKNOWN_NAME, "did you mean 'lamps'?");

    cue_set("masts.on_activate", cue_fail);
    assert_fails(command("reload masts"), DAVIT_FAILED, "sabotaged");
    assert_active("armour lamps yard");
    cue_set("masts.on_activate", NULL);
    say("reload masts");
    assert_active("armour flags lamps masts yard");
    ck_assert_uint_eq(state_hash(fx.world), hash);
}

TOOLS_TEST(a_level_keeps_its_actors_unless_it_had_to_do_without_some) {
    arrange();
    const davit_actor crate = first_of("Crate");
    say("disable armour\nreload armour");
    assert_that(is_alive(crate));
    say("disable flags\ndisable armour\nreload flags");
    ck_assert_int_eq(count_of("Flag"), 1);
    ck_assert_int_eq(count_of("Crate"), 1);
}

TOOLS_TEST(after_any_history_reloading_gives_the_world_back) {
    static const char *const features[] = {"armour", "lamps", "masts", "flags"};
    arrange();
    const uint64_t hash = state_hash(fx.world);
    for (uint64_t seed = 1; seed <= 40; seed++) {
        random_seed(seed);
        for (int step = 0; step < 8; step++) {
            const char *feature = features[random_below(LENGTH(features))];
            bool is_active = feature_of(feature).state == DAVIT_FEATURE_ACTIVE;
            say(text_of("%s %s", is_active && random_below(4) ? "disable" : "reload", feature));
            if (!random_below(4)) say("reload");
        }
        for (int i = 0; i < LENGTH(features); i++) say(text_of("reload %s", features[i]));
        ck_assert_msg(state_hash(fx.world) == hash, "seed %d", (int)seed);
    }
    ck_assert_str_eq(fx.log, "");
}

#define LEVEL(more) "{'type': 'load_level', 'path': 'both.level'" more "}"

static void arrange_pair(const char *actions) {
    manifest_write("gulls", "'classes': {'Gull': {}}");
    manifest_write("seals", "'classes': {'Seal': {}}");
    file_write("experiences/both.level",
               json_of("{'actors': [{'class': 'Gull'}, {'class': 'Seal'}]}"));
    experience_write("coast",
                     text_of("'features': ['gulls', 'seals', 'yard'], 'actions': [%s]", actions));
    assert_ok(switch_to("coast"));
}

static const char *const levels[] = {
    LEVEL(""), LEVEL(", 'with': ['gulls']"),
    LEVEL(", 'with': ['gulls']") ", " LEVEL(", 'with': ['seals']")};

TOOLS_TEST_EACH(a_level_waits_for_all_its_classes_in_any_order, LENGTH(levels)) {
    static const char *const pair[] = {"gulls", "seals"};
    arrange_pair(levels[_i]);
    const uint64_t hash = state_hash(fx.world);
    for (int order = 0; order < 8; order++) {
        const int out = order & 1, back = order >> 1 & 1;
        say(text_of("disable %s\ndisable %s\nreload %s", pair[out], pair[!out], pair[back]));
        if (order & 4) say("reload");
        say(text_of("reload %s", pair[!back]));
        ck_assert_uint_eq(state_hash(fx.world), hash);
    }
    ck_assert_str_eq(fx.log, "");
}

TOOLS_TEST(a_level_waits_too_for_a_class_whose_actors_play_had_destroyed) {
    arrange_pair(LEVEL(""));
    const uint64_t hash = state_hash(fx.world);
    assert_ok(davit_actor_destroy(fx.world, first_of("Seal")));
    say("disable gulls\ndisable seals\nreload gulls\nreload seals");
    ck_assert_uint_eq(state_hash(fx.world), hash);
}

TOOLS_TEST(an_error_notes_only_the_disabled_feature_that_is_behind_it) {
    arrange();
    file_write("experiences/pier.level", json_of("{'actors': [{'class': 'Flag'}]}"));
    experience_write("dusk", "'features': ['armour', 'flags'], 'actions': ["
                             "{'type': 'load_level', 'path': 'pier.level'}]");
    say("disable armour\ndisable masts");
    assert_fails(command("switch dusk"), DAVIT_ABSENT,
                 "note that 'flags' is out, since it requires 'masts', which is disabled");
    assert_status(command("reload nothing"), DAVIT_ABSENT);
    assert_lacks(reply.text, "note that");
}

TOOLS_TEST(a_spawn_of_a_disabled_features_class_says_why_that_is_not_active) {
    arrange();
    say("disable masts");
    assert_fails(command("spawn Mast"), DAVIT_ABSENT, "note that 'masts' is disabled");
}

TOOLS_TEST(a_feature_that_is_out_is_not_called_active) {
    manifest_write("climate", "'version': '1.0.0'");
    manifest_write("weather", "'provides': ['climate']");
    manifest_write("farm", "'requires': ['climate']");
    experience_write("field", "'features': ['farm']");
    say("switch field\ndisable climate");
    assert_fails(command("activate weather"), DAVIT_BUSY, "'farm' is held with 'climate'");
    assert_contains(reply.text, "'farm' is out, since it requires 'climate', which is disabled");
}

TOOLS_TEST(it_finds_a_feature_in_any_world_and_names_those_that_it_left) {
    davit_scope other = world_add("other", DAVIT_STANDALONE);
    say("activate yard\nworld other\nactivate lamps\nworld main");
    ck_assert_str_eq(say("disable lamps"), "disabled lamps\n  in worlds  other\n");
    ck_assert_str_eq(active_in(other), "yard");
    assert_fails(command("disable lamps"), DAVIT_REFUSED, "disabled already");
    assert_contains(say("disable yard"), "in worlds  main, other\n");
    assert_contains(reply.json, "\"worlds\":[\"main\",\"other\"]");
}

TOOLS_TEST(a_disabled_provider_still_stands_in_after_a_load) {
    manifest_write("climate", "");
    manifest_write("weather", "'provides': ['climate']");
    manifest_write("farm", "'requires': ['climate']");
    say("activate weather\nactivate farm\ndisable weather\nsave a.save\nload a.save\nload a.save");
    say("reload weather");
    assert_active("farm weather");
}

TOOLS_TEST(features_lists_holders_sorted_and_once_each) {
    manifest_write("hill", "'requires': ['yard']");
    experience_write("hill", "'features': ['hill', 'armour', 'yard']");
    say("switch hill\nfeatures");
    assert_contains(reply.json, "\"holders\":[\"armour\",\"hill\"]");
}

TOOLS_TEST_EACH(what_only_a_replaced_or_failed_version_required_leaves, 2) {
    manifest_write("tide", "");
    puppet_write("gulls", "");
    manifest_write("pier", _i ? "" : "'requires': ['tide', 'gulls']");
    experience_write("coast", "'features': ['pier']");
    say("activate tide\nswitch coast\ndisable tide");
    if (_i) {
        manifest_write("pier", "'requires': ['tide', 'gulls']");
        world_add("other", DAVIT_STANDALONE);
        say("activate gulls\nworld other\nswitch coast\nworld main");
        cue_set("gulls.on_activate", cue_fail);
        assert_fails(command("reload pier"), DAVIT_FAILED, "sabotaged");
        say("deactivate gulls");
    }
    manifest_write("pier", "");
    say("reload pier");
    assert_active("pier");
}
