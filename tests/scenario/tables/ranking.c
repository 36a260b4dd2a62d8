/* What a table reads as, given who is there. */
#include "shop.h"

#include <float.h>

static davit_value cell_of(const char *row, const char *cell) {
    davit_value value;
    assert_ok(davit_cell_get(fx.world, "items", row, cell, &value));
    return value;
}

TABLES_TEST(cells_read_as_they_were_written_and_names_in_any_case) {
    mod_start("base", ROWS("{'Sword': {'title': 'Old sword', 'sharp': true, 'damage': 2.5, "
                           "'id': 18446744073709551615, 'needs': {'iron': 2}}}"));

    ck_assert_str_eq(cell_of("sword", "TITLE").as.text, "Old sword");
    assert_that(cell_of("sword", "sharp").as.boolean);
    ck_assert_uint_eq(cell_of("sword", "id").as.u64, UINT64_MAX);
    ck_assert_double_eq(davit_values_number(cell_of("sword", "needs").as.items, "iron", 0), 2);
    ck_assert_double_eq(davit_cell_number(fx.world, "ITEMS", "SWORD", "damage", 0), 2.5);
    ck_assert_double_eq(davit_cell_number(fx.world, "items", "sword", "title", 7), 7);
}

TABLES_TEST(what_is_absent_or_null_is_refused_with_its_cause) {
    davit_value value;
    davit_row row;
    mod_start("base", ROWS("{'sword': {}}"));

    assert_ok(davit_row_find(fx.world, "items", "sword", NULL));
    assert_fails(davit_row_find(fx.world, "tools", "sword", &row), DAVIT_ABSENT,
                 "the table 'tools' has no row 'sword'");
    assert_fails(davit_cell_get(fx.world, "items", "sword", "", &value), DAVIT_ABSENT, "no cell");
    assert_that(!row.name && value.kind == DAVIT_KIND_NONE);
    assert_status(davit_row_find(fx.world, NULL, "sword", &row), DAVIT_INVALID);
    assert_status(davit_row_next(fx.world, "items", NULL), DAVIT_INVALID);
    assert_status(davit_cell_get(fx.world, "items", "sword", NULL, &value), DAVIT_INVALID);
    assert_status(davit_tables_revision(fx.world, NULL), DAVIT_INVALID);
}

TABLES_TEST(rows_are_listed_once_each_by_name) {
    mod_start("b",
              ROWS("{'rope': {}, 'Sword': {}, 'axe': {}}") "," PATCH("'set': {'bow': {'a': 1}}"));
    mod_start("a",
              ROWS("{'sword': {}}") ", {'type': 'add_rows', 'table': 'jobs', 'rows': {'a': {}}}");

    ck_assert_str_eq(rows_listed("items"), "axe@b rope@b sword@a");
    ck_assert_str_eq(rows_listed("jobs"), "a@a");
    ck_assert_str_eq(rows_listed("hats"), "");
}

TABLES_TEST(a_row_wins_whole_and_the_one_beneath_is_back_when_it_leaves) {
    mod_start("base", ROWS("{'sword': {'damage': 10, 'price': 5}}"));
    mod_start("epic", ROWS("{'sword': {'damage': 40}}, 'priority': 1"));
    assert_damage(40);
    ck_assert_double_eq(davit_cell_number(fx.world, "items", "sword", "price", -1), -1);

    mod_stop("epic");

    assert_damage(10);
    ck_assert_str_eq(rows_listed("items"), "sword@base");
}

TABLES_TEST(the_action_listed_first_wins_whatever_its_phase) {
    mod_start("base",
              ROWS("{'sword': {'damage': 1}}, 'phase': 5") "," ROWS("{'sword': {'damage': 2}}"));

    assert_damage(1);
}

TABLES_TEST(a_feature_wins_over_an_experience_of_its_name) {
    assert_ok(switch_to(experience_write("base", ROWS("{'sword': {'damage': 1}}"))));
    mod_start("base", ROWS("{}") "," ROWS("{'sword': {'damage': 2}}"));

    assert_damage(2);
}

TABLES_TEST(arithmetic_leaves_alone_what_is_no_number_and_stays_finite) {
    davit_value value;
    mod_start("base", ROWS("{'sword': {'title': 'Sword', 'damage': 1e308}}"));
    mod_start("mod",
              PATCH("'set': {'sword': {'new': 1}}, "
                    "'add': {'sword': {'title': 1, 'absent': 1, 'new': 1, 'damage': 1e308}}"));

    ck_assert_str_eq(cell_of("sword", "title").as.text, "Sword");
    ck_assert_double_eq(cell_of("sword", "new").as.f64, 2);
    assert_status(davit_cell_get(fx.world, "items", "sword", "absent", &value), DAVIT_ABSENT);
    assert_damage(DBL_MAX);
}

TABLES_TEST(a_cell_follows_from_the_mods_that_are_there_in_whatever_order_they_came) {
    enum { BASE, BETTER, CURSE, DULL, EDGE, FRENZY, GEM, MODS };
    static const char *const mods[MODS][2] = {
        {"base", ROWS("{'sword': {'damage': 10}}")},
        {"better", ROWS("{'sword': {'damage': 20}}")},
        {"curse", PATCH("'set': {'sword': {'damage': 1}}")},
        {"dull", PATCH("'set': {'sword': {'damage': 3}}, 'priority': 1")},
        {"edge", PATCH("'add': {'sword': {'damage': 0.1}}")},
        {"frenzy", PATCH("'multiply': {'sword': {'damage': 3}}")},
        {"gem", PATCH("'add': {'sword': {'damage': 0.7}}")}};
    bool on[MODS] = {0};
    for (int step = 0; step < 400; step++) {
        int mod = davit_world_random(fx.world) % MODS;
        if (on[mod])
            mod_stop(mods[mod][0]);
        else
            mod_start(mods[mod][0], mods[mod][1]);
        on[mod] = !on[mod];

        double wanted = on[DULL] ? 3 : on[CURSE] ? 1 : on[BASE] ? 10 : 20;
        wanted = (wanted + on[EDGE] * 0.1 + on[GEM] * 0.7) * (on[FRENZY] ? 3 : 1);
        assert_that(damage_in(fx.world) == (on[BASE] || on[BETTER] ? wanted : -1));
    }
}

TABLES_TEST(thousands_of_rows_from_a_hundred_features_come_and_go) {
    enum { MODS = 100, EACH = 50 };
    for (int mod = 0; mod < MODS; mod++) {
        const char *rows = "'sword': {'damage': 0}";
        for (int i = 0; i < EACH; i++)
            rows = text_of("%s, 'r%04d': {'n': %d}", rows, i * MODS + mod, i * MODS + mod);
        mod_start(text_of("m%d", mod),
                  text_of(ROWS("{%s}") "," PATCH("'add': {'sword': {'damage': 1}}"), rows));
    }
    for (int mod = 1; mod < MODS; mod += 2) mod_stop(text_of("m%d", mod));

    davit_row row = {0};
    for (int n = 0; n < MODS * EACH; n += 2) {
        assert_ok(davit_row_next(fx.world, "items", &row));
        assert_that(davit_cell_number(fx.world, "items", row.name, "n", -1) == n);
    }
    assert_ok(davit_row_next(fx.world, "items", &row));
    ck_assert_str_eq(row.source, "m0");
    assert_damage(MODS / 2.0);
}
