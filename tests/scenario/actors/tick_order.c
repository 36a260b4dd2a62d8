/* Ticks that are before others, and after or before several. */
#include "yard.h"

#include <davit/save.h>
#include <string.h>

#define TRY_TICK(scope, label, ...) try_tick(scope, label, (davit_tick_desc){__VA_ARGS__}, NULL)
#define TICK(scope, label, ...) assert_ok(TRY_TICK(scope, label, __VA_ARGS__))

static davit_status try_tick(davit_scope scope, const char *label, davit_tick_desc desc,
                             davit_entry *entry) {
    if (!desc.name) desc.name = label;
    desc.run = record_tick;
    desc.user = (void *)label;
    return davit_tick_add(scope, desc, entry);
}

static void assert_frame(const char *wanted) {
    record_clear();
    frames_run(1);
    assert_recorded(wanted);
}

static void add_five(void) {
    TICK(fx.world, "a", .before = NULL);
    TICK(fx.world, "b", .before = NULL);
    TICK(fx.world, "m", .after = "x", .after_all = DAVIT_NAMES("y", "x"), .before = "a",
         .before_all = DAVIT_NAMES("b", "a"));
    TICK(fx.world, "x", .before = NULL);
    TICK(fx.world, "y", .after = "x");
}

YARD_TEST(a_tick_runs_between_all_that_it_names) {
    add_five();

    assert_frame("x y m a b");
    ck_assert_int_eq(fx.warnings, 0);
}

YARD_TEST(the_games_ticks_keep_their_order_over_a_load) {
    add_five();
    assert_ok(davit_world_save(fx.world, DAVIT_DESC(davit_save_desc, .path = temp_path("s"))));

    assert_ok(davit_world_load(fx.world, DAVIT_DESC(davit_load_desc, .path = temp_path("s"))));

    assert_frame("x y m a b");
}

YARD_TEST_EACH(before_names_the_ticks_of_all_features_or_of_one, 2) {
    davit_scope a = feature_named("a", ""), b = feature_named("b", "");
    TICK(feature_named("m", "'requires': ['a']"), "zeal", .before = _i ? "a:move" : "move");
    TICK(a, "a", .name = "move");
    TICK(b, "b", .name = "move");

    assert_frame(_i ? "b zeal a" : "zeal a b");
}

YARD_TEST(before_looks_only_within_its_group) {
    TICK(fx.world, "late", .group = DAVIT_POST_UPDATE, .before = "a");
    TICK(fx.world, "a", .before = "late");
    TICK(fx.world, "b", .before = NULL);

    assert_frame("a b late");
}

YARD_TEST(an_unknown_name_in_before_is_warned_of_once_with_the_nearest) {
    TICK(fx.world, "score", .before = NULL);
    TICK(fx.world, "early", .before_all = DAVIT_NAMES("score", "scroe"));

    frames_run(2);

    ck_assert_int_eq(fx.warnings, 1);
    assert_contains(fx.log, "there is no tick 'scroe' to run before yet; did you mean 'score'?");
}

YARD_TEST(a_refusal_names_a_step_of_the_cycle) {
    TICK(fx.world, "a", .after = "b", .before = "c");
    TICK(fx.world, "b", .after = "c");

    assert_fails(TRY_TICK(fx.world, "c", .after = "other"), DAVIT_CYCLE,
                 "the tick 'host:a' is to run before 'c', which runs before it");
    assert_fails(TRY_TICK(fx.world, "d", .after_all = DAVIT_NAMES("other", "a"), .before = "b"),
                 DAVIT_CYCLE, "the tick 'd' is to run after 'a', which runs after it");
    assert_fails(TRY_TICK(fx.world, "e", .before = "e"), DAVIT_CYCLE, "'host:e' is to run before");
    assert_frame("b a");
}

YARD_TEST(a_tick_like_another_features_is_refused_if_somebody_is_before_it_alone) {
    davit_scope a = feature_named("a", ""), b = feature_named("b", "");
    TICK(a, "x", .before = "y");
    TICK(a, "y", .before = "b:x");

    assert_status(TRY_TICK(b, "x", .before = "y"), DAVIT_CYCLE);
}

YARD_TEST(a_tick_with_a_bad_name_or_without_memory_leaves_nothing) {
    const davit_tick_desc desc = {.after_all = DAVIT_NAMES("p", "q", "r"),
                                  .before_all = DAVIT_NAMES("a", "s", "t")};
    TICK(fx.world, "a", .before = NULL);
    assert_status(TRY_TICK(fx.world, "z", .before_all = DAVIT_NAMES("a", "")), DAVIT_INVALID);
    for (size_t nth = 1;; nth++) {
        memory_refuse(&fx, nth, true);
        davit_status status = try_tick(fx.world, "z", desc, NULL);
        memory_allow(&fx);
        if (!status) break;
        ck_assert_int_eq(status, DAVIT_NO_MEMORY);
        assert_frame("a");
        ck_assert_int_eq(fx.warnings, 0);
    }
    assert_frame("z a");
}

static davit_pause reloading;
static int versions;

static davit_status lead_and_pause(davit_scope feature) {
    if (!versions++) return DAVIT_OK;
    TICK(feature, "z", .before = "a");
    return davit_pause_begin(feature, "loading", &reloading);
}

YARD_TEST(a_tick_of_a_reload_that_paused_takes_its_place_at_the_commit) {
    TICK(fx.world, "a", .before = NULL);
    feature_add("{'name': 'mod'}", PLUGIN(.on_activate = lead_and_pause));
    assert_ok(feature_start(fx.world, "mod"));
    assert_ok(davit_feature_reload(fx.world, "mod"));
    frames_run(2);

    assert_ok(davit_pause_resume(fx.game, reloading));

    assert_frame("z a");
}

/* A random graph, whose ticks are named by letter. */
enum { TICKS = 9, NONE = 0, AFTER, BEFORE };
static int says[TICKS][TICKS];
static bool is_there[TICKS];
static const char *const letters[TICKS] = {"a", "b", "c", "d", "e", "f", "g", "h", "i"};

/* The length of the longest chain to each tick that is there. False if there is a cycle. */
static bool find_levels(int levels[TICKS]) {
    memset(levels, 0, TICKS * sizeof *levels);
    for (int step = 0; step < (TICKS + 2) * TICKS * TICKS; step++) {
        int early = step % TICKS, late = step / TICKS % TICKS;
        if (!is_there[late]) continue;
        if (says[late][early] == AFTER && !levels[late]) levels[late] = 1;
        if (is_there[early] && (says[late][early] == AFTER || says[early][late] == BEFORE) &&
            levels[late] <= levels[early])
            levels[late] = levels[early] + 1;
        if (levels[late] > TICKS) return false;
    }
    return true;
}

static davit_status add_drawn(int tick, davit_entry *entry) {
    const char *names[BEFORE + 1][TICKS + 1] = {0};
    int counts[BEFORE + 1] = {0};
    for (int other = 0; other < TICKS; other++) {
        int how = davit_world_random(fx.world) % 14;
        how = says[tick][other] = how > BEFORE || other == tick ? NONE : how;
        names[how][counts[how]++] = other % 2 ? letters[other] : text_of("host:%s", letters[other]);
    }
    davit_tick_desc desc = {.after_all = names[AFTER], .before_all = names[BEFORE]};
    return try_tick(fx.world, letters[tick], desc, entry);
}

YARD_TEST(the_order_and_the_refusals_follow_from_the_ticks_that_are_there) {
    davit_entry entries[TICKS];
    int levels[TICKS], refusals = 0;
    for (int step = 0; step < 2000; step++) {
        int tick = davit_world_random(fx.world) % TICKS;
        if (is_there[tick]) assert_ok(davit_entry_release(fx.world, entries[tick]));
        is_there[tick] = step % 5;
        if (is_there[tick]) {
            davit_status status = add_drawn(tick, &entries[tick]);
            is_there[tick] = find_levels(levels);
            assert_status(status, is_there[tick] ? DAVIT_OK : DAVIT_CYCLE);
            refusals += !is_there[tick];
        }
        assert_that(find_levels(levels));
        const char *wanted = "";
        for (int at = 0; at < (TICKS + 1) * TICKS; at++) {
            if (is_there[at % TICKS] && levels[at % TICKS] == at / TICKS)
                wanted = text_of("%s%s%s", wanted, *wanted ? " " : "", letters[at % TICKS]);
        }
        assert_frame(wanted);
    }
    ck_assert_int_gt(refusals, 100);
}
