#include "stock.h"

#include <davit/stock/gameplay.h>
#include <davit/stock/input.h>

static void controls_start(void) {
    start_data("controls", "'input'",
               "{'type': 'add_input_mapping', 'context': 'walk', 'keys': ["
               "  {'key': 'Space', 'action': 'jump'},"
               "  {'key': 'W', 'action': 'move', 'direction': [0, -1]},"
               "  {'key': 'D', 'action': 'move', 'direction': [1, 0]}]},"
               "{'type': 'add_input_binding', 'class': 'Pawn', 'bindings': ["
               "  {'action': 'jump'}, {'action': 'move', 'repeats': true}]}");
}

static void tap(const char *key) {
    assert_ok(davit_input_press(fx.world, key, true));
    assert_ok(davit_input_press(fx.world, key, false));
    frames_run(1);
}

static davit_actor pawn_possessed_by(const char *controller) {
    davit_actor pawn = spawn("Pawn");
    assert_ok(davit_pawn_possess(fx.world, spawn(controller), pawn));
    return pawn;
}

STOCK_TEST(bindings_follow_possession_once) {
    controls_start();
    davit_actor player = spawn("PlayerController"), a = spawn("Pawn"), b = spawn("Pawn");
    overhear(a, "jump", "a");
    overhear(b, "jump", "b");

    const davit_actor order[] = {a, b, b, a, DAVIT_NO_ACTOR};
    for (int i = 0; i < LENGTH(order); i++) {
        assert_ok(davit_pawn_possess(fx.world, player, order[i]));
        tap("Space");
    }

    assert_recorded("a b b a");
    ck_assert_int_eq(count_of("InputBinding"), 0);
}

STOCK_TEST(bindings_follow_a_respawn_once) {
    play(fx.world,
         file_write("e.json", json_of("{'features': ['input'], 'default_pawn': 'Pawn'}")));
    controls_start();
    const davit_player *player = davit_player_get(fx.world, spawn("PlayerController"));

    assert_ok(davit_actor_destroy(fx.world, player->pawn));
    ck_assert_int_eq(count_of("InputBinding"), 0);
    frames_run(128);

    overhear(player->pawn, "jump", "jump");
    tap("Space");
    assert_recorded("jump");
}

STOCK_TEST(keys_do_not_reach_the_pawn_of_another_controller) {
    controls_start();
    overhear(pawn_possessed_by("Controller"), "jump", "other");
    overhear(pawn_possessed_by("PlayerController"), "jump", "own");

    tap("space");

    assert_recorded("own");
}

static void on_move(davit_scope scope, const davit_event *event, void *user) {
    (void)scope, (void)user;
    davit_vec2 direction = davit_values_vec2(event->payload, "direction");
    record("%g,%g", direction.x, direction.y);
}

STOCK_TEST(held_keys_add_their_directions_and_repeat_only_where_the_binding_asks) {
    controls_start();
    davit_actor pawn = pawn_possessed_by("PlayerController");
    assert_ok(davit_event_subscribe(fx.world, pawn, "move", on_move, NULL, NULL));
    overhear(pawn, "jump", "jump");

    assert_ok(davit_input_press(fx.world, "W", true));
    assert_ok(davit_input_press(fx.world, "D", true));
    assert_ok(davit_input_press(fx.world, "Space", true));
    frames_run(2);
    assert_ok(davit_input_press(fx.world, "W", false));
    assert_ok(davit_input_press(fx.world, "Space", true));
    frames_run(1);

    assert_recorded("1,-1 jump 1,-1 1,0");
}

STOCK_TEST_EACH(the_context_with_the_higher_priority_has_the_key_whichever_came_first, 2) {
    if (_i == 0) controls_start();
    start_data("menu", "'input'",
               "{'type': 'add_input_mapping', 'context': 'zzz', 'priority': 1,"
               " 'keys': [{'key': 'Space', 'action': 'accept'}]},"
               "{'type': 'add_input_binding', 'bindings': [{'action': 'accept', 'event': 'ok'}]}");
    if (_i == 1) controls_start();
    overhear(pawn_possessed_by("PlayerController"), "jump", "jump");
    overhear(DAVIT_NO_ACTOR, "ok", "ok");

    tap("Space");
    stop("menu");
    tap("Space");

    assert_recorded("ok jump");
}
