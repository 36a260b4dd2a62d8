/* What a handler sees when a load states a fact again. */
#include "saving.h"

static davit_actor wreck;

static davit_value field_of(davit_scope scope, davit_actor actor, const char *path) {
    davit_field field;
    davit_value value;
    assert_ok(davit_field_find(scope, path, &field));
    assert_ok(davit_field_get(scope, actor, field, &value));
    return value;
}

static davit_status record_tow(davit_scope attachment, davit_actor towed, void *user) {
    (void)user;
    davit_actor by = field_of(attachment, towed, "Tow.by").as.actor;
    davit_value litres = field_of(attachment, by, "Fuel.litres");
    record("%g", davit_value_number(&litres, -1));
    return DAVIT_OK;
}

static davit_status start_towing(davit_scope feature) {
    wreck = spawn_in(feature, "Wreck");
    return davit_handler_add(feature,
                             (davit_handler_desc){.class_name = "Wreck",
                                                  .when = DAVIT_NAMES("towed"),
                                                  .attach = record_tow},
                             NULL);
}

static void add_towing(void) {
    feature_add("{'name': 'towing', 'requires': ['yard'],"
                " 'components': {'Tow': {'by': {'type': 'actor'}}},"
                " 'classes': {'Wreck': {'components': {'Tow': {}}}}}",
                PLUGIN(.on_activate = start_towing));
}

CHANGE_TEST(what_waits_for_a_fact_finds_the_later_actor_that_a_field_names_with_its_values) {
    davit_field by;
    add_towing();
    assert_ok(activate("towing"));
    davit_actor truck = spawn("Truck");
    value_set(truck, "Fuel.litres", 3);
    assert_ok(davit_field_find(fx.world, "Tow.by", &by));
    assert_ok(davit_field_set(fx.world, wreck, by, davit_value_actor(NULL, truck)));
    assert_ok(davit_fact_state(fx.world, wreck, "towed", NULL));
    assert_recorded("3");
    round_trip(add_towing);
    assert_recorded("3");
}
