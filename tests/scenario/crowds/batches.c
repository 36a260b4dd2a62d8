/* Lifecycle callbacks that take many components at a time. */
#include "crowd.h"

static int calls, playing;
static void (*meddle)(const davit_lifecycle *event);

/* A component's value says whether it is between its begin_play and its end_play. */
static void turn(const davit_lifecycle *event, int to) {
    struct amount *amounts = event->component;
    void (*once)(const davit_lifecycle *) = meddle;
    meddle = NULL;
    calls++;
    assert_that(event->count > 0 && davit_actor_equal(event->actors[0], event->actor));
    assert_that(event->scope.id == fx.world.id);
    if (once) once(event);
    for (size_t i = 0; i < event->count; i++) {
        assert_that(davit_component_get(event->scope, event->actors[i], type_named("Light")) ==
                    &amounts[i]);
        assert_that((amounts[i].value == -1) != to);
        amounts[i].value = to ? -1 : 0;
        playing += to ? 1 : -1;
    }
}

static void turn_on(const davit_lifecycle *event) {
    turn(event, 1);
}

static void turn_off(const davit_lifecycle *event) {
    turn(event, 0);
}

static void light_define(void) {
    assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = "Light",
                              .flags = DAVIT_COMPONENT_BATCHED, .begin_play = turn_on,
                              .end_play = turn_off, AMOUNT_FIELD("value", 1)));
}

YARD_TEST(a_class_gains_and_loses_a_component_in_runs_and_one_actor_alone) {
    light_define();
    const davit_actor *carts = spawn_crowd(fx.world, "Cart", CROWD);
    destroy(carts[1500]);

    davit_request request = REQUEST(fx.world, .class_name = "Cart", .type = "Light");
    ck_assert_int_eq(playing, CROWD - 1);
    ck_assert_int_eq(calls, 10); /* nine pages, and one hole */
    for (int i = 0; i < 3; i++) destroy(spawn("Cart", "late"));
    ck_assert_int_eq(calls, 16);
    assert_ok(davit_request_release(fx.world, request));

    ck_assert_int_eq(playing, 0);
    ck_assert_int_eq(calls, 26);
}

static void destroy_the_last(const davit_lifecycle *event) {
    destroy(event->actors[event->count - 1]);
    assert_that(!alive(event->actors[event->count - 1]));
}

static void outrank_the_last(const davit_lifecycle *event) {
    REQUEST(fx.world, .actor = event->actors[event->count - 1], .type = "Light",
            .values = NUMBER("value", 5));
}

static void spawn_another(UNUSED const davit_lifecycle *event) {
    spawn("Cart", "another");
}

static void unlock_the_world(UNUSED const davit_lifecycle *event) {
    assert_fails(davit_world_unlock(fx.world), DAVIT_WRONG_STAGE, "not locked");
}

static void (*const meddlers[])(const davit_lifecycle *) = {destroy_the_last, outrank_the_last,
                                                            spawn_another, unlock_the_world};

YARD_TEST_EACH(whatever_a_batch_does_each_component_starts_once_and_then_ends_once,
               2 * LENGTH(meddlers)) {
    static const int left_by_start[] = {2, 3, 4, 3}, left_by_end[] = {0, 1, 0, 0};
    bool at_the_end = _i % 2;
    light_define();
    spawn_crowd(fx.world, "Cart", 3);

    meddle = at_the_end ? NULL : meddlers[_i / 2];
    davit_request request = REQUEST(fx.world, .class_name = "Cart", .type = "Light");
    meddle = at_the_end ? meddlers[_i / 2] : NULL;
    if (at_the_end) assert_ok(davit_request_release(fx.world, request));

    ck_assert_int_eq(playing, (at_the_end ? left_by_end : left_by_start)[_i / 2]);
    ck_assert_int_eq(count_with("Light"), playing);
}

static davit_status expect_built(UNUSED davit_scope attachment, davit_actor actor,
                                 UNUSED void *user) {
    record("%g", number_of(actor, "Light.value"));
    return DAVIT_OK;
}

static void add_a_handler(UNUSED const davit_lifecycle *event) {
    assert_ok(davit_handler_add(fx.world,
                                (davit_handler_desc){.class_name = "Cart",
                                                     .needs = DAVIT_NAMES("Light"),
                                                     .attach = expect_built},
                                NULL));
}

YARD_TEST(a_handler_that_a_batch_adds_waits_until_the_batch_has_constructed_them_all) {
    assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = "Light",
                              .flags = DAVIT_COMPONENT_BATCHED, .registered = turn_on,
                              AMOUNT_FIELD("value", 1)));
    spawn_crowd(fx.world, "Cart", 3);

    meddle = add_a_handler;
    REQUEST(fx.world, .class_name = "Cart", .type = "Light");

    assert_recorded("-1 -1 -1");
}
