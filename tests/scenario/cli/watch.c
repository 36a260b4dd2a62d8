/* `davit run --watch`, with a real compiler. */
#include "talk.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LIBRARY "plugins/meter/meter.so"
#define MANIFEST "plugins/meter/feature.json"

static void compile(const char *output, int version, const char *flaw) {
    assert_exit(RUN(DAVIT_TEST_CC, "-shared", "-fPIC", "-I", DAVIT_TEST_SDK,
                    text_of("-DVERSION=%d", version), text_of("-D%s", flaw ? flaw : "SOUND"),
                    DAVIT_TEST_FIXTURES "/cli/meter/meter.c", "-o", output),
                0);
}

static void install_meter(void) {
    file_copy(BUILT "/meter/feature.json", MANIFEST);
    file_copy(BUILT "/meter/meter.so", LIBRARY);
    file_write("experiences/e.json", json_of("{'features': ['meter']}"));
}

static void start_watching(void) {
    install_meter();
    TALK("run", "e", "--watch", "--json", "--script", "-");
    talk_ask("spawn Box name=box Meter.reading=42", "{}");
}

/* Also asserts that the box has kept its value, and that exactly one line was logged. */
static void assert_running(int version, const char *message) {
    talk_ask("set box Meter.version 0", "{}");
    talk_ask("tick", "{}");
    talk_ask("get box Meter.version", text_of("{`value`: %d}", version));
    talk_ask("get box Meter.reading", "{`value`: 42}");
    const char *log = talk_log(NULL);
    assert_contains(log, message);
    ck_assert_msg(count_of(log, "\n") == 1, "not one line: %s", log);
}

static void finish_well(void) {
    talk_close_input();
    ck_assert_int_eq(talk_finish(), 0);
}

TEST(a_rebuild_is_taken_up_and_each_bad_file_leaves_the_old_version_running) {
    start_watching();

    compile(LIBRARY, 2, NULL);
    assert_running(2, "reloaded meter");
    talk_ask("get box Meter.limit", "{`value`: 9.5}");

    size_t size;
    compile("next.so", 3, NULL);
    char *next = file_read("next.so", &size);
    file_write_bytes(LIBRARY, next, size / 2);
    assert_running(2, "error: cannot reload 'meter'");

    memset(next + size / 2, 0, size - size / 2);
    file_write_bytes(LIBRARY, next, size);
    assert_running(2, "error: cannot reload 'meter'");

    assert_exit(RUN("/bin/cp", MANIFEST, LIBRARY), 0);
    assert_running(2, "error: cannot reload 'meter'");

    compile(LIBRARY, 3, "CRASHES");
    assert_running(2, "crashed (Segmentation fault)");

    compile(LIBRARY, 3, "REFUSES");
    assert_running(2, "the needle is stuck");

    assert_exit(RUN("/bin/cp", "next.so", LIBRARY), 0);
    assert_running(3, "reloaded meter");

    file_write(MANIFEST, "{\"name\": ");
    assert_running(3, "feature.json:1:");

    file_copy(BUILT "/meter/feature.json", MANIFEST);
    compile("next.so", 4, NULL);
    talk_ask("tick", "{}");
    talk_log("reloaded meter");
    assert_that(!rename(temp_path("next.so"), temp_path(LIBRARY)));
    assert_running(4, "reloaded meter");
    finish_well();
}

TEST(a_file_that_is_still_being_written_is_left_alone) {
    start_watching();
    size_t size;
    const char *bytes = file_read(LIBRARY, &size);

    FILE *file = fopen(temp_path(LIBRARY), "wb");
    assert_that(file && fwrite(bytes, size / 2, 1, file) && !fflush(file));
    talk_ask("tick", "{}");
    ck_assert_str_eq(talk_log(NULL), "");

    assert_that(fwrite(bytes + size / 2, size - size / 2, 1, file) && !fclose(file));
    assert_running(1, "reloaded meter");
    finish_well();
}

TEST(experiences_and_their_action_sets_reload) {
    start_watching();
    const char *boxes = "{'actions': [{'type': 'spawn_actors', 'class': 'Box', 'count': %d}]}";

    file_write("experiences/sets/boxes.json", json_of(text_of(boxes, 1)));
    file_write("experiences/e.json",
               json_of("{'features': ['meter'], 'action_sets': ['sets/boxes.json']}"));
    assert_running(1, "reloaded the experience e");
    talk_ask("census", "{`actors`: {`Box`: 2}}");

    file_write("experiences/sets/boxes.json", "{");
    assert_running(1, "boxes.json:1:");

    file_write("experiences/sets/boxes.json", json_of(text_of(boxes, 4)));
    assert_running(1, "reloaded the experience e");
    talk_ask("census", "{`actors`: {`Box`: 5}}");
    finish_well();
}

TEST(what_a_command_brings_in_is_watched_and_what_has_left_is_not) {
    start_watching();
    const char *extra = file_write("plugins/extra/feature.json", json_of("{'name': 'extra'}"));

    talk_ask("activate extra", "{}");
    file_write(extra, json_of("{'name': 'extra', 'classes': {'Lid': {}}}"));
    talk_ask("spawn Lid", "{}");
    talk_ask("deactivate extra", "{}");
    file_write(extra, "{");

    assert_running(1, "reloaded extra");
    finish_well();
}

TEST(mending_a_feature_that_kept_an_experience_from_reloading_tries_it_again) {
    start_watching();
    const char *extra = file_write("plugins/extra/feature.json", "{");

    file_write("experiences/e.json", json_of("{'features': ['meter', 'extra']}"));
    assert_running(1, "extra/feature.json:1:");
    file_write(extra, json_of("{'name': 'extra'}"));

    talk_ask("census", "{`features`: [`extra`, `meter`]}");
    finish_well();
}

TEST(a_good_build_that_a_broken_dependant_held_back_is_taken_up_when_that_is_mended) {
    start_watching();
    const char *sound = json_of("{'name': 'dial', 'requires': ['meter']}");
    const char *dial = file_write("plugins/dial/feature.json", sound);
    talk_ask("activate dial", "{}");
    file_write(dial, "{");
    assert_running(1, "cannot reload 'dial'");
    compile(LIBRARY, 2, NULL);
    assert_running(1, "cannot reload 'meter'");
    file_write(dial, "[");
    assert_running(1, "cannot reload 'dial'");

    file_write(dial, sound);

    talk_ask("get box Meter.limit", "{`value`: 9.5}");
    finish_well();
}

TEST(a_folder_that_is_deleted_and_built_again_is_still_watched) {
    start_watching();

    assert_exit(RUN("/bin/rm", "-r", "plugins/meter"), 0);
    talk_ask("tick", "{}");
    file_copy(BUILT "/meter/feature.json", "fresh/feature.json");
    compile("fresh/meter.so", 2, NULL);
    assert_that(!rename(temp_path("fresh"), temp_path("plugins/meter")));

    talk_log("reloaded meter");
    talk_ask("get box Meter.limit", "{`value`: 9.5}");
    finish_well();
}

TEST(in_real_time_a_bad_first_load_waits_to_be_mended) {
    install_meter();
    file_write(LIBRARY, "not yet");
    TALK("run", "e", "--watch", "--json");
    talk_log("waiting for the files to be mended");

    file_copy(BUILT "/meter/meter.so", LIBRARY);

    talk_log("reloaded the experience e");
    talk_ask("spawn Box", "{}");
    talk_ask("quit", "{}");
    ck_assert_int_eq(talk_finish(), 0);
}

/* A second build of the meter, as FOLDER/meter. */
static void build_in(const char *folder, int version) {
    file_copy(BUILT "/meter/feature.json", text_of("%s/meter/feature.json", folder));
    compile(text_of("%s/meter/meter.so", folder), version, NULL);
}

static void point(const char *link, const char *target) {
    assert_that(!symlink(target, temp_path("new link")));
    assert_that(!rename(temp_path("new link"), temp_path(link)));
}

TEST(a_library_that_is_published_by_a_hard_link_is_followed_under_both_names) {
    start_watching();
    compile("built.so", 2, NULL);
    compile("next.so", 3, NULL);

    assert_that(!unlink(temp_path(LIBRARY)) && !link(temp_path("built.so"), temp_path(LIBRARY)));
    assert_running(2, "reloaded meter");

    assert_exit(RUN("/bin/cp", "next.so", "built.so"), 0);
    assert_running(3, "reloaded meter");
    finish_well();
}

TEST(a_parent_that_is_moved_aside_and_made_again_is_followed) {
    start_watching();

    assert_that(!rename(temp_path("plugins"), temp_path("old")));
    compile("old/meter/meter.so", 5, NULL);
    talk_ask("tick", "{}");
    build_in("fresh", 2);
    assert_that(!rename(temp_path("fresh"), temp_path("plugins")));
    assert_running(2, "reloaded meter");

    compile("old/meter/meter.so", 6, NULL);
    talk_ask("tick", "{}");
    compile(LIBRARY, 3, NULL);
    assert_running(3, "reloaded meter");
    finish_well();
}

TEST(a_reload_is_tried_again_when_a_library_that_it_lacked_arrives) {
    start_watching();
    file_write("late.c", "int late;");
    assert_exit(RUN(DAVIT_TEST_CC, "-shared", "-fPIC", "late.c", "-o", "liblate.so"), 0);
    assert_exit(RUN(DAVIT_TEST_CC, "-shared", "-fPIC", "-I", DAVIT_TEST_SDK, "-DVERSION=2",
                    DAVIT_TEST_FIXTURES "/cli/meter/meter.c", "-o", LIBRARY, "-L.",
                    "-Wl,--no-as-needed,-rpath,$ORIGIN/lib", "-llate"),
                0);
    assert_running(1, "liblate.so: cannot open");

    file_write("plugins/meter/lib/liblate.so", "half");
    assert_running(1, "liblate.so: it is not an ELF");

    file_copy("liblate.so", "plugins/meter/lib/liblate.so");
    assert_running(2, "reloaded meter");
    finish_well();
}

/* Where the link is, and what is below the folder of one version, "1" or "2", to point it at. */
static const struct {
    const char *link, *target, *experience, *path;
} links[] = {
    {"plugins", "/plugins", "e", "nowhere"},
    {"plugins/meter", "/plugins/meter", "e", "nowhere"},
    {LIBRARY, "/" LIBRARY, "e", "nowhere"},
    {"current", "/plugins", "e", "current"},
    {"current", "/plugins/meter", "e", "current"},
    {"current", "", "current/experiences/e.json", "nowhere"},
};

TEST_EACH(a_retargeted_link_is_followed_by_the_watch_and_by_reload, 2 * LENGTH(links)) {
    bool watches = _i % 2;
    const char *link = links[_i / 2].link, *target = links[_i / 2].target;
    install_meter();
    file_copy(MANIFEST, "1/" MANIFEST);
    file_copy(LIBRARY, "1/" LIBRARY);
    build_in("2/plugins", 2);
    file_copy("experiences/e.json", "1/experiences/e.json");
    file_copy("experiences/e.json", "2/experiences/e.json");
    assert_exit(RUN("/bin/rm", "-rf", link), 0);
    point(link, temp_path(text_of("1%s", target)));
    TALK("run", links[_i / 2].experience, "--path", links[_i / 2].path, "--json", "--script", "-",
         watches ? "--watch" : NULL);
    talk_ask("spawn Box name=box", "{}");

    point(link, temp_path(text_of("2%s", target)));
    if (!watches) talk_ask("reload meter", "{}");

    talk_ask("set box Meter.version 0", "{}");
    talk_ask("tick", "{}");
    talk_ask("get box Meter.version", "{`value`: 2}");
    finish_well();
}

TEST(a_feature_whose_link_has_gone_reloads_from_where_it_was) {
    build_in("1", 1);
    point("current", "1");
    TALK("run", "none", "--path", "current", "--json", "--script", "-");
    talk_ask("activate meter", "{}");

    assert_that(!unlink(temp_path("current")));

    talk_ask("reload meter", "{}");
    finish_well();
}

static void write_level(const char *path, int boxes) {
    const char *actors = "";
    for (int i = 0; i < boxes; i++) actors = text_of("%s{'class': 'Box'},", actors);
    file_write(path, json_of(text_of("{'actors': [%s]}", actors)));
}

#define LOADS_LEVEL "'actions': [{'type': 'load_level', 'path': '../../levels/yard.json'}]"

TEST_EACH(a_level_of_an_action_set_or_a_feature_is_loaded_again, 2) {
    write_level("1/yard.json", 1);
    point("levels", "1");
    file_write("experiences/sets/yard.json", json_of("{" LOADS_LEVEL "}"));
    file_write("plugins/yard/feature.json",
               json_of("{'name': 'yard', 'requires': 'meter', " LOADS_LEVEL "}"));
    start_watching();
    file_write("experiences/e.json",
               json_of(_i ? "{'features': ['meter', 'yard']}"
                          : "{'features': ['meter'], 'action_sets': ['sets/yard.json']}"));
    assert_running(1, "reloaded the experience e");
    const char *reloaded = _i ? "reloaded yard" : "reloaded the experience e";

    write_level("levels/yard.json", 3);
    assert_running(1, reloaded);
    talk_ask("census", "{`actors`: {`Box`: 4}}");

    file_write("levels/yard.json", "{");
    assert_running(1, "yard.json:1:");
    talk_ask("census", "{`actors`: {`Box`: 4}}");

    write_level("2/yard.json", 5);
    point("levels", "2");
    assert_running(1, reloaded);
    talk_ask("census", "{`actors`: {`Box`: 6}}");
    finish_well();
}
