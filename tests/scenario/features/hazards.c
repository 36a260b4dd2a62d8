/* Kinds of fault that other plugin hosts have had. More are in unmapping.c and threads.c. */
#include "harness.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const last_points[] = {"everything.on_register", "everything.on_load",
                                          "everything.attach", "everything.on_activate",
                                          "last.activating"};

CHANGE_TEST_EACH(acquiring_one_of_everything_and_then_failing_leaves_nothing, LENGTH(last_points)) {
    davit_service service;
    plugin_write("everything", "everything", "'requires': ['yard'], 'actions': [" STEP("last") "]");
    assert_ok(activate("lamps"));
    spawn("Cart");
    const char *before = snapshot_of(fx.world);
    uint64_t entries = ledger_count(fx.game);
    cue_set(last_points[_i], cue_fail);

    assert_fails(activate("everything"), DAVIT_FAILED, "sabotaged");
    points_watch("*");
    frames_run(2);

    assert_recorded("");
    assert_unchanged(fx.world, before);
    ck_assert_uint_eq(ledger_count(fx.game), entries);
    assert_status(davit_service_find(fx.world, "gadgets", 1, &service), DAVIT_ABSENT);
    ck_assert_int_eq(resources_held() + copies_mapped() + copies_on_disk(), 0);
}

static davit_type plating[2], fuel[2];

static davit_status plating_then_fuel(davit_scope scope) {
    DAVIT_TRY(davit_type_find(scope, "Plating", sizeof(float), &plating[0]));
    return davit_type_find(scope, "Fuel", sizeof(int32_t), &fuel[0]);
}

static davit_status fuel_then_stale_plating(davit_scope scope) {
    DAVIT_TRY(davit_type_find(scope, "Fuel", sizeof(int32_t), &fuel[1]));
    DAVIT_TRY(davit_type_find(scope, "Plating", 0, &plating[1]));
    davit_type stale;
    return davit_type_find(scope, "Plating", 2 * sizeof(float), &stale);
}

CHANGE_TEST(plugins_agree_on_types_by_name_and_a_stale_size_is_refused) {
    puppet_write("fresh", "'requires': ['armour']");
    puppet_write("stale", "'requires': ['armour']");
    cue_set("fresh.on_register", plating_then_fuel);
    cue_set("stale.on_register", fuel_then_stale_plating);
    assert_ok(activate("fresh"));

    assert_fails(activate("stale"), DAVIT_SIZE_MISMATCH, "Plating");

    assert_that(plating[0].id == plating[1].id && fuel[0].id == fuel[1].id);
    assert_that(plating[0].id != fuel[0].id);
}

CHANGE_TEST(an_undefined_import_is_refused_by_name) {
    plugin_write("radio", "unlinked", "");

    assert_fails(activate("radio"), DAVIT_BAD_LIBRARY, "nobody_defines_this");

    assert_contains(feature_of("radio").error, "nobody_defines_this");
}

CHANGE_TEST(a_newer_abi_is_refused_with_both_versions) {
    plugin_write("radio", "future", "");

    assert_fails(activate("radio"), DAVIT_WRONG_VERSION, "77");

    assert_contains(davit_error(fx.game), text_of(" %d", DAVIT_ABI));
    ck_assert_int_eq(copies_mapped(), 0);
}

CHANGE_TEST(the_copies_of_a_killed_host_are_cleaned_up_by_the_next) {
    int status;
    puppet_write("radio", "");
    pid_t child = fork();
    if (child == 0) _exit(activate("radio") == DAVIT_OK ? raise(SIGKILL) : 1);
    assert_that(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    ck_assert_int_eq(copies_on_disk(), 1);

    assert_ok(activate("radio"));
    ck_assert_int_eq(copies_on_disk(), 1);

    fixture_close(&fx);
    ck_assert_int_eq(folder_count("copies"), 0);
}

CHANGE_TEST(two_hosts_in_one_folder_do_not_clash) {
    static struct fixture second;
    puppet_write("radio", "");
    assert_ok(activate("radio"));
    fixture_open(&second,
                 &(davit_host_desc){.stock_path = temp_folder(), .temp_path = temp_path("copies")});
    points_install(second.game);

    assert_ok(davit_feature_activate(second.world, "radio"));
    assert_ok(davit_host_settle(second.host, FRAME_DT));
    ck_assert_int_eq(copies_mapped(), 2);

    fixture_close(&second);
    ck_assert_int_eq(copies_on_disk(), 1);
    assert_ok(reload("radio"));
}

static davit_request victim;
static davit_actor doomed;

static davit_status attach_record(davit_scope attachment, davit_actor actor, void *word) {
    (void)attachment, (void)actor;
    record("%s", (const char *)word);
    return DAVIT_OK;
}

static davit_status havoc_wreak(davit_scope attachment) {
    (void)attachment;
    cue_set("everything.attach", NULL);
    doomed = first_of("Truck");
    assert_ok(davit_request_release(fx.world, victim));
    assert_ok(davit_actor_destroy(fx.world, doomed));
    spawn("Truck");
    return DAVIT_OK;
}

CHANGE_TEST(a_handler_can_remove_handlers_destroy_and_respawn_in_mid_dispatch) {
    plugin_write("everything", "everything", "'requires': ['yard']");
    assert_ok(activate("everything"));
    spawn("Truck");
    assert_ok(davit_handler_add(
        fx.world,
        (davit_handler_desc){.class_name = "Cart", .attach = attach_record, .user = "late"},
        &victim));
    cue_set("everything.attach", havoc_wreak);
    record_clear();

    spawn("Cart");

    assert_recorded("");
    assert_that(!is_alive(doomed));
    ck_assert_int_eq(count_of("Truck"), 1);
}

CHANGE_TEST(quitting_undoes_all_in_reverse_with_one_detach_for_each_attach) {
    plugin_write("everything", "everything", "'requires': ['yard'], 'actions': [" STEP("base") "]");
    puppet_write("top", "'requires': ['everything'], 'actions': [" STEP("top") "]");
    points_watch("everything.attach everything.detach *.deactivating");
    assert_ok(activate("top"));
    spawn("Cart");
    assert_recorded("everything.attach everything.attach");

    fixture_close(&fx);

    assert_recorded("everything.detach everything.detach top.deactivating base.deactivating");
    ck_assert_int_eq(resources_held() + copies_mapped(), 0);
}

static davit_status crewed_handle(davit_scope scope) {
    return davit_handler_add(scope,
                             (davit_handler_desc){.class_name = "Cart",
                                                  .when = DAVIT_NAMES("crewed"),
                                                  .attach = attach_record,
                                                  .user = "applied"},
                             NULL);
}

CHANGE_TEST_EACH(added_and_ready_apply_once_however_they_repeat_or_swap, 2) {
    puppet_write("radio", "'requires': ['yard']");
    cue_set("radio.on_activate", crewed_handle);
    assert_ok(activate("yard"));
    davit_actor cart = spawn("Cart");

    for (int step = _i; step < _i + 4; step++)
        assert_ok(step % 2 ? activate("radio") : davit_fact_state(fx.world, cart, "crewed", NULL));

    assert_recorded("applied");
}

CHANGE_TEST(two_entries_that_match_one_actor_both_apply) {
    manifest_write("tanks",
                   "'requires': ['yard'], 'actions': ["
                   "{'type': 'override', 'class': 'Cart', 'field': 'Fuel.litres', 'add': 1},"
                   "{'type': 'override', 'class': 'Cart', 'field': 'Fuel.litres', 'add': 1},"
                   "{'type': 'override', 'class': 'Truck', 'field': 'Fuel.litres', 'add': 5}]");

    assert_ok(activate("tanks"));

    assert_value(spawn("Truck"), "Fuel.litres", 87);
}

static davit_status amount_record(davit_scope scope) {
    (void)scope;
    record("%g", davit_values_number(cue_action->params, "amount", 0));
    return DAVIT_OK;
}

CHANGE_TEST(entries_after_one_that_is_skipped_keep_their_own_data) {
    davit_scope server = world_add("server", DAVIT_SERVER);
    manifest_write("radio", "'actions': [{'type': 'step', 'name': 'a', 'amount': 1},"
                            "{'type': 'step', 'name': 'a', 'amount': 2, 'roles': ['client']},"
                            "{'type': 'step', 'name': 'a', 'amount': 3}]");
    cue_set("a.activating", amount_record);
    cue_set("a.deactivating", amount_record);

    assert_ok(feature_start(server, "radio"));
    assert_ok(feature_stop(server, "radio"));

    assert_recorded("1 3 3 1");
}
