/* C++ plugins and libraries, built with no care for what they export. */
#include "usage.h"
#include "workshop.h"

#include <string.h>

#ifdef DAVIT_TEST_GXX
CHANGE_TEST(new_code_never_reads_the_unique_symbols_of_the_old) {
    plugin_write("mod", "stamp", "");
    for (int build = 1; build <= 2; build++) {
        compile_with(DAVIT_TEST_GXX, "mod/mod.so",
                     teller_source(text_of("inline int table[] = {%d};", build), "table[0]"), "");
        ck_assert_int_eq(told_by(build == 1 ? activate : reload, "mod"), build);
    }
    assert_lacks(fx.log, "resident");
    ck_assert_int_eq(copies_mapped(), 1);
}

CHANGE_TEST(a_unique_variable_that_a_required_feature_has_too_is_named) {
    plugin_write("base", "stamp", "");
    plugin_write("top", "stamp", "'requires': ['base']");
    compile_with(DAVIT_TEST_GXX, "base/base.so", teller_source("inline int total;", "++total"), "");
    file_copy(library_path("base"), library_path("top"));

    assert_that(told_by(activate, "top") == 1 && told("base") == 1);

    assert_contains(fx.log, "'total' (base.so)");
}
#endif

static const char *const compilers[] = {
#ifdef DAVIT_TEST_GXX
    DAVIT_TEST_GXX,
#endif
#ifdef DAVIT_TEST_CLANGXX
    DAVIT_TEST_CLANGXX,
#endif
    NULL};

/* Each file has its build number in an inline variable, and reads it through an exception. */
#define STAMPED(name)                                                                              \
    "#include <stdexcept>\n#include <string>\n"                                                    \
    "inline char " name "_mark[] = \"build 00000\";"                                               \
    "inline const std::string &" name "_text() {"                                                  \
    "    static const std::string text = " name "_mark + std::string(40, ' ');"                    \
    "    return text;"                                                                             \
    "}"                                                                                            \
    "void " name "_throw() { throw std::runtime_error(" name "_text()); }"

#define CATCHER                                                                                    \
    "void helper_throw();"                                                                         \
    "static int caught(void (*thrower)()) {"                                                       \
    "    try { thrower(); } catch (const std::exception &e) { return std::stoi(e.what() + 6); }"   \
    "    return -1;"                                                                               \
    "}"

enum { RELOADS = 1000, WARM_UP = 100 };

struct stamped {
    FILE *file;
    long offset;
};

static struct stamped stamped_open(const char *path) {
    size_t size;
    const char *bytes = file_read(workshop_path(path), &size);
    const char *mark = memmem(bytes, size, "build 00000", strlen("build 00000"));
    FILE *file = fopen(workshop_path(path), "r+b");
    assert_that(mark && file);
    return (struct stamped){file, mark - bytes};
}

CHANGE_TEST_EACH(a_thousand_reloads_with_a_bundled_library_run_new_code_in_flat_memory,
                 LENGTH(compilers) - 1) {
    plugin_write("mod", "stamp", "");
    compile_with(compilers[_i], "mod/libhelper.so", STAMPED("helper"), "-Wl,-soname,libhelper.so");
    compile_with(
        compilers[_i], "mod/mod.so",
        teller_source(STAMPED("own") CATCHER, "caught(own_throw) * 10000 + caught(helper_throw)"),
        "-lhelper " ORIGIN);
    struct stamped plugin = stamped_open("mod/mod.so"), helper = stamped_open("mod/libhelper.so");
    ck_assert_int_eq(told_by(activate, "mod"), 0);
    struct usage warm = {0};

    for (int build = 1; build <= RELOADS; build++) {
        build_stamp(plugin.file, plugin.offset, build);
        build_stamp(helper.file, helper.offset, 2 * build);
        assert_that(told_by(reload, "mod") == build * 10000 + 2 * build);
        assert_that(!strstr(fx.log, "resident") && !strstr(fx.log, "duplicate"));
        if (build == WARM_UP) warm = usage_measure();
    }

    struct usage last = usage_measure();
    fclose(plugin.file);
    fclose(helper.file);
    ck_assert_uint_eq(last.host_heap, warm.host_heap);
    ck_assert_int_eq(last.descriptors, warm.descriptors);
    ck_assert_int_eq(last.mappings, warm.mappings);
    ck_assert_int_eq(last.files, 2);
    /* The C library keeps 33 bytes for each of the two static destructors that a load registers,
     * and a sanitizer doubles them. Any other leak is 8 bytes a reload at the least. */
    size_t exit_list = last.is_sanitized ? 4 * 33 : 2 * 33;
    ck_assert_uint_lt(last.process_heap, warm.process_heap + (exit_list + 8) * (RELOADS - WARM_UP));
    assert_ok(deactivate("mod"));
    ck_assert_int_eq(copies_mapped() + copies_on_disk(), 0);
}
