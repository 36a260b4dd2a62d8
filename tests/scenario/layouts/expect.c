/* Stated layouts, against a feature whose struct has changed. */
#include "harness.h"

#include <davit/save.h>

#define LITRES "'litres': {'type': 'f32', 'default': 1}"
#define CAPACITY "'capacity': {'type': 'f32', 'default': 50}"
#define AS_BUILT LITRES ", " CAPACITY
#define SWAPPED CAPACITY ", " LITRES
#define GROWN AS_BUILT ", 'leak': {'type': 'f32'}"

static void fuel_write_with(const char *fields, const char *members) {
    manifest_write("fuel", text_of("'requires': ['yard'], 'components': {'Tank': {%s}}, 'actions':"
                                   " [{'type': 'add_components', 'class': 'Cart', 'components':"
                                   " {'Tank': {}}}], %s",
                                   fields, members));
}

static void fuel_write(const char *fields) {
    fuel_write_with(fields, "");
}

static const char *const pumps[] = {"pump_get", "pump_tick", "pump_tick_late", "pump_with",
                                    "pump_with_late"};

static void pump_write(int variant) {
    plugin_write("pump", pumps[variant], "'requires': ['fuel']");
}

static void assert_pump_works(void) {
    davit_actor carts[] = {spawn("Cart"), spawn("Cart"), spawn("Cart")};
    frames_run(1);
    for (int i = 0; i < LENGTH(carts); i++) {
        assert_value(carts[i], "Tank.litres", 50);
        assert_value(carts[i], "Tank.capacity", 50);
    }
}

static const struct {
    const char *fields, *cause;
} changes[] = {
    {SWAPPED, "the field 'litres' is at byte 4, not 0"},
    {LITRES ", 'leak': {'type': 'f32'}, " CAPACITY, "the field 'capacity' is at byte 8, not 4"},
    {LITRES ", 'capacity': {'type': 'i32'}", "the field 'capacity' is i32, not f32"},
    {LITRES ", 'volume': {'type': 'f32'}", "there is no field 'capacity'"},
    {LITRES, "there is no field 'capacity'"},
};

CHANGE_TEST_EACH(a_plugin_built_with_another_layout_is_refused_by_name,
                 LENGTH(pumps) * LENGTH(changes)) {
    fuel_write(changes[_i / LENGTH(pumps)].fields);
    pump_write(_i % LENGTH(pumps));
    const char *before = snapshot_of(fx.world);

    assert_fails(activate("pump"), DAVIT_SIZE_MISMATCH, changes[_i / LENGTH(pumps)].cause);

    assert_unchanged(fx.world, before);
}

CHANGE_TEST(a_refusal_gives_the_type_the_field_the_cure_and_both_layouts) {
    fuel_write(SWAPPED);
    pump_write(0);

    assert_fails(activate("pump"), DAVIT_SIZE_MISMATCH,
                 "'pump' was built with another layout of fuel:Tank: the field 'litres' is at byte "
                 "4, not 0. Rebuild 'pump' with the present header of 'fuel'. It has {f32 litres "
                 "at 0, f32 capacity at 4} in 8 bytes; the type has {f32 capacity at 0, f32 litres "
                 "at 4} in 8 bytes");
}

CHANGE_TEST_EACH(appended_fields_suit_a_get_and_not_a_tick, LENGTH(pumps)) {
    fuel_write(GROWN);
    pump_write(_i);

    if (_i) {
        assert_fails(activate("pump"), DAVIT_SIZE_MISMATCH, "the field 'leak' is new, so the tick");
        assert_contains(davit_error(fx.world), "would step by 8 bytes, not 12");
    } else {
        assert_ok(activate("pump"));
        assert_pump_works();
    }
}

CHANGE_TEST_EACH(a_reload_that_a_dependant_was_not_rebuilt_for_changes_nothing, 2 * LENGTH(pumps)) {
    fuel_write(AS_BUILT);
    pump_write(_i / 2);
    assert_ok(activate("pump"));
    assert_pump_works();
    const char *before = snapshot_of(fx.world);
    fuel_write(_i % 2 ? SWAPPED : GROWN);

    assert_status(reload("fuel"), _i ? DAVIT_SIZE_MISMATCH : DAVIT_OK);

    if (_i) assert_unchanged(fx.world, before);
    assert_pump_works();
}

CHANGE_TEST(the_version_that_leaves_does_not_hold_a_reload_to_its_layout) {
    fuel_write(AS_BUILT);
    pump_write(1);
    assert_ok(activate("pump"));
    fuel_write(SWAPPED);
    library_write("pump", "puppet");

    assert_ok(reload("fuel"));
}

/* The game as the user. */

typedef struct {
    float litres, capacity;
} tank;

static davit_status expect(davit_scope scope) {
    return DAVIT_EXPECT(scope, tank, "fuel:Tank", NULL, DAVIT_F32(tank, litres, 0),
                        DAVIT_F32(tank, capacity, 0));
}

static void fill(const davit_batch *batch) {
    tank *tanks = batch->columns[0];
    for (uint32_t i = 0; i < batch->count; i++) tanks[i].litres = tanks[i].capacity;
}

static davit_status add_tick(davit_scope scope) {
    return davit_tick_add(
        scope, (davit_tick_desc){.name = "fill", .types = DAVIT_NAMES("Tank"), .run = fill}, NULL);
}

static void fuel_start(void) {
    fuel_write(AS_BUILT);
    assert_ok(activate("fuel"));
}

CHANGE_TEST_EACH(a_reload_that_the_game_was_not_built_for_changes_nothing, 4) {
    fuel_start();
    assert_ok(expect(_i / 2 ? fx.game : fx.world));
    assert_ok(add_tick(fx.world));
    assert_pump_works();
    const char *before = snapshot_of(fx.world);
    fuel_write(_i % 2 ? SWAPPED : GROWN);

    assert_fails(reload("fuel"), DAVIT_SIZE_MISMATCH,
                 "the game was built with another layout of fuel:Tank");

    assert_unchanged(fx.world, before);
    assert_pump_works();
    fuel_write(AS_BUILT);
    assert_ok(reload("fuel"));
    assert_pump_works();
}

CHANGE_TEST_EACH(a_feature_cannot_come_back_with_a_layout_that_the_game_does_not_have, 2) {
    fuel_start();
    assert_ok(expect(fx.world));
    assert_ok(add_tick(fx.world));
    assert_ok(deactivate("fuel"));
    fuel_write(_i ? SWAPPED : GROWN);

    assert_fails(activate("fuel"), DAVIT_SIZE_MISMATCH, "the game was built with another layout");

    assert_active("");
}

static davit_status define_swapped(davit_scope feature) {
    typedef struct {
        float capacity, litres;
    } swapped;
    return DAVIT_COMPONENT(
        feature, swapped, .name = "Tank",
        DAVIT_FIELDS(DAVIT_F32(swapped, capacity, 0), DAVIT_F32(swapped, litres, 0)));
}

CHANGE_TEST_EACH(a_type_that_code_defines_is_held_to_the_game_s_layout_too, 2) {
    fuel_start();
    assert_ok(expect(fx.game));
    puppet_write("fuel", "");
    cue_set("fuel.on_register", define_swapped);
    if (_i) assert_ok(deactivate("fuel"));

    assert_fails(_i ? activate("fuel") : reload("fuel"), DAVIT_SIZE_MISMATCH, "at byte 4, not 0");
}

CHANGE_TEST(a_game_that_only_gets_lets_a_type_grow_and_then_cannot_tick_over_it) {
    fuel_start();
    assert_ok(expect(fx.game));
    fuel_write(GROWN);

    assert_ok(reload("fuel"));

    assert_ok(expect(fx.world));
    assert_fails(add_tick(fx.world), DAVIT_SIZE_MISMATCH, "the tick 'fill' would step by 8 bytes");
}

CHANGE_TEST(the_tick_of_a_game_s_type_holds_a_reload_before_it_has_ever_run) {
    fuel_start();
    assert_ok(expect(fx.game));
    assert_ok(davit_component_define(
        fx.game,
        (davit_component_desc){.name = "Hose", .tick = fill, .tick_with = DAVIT_NAMES("Tank")}));
    fuel_write(GROWN);

    assert_fails(reload("fuel"), DAVIT_SIZE_MISMATCH, "the tick 'Hose' would step");
}

CHANGE_TEST(a_layout_ends_with_the_last_scope_that_stated_it) {
    davit_scope scopes[40];
    fuel_start();
    for (int i = 0; i < LENGTH(scopes); i++) {
        assert_ok(davit_scope_open(fx.world, "user", &scopes[i]));
        assert_ok(expect(scopes[i]));
    }
    size_t bytes = fx.bytes;
    for (int i = 0; i < 10000; i++) assert_ok(expect(scopes[i % LENGTH(scopes)]));
    ck_assert_uint_eq(fx.bytes, bytes);
    fuel_write(SWAPPED);

    for (int i = 1; i < LENGTH(scopes); i++) assert_ok(davit_scope_close(scopes[i]));
    assert_status(reload("fuel"), DAVIT_SIZE_MISMATCH);
    assert_ok(davit_scope_close(scopes[0]));
    assert_ok(reload("fuel"));
}

static davit_status game_expects(davit_scope scope) {
    (void)scope;
    return expect(fx.world);
}

static davit_status game_expects_in_vain(davit_scope scope) {
    assert_ok(expect(fx.world));
    return cue_fail(scope);
}

CHANGE_TEST(a_layout_that_a_failed_change_stated_is_taken_back) {
    fuel_start();
    puppet_write("meddler", "");
    cue_set("meddler.on_activate", game_expects_in_vain);
    assert_fails(activate("meddler"), DAVIT_FAILED, "sabotaged");
    fuel_write(SWAPPED);

    assert_ok(reload("fuel"));
}

CHANGE_TEST(a_layout_that_the_game_states_during_a_reload_holds_that_reload) {
    fuel_write(AS_BUILT);
    puppet_write("meddler", "'requires': ['fuel']");
    assert_ok(activate("meddler"));
    fuel_write(SWAPPED);
    cue_set("meddler.on_activate", game_expects);

    assert_fails(reload("fuel"), DAVIT_SIZE_MISMATCH, "the game was built with another layout");
}

CHANGE_TEST(the_game_s_layout_outlasts_a_load) {
    fuel_write(AS_BUILT);
    experience_write("drive", "'features': ['fuel']");
    assert_ok(switch_to("drive"));
    assert_ok(expect(fx.world));
    const char *path = temp_path("world.save");
    assert_ok(davit_world_save(fx.world, DAVIT_DESC(davit_save_desc, .path = path)));
    assert_ok(davit_world_load(fx.world, DAVIT_DESC(davit_load_desc, .path = path)));
    fuel_write(SWAPPED);

    assert_status(reload("fuel"), DAVIT_SIZE_MISMATCH);
}

CHANGE_TEST(after_loads_a_layout_holds_a_tick_and_ends_with_the_last_scope_that_stated_it) {
    davit_scope scopes[40];
    fuel_write(AS_BUILT);
    experience_write("drive", "'features': ['fuel']");
    assert_ok(switch_to("drive"));
    for (int i = 0; i < LENGTH(scopes); i++) {
        assert_ok(davit_scope_open(fx.world, "user", &scopes[i]));
        assert_ok(expect(scopes[i]));
    }
    assert_ok(add_tick(scopes[0]));
    const char *path = temp_path("world.save");
    assert_ok(davit_world_save(fx.world, DAVIT_DESC(davit_save_desc, .path = path)));
    for (int i = 0; i < 2; i++)
        assert_ok(davit_world_load(fx.world, DAVIT_DESC(davit_load_desc, .path = path)));
    size_t bytes = fx.bytes;
    for (int i = 0; i < 10000; i++) assert_ok(expect(scopes[i % LENGTH(scopes)]));
    ck_assert_uint_eq(fx.bytes, bytes);
    fuel_write(GROWN);

    for (int i = 1; i < LENGTH(scopes); i++) assert_ok(davit_scope_close(scopes[i]));
    assert_fails(reload("fuel"), DAVIT_SIZE_MISMATCH, "the tick 'fill' would step by 8 bytes");
    assert_ok(davit_scope_close(scopes[0]));
    fuel_write(SWAPPED);
    assert_ok(reload("fuel"));
}

CHANGE_TEST(a_load_that_brings_a_layout_that_the_game_does_not_have_changes_nothing) {
    fuel_write(AS_BUILT);
    experience_write("drive", "'features': ['fuel']");
    experience_write("walk", "'features': ['yard']");
    assert_ok(switch_to("drive"));
    assert_ok(expect(fx.world));
    const char *path = temp_path("world.save");
    assert_ok(davit_world_save(fx.world, DAVIT_DESC(davit_save_desc, .path = path)));
    assert_ok(switch_to("walk"));
    const char *before = snapshot_of(fx.world);
    fuel_write(SWAPPED);

    assert_fails(davit_world_load(fx.world, DAVIT_DESC(davit_load_desc, .path = path)),
                 DAVIT_SIZE_MISMATCH, "the game was built with another layout");

    assert_unchanged(fx.world, before);
    assert_fails(switch_to("drive"), DAVIT_SIZE_MISMATCH, "the game was built with another layout");
}

CHANGE_TEST(a_field_that_is_renamed_in_place_still_matches) {
    fuel_start();
    assert_ok(expect(fx.game));
    fuel_write_with(LITRES ", 'volume': {'type': 'f32'}",
                    "'renames': {'Tank.capacity': 'Tank.volume'}");

    assert_ok(reload("fuel"));
    assert_ok(expect(fx.world));
}

CHANGE_TEST(a_size_alone_has_to_be_exact_and_a_bad_layout_is_named) {
    davit_type type, found;
    fuel_start();

    assert_ok(davit_type_expect(fx.world, "Tank", 8, NULL, &type));
    assert_ok(davit_type_find(fx.world, "Tank", 8, &found));
    assert_that(type.id == found.id);
    assert_ok(davit_type_expect(fx.world, "Tank", 0, NULL, NULL));
    assert_fails(davit_type_expect(fx.world, "Tank", 4, NULL, &type), DAVIT_SIZE_MISMATCH,
                 "the struct has 8 bytes, not 4");
    assert_that(!type.id);
    assert_fails(DAVIT_EXPECT(fx.world, tank[2], "Tank", NULL, DAVIT_F32(tank, litres, 0)),
                 DAVIT_SIZE_MISMATCH, "the struct has 8 bytes, not 16");
    assert_fails(DAVIT_EXPECT(fx.world, float, "Tank", NULL, DAVIT_F32(tank, capacity, 0)),
                 DAVIT_INVALID,
                 "the layout given for fuel:Tank: field 'capacity': it lies outside");
    assert_fails(DAVIT_EXPECT(fx.world, tank, "Tank", NULL, DAVIT_F64(tank, litres, 0)),
                 DAVIT_SIZE_MISMATCH, "the member has 4 bytes, but f64 takes 8");
    assert_status(davit_type_expect(fx.world, "Tank", SIZE_MAX, NULL, NULL), DAVIT_LIMIT);
    assert_status(davit_type_expect(fx.world, "Tnak", 8, NULL, NULL), DAVIT_UNKNOWN_NAME);
}

CHANGE_TEST(a_long_layout_is_cut_short_in_a_message) {
    const char *fields = SWAPPED;
    for (int i = 0; i < 100; i++) fields = text_of("%s, 'extra%d': {'type': 'f32'}", fields, i);
    fuel_write(fields);
    assert_ok(activate("fuel"));

    assert_fails(expect(fx.world), DAVIT_SIZE_MISMATCH, ", ...} in 408 bytes");
}

/* The tanks start full, since a failed change does not take back the pump's raw writes. */
static void pump_arrange(void) {
    fuel_write("'litres': {'type': 'f32', 'default': 50}, " CAPACITY);
    assert_ok(activate("fuel"));
    pump_write(0);
    for (int i = 0; i < 14; i++) spawn("Cart");
}

static davit_status pump_activate(void) {
    return activate("pump");
}

TEST_EACH(stating_a_layout_survives_any_allocation_failing, 2) {
    exhaust(pump_arrange, pump_activate, _i);
}

CHANGE_TEST_EACH(check_finds_what_on_register_states, 3) {
    fuel_write(_i ? GROWN : SWAPPED);
    pump_write(_i ? 2 + _i : 1);

    struct outcome outcome = RUN(DAVIT_TEST_PROGRAM, "check", temp_folder());

    assert_exit(outcome, 1);
    assert_contains(outcome.err, "'pump' was built with another layout of fuel:Tank");
    assert_contains(outcome.err, "[size_mismatch]");
}
