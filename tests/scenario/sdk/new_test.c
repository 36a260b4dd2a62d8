/* What `davit new` writes and refuses. The tutorial and the package tests build the result. */
#include "support.h"

static const struct {
    const char *folder, *feature;
} namings[] = {
    {"shield", "shield"},       {"a/b/jet-pack/", "jet-pack"}, {"my feature", "my_feature"},
    {"épée", "épée"},           {"say \"hi\"", "say__hi_"},    {"latin\xe9", "latin_"},
    {"./-dash.v2", "_dash_v2"},
};

TEST_EACH(the_feature_is_named_after_its_folder, LENGTH(namings)) {
    const char *folder = namings[_i].folder, *feature = namings[_i].feature;

    assert_exit(RUN(DAVIT_TEST_PROGRAM, "new", folder), 0);

    assert_contains(file_read(text_of("%s/feature.json", folder), NULL),
                    text_of("\"name\": \"%s\"", feature));
    assert_contains(file_read(text_of("%s/%s.c", folder, feature), NULL), "DAVIT_PLUGIN(");
    assert_lacks(file_read(text_of("%s/CMakeLists.txt", folder), NULL), "@");
}

TEST(the_feature_is_saveable_and_keeps_its_actors) {
    assert_exit(RUN(DAVIT_TEST_PROGRAM, "new", "shield"), 0);

    assert_contains(file_read("shield/feature.json", NULL), "\"saveable\": true");
    assert_contains(file_read("shield/feature.json", NULL), "\"keep_actors\": true");
}

TEST(a_project_has_the_source_of_its_language_alone) {
    struct outcome made = RUN(DAVIT_TEST_PROGRAM, "new", "glider", "--lang", "c++");
    assert_exit(RUN(DAVIT_TEST_PROGRAM, "new", "kite"), 0);

    assert_contains(made.out, "edit glider.cpp or");
    assert_contains(file_read("glider/glider.cpp", NULL), "<davit/davit.hpp>");
    assert_contains(file_read("glider/CMakeLists.txt", NULL), "SOURCES glider.cpp ");
    ck_assert_int_eq(folder_count("glider"), folder_count("kite"));
    assert_exit(RUN(DAVIT_TEST_PROGRAM, "new", "other", "--lang", "cobol"), 2);
}

TEST(the_next_commands_are_quoted_for_the_shell) {
    struct outcome made = RUN(DAVIT_TEST_PROGRAM, "new", "bob's feature");

    assert_contains(made.out, "  cd 'bob'\\''s feature'\n");
    assert_contains(made.out, " soak .\n");
}

TEST(a_fresh_repository_is_filled_and_keeps_its_hidden_files) {
    file_write("fresh/.gitignore", "mine");

    struct outcome made = command_run(
        (struct command){.arguments = DAVIT_NAMES(DAVIT_TEST_PROGRAM, "new", ".", "--json"),
                         .folder = temp_path("fresh")});

    assert_contains(made.out, json_of("{'ok':true,'feature':'fresh','files':["));
    ck_assert_str_eq(file_read("fresh/.gitignore", NULL), "mine");
}

TEST(a_folder_with_work_in_it_is_left_alone) {
    file_write("busy/notes.txt", "mine");

    struct outcome made = RUN(DAVIT_TEST_PROGRAM, "new", "busy", "--json");

    assert_exit(made, 1);
    assert_contains(made.out, json_of("{'ok':false,'error':'busy is not empty"));
    ck_assert_int_eq(folder_count("busy"), 1);
}

TEST(a_folder_that_cannot_be_a_feature_is_refused_with_the_cause) {
    file_write("file", "");
    const char *const refusals[][2] = {{"Host", "built-in feature"},
                                       {text_of("%0129d", 0), "at most 128 bytes"},
                                       {"file/inside", "Not a directory"},
                                       {"", "no name"}};

    for (int i = 0; i < LENGTH(refusals); i++) {
        struct outcome made = RUN(DAVIT_TEST_PROGRAM, "new", refusals[i][0]);
        assert_exit(made, 1);
        assert_contains(made.err, refusals[i][1]);
    }
    assert_exit(RUN(DAVIT_TEST_PROGRAM, "new"), 2);
}
