/* Bad JSON, and the davit program. */
#include "shop.h"

static const char *const faults[][2] = {
    {ROWS("[{'damage': 1}]"), "rows: expected an object of rows"},
    {ROWS("{'sword': 5}"), "rows.sword: expected an object of cells"},
    {ROWS("{'': {}}"), "rows: a row's name has 1 to 128 bytes"},
    {ROWS("{'sword': {'': 1}}"), "rows.sword: a cell's name has 1 to 128 bytes"},
    {ROWS("{'sword': {}, 'Sword': {}}"), "duplicate key"},
    {ROWS("{'sword': {'a': 1, 'A': 2}}"), "duplicate key"},
    {PATCH("'add': {'sword': {'damage': '5'}}"), "add.sword.damage: expected a number"},
    {PATCH("'multiply': {'sword': {'damage': true}}"), "multiply.sword.damage: expected a number"},
    {PATCH("'priority': 1"), "it needs \"set\", \"add\" or \"multiply\""},
    {PATCH("'multipy': {}"), "did you mean 'multiply'?"},
    {"{'type': 'add_rows', 'rows': {}}", "table"}};

TABLES_TEST_EACH(bad_json_gets_its_file_place_and_cause_and_changes_nothing, LENGTH(faults)) {
    mod_write("bad", faults[_i][0]);
    const char *files[] = {"bad/feature.json:2:", "worse.json:2:"};

    for (int i = 0; i < LENGTH(files); i++) {
        davit_status status = i ? switch_to(experience_write("worse", faults[_i][0]))
                                : feature_start(fx.world, "bad");
        ck_assert_int_ne(status, DAVIT_OK);
        assert_contains(davit_error(fx.world), files[i]);
        assert_contains(davit_error(fx.world), faults[_i][1]);
    }
    ck_assert_uint_eq(revision(), 0);
}

TEST_EACH(check_finds_the_same_in_a_feature_and_in_an_experience, 2) {
    const char *action = PATCH("'add': {'sword': {'damage': 'much'}}");
    const char *file = _i ? experience_write("bad", action) : mod_write("bad", action);

    struct outcome outcome = RUN(DAVIT_TEST_PROGRAM, "check", ".");

    assert_exit(outcome, 1);
    assert_contains(outcome.err, text_of("%s:2:1: actions[0]: ", file));
    assert_contains(outcome.err, "add.sword.damage: expected a number");
    assert_contains(outcome.out, "1 error");
}

TEST_EACH(a_mod_of_rows_and_patches_passes_check_and_soak, 2) {
    mod_write("base",
              ROWS("{'sword': {'damage': 1}}") "," PATCH("'add': {'sword': {'damage': 1}}"));

    assert_exit(_i ? RUN(DAVIT_TEST_PROGRAM, "soak", "plugins/base", "--cycles", "16")
                   : RUN(DAVIT_TEST_PROGRAM, "check", "."),
                0);
}
