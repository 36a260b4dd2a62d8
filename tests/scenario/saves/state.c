/* What a save holds. */
#include "saving.h"

#include <string.h>

CHANGE_TEST(an_empty_world_comes_back_empty) {
    struct saved saved = save();
    assert_ok(activate("yard"));
    spawn("Cart");
    assert_ok(load(saved));
    assert_active("");
    ck_assert_int_eq(count_of("Actor"), 0);
}

CHANGE_TEST(the_experience_and_the_features_held_by_hand_come_back) {
    experience_write("day", "'features': ['yard']");
    assert_ok(switch_to("day"));
    assert_ok(activate("armour"));
    value_set(name_actor("cart", spawn("Cart")), "Plating.thickness", 7);
    round_trip(NULL);
    ck_assert_str_eq(load_report(), "armour kept\nyard kept");
    assert_value(named("cart"), "Plating.thickness", 7);
    assert_ok(deactivate("armour"));
    assert_active("yard");
}

CHANGE_TEST(every_kind_of_field_comes_back_to_the_bit) {
    manifest_write(
        "kinds",
        "'components': {'All': {'b': {'type': 'bool'}, 'i': {'type': 'i32'}, 'l': {'type': 'i64'}, "
        "'u': {'type': 'u64'}, 'f': {'type': 'f32'}, "
        "'d': {'type': 'f64'}, 'v2': {'type': 'vec2'}, 'v3': {'type': 'vec3'}, 'v4': {'type': "
        "'vec4'}, 'n': {'type': 'name'}, 'a': {'type': 'actor'}, "
        "'t': {'type': 'text'}, 'crew': {'type': 'list', 'of': {'who': 'actor', 'job': 'text'}}}}, "
        "'classes': {'Thing': {'components': {'All': {}}}}");
    assert_ok(activate("kinds"));
    davit_actor other = name_actor("other", spawn("Thing"));
    const davit_value *member =
        DAVIT_VALUES(davit_value_actor("who", other), davit_value_text("job", "cook"));
    const davit_value *values = DAVIT_VALUES(
        davit_value_bool("b", true), davit_value_i32("i", -5), davit_value_i64("l", INT64_MIN + 1),
        davit_value_u64("u", UINT64_MAX - 1), davit_value_f64("f", 0.1), davit_value_f64("d", 0.1),
        davit_value_vec2("v2", (davit_vec2){1, 2}), davit_value_vec3("v3", (davit_vec3){3, 4, 5}),
        davit_value_vec4("v4", (davit_vec4){6, 7, 8, 9}), davit_value_text("n", "MiXed"),
        davit_value_actor("a", other), davit_value_text("t", "two\nlines \"é\""),
        davit_value_list("crew", DAVIT_VALUES(davit_value_list(NULL, member))));
    name_actor("full", spawn_with(fx.world, "Thing",
                                  (davit_spawn_desc){.components = DAVIT_VALUES(
                                                         davit_value_list("All", values))}));
    round_trip(NULL);
    davit_actor full = named("full");
    assert_that(field_in(fx.world, full, "All.l").as.i64 == INT64_MIN + 1);
    ck_assert_str_eq(davit_name_text(fx.world, field_in(fx.world, full, "All.n").as.name), "MiXed");
    ck_assert_str_eq(field_in(fx.world, full, "All.t").as.text, "two\nlines \"é\"");
    ck_assert_uint_eq(field_in(fx.world, full, "All.a").as.actor.id, named("other").id);
    ck_assert_uint_eq(
        davit_values_actor(field_in(fx.world, full, "All.crew").as.items[0].as.items, "who").id,
        named("other").id);
}

CHANGE_TEST(a_transient_field_starts_again) {
    manifest_write(
        "cache",
        "'components': {'Cache': {'hits': {'type': 'i32', 'default': 3, 'transient': true}}}, "
        "'classes': {'Thing': {'components': {'Cache': {}}}}");
    assert_ok(activate("cache"));
    value_set(name_actor("thing", spawn("Thing")), "Cache.hits", 9);
    round_trip(NULL);
    assert_value(named("thing"), "Cache.hits", 3);
}

CHANGE_TEST(owners_roots_facts_and_tags_come_back) {
    assert_ok(activate("lamps"));
    davit_actor child = name_actor("child", spawn("Cart"));
    davit_actor root = name_actor("root", spawn("Crate"));
    davit_actor owner = name_actor("owner", spawn("Truck"));
    assert_ok(davit_owner_set(fx.world, child, owner));
    assert_ok(davit_root_set(fx.world, child, root));
    assert_ok(davit_fact_state(fx.world, child, "crewed", NULL));
    assert_ok(davit_tag_add(fx.world, owner, "boss", NULL));
    value_set(child, "Lamp.lit", 0);
    round_trip(NULL);
    ck_assert_uint_eq(davit_root_get(fx.world, named("child")).id, named("root").id);
    assert_that(davit_tag_holds(fx.world, named("owner"), "boss"));
    assert_ok(davit_fact_withdraw(fx.world, named("child"), "crewed"));
    assert_value(named("child"), "Lamp.lit", NO_VALUE);
    assert_ok(davit_actor_destroy(fx.world, named("owner")));
    assert_that(!is_alive(named("child")));
}

static void record_end(const davit_lifecycle *event) {
    record("%g", value_of(event->actor, "Fuel.litres"));
}

static void define_wagon(void) {
    assert_ok(DAVIT_COMPONENT(
        fx.game, struct { int unused; }, .name = "Bell", .end_play = record_end));
    assert_ok(davit_component_request(
        fx.world, (davit_request_desc){.class_name = "Actor", .type = "Bell"}, NULL));
}

CHANGE_TEST(siblings_end_in_the_order_that_they_would_have) {
    define_wagon();
    assert_ok(activate("yard"));
    davit_actor carts[4];
    for (int i = 0; i < LENGTH(carts); i++) value_set(carts[i] = spawn("Cart"), "Fuel.litres", i);
    name_actor("owner", carts[0]);
    assert_ok(davit_owner_set(fx.world, carts[2], carts[0]));
    assert_ok(davit_owner_set(fx.world, carts[3], carts[0]));
    assert_ok(davit_owner_set(fx.world, carts[1], carts[0]));
    round_trip(define_wagon);
    record_clear();
    assert_ok(davit_actor_destroy(fx.world, named("owner")));
    assert_recorded("1 3 2 0");
}

CHANGE_TEST(tables_rows_and_free_rows_keep_their_order) {
    assert_ok(activate("yard"));
    assert_ok(davit_actor_destroy(fx.world, spawn("Truck")));
    davit_actor carts[6];
    for (int i = 0; i < LENGTH(carts); i++) value_set(carts[i] = spawn("Cart"), "Fuel.litres", i);
    assert_ok(davit_actor_destroy(fx.world, carts[1]));
    assert_ok(davit_actor_destroy(fx.world, carts[4]));
    round_trip(NULL);
    spawn("Cart");
    spawn("Truck");
    ck_assert_str_eq(values_in_order("Cart", "Fuel.litres"), "80 0 10 2 3 5");
}

CHANGE_TEST(the_clock_the_random_stream_and_settings_go_on) {
    davit_world_info before, after;
    frames_run(7);
    davit_world_random(fx.world);
    assert_ok(davit_setting_set(fx.world, "gravity", 1.62));
    assert_ok(davit_world_describe(fx.world, &before));
    struct saved saved = save();
    uint64_t next = davit_world_random(fx.world);
    assert_ok(davit_setting_set(fx.world, "wind", 3));
    frames_run(3);
    assert_ok(load(saved));
    assert_ok(davit_world_describe(fx.world, &after));
    ck_assert_uint_eq(after.frame, 7);
    ck_assert_double_eq(after.time, before.time);
    ck_assert_str_eq(after.name, "main");
    ck_assert_uint_eq(davit_world_random(fx.world), next);
    ck_assert_double_eq(davit_setting_get(fx.world, "gravity", 0), 1.62);
    ck_assert_double_eq(davit_setting_get(fx.world, "wind", 0), 0);
}

CHANGE_TEST(a_deferred_actor_still_waits) {
    assert_ok(activate("yard"));
    name_actor("cart",
               spawn_with(fx.world, "Cart", (davit_spawn_desc){.flags = DAVIT_SPAWN_DEFERRED}));
    round_trip(NULL);
    ck_assert_int_eq(count_of("Cart"), 0);
    assert_ok(davit_actor_finish(fx.world, named("cart")));
    ck_assert_int_eq(count_of("Cart"), 1);
}

typedef struct {
    double charge;
} battery;

static void record_batch(const davit_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++)
        record("%g", ((battery *)batch->columns[0])[i].charge);
}

static uint64_t battery_flags;

static void define_battery(void) {
    assert_ok(DAVIT_COMPONENT(fx.game, battery, .name = "Battery", .flags = battery_flags,
                              .tick = record_batch, DAVIT_FIELDS(DAVIT_F64(battery, charge, 1))));
}

static void give_battery(davit_actor actor, double charge) {
    assert_ok(davit_component_request(
        fx.world, (davit_request_desc){.actor = actor, .type = "Battery"}, NULL));
    value_set(actor, "Battery.charge", charge);
}

CHANGE_TEST_EACH(a_component_that_play_gave_to_one_actor_comes_back_as_active_as_it_was, 2) {
    davit_type type;
    battery_flags = _i ? DAVIT_COMPONENT_REROOTS : 0;
    define_battery();
    davit_actor actors[] = {spawn("Actor"), spawn("Actor"), spawn("Actor"), spawn("Actor")};
    for (int i = 0; i < 3; i++) give_battery(actors[i], i + 5);
    assert_ok(davit_type_find(fx.world, "Battery", 0, &type));
    assert_ok(davit_component_activate(fx.world, actors[1], type, false));
    round_trip(define_battery);
    frames_run(1);
    assert_recorded("5 7");
}

static void record_payload(davit_scope scope, const davit_event *event, void *user) {
    (void)scope, (void)user;
    record("%s:%g", davit_values_text(event->payload, "word", ""),
           value_of(davit_values_actor(event->payload, "cart"), "Fuel.litres"));
}

static void listen(void) {
    assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, "horn", record_payload, NULL, NULL));
}

CHANGE_TEST(a_queued_event_is_still_delivered_once) {
    listen();
    assert_ok(activate("yard"));
    const davit_value *payload =
        DAVIT_VALUES(davit_value_text("word", "toot"), davit_value_actor("cart", spawn("Truck")));
    assert_ok(
        davit_event_queue(fx.world, DAVIT_NO_ACTOR, davit_name_intern(fx.world, "horn"), payload));
    round_trip(listen);
    frames_run(2);
    assert_recorded("toot:80");
}

CHANGE_TEST(saving_changes_nothing_and_gives_the_same_bytes_after_a_load) {
    assert_ok(activate("armour"));
    for (int i = 0; i < 3000; i++) value_set(spawn(i % 3 ? "Cart" : "Truck"), "Fuel.litres", i);
    const char *before = snapshot_of(fx.world);
    struct saved first = save();
    assert_unchanged(fx.world, before);
    restart(NULL);
    assert_ok(load(first));
    struct saved second = save();
    ck_assert_uint_eq(second.size, first.size);
    assert_that(memcmp(first.bytes, second.bytes, first.size) == 0);
}

CHANGE_TEST(loading_again_and_again_takes_no_more_memory) {
    assert_ok(activate("armour"));
    assert_ok(davit_tag_add(scope_in(fx.world, "zone"), spawn("Cart"), "old", NULL));
    listen();
    struct saved saved = save();
    for (int i = 0; i < 10; i++) assert_ok(load(saved));
    size_t bytes = fx.bytes;
    for (int i = 0; i < 100; i++) assert_ok(load(saved));
    ck_assert_uint_le(fx.bytes, bytes);
}
