/* Each feature's own random numbers. */
#include "saving.h"

enum { SEED = 7, KNOWN = 8 };

/* The latest scope of the feature `dice`, and the numbers that it draws when it is alone. */
static davit_scope dice;
static uint64_t rolls[KNOWN];

static davit_status keep_dice(davit_scope feature) {
    dice = feature;
    return DAVIT_OK;
}

static void open_seeded(uint64_t seed) {
    if (fx.host) fixture_close(&fx);
    harness_open((davit_host_desc){.seed = seed});
    puppet_write("dice", "");
    puppet_write("cards", "'actions': [" STEP("deal") "]");
    cue_set("dice.on_activate", keep_dice);
    cue_set("cards.on_activate", cue_keep_scope);
}

static void dice_start(void) {
    open_seeded(SEED);
    assert_ok(activate("dice"));
    for (int i = 0; i < KNOWN; i++) rolls[i] = davit_feature_random(dice);
    open_seeded(SEED);
    assert_ok(activate("dice"));
}

#define DICE_TEST(name) TEST_DEFINE(name, 1, dice_start)
#define DICE_TEST_EACH(name, count) TEST_DEFINE(name, count, dice_start)
#define assert_rolls(scope, nth) ck_assert_uint_eq(davit_feature_random(scope), rolls[nth])

DICE_TEST(nobody_elses_draws_move_a_features_own) {
    assert_ok(activate("cards"));
    davit_scope first = dice;
    assert_ok(davit_feature_activate(world_add("other", DAVIT_STANDALONE), "dice"));
    assert_ok(settle());

    for (int i = 0; i < KNOWN; i++) {
        ck_assert_uint_ne(davit_feature_random(cue_scope), rolls[i]);
        ck_assert_uint_ne(davit_feature_random(fx.world), rolls[i]);
        ck_assert_uint_ne(davit_world_random(first), rolls[i]);
        assert_rolls(dice, i);
        assert_rolls(scope_in(first, "inner"), i);
    }
}

DICE_TEST(a_features_draws_leave_the_worlds_generator_alone) {
    uint64_t first = davit_world_random(fx.world);
    open_seeded(SEED);
    assert_ok(activate("dice"));

    assert_rolls(dice, 0);
    davit_feature_random(fx.world);

    ck_assert_uint_eq(davit_world_random(fx.world), first);
}

DICE_TEST(another_seed_gives_other_numbers_and_no_world_gives_none) {
    open_seeded(SEED + 1);
    assert_ok(activate("dice"));

    for (int i = 0; i < KNOWN; i++) ck_assert_uint_ne(davit_feature_random(dice), rolls[i]);
    ck_assert_uint_eq(davit_feature_random(fx.game), 0);
    assert_contains(davit_error(fx.game), "needs a scope that is in a world");
}

DICE_TEST(a_draw_shows_in_the_hash_until_the_feature_leaves) {
    uint64_t fresh = state_hash(fx.world);
    assert_rolls(dice, 0);
    uint64_t once = state_hash(fx.world);
    assert_rolls(dice, 1);
    assert_that(once != fresh && state_hash(fx.world) != once);

    assert_ok(deactivate("dice"));
    ck_assert_uint_eq(state_hash(fx.world), fresh);
    ck_assert_uint_eq(davit_feature_random(dice), 0);
    assert_ok(activate("dice"));
    assert_rolls(dice, 0);
}

static davit_status draw_at_once(davit_scope feature) {
    davit_feature_random(feature);
    return keep_dice(feature);
}

static davit_status draw_and_fail(davit_scope scope) {
    davit_feature_random(scope);
    davit_feature_random(dice);
    davit_feature_random(fx.world);
    return cue_fail(scope);
}

DICE_TEST(a_reload_goes_on_and_one_that_fails_gives_its_draws_back) {
    assert_rolls(dice, 0);
    cue_set("dice.on_activate", draw_at_once);
    assert_ok(reload("dice"));
    assert_rolls(dice, 2);
    uint64_t before = state_hash(fx.world);

    cue_set("dice.on_activate", draw_and_fail);
    assert_status(reload("dice"), DAVIT_FAILED);

    ck_assert_uint_eq(state_hash(fx.world), before);
    assert_rolls(dice, 3);
}

static davit_status draw_and_pause(davit_scope scope) {
    assert_rolls(dice, 0);
    return cue_pause(scope);
}

DICE_TEST_EACH(a_failed_changes_draws_stand_only_where_play_has_drawn_since, 2) {
    cue_set("cards.on_activate", draw_and_pause);
    cue_set("deal.activating", cue_fail);
    assert_ok(davit_feature_activate(fx.world, "cards"));
    assert_ok(davit_host_update(fx.host));

    davit_feature_random(_i ? dice : fx.world);
    assert_ok(davit_pause_resume(fx.game, cue_paused));
    assert_status(settle(), DAVIT_FAILED);

    assert_rolls(dice, _i ? 2 : 0);
}

static davit_status run_roll(const davit_action *action) {
    record("%s", davit_feature_random(action->scope) == rolls[0] ? "dice" : "other");
    return DAVIT_OK;
}

static davit_status define_roll(davit_scope feature) {
    return davit_action_define(feature,
                               (davit_action_desc){.name = "roll", .activating = run_roll});
}

DICE_TEST(an_action_draws_for_the_feature_that_lists_it_or_in_an_experience_for_its_definer) {
    assert_ok(deactivate("dice"));
    cue_set("dice.on_register", define_roll);
    manifest_write("gambler", "'requires': ['dice'], 'actions': [{'type': 'roll'}]");
    experience_write("casino", "'features': ['gambler'], 'actions': [{'type': 'roll'}]");

    assert_ok(switch_to("casino"));

    assert_recorded("other dice");
    assert_rolls(dice, 1);
}

DICE_TEST(a_load_goes_on_with_each_stream_whatever_activation_draws_and_whatever_the_new_seed) {
    assert_rolls(dice, 0);
    davit_feature_random(fx.world);
    uint64_t hash = state_hash(fx.world);
    struct saved saved = save();
    assert_ok(activate("cards"));
    uint64_t games = davit_feature_random(fx.world), cards = davit_feature_random(cue_scope);
    open_seeded(SEED + 1);
    cue_set("dice.on_activate", draw_at_once);
    cue_set("dice.on_commit", draw_at_once);

    assert_ok(load(saved));

    ck_assert_uint_eq(state_hash(fx.world), hash);
    assert_rolls(dice, 1);
    assert_ok(activate("cards"));
    ck_assert_uint_eq(davit_feature_random(fx.world), games);
    ck_assert_uint_eq(davit_feature_random(cue_scope), cards);
}

DICE_TEST(a_parked_stream_waits_for_its_feature_and_moves_no_other_back) {
    assert_ok(activate("cards"));
    assert_rolls(dice, 0);
    struct saved saved = save();
    feature_remove("dice");
    assert_ok(load(saved));
    assert_ok(load(save()));
    uint64_t card = davit_feature_random(cue_scope), games = davit_feature_random(fx.world);

    puppet_write("dice", "");
    assert_ok(activate("dice"));

    assert_rolls(dice, 1);
    ck_assert_uint_ne(davit_feature_random(cue_scope), card);
    ck_assert_uint_ne(davit_feature_random(fx.world), games);
}

DICE_TEST(a_dump_shows_the_seed_and_the_draws) {
    assert_rolls(dice, 0);
    assert_rolls(dice, 1);
    davit_feature_random(fx.world);
    struct saved saved = save();

    struct outcome dump =
        RUN(DAVIT_TEST_PROGRAM, "dump", file_write_bytes("a.save", saved.bytes, saved.size));

    assert_exit(dump, 0);
    assert_contains(dump.out, json_of("'random': {'seed': 7, 'draws': 1}"));
    assert_contains(dump.out, json_of("'draws': 2}"));
}
