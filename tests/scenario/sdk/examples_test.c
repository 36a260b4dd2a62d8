/* Each example does what its comments say. Their own CMakeLists.txt soaks them. */
#include "support.h"

static struct outcome script_run(const char *feature, const char *script) {
    const char *experience = file_write("try.json", text_of("{\"features\": [\"%s\"]}", feature));
    struct outcome run = command_run(
        (struct command){.arguments = DAVIT_NAMES(DAVIT_TEST_PROGRAM, "run", experience, "--json",
                                                  "--script", "-", "--path", EXAMPLES "/plugins"),
                         .input = script});
    assert_exit(run, 0);
    return run;
}

TEST(the_shield_recharges) {
    struct outcome run = script_run("shield", "spawn Actor name=a\ntick 66\nget a Shield.charge\n");

    assert_contains(run.out, "\"value\":55.");
}

TEST(the_muster_counts_only_crewed_actors) {
    struct outcome run = script_run("muster", "spawn Actor name=a\nspawn Actor name=b\n"
                                              "ready a crewed\nunready a crewed\nready b crewed\n");

    assert_contains(run.err, "1 on duty");
    assert_lacks(run.err, "2 on duty");
}

TEST(a_heater_stops_drawing_power_when_its_actor_goes) {
    struct outcome run = script_run("heater", "spawn Actor name=a\nspawn Actor name=b\n"
                                              "spawn Actor name=c\nready a cold\nready b cold\n"
                                              "destroy a\nready c cold\n");

    assert_contains(run.err, "carries 1000 W");
    assert_lacks(run.err, "carries 1500 W");
}

TEST(the_cpp_plugin_really_unloads) {
    fixture_open(&fx, &(davit_host_desc){.feature_paths = DAVIT_NAMES(EXAMPLES "/plugins")});
    assert_ok(feature_start(fx.world, "diary"));
    assert_ok(
        davit_event_emit(fx.world, DAVIT_NO_ACTOR, davit_name_intern(fx.world, "dawn"), NULL));
    assert_contains(fx.log, "entry 1: dawn");
    assert_that(is_mapped("diary"));

    assert_ok(feature_stop(fx.world, "diary"));

    assert_that(!is_mapped("diary"));
    ck_assert_int_eq(fx.warnings, 0);
}

static const char flight[] = "speed 8, forces 1\nspeed 8, forces 0\n";

TEST(the_game_flies_its_own_ship_with_a_loaded_plugin) {
    struct outcome game = RUN(EXAMPLES "/game", "play", EXAMPLES "/plugins", "thruster");

    assert_exit(game, 0);
    ck_assert_str_eq(game.out, flight);
}

TEST(the_same_plugin_works_linked_in) {
    struct outcome game = RUN(EXAMPLES "/game_static");

    assert_exit(game, 0);
    ck_assert_str_eq(game.out, flight);
}
