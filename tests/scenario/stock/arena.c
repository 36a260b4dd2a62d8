#include "stock.h"

#include <davit/replication.h>
#include <davit/stock/gameplay.h>
#include <davit/stock/input.h>
#include <davit/stock/scene.h>

#include <math.h>

static const double step = 1.0 / 30;

static void seconds_run(double seconds) {
    for (int i = 0; i < seconds / step; i++) assert_ok(davit_host_tick(fx.host, step));
}

static davit_actor mode_of(davit_scope world) {
    davit_found modes = actors_of(world, "GameMode");
    ck_assert_uint_eq(modes.count, 1);
    return modes.actors[0];
}

static davit_actor bots_play(const char *experience) {
    start("autopilot");
    play(fx.world, experience);
    return mode_of(fx.world);
}

/* Runs until the match is over, and says who won. */
static const char *winner_of(davit_scope world) {
    const davit_match *match = davit_match_get(world, mode_of(world));
    for (int i = 0; i < 300 / step && !match->over; i++) assert_ok(davit_host_tick(fx.host, step));
    assert_that(match->over);
    ck_assert_msg(fx.errors + fx.warnings == 0, "%s", fx.log);
    return davit_name_text(world, match->winner);
}

static const davit_player *player_named(davit_scope world, const char *name) {
    davit_found found = actors_of(world, "Controller");
    for (size_t i = 0; i < found.count; i++) {
        const davit_player *player = davit_player_get(world, found.actors[i]);
        if (davit_text_equal(davit_name_text(world, player->name), name)) return player;
    }
    test_fail(__FILE__, __LINE__, "no player is named %s", name);
}

static void tap(davit_scope world, const char *key) {
    assert_ok(davit_event_send(world, DAVIT_NO_ACTOR, "key",
                               DAVIT_VALUES(davit_value_text("name", key))));
    frames_run(2);
}

STOCK_TEST(deathmatch_is_won_by_the_first_player_with_seven_kills) {
    bots_play("deathmatch");

    const davit_player *winner = player_named(fx.world, winner_of(fx.world));

    davit_found states = actors_of(fx.world, "PlayerState");
    ck_assert_uint_eq(states.count, 6);
    for (size_t i = 0; i < states.count; i++)
        ck_assert_int_eq(number_of(states.actors[i], "Score.kills") >= 7,
                         davit_actor_equal(states.actors[i], winner->state));
}

STOCK_TEST(capture_is_won_by_the_team_that_holds_the_point_for_fifteen_seconds) {
    davit_actor mode = bots_play("capture");

    const char *winner = winner_of(fx.world);

    double blue = number_of(mode, "Hold.blue"), red = number_of(mode, "Hold.red");
    ck_assert_str_eq(winner, blue > red ? "Blue" : "Red");
    ck_assert_double_ge(fmax(blue, red), 15);
    ck_assert_double_lt(fmin(blue, red), 15);
}

STOCK_TEST(horde_is_won_by_clearing_the_last_wave) {
    davit_actor mode = bots_play("horde");

    ck_assert_str_eq(winner_of(fx.world), "The survivors");

    ck_assert_double_eq(number_of(mode, "Siege.wave"), 4);
    ck_assert_int_eq(count_of("Monster"), 0);
}

STOCK_TEST(horde_is_lost_when_the_lives_run_out) {
    davit_actor mode = bots_play("horde");
    number_set(mode, "Siege.lives", 2);
    assert_ok(davit_tick_disable(fx.world, "bots", NULL));

    ck_assert_str_eq(winner_of(fx.world), "The horde");

    ck_assert_double_ge(number_of(mode, "Siege.deaths"), 2);
}

static const char *const modes[] = {"lobby", "deathmatch", "capture", "horde"};

static uint64_t hash_after_play(const char *experience, uint64_t seed) {
    stock_open(seed);
    bots_play(experience);
    seconds_run(5);
    uint64_t hash = state_hash(fx.world);
    fixture_close(&fx);
    return hash;
}

TEST_EACH(the_same_seed_gives_the_same_hash_and_another_seed_another, LENGTH(modes)) {
    uint64_t first = hash_after_play(modes[_i], 7);

    ck_assert_uint_eq(hash_after_play(modes[_i], 7), first);
    ck_assert_uint_ne(hash_after_play(modes[_i], 8), first);
}

STOCK_TEST(keys_move_the_player_and_shoot) {
    play(fx.world, "lobby");
    davit_transform *body = davit_transform_get(fx.world, player_named(fx.world, "You")->pawn);
    davit_vec2 start_at = body->position;

    assert_ok(davit_input_press(fx.world, "W", true));
    frames_run(16);
    tap(fx.world, "Right");

    ck_assert_float_eq(body->position.x, start_at.x);
    ck_assert_float_lt(body->position.y, start_at.y - 20);
    ck_assert_int_eq(count_of("Bullet"), 1);
}

/* Puts a player's fighter somewhere, in a world whose bots stand still. */
static davit_actor fighter_put(const char *name, davit_vec2 at) {
    davit_actor pawn = player_named(fx.world, name)->pawn;
    assert_ok(davit_tick_disable(fx.world, "bots", NULL));
    davit_transform_get(fx.world, pawn)->position = at;
    return pawn;
}

STOCK_TEST(a_bullet_passes_a_team_mate_and_hurts_an_enemy) {
    play(fx.world, "capture");
    davit_actor mate = fighter_put("Bram", (davit_vec2){-120, 0});
    davit_actor enemy = fighter_put("Ada", (davit_vec2){120, 0});

    tap(fx.world, "Right");
    seconds_run(1);

    ck_assert_double_eq(number_of(mate, "Health.lost"), 0);
    ck_assert_double_eq(number_of(enemy, "Health.lost"), 25);
}

STOCK_TEST(a_medkit_heals_once_and_a_boost_goes_with_the_pickups) {
    play(fx.world, "deathmatch");
    davit_actor patient = fighter_put("Ada", (davit_vec2){0, 215});
    davit_actor runner = fighter_put("Bram", (davit_vec2){-215, 0});
    number_set(patient, "Health.lost", 75);

    seconds_run(1);

    ck_assert_double_eq(number_of(patient, "Health.lost"), 15);
    ck_assert_double_eq(number_of(runner, "Motion.speed"), 170 * 1.5);
    play(fx.world, "lobby");
    ck_assert_double_eq(number_of(runner, "Motion.speed"), 170);
}

STOCK_TEST(armour_halves_a_bullet_until_it_goes_and_leaves_a_medkit_whole) {
    play(fx.world, "deathmatch");
    start("body_armour");
    davit_actor enemy = fighter_put("Ada", (davit_vec2){120, 0});
    davit_actor patient = fighter_put("Cleo", (davit_vec2){0, 215});
    fighter_put("You", (davit_vec2){60, 0});
    number_set(patient, "Health.lost", 75);

    tap(fx.world, "Right");
    seconds_run(1);
    ck_assert_double_eq(number_of(enemy, "Health.lost"), 12.5);
    ck_assert_double_eq(number_of(patient, "Health.lost"), 15);

    stop("body_armour");
    tap(fx.world, "Right");
    seconds_run(1);
    ck_assert_double_eq(number_of(enemy, "Health.lost"), 37.5);
}

static void gamble(const davit_batch *batch) {
    davit_world_random(batch->scope);
    davit_feature_random(batch->scope);
}

static davit_status start_gambling(davit_scope feature) {
    return davit_tick_add(feature, (davit_tick_desc){.run = gamble}, NULL);
}

TEST(a_mod_that_draws_random_numbers_changes_nothing_in_a_match) {
    uint64_t alone = hash_after_play("deathmatch", 7);
    stock_open(7);
    feature_add("{'name': 'gambler'}", PLUGIN(.on_activate = start_gambling));
    start("gambler");

    bots_play("deathmatch");
    seconds_run(5);
    stop("gambler");

    ck_assert_uint_eq(state_hash(fx.world), alone);
}

STOCK_TEST(keys_change_the_mode_and_the_mutator_in_mid_play) {
    play(fx.world, "default");
    davit_actor pawn = player_named(fx.world, "You")->pawn;

    tap(fx.world, "M");
    for (int i = 1; i <= LENGTH(modes); i++) {
        davit_experience_info info;
        tap(fx.world, "Tab");
        assert_ok(davit_experience_describe(fx.world, &info));
        ck_assert_str_eq(info.name, modes[i % LENGTH(modes)]);
        ck_assert_double_eq_tol(number_of(pawn, "Motion.speed"), 170 * 1.4, 0.01);
    }
    assert_contains(hud_text(fx.world), "right:frenzy=");

    tap(fx.world, "M");
    ck_assert_double_eq(number_of(pawn, "Motion.speed"), 170);
    assert_lacks(hud_text(fx.world), "renzy");
}

STOCK_TEST(each_world_has_its_own_mutator_switch) {
    davit_scope other;
    assert_ok(davit_world_create(fx.host, DAVIT_DESC(davit_world_desc, .name = "other"), &other));
    play(fx.world, "lobby");
    play(other, "lobby");

    tap(other, "M");
    assert_that(!is_active("frenzy"));
    tap(fx.world, "M");
    assert_that(is_active("frenzy"));
}

STOCK_TEST(a_tour_of_the_modes_leaves_an_empty_ledger_and_no_plugin_mapped) {
    for (int i = 0; i < LENGTH(modes); i++) {
        play(fx.world, modes[i]);
        seconds_run(3);
    }
    assert_that(is_mapped("gameplay"));

    play(fx.world, "empty");

    ck_assert_uint_eq(ledger_count(fx.world), 0);
    ck_assert_int_eq(count_of("Actor"), 0);
    assert_that(!is_mapped("gameplay") && !is_mapped("horde"));
}

static const char *const reloaded[] = {"scene", "gameplay", "abilities", "input",   "hud",
                                       "cues",  "weapons",  "horde",     "playlist"};

STOCK_TEST_EACH(play_goes_on_after_a_reload, LENGTH(reloaded)) {
    play(fx.world, "horde");
    seconds_run(2.5);

    assert_ok(davit_feature_reload(fx.world, reloaded[_i]));
    assert_ok(davit_host_settle(fx.host, step));

    ck_assert_int_eq(count_of("Fighter") - count_of("Monster"), 6);
    ck_assert_int_eq(count_of("InputBinding"), 6);
    ck_assert_int_eq(count_of("Cue"), 3);
    seconds_run(2.5);
    assert_contains(hud_text(fx.world), "top:Horde");
    tap(fx.world, "Tab");
    assert_contains(hud_text(fx.world), "top:Lobby");
    ck_assert_msg(fx.errors + fx.warnings == 0, "%s", fx.log);
}

STOCK_TEST(a_client_follows_the_server_through_a_switch_and_sees_the_result) {
    davit_scope server, client;
    assert_ok(davit_world_create(
        fx.host, DAVIT_DESC(davit_world_desc, .name = "s", .role = DAVIT_SERVER), &server));
    assert_ok(davit_world_create(
        fx.host, DAVIT_DESC(davit_world_desc, .name = "c", .role = DAVIT_CLIENT), &client));
    assert_ok(davit_loopback_connect(server, client,
                                     DAVIT_DESC(davit_loopback_desc, .max_delay = 3), NULL));
    play(server, "lobby");
    seconds_run(1);
    play(server, "deathmatch");
    davit_match_get(server, mode_of(server))->goal = 2;
    seconds_run(1);

    const char *winner = winner_of(client);

    ck_assert_str_eq(winner, winner_of(server));
    assert_contains(hud_text(client), text_of("left:Kills left:%s=2", winner));
    ck_assert_str_eq(hud_text(server), "");
    ck_assert_uint_eq(actors_of(client, "Ability").count, 0);

    assert_ok(davit_tick_disable(server, "movement", NULL));
    assert_ok(davit_tick_disable(server, "bullets", NULL));
    seconds_run(2.5);
    davit_vec2 there = davit_transform_get(server, player_named(server, "Ada")->pawn)->position;
    davit_vec2 here = davit_transform_get(client, player_named(client, "Ada")->pawn)->position;
    davit_value label = field_of(client, player_named(client, "Ada")->pawn, "Label.text");
    ck_assert_str_eq(davit_name_text(client, label.as.name), "Ada");
    assert_that(here.x == there.x && here.y == there.y);
}
