/* Tables start small, and their rows neither move nor change their order as they grow. */
#include "yard.h"

enum { KIB = 1024, MIB = 1024 * KIB, CLASSES = 200, ACTOR_SIZE = 640, CROWD = 3000 };
static davit_actor actors[CROWD];

static void define_sized(const char *name, size_t size, void (*tick)(const davit_batch *batch)) {
    assert_ok(davit_component_define(fx.game, (davit_component_desc){.name = name,
                                                                     .struct_size = (uint32_t)size,
                                                                     .tick = tick,
                                                                     AMOUNT_FIELD("value", 1)}));
}

static void give_all_actors(int parts) {
    for (int i = 0; i < parts; i++) {
        define_sized(text_of("Part%d", i), ACTOR_SIZE / (size_t)parts, NULL);
        REQUEST(fx.world, .class_name = "Actor", .type = text_of("Part%d", i));
    }
}

static void spawn_all(int count, const char *class_name) {
    for (int i = 0; i < count; i++) actors[i] = spawn(class_name, NULL);
}

YARD_TEST_EACH(two_hundred_classes_with_an_actor_each_take_under_two_mib, 2) {
    give_all_actors(_i ? 10 : 1);
    size_t before = fx.bytes;

    davit_actor owner = DAVIT_NO_ACTOR;
    for (int i = 0; i < CLASSES; i++) {
        const char *name = text_of("Kind%d", i);
        assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = name}));
        owner = SPAWN(fx.world, name, "one", .owner = owner);
        assert_ok(davit_tag_add(fx.world, owner, "rare", NULL));
        davit_override_desc doubled = {
            .actor = owner, .field = field_named("Part0.value"), .value = davit_value_f64(NULL, 2)};
        assert_ok(davit_override_add(fx.world, doubled, NULL));
    }
    frames_run(1);

    ck_assert_uint_lt(fx.bytes - before, (size_t)2 * MIB);
}

YARD_TEST_EACH(one_component_of_64_kib_takes_under_256_however_many_actors_lack_it, 3) {
    int count = (int[]){1, 100, CROWD}[_i];
    define_sized("Grid", (size_t)64 * KIB, NULL);
    spawn_all(count, "Crate");
    size_t before = fx.bytes;

    REQUEST(fx.world, .actor = actors[count / 2], .type = "Grid");

    ck_assert_uint_lt(fx.bytes - before, (size_t)256 * KIB);
    ck_assert_double_eq(number_of(actors[count / 2], "Grid.value"), 1);
}

YARD_TEST_EACH(a_large_component_and_its_definitions_take_under_224_kib, 4) {
    spawn_all(CROWD, "Crate");
    size_t before = fx.bytes;

    define_sized("Grid", (size_t)(_i / 2 ? 63 : 64) * KIB, NULL);
    if (_i % 2) {
        REQUEST(fx.world, .actor = actors[CROWD - 1], .type = "Grid", .values = NUMBER("value", 2));
    } else {
        davit_class_desc map = {.name = "Map", .components = DAVIT_VALUES(COMPONENT("Grid", NULL))};
        assert_ok(davit_class_define(fx.game, map));
        spawn("Map", NULL);
    }

    ck_assert_uint_lt(fx.bytes - before, (size_t)224 * KIB);
}

YARD_TEST(memory_grows_in_step_with_the_actors_of_a_class) {
    give_all_actors(10);
    size_t before = fx.bytes;

    for (size_t count = 1; count <= CROWD; count++) {
        spawn("Crate", NULL);
        ck_assert_uint_lt(fx.bytes - before, (size_t)32 * KIB + 5 * count * ACTOR_SIZE);
    }
}

static int ticked, batches;

static void expect_in_order(const davit_batch *batch) {
    davit_type type = type_named("Load");
    size_t size = 0;
    if (batch->count > 1)
        size = (size_t)((char *)davit_component_get(batch->scope, batch->actors[1], type) -
                        (char *)batch->columns[0]);
    for (uint32_t i = 0; i < batch->count; i++, ticked++) {
        const struct amount *load = (void *)((char *)batch->columns[0] + i * size);
        assert_that(davit_actor_equal(batch->actors[i], actors[ticked]) && load->value == ticked);
    }
    batches++;
}

YARD_TEST_EACH(components_stay_where_they_are_and_tick_in_long_runs_in_order, 2) {
    static void *places[CROWD];
    define_sized("Load", _i ? 4 * KIB : sizeof(struct amount), expect_in_order);
    REQUEST(fx.world, .class_name = "Crate", .type = "Load");
    for (int i = 0; i < CROWD; i++) {
        actors[i] = spawn("Crate", NULL);
        places[i] = davit_component_get(fx.world, actors[i], type_named("Load"));
        ((struct amount *)places[i])->value = i;
    }
    ticked = batches = 0;

    frames_run(1);

    ck_assert_int_eq(ticked, CROWD);
    ck_assert_int_le(batches, _i ? CROWD / 30 : 9);
    for (int i = 0; i < CROWD; i++)
        assert_that(davit_component_get(fx.world, actors[i], type_named("Load")) == places[i]);
}

YARD_TEST(a_large_component_is_added_whole_or_not_at_all_whichever_allocation_fails) {
    define_sized("Grid", (size_t)64 * KIB, NULL);
    spawn_all(10, "Crate");
    davit_request_desc desc = {.class_name = "Crate", .type = "Grid"};

    for (size_t nth = 1;; nth++) {
        memory_refuse(&fx, nth, false);
        davit_status status = davit_component_request(fx.world, desc, NULL);
        memory_allow(&fx);
        frames_run(1);
        for (int i = 0; i < 10; i++) assert_that(has(actors[i], "Grid") == !status);
        if (!status) break;
    }
}

YARD_TEST(a_class_loses_a_component_oldest_row_first) {
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
    for (int i = 0; i < LENGTH(names); i++) spawn("Crate", names[i]);
    davit_request lamps = REQUEST(fx.world, .class_name = "Crate", .type = "Lamp");
    record_clear();

    assert_ok(davit_request_release(fx.world, lamps));

    assert_recorded(
        "-Lamp:a -Lamp:b -Lamp:c -Lamp:d -Lamp:e -Lamp:f -Lamp:g -Lamp:h -Lamp:i -Lamp:j");
}

static void spawn_once(UNUSED davit_scope scope, const davit_event *event, UNUSED void *user) {
    if (!davit_text_equal(event->text, "extension_added")) return;
    record("%s", name_of(event->actor));
    if (davit_actor_equal(event->actor, actors[0])) spawn("Crate", "late");
}

YARD_TEST(a_new_handler_does_not_greet_an_actor_that_it_spawns_into_a_later_page) {
    for (int i = 0; i < 4; i++) actors[i] = spawn("Crate", "early");

    HANDLER(fx.world, "h", .class_name = "Crate", .event = spawn_once);

    ck_assert_int_eq(record_count("early"), 4);
    ck_assert_int_eq(record_count("late"), 0);
}

YARD_TEST(a_handle_from_a_larger_page_finds_nothing_in_the_page_that_took_its_number) {
    spawn_all(CROWD, "Cart");
    for (int i = 0; i < CROWD; i++) destroy(actors[i]);
    frames_run(1);
    for (int i = 0; i < 10; i++) assert_that(has(spawn("Truck", NULL), "Fuel"));

    for (int i = 0; i < CROWD; i++) assert_that(!alive(actors[i]) && !has(actors[i], "Fuel"));
}
