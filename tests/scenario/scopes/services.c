/* Services, and who may find them. */
#include "yard.h"

#include "fixtures/scopes/alarm/alarm.h"

struct radio {
    davit_status (*tune)(void *instance, davit_scope caller);
};

static void untune(void *listeners) {
    --*(int *)listeners;
}

static davit_status tune(void *listeners, davit_scope caller) {
    ++*(int *)listeners;
    return davit_undo_add(caller, "tuned", untune, listeners, NULL);
}

static davit_status publish_radio(davit_scope feature) {
    static const struct radio functions = {tune};
    davit_service service = {&functions, davit_world_state(feature)};
    return davit_service_publish(feature, "radio", 2, service, NULL);
}

static void radio_start(void) {
    feature_add("{'name': 'station'}",
                PLUGIN(.world_state = {.size = sizeof(int)}, .on_activate = publish_radio));
    assert_ok(feature_start(fx.world, "station"));
}

static davit_service radio_in(davit_scope scope) {
    davit_service service;
    assert_ok(davit_service_find(scope, "radio", 1, &service));
    return service;
}

WORLD_TEST(what_a_service_acquires_is_undone_with_its_caller) {
    radio_start();
    davit_scope listener = feature_named("listener", "'requires': ['station']");
    davit_service radio = radio_in(listener);
    assert_ok(((const struct radio *)radio.functions)->tune(radio.instance, listener));
    ck_assert_int_eq(*(int *)radio.instance, 1);

    assert_ok(feature_stop(fx.world, "listener"));

    ck_assert_int_eq(*(int *)radio.instance, 0);
}

WORLD_TEST(each_world_has_its_own_instance_of_a_service) {
    radio_start();
    davit_scope other = world_named("other");
    assert_fails(davit_service_find(other, "radio", 1, &(davit_service){0}), DAVIT_ABSENT, "radio");

    assert_ok(feature_start(other, "station"));

    ck_assert_ptr_ne(radio_in(other).instance, radio_in(fx.world).instance);
    ck_assert_ptr_eq(radio_in(other).functions, radio_in(fx.world).functions);
}

WORLD_TEST(a_service_is_for_those_that_require_its_feature_directly_or_not) {
    radio_start();
    feature_named("listener", "'requires': ['station']");
    davit_service service = radio_in(feature_named("fan", "'requires': ['listener']"));

    assert_fails(davit_service_find(feature_named("stranger", ""), "radio", 1, &service),
                 DAVIT_MISSING_REQUIRES, "station");

    ck_assert_ptr_null(service.functions);
}

WORLD_TEST(a_service_that_is_too_old_is_refused_with_both_versions) {
    radio_start();

    assert_ok(davit_service_find(fx.world, "radio", 2, &(davit_service){0}));
    assert_fails(davit_service_find(fx.world, "radio", 3, &(davit_service){0}), DAVIT_WRONG_VERSION,
                 "version 2, and 3");
}

WORLD_TEST(a_service_of_the_game_serves_every_feature_in_every_world) {
    davit_service offered = {"functions", "instance"};
    assert_ok(davit_service_publish(fx.game, "radio", 1, offered, NULL));

    ck_assert_ptr_eq(radio_in(feature_named("listener", "")).instance, offered.instance);
    ck_assert_ptr_eq(radio_in(world_named("other")).instance, offered.instance);
    assert_status(davit_service_publish(fx.game, "Radio", 2, offered, NULL), DAVIT_DUPLICATE);
}

WORLD_TEST(two_features_with_one_service_are_both_named) {
    radio_start();
    assert_ok(publish_radio(feature_named("pirate", "")));

    assert_fails(davit_service_find(fx.world, "radio", 1, &(davit_service){0}),
                 DAVIT_AMBIGUOUS_NAME, "'station' and 'pirate'");
}

static davit_scope alarm_set(int *rings) {
    fixture_open(&fx, &(davit_host_desc){.feature_paths = DAVIT_NAMES(DAVIT_TEST_BUILT "/scopes")});
    assert_ok(feature_start(fx.world, "alarm"));
    davit_scope caller = scope_in(fx.world);
    davit_service alarm;
    assert_ok(davit_service_find(caller, "alarm", 1, &alarm));
    assert_ok(((const struct alarm_service *)alarm.functions)->set(caller, rings));
    return caller;
}

TEST(what_a_service_put_in_a_scope_of_the_game_goes_before_its_plugin_is_unmapped) {
    int rings = 0;
    davit_scope caller = alarm_set(&rings);
    spawn("Actor", "early");
    frames_run(1);
    assert_that(rings == 2 && is_mapped("alarm"));

    assert_ok(feature_stop(fx.world, "alarm"));
    spawn("Actor", "late");
    frames_run(1);

    assert_that(rings == 2 && !is_mapped("alarm") && ledger_count(caller) == 0);
}

TEST(a_game_that_uses_a_service_again_and_again_leaves_the_heap_flat) {
    int rings = 0;
    assert_ok(davit_scope_close(alarm_set(&rings)));
    davit_service alarm;
    assert_ok(davit_service_find(fx.world, "alarm", 1, &alarm));
    size_t warm = fx.bytes;

    for (int i = 0; i < 1000; i++) {
        davit_scope caller = scope_in(fx.world);
        assert_ok(((const struct alarm_service *)alarm.functions)->set(caller, &rings));
        assert_ok(davit_scope_close(caller));
    }

    ck_assert_uint_eq(fx.bytes, warm);
}

TEST(timers_that_a_service_starts_for_the_game_leave_nothing_when_they_fire) {
    int rings = 0;
    davit_scope caller = alarm_set(&rings);
    davit_service alarm;
    assert_ok(davit_service_find(caller, "alarm", 1, &alarm));
    size_t warm = fx.bytes;

    for (int i = 0; i < 1000; i++) {
        assert_ok(((const struct alarm_service *)alarm.functions)->ring_once(caller, &rings));
        frames_run(1);
    }

    ck_assert_int_eq(rings, 2000);
    ck_assert_uint_eq(fx.bytes, warm);
}

/* Features f0, f1 and so on each publish a radio. The user is at the end of a chain from f3. */
WORLD_TEST_EACH(a_service_is_found_by_the_same_rule_among_many_of_its_name, 2) {
    enum { STATIONS = 20 };
    static int instances[STATIONS];
    davit_service service;
    for (int i = 0; i < STATIONS; i++) {
        davit_scope station = feature_named(text_of("f%d", i), "");
        assert_ok(davit_service_publish(station, "radio", 1,
                                        (davit_service){instances, &instances[i]}, NULL));
        ck_assert_ptr_eq(radio_in(station).instance, &instances[i]);
    }
    davit_scope user = feature_named("link0", "'requires': ['f3']");
    for (int i = 1; i < (_i ? 70 : 2); i++)
        user = feature_named(text_of("link%d", i), text_of("'requires': ['link%d']", i - 1));

    ck_assert_ptr_eq(radio_in(user).instance, &instances[3]);
    assert_fails(davit_service_find(feature_named("stranger", ""), "radio", 1, &service),
                 DAVIT_MISSING_REQUIRES, "'f19'");
    assert_fails(
        davit_service_find(feature_named("torn", "'requires': ['f7', 'f2']"), "radio", 1, &service),
        DAVIT_AMBIGUOUS_NAME, "both 'f2' and 'f7'");
    assert_ok(davit_service_publish(fx.game, "radio", 1, (davit_service){instances, NULL}, NULL));
    assert_fails(davit_service_find(user, "radio", 1, &service), DAVIT_AMBIGUOUS_NAME,
                 "both 'host' and 'f3'");
}
