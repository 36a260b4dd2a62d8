/* Ways in which a failed change once showed, each as small as it goes. */
#include "yard.h"

static void (*hook)(davit_scope feature);
static davit_actor cart;

static davit_status hook_then_fail(davit_scope feature) {
    hook(feature);
    return davit_fail(feature, "as planned");
}

static davit_status hook_then_succeed(davit_scope feature) {
    hook(feature);
    return DAVIT_OK;
}

static void change_ask(void (*run)(davit_scope feature), bool fails) {
    hook = run;
    feature_add(fails ? "{'name': 'failing'}" : "{'name': 'sound'}",
                PLUGIN(.on_activate = fails ? hook_then_fail : hook_then_succeed));
    assert_ok(davit_feature_activate(fx.world, fails ? "failing" : "sound"));
}

static void change_fail(void (*run)(davit_scope feature)) {
    change_ask(run, true);
    assert_fails(davit_host_settle(fx.host, FRAME_DT), DAVIT_FAILED, "as planned");
}

static void define_and_use(davit_scope feature) {
    assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = "Horn", .tick = record_tick,
                              .user = "horn"));
    assert_ok(davit_class_define(
        fx.game,
        (davit_class_desc){.name = "Van", .components = DAVIT_VALUES(COMPONENT("Horn", NULL))}));
    assert_ok(davit_action_define(fx.game, (davit_action_desc){.name = "honk"}));
    SPAWN(feature, "Van", "van");
}

YARD_TEST(what_a_failed_change_defined_for_the_game_can_be_defined_again) {
    change_fail(define_and_use);
    assert_status(davit_class_find(fx.game, "Van", &(davit_class){0}), DAVIT_UNKNOWN_NAME);
    frames_run(1);
    change_ask(define_and_use, false);
    assert_ok(davit_host_settle(fx.host, FRAME_DT));
    frames_run(1);
    assert_recorded("horn:van");
}

static void cancel(davit_scope feature) {
    assert_ok(davit_experience_cancel(feature));
}

YARD_TEST_EACH(a_switch_that_waits_is_cancelled_by_the_commit_alone, 2) {
    change_ask(cancel, _i);
    assert_ok(davit_experience_switch(fx.world, file_write("day.json", "{}")));
    assert_status(davit_host_settle(fx.host, FRAME_DT), _i ? DAVIT_FAILED : DAVIT_OK);
    davit_experience_info info;
    assert_ok(davit_experience_describe(fx.world, &info));
    ck_assert_int_eq(info.state, _i ? DAVIT_EXPERIENCE_LOADED : DAVIT_EXPERIENCE_UNLOADED);
}

static davit_scope scope_for_cart(void) {
    davit_scope scope;
    assert_ok(davit_actor_scope(fx.world, cart, &scope));
    return scope;
}

static void ask_for_scope(UNUSED davit_scope feature) {
    scope_for_cart();
}

YARD_TEST(an_actor_scope_that_a_failed_change_asked_for_keeps_no_place) {
    cart = spawn("Cart", "cart");
    davit_scope other = feature_named("other", "");
    change_fail(ask_for_scope);
    assert_ok(davit_actor_scope(other, cart, &other));
    undo_named(other, "first");
    undo_named(scope_for_cart(), "second");
    destroy(cart);
    assert_recorded("second first");
}

static davit_status state_again(davit_scope attachment, davit_actor actor, UNUSED void *user) {
    return davit_fact_state(attachment, actor, "burning", NULL);
}

static void set_on_fire(davit_scope feature) {
    state(feature, cart, "burning");
}

static void set_on_fire_for_the_game(UNUSED davit_scope feature) {
    set_on_fire(fx.world);
}

YARD_TEST_EACH(an_attachment_cannot_keep_up_the_fact_that_a_failed_change_stated, 2) {
    cart = spawn("Cart", "cart");
    HANDLER(fx.world, "fire", .class_name = "Cart", .when = DAVIT_NAMES("burning"),
            .attach = state_again);
    change_fail(_i ? set_on_fire : set_on_fire_for_the_game);
    assert_that(!davit_fact_holds(fx.world, cart, "burning"));
}

static davit_status request_again(davit_scope attachment, davit_actor actor, UNUSED void *user) {
    return davit_component_request(attachment, (davit_request_desc){.actor = actor, .type = "Lamp"},
                                   NULL);
}

static void request_lamp(UNUSED davit_scope feature) {
    REQUEST(fx.world, .class_name = "Cart", .type = "Lamp");
}

YARD_TEST(an_attachment_cannot_keep_up_the_component_that_a_failed_change_brought) {
    cart = spawn("Cart", "cart");
    HANDLER(fx.world, "keeper", .class_name = "Cart", .needs = DAVIT_NAMES("Lamp"),
            .attach = request_again);
    change_fail(request_lamp);
    assert_that(!has(cart, "Lamp"));
}

YARD_TEST(components_start_in_the_order_of_their_rows_whatever_stage_each_is_at) {
    SPAWN(fx.world, "Cart", "deferred", .flags = DAVIT_SPAWN_DEFERRED);
    spawn("Cart", "playing");
    REQUEST(fx.world, .class_name = "Cart", .type = "Lamp");
    assert_recorded("+Lamp:deferred +Lamp:playing");
}

static void record_step(const davit_lifecycle *event) {
    record("%s", name_of(event->actor));
}

YARD_TEST(components_end_in_the_order_of_their_rows_whatever_stage_each_is_at) {
    assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = "Horn", .end_play = record_step,
                              .destroyed = record_step));
    SPAWN(fx.world, "Cart", "deferred", .flags = DAVIT_SPAWN_DEFERRED);
    spawn("Cart", "playing");
    assert_ok(
        davit_request_release(fx.world, REQUEST(fx.world, .class_name = "Cart", .type = "Horn")));
    assert_recorded("deferred playing playing");
}

YARD_TEST(a_component_that_reroots_does_not_start_before_its_actor_when_a_delay_on_it_ends) {
    assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = "Turret",
                              .flags = DAVIT_COMPONENT_REROOTS, .begin_play = record_step));
    REQUEST(fx.world, .class_name = "Cart", .type = "Turret");
    davit_entry on_cart;
    davit_entry on_turret;
    cart = SPAWN(fx.world, "Cart", "cart", .flags = DAVIT_SPAWN_DEFERRED);
    assert_ok(davit_actor_delay(fx.world, cart, &on_cart));
    assert_ok(davit_actor_finish(fx.world, cart));
    assert_ok(davit_actor_delay(
        fx.world, davit_component_actor(fx.world, cart, type_named("Turret")), &on_turret));
    assert_ok(davit_entry_release(fx.world, on_turret));
    assert_recorded("");
    assert_ok(davit_entry_release(fx.world, on_cart));
    ck_assert_str_ne(record_text(), "");
}

static void switch_off(const davit_lifecycle *event) {
    assert_ok(davit_component_activate(event->scope, event->actor, type_named("Horn"), false));
}

YARD_TEST(a_requested_component_that_switches_itself_off_as_it_begins_play_stays_off) {
    assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = "Horn", .activated = record_step,
                              .begin_play = switch_off));
    spawn("Cart", "first");
    spawn("Cart", "second");
    REQUEST(fx.world, .class_name = "Cart", .type = "Horn");
    assert_recorded("first second");
}

static davit_scope outranking;

static void give_up_and_run_out(UNUSED const davit_lifecycle *event) {
    if (!davit_scope_is_open(outranking)) return;
    assert_ok(davit_scope_close(outranking));
    memory_refuse(&fx, 1, true);
}

YARD_TEST(a_component_is_made_again_if_memory_ran_out_for_a_request_that_had_ended) {
    assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = "Turret",
                              .flags = DAVIT_COMPONENT_REROOTS, .destroyed = give_up_and_run_out,
                              AMOUNT_FIELD("value", 1)));
    cart = spawn("Cart", "cart");
    spawn("Cart", "other");
    REQUEST(fx.world, .class_name = "Cart", .type = "Turret");
    outranking = scope_in(fx.world);
    davit_request_desc desc = {
        .class_name = "Cart", .type = "Turret", .values = NUMBER("value", 2), .priority = 1};

    assert_status(davit_component_request(outranking, desc, NULL), DAVIT_NO_MEMORY);
    memory_allow(&fx);
    frames_run(1);

    assert_that(has(cart, "Turret") && number_of(cart, "Turret.value") == 1);
}
