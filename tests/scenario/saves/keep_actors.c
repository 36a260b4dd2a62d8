/* "keep_actors", which uses the same bookkeeping as a save. */
#include "saving.h"

static davit_scope camp, tent, guard;
static bool fails;

static davit_status attach(davit_scope attachment, davit_actor crate, void *user) {
    (void)user;
    guard = attachment;
    spawn_with(attachment, "Truck", (davit_spawn_desc){.owner = crate});
    return DAVIT_OK;
}

static davit_status start(davit_scope feature) {
    if (fails) return davit_fail(feature, "not now");
    camp = feature;
    tent = scope_in(feature, "tent");
    davit_spawn_desc raider = {0};
    DAVIT_TRY(davit_class_find(feature, "Raider", &raider.of));
    DAVIT_TRY(davit_actor_spawn(feature, raider, NULL));
    return davit_handler_add(feature, (davit_handler_desc){.class_name = "Crate", .attach = attach},
                             NULL);
}

static void begin(bool keeps) {
    feature_add(text_of("{'name': 'camp', 'requires': ['yard'], 'keep_actors': %s, "
                        "'classes': {'Raider': {'extends': 'Cart'}}}",
                        keeps ? "true" : "false"),
                PLUGIN(.on_activate = start));
    assert_ok(activate("yard"));
    assert_ok(activate("camp"));
}

CHANGE_TEST_EACH(what_play_spawned_survives_a_reload_and_what_activation_did_is_not_doubled, 2) {
    begin(_i);
    davit_actor raider = spawn_in(camp, "Raider");
    value_set(raider, "Fuel.litres", 3);
    assert_ok(davit_tag_add(camp, raider, "angry", NULL));
    for (int i = 0; i < 3; i++) assert_ok(reload("camp"));
    ck_assert_int_eq(count_of("Raider"), 1 + _i);
    if (!_i) return;
    assert_value(raider, "Fuel.litres", 3);
    assert_ok(davit_tag_remove(camp, raider, "angry"));
    assert_ok(deactivate("camp"));
    ck_assert_int_eq(count_of("Actor"), 0);
}

CHANGE_TEST(a_kept_actor_still_ends_with_its_scope) {
    davit_scope about;
    begin(true);
    davit_actor crate = spawn("Crate"), cart = spawn("Cart");
    assert_ok(davit_actor_scope(camp, cart, &about));
    davit_actor in_tent = spawn_in(tent, "Cart"), on_guard = spawn_in(guard, "Cart");
    davit_actor follower = spawn_in(scope_in(about, "opened in play"), "Cart");
    assert_ok(reload("yard"));
    ck_assert_int_eq(count_of("Truck"), 1);
    assert_that(is_alive(in_tent) && is_alive(on_guard) && is_alive(follower));
    assert_ok(davit_scope_close(tent));
    assert_ok(davit_actor_destroy(fx.world, crate));
    assert_ok(davit_actor_destroy(fx.world, cart));
    assert_that(!is_alive(in_tent) && !is_alive(on_guard) && !is_alive(follower));
}

static void arrange(void) {
    begin(true);
    assert_ok(davit_tag_add(tent, spawn_in(tent, "Cart"), "resting", NULL));
}

static davit_status reload_camp(void) {
    return reload("camp");
}

CHANGE_TEST(a_reload_that_fails_leaves_them_where_they_were) {
    arrange();
    const char *before = snapshot_of(fx.world);
    fails = true;
    assert_status(reload_camp(), DAVIT_FAILED);
    assert_unchanged(fx.world, before);
}

TEST(a_reload_that_runs_out_of_memory_loses_none) {
    exhaust(arrange, reload_camp, false);
}
