/* Reading the tables from Lua. */
#include "shop.h"

#include <davit/lua.h>

/* Runs `code` with `tables` imported. */
static davit_status script_run(const char *code) {
    assert_ok(davit_lua_enable(fx.host, NULL));
    file_write("plugins/reader/feature.json",
               json_of("{'name': 'reader', 'requires': 'tables', 'script': 'main.lua'}"));
    file_write("plugins/reader/main.lua",
               text_of("return { activate = function(feature)\n"
                       "  local tables = feature:import('tables')\n%s\nend }",
                       code));
    return feature_start(fx.world, "reader");
}

static void smithy_start(void) {
    mod_start("smithy", ROWS("{'sword': {'title': 'Sword', 'damage': 10, 'needs': {'iron': 2}},"
                             " 'rope': {}}"));
    mod_start("whetstone", PATCH("'set': {'sword': {'TITLE': 'Keen', 'sharp': true}},"
                                 "'add': {'sword': {'damage': 5, 'weight': 1}, 'axe': {'a': 1}}"));
    mod_start("zinc", PATCH("'set': {'sword': {'sharp': false}, 'axe': {'a': 1}}"));
}

TABLES_TEST(a_script_reads_a_cell_with_its_patches_and_nil_for_what_is_not_there) {
    smithy_start();

    assert_ok(script_run("assert(tables.cell('items', 'Sword', 'damage') == 15)\n"
                         "assert(tables.cell('items', 'sword', 'needs').iron == 2)\n"
                         "assert(tables.cell('items', 'sword', 'weight') == nil)\n"
                         "assert(tables.cell('items', 'axe', 'a') == nil)\n"
                         "assert(tables.cell('spells', 'sword', 'damage') == nil)"));
}

TABLES_TEST(a_whole_row_has_its_own_cells_and_those_that_patches_set) {
    smithy_start();

    assert_ok(script_run("local sword, cells = tables.row('items', 'sword'), {}\n"
                         "for name in pairs(sword) do cells[#cells + 1] = name end\n"
                         "print(table.concat(cells, ' '))\n"
                         "assert(sword.title == 'Keen' and sword.damage == 15 and sword.sharp)\n"
                         "assert(next(tables.row('items', 'rope')) == nil)\n"
                         "assert(tables.row('items', 'axe') == nil and sword.needs.iron == 2)"));

    assert_contains(fx.log, "damage needs sharp title\n");
}

TABLES_TEST(rows_are_listed_by_name_however_many_there_are) {
    const char *rows = "";
    for (int i = 99; i >= 0; i--) rows = text_of("%s%s'r%02d': {}", rows, *rows ? "," : "", i);
    mod_start(
        "many",
        text_of(ROWS("{%s}") ", {'type': 'add_rows', 'table': 'jobs', 'rows': {'x': {}}}", rows));

    assert_ok(
        script_run("local names = tables.rows('items')\n"
                   "assert(#names == 100 and #tables.rows('spells') == 0)\n"
                   "for i, name in ipairs(names) do assert(name == ('r%02d'):format(i - 1)) end"));
}

TABLES_TEST(a_script_sees_the_revision_that_a_plugin_does) {
    smithy_start();

    assert_ok(script_run("print(('%x'):format(tables.revision()))"));

    assert_contains(fx.log, text_of("%llx\n", (unsigned long long)revision()));
}

static const char *const mistakes[][2] = {
    {"tables.cell('items', 'sword')", "cell: CELL is missing"},
    {"tables.row('items', 1)", "ROW"},
    {"tables:rows('items')", "main.lua:3: "},
    {"tables.rows()", "main.lua:3: rows: TABLE is missing"}};

TABLES_TEST_EACH(a_wrong_argument_is_an_error_at_the_scripts_line, LENGTH(mistakes)) {
    ck_assert_int_ne(script_run(mistakes[_i][0]), DAVIT_OK);

    assert_contains(davit_error(fx.world), mistakes[_i][1]);
}
