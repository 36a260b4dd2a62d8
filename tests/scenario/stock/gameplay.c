#include "stock.h"

#include <davit/stock/gameplay.h>
#include <davit/stock/scene.h>

static void play_with_pawn(const char *class_name) {
    play(fx.world, file_write(text_of("%s.json", class_name),
                              json_of(text_of("{'features': ['fighters'], 'default_pawn': '%s'}",
                                              class_name))));
}

static davit_actor pawn_of(davit_actor controller) {
    return davit_player_get(fx.world, controller)->pawn;
}

STOCK_TEST(a_controller_gets_the_default_pawn_whether_it_came_before_or_after_the_load) {
    start("gameplay");
    davit_actor early = spawn("Controller");
    ck_assert_int_eq(count_of("Pawn"), 0);

    play_with_pawn("Fighter");
    davit_actor late = spawn("Controller");

    ck_assert_int_eq(count_of("Fighter"), 2);
    ck_assert_int_eq(count_of("PlayerState"), 2);
    assert_that(davit_actor_equal(davit_pawn_controller(fx.world, pawn_of(early)), early));
    assert_that(davit_fact_holds(fx.world, pawn_of(late), DAVIT_GAMEPLAY_READY));
}

STOCK_TEST(another_default_pawn_replaces_the_pawn_and_keeps_the_player_state) {
    play_with_pawn("Fighter");
    davit_actor controller = spawn("Controller");
    davit_actor state = davit_player_get(fx.world, controller)->state;

    play_with_pawn("Pawn");

    ck_assert_str_eq(davit_actor_class_name(fx.world, pawn_of(controller)), "Pawn");
    ck_assert_int_eq(count_of("Pawn"), 1);
    assert_that(davit_actor_is_alive(fx.world, state));
}

STOCK_TEST(a_dead_pawn_is_replaced_after_the_respawn_delay) {
    play_with_pawn("Fighter");
    davit_actor controller = spawn("Controller");
    assert_ok(davit_setting_set(fx.world, "respawn_delay", 10 * FRAME_DT));

    assert_ok(davit_actor_destroy(fx.world, pawn_of(controller)));

    frames_run(9);
    ck_assert_uint_eq(pawn_of(controller).id, 0);
    frames_run(1);
    assert_that(davit_actor_is_alive(fx.world, pawn_of(controller)));
}

STOCK_TEST(possessing_takes_the_pawn_from_its_controller) {
    start("gameplay");
    davit_actor first = spawn("Controller"), second = spawn("Controller"), pawn = spawn("Pawn");
    assert_ok(davit_pawn_possess(fx.world, first, pawn));

    assert_ok(davit_pawn_possess(fx.world, second, pawn));

    ck_assert_uint_eq(pawn_of(first).id, 0);
    assert_that(davit_actor_equal(davit_pawn_controller(fx.world, pawn), second));
    assert_ok(davit_actor_destroy(fx.world, second));
    assert_that(!davit_fact_holds(fx.world, pawn, DAVIT_POSSESSED));
    ck_assert_uint_eq(davit_pawn_controller(fx.world, pawn).id, 0);
}

STOCK_TEST(only_a_controller_possesses_and_only_a_pawn) {
    start("gameplay");
    davit_actor controller = spawn("Controller"), pawn = spawn("Pawn");

    assert_fails(davit_pawn_possess(fx.world, pawn, pawn), DAVIT_FAILED, "Controller");
    assert_fails(davit_pawn_possess(fx.world, controller, controller), DAVIT_FAILED, "Pawn");
}

STOCK_TEST(a_pawn_is_not_ready_until_each_of_its_parts_is_initialized) {
    start("gameplay");
    davit_actor pawn = spawn("Pawn");
    assert_ok(davit_init_join(fx.world, pawn, "skin", NULL));

    assert_ok(davit_pawn_possess(fx.world, spawn("Controller"), pawn));
    assert_that(!davit_fact_holds(fx.world, pawn, DAVIT_GAMEPLAY_READY));

    assert_ok(davit_init_advance(fx.world, pawn, "skin", "data_initialized"));
    assert_that(davit_fact_holds(fx.world, pawn, DAVIT_GAMEPLAY_READY));
}

STOCK_TEST(a_match_ends_once_and_begins_again_after_the_intermission) {
    start("gameplay");
    davit_actor mode = spawn("GameMode");
    overhear(DAVIT_NO_ACTOR, "match_began", "began");
    overhear(DAVIT_NO_ACTOR, "match_ended", "ended");
    assert_ok(davit_setting_set(fx.world, "intermission", 4 * FRAME_DT));
    frames_run(3);

    assert_ok(davit_match_finish(fx.world, mode, "Ada"));
    assert_ok(davit_match_finish(fx.world, mode, "Bram"));

    frames_run(4);
    assert_recorded("began ended");
    ck_assert_str_eq(davit_name_text(fx.world, davit_match_get(fx.world, mode)->winner), "Ada");
    frames_run(1);
    assert_recorded("began");
}

STOCK_TEST(the_stock_headers_state_the_layouts_that_their_features_define) {
    start("gameplay");
    start("scene");

    assert_ok(davit_gameplay_expect(fx.world));
    assert_ok(davit_scene_expect(fx.world));
}
