/* Which ticks a name means, and which tables a tick visits. */
#include "yard.h"

static davit_status try_tick(davit_scope scope, const char *label, const char *name,
                             const char *after, davit_entry *entry) {
    davit_tick_desc desc = {
        .name = name, .after = after, .run = record_tick, .user = (void *)label};
    return davit_tick_add(scope, desc, entry);
}

static davit_entry tick(davit_scope scope, const char *label, const char *name, const char *after) {
    davit_entry entry;
    assert_ok(try_tick(scope, label, name, after, &entry));
    return entry;
}

static davit_entry disable(davit_scope scope, const char *name) {
    davit_entry entry;
    assert_ok(davit_tick_disable(scope, name, &entry));
    return entry;
}

static void assert_frame(const char *wanted) {
    record_clear();
    frames_run(1);
    assert_recorded(wanted);
}

/* m requires a. */
static davit_scope a, b, m;

static void start_features(void) {
    a = feature_named("a", "");
    b = feature_named("b", "");
    m = feature_named("m", "'requires': ['a']");
}

YARD_TEST_EACH(a_bare_name_disables_the_ticks_of_all_features_present_or_future, 2) {
    start_features();
    davit_entry disabler = _i ? disable(m, "score") : (davit_entry){0};
    tick(m, "m", "score", NULL);
    tick(a, "a", "score", NULL);
    tick(b, "b", "score", NULL);
    if (!_i) disabler = disable(m, "score");

    assert_frame("");
    assert_ok(davit_entry_release(m, disabler));
    assert_frame("a b m");
    ck_assert_int_eq(fx.warnings, 0);
}

YARD_TEST(a_qualified_name_disables_only_that_features_tick) {
    start_features();
    disable(m, "B:Score");
    tick(a, "a", "score", NULL);
    tick(b, "b", "score", NULL);
    tick(m, "m", "score", NULL);

    assert_frame("a m");
}

YARD_TEST(a_tick_whose_own_name_has_a_colon_is_still_found_by_it) {
    start_features();
    tick(a, "first", "a1", "z:z");
    tick(b, "second", "a2", "absent");
    tick(b, "colon", "z:z", "absent");
    assert_frame("second colon first");

    disable(m, "z:z");

    assert_frame("second first");
}

static davit_entry disabled;

static void enable_and_add(UNUSED const davit_batch *batch) {
    tick(m, "m", "score", NULL);
    assert_ok(davit_entry_release(m, disabled));
}

YARD_TEST(a_tick_runs_in_the_frame_that_enables_it) {
    start_features();
    tick(a, "a", "score", NULL);
    disabled = disable(m, "score");
    assert_ok(davit_tick_add(b, (davit_tick_desc){.name = "early", .run = enable_and_add}, NULL));

    assert_frame("a");
}

YARD_TEST_EACH(after_follows_the_same_rule, 3) {
    start_features();
    tick(m, "m", "follower", (const char *[]){"move", "a:move", "b:move"}[_i]);
    tick(a, "a", "move", NULL);
    tick(b, "aim", "aim", NULL);
    tick(b, "b", "move", "aim");

    assert_frame(_i == 1 ? "aim a m b" : "aim a b m");
}

YARD_TEST(two_features_may_order_ticks_of_the_same_names_the_other_way_round) {
    start_features();
    tick(a, "a.fire", "fire", "a:aim");
    tick(a, "a.aim", "aim", NULL);
    tick(b, "b.aim", "aim", "b:fire");
    tick(b, "b.fire", "fire", NULL);

    assert_frame("a.aim b.fire b.aim a.fire");
}

YARD_TEST_EACH(ticks_that_form_a_cycle_across_features_are_refused_in_any_order, 6) {
    start_features();
    const struct {
        davit_scope scope;
        const char *name, *after;
    } ticks[] = {{a, "x", NULL}, {a, "y", "x"}, {b, "x", "y"}};
    int refused = 0;
    for (int i = 0; i < LENGTH(ticks); i++) {
        int at = (_i + i * (1 + _i / 3)) % LENGTH(ticks);
        refused +=
            try_tick(ticks[at].scope, "t", ticks[at].name, ticks[at].after, NULL) == DAVIT_CYCLE;
    }

    ck_assert_int_eq(refused, 1);
}

YARD_TEST(a_tick_like_another_features_is_refused_if_its_own_name_closes_a_cycle) {
    start_features();
    tick(a, "a", "x", "y");
    tick(m, "m", "y", "b:x");

    assert_status(try_tick(b, "b", "x", "y", NULL), DAVIT_CYCLE);
}

static davit_pause reloading;
static int versions;

static davit_status tick_or_pause(davit_scope feature) {
    if (versions++) return davit_pause_begin(feature, "loading", &reloading);
    return try_tick(feature, "x", "x", "y", NULL);
}

YARD_TEST(a_cycle_with_the_old_version_in_a_reload_is_logged_and_cut_by_name) {
    feature_add("{'name': 'old'}", PLUGIN(.on_activate = tick_or_pause));
    assert_ok(feature_start(fx.world, "old"));
    assert_ok(davit_feature_reload(fx.world, "old"));
    frames_run(1);

    tick(fx.world, "y", "y", "x");

    assert_frame("y x");
    assert_contains(fx.log, "the ticks that 'old:x' is to run after form a cycle");
    assert_ok(davit_pause_resume(fx.game, reloading));
}

YARD_TEST_EACH(a_long_cycle_is_refused_whichever_tick_closes_it, 3) {
    enum { COUNT = 101 };
    int stride = (int[]){1, COUNT - 1, 37}[_i];

    for (int i = 1; i <= COUNT; i++) {
        int at = i * stride % COUNT;
        assert_status(
            try_tick(fx.world, "t", text_of("t%d", at), text_of("t%d", (at + 1) % COUNT), NULL),
            i < COUNT ? DAVIT_OK : DAVIT_CYCLE);
    }
}

YARD_TEST_EACH(a_name_that_no_tick_has_had_is_warned_of_once_with_the_nearest, 2) {
    start_features();
    tick(a, "a", "score", NULL);
    for (int i = 0; i < 2; i++) {
        if (_i)
            tick(m, "m", "late", "a:scroe");
        else
            disable(m, "scroe");
        frames_run(2);
    }

    ck_assert_int_eq(fx.warnings, 1);
    assert_contains(fx.log,
                    _i ? "m: there is no tick 'a:scroe' to run after yet; did you mean 'a:score'?"
                       : "m: there is no tick 'scroe' to disable yet; did you mean 'score'?");
}

static davit_status define_motor(const char *after) {
    return DAVIT_COMPONENT(fx.game, int, .name = "Motor", .tick = record_tick, .user = "motor",
                           .tick_after = after);
}

YARD_TEST_EACH(the_games_ticking_type_has_its_place_in_every_world_from_the_start, 2) {
    davit_scope world = _i ? world_named("other") : fx.world;
    assert_ok(define_motor("steer"));
    if (!_i) world = world_named("other");

    assert_status(try_tick(world, "steer", "steer", "Motor", NULL), DAVIT_CYCLE);
}

YARD_TEST(the_games_type_is_not_defined_if_its_tick_would_close_a_cycle) {
    tick(world_named("other"), "steer", "steer", "Motor");

    assert_status(define_motor("steer"), DAVIT_CYCLE);

    tick(fx.world, "steer", "steer", "Motor");
    assert_ok(define_motor(NULL));
}

static davit_request plated;

static void plate_others(const davit_batch *batch) {
    record_tick(batch);
    if (!plated.id) plated = REQUEST(fx.world, .class_name = "Actor", .type = "Plating");
}

YARD_TEST(a_tick_visits_tables_oldest_first_though_their_columns_come_during_it) {
    spawn("Cart", "cart");
    spawn("Crate", "crate");
    spawn("Truck", "truck");
    plated = (davit_request){0};
    REQUEST(fx.world, .class_name = "Crate", .type = "Plating");
    davit_tick_desc desc = {.types = DAVIT_NAMES("Plating"), .run = plate_others, .user = "t"};
    assert_ok(davit_tick_add(fx.world, desc, NULL));

    assert_frame("t:crate t:truck");
    assert_frame("t:cart t:crate t:truck");
}
