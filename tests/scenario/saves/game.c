/* What the game keeps over a load. */
#include "saving.h"

#include <davit/replication.h>

static void record_undo(void *user) {
    record("%s", (const char *)user);
}

CHANGE_TEST(its_callbacks_go_on_and_its_handles_still_release_them) {
    davit_entry entries[5];
    davit_scope own = scope_in(fx.world, "own");
    struct saved saved = save();
    assert_ok(
        davit_tick_add(own, (davit_tick_desc){.run = tick_record, .user = "tick"}, &entries[0]));
    assert_ok(
        davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, "bell", record_event, "bell", &entries[1]));
    assert_ok(davit_timer_start(
        own, (davit_timer_desc){.period = FRAME_DT, .fire = record_call, .user = "timer"},
        &entries[2]));
    assert_ok(davit_setting_watch(own, "dark", record_call, "dark", &entries[3]));
    assert_ok(davit_undo_add(own, NULL, record_undo, "undo", &entries[4]));
    uint64_t count = ledger_count(fx.world);
    for (int i = 0; i < 3; i++) assert_ok(load(saved));
    ck_assert_uint_eq(ledger_count(fx.world), count);
    for (int pass = 0; pass < 2; pass++) {
        frames_run(1);
        ring_bell();
        assert_ok(davit_setting_set(own, "dark", pass));
        assert_recorded(pass ? "undo" : "timer tick bell dark");
        for (int i = 0; i < LENGTH(entries); i++)
            assert_status(davit_entry_release(i % 2 ? fx.game : own, entries[i]),
                          pass ? DAVIT_STALE : DAVIT_OK);
    }
}

CHANGE_TEST(its_scopes_still_undo_newest_first) {
    davit_scope own = scope_in(fx.world, "own");
    assert_ok(davit_undo_add(own, NULL, record_undo, "a", NULL));
    assert_ok(davit_undo_add(scope_in(own, "inner"), NULL, record_undo, "b", NULL));
    assert_ok(davit_undo_add(own, NULL, record_undo, "c", NULL));
    assert_ok(load(save()));
    assert_recorded("");
    assert_ok(davit_scope_close(own));
    assert_recorded("c b a");
}

static davit_status need_physics(davit_scope feature) {
    davit_service service;
    DAVIT_TRY(davit_service_find(feature, "physics", 1, &service));
    record("%s:%g", (const char *)service.instance, davit_setting_get(feature, "gravity", 2));
    return davit_init_state_insert(feature, "rolling", "weighed", NULL);
}

CHANGE_TEST(features_find_what_it_provides_as_they_start_again) {
    davit_override_desc thrice = {
        .op = DAVIT_OVERRIDE_MULTIPLY, .setting = "gravity", .value = davit_value_f64(NULL, 3)};
    assert_ok(
        davit_service_publish(fx.world, "physics", 1, (davit_service){"table", "engine"}, NULL));
    assert_ok(davit_override_add(fx.world, thrice, NULL));
    assert_ok(davit_vote_cast(fx.world, "gravity", NULL));
    assert_ok(davit_init_state_insert(fx.world, "weighed", "spawned", NULL));
    feature_add("{'name': 'wheels'}", PLUGIN(.on_activate = need_physics));
    assert_ok(activate("wheels"));
    assert_ok(davit_init_state_insert(fx.world, "stopped", "rolling", NULL));
    const char *before = snapshot_of(fx.world);
    assert_ok(load(save()));
    assert_recorded("engine:9 engine:9");
    assert_unchanged(fx.world, before);
}

static davit_status record_attach(davit_scope scope, davit_actor actor, void *user) {
    (void)scope, (void)user;
    record("+%g", value_of(actor, "Fuel.litres"));
    return DAVIT_OK;
}

static void record_detach(davit_scope scope, davit_actor actor, void *user) {
    (void)scope, (void)user;
    record("-%g", value_of(actor, "Fuel.litres"));
}

CHANGE_TEST(its_requests_reach_the_new_actors_and_it_can_read_the_old_as_they_end) {
    davit_request request, handler;
    assert_ok(activate("yard"));
    assert_ok(davit_component_request(
        fx.world, (davit_request_desc){.class_name = "Crate", .type = "Fuel"}, &request));
    davit_actor crate = name_actor("crate", spawn("Crate"));
    value_set(crate, "Fuel.litres", 1);
    struct saved saved = save();
    value_set(crate, "Fuel.litres", 2);
    assert_ok(davit_handler_add(fx.world,
                                (davit_handler_desc){.class_name = "Crate",
                                                     .attach = record_attach,
                                                     .detach = record_detach},
                                &handler));
    assert_ok(load(saved));
    assert_that(!is_alive(crate));
    assert_ok(davit_request_release(fx.world, handler));
    assert_recorded("+2 +1 -2 -1");
    assert_ok(davit_request_release(fx.world, request));
    assert_value(named("crate"), "Fuel.litres", NO_VALUE);
}

static davit_scope zone;

static void open_zone(void) {
    scope_in(fx.world, "other");
    zone = scope_in(fx.world, "zone");
}

CHANGE_TEST(its_actors_come_back_in_the_scope_with_the_same_label) {
    assert_ok(activate("yard"));
    spawn_in(scope_in(fx.world, "zone"), "Cart");
    spawn("Crate");
    struct saved saved = save();
    restart(open_zone);
    assert_ok(load(saved));
    assert_ok(davit_scope_close(zone));
    ck_assert_int_eq(count_of("Cart"), 0);
    ck_assert_int_eq(count_of("Crate"), 1);
}

static void *make_object(void *user, davit_scope world, davit_actor actor) {
    (void)user;
    return text_of("object %g", value_in(world, actor, "Fuel.litres"));
}

CHANGE_TEST(a_hook_gives_objects_to_the_actors_that_had_them) {
    assert_ok(activate("yard"));
    name_actor("bound", spawn_with(fx.world, "Truck", (davit_spawn_desc){.object = "old"}));
    name_actor("bare", spawn("Truck"));
    value_set(named("bound"), "Fuel.litres", 5);
    struct saved saved = save();
    fixture_close(&fx);
    harness_open((davit_host_desc){.restore_object = make_object});
    assert_ok(load(saved));
    ck_assert_str_eq(davit_actor_object(fx.world, named("bound")), "object 5");
    ck_assert_ptr_null(davit_actor_object(fx.world, named("bare")));
}

CHANGE_TEST(other_worlds_are_left_alone_and_worlds_keep_their_turns) {
    davit_scope other = world_add("other", DAVIT_STANDALONE);
    assert_ok(feature_start(other, "yard"));
    davit_actor cart = spawn_in(other, "Cart");
    assert_ok(davit_tick_add(other, (davit_tick_desc){.run = tick_record, .user = "other"}, NULL));
    assert_ok(
        davit_tick_add(fx.world, (davit_tick_desc){.run = tick_record, .user = "main"}, NULL));
    assert_ok(activate("yard"));
    assert_ok(load(save()));
    frames_run(1);
    assert_recorded("main other");
    assert_that(is_alive(cart));
    assert_status(davit_world_create(fx.host, NULL, &other), DAVIT_DUPLICATE);
    assert_ok(davit_world_destroy(fx.world));
    assert_ok(davit_world_create(fx.host, NULL, &fx.world));
}

CHANGE_TEST(a_server_keeps_its_clients_and_they_follow_it) {
    davit_scope client = world_add("client", DAVIT_CLIENT);
    davit_entry connection;
    manifest_write("ships",
                   "'components': {'Hull': {'hp': {'type': 'i32', 'replicated': true}}}, "
                   "'classes': {'Ship': {'replicated': true, 'components': {'Hull': {}}}}");
    experience_write("sea", "'features': ['ships']");
    assert_ok(switch_to("sea"));
    assert_ok(davit_loopback_connect(fx.world, client, NULL, &connection));
    value_set(name_actor("ship", spawn("Ship")), "Hull.hp", 7);
    struct saved saved = save();
    spawn("Ship");
    frames_run(5);
    ck_assert_int_eq(count_in(client, "Ship"), 2);
    assert_ok(load(saved));
    frames_run(5);
    ck_assert_int_eq(count_in(client, "Ship"), 1);
    ck_assert_double_eq(value_in(client, davit_client_mirror(client, named("ship")), "Hull.hp"), 7);
    assert_ok(davit_entry_release(fx.world, connection));
    assert_fails(davit_world_save(client, DAVIT_DESC(davit_save_desc, .path = temp_path("x"))),
                 DAVIT_WRONG_ROLE, "client");
}
