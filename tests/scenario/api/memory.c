/* Fails the Nth allocation, for every N, of a game that uses a little of everything. */
#include "yard.h"

static int started, ended, heard;

static void count_start(UNUSED const davit_lifecycle *event) {
    started++;
}

static void count_end(UNUSED const davit_lifecycle *event) {
    ended++;
}

static void count_undo(UNUSED void *data) {
    ended++;
}

static void count_event(UNUSED davit_scope scope, UNUSED const davit_event *event,
                        UNUSED void *user) {
    heard++;
}

static void count_call(UNUSED davit_scope scope, UNUSED void *user) {
    heard++;
}

static void count_tick(const davit_batch *batch) {
    heard += batch->count > 0;
}

static davit_status attach(davit_scope attachment, davit_actor actor, UNUSED void *user) {
    davit_override_desc boost = {
        .op = DAVIT_OVERRIDE_ADD, .actor = actor, .value = davit_value_f64(NULL, 1)};
    started++;
    DAVIT_TRY(davit_undo_add(attachment, "foreign", count_undo, NULL, NULL));
    DAVIT_TRY(davit_field_find(attachment, "Shield.charge", &boost.field));
    DAVIT_TRY(davit_override_add(attachment, boost, NULL));
    DAVIT_TRY(davit_tag_add(attachment, actor, "shielded", NULL));
    return davit_event_subscribe(attachment, actor, "hit", count_event, NULL, NULL);
}

static davit_status on_register(davit_scope feature) {
    DAVIT_TRY(DAVIT_COMPONENT(feature, struct amount, .name = "Shield", .created = count_start,
                              .destroyed = count_end, .tick = count_tick,
                              .tick_with = DAVIT_NAMES("Hull"), .tick_after = "input",
                              AMOUNT_FIELD("charge", 5)));
    return DAVIT_COMPONENT(feature, int, .name = "Brain", .flags = DAVIT_COMPONENT_REROOTS,
                           .begin_play = count_start, .end_play = count_end);
}

static davit_status on_activate(davit_scope feature) {
    davit_handler_desc handler = {.class_name = "Ship",
                                  .when = DAVIT_NAMES("crewed"),
                                  .needs = DAVIT_NAMES("Shield"),
                                  .attach = attach};
    DAVIT_TRY(davit_handler_add(feature, handler, NULL));
    DAVIT_TRY(davit_vote_cast(feature, "alert", NULL));
    DAVIT_TRY(davit_setting_watch(feature, "alert", count_call, NULL, NULL));
    DAVIT_TRY(
        davit_service_publish(feature, "shields", 1, (davit_service){"functions", NULL}, NULL));
    return davit_timer_start(feature, (davit_timer_desc){.period = 1, .fire = count_call}, NULL);
}

static davit_status game_build(void) {
    static const davit_plugin plugin = {DAVIT_PLUGIN_HEADER, .world_state = {.size = 8},
                                        .on_register = on_register, .on_activate = on_activate};
    DAVIT_TRY(DAVIT_COMPONENT(fx.game, struct amount, .name = "Hull", AMOUNT_FIELD("plates", 3)));
    davit_class_desc ship = {.name = "Ship",
                             .construct = count_start,
                             .destroyed = count_end,
                             .components = DAVIT_VALUES(COMPONENT("Hull", NUMBER("plates", 4)))};
    DAVIT_TRY(davit_class_define(fx.game, ship));
    const char *manifest = json_of("{'name': 'shields', 'actions': ["
                                   "{'type': 'add_components', 'class': 'Ship',"
                                   " 'components': {'Shield': {'charge': 7}, 'Brain': {}}},"
                                   "{'type': 'spawn_actors', 'class': 'Ship', 'count': 2}]}");
    DAVIT_TRY(davit_host_add_feature(fx.host, manifest, &plugin));
    return davit_world_create(fx.host, DAVIT_DESC(davit_world_desc, .name = "sea"), &fx.world);
}

static davit_status game_play(davit_scope scope) {
    davit_spawn_desc desc = {.object = "body",
                             .components = DAVIT_VALUES(COMPONENT("Hull", NUMBER("plates", 9)))};
    davit_actor ship, boat;
    DAVIT_TRY(davit_class_find(scope, "Ship", &desc.of));
    DAVIT_TRY(davit_actor_spawn(scope, desc, &ship));
    DAVIT_TRY(davit_fact_state(scope, ship, "crewed", NULL));
    DAVIT_TRY(feature_start(scope, "shields"));
    desc.owner = ship;
    DAVIT_TRY(davit_actor_spawn(scope, desc, &boat));
    DAVIT_TRY(davit_link_open(scope, ship, boat, &(davit_scope){0}));
    davit_request_desc own = {.actor = ship, .type = "Shield", .values = NUMBER("charge", 1)};
    DAVIT_TRY(davit_component_request(scope, own, NULL));
    davit_name hit = davit_name_intern(scope, "hit");
    if (!hit.key) return DAVIT_NO_MEMORY;
    DAVIT_TRY(davit_event_queue(scope, ship, hit, NUMBER("damage", 1)));
    DAVIT_TRY(davit_event_post(scope, ship, hit, NUMBER("damage", 2)));
    return davit_host_tick(fx.host, FRAME_DT);
}

static davit_status game_run(void) {
    davit_host_desc desc = fixture_desc(&fx, NULL);
    DAVIT_TRY(davit_host_create(&desc, &fx.host));
    test_error_scope = fx.game = davit_host_scope(fx.host);
    DAVIT_TRY(game_build());
    davit_scope scope;
    DAVIT_TRY(davit_scope_open(fx.world, "play", &scope));
    davit_status status = game_play(scope);

    assert_ok(davit_scope_close(scope));
    (void)davit_host_settle(fx.host, FRAME_DT);
    assert_that(started == ended && davit_feature_list(fx.world, NULL, 0) == 0);
    frames_run(1); /* takes what was queued */
    assert_that(ledger_count(fx.world) == 0);
    return status;
}

TEST_EACH(whichever_allocation_fails_all_is_undone_and_nothing_leaks, 2) {
    davit_status status = DAVIT_OK;
    size_t nth = 0;

    do {
        heard = 0;
        memory_refuse(&fx, ++nth, _i);
        status = game_run();
        if (status) assert_status(status, DAVIT_NO_MEMORY);
        fixture_close(&fx);
        assert_that(fx.bytes == 0 && started == ended);
    } while (fx.refusals);

    assert_that(status == DAVIT_OK && heard > 0 && nth > 100);
}
