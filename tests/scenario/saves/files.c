/* Saves as files. */
#include "saving.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static davit_status save_to(const char *path) {
    return davit_world_save(fx.world, DAVIT_DESC(davit_save_desc, .path = temp_path(path)));
}

static davit_status load_from(const char *path) {
    return davit_world_load(fx.world, DAVIT_DESC(davit_load_desc, .path = temp_path(path)));
}

/* A save of one cart, and a world that has grown since. */
static void outgrow_save(void) {
    folder_make("saves");
    assert_ok(activate("yard"));
    spawn("Cart");
    assert_ok(save_to("saves/a"));
    for (int i = 0; i < 5000; i++) spawn("Cart");
}

/* Beyond it, a write fails as on a full disk; and unless the signal is ignored, kills. */
static void limit_file_size(rlim_t size) {
    struct rlimit limit;
    assert_that(getrlimit(RLIMIT_FSIZE, &limit) == 0);
    limit.rlim_cur = size < limit.rlim_max ? size : limit.rlim_max;
    assert_that(setrlimit(RLIMIT_FSIZE, &limit) == 0);
}

CHANGE_TEST(a_full_disk_leaves_the_previous_save_whole_and_nothing_else) {
    outgrow_save();
    (void)signal(SIGXFSZ, SIG_IGN);
    limit_file_size(8192);
    davit_status status = save_to("saves/a");
    limit_file_size(RLIM_INFINITY);
    assert_fails(status, DAVIT_IO, "cannot write it");
    ck_assert_int_eq(folder_count("saves"), 1);
    assert_ok(load_from("saves/a"));
    ck_assert_int_eq(count_of("Cart"), 1);
}

CHANGE_TEST(a_kill_leaves_the_previous_save_whole) {
    int outcome;
    outgrow_save();
    pid_t child = fork();
    if (!child) {
        (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        limit_file_size(8192);
        _exit(save_to("saves/a"));
    }
    assert_that(waitpid(child, &outcome, 0) == child);
    assert_that(WIFSIGNALED(outcome) && WTERMSIG(outcome) == SIGXFSZ);
    assert_ok(load_from("saves/a"));
    ck_assert_int_eq(count_of("Cart"), 1);
}

CHANGE_TEST(a_link_is_followed_and_the_file_keeps_its_permissions) {
    struct stat facts;
    outgrow_save();
    assert_that(chmod(temp_path("saves/a"), 0600) == 0 &&
                symlink("saves/a", temp_path("link")) == 0);
    assert_ok(save_to("link"));
    assert_that(stat(temp_path("saves/a"), &facts) == 0 && (facts.st_mode & 0777) == 0600);
    assert_ok(load_from("saves/a"));
    ck_assert_int_eq(count_of("Cart"), 5001);
}

CHANGE_TEST(a_path_that_will_not_do_is_named_with_the_cause) {
    folder_make("folder");
    assert_fails(save_to("missing/a"), DAVIT_IO,
                 "missing/a': cannot write in its folder: No such file");
    assert_fails(save_to("folder"), DAVIT_IO, "it is a folder");
    assert_fails(load_from("folder"), DAVIT_IO, "it is a folder");
    assert_fails(load_from("nothing"), DAVIT_IO, "nothing': cannot open it: No such file");
}

CHANGE_TEST(a_huge_file_is_refused_before_memory_is_taken_for_it) {
    struct saved saved = save();
    const char *path = file_write_bytes("huge", saved.bytes, saved.size);
    assert_that(truncate(path, 1 << 30) == 0);
    size_t allocations = fx.allocations;
    assert_fails(load_from("huge"), DAVIT_BAD_SAVE, "it has 1073741824 bytes");
    ck_assert_uint_eq(fx.allocations, allocations);
}

static bool refuse(void *user, const void *bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
    return false;
}

CHANGE_TEST(a_sink_that_refuses_fails_the_save) {
    assert_fails(davit_world_save(fx.world, DAVIT_DESC(davit_save_desc, .write = refuse)), DAVIT_IO,
                 "refused");
}

CHANGE_TEST(an_experience_that_has_moved_is_found_by_its_name) {
    assert_ok(switch_to(file_write("old/place/day.json", json_of("{'features': ['yard']}"))));
    spawn("Cart");
    assert_ok(save_to("a"));
    assert_that(remove(temp_path("old/place/day.json")) == 0);
    experience_write("day", "'features': ['armour']");
    restart(NULL);
    assert_ok(load_from("a"));
    assert_value(first_of("Cart"), "Plating.thickness", 2);
}
