/* What the davit program makes of versions, packs, and one feature in two folders. */
#include "../cli/talk.h"

#include <stdio.h>
#include <unistd.h>

static void install(const char *folder, const char *manifest) {
    file_write(text_of("plugins/%s/feature.json", folder), json_of(manifest));
}

static void list(const char *features) {
    file_write("experiences/e.json", json_of(text_of("{'features':[%s]}", features)));
}

static void install_lib_and_user(const char *version, const char *range) {
    install("lib", text_of("{'name':'lib','version':'%s'}", version));
    install("user", text_of("{'name':'user','requires':[{'name':'lib','version':%s}]}", range));
    list("'user'");
}

static const struct {
    const char *version, *range;
    int status;
} as_written[] = {
    {"0.154+26.3", "'>=0.154+26.2'", 0},
    {"1.18.2", "'1.19'", 1},
    {"1.10.0", "'>= 1.9.5'", 0},
    {"1.0.0-beta.10", "'>=1.0.0-beta.9'", 0},
    {"1.19-alpha.22.24.a", "'>=1.18'", 0},
    {"2.0.0-beta.4", "'^1.2.3'", 1},
    {"2.0.0-beta.4", "'>=1.1 <2'", 1},
    {"2.0.0-beta.4", "'>=1.1.0 <2.0.0'", 0},
    {"3.7.5-build101", "'^3.7.5'", 1},
    {"0.46.5+1.19_experimental", "'>=0.46'", 0},
    {"1.2.3.4", "'>=1.2'", 0},
    {"1.19", "['1.18','1.19']", 0},
    {"1.20", "['1.18','1.19']", 1},
};

TEST_EACH(versions_are_read_as_people_write_them, LENGTH(as_written)) {
    install_lib_and_user(as_written[_i].version, as_written[_i].range);
    struct outcome outcome = DAVIT("plan", "none", "e");
    assert_exit(outcome, as_written[_i].status);
    if (outcome.status) assert_contains(outcome.err, "is required");
}

TEST(check_warns_of_a_pre_release_that_slips_under_its_release) {
    install_lib_and_user("2.0.0-beta.4", "'>=1.1.0 <2.0.0'");
    list("'user',{'name':'lib','version':['<2.0.0','3']}");
    struct outcome outcome = DAVIT("check", ".");
    assert_exit(outcome, 0);
    assert_contains(outcome.out, "0 errors, 2 warnings");
    assert_contains(outcome.err, "user/feature.json:1:52: requires[0].version: 'lib' is version");
    assert_contains(outcome.err, "features[1].version: ");
    assert_contains(outcome.err, "write <2.0.0-0");

    install("lib", "{'name':'lib','version':'1.9.0-beta'}");
    assert_contains(DAVIT("check", ".").out, "0 errors, 0 warnings");
}

static void install_two_versions(void) {
    install("lib_1.0.0", "{'name':'lib','version':'1.0.0'}");
    install("lib_1.1.0", "{'name':'lib','version':'1.1.0'}");
}

TEST(run_says_once_which_folders_it_passed_over) {
    install_two_versions();
    install("pack/lib", "{'name':'lib','version':'2'}");
    list("'lib'");
    file_write("script", "switch none\nswitch e\nreload lib\ntick\n");
    struct outcome outcome = DAVIT("run", "e", "--script", "script", "--path", "plugins", "--world",
                                   "a", "--world", "b");
    assert_exit(outcome, 0);
    const char *used = text_of("feature 'lib': using 1.0.0 in %s, and passing over",
                               temp_path("plugins/lib_1.0.0"));
    ck_assert_str_eq(outcome.err,
                     text_of("%s 1.1.0 in %s\n%s 2 in %s\n", used, temp_path("plugins/lib_1.1.0"),
                             used, temp_path("plugins/pack/lib")));
}

TEST(nothing_is_said_of_a_feature_until_it_is_active) {
    install_two_versions();
    list("");
    TALK("run", "e", "--json", "--script", "-");
    talk_ask("tick", "{}");
    ck_assert_str_eq(talk_log(NULL), "");
    talk_ask("activate lib", "{}");
    talk_log("passing over 1.1.0");
    talk_close_input();
    ck_assert_int_eq(talk_finish(), 0);
}

TEST(a_range_error_names_the_folder_that_would_fit) {
    install_two_versions();
    list("{'name':'lib','version':'>=1.1'}");
    struct outcome outcome = DAVIT("run", "e", "--frames", "1");
    assert_exit(outcome, 1);
    assert_contains(outcome.err,
                    text_of("1.1.0 in %s would fit, but was passed over for %s",
                            temp_path("plugins/lib_1.1.0"), temp_path("plugins/lib_1.0.0")));
    list("{'name':'lib','version':'2'}");
    assert_lacks(DAVIT("run", "e", "--frames", "1").err, "would fit");
}

static void install_packs(void) {
    install("yard", "{'name':'yard','classes':{'Cart':{}}}");
    install("core/util", "{'name':'util','classes':{'Tool':{}}}");
    install("items/light/torch", "{'name':'torch','requires':['util','yard'],"
                                 "'components':{'Flame':{'heat':{'type':'f32'}}}}");
    list("'torch'");
}

TEST(features_in_packs_run_without_a_path_for_each) {
    install_packs();
    struct outcome outcome = DAVIT("run", "e", "--frames", "1");
    assert_exit(outcome, 0);
    ck_assert_str_eq(outcome.err, "");
    outcome = DAVIT("run", "e", "--frames", "1", "--path", "plugins/core");
    assert_exit(outcome, 0);
    ck_assert_str_eq(outcome.err, "");
}

TEST(a_feature_in_a_pack_finds_what_it_requires_in_another) {
    install_packs();
    assert_contains(DAVIT("check", ".").out, "3 feature folders and 1 file: 0 errors, 0 warnings");
    assert_exit(DAVIT("check", "plugins/items"), 0);
    assert_exit(command_run((struct command){ARGUMENTS("check", "feature.json"),
                                             .folder = temp_path("plugins/items/light/torch")}),
                0);
    assert_exit(DAVIT("soak", "plugins/items/light/torch"), 0);

    assert_that(!rename(temp_path("plugins/items"), temp_path("downloads")));
    assert_that(!symlink("../downloads", temp_path("plugins/items")));
    assert_exit(DAVIT("check", "plugins"), 0);
    assert_that(!rename(temp_path("plugins"), temp_path("mods")));
    assert_exit(DAVIT("check", "mods"), 0);
}

TEST(soak_takes_every_feature_in_the_packs) {
    install_packs();
    struct outcome outcome = DAVIT("soak", "plugins");
    assert_exit(outcome, 0);
    for (const char *const *name = DAVIT_NAMES("yard", "util", "torch"); *name; name++)
        assert_contains(outcome.out, *name);
}

TEST(a_lone_level_is_held_to_the_packs_only_if_that_helps) {
    install_packs();
    install("disabled/old", "{'name':'old','classes':{'Cart':{}}}");
    assert_exit(DAVIT("check", file_write("levels/a.json", json_of("{'actors':{'class':'Cart'}}"))),
                0);
    assert_exit(DAVIT("check", file_write("levels/b.json", json_of("{'actors':{'class':'Tool'}}"))),
                0);
}

TEST(a_feature_in_a_pack_is_watched) {
    install_packs();
    TALK("run", "e", "--watch", "--json", "--script", "-");
    talk_ask("tick", "{}");
    install("core/util", "{'name':'util','classes':{'Saw':{}}}");
    talk_log("reloaded util");
    talk_ask("spawn Saw", "{}");
    talk_close_input();
    ck_assert_int_eq(talk_finish(), 0);
}
