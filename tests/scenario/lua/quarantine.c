/* A feature that is quarantined, among others. */
#include "scripted.h"

#include <string.h>

/* `tower` requires `mod`, which loops when the bell rings, and `radio` only uses it. */
static void arrange(void) {
    activate_write("mod", "'classes': {'Mast': {}}",
                   "feature:spawn('Crate') feature:undo(function() record('undone') end)\n"
                   "feature:on('bell', function() while true do end end)");
    manifest_write("tower",
                   "'requires': ['mod'], 'actions': [{'type': 'spawn_actors', 'class': 'Mast'}]");
    manifest_write("radio", "'requires': ['yard'], 'uses': ['mod'], 'actions': [{'type': "
                            "'spawn_actors', 'class': 'Truck', 'with': ['mod']}]");
    experience_write("day", "'features': ['tower', 'radio'], 'actions': [{'type': 'spawn_actors', "
                            "'class': 'Mast'}, {'type': 'spawn_actors', 'class': 'Cart'}]");
    experience_write("night", "'features': ['lamps', 'tower', 'radio'], 'actions': [{'type': "
                              "'spawn_actors', 'class': 'Mast', 'count': 2}]");
    experience_write("empty", "");
}

static void break_it(void) {
    ring_bell();
    frames_run(1);
}

LUA_TEST_EACH(it_leaves_with_its_dependants_and_a_reload_brings_all_back, 2) {
    arrange();
    assert_ok(_i ? switch_to("day") : activate("tower"));
    if (!_i) assert_ok(activate("radio"));
    const char *before = snapshot_of(fx.world);

    break_it();

    assert_active("radio yard");
    ck_assert_int_eq(count_of("Actor"), _i);
    assert_recorded("undone");
    assert_contains(fx.log,
                    "the feature 'tower' leaves, since it requires 'mod', which is quarantined");
    ck_assert_int_eq(feature_of("mod").state, DAVIT_FEATURE_FAILED);
    assert_contains(feature_of("mod").error, "main.lua:3");

    assert_ok(reload("mod"));
    assert_unchanged(fx.world, before);
    assert_that(!feature_of("mod").error);
}

LUA_TEST(what_it_requires_stays_until_nobody_wants_it_and_then_it_starts_afresh) {
    arrange();
    assert_ok(activate("tower"));
    davit_actor cart = spawn("Cart");
    break_it();
    assert_that(is_alive(cart));
    assert_fails(activate("mod"), DAVIT_REFUSED, "'mod' is quarantined");
    assert_fails(activate("tower"), DAVIT_REFUSED, "'mod' is quarantined");
    assert_active("yard");

    assert_ok(deactivate("tower"));
    assert_active("");
    assert_ok(activate("mod"));
    assert_active("mod yard");
}

LUA_TEST_EACH(a_feature_may_take_hold_of_it_before_or_after, 2) {
    arrange();
    activate_write("holder", "", "feature:activate('mod')");
    assert_ok(activate(_i ? "holder" : "mod"));
    break_it();

    assert_ok(_i ? reload("holder") : activate("holder"));
    if (!_i) assert_ok(deactivate("mod"));
    assert_active("holder yard");
    assert_ok(reload("mod"));
    assert_active("holder mod yard");
}

LUA_TEST(switches_and_failed_reloads_go_on_without_it) {
    arrange();
    assert_ok(switch_to("night"));
    const char *wanted = snapshot_of(fx.world);
    assert_ok(switch_to("day"));
    break_it();

    assert_ok(switch_to("night"));
    assert_ok(reload("radio"));
    assert_ok(reload("tower"));
    assert_active("lamps radio yard");
    file_write("plugins/mod/main.lua", ")");
    assert_status(reload("mod"), DAVIT_SYNTAX);
    assert_active("lamps radio yard");
    ck_assert_int_eq(count_of("Actor"), 0);

    arrange();
    assert_ok(reload("mod"));
    assert_unchanged(fx.world, wanted);
}

LUA_TEST(it_leaves_every_world_and_comes_back_to_each) {
    arrange();
    davit_scope other = world_add("other", DAVIT_STANDALONE),
                doomed = world_add("doomed", DAVIT_STANDALONE);
    assert_ok(activate("mod"));
    assert_ok(switch_in(other, "day"));
    assert_ok(switch_in(doomed, "day"));
    const char *before = snapshot_of(other);
    break_it();
    ck_assert_str_eq(active_in(other), "radio yard");
    ck_assert_int_eq(log_count("'mod' is quarantined"), 1);
    assert_ok(davit_world_destroy(doomed));

    assert_ok(reload("mod"));
    assert_active("mod yard");
    assert_unchanged(other, before);
}

LUA_TEST_EACH(a_load_keeps_it_out_and_keeps_its_holders, 2) {
    arrange();
    assert_ok(activate("tower"));
    struct saved saved = save();
    break_it();

    assert_ok(load(_i ? saved : save()));
    assert_active("yard");
    assert_ok(reload("mod"));
    assert_active("mod tower yard");
    ck_assert_int_eq(count_of("Crate"), 1);
}

LUA_TEST(what_a_load_had_to_park_for_it_comes_back_with_the_reload) {
    activate_write(
        "mod", "",
        "feature:on('ring', function() feature.state.crate = feature:spawn('Crate') end)\n"
        "feature:on('tell', function() record(feature.state.crate:class()) end)\n"
        "feature:on('bell', function() while true do end end)");
    assert_ok(activate("mod"));
    emit("ring");
    struct saved saved = save();
    break_it();
    assert_ok(load(saved));
    assert_contains(load_report(), "mod parked");

    assert_ok(reload("mod"));
    emit("tell");
    assert_recorded("Crate");
    round_trip(scripted_enable);
}

LUA_TEST(a_level_that_needs_it_fails_and_names_the_quarantine) {
    arrange();
    file_write("experiences/masts.json", json_of("{'actors': [{'class': 'Mast'}]}"));
    experience_write(
        "hill", "'features': ['mod'], 'actions': [{'type': 'load_level', 'path': 'masts.json'}]");
    assert_ok(switch_to("day"));
    break_it();
    assert_fails(switch_to("hill"), DAVIT_ABSENT, "note that 'mod' is quarantined");
}

LUA_TEST(an_ending_callback_that_loops_too_does_not_hold_it_back) {
    activate_write(
        "mod", "",
        "for _ = 1, 3 do feature:undo(function() record('undo') while true do end end) end\n"
        "feature:on('bell', function() while true do end end)");
    assert_ok(activate("mod"));
    break_it();
    assert_active("yard");
    assert_recorded("undo");
}

LUA_TEST(leaving_needs_no_memory) {
    arrange();
    assert_ok(switch_to("day"));
    memory_refuse(&fx, 1, true);
    break_it();
    memory_allow(&fx);
    assert_active("radio yard");
}

static void quarantined_arrange(void) {
    scripted_enable();
    arrange();
    assert_ok(switch_to("day"));
    break_it();
}

static davit_status reload_mod(void) {
    return reload("mod");
}

static davit_status switch_to_night(void) {
    return switch_to("night");
}

TEST_EACH(a_change_that_lacks_memory_leaves_it_as_it_was, 2) {
    exhaust(quarantined_arrange, _i ? reload_mod : switch_to_night, false);
}

static void step_at_random(davit_scope world, int step, const char *feature,
                           const char *experience) {
    if (step == 0) (void)feature_start(world, feature);
    if (step == 1) (void)feature_stop(world, feature);
    if (step == 2) assert_ok(switch_in(world, experience));
    if (step == 3 && !davit_feature_reload(world, feature)) (void)settle();
}

LUA_TEST(after_any_history_a_reload_gives_what_the_holders_ask_for) {
    static const char *const features[] = {"mod", "tower", "radio", "yard", "lamps"};
    static const char *const experiences[] = {"day", "night", "empty"};
    arrange();
    for (uint64_t seed = 0; seed < 40; seed++) {
        random_seed(seed);
        const char *experience = "empty";
        for (int i = 0; i < 12; i++) {
            int step = random_below(6);
            if (step == 2) experience = experiences[random_below(LENGTH(experiences))];
            step_at_random(fx.world, step, features[random_below(LENGTH(features))], experience);
            if (step == 4) break_it();
            if (step == 5) assert_ok(load(save()));
            log_clear(&fx);
        }
        (void)reload("mod");
        davit_scope twin = world_add("twin", DAVIT_STANDALONE);
        assert_ok(switch_in(twin, experience));
        const char *active = active_in(fx.world);
        int actors = count_of("Actor");
        for (int i = 0; i < LENGTH(features); i++) {
            if (!feature_stop(fx.world, features[i])) assert_ok(feature_start(twin, features[i]));
        }
        ck_assert_msg(!strcmp(active, active_in(twin)) && actors == count_in(twin, "Actor"),
                      "seed %d: [%s] with %d actors, and not %s", (int)seed, active, actors,
                      snapshot_of(twin));
        assert_ok(davit_world_destroy(twin));
        assert_ok(switch_to("empty"));
        assert_active("");
        record_clear();
    }
}
