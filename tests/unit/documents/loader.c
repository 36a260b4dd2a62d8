/* Private copies of real shared objects. */
#include "desk.h"

#include "feature/loader.h"

#include <signal.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#define LIBRARY "game/plugins/x/code.so"

static char copy_path[4096];

static void install(const char *fixture) {
    file_copy(text_of(DAVIT_TEST_BUILT "/loader/%s/%s.so", fixture, fixture), LIBRARY);
}

static void destroy_loader(void *loader) {
    loader_destroy(loader);
}

static struct loader *loader_new(void) {
    struct loader *loader = NULL;
    assert_good(loader_create(BASE, folder_make("temp"), &loader));
    return loader;
}

/* Lasts until the test ends. */
static struct loader *loader_with(const char *fixture) {
    install(fixture);
    struct loader *loader = loader_new();
    test_defer(destroy_loader, loader);
    return loader;
}

static const char *note_copy(void *user, const char *path) {
    (void)user;
    snprintf(copy_path, sizeof copy_path, "%s", path);
    return NULL;
}

#define LIBRARY_DESC(...)                                                                          \
    (&(struct image_desc){.path = temp_path(LIBRARY), .feature = "x", __VA_ARGS__})

static struct image *open_library(struct loader *loader) {
    struct image *image = NULL;
    assert_good(image_open(loader, LIBRARY_DESC(.try_library = note_copy), &image));
    return image;
}

static uint32_t build_of(const struct image *image) {
    return image_plugin(image)->host_state.size;
}

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

DESK_TEST(a_plugin_runs_from_a_copy_that_lasts_until_its_last_release) {
    struct loader *loader = loader_with("plain");
    ck_assert_int_eq(folder_count("temp"), 0);
    struct image *image = open_library(loader);
    image_retain(image);
    image_release(image);
    assert_that(exists(copy_path) && is_mapped(copy_path) && !is_mapped(LIBRARY));
    assert_that(!image_contains(image, (uintptr_t)&desk));

    image_release(image);
    assert_that(!exists(copy_path) && !is_mapped("code.so"));
    ck_assert_str_eq(desk.log, "");
}

DESK_TEST(writing_over_a_library_gives_new_code_beside_the_old) {
    struct loader *loader = loader_with("plain");
    struct image *old = open_library(loader);
    assert_that(!image_is_outdated(old));
    file_write(LIBRARY, "half");
    assert_that(image_is_outdated(old));

    install("second");
    struct image *new = open_library(loader);
    assert_that(build_of(old) == 1 && build_of(new) == 2);
    image_release(old);
    image_release(new);
}

DESK_TEST(reloads_leave_no_files_descriptors_or_memory) {
    struct loader *loader = loader_with("plain");
    image_release(open_library(loader));
    int descriptors = folder_count("/proc/self/fd");
    size_t bytes = desk.base.heap.bytes;
    for (int i = 0; i < 50; i++) image_release(open_library(loader));
    ck_assert_int_eq(folder_count("/proc/self/fd"), descriptors);
    ck_assert_uint_eq(desk.base.heap.bytes, bytes);
    *strrchr(copy_path, '/') = '\0';
    ck_assert_int_eq(folder_count(copy_path), 0);
}

DESK_TEST(an_image_that_stays_mapped_is_reported_and_new_code_still_runs) {
    struct loader *loader = loader_with("resident");
    image_release(open_library(loader));
    assert_contains(desk.log, "resident x: ");
    assert_contains(desk.log, "-z nodelete");
    install("second");
    struct image *image = open_library(loader);
    ck_assert_uint_eq(build_of(image), 2);
    image_release(image);
}

DESK_TEST(keep_mapped_is_obeyed_without_a_warning) {
    struct image *image = NULL;
    assert_good(image_open(loader_with("plain"), LIBRARY_DESC(.keep_mapped = true), &image));
    image_release(image);
    assert_that(is_mapped("code.so"));
    ck_assert_str_eq(desk.log, "");
}

static const char *find_unfit(void *user, const char *path) {
    note_copy(user, path);
    assert_that(exists(path) && !is_mapped(path));
    return "it crashed";
}

DESK_TEST(a_library_that_fails_its_trial_is_never_mapped) {
    struct image *image = NULL;
    assert_refused(
        image_open(loader_with("plain"), LIBRARY_DESC(.try_library = find_unfit), &image),
        DAVIT_BAD_LIBRARY, "code.so: it crashed");
    assert_that(!image && !exists(copy_path));
}

DESK_TEST(an_entry_point_that_is_data_is_not_called) {
    struct image *image = NULL;
    assert_refused(image_open(loader_with("entry_is_data"), LIBRARY_DESC(), &image),
                   DAVIT_BAD_LIBRARY, "no entry point");
}

static const char *const neighbours[] = {"game/plugins/x/libneighbour.so",
                                         "game/lib/libneighbour.so"};

DESK_TEST_EACH(libraries_found_by_origin_still_resolve, LENGTH(neighbours)) {
    const char *neighbour = file_copy(DAVIT_TEST_BUILT "/loader/libneighbour.so", neighbours[_i]);
    struct image *image = open_library(loader_with("sociable"));
    ck_assert_uint_eq(build_of(image), 77);
    image_release(image);
    assert_that(exists(neighbour) && exists(temp_path(LIBRARY)));
    *strchr(strstr(copy_path, "/temp/") + strlen("/temp/"), '/') = '\0';
    ck_assert_int_eq(folder_count(copy_path), 0);
}

DESK_TEST(two_hosts_in_one_folder_leave_each_other_alone) {
    struct image *first = open_library(loader_with("plain"));
    const char *first_copy = text_of("%s", copy_path);
    struct loader *other = loader_new();
    image_release(open_library(other));
    ck_assert_int_eq(folder_count("temp"), 2);
    loader_destroy(other);
    assert_that(exists(first_copy) && folder_count("temp") == 1);
    image_release(first);
}

static int wait_for(pid_t child) {
    int status = -1;
    assert_that(child > 0 && waitpid(child, &status, 0) == child);
    return status;
}

DESK_TEST(the_copies_of_a_killed_host_are_cleaned_up_by_the_next) {
    struct loader *loader = loader_with("plain");
    const char *bystander = file_write("temp/davit-images-notes/keep.txt", "");
    pid_t child = fork();
    if (child == 0) {
        open_library(loader);
        raise(SIGKILL);
    }
    assert_that(WIFSIGNALED(wait_for(child)) && folder_count("temp") == 2);

    image_release(open_library(loader));
    assert_that(folder_count("temp") == 2 && exists(bystander));
}

DESK_TEST(a_forked_child_leaves_its_parents_copies_alone) {
    struct loader *loader = loader_with("plain");
    struct image *image = open_library(loader);
    pid_t child = fork();
    if (child == 0) {
        image_release(open_library(loader));
        image_release(image);
        loader_destroy(loader);
        _exit(0);
    }
    ck_assert_int_eq(wait_for(child), 0);
    assert_that(exists(copy_path) && folder_count("temp") == 1);
    image_release(image);
}

DESK_TEST(a_folder_that_a_cleaner_removed_is_made_again) {
    struct loader *loader = loader_with("plain");
    image_release(open_library(loader));
    *strrchr(copy_path, '/') = '\0';
    assert_that(rmdir(copy_path) == 0);
    image_release(open_library(loader));
    ck_assert_int_eq(folder_count("temp"), 1);
}

DESK_TEST(an_unusable_temporary_folder_says_how_to_choose_another) {
    struct loader *loader = loader_with("plain");
    assert_that(rmdir(temp_path("temp")) == 0);
    struct image *image = NULL;
    assert_refused(image_open(loader, LIBRARY_DESC(), &image), DAVIT_IO, "/temp; set TMPDIR");
}

/* A test cannot mount a file system, so the linker sends the loader's question here. */
static unsigned long added_mount_flags;
int __real_statvfs(const char *path, struct statvfs *facts);

int __wrap_statvfs(const char *path, struct statvfs *facts) {
    int result = __real_statvfs(path, facts);
    if (result == 0) facts->f_flag |= added_mount_flags;
    return result;
}

DESK_TEST(a_noexec_temporary_folder_is_named_as_the_cause) {
    added_mount_flags = ST_NOEXEC;
    struct image *image = NULL;
    assert_refused(image_open(loader_with("plain"), LIBRARY_DESC(), &image), DAVIT_IO,
                   "/temp, which is mounted noexec; set TMPDIR");
    added_mount_flags = 0;
}

DESK_TEST(an_older_shorter_descriptor_is_padded_with_zeroes) {
    davit_plugin plugin;
    davit_plugin given = {.size = 8, .abi = 1, .world_state.size = 5};
    assert_good(plugin_check(BASE, &given, &plugin));
    ck_assert_uint_eq(plugin.world_state.size, 0);
    assert_refused(plugin_check(BASE, &(davit_plugin){0}, &plugin), DAVIT_BAD_LIBRARY,
                   "DAVIT_PLUGIN_HEADER");
}
