/* Tables through switches, failures, reloads, loads and a second world. */
#include "shop.h"

#include <davit/save.h>

#define SWORD(damage) ROWS("{'sword': {'damage': " #damage "}}")
#define TIMES(factor) PATCH("'multiply': {'sword': {'damage': " #factor "}}")

TABLES_TEST(a_mod_that_has_left_leaves_nothing) {
    uint64_t entries = ledger_count(fx.world);
    mod_start("base", SWORD(10) "," TIMES(2));
    ck_assert_uint_ne(revision(), 0);

    mod_stop("base");

    ck_assert_str_eq(rows_listed("items"), "");
    ck_assert_uint_eq(revision(), 0);
    ck_assert_uint_eq(ledger_count(fx.world), entries);
}

TABLES_TEST_EACH(a_failed_change_changes_neither_a_cell_nor_the_revision, 3) {
    const char *actions = SWORD(1) "," TIMES(3) "," FAILING;
    mod_start("base", SWORD(10) "," TIMES(2));
    uint64_t before = revision();

    mod_write(_i ? "base" : "a", actions);
    assert_status(_i == 0   ? feature_start(fx.world, "a")
                  : _i == 1 ? mod_reload("base")
                            : switch_to(experience_write("a", actions)),
                  DAVIT_IO);

    assert_damage(20);
    ck_assert_uint_eq(revision(), before);
}

TABLES_TEST_EACH(a_change_that_lacks_memory_changes_nothing, 2) {
    mod_start("base", SWORD(10) "," TIMES(2));
    mod_write(_i ? "base" : "a", SWORD(1) "," TIMES(3));
    uint64_t before = revision();

    for (size_t nth = 1;; nth++) {
        memory_refuse(&fx, nth, true);
        davit_status status = _i ? mod_reload("base") : feature_start(fx.world, "a");
        memory_allow(&fx);
        log_clear(&fx);
        if (!status) break;
        assert_that(damage_in(fx.world) == 20 && revision() == before);
    }

    assert_damage(_i ? 3 : 6);
}

static davit_status note_damage(davit_scope feature) {
    record("%g", damage_in(feature));
    return DAVIT_OK;
}

TABLES_TEST_EACH(start_code_in_a_reload_reads_the_new_version_and_not_both, 2) {
    mod_write("base", SWORD(10) "," TIMES(2));
    feature_add("{'name': 'smith', 'requires': 'base'}", PLUGIN(.on_activate = note_damage));
    assert_ok(feature_start(fx.world, "smith"));
    uint64_t before = revision();

    for (int i = 0; i < 2; i++) {
        mod_write("base", i ? SWORD(11) "," TIMES(2) : ROWS("{}") "," TIMES(3) "," SWORD(11));
        assert_ok(mod_reload(_i ? "tables" : "base"));
        assert_damage(i ? 22 : 33);
    }

    assert_recorded("20 33 22");
    ck_assert_uint_ne(revision(), before);
}

TABLES_TEST(a_reload_that_drops_its_rows_uncovers_those_beneath) {
    mod_start("a", SWORD(1));
    mod_start("b", SWORD(2));
    mod_write("a", "");

    assert_ok(mod_reload("a"));

    assert_damage(2);
}

TABLES_TEST(an_experiences_rows_outlast_a_reload_of_tables) {
    assert_ok(switch_to(experience_write("day", SWORD(4) "," TIMES(2))));

    assert_ok(mod_reload("tables"));

    assert_damage(8);
}

TABLES_TEST(actions_that_a_switch_keeps_rank_by_their_new_name_and_place) {
    mod_start("m", SWORD(5));
    assert_ok(switch_to(experience_write("a", SWORD(1) "," SWORD(2))));
    assert_damage(1);
    uint64_t before = revision();

    assert_ok(switch_to(experience_write("a", SWORD(2) "," SWORD(1))));
    assert_damage(2);
    ck_assert_uint_ne(revision(), before);

    assert_ok(switch_to(experience_write("z", SWORD(2) "," SWORD(1))));
    assert_damage(5);
    mod_stop("m");
    ck_assert_str_eq(rows_listed("items"), "sword@z");
}

TABLES_TEST(each_world_has_tables_of_its_own) {
    davit_scope other;
    assert_ok(davit_world_create(fx.host, DAVIT_DESC(davit_world_desc, .name = "other"), &other));
    mod_start("base", SWORD(10));
    mod_write("frenzy", TIMES(2));
    assert_ok(feature_start(other, "frenzy"));
    ck_assert_double_eq(damage_in(other), -1);

    assert_ok(feature_start(other, "base"));

    ck_assert_double_eq(damage_in(other), 20);
    assert_damage(10);
}

TABLES_TEST(a_load_brings_back_the_tables_of_the_saved_features) {
    mod_start("base", SWORD(10));
    assert_ok(switch_to(experience_write("day", TIMES(2))));
    assert_ok(davit_world_save(fx.world, DAVIT_DESC(davit_save_desc, .path = temp_path("s"))));
    assert_ok(switch_to(experience_write("night", TIMES(7))));
    uint64_t before = revision();

    assert_ok(davit_world_load(fx.world, DAVIT_DESC(davit_load_desc, .path = temp_path("s"))));

    assert_damage(20);
    ck_assert_uint_ne(revision(), before);
}
