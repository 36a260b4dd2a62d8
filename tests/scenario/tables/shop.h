/* Short ways to write mods of the table "items", and to read it. */
#ifndef TESTS_TABLES_SHOP_H
#define TESTS_TABLES_SHOP_H

#include "support.h"

#include <davit/stock/tables.h>

/* These start with `tables` active in `fx.world`. */
#define TABLES_TEST(name) TEST_DEFINE(name, 1, shop_start)
#define TABLES_TEST_EACH(name, count) TEST_DEFINE(name, count, shop_start)
void shop_start(void);

#define ROWS(rows) "{'type': 'add_rows', 'table': 'items', 'rows': " rows "}"
#define PATCH(keys) "{'type': 'patch_rows', 'table': 'items', " keys "}"
/* An action that fails when it activates. */
#define FAILING "{'type': 'load_level', 'path': 'missing.json'}"

/* `actions` goes between brackets. Each gives the file's path. */
const char *mod_write(const char *name, const char *actions);
const char *experience_write(const char *name, const char *actions);
/* These two must succeed. */
void mod_start(const char *name, const char *actions);
void mod_stop(const char *name);
davit_status mod_reload(const char *name);
davit_status switch_to(const char *experience);

/* The cell `damage` of the row `sword`, or -1. */
double damage_in(davit_scope world);
#define assert_damage(wanted) ck_assert_double_eq(damage_in(fx.world), wanted)
/* As "ROW@SOURCE", with spaces between. */
const char *rows_listed(const char *table);
uint64_t revision(void);

#endif
