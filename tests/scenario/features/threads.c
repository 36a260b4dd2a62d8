/* The calls that other threads may make, and plugins that have threads of their own. */
#include "harness.h"

#include <pthread.h>

enum { ROUNDS = 20, POSTERS = 3, POSTS = 500 };

static pthread_t thread;
static davit_status resumed;

static void *resume(void *unused) {
    resumed = davit_pause_resume(fx.game, cue_paused);
    return unused;
}

static davit_status pause_for_a_thread(davit_scope scope) {
    DAVIT_TRY(cue_pause(scope));
    assert_that(pthread_create(&thread, NULL, resume, NULL) == 0);
    return DAVIT_OK;
}

CHANGE_TEST(another_thread_can_resume_a_pause) {
    puppet_write("radio", "'actions': [" STEP("a") "]");
    cue_set("a.activating", pause_for_a_thread);
    cue_set("a.deactivating", pause_for_a_thread);

    for (int round = 0; round < ROUNDS; round++) {
        assert_ok(activate("radio"));
        assert_that(pthread_join(thread, NULL) == 0);
        assert_active("radio");

        assert_ok(deactivate("radio"));
        assert_that(pthread_join(thread, NULL) == 0);
        assert_active("");
    }
}

CHANGE_TEST(a_resume_can_race_with_the_time_out) {
    puppet_write("radio", "");
    cue_set("radio.on_activate", pause_for_a_thread);

    for (int round = 0; round < ROUNDS; round++) {
        assert_ok(davit_feature_activate(fx.world, "radio"));
        frames_run(1);
        clock_advance(11);
        frames_run(1);
        assert_that(pthread_join(thread, NULL) == 0);
        assert_that(resumed == DAVIT_OK || !*active_in(fx.world));
        if (*active_in(fx.world)) assert_ok(deactivate("radio"));
        frames_run(1);

        ck_assert_int_eq(copies_mapped(), 0);
    }
}

struct poster {
    pthread_t thread;
    davit_scope scope;
    davit_name name;
    int heard;
};

static void *post(void *data) {
    const struct poster *poster = data;
    for (int i = 0; i < POSTS; i++)
        assert_ok(davit_event_post(poster->scope, DAVIT_NO_ACTOR, poster->name,
                                   DAVIT_VALUES(davit_value_i32("number", i))));
    return NULL;
}

static void post_hear(davit_scope scope, const davit_event *event, void *data) {
    struct poster *poster = data;
    (void)scope;
    assert_that(davit_values_number(event->payload, "number", -1) == poster->heard++);
}

static void poster_start(struct poster *poster, davit_scope scope, const char *name) {
    *poster = (struct poster){.scope = scope, .name = davit_name_intern(scope, name)};
    assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, name, post_hear, poster, NULL));
    assert_that(pthread_create(&poster->thread, NULL, post, poster) == 0);
}

CHANGE_TEST(posted_events_arrive_in_order_while_features_come_and_go) {
    struct poster posters[POSTERS];
    for (int i = 0; i < POSTERS; i++) poster_start(&posters[i], fx.world, text_of("news%d", i));

    for (int round = 0; round < ROUNDS; round++) {
        assert_ok(round % 2 ? deactivate("armour") : activate("armour"));
        frames_run(1);
    }
    for (int i = 0; i < POSTERS; i++) assert_that(pthread_join(posters[i].thread, NULL) == 0);
    frames_run(1);

    for (int i = 0; i < POSTERS; i++) ck_assert_int_eq(posters[i].heard, POSTS);
}

CHANGE_TEST(events_posted_from_a_feature_that_has_left_are_dropped) {
    struct poster poster;
    puppet_write("radio", "");
    cue_set("radio.on_activate", cue_keep_scope);
    assert_ok(activate("radio"));

    poster_start(&poster, cue_scope, "news");
    assert_ok(deactivate("radio"));
    assert_that(pthread_join(poster.thread, NULL) == 0);
    frames_run(1);

    ck_assert_int_eq(poster.heard, 0);
}

CHANGE_TEST(the_thread_of_a_plugin_is_joined_before_its_code_is_unmapped) {
    plugin_write("worker", "worker", "");
    assert_ok(activate("worker"));
    assert_ok(reload("worker"));
    ck_assert_int_eq(copies_mapped(), 1);

    assert_ok(deactivate("worker"));

    ck_assert_int_eq(copies_mapped(), 0);
}

CHANGE_TEST(a_plugin_whose_thread_still_runs_is_reported_as_busy_and_stays_mapped) {
    static atomic_bool stop;
    davit_service service;
    plugin_write("worker", "worker", "'actions': [{'type': 'work'}]");
    cue_set("work.deactivating", cue_pause);
    assert_ok(activate("worker"));
    assert_ok(davit_service_find(fx.world, "worker", 1, &service));
    void *(*spin)(void *) = *(void *(*const *)(void *))service.functions;
    assert_that(pthread_create(&thread, NULL, spin, &stop) == 0);

    assert_ok(davit_feature_deactivate(fx.world, "worker"));
    frames_run(1);
    clock_advance(11);
    frames_run(2);

    assert_active("");
    assert_contains(fx.log, "warning timed_out worker");
    assert_contains(fx.log, "busy");
    assert_contains(fx.log, "streaming");
    ck_assert_int_eq(copies_mapped(), 1);

    stop = true;
    assert_that(pthread_join(thread, NULL) == 0);
    assert_ok(davit_pause_resume(fx.game, cue_paused));
    frames_run(1);
    ck_assert_int_eq(copies_mapped(), 0);
}
