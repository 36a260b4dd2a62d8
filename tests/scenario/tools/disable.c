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
    assert_fails(command("disable masts"), DAVIT_UNKNOWN_NAME, "unknown active feature");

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
