/* The private copies that plugins run from, and libraries that are unfit to run. */
#include "engine.h"

#include <string.h>
#include <unistd.h>

CHANGE_TEST(a_plugin_runs_from_a_copy_that_stays_on_disk_until_it_unloads) {
    engine_start("");
    const char *copy = copy_path();
    assert_that(!is_mapped(library_path("engine")));
    assert_that(access(copy, R_OK) == 0);

    assert_ok(deactivate("engine"));

    assert_that(access(copy, F_OK) != 0);
}

CHANGE_TEST(each_copy_has_a_name_that_was_never_used) {
    engine_start("");
    const char *first = copy_path();
    assert_ok(reload("engine"));
    const char *second = copy_path();
    assert_ok(deactivate("engine"));

    assert_ok(activate("engine"));

    assert_that(strcmp(first, second) && strcmp(first, copy_path()) && strcmp(second, copy_path()));
}

CHANGE_TEST(writing_over_the_library_does_not_disturb_the_running_plugin) {
    engine_start("");
    davit_actor rocket = spawn("Rocket");

    file_write(library_path("engine"), "");
    frames_run(1);

    assert_value(rocket, "Body.ticked_by", 1);
}

static void library_halve(void) {
    size_t size;
    library_write("engine", "engine2");
    const char *bytes = file_read(library_path("engine"), &size);
    file_write_bytes(library_path("engine"), bytes, size / 2);
}

static void library_delete(void) {
    assert_that(unlink(library_path("engine")) == 0);
}

static void library_unlinked(void) {
    library_write("engine", "unlinked");
}

static void library_future(void) {
    library_write("engine", "future");
}

static void (*const spoilers[])(void) = {library_halve, library_delete, library_unlinked,
                                         library_future};

CHANGE_TEST_EACH(an_unfit_library_leaves_the_old_one_running_until_a_good_one_comes,
                 LENGTH(spoilers)) {
    engine_start("");
    davit_actor rocket = spawn("Rocket");
    value_set(rocket, "Body.mass", 40);
    spoilers[_i]();

    assert_that(reload("engine") != DAVIT_OK);
    frames_run(1);
    assert_value(rocket, "Body.ticked_by", 1);
    ck_assert_int_eq(fx.errors, 1);
    ck_assert_int_eq(feature_of("engine").state, DAVIT_FEATURE_ACTIVE);
    assert_contains(feature_of("engine").error, "engine.so");

    assert_ok(engine_upgrade());
    frames_run(1);
    assert_value(rocket, "Body.ticked_by", 2);
    assert_value(rocket, "Body.mass", 40);
    ck_assert_ptr_null(feature_of("engine").error);
    ck_assert_int_eq(copies_on_disk(), 1);
}

CHANGE_TEST(through_bad_good_bad_bad_good_the_last_good_version_runs) {
    plugin_write("engine", "future", "");
    assert_status(activate("engine"), DAVIT_WRONG_VERSION);
    ck_assert_int_eq(feature_of("engine").state, DAVIT_FEATURE_FAILED);
    assert_contains(feature_of("engine").error, "77");

    engine_start("");
    for (int i = 0; i < 2; i++) {
        spoilers[i]();
        assert_that(reload("engine") != DAVIT_OK);
        ck_assert_int_eq(engine_version(fx.world), 1);
    }

    assert_ok(engine_upgrade());
    ck_assert_int_eq(engine_version(fx.world), 2);
}

static const char *verdict;

static const char *library_try(void *user, const char *path) {
    (void)user;
    assert_contains(path, temp_path("copies"));
    assert_that(access(path, R_OK) == 0 && !is_mapped(path));
    record("tried");
    return verdict;
}

TEST(the_game_can_try_a_changed_library_before_it_is_opened) {
    harness_open((davit_host_desc){.try_library = library_try});
    engine_start("");
    points_watch("*.on_register");

    verdict = "it crashed";
    assert_fails(engine_upgrade(), DAVIT_BAD_LIBRARY, "it crashed");
    assert_recorded("tried");

    verdict = NULL;
    assert_ok(engine_upgrade());
    assert_recorded("tried v2.on_register");
}

CHANGE_TEST(a_plugin_that_the_system_keeps_mapped_is_reported_and_the_new_code_runs) {
    plugin_write("engine", "sticky", "");
    assert_ok(activate("engine"));
    davit_actor rocket = spawn("Rocket");

    assert_ok(engine_upgrade());
    frames_run(1);

    assert_value(rocket, "Body.ticked_by", 2);
    assert_contains(fx.log, "warning resident engine");
    assert_contains(fx.log, "nodelete");
}

CHANGE_TEST(a_manifest_can_ask_never_to_be_unmapped) {
    engine_start("'keep_mapped': true");

    assert_ok(engine_upgrade());
    ck_assert_int_eq(engine_version(fx.world), 2);
    assert_ok(deactivate("engine"));

    ck_assert_int_eq(copies_mapped(), 2);
    assert_lacks(fx.log, "resident");
}
