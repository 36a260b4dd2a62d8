/* `davit bisect` with an `expect` that fails. */
#include "mods.h"

#include <string.h>
#include <unistd.h>

#define AT_MOST_30 "spawn Cart name=c\nexpect c Fuel.litres <= 30\n"

/* Either is fine alone. */
static void pair_write(const char *first, const char *second) {
    yard_write();
    fuel_mod_write(first, "'multiply': 2");
    fuel_mod_write(second, "'multiply': 2");
}

TEST(a_pair_among_500_is_named_in_at_most_40_runs) {
    const char *names = mods_write(499, "'requires': ['yard']");
    pair_write("m310", "m497");
    game_write(text_of("'features': [%s 'yard']", names), AT_MOST_30);

    struct outcome outcome = BISECT(NULL);

    const cJSON *reply = reply_of(outcome, 1);
    ck_assert_str_eq(member(reply, "features"), "['m310','m497']");
    ck_assert_str_eq(member(reply, "required"), "['yard']");
    ck_assert_int_le(runs_of(reply), 40);
    assert_contains(outcome.err, "run 1, 500 of 500 features: fault\n");
    assert_contains(outcome.err, text_of("run %d, ", runs_of(reply)));
    assert_lacks(outcome.err, text_of("run %d, ", runs_of(reply) + 1));
    struct outcome shown = paste(member(reply, "command"));
    assert_exit(shown, 1);
    assert_contains(shown.err, "check.txt:2: error: c: expected Fuel.litres <= 30, but it is 40");
}

TEST(a_trio_is_named_with_what_the_script_needs_beside_it) {
    const char *names = mods_write(12, "");
    pair_write("m2", "m7");
    fuel_mod_write("m11", "'multiply': 2");
    mod_write("m9", "'classes': {'Crate': {}}");
    game_write(text_of("'features': [%s]", names),
               "spawn Cart name=c\nexpect c Fuel.litres <= 40\nspawn Crate\n");

    struct outcome outcome = DAVIT("bisect", "game", "--script", "check.txt");

    assert_exit(outcome, 1);
    assert_contains(outcome.out, "fault     line 2: c: expected Fuel.litres <= 40, but it is 80\n"
                                 "features  m11, m2, m7, m9\n"
                                 "required  yard\n"
                                 "culprits  m11, m2, m7\n");
    assert_contains(outcome.err, "shows nothing; line 3: unknown class 'Crate'");
}

TEST(a_culprit_that_alone_brings_in_what_the_script_needs_is_named) {
    yard_write();
    mod_write("horses", "");
    fuel_mod_write("roads", "'add': 50, 'with': ['horses']");
    game_write("'features': ['roads', 'horses']", AT_MOST_30);

    ck_assert_str_eq(member(reply_of(BISECT(NULL), 1), "culprits"), "['horses','roads']");
}

TEST(culprits_are_found_inside_a_pack) {
    mod_write("pack", text_of("'requires': [%s]", mods_write(9, "")));
    pair_write("m3", "m6");
    game_write("'features': ['pack']", AT_MOST_30);

    const cJSON *reply = reply_of(BISECT(NULL), 1);

    ck_assert_str_eq(member(reply, "features"), "['pack']");
    ck_assert_str_eq(member(reply, "culprits"), "['m3','m6']");
    assert_contains(paste(member(reply, "command")).err, "but it is 40");
}

TEST(features_that_only_alter_the_wrong_value_are_not_named) {
    pair_write("turbo", "nitro");
    fuel_mod_write("can", "'add': 1");
    game_write("'features': ['can', 'turbo', 'nitro']", AT_MOST_30);

    ck_assert_str_eq(member(reply_of(BISECT(NULL), 1), "features"), "['nitro','turbo']");
}

TEST(an_expect_that_also_fails_for_want_of_a_feature_is_followed_by_its_value) {
    yard_write();
    fuel_mod_write("tank", "'add': 20");
    fuel_mod_write("leak", "'multiply': 0.5");
    game_write(text_of("'features': ['leak', %s 'tank']", mods_write(5, "")),
               "spawn Cart name=c\nexpect c Fuel.litres == 30\n");

    const cJSON *reply = reply_of(BISECT(NULL), 1);

    ck_assert_str_eq(member(reply, "features"), "['leak','tank']");
    ck_assert_str_eq(member(reply, "same_value"), "true");
    assert_contains(paste(member(reply, "command")).err, "but it is 15");
}

TEST(other_expects_may_fail_for_want_of_features) {
    pair_write("turbo", "nitro");
    mod_write("paint", "'requires': ['yard'], 'components': {'Paint': {'coats': {'type': 'i32'}}},"
                       "'actions': [{'type': 'add_components', 'class': 'Cart',"
                       "'components': {'Paint': {}}}]");
    game_write("'features': ['paint', 'turbo', 'nitro']",
               "spawn Cart name=c\nexpect c Paint.coats == 0\nEXPECT c Fuel.litres <= 30\n");

    ck_assert_str_eq(member(reply_of(BISECT(NULL), 1), "features"), "['nitro','turbo']");
}

TEST(an_experience_keeps_all_that_its_remaining_features_allow) {
    yard_write();
    fuel_mod_write("turbo", "'multiply': 2");
    mod_write("props", "'classes': {'Crate': {}}");
    mod_write("hero", "'version': '1.2.0', 'classes': {'Hero': {}}");
    file_write("experiences/sets/depot.json", json_of("{'actors': [{'class': 'Cart'}]}"));
    file_write("experiences/sets/more.json",
               json_of("{'features': ['turbo', 'props'], 'actions': ["
                       "{'type': 'spawn_actors', 'class': 'Crate'},"
                       "{'type': 'load_level', 'path': 'depot.json'}]}"));
    game_write("'features': [{'name': 'hero', 'version': '>=1'}, 'yard',"
               "{'name': 'absent', 'optional': true}], 'action_sets': ['sets/more.json'],"
               "'default_pawn': 'Hero', 'actions': [{'type': 'override', 'class': 'Cart',"
               "'field': 'Fuel.litres', 'multiply': 2}]",
               "reload\n" AT_MOST_30);

    const cJSON *reply = reply_of(BISECT(NULL), 1);

    ck_assert_str_eq(member(reply, "features"), "['turbo']");
    assert_contains(paste(member(reply, "command")).err, "but it is 40");
}

TEST(the_command_works_whatever_names_and_paths_hold) {
    const char *folder = "it's $(touch x) `y` \"z\" *!\t\x1b\xff \xc3\xa9\n";
    yard_write();
    fuel_mod_write("--json", "'multiply': 2");
    file_write(text_of("%s/odd/feature.json", folder),
               "{\"name\": \"a 'b' \\\"c\\\" $HOME;&|,#\", \"requires\": [\"yard\"], \"actions\": "
               "[{\"type\": \"override\", \"class\": \"Cart\", \"field\": \"Fuel.litres\", "
               "\"multiply\": 2}]}");
    mod_write("idle", "");
    const char *game = text_of("%s/game.json", folder), *script = text_of("%s/-s\n", folder);
    file_write(game, "{\"features\": [\"idle\", \"--json\", \"a 'b' \\\"c\\\" $HOME;&|,#\"]}");
    file_write(script, AT_MOST_30);
    const char *program = text_of("./%s/a=b", folder);
    assert_that(!symlink(DAVIT_TEST_PROGRAM, temp_path(program)));

    struct outcome outcome = command_run((struct command){
        .arguments = DAVIT_NAMES(program, "bisect", game, "--script", script, "--json"),
        .environment = DAVIT_NAMES(text_of("DAVIT_PATH=%s", folder))});

    const char *command = member(reply_of(outcome, 1), "command");
    assert_contains(paste(command).err, "but it is 40");
    assert_that(!strpbrk(command, "\t\x1b\xff"));
    ck_assert_int_eq(folder_count("elsewhere"), 0);
}

TEST(a_linked_experience_has_the_features_beside_the_link) {
    pair_write("turbo", "nitro");
    mod_write("idle", "");
    file_write("check.txt", AT_MOST_30);
    folder_make("experiences");
    const char *real =
        file_write("far/away/game.json", json_of("{'features': ['turbo', 'idle', 'nitro']}"));
    assert_that(!symlink(real, temp_path("experiences/game.json")));

    ck_assert_str_eq(member(reply_of(BISECT(NULL), 1), "features"), "['nitro','turbo']");
}

TEST(the_seed_and_options_for_run_reach_each_run_and_the_command) {
    pair_write("turbo", "nitro");
    game_write("'features': ['turbo', 'nitro']", "world second\n" AT_MOST_30);

    const cJSON *reply =
        reply_of(BISECT("--seed", "7", "--", "--world", "first", "--world", "second"), 1);

    ck_assert_str_eq(member(reply, "features"), "['nitro','turbo']");
    assert_contains(member(reply, "command"), " --seed 7 ");
    assert_contains(paste(member(reply, "command")).err, "but it is 40");
}

TEST(a_save_can_be_bisected) {
    pair_write("turbo", "nitro");
    game_write(text_of("'features': ['turbo', %s 'nitro']", mods_write(3, "")),
               "spawn Cart name=c\nsave slot.save\n");
    assert_exit(DAVIT("run", "game", "--script", "check.txt"), 0);
    file_write("check.txt", "expect c Fuel.litres <= 30\n");

    const cJSON *reply = reply_of(BISECT("--", "--load", "slot.save"), 1);

    ck_assert_str_eq(member(reply, "features"), "['nitro','turbo']");
}

TEST(a_game_bisects_with_its_own_classes_and_features) {
    mod_write("hull", "'requires': ['physics'], 'components': {'Hull': {'holes': {'type': 'i32',"
                      "'default': 1}}}, 'actions': [{'type': 'add_components', 'class': 'Ship',"
                      "'components': {'Hull': {}}}]");
    game_write(text_of("'features': [%s 'hull']", mods_write(3, "")),
               "spawn Ship name=s\nexpect s Hull.holes == 0\n");

    const cJSON *reply = reply_of(RUN(GAME, "bisect", "game", "--script=check.txt", "--json"), 1);

    ck_assert_str_eq(member(reply, "features"), "['hull']");
    assert_contains(paste(member(reply, "command")).err, "but it is 1");
}

TEST(a_fault_that_needs_no_feature_names_none) {
    game_write(text_of("'features': [%s]", mods_write(3, "")), "expect nobody A.b == 1\n");

    const cJSON *reply = reply_of(BISECT(NULL), 1);

    ck_assert_str_eq(member(reply, "features"), "[]");
    assert_contains(paste(member(reply, "command")).err, "nobody");
}

TEST(without_a_fault_all_is_well) {
    yard_write();
    game_write("'features': ['yard']", AT_MOST_30);

    ck_assert_str_eq(BISECT("--tries", "3").out, "{\"ok\":true,\"runs\":3,\"features\":[]}\n");
    struct outcome outcome = DAVIT("bisect", "game", "--script", "check.txt");
    assert_exit(outcome, 0);
    assert_contains(outcome.out, "no fault in 1 run");
}

TEST(a_script_or_an_experience_that_cannot_run_is_an_error) {
    pair_write("turbo", "nitro");
    game_write("'features': ['turbo', 'nitro']", AT_MOST_30 "spawn Kart\n");
    assert_contains(member(reply_of(BISECT(NULL), 1), "error"), "line 3: unknown class 'Kart'");

    game_write("'features': ['turbo'], 'default_pawn': 'Kart'", AT_MOST_30);
    assert_contains(member(reply_of(BISECT(NULL), 1), "error"), "while loading: ");

    game_write("'features': ['trubo']", AT_MOST_30);
    assert_contains(member(reply_of(BISECT(NULL), 1), "error"), "game.json:1:15: features[0]");
}

static const struct {
    const char *arguments[5];
    int status;
    const char *complaint;
} misuses[] = {
    {{NULL}, 2, "bisect needs --script FILE"},
    {{"--script", "-"}, 2, "must be a plain file"},
    {{"--script", "plugins"}, 2, "must be a plain file"},
    {{"--script", "absent.txt"}, 1, "cannot read absent.txt"},
    {{"--script", "check.txt", "--timeout", "0"}, 2, "--timeout must be at least 1"},
    {{"--script", "check.txt", "--tries", "0"}, 2, "--tries must be at least 1"},
    {{"--script", "check.txt", "more"}, 2, "unexpected argument 'more'"},
    {{"--script", "check.txt", "--", "--wrold"}, 2, "did you mean '--world'?"},
    {{"--script", "check.txt", "--", "--only=yard"}, 2, "--only is for bisect to give"},
    {{"--script", "check.txt", "--", "--script=-"}, 2, "--script is for bisect to give"},
};

TEST_EACH(wrong_usage_is_explained, LENGTH(misuses)) {
    yard_write();
    game_write("'features': ['yard']", AT_MOST_30);
    const char *const *given = misuses[_i].arguments;

    struct outcome outcome = DAVIT("bisect", "game", given[0], given[1], given[2], given[3]);

    assert_exit(outcome, misuses[_i].status);
    assert_contains(outcome.err, misuses[_i].complaint);
    ck_assert_str_eq(outcome.out, "");
}

TEST(an_experiences_override_of_a_setting_does_not_need_its_declarer) {
    pair_write("m1", "m2");
    mod_write("sky", "'settings': {'sky': {'type': 'name'}}");
    game_write("'features': ['sky', 'm1', 'm2'], 'actions': {'type': 'override', 'setting': 'sky', "
               "'set': 'grey'}",
               AT_MOST_30);
    ck_assert_str_eq(member(reply_of(BISECT(NULL), 1), "features"), "['m1','m2']");
}

TEST(a_listed_feature_that_brings_a_whole_cause_is_the_answer_alone) {
    pair_write("x", "y");
    fuel_mod_write("small", "'multiply': 2");
    mod_write("big", "'requires': ['x', 'y']");
    game_write("'features': ['yard', 'small', 'big']", AT_MOST_30);
    ck_assert_str_eq(member(reply_of(BISECT(NULL), 1), "features"), "['big']");
}

TEST(a_culprit_in_a_pack_is_named_though_it_is_listed_as_optional) {
    yard_write();
    fuel_mod_write("bad", "'add': 50");
    file_copy("plugins/bad/feature.json", "plugins/pack/bad/feature.json");
    ck_assert_int_eq(unlink(temp_path("plugins/bad/feature.json")), 0);
    mod_write("user", "'requires': ['bad']");
    game_write("'features': ['user', {'name': 'bad', 'optional': true}]", AT_MOST_30);
    ck_assert_str_eq(member(reply_of(BISECT(NULL), 1), "culprits"), "['bad']");
}

TEST(a_malformed_expect_is_an_error_of_the_script) {
    yard_write();
    game_write("'features': ['yard']", "spawn Cart name=c\nexpect c Fuel.litres =< 30\n");
    assert_contains(member(reply_of(BISECT(NULL), 1), "error"), "unknown operator");
}
