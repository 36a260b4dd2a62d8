/* Callers that were compiled against shorter or longer structs than today's. */
#include "yard.h"

#include <stdlib.h>
#include <string.h>

/* A desc that ends before `member`, on the heap, where a sanitizer sees a read past its end. */
#define OLDER(T, member, ...) ((T *)shortened(&(T){__VA_ARGS__}, offsetof(T, member)))

static void *shortened(const void *desc, uint32_t size) {
    void *copy = memcpy(test_keep(malloc(size)), desc, size);
    return memcpy(copy, &size, sizeof size);
}

static void record_run(const davit_batch *batch) {
    record("tick:%s", batch->user ? "user" : "default");
}

static void record_fire(UNUSED davit_scope scope, void *user) {
    record("timer:%s", user ? "user" : "default");
}

YARD_TEST(what_an_older_definition_lacks_takes_its_default) {
    const davit_table *table = fx.game.table;
    davit_actor rig;

    assert_ok(table->component_define(
        fx.game, OLDER(davit_component_desc, flags, .name = "Motor", .struct_size = 4)));
    assert_ok(table->class_define(fx.game, OLDER(davit_class_desc, extends, .name = "Rig")));
    assert_ok(table->component_request(
        fx.world, OLDER(davit_request_desc, values, .class_name = "Rig", .type = "Motor"), NULL));
    assert_ok(table->actor_spawn(fx.world, OLDER(davit_spawn_desc, owner, .of = class_named("Rig")),
                                 &rig));

    assert_that(has(rig, "Motor") && davit_actor_is_a(fx.world, rig, class_named("Actor")));
}

YARD_TEST(what_an_older_desc_lacks_takes_its_default) {
    const davit_table *table = fx.world.table;
    davit_actor cart = spawn("Cart", "a");
    size_t count = 0;

    assert_ok(
        table->timer_start(fx.world, OLDER(davit_timer_desc, user, .fire = record_fire), NULL));
    assert_ok(table->tick_add(fx.world, OLDER(davit_tick_desc, user, .run = record_run), NULL));
    assert_ok(table->override_add(fx.world,
                                  OLDER(davit_override_desc, priority, .actor = cart,
                                        .field = field_named("Fuel.litres"),
                                        .value = davit_value_f64(NULL, 3)),
                                  NULL));
    assert_ok(table->actor_query(fx.world, OLDER(davit_query_desc, of, 0), NULL, 0, &count));
    frames_run(1);

    assert_recorded("timer:default tick:default");
    assert_that(count == 1 && number_of(cart, "Fuel.litres") == 3);
}

TEST(a_host_and_a_world_are_made_from_older_descs) {
    davit_host *host;
    davit_scope world;

    assert_ok(davit_host_create(OLDER(davit_host_desc, user, .max_actors = 1), &host));
    assert_ok(
        davit_world_create(host, OLDER(davit_world_desc, name, .role = DAVIT_SERVER), &world));

    davit_world_info info;
    assert_ok(davit_world_describe(world, &info));
    assert_that(info.role == DAVIT_SERVER && !strcmp(info.name, "main"));
    assert_ok(davit_host_destroy(host));
}

WORLD_TEST(an_older_info_is_filled_only_as_far_as_it_goes) {
    davit_world_info *info = OLDER(davit_world_info, flags, 0);

    assert_ok(fx.world.table->world_describe(fx.world, info));

    ck_assert_str_eq(info->name, "main");
    ck_assert_uint_eq(info->size, offsetof(davit_world_info, flags));
}

YARD_TEST(a_list_of_fields_is_read_with_the_stride_that_it_was_built_with) {
    struct newer {
        davit_field_desc known;
        uint64_t added;
    } fields[3] = {{DAVIT_F32(davit_vec2, x, 1), 0}, {DAVIT_F32(davit_vec2, y, 2), 0}};
    fields[0].known.size = fields[1].known.size = sizeof(struct newer);

    assert_ok(DAVIT_COMPONENT(fx.game, davit_vec2, .name = "Place", .fields = &fields[0].known));

    REQUEST(fx.world, .class_name = "Cart", .type = "Place");
    ck_assert_double_eq(number_of(spawn("Cart", "a"), "Place.y"), 2);
}
