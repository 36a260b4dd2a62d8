#include "support.h"

#include "expected.h"

#define FILES DAVIT_TEST_SOURCE "/tests/abi/v1/files"
#define HEADERS DAVIT_TEST_SOURCE "/host/include/davit"

static const char *shell_output(const char *script) {
    struct outcome outcome = RUN("/bin/sh", "-c", script);
    assert_exit(outcome, 0);
    return outcome.out;
}

/* Each gives sorted names, one a line. */
static const char *declared_in(const char *headers) {
    return shell_output(text_of(
        "cd '" HEADERS "' && sed -n 's/^DAVIT_EXPORT [^(]*\\(davit_[a-z_]*\\)(.*/\\1/p' %s | sort",
        headers));
}

static const char *exported_by(const char *options, const char *library, const char *but) {
    return shell_output(text_of("nm --defined-only -j %s '%s' | grep -vE '^$|:$|%s' | "
                                "sed 's/@@DAVIT_[12]$//' | sort",
                                options, library, but));
}

static const char *const embeddings[] = {"shared", "static", "rdynamic", "dlopen"};

TEST_EACH(one_version_1_plugin_binary_runs_in_every_embedding, LENGTH(embeddings)) {
    struct outcome parade = RUN(text_of(ABI_BUILT "/embedder_%s", embeddings[_i]), ABI_BUILT "/v1");

    assert_exit(parade, 0);
    ck_assert_str_eq(parade.out, PARADE_REPORT);
}

TEST(version_1_source_builds_and_runs_with_todays_headers) {
    struct outcome parade = RUN(ABI_BUILT "/embedder_static", ABI_BUILT "/today");

    assert_exit(parade, 0);
    ck_assert_str_eq(parade.out, PARADE_REPORT);
}

TEST(the_shared_library_exports_the_public_calls_and_its_private_version_alone) {
    const char *exported = exported_by(
        "-D", ABI_SHARED, "^DAVIT_(1|2|PRIVATE)$|^davit_(inspect|probe)_.*@@DAVIT_PRIVATE$");

    assert_contains(exported, "davit_host_create\n");
    ck_assert_str_eq(exported,
                     declared_in("$(ls | grep -vx -e cli.h -e tools.h -e lua.h -e net.h)"));
}

TEST(calls_that_version_1_lacks_are_in_the_node_of_version_2) {
    const char *added = shell_output(
        text_of("printf '%%s' '%s%s' | sort", declared_in("language.h save.h"),
                "davit_client_connect\ndavit_client_has_joined\n"
                "davit_server_disconnect\ndavit_server_number\ndavit_server_receive\n"));

    ck_assert_str_eq(
        shell_output("nm -D --defined-only -j '" ABI_SHARED "' | sed -n 's/@@DAVIT_2$//p' | sort"),
        added);
}

TEST(the_static_library_exports_the_same_names) {
    const char *exported = exported_by("-g", ABI_STATIC, "^davit_(inspect|probe)_");

    ck_assert_str_eq(exported,
                     declared_in("$(ls | grep -vx -e cli.h -e tools.h -e lua.h -e net.h)"));
}

TEST(the_command_line_library_exports_its_headers_alone) {
    ck_assert_str_eq(exported_by("-g", ABI_CLI, "^$"), declared_in("cli.h tools.h"));
}

#ifdef ABI_LUA
TEST(the_lua_library_exports_its_header_alone) {
    ck_assert_str_eq(exported_by("-g", ABI_LUA, "^$"), declared_in("lua.h"));
}
#endif

#ifdef ABI_NET
TEST(the_network_library_exports_its_header_alone) {
    ck_assert_str_eq(exported_by("-g", ABI_NET, "^$"), declared_in("net.h"));
}
#endif

TEST(a_plugin_exports_one_symbol_and_imports_none_from_the_host) {
    const char *plugin = ABI_BUILT "/v1/veteran/veteran.so";

    ck_assert_str_eq(exported_by("-D", plugin, "^$"), "davit_plugin_entry\n");
    assert_lacks(shell_output(text_of("nm -Du '%s'", plugin)), "davit");
}

TEST(format_1_files_pass_the_check) {
    struct outcome check = RUN(DAVIT_TEST_PROGRAM, "check", "--json", FILES);

    assert_exit(check, 0);
    assert_contains(check.out, json_of("'findings':[]"));
}

TEST(format_1_files_mean_what_they_meant) {
    struct outcome run = RUN(DAVIT_TEST_PROGRAM, "run", FILES "/experiences/harvest.json", "--json",
                             "--script", FILES "/harvest.txt");

    assert_exit(run, 0);
    for (const char *const *part =
             DAVIT_NAMES("'features':['farm','market']", "'Barn':1", "'Cow':3", "'Price':3",
                         "'value':450}", "'value':'moo'}", "'value':[1,2,3]}", "'value':24}");
         *part; part++)
        assert_contains(run.out, json_of(*part));
}
