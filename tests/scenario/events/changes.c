/* Structs through reloads, failed changes and loads. */
#include "saving.h"

typedef struct ring {
    int32_t tone;
} ring;

#define BELL(fields) "'events': {'ring': {'fields': {" fields "}}}"

static davit_status ring_find(davit_scope scope, davit_event_type *type) {
    return DAVIT_EXPECT_EVENT(scope, ring, "ring", type, DAVIT_I32(ring, tone, 0));
}

static void on_ring(davit_scope scope, const davit_event *event, void *user) {
    (void)scope, (void)user;
    record("%d", ((const ring *)event->data)->tone);
}

static davit_status listen(davit_scope scope) {
    davit_event_type type;
    DAVIT_TRY(ring_find(scope, &type));
    return davit_event_subscribe_struct(scope, DAVIT_NO_ACTOR, type, on_ring, NULL, NULL);
}

static davit_status expect_ring(davit_scope scope) {
    return ring_find(scope, NULL);
}

static void assert_rings(const davit_value *payload, const char *heard) {
    record_clear();
    assert_ok(
        davit_event_emit(fx.world, DAVIT_NO_ACTOR, davit_name_intern(fx.world, "ring"), payload));
    assert_recorded(heard);
}

static void write_features(void) {
    manifest_write("bell", BELL("'tone': {'type': 'i32', 'default': 1}"));
    puppet_write("ear", "'requires': ['bell']");
    cue_set("ear.on_activate", listen);
}

CHANGE_TEST(on_register_sees_the_events_of_its_own_manifest) {
    puppet_write("bell", BELL("'tone': 'i32'"));
    cue_set("bell.on_register", expect_ring);

    assert_ok(activate("bell"));
}

CHANGE_TEST_EACH(a_reload_that_takes_a_field_from_a_dependant_fails_and_changes_nothing, 2) {
    write_features();
    assert_ok(activate("ear"));
    const char *before = snapshot_of(fx.world);
    manifest_write("bell", _i ? BELL("'tone': 'f32'") : BELL("'pitch': 'i32'"));

    assert_fails(reload("bell"), DAVIT_SIZE_MISMATCH,
                 "'ear' was built with a struct that does not suit the event bell:ring");

    assert_unchanged(fx.world, before);
    assert_rings(NULL, "1");
}

CHANGE_TEST(a_reload_may_add_fields_and_change_defaults) {
    write_features();
    assert_ok(activate("ear"));
    manifest_write("bell", BELL("'loud': 'bool', 'tone': {'type': 'i32', 'default': 2}"));

    assert_ok(reload("bell"));

    assert_rings(NULL, "2");
}

CHANGE_TEST(the_games_struct_outlives_its_declaration_and_is_never_read_wrongly) {
    write_features();
    assert_ok(activate("bell"));
    assert_ok(listen(fx.world));
    manifest_write("bell", BELL("'tone': 'text'"));
    assert_ok(reload("bell"));

    assert_rings(DAVIT_VALUES(davit_value_text("tone", "low")), "");
    assert_contains(fx.log, "field 'tone': expected i32, not text");
    log_clear(&fx);
    assert_ok(deactivate("bell"));
    assert_rings(DAVIT_VALUES(davit_value_i32("tone", 5)), "5");
}

CHANGE_TEST(a_load_keeps_the_games_subscription_and_a_queued_struct) {
    davit_event_type type;
    manifest_write("bell", BELL("'tone': 'i32'"));
    assert_ok(activate("bell"));
    assert_ok(listen(fx.world));
    assert_ok(ring_find(fx.world, &type));
    assert_ok(davit_event_queue_struct(fx.world, DAVIT_NO_ACTOR, type, &(ring){7}));

    assert_ok(load(save()));
    record_clear();
    frames_run(1);

    assert_recorded("7");
}

static davit_status activate_ear(void) {
    return activate("ear");
}

TEST(an_activation_that_states_a_struct_survives_each_failed_allocation) {
    exhaust(write_features, activate_ear, false);
}
