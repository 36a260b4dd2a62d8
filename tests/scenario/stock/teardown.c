/* The feature `kit` is pure data, so it can have no teardown code. */
#include "stock.h"

#include <davit/stock/cues.h>
#include <davit/stock/gameplay.h>
#include <davit/stock/splitscreen.h>

static uint32_t views_for_two(void) {
    uint32_t views;
    assert_ok(davit_splitscreen_views(fx.world, 2, &views));
    return views;
}

static const char *tally(void) {
    return text_of("widgets %d, keys %d, bindings %d, abilities %d, cues %d, effects %d, views %u",
                   count_of("HudWidget"), count_of("InputMapping"), count_of("InputBinding"),
                   count_of("Ability"), count_of("Cue"), count_of("CueEffect"), views_for_two());
}

static void kit_start(void) {
    file_write("cues/boom.cue", "radius 9");
    start_data(
        "kit", "'base'",
        text_of(
            "{'type': 'add_widgets', 'widgets': [{'name': 'ammo', 'slot': 'side'}]},"
            "{'type': 'add_input_mapping', 'context': 'c', 'keys': [{'key': 'F', 'action': 'f'}]},"
            "{'type': 'add_input_binding', 'class': 'Pawn', 'bindings': [{'action': 'f'}]},"
            "{'type': 'add_abilities', 'class': 'Pawn', 'abilities': [{'name': 'throw'}]},"
            "{'type': 'add_cue_path', 'path': '%s'},"
            "{'type': 'disable_splitscreen'}",
            temp_path("cues")));
}

/* Bit 0: the kit comes before the pawn. Bit 1: it goes before the pawn. */
STOCK_TEST_EACH(all_that_a_feature_added_is_gone_whether_it_or_the_pawn_went_first, 4) {
    const char *nothing = "widgets 0, keys 0, bindings 0, abilities 0, cues 0, effects 0, views 2";
    start_data("base", "'hud', 'input', 'abilities', 'cues', 'splitscreen'", "");
    davit_actor player = spawn("PlayerController");
    uint64_t baseline = ledger_count(fx.world);

    if (_i & 1) kit_start();
    davit_actor pawn = spawn("Pawn");
    assert_ok(davit_pawn_possess(fx.world, player, pawn));
    if (!(_i & 1)) kit_start();
    assert_ok(davit_cue_play(fx.world, "boom", (davit_vec2){0, 0}));
    ck_assert_str_eq(tally(),
                     "widgets 1, keys 1, bindings 1, abilities 1, cues 1, effects 1, views 1");

    if (_i & 2) {
        stop("kit");
        ck_assert_str_eq(tally(), nothing);
        assert_ok(davit_actor_destroy(fx.world, pawn));
    } else {
        assert_ok(davit_actor_destroy(fx.world, pawn));
        ck_assert_int_eq(count_of("InputBinding") + count_of("Ability"), 0);
        stop("kit");
    }
    ck_assert_str_eq(tally(), nothing);
    ck_assert_uint_eq(ledger_count(fx.world), baseline);
}

STOCK_TEST(split_screen_returns_when_the_last_vote_against_it_goes) {
    start("splitscreen");
    davit_scope cutscene = scope_new();
    assert_ok(davit_splitscreen_disable(cutscene));
    start_data("solo", "'splitscreen'", "{'type': 'disable_splitscreen'}");

    stop("solo");
    ck_assert_uint_eq(views_for_two(), 1);
    assert_ok(davit_scope_close(cutscene));
    ck_assert_uint_eq(views_for_two(), 2);
}

STOCK_TEST_EACH(name_tags_last_until_both_actions_that_share_their_request_have_gone, 2) {
    start("fighters");
    davit_actor fighter = spawn("Fighter");
    assert_ok(davit_pawn_possess(fx.world, spawn("Controller"), fighter));
    start_data("first", "'fighters'", "{'type': 'show_name_tags'}");
    start_data("second", "'fighters'", "{'type': 'show_name_tags'}");

    stop(_i ? "first" : "second");
    ck_assert_str_eq(davit_name_text(fx.world, field_of(fx.world, fighter, "Label.text").as.name),
                     "Player");
    stop(_i ? "second" : "first");
    ck_assert_ptr_null(davit_component_named(fx.world, fighter, "Label", 0));
}
