/* The scripts of tests/fixtures/lua/cases, each of which tests some bindings from inside. */
#include "scripted.h"

static const char *const cases[] = {"definitions", "events", "fields", "handlers", "sandbox",
                                    "stale",       "tasks",  "ticks",  "world"};

enum { FRAMES = 30 };

static void case_write(int which) {
    script_copy("case", "'requires': ['yard', 'plates']", text_of("cases/%s.lua", cases[which]));
    manifest_write("plates",
                   "'components': {'Plating': {'thickness': {'type': 'f32', 'default': 2}}}");
    assert_ok(activate("yard"));
}

TEST(each_case_is_listed) {
    ck_assert_int_eq(folder_count(DAVIT_TEST_FIXTURES "/lua/cases"), LENGTH(cases));
}

LUA_TEST_EACH(a_case_passes_and_leaves_nothing_behind, LENGTH(cases)) {
    case_write(_i);
    const char *before = snapshot_of(fx.world);

    assert_ok(activate("case"));
    frames_run(FRAMES);
    assert_ok(deactivate("case"));

    ck_assert_str_eq(fx.log, "info ok case: passed\n");
    assert_unchanged(fx.world, before);
}

LUA_TEST_EACH(a_case_can_be_reloaded_or_deactivated_in_any_frame, LENGTH(cases)) {
    case_write(_i);
    const char *before = snapshot_of(fx.world);
    for (int frames = 0; frames < FRAMES; frames += 1 + frames / 4) {
        assert_ok(activate("case"));
        frames_run(frames);
        assert_ok(reload("case"));
        frames_run(frames / 2);
        assert_ok(deactivate("case"));
        assert_unchanged(fx.world, before);
    }
}

/* The script's own assertions may fail then, which is an error like any other. */
TEST_EACH(a_case_leaves_nothing_behind_whichever_allocation_fails, LENGTH(cases)) {
    for (size_t nth = 1, refusals = 1; refusals; nth += 1 + nth / 60) {
        scripted_start();
        case_write(_i);
        const char *before = snapshot_of(fx.world);
        memory_refuse(&fx, nth, nth % 2);
        davit_status status = activate("case");
        frames_run(FRAMES);
        refusals = fx.refusals;
        memory_allow(&fx);
        if (!status) assert_ok(deactivate("case"));
        assert_unchanged(fx.world, before);
        fixture_close(&fx);
    }
}
