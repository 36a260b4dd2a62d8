/* What release 1.1 has frozen: its plugins, its game, its files and its saves. */
#include "../scenario/cli/dialogue.h"

#define FILES DAVIT_TEST_SOURCE "/tests/abi/v2/files"
#define SAVES DAVIT_TEST_SOURCE "/tests/abi/v2/saves"

/* Which headers a binary was built with. */
static const char *const ages[] = {"v2", "today"};

static const char *plugins_of(int age) {
    return text_of(ABI_BUILT "/since_v2/%s", ages[age]);
}

/* Plays the script on a save, and again on the save that this release makes of that. */
static void play_save(const char *save, int age, const char *script) {
    file_copy(FILES "/experiences/autumn.json", "experiences/autumn.json");
    for (const char *const *path = DAVIT_NAMES(save, "again.save"); *path; path++)
        dialogue_run(
            DAVIT_NAMES("--load", *path, "--path", FILES "/plugins", "--path", plugins_of(age)),
            text_of("save again.save\n%s", script));
}

TEST_EACH(the_game_and_the_plugin_run_with_either_headers, 4) {
    const struct outcome fair = RUN(text_of(ABI_BUILT "/fair_%s", ages[_i / 2]), DAVIT_TEST_STOCK,
                                    plugins_of(_i % 2), FILES);

    assert_exit(fair, 0);
    ck_assert_str_eq(fair.err, "");
    ck_assert_str_eq(fair.out, "begun=1 ticks=17 weight=8 price=49 stings=5 players=1 shaken=6 "
                               "hands=599 kept=1 lent=1 autumn");
}

TEST(the_keys_of_its_files_mean_what_they_meant) {
    dialogue_run(DAVIT_NAMES(FILES "/experiences/autumn.json"),
                 "setting yield # => {`value`: 4}\n"
                 "setting yield 10 # => {`error`: `9`}\n"
                 "setting season # => {`value`: `autumn`}\n"
                 "actors Net # => {`count`: 0}\n"
                 "activate wasps\n"
                 "actors Net # => {`count`: 1}\n"
                 "activate frost # => {`error`: `it kills the blossom`}\n"
                 "switch cold # => {`activate`: [`frost`]}\n");
}

#define PLUGINS_STATE                                                                              \
    "actors Hand # => {`count`: 599}\n"                                                            \
    "expect Hand@1 Basket.ticks == 10\n"                                                           \
    "expect Hand@1 Basket.weight == 8\n"                                                           \
    "expect Hand@1 Basket.stings == 5\n"                                                           \
    "picked # => {`value`: 1}\n"

TEST_EACH(a_save_has_each_kind_of_field_and_the_state_of_c_and_cpp, LENGTH(ages)) {
    play_save(SAVES "/orchard.save", _i,
              PLUGINS_STATE "actors Tree # => {`count`: 3}\n"
                            "actors Net # => {`count`: 1}\n"
                            "show elm # => {`facts`: [`pruned`], `tags`: [`tall`]}\n"
                            "context elm # => {`owner`: `ash`}\n"
                            "get elm Bark.twin # => {`value`: `ash`}\n"
                            "expect elm Bark.old == true\n"
                            "expect elm Bark.rings == 3\n"
                            "expect elm Bark.depth == -9007199254740993\n"
                            "expect elm Bark.seed == 18446744073709551615\n"
                            "expect elm Bark.girth == 1.5\n"
                            "expect elm Bark.age == 0.1\n"
                            "get elm Bark.at # => {`value`: [1, 2]}\n"
                            "get elm Bark.lean # => {`value`: [1, 2, 3]}\n"
                            "get elm Bark.tint # => {`value`: [1, 2, 3, 4]}\n"
                            "get elm Bark.sort # => {`value`: `russet`}\n"
                            "get elm Bark.carving # => {`value`: `Zoë was here`}\n"
                            "get elm Bark.marks # => {`value`: [3, 1]}\n"
                            "get elm Bark.crop # => {`value`: [{`item`: `apple`, `count`: 2}]}\n"
                            "expect elm Nest.wasps == 40\n"
                            "setting yield # => {`value`: 6}\n"
                            "page elm # => {`value`: `2: 2 3`}\n"
                            "tick # => {`frame`: 11}\n");
}

TEST_EACH(what_a_save_has_parked_comes_back, LENGTH(ages)) {
    play_save(SAVES "/parked.save", _i,
              "activate picker\nactivate scribe\n" PLUGINS_STATE
              "page elm # => {`value`: `2: 2 3`}\n");
}

TEST(a_save_says_which_features_were_parked) {
    assert_contains(RUN(DAVIT_TEST_PROGRAM, "dump", SAVES "/parked.save").out, "\"parked\": true");
    assert_lacks(RUN(DAVIT_TEST_PROGRAM, "dump", SAVES "/orchard.save").out, "\"parked\"");
}

TEST(a_save_of_the_arena_goes_on) {
    dialogue_run(DAVIT_NAMES("--load", SAVES "/arena.save"),
                 "census # => {`experience`: `deathmatch`}\n"
                 "actors Bot # => {`count`: 5}\n"
                 "tick 60 # => {`frame`: 660}\n");
}

#ifdef HAVE_LUA
TEST(a_save_has_the_state_of_a_script) {
    play_save(SAVES "/script.save", 0,
              "emit elm ripe\nhoot elm # => {`value`: 2}\nhoot ash # => {`value`: 0}\n");
}
#endif
