/* Filters through reloads, failed changes and loads. */
#include "saving.h"

static void record_filter(davit_scope scope, const davit_event *event, davit_event_editor *editor,
                          void *label) {
    (void)scope, (void)event, (void)editor;
    record("%s", (const char *)label);
}

static davit_status filter(davit_scope scope, davit_actor actor, void *label) {
    davit_filter_desc desc = {.event = "hit",
                              .actor = actor,
                              .class_name = actor.id ? NULL : "Cart",
                              .run = record_filter,
                              .user = label};
    return davit_event_filter(scope, desc, NULL);
}

static void assert_hit_meets(davit_actor actor, const char *filters) {
    record_clear();
    assert_ok(davit_event_emit(fx.world, actor, davit_name_intern(fx.world, "hit"), NULL));
    assert_recorded(filters);
}

static char *version = "old";
static bool uses_handler;

static davit_status start_plates(davit_scope feature) {
    davit_handler_desc handler = {.class_name = "Cart", .attach = filter, .user = version};
    return uses_handler ? davit_handler_add(feature, handler, NULL)
                        : filter(feature, DAVIT_NO_ACTOR, version);
}

static davit_actor plates_start(void) {
    puppet_write("plates", "'requires': ['yard'], 'actions': [" STEP("first") "," STEP("last") "]");
    cue_set("plates.on_activate", start_plates);
    assert_ok(activate("plates"));
    version = "new";
    return spawn("Cart");
}

static void go_on(void) {
    assert_ok(davit_pause_resume(fx.game, cue_paused));
    assert_ok(davit_host_update(fx.host));
}

/* Bit 0: the filter is in an attachment. Bit 1: the reload fails. */
CHANGE_TEST_EACH(one_version_filters_at_each_moment_of_a_reload, 4) {
    const char *winner = _i & 2 ? "old" : "new";
    uses_handler = _i & 1;
    davit_actor cart = plates_start();
    cue_set("first.activating", cue_pause);
    cue_set("last.activating", _i & 2 ? cue_fail : NULL);
    cue_set("first.deactivating", cue_pause);

    assert_ok(davit_feature_reload(fx.world, "plates"));
    assert_ok(davit_host_update(fx.host));
    assert_hit_meets(cart, "old");
    go_on();
    assert_that(davit_host_is_busy(fx.host)); /* the version that lost is leaving */
    assert_hit_meets(cart, winner);
    cue_set("first.deactivating", NULL);
    go_on();
    assert_that(!davit_host_is_busy(fx.host));
    assert_hit_meets(cart, winner);

    version = "third";
    assert_ok(davit_feature_reload(fx.world, "plates"));
    assert_ok(davit_host_update(fx.host));
    assert_hit_meets(cart, winner);
    go_on();
}

static davit_status hit_a_new_cart(davit_scope scope) {
    assert_hit_meets(spawn_in(scope, "Cart"), "new");
    return DAVIT_OK;
}

CHANGE_TEST(the_new_version_filters_for_an_actor_that_the_old_one_never_had) {
    uses_handler = true;
    plates_start();
    cue_set("last.activating", hit_a_new_cart);

    assert_ok(reload("plates"));
}

static davit_entry older;

static davit_status meddle_and_fail(davit_scope scope) {
    DAVIT_TRY(filter(scope, DAVIT_NO_ACTOR, "own"));
    DAVIT_TRY(filter(fx.world, first_of("Cart"), "games"));
    DAVIT_TRY(davit_entry_release(fx.world, older));
    assert_hit_meets(first_of("Cart"), "games older own");
    return cue_fail(scope);
}

static void add_older(void) {
    davit_filter_desc desc = {
        .event = "hit", .class_name = "Cart", .run = record_filter, .user = "older"};
    assert_ok(davit_event_filter(fx.world, desc, &older));
}

CHANGE_TEST(a_failed_change_leaves_the_filters_as_they_were) {
    assert_ok(activate("yard"));
    davit_actor cart = spawn("Cart");
    add_older();
    puppet_write("plates", "'requires': ['yard']");
    cue_set("plates.on_activate", meddle_and_fail);

    assert_status(activate("plates"), DAVIT_FAILED);

    assert_hit_meets(cart, "older");
}

CHANGE_TEST(the_game_keeps_its_filter_and_the_handle_over_a_load) {
    assert_ok(activate("yard"));
    name_actor("cart", spawn("Cart"));
    add_older();

    assert_ok(load(save()));

    assert_hit_meets(named("cart"), "older");
    assert_ok(davit_entry_release(fx.world, older));
    assert_hit_meets(named("cart"), "");
}

static davit_status wait_for_weather(davit_scope feature) {
    davit_handler_desc handler = {.class_name = "Cart", .attach = filter};
    for (int i = 0; i < 2; i++) {
        handler.user = i ? "wet" : "cold";
        handler.when = DAVIT_NAMES(handler.user);
        DAVIT_TRY(davit_handler_add(feature, handler, NULL));
    }
    return DAVIT_OK;
}

CHANGE_TEST_EACH(a_load_keeps_the_order_of_filters_that_only_their_age_tells_apart, 2) {
    puppet_write("plates", "'requires': ['yard']");
    cue_set("plates.on_activate", wait_for_weather);
    assert_ok(activate("plates"));
    davit_actor cart = name_actor("cart", spawn("Cart"));
    davit_scope scopes[] = {scope_in(fx.world, "a"), scope_in(fx.world, "b")};
    assert_ok(davit_fact_state(scopes[1], cart, _i ? "wet" : "cold", NULL));
    assert_ok(davit_fact_state(scopes[0], cart, _i ? "cold" : "wet", NULL));
    assert_hit_meets(cart, _i ? "wet cold" : "cold wet");

    assert_ok(load(save()));

    assert_hit_meets(named("cart"), _i ? "wet cold" : "cold wet");
}
