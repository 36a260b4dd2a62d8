/* Libraries that a plugin links: from its feature's folder, and from outside it. */
#include "workshop.h"

#include "inspect/inspect.h"

#include <float.h>
#include <string.h>
#include <unistd.h>

#define HELPER "int helper(void);"
#define COUNTER "int helper(void) { static int count; return ++count; }"

static void helper_write(const char *path, int value, const char *flags) {
    compile(path, text_of("int helper(void) { return %d; }", value), flags);
}

static void user_write(const char *feature, const char *members, const char *flags) {
    teller_write(feature, members, HELPER, "helper()", flags);
}

static void assert_nothing_left(void) {
    ck_assert_int_eq(copies_mapped() + copies_on_disk(), 0);
    assert_that(!is_mapped("libhelper"));
}

/* Ways to lay out a libhelper that gives `value`. Each gives the flags that link it. */
static const char *beside(const char *feature, int value) {
    helper_write(text_of("%s/libhelper.so", feature), value, "");
    return "-lhelper " ORIGIN;
}

static const char *by_symlinked_soname(const char *feature, int value) {
    helper_write(text_of("%s/lib/libhelper.so.1.2", feature), value, "-Wl,-soname,libhelper.so.1");
    const char *link = workshop_path(text_of("%s/lib/libhelper.so.1", feature));
    unlink(link);
    assert_that(symlink("libhelper.so.1.2", link) == 0);
    return "lib/libhelper.so.1 -Wl,-rpath,'/nowhere:${ORIGIN}/lib'";
}

static const char *with_versions(const char *feature, int value) {
    const char *script = file_write("versions", "HELPER_1 { global: helper; local: *; };");
    helper_write(text_of("%s/libhelper.so", feature), value,
                 text_of("-Wl,-soname,libhelper.so,--version-script=%s", script));
    return "-lhelper -Wl,--hash-style=sysv " ORIGIN;
}

static const char *by_inherited_rpath(const char *feature, int value) {
    compile(text_of("%s/libdeep.so", feature), text_of("int deep(void) { return %d; }", value), "");
    compile(text_of("%s/libhelper.so", feature),
            "int deep(void); int helper(void) { return deep(); }", "-ldeep");
    return "-lhelper -Wl,--disable-new-dtags " ORIGIN;
}

static const char *in_a_cycle(const char *feature, int value) {
    helper_write(text_of("%s/libhelper.so", feature), 0, "");
    compile(text_of("%s/libdeep.so", feature), text_of("int deep(void) { return %d; }", value),
            "-lhelper");
    compile(text_of("%s/libhelper.so", feature),
            "int deep(void); int helper(void) { return deep(); }", "-ldeep " ORIGIN);
    return "-lhelper " ORIGIN;
}

static const char *by_a_path(const char *feature, int value) {
    helper_write(text_of("%s/libhelper.so", feature), value, "-Wl,-soname,'$ORIGIN/libhelper.so'");
    return "-lhelper";
}

static const char *by_an_absolute_runpath(const char *feature, int value) {
    beside(feature, value);
    return "-lhelper -Wl,-rpath,\"$PWD\"";
}

static const char *(*const layouts[])(const char *feature, int value) = {
    beside,     by_symlinked_soname, with_versions,         by_inherited_rpath,
    in_a_cycle, by_a_path,           by_an_absolute_runpath};

CHANGE_TEST_EACH(each_feature_has_its_own_library_and_reloads_it, LENGTH(layouts)) {
    user_write("one", "", layouts[_i]("one", 1));
    user_write("two", "", layouts[_i]("two", 2));
    ck_assert_int_eq(told_by(activate, "one"), 1);
    ck_assert_int_eq(told_by(activate, "two"), 2);
    assert_that(!is_mapped(workshop_path("")));

    layouts[_i]("one", 3);
    ck_assert_int_eq(told_by(reload, "one"), 3);
    assert_lacks(fx.log, "resident");
    ck_assert_int_eq(told_by(reload, "two"), 2);

    assert_ok(deactivate("one"));
    assert_ok(deactivate("two"));
    assert_nothing_left();
}

CHANGE_TEST_EACH(a_bundled_library_never_stands_in_for_one_from_outside, 2) {
    helper_write("own/libhelper.so", 1, "-Wl,-soname,libhelper.so");
    helper_write("../lib/libhelper.so", 2, "-Wl,-soname,libhelper.so");
    user_write("own", "", "-lhelper " ORIGIN);
    user_write("other", "", "-L../../lib -lhelper " ORIGIN "/../../lib");

    assert_ok(activate(_i ? "own" : "other"));
    assert_ok(activate(_i ? "other" : "own"));

    assert_that(told("own") == 1 && told("other") == 2);
}

static const char *const sharing[] = {"-L../base -lhelper " ORIGIN "/../base",
                                      "-L../base -lhelper"};

CHANGE_TEST_EACH(a_dependant_that_links_the_same_file_shares_it, LENGTH(sharing)) {
    compile("base/libhelper.so", COUNTER, "");
    user_write("base", "", "-lhelper " ORIGIN);
    manifest_write("between", "'requires': ['base']");
    user_write("top", "'requires': ['between']", sharing[_i]);
    ck_assert_int_eq(told_by(activate, "base"), 1);
    compile("base/libhelper.so", "int helper(void) { static int count = 10; return ++count; }", "");

    ck_assert_int_eq(told_by(activate, "top"), 2);
    ck_assert_int_eq(told_by(reload, "top"), 3);
    assert_that(told_by(reload, "base") == 11 && told("top") == 12);
    assert_lacks(fx.log, "resident");

    assert_ok(deactivate("top"));
    assert_ok(deactivate("base"));
    assert_nothing_left();
}

CHANGE_TEST(a_dependant_with_its_own_file_of_that_name_keeps_it) {
    user_write("base", "", beside("base", 1));
    user_write("top", "'requires': ['base']", beside("top", 2));
    assert_that(told_by(activate, "top") == 2 && told("base") == 1);
}

int game_count(void);

CHANGE_TEST(a_library_that_the_game_links_stays_shared_though_the_folder_has_it) {
    file_copy(DAVIT_TEST_GAME_LIBRARY, workshop_path("mod/libgame_library.so"));
    teller_write("mod", "", "int game_count(void);", "game_count()", "-lgame_library " ORIGIN);
    ck_assert_int_eq(game_count(), 1);

    ck_assert_int_eq(told_by(activate, "mod"), 2);

    ck_assert_int_eq(copies_on_disk(), 1);
    assert_lacks(fx.log, "duplicate");
}

CHANGE_TEST(a_bundled_library_finds_one_outside_which_then_stays_mapped) {
    compile("../lib/libdeep.so", "int deep(void) { static int count; return ++count; }", "");
    compile("mod/libhelper.so", "int deep(void); int helper(void) { return deep(); }",
            "-L../../lib -ldeep " ORIGIN "/../../lib");
    user_write("mod", "", "-lhelper " ORIGIN);

    ck_assert_int_eq(told_by(activate, "mod"), 1);
    assert_ok(deactivate("mod"));

    assert_nothing_left();
    ck_assert_int_eq(told_by(activate, "mod"), 2);
}

CHANGE_TEST(a_reload_warns_that_a_rebuilt_library_from_outside_is_not_used) {
    helper_write("../lib/libhelper.so", 1, "");
    user_write("mod", "", "-L../../lib -lhelper " ORIGIN "/../../lib");
    assert_ok(activate("mod"));
    ck_assert_int_eq(told_by(reload, "mod"), 1);
    assert_lacks(fx.log, "another build");
    helper_write("../lib/libhelper.so", 2, "");

    ck_assert_int_eq(told_by(reload, "mod"), 1);

    assert_contains(fx.log, "another build of libhelper.so");
}

#define THREADED                                                                                   \
    "#include <pthread.h>\n#include <unistd.h>\n"                                                  \
    "static _Atomic int turns;"                                                                    \
    "static void *work(void *unused) { for (;;) turns++, usleep(100); }"                           \
    "int helper(void) { pthread_t thread; return pthread_create(&thread, 0, work, 0); }"

CHANGE_TEST_EACH(a_library_with_threads_stays_if_it_is_outside_or_kept_mapped, 2) {
    compile(_i ? "mod/libhelper.so" : "../lib/libhelper.so", THREADED, "-pthread");
    user_write("mod", _i ? "'keep_mapped': true" : "",
               "-L../../lib -lhelper " ORIGIN " " ORIGIN "/../../lib");
    ck_assert_int_eq(told_by(activate, "mod"), 0);

    assert_ok(deactivate("mod"));

    assert_that(is_mapped("libhelper.so"));
    assert_lacks(fx.log, "resident");
}

CHANGE_TEST(a_bundled_library_that_one_outside_links_stays_in_place_with_a_warning) {
    compile("mod/libhelper.so", COUNTER, "");
    compile("../lib/libouter.so", HELPER "int outer(void) { return helper(); }",
            text_of("-L%s -lhelper", workshop_path("mod")));
    teller_write("mod", "", HELPER "int outer(void);", "outer() + helper()",
                 "-lhelper -L../../lib -louter " ORIGIN " " ORIGIN "/../../lib");

    ck_assert_int_eq(told_by(activate, "mod"), 1 + 2);
    assert_contains(fx.log, "libhelper.so is linked by");
}

/* A sanitizer wraps dlopen(), and the system then searches as if for the sanitizer's library. */
#define LATE                                                                                       \
    "#define _GNU_SOURCE\n#include <dlfcn.h>\n#include <stdio.h>\n#include <string.h>\n"           \
    "static int late(const char *name, const char *function) {"                                    \
    "    void *(*open)(const char *, int) = dlsym(dlopen(\"libc.so.6\", RTLD_NOW), \"dlopen\");"   \
    "    void *library = open(name, RTLD_NOW);"                                                    \
    "    if (!library) return -100;"                                                               \
    "    int value = ((int (*)(void))dlsym(library, function))();"                                 \
    "    dlclose(library);"                                                                        \
    "    return value;"                                                                            \
    "}"                                                                                            \
    "static const char *near(const char *leaf) {"                                                  \
    "    static char path[4096];"                                                                  \
    "    Dl_info self;"                                                                            \
    "    dladdr(path, &self);"                                                                     \
    "    strcpy(strrchr(strcpy(path, self.dli_fname), '/') + 1, leaf);"                            \
    "    return path;"                                                                             \
    "}"

static const struct {
    const char *place, *name, *flags;
} late_opens[] = {
    {"mod/libhelper.so", "\"libhelper.so\"", ORIGIN},
    {"mod/libhelper.so", "\"$ORIGIN/libhelper.so\"", ""},
    {"../lib/libhelper.so", "\"libhelper.so\"", ORIGIN "/../../lib"},
    {"../lib/libhelper.so", "near(\"../../lib/libhelper.so\")", ""},
};

CHANGE_TEST_EACH(a_late_dlopen_finds_what_it_would_without_a_copy, LENGTH(late_opens)) {
    helper_write(late_opens[_i].place, 7, "");
    teller_write("mod", "", LATE, text_of("late(%s, \"helper\")", late_opens[_i].name),
                 late_opens[_i].flags);

    ck_assert_int_eq(told_by(activate, "mod"), 7);
    for (int i = 0; i < 3; i++) ck_assert_int_eq(told_by(reload, "mod"), 7);
}

CHANGE_TEST(a_library_from_outside_still_opens_its_neighbours_after_reloads) {
    compile("../lib/libouter.so",
            LATE "int helper(void) { static int calls;"
                 "    return calls++ ? late(\"libdeep.so\", \"helper\") : 0; }",
            ORIGIN);
    helper_write("../lib/libdeep.so", 7, "");
    user_write("mod", "", "-L../../lib -louter " ORIGIN "/../../lib");

    ck_assert_int_eq(told_by(activate, "mod"), 0);
    for (int i = 0; i < 3; i++) ck_assert_int_eq(told_by(reload, "mod"), 7);
}

static const char *const second_calls[] = {"late(\"libextra.so\", \"extra\")",
                                           "late(near(\"libhelper.so\"), \"helper\")"};

CHANGE_TEST_EACH(what_is_opened_late_meets_the_copy_that_the_plugin_links, LENGTH(second_calls)) {
    compile("mod/libhelper.so", COUNTER, "");
    compile("mod/libextra.so", HELPER "int extra(void) { return helper(); }", "-lhelper");
    teller_write("mod", "", LATE HELPER, text_of("(helper(), %s)", second_calls[_i]),
                 "-lhelper " ORIGIN);

    ck_assert_int_eq(told_by(activate, "mod"), 2);
    for (int i = 0; i < 3; i++) ck_assert_int_eq(told_by(reload, "mod"), 2);

    assert_ok(deactivate("mod"));
    assert_nothing_left();
}

static const char *const bindings[] = {"", "-Wl,-z,now,-z,relro", "-fno-plt"};

CHANGE_TEST_EACH(closing_a_late_library_leaves_only_one_from_outside_that_has_threads,
                 LENGTH(bindings)) {
    compile("../lib/libhelper.so", THREADED, "-pthread");
    compile("../lib/libplain.so", "int plain;", "");
    compile("mod/libextra.so",
            "#include <pthread.h>\n" HELPER "void *could = pthread_create;"
            "int extra(void) { return helper(); }",
            "-pthread -L../../lib -lhelper -lplain " ORIGIN "/../../lib");
    teller_write("mod", "", LATE, "late(\"libextra.so\", \"extra\")",
                 text_of("%s " ORIGIN, bindings[_i]));

    ck_assert_int_eq(told_by(activate, "mod"), 0);

    assert_that(is_mapped("libhelper.so"));
    assert_that(!is_mapped("libextra.so") && !is_mapped("libplain.so"));
}

CHANGE_TEST(a_bare_name_gives_the_copy_and_the_log_says_when_it_is_taken) {
    compile("mod/libhelper.so", COUNTER, "");
    teller_write("mod", "", LATE HELPER, "(helper(), late(\"libhelper.so\", \"helper\"))",
                 "-lhelper " ORIGIN);
    ck_assert_int_eq(told_by(activate, "mod"), 2);
    assert_lacks(fx.log, "duplicate");

    assert_ok(reload("mod"));

    assert_contains(fx.log, "dlopen(\"libhelper.so\") will not give");
}

static void helper_replace(int value) {
    helper_write("mod/next", value, "");
    assert_that(rename(workshop_path("mod/next"), workshop_path("mod/libhelper.so")) == 0);
}

CHANGE_TEST(the_log_says_when_a_bare_name_would_give_an_older_file) {
    helper_replace(1);
    teller_write("mod", "",
                 "#define dlclose keep_open\n" LATE "int keep_open(void *h) { return !h; }",
                 "late(\"libhelper.so\", \"helper\")", ORIGIN);
    ck_assert_int_eq(told_by(activate, "mod"), 1);
    ck_assert_int_eq(told_by(reload, "mod"), 1);
    assert_lacks(fx.log, "duplicate");

    helper_replace(2);
    assert_ok(reload("mod"));

    assert_contains(fx.log, "dlopen(\"libhelper.so\") will not give");
}

CHANGE_TEST_EACH(the_log_says_when_two_features_may_open_their_own_by_one_name, 2) {
    const char *flags = _i ? "-lhelper " ORIGIN : ORIGIN;
    beside("one", 1);
    beside("two", 2);
    teller_write("one", "", LATE, "0", flags);
    teller_write("two", "", LATE, "0", flags);
    assert_ok(activate("one"));
    assert_lacks(fx.log, "duplicate");

    assert_ok(activate("two"));

    assert_contains(fx.log, "two/libhelper.so, since 'one' has a library of that name");
}

CHANGE_TEST(a_file_that_arrives_in_a_subfolder_is_found_with_no_reload) {
    helper_write("mod/extras/libfirst.so", 1, "");
    helper_write("next/libhelper.so", 7, "");
    teller_write(
        "mod", "", LATE,
        text_of("(rename(\"%s\", \"%s\"), late(near(\"extras/libhelper.so\"), \"helper\"))",
                workshop_path("next/libhelper.so"), workshop_path("mod/extras/libhelper.so")),
        "");

    ck_assert_int_eq(told_by(activate, "mod"), 7);
}

static void helper_halve(void) {
    size_t size;
    const char *bytes = file_read(workshop_path("mod/libhelper.so"), &size);
    file_write_bytes(workshop_path("mod/libhelper.so"), bytes, size / 2);
}

static void helper_delete(void) {
    assert_that(unlink(workshop_path("mod/libhelper.so")) == 0);
}

static void helper_unlinked(void) {
    compile("mod/libhelper.so", "int lost(void); int helper(void) { return lost(); }", "");
}

static const struct {
    void (*spoil)(void);
    const char *cause;
} spoilers[] = {{helper_halve, "mod/libhelper.so: it is truncated"},
                {helper_delete, "libhelper.so: cannot open"},
                {helper_unlinked, "mod/libhelper.so: undefined symbol: lost"}};

CHANGE_TEST_EACH(a_bad_bundled_library_fails_the_reload_and_leaves_nothing, LENGTH(spoilers)) {
    user_write("mod", "", beside("mod", 1));
    assert_ok(activate("mod"));
    int mapped = copies_mapped();
    spoilers[_i].spoil();

    assert_fails(reload("mod"), DAVIT_BAD_LIBRARY, spoilers[_i].cause);

    assert_lacks(feature_of("mod").error, temp_path("copies"));
    assert_that(copies_mapped() == mapped && copies_on_disk() == 2);
    beside("mod", 2);
    ck_assert_int_eq(told_by(reload, "mod"), 2);
}

CHANGE_TEST(a_load_that_runs_out_of_memory_leaves_no_copies) {
    teller_write("mod", "", LATE HELPER, "helper()", in_a_cycle("mod", 5));
    davit_status status = DAVIT_NO_MEMORY;
    for (size_t nth = 1; status; nth++) {
        memory_refuse(&fx, nth, false);
        status = activate("mod");
        memory_allow(&fx);
        if (status) assert_nothing_left();
    }
    ck_assert_int_eq(told("mod"), 5);
}

static const char *library_try(void *user, const char *path) {
    (void)user, (void)path;
    record("tried");
    return NULL;
}

static void file_record(void *user, const char *path, const char *feature) {
    (void)user;
    record("%s:%s", feature, strrchr(path, '/') + 1);
}

TEST(bundled_libraries_are_listed_and_a_change_to_one_is_tried) {
    harness_open((davit_host_desc){.try_library = library_try});
    user_write("mod", "", by_inherited_rpath("mod", 1));
    assert_ok(activate("mod"));
    assert_ok(reload("mod"));
    assert_recorded("tried");

    compile("mod/libdeep.so", "int deep(void) { return 2; }", "");
    assert_ok(reload("mod"));
    assert_recorded("tried");

    davit_inspect_files(fx.world, file_record, NULL);
    assert_recorded("mod:feature.json mod:mod.so mod:libhelper.so mod:libdeep.so");
}

#define INITIALISER "int seed; __attribute__((constructor)) static void start(void) { seed = 1; }"

TEST_EACH(an_unchanged_library_is_tried_again_if_it_has_an_initialiser, 2) {
    harness_open((davit_host_desc){.try_library = library_try});
    compile("mod/libhelper.so", _i ? INITIALISER COUNTER : COUNTER, "");
    teller_write("mod", "", _i ? HELPER : INITIALISER HELPER, "helper()", "-lhelper " ORIGIN);

    assert_ok(activate("mod"));
    assert_ok(reload("mod"));

    assert_recorded("tried tried");
}

CHANGE_TEST(the_log_and_check_name_exports_that_the_process_already_defines) {
    compile("mod/libhelper.so", "int daylight; int helper(void) { return 1; }", "");
    teller_write("mod", "", HELPER "int step(int by) { return by; }", "helper()",
                 "-lhelper " ORIGIN);

    assert_ok(activate("mod"));
    struct outcome outcome = RUN(DAVIT_TEST_PROGRAM, "check", workshop_path("mod"));

    const char *const texts[] = {fx.log, text_of("%s%s", outcome.out, outcome.err)};
    for (int i = 0; i < LENGTH(texts); i++) {
        assert_contains(texts[i], "'step' (libc.so.6)");
        assert_contains(texts[i], "'daylight' (libc.so.6)");
        assert_lacks(texts[i], "'helper'");
    }
}

CHANGE_TEST(a_fast_math_library_does_not_change_the_games_arithmetic) {
    helper_write("mod/libhelper.so", 1, "-ffast-math");
    user_write("mod", "", "-lhelper " ORIGIN);

    assert_ok(activate("mod"));

    volatile double smallest = DBL_MIN, half = smallest / 2;
    assert_that(half * 2 == smallest);
}
