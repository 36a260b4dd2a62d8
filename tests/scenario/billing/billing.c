/* Whom frame time is billed to. The profile's clock moves only when a callback works. */
#include "support.h"

#include "tools/profile.h"

#include <stdlib.h>

static double now;
static int readings;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's name for it. */
double __wrap_clock_seconds(void);
double __wrap_clock_seconds(void) {
    readings++;
    return now;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static struct profile *profile;
static davit_scope gun, slow;
static davit_actor target;

static davit_status keep_gun(davit_scope feature) {
    gun = feature;
    return DAVIT_OK;
}

static davit_status keep_slow(davit_scope feature) {
    slow = feature;
    return DAVIT_OK;
}

static void close_all(void *unused) {
    (void)unused;
    fixture_close(&fx);
    profile_close(profile);
    profile = NULL;
}

static void open_all(FILE *trace) {
    fixture_start();
    profile = profile_open(fx.host);
    profile_hold(profile);
    profile_trace(profile, trace);
    test_defer(close_all, NULL);
    feature_add("{'name': 'gun'}", PLUGIN(.on_activate = keep_gun));
    feature_add("{'name': 'slow'}", PLUGIN(.on_activate = keep_slow));
    assert_ok(feature_start(fx.world, "gun"));
    assert_ok(feature_start(fx.world, "slow"));
    target = spawn_in(fx.world, "Actor");
}

#define assert_billed(feature, seconds)                                                            \
    ck_assert_double_eq(profile_tick_time(profile, "main", feature), seconds)

static void send(davit_scope scope, const char *event) {
    assert_ok(davit_event_emit(scope, target, davit_name_intern(scope, event), NULL));
}

/* It works for 1 second before it sets anything off, and for 2 after. */
static void fire(const davit_batch *batch) {
    now += 1;
    send(batch->scope, "shot");
    assert_ok(davit_setting_set(batch->scope, "shots", now));
    assert_ok(davit_fact_state(batch->scope, target, "hit", NULL));
    assert_ok(davit_fact_withdraw(batch->scope, target, "hit"));
    now += 2;
}

static void start_firing(void) {
    assert_ok(davit_tick_add(gun, (davit_tick_desc){.name = "fire", .run = fire}, NULL));
}

/* Each of these works for 10 seconds. */
static void work(davit_scope scope, void *user) {
    (void)scope, (void)user;
    now += 10;
}

static void hear(davit_scope scope, const davit_event *event, void *user) {
    if (davit_text_equal(event->text, "shot")) work(scope, user);
}

static void filter(davit_scope scope, const davit_event *event, davit_event_editor *editor,
                   void *user) {
    (void)event, (void)editor;
    work(scope, user);
}

static void detach(davit_scope scope, davit_actor actor, void *user) {
    (void)actor;
    work(scope, user);
}

static davit_status attach(davit_scope scope, davit_actor actor, void *user) {
    detach(scope, actor, user);
    return DAVIT_OK;
}

static const char *const spans[] = {
    "subscriber shot", "filter shot",   "handler shot", "attach Actor",
    "detach Actor",    "watcher shots", "timer"};

static davit_status add_slow_callback(int which) {
    davit_filter_desc filtering = {.event = "shot", .actor = target, .run = filter};
    davit_handler_desc handler = {.class_name = "Actor",
                                  .when = DAVIT_NAMES("hit"),
                                  .event = which == 2 ? hear : NULL,
                                  .attach = which == 3 ? attach : NULL,
                                  .detach = which == 4 ? detach : NULL};
    if (which == 0) return davit_event_subscribe(slow, target, "shot", hear, NULL, NULL);
    if (which == 1) return davit_event_filter(slow, filtering, NULL);
    if (which < 5) return davit_handler_add(slow, handler, NULL);
    if (which == 5) return davit_setting_watch(slow, "shots", work, NULL, NULL);
    return davit_timer_start(slow, (davit_timer_desc){.period = FRAME_DT, .fire = work}, NULL);
}

TEST_EACH(a_slow_callback_is_billed_to_its_own_feature_and_not_to_the_sender, LENGTH(spans)) {
    open_all(NULL);
    start_firing();
    assert_ok(add_slow_callback(_i));

    frames_run(4);

    assert_billed("gun", 3);
    assert_billed("slow", 10);
}

TEST_EACH(a_trace_has_the_callbacks_of_frames_and_no_others, LENGTH(spans)) {
    FILE *trace = fopen(temp_path("trace.json"), "w");
    open_all(trace);
    start_firing();
    assert_ok(add_slow_callback(_i));
    assert_ok(davit_event_subscribe(slow, target, "between", hear, NULL, NULL));

    frames_run(1);
    send(gun, "between");

    assert_billed("gun", 3);
    assert_billed("slow", 10);
    close_all(NULL);
    ck_assert_int_eq(fclose(trace), 0);
    const char *text = file_read("trace.json", NULL);
    assert_contains(text, json_of(text_of("'name':'%s'", spans[_i])));
    assert_contains(text, json_of("'name':'activate slow'"));
    assert_lacks(text, "between");
}

static void answer(davit_scope scope, const davit_event *event, void *user) {
    (void)event, (void)user;
    now += 100;
    send(scope, "echo");
    now += 200;
}

static void hear_echo(davit_scope scope, const davit_event *event, void *user) {
    (void)event;
    work(scope, user);
}

TEST(time_goes_back_to_each_caller_and_only_frames_count) {
    open_all(NULL);
    start_firing();
    assert_ok(davit_event_subscribe(slow, target, "shot", answer, NULL, NULL));
    assert_ok(davit_event_subscribe(gun, target, "echo", hear_echo, NULL, NULL));

    frames_run(1);
    send(gun, "shot");
    frames_run(1);

    assert_billed("gun", 13);
    assert_billed("slow", 300);
}

TEST(a_queued_event_is_billed_to_whoever_hears_it) {
    open_all(NULL);
    assert_ok(add_slow_callback(0));
    assert_ok(davit_event_queue(gun, target, davit_name_intern(gun, "shot"), NULL));

    frames_run(3);

    assert_billed("gun", 0);
    assert_billed("slow", 10);
}

static void tidy(void *user) {
    work(slow, user);
}

static void destroy_target(const davit_batch *batch) {
    now += 1;
    assert_ok(davit_actor_destroy(batch->scope, target));
}

static davit_status add_tidy(davit_scope scope, davit_actor actor, void *user) {
    (void)actor;
    return davit_undo_add(scope, "tidy", tidy, user, NULL);
}

TEST(an_undo_is_billed_to_the_feature_that_added_it) {
    open_all(NULL);
    assert_ok(davit_tick_add(gun, (davit_tick_desc){.run = destroy_target}, NULL));
    assert_ok(davit_handler_add(
        slow, (davit_handler_desc){.class_name = "Actor", .attach = add_tidy}, NULL));

    frames_run(1);

    assert_billed("gun", 1);
    assert_billed("slow", 10);
}

static davit_status run_aim(const davit_action *action) {
    return davit_tick_add(action->scope, (davit_tick_desc){.name = "aim", .run = fire}, NULL);
}

static davit_status define_aim(davit_scope feature) {
    return davit_action_define(feature, (davit_action_desc){.name = "aim", .activating = run_aim});
}

TEST(an_action_is_billed_to_the_feature_that_has_its_code) {
    open_all(NULL);
    feature_add("{'name': 'sights'}", PLUGIN(.on_register = define_aim));
    feature_add("{'name': 'data', 'requires': ['sights'], 'actions': [{'type': 'aim'}]}", NULL);
    assert_ok(feature_start(fx.world, "data"));

    frames_run(1);

    assert_billed("sights", 3);
    assert_billed("data", 0);
}

TEST(a_features_calls_to_itself_read_no_clock) {
    open_all(NULL);
    start_firing();
    for (int i = 0; i < 20; i++)
        assert_ok(davit_event_subscribe(gun, target, "shot", hear, NULL, NULL));
    readings = 0;

    frames_run(1);

    assert_billed("gun", 203);
    ck_assert_int_eq(readings, 2);
}
