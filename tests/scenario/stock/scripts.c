/* The arena's features in Lua, and the functions that the stock features offer them. */
#include "stock.h"

#include <davit/lua.h>
#include <davit/replication.h>
#include <davit/save.h>
#include <davit/stock/gameplay.h>
#include <davit/stock/scene.h>

#define LUA_TEST(name) TEST_DEFINE(name, 1, lua_start)
#define LUA_TEST_EACH(name, count) TEST_DEFINE(name, count, lua_start)

static const double step = 1.0 / 30;

static void lua_open(uint64_t seed) {
    fixture_open(&fx, &(davit_host_desc){.stock_path = DAVIT_TEST_STOCK,
                                         .seed = seed,
                                         .feature_paths = DAVIT_NAMES(folder_make("plugins"))});
    assert_ok(davit_lua_enable(fx.host, NULL));
}

static void lua_start(void) {
    lua_open(1);
}

static void seconds_run(double seconds) {
    for (int i = 0; i < seconds / step; i++) assert_ok(davit_host_tick(fx.host, step));
    ck_assert_msg(fx.errors + fx.warnings == 0, "%s", fx.log);
}

static davit_actor first_of(const char *class_name) {
    return actors_of(fx.world, class_name).actors[0];
}

static void reload(const char *feature) {
    assert_ok(davit_feature_reload(fx.world, feature));
    assert_ok(davit_host_settle(fx.host, 0));
}

static void hurt(davit_actor fighter, double amount) {
    assert_ok(davit_event_send(fx.world, fighter, "damage",
                               DAVIT_VALUES(davit_value_f64("amount", amount))));
}

/* In a match whose bots stand still. */
static davit_actor king_make(void) {
    play(fx.world, "crown");
    assert_ok(davit_tick_disable(fx.world, "bots", NULL));
    davit_actor king = first_of("Fighter");
    davit_transform_get(fx.world, king)->position = (davit_vec2){10, 0};
    seconds_run(1);
    assert_that(davit_fact_holds(fx.world, king, "crowned"));
    return king;
}

LUA_TEST(bots_play_the_crown_until_one_has_worn_it_for_ten_seconds) {
    start("autopilot");
    play(fx.world, "crown");
    const davit_match *match = davit_match_get(fx.world, first_of("GameMode"));

    for (int i = 0; i < 300 && !match->over; i++) seconds_run(1);

    assert_that(match->over);
    davit_found players = actors_of(fx.world, "Controller");
    for (size_t i = 0; i < players.count; i++)
        ck_assert_int_eq(
            number_of(players.actors[i], "Reign.seconds") >= 10,
            davit_name_equal(davit_player_get(fx.world, players.actors[i])->name, match->winner));
}

LUA_TEST(the_king_is_slow_and_armoured_until_the_mode_leaves) {
    davit_actor king = king_make();

    hurt(king, 50);
    ck_assert_double_eq_tol(number_of(king, "Health.lost"), 20, 0.01);
    ck_assert_double_eq(number_of(king, "Motion.speed"), 170 * 0.75);
    assert_ok(davit_setting_set(fx.world, "crown.armour", 1));
    hurt(king, 50);
    hurt(king, -5);
    ck_assert_double_eq_tol(number_of(king, "Health.lost"), 15, 0.01);

    play(fx.world, "lobby");
    ck_assert_double_eq(number_of(king, "Motion.speed"), 170);
}

LUA_TEST(the_crown_stays_where_the_king_fell) {
    davit_actor king = king_make();
    davit_actor player = davit_pawn_controller(fx.world, king);
    davit_transform_get(fx.world, king)->position = (davit_vec2){90, 0};
    seconds_run(0.1);
    double reigned = number_of(player, "Reign.seconds");

    hurt(king, 1000);
    seconds_run(3);

    ck_assert_float_eq(davit_transform_get(fx.world, first_of("GameMode"))->position.x, 90);
    ck_assert_double_eq(number_of(player, "Reign.seconds"), reigned);
}

LUA_TEST(a_new_match_starts_with_no_king_and_no_seconds) {
    davit_actor king = king_make();
    davit_transform_get(fx.world, king)->position = (davit_vec2){90, 0};
    assert_ok(davit_setting_set(fx.world, "intermission", 0.5));

    assert_ok(davit_match_finish(fx.world, first_of("GameMode"), "Ada"));
    seconds_run(1);

    ck_assert_double_eq(number_of(king, "Motion.speed"), 170);
    ck_assert_double_eq(number_of(davit_pawn_controller(fx.world, king), "Reign.seconds"), 0);
}

LUA_TEST(the_crown_shows_its_title_and_each_players_time) {
    play(fx.world, "crown");

    frames_run(10);

    assert_contains(hud_text(fx.world), "top:Hold the crown");
    assert_contains(hud_text(fx.world), "left:Ada=0 / 10");
}

enum interruption { NONE, LOAD, RELOAD };

/* By five seconds there is a king, and a meteor is on its way. */
static uint64_t hash_after(uint64_t seed, enum interruption interruption) {
    const char *path = temp_path("match.save");
    lua_open(seed);
    start("autopilot");
    start("meteors");
    play(fx.world, "crown");
    seconds_run(4.5);
    ck_assert_int_eq(count_of("Meteor"), 1);
    if (interruption == RELOAD) reload("crown");
    if (interruption == LOAD) {
        assert_ok(davit_world_save(fx.world, DAVIT_DESC(davit_save_desc, .path = path)));
        fixture_close(&fx);
        lua_open(seed + 1);
        assert_ok(davit_world_load(fx.world, DAVIT_DESC(davit_load_desc, .path = path)));
    }
    seconds_run(4);
    uint64_t hash = state_hash(fx.world);
    fixture_close(&fx);
    return hash;
}

TEST(the_seed_alone_decides_a_match_whatever_is_loaded_or_reloaded_in_it) {
    uint64_t unbroken = hash_after(7, NONE);

    ck_assert_uint_eq(hash_after(7, LOAD), unbroken);
    ck_assert_uint_eq(hash_after(7, RELOAD), unbroken);
    ck_assert_uint_ne(hash_after(8, NONE), unbroken);
}

LUA_TEST(a_reload_of_the_crown_keeps_the_king) {
    davit_actor king = king_make();

    reload("crown");

    ck_assert_double_eq(number_of(king, "Motion.speed"), 170 * 0.75);
}

LUA_TEST(a_meteor_hurts_after_its_warning_and_the_shower_goes_on_over_a_reload) {
    start("health");
    davit_actor fighter = spawn("Fighter");
    start("meteors");

    seconds_run(3);
    ck_assert_double_eq(number_of(first_of("Meteor"), "Shape.radius"), 40);
    ck_assert_double_eq(number_of(fighter, "Health.lost"), 0);
    reload("meteors");
    seconds_run(2.5);

    ck_assert_double_eq(number_of(fighter, "Health.lost"), 60);
    ck_assert_double_eq(number_of(first_of("Meteor"), "Shape.radius"), 50);
}

LUA_TEST(a_client_sees_the_seconds_and_the_meteors_of_its_server) {
    davit_scope server, client;
    assert_ok(davit_world_create(
        fx.host, DAVIT_DESC(davit_world_desc, .name = "s", .role = DAVIT_SERVER), &server));
    assert_ok(davit_world_create(
        fx.host, DAVIT_DESC(davit_world_desc, .name = "c", .role = DAVIT_CLIENT), &client));
    assert_ok(davit_loopback_connect(server, client, NULL, NULL));
    assert_ok(feature_start(server, "meteors"));
    assert_ok(feature_start(client, "meteors"));
    play(server, "crown");
    assert_ok(davit_tick_disable(server, "bots", NULL));
    davit_transform_get(server, actors_of(server, "Fighter").actors[0])->position =
        (davit_vec2){0, 0};

    seconds_run(2.5);

    assert_contains(hud_text(client), "=2 / 10");
    ck_assert_uint_eq(actors_of(client, "Meteor").count, 1);
}

static const char *const mistakes[][2] = {
    {"feature:import('hud').print('Shells')", "print: it takes a table"},
    {"feature:import('hud').print{ 'Shells' }", "print: a line has"},
    {"feature:import('hud').print{ value = 7 }", "print: a line has"},
    {"feature:import('hud').print{ fill = 'half' }", "print: a line has"},
    {"feature:import('hud').print{ color = '#ffffff' }", "print: a line has"},
    {"feature:import('gameplay').finish()", "finish: MODE is missing"},
    {"feature:import('gameplay').finish(feature:spawn('Actor'), 'Ada')",
     "finish: only a GameMode"}};

LUA_TEST_EACH(a_stock_function_refuses_wrong_arguments, LENGTH(mistakes)) {
    file_write("plugins/mod/feature.json",
               json_of("{'name': 'mod', 'requires': ['hud', 'gameplay'], 'script': 'main.lua'}"));
    file_write("plugins/mod/main.lua",
               text_of("return { activate = function(feature) %s end }", mistakes[_i][0]));

    ck_assert_int_ne(feature_start(fx.world, "mod"), DAVIT_OK);

    assert_contains(davit_error(fx.world), text_of("main.lua:1: %s", mistakes[_i][1]));
}
