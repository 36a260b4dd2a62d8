/* What each C++ compiler has to take without a warning, and what it has to refuse. */
#include "support.h"

#include <string.h>

static const char *const compilers[] = {CXX, OTHER_CXX};

#define COMPILE(...)                                                                               \
    RUN(compilers[_i], "-Wall", "-Wextra", "-Werror", "-I" DAVIT_TEST_SDK, __VA_ARGS__)
#define SOURCE(path) DAVIT_TEST_FIXTURES "/cpp/" path

TEST_EACH(each_mistake_is_refused_with_a_plain_message, LENGTH(compilers)) {
    const char *const messages[] = {"a component needs `static constexpr davit::type reflection",
                                    "a component needs a default constructor",
                                    "a component is aligned as by malloc",
                                    "a component's destructor may not throw",
                                    "for any other member use davit::keep",
                                    "no pointers or views",
                                    "the first component of a type's tick is that type",
                                    "take a component as T &",
                                    "write the types of this callback's parameters",
                                    "has no span; take a T &",
                                    "a tick takes spans or references, not both",
                                    "a tick over actors needs a component"};
    const char *all = strstr(compilers[_i], "clang") ? "-ferror-limit=0" : "-fmax-errors=0";

    struct outcome built =
        COMPILE("-std=c++20", "-fsyntax-only", all, SOURCE("compile/mistakes.cxx"));

    assert_exit(built, 1);
    for (int i = 0; i < LENGTH(messages); i++) assert_contains(built.err, messages[i]);
    assert_lacks(built.err, "wrongly judged");
}

TEST_EACH(older_cpp_keeps_the_c_headers_and_is_told_what_the_other_needs, LENGTH(compilers)) {
    assert_exit(COMPILE("-std=c++11", "-fsyntax-only", SOURCE("compile/older.cpp")), 0);
    assert_exit(
        COMPILE("-std=c++17", "-fno-exceptions", "-fsyntax-only", SOURCE("compile/older.cpp")), 0);
    assert_contains(COMPILE("-std=c++17", "-fsyntax-only", SOURCE("compile/mistakes.cxx")).err,
                    "davit.hpp needs C++20");
}

static struct outcome activate_bare(void) {
    file_write("bare/feature.json", "{\"name\": \"bare\", \"library\": \"bare\"}");
    return command_run((struct command){
        .arguments = DAVIT_NAMES(DAVIT_TEST_PROGRAM, "run", "none", "--path", ".", "--script", "-"),
        .input = "activate bare\nreload bare\ndeactivate bare\n"});
}

TEST_EACH(a_plugin_that_uses_no_cpp_runtime_needs_none, LENGTH(compilers)) {
    const char *const options[][2] = {
        {"-std=c++11", "-O0"}, {"-std=c++20", "-O2"}, {"-std=c++17", "-fno-rtti"}};
    file_write("bare/feature.json", "");
    for (int i = 0; i < LENGTH(options); i++) {
        assert_exit(
            COMPILE(options[i][0], options[i][1], "-fPIC", "-c", SOURCE("compile/bare.cpp")), 0);
        assert_exit(RUN("cc", "-shared", "-Wl,-z,defs", "bare.o", "-o", "bare/bare.so"), 0);

        struct outcome run = activate_bare();

        assert_exit(run, 0);
        assert_contains(run.err, "sum 10");
    }
}

TEST_EACH(a_static_runtime_still_guards_the_hooks, LENGTH(compilers)) {
    file_write("bare/feature.json", "");
    assert_exit(COMPILE("-std=c++17", "-DTHROWS", "-shared", "-fPIC", "-static-libstdc++",
                        SOURCE("compile/bare.cpp"), "-o", "bare/bare.so"),
                0);

    assert_contains(activate_bare().err, "an exception that is no std::exception");
}

/* The first block of code in this language. */
static const char *example_in(const char *page, const char *language) {
    char *start = strstr(file_read(text_of(DAVIT_TEST_SOURCE "/%s", page), NULL),
                         text_of("```%s\n", language));
    start = strchr(start, '\n') + 1;
    *strstr(start, "```") = '\0';
    return start;
}

TEST_EACH(the_manuals_plugin_is_no_longer_than_in_c_and_unloads, LENGTH(compilers)) {
    const char *source = example_in("docs/cpp.md", "cpp");
    ck_assert_uint_le(strlen(source), strlen(example_in("README.md", "c")));
    file_write("shield/feature.json", example_in("README.md", "json"));
    assert_exit(COMPILE("-std=c++20", "-shared", "-fPIC", file_write("shield.cpp", source), "-o",
                        "shield/shield.so"),
                0);

    struct outcome run = command_run((struct command){
        .arguments = DAVIT_NAMES(DAVIT_TEST_PROGRAM, "run", "none", "--path", ".", "--script", "-"),
        .input = "activate shield\nspawn Actor name=a\ntick 30\nreload shield\ntick 36\n"
                 "expect a Shield.charge > 55\nexpect a Shield.charge < 56\ndeactivate shield\n"});

    assert_exit(run, 0);
    assert_lacks(run.err, "warning");
}
