/* Batches with holes, and the loop over them. */
#include "crowd.h"

#include <davit/save.h>

enum { MANY = 2500, PAGES_OF_MANY = 9 };

static struct {
    davit_actor actors[MANY];
    int count, batches, with_holes;
    davit_type type;
    size_t stride;
} seen;

static void watch(const davit_batch *batch) {
    uint32_t lowest = UINT32_MAX, highest = 0, count = 0;
    DAVIT_BATCH_EACH(i, batch) {
        void *component = (char *)batch->columns[0] + i * seen.stride;
        assert_that(component == davit_component_get(batch->scope, batch->actors[i], seen.type));
        seen.actors[seen.count++] = batch->actors[i];
        if (!count++) lowest = i;
        highest = i;
    }
    assert_that(lowest == 0 && highest == batch->count - 1);
    assert_that(!batch->mask == (count == batch->count));
    seen.batches++;
    seen.with_holes += batch->mask != NULL;
}

static void assert_crowd_was_seen(int count) {
    int at = 0;
    for (int i = 0; i < count; i++) {
        if (crowd[i].id) assert_same(seen.actors[at++], crowd[i]);
    }
    ck_assert_int_eq(seen.count, at);
}

static void watch_fuel(uint64_t flags) {
    seen.type = type_named("Fuel");
    seen.stride = sizeof(struct amount);
    TICK(.types = DAVIT_NAMES("Fuel"), .run = watch, .flags = flags);
}

static const int percents[] = {0, 1, 10, 50, 98, 100};

YARD_TEST_EACH(a_masked_tick_gets_each_actor_once_in_a_batch_for_each_page, LENGTH(percents)) {
    crowd_spawn("Cart", MANY);
    crowd_thin(MANY, percents[_i]);
    watch_fuel(DAVIT_TICK_MASKED);

    frames_run(1);

    assert_crowd_was_seen(MANY);
    ck_assert_int_le(seen.batches, PAGES_OF_MANY);
}

YARD_TEST(the_loop_suits_a_tick_that_is_not_masked_which_gets_no_holes) {
    crowd_spawn("Cart", MANY);
    crowd_thin(MANY, 2);
    watch_fuel(0);

    frames_run(1);

    assert_crowd_was_seen(MANY);
    ck_assert_int_eq(seen.with_holes, 0);
}

YARD_TEST(components_that_are_switched_off_are_holes_too) {
    crowd_spawn("Cart", 200);
    for (int i = 0; i < 200; i += 3) {
        assert_ok(davit_component_activate(fx.world, crowd[i], type_named("Fuel"), false));
        crowd[i] = DAVIT_NO_ACTOR;
    }
    watch_fuel(DAVIT_TICK_MASKED);

    frames_run(1);

    assert_crowd_was_seen(200);
}

/* The first is stored whole, and the others in slices of 119, 26 and 1 rows. */
static const uint32_t sizes[] = {4, 1100, 5000, 40000};

YARD_TEST_EACH(a_types_own_tick_can_be_masked_whatever_its_size, LENGTH(sizes)) {
    enum { COUNT = 600 };
    davit_component_desc desc = {
        .struct_size = sizes[_i], .name = "Load", .tick = watch, .tick_flags = DAVIT_TICK_MASKED};
    assert_ok(davit_component_define(fx.game, desc));
    seen.type = type_named("Load");
    seen.stride = sizes[_i];
    crowd_spawn("Crate", COUNT);
    crowd_thin(COUNT, 30);
    REQUEST(fx.world, .class_name = "Crate", .type = "Load");

    frames_run(1);

    assert_crowd_was_seen(COUNT);
    assert_that((seen.with_holes > 0) == (_i < LENGTH(sizes) - 1));
}

TEST(break_and_continue_work_across_the_words_of_a_mask) {
    const uint64_t mask[] = {1 | UINT64_C(1) << 63, 0, 7, 1};
    const davit_batch batch = {.count = 193, .mask = mask};

    DAVIT_BATCH_EACH(i, &batch) {
        if (i == 63) continue;
        if (i == 130) break;
        record("%u", i);
    }
    DAVIT_BATCH_EACH(i, &batch) {
        DAVIT_BATCH_EACH(j, &batch) {
            if (j == 63) break;
            record("%u:%u", i, j);
        }
        if (i == 63) break;
    }
    DAVIT_BATCH_EACH(i, &(davit_batch){0}) record("none");

    assert_recorded("0 128 129 0:0 63:0");
}

static void destroy_the_last(const davit_batch *batch) {
    if (!seen.batches) destroy(crowd[99]);
    crowd[99] = DAVIT_NO_ACTOR;
    watch(batch);
}

YARD_TEST(an_actor_that_an_earlier_batch_destroyed_is_left_out) {
    crowd_spawn("Cart", 100);
    seen.type = type_named("Fuel");
    seen.stride = sizeof(struct amount);
    TICK(.types = DAVIT_NAMES("Fuel"), .run = destroy_the_last, .flags = DAVIT_TICK_MASKED);

    frames_run(1);

    assert_crowd_was_seen(100);
}

YARD_TEST(the_games_tick_keeps_its_flags_over_a_load) {
    crowd_spawn("Cart", 100);
    int left = crowd_thin(100, 50);
    watch_fuel(DAVIT_TICK_MASKED);
    const char *path = temp_path("game.save");
    assert_ok(davit_world_save(fx.world, DAVIT_DESC(davit_save_desc, .path = path)));
    assert_ok(davit_world_load(fx.world, DAVIT_DESC(davit_load_desc, .path = path)));

    frames_run(1);

    ck_assert_int_eq(seen.count, left);
    ck_assert_int_gt(seen.with_holes, 0);
}

YARD_TEST(flags_that_make_no_sense_are_refused) {
    davit_tick_desc desc = {.run = record_tick, .flags = DAVIT_TICK_PARALLEL};
    assert_fails(davit_tick_add(fx.world, desc, NULL), DAVIT_INVALID, "types can be parallel");
    desc.flags = DAVIT_TICK_MASKED;
    assert_fails(davit_tick_add(fx.world, desc, NULL), DAVIT_INVALID, "types can be masked");
    desc.types = DAVIT_NAMES("Fuel");
    desc.flags = UINT64_C(1) << 32 | DAVIT_TICK_MASKED;
    assert_fails(davit_tick_add(fx.world, desc, NULL), DAVIT_INVALID, "no tick flag 0x100000000");
    assert_fails(DAVIT_COMPONENT(fx.game, int, .name = "Odd", .tick = record_tick, .tick_flags = 4),
                 DAVIT_INVALID, "component type 'Odd': there is no tick flag 0x4");
}
