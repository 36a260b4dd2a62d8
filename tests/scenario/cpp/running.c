/* C++ plugins in a host. Each test runs with each compiler's build; the sanitizers see whether
 * every object is constructed before it is used, and destroyed once. */
#include "support.h"

#include <davit/save.h>
#include <stdlib.h>
#include <string.h>

static const char *const builds[] = {"cpp", "cpp_other"};
#define BUILD_TEST(name) TEST_EACH(name, LENGTH(builds))

static void install(const char *build, const char *feature) {
    const char *from = text_of(DAVIT_TEST_BUILT "/%s/%s", build, feature);
    file_copy(text_of("%s/feature.json", from), text_of("%s/feature.json", feature));
    file_copy(text_of("%s/%s.so", from, feature), text_of("%s/%s.so", feature, feature));
}

static void start(int build, const char *feature) {
    install(builds[build], feature);
    fixture_open(&fx, &(davit_host_desc){.feature_paths = DAVIT_NAMES(temp_folder())});
    assert_ok(feature_start(fx.world, feature));
}

static davit_status reload(const char *feature) {
    DAVIT_TRY(davit_feature_reload(fx.world, feature));
    return davit_host_settle(fx.host, FRAME_DT);
}

static davit_actor spawn(const char *class_name) {
    return spawn_in(fx.world, class_name);
}

static davit_actor only_hiker(void) {
    davit_query_desc desc = {0};
    davit_actor actor;
    size_t count;
    assert_ok(davit_class_find(fx.world, "Hiker", &desc.of));
    assert_ok(davit_actor_query(fx.world, desc, &actor, 1, &count));
    ck_assert_uint_eq(count, 1);
    return actor;
}

/* What the event makes the plugin log. */
static const char *send(davit_actor actor, const char *event) {
    log_clear(&fx);
    assert_ok(davit_event_emit(fx.world, actor, davit_name_intern(fx.world, event), NULL));
    return fx.log;
}

static davit_value field_of(davit_actor actor, const char *path) {
    davit_field field;
    davit_value value;
    assert_ok(davit_field_find(fx.world, path, &field));
    assert_ok(davit_field_get(fx.world, actor, field, &value));
    return value;
}

static void throw_in(const char *place) {
    ck_assert_int_eq(setenv("HIKER_THROWS", place, 1), 0);
}

static davit_status save(void) {
    return davit_world_save(fx.world, DAVIT_DESC(davit_save_desc, .path = temp_path("slot")));
}

static davit_status load(void) {
    return davit_world_load(fx.world, DAVIT_DESC(davit_load_desc, .path = temp_path("slot")));
}

/* A hiker that has walked for three frames, and seen one dawn. */
static davit_actor set_out(int build) {
    start(build, "hiker");
    davit_actor hiker = spawn("Hiker");
    frames_run(3);
    assert_contains(send(DAVIT_NO_ACTOR, "dawn"), "day 1, 3 maps");
    return hiker;
}

static const char untouched[] = "pace 2, steps 3, camps 3, go!!!, scratch 3, walked 16, unlisted 7";
static const char carried[] = "pace 2, steps 3, camps 3, go!!!, scratch 0, walked 16, unlisted 7";

BUILD_TEST(a_component_is_constructed_and_then_has_its_requested_values) {
    davit_actor hiker = set_out(_i);

    assert_contains(send(hiker, "tell"), untouched);
    assert_that(field_of(hiker, "Legs.wide").as.u64 == UINT64_MAX - 1);
    assert_that(field_of(hiker, "Legs.heading").as.vec3.z == 3);

    assert_ok(feature_stop(fx.world, "hiker"));
    assert_contains(fx.log, "left after 3");
    assert_contains(fx.log, "closed after 1 days");
    assert_that(!is_mapped("hiker"));
    ck_assert_int_eq(fx.errors + fx.warnings, 0);
}

BUILD_TEST(a_component_is_made_afresh_when_other_values_win) {
    davit_actor hiker = set_out(_i);
    davit_request_desc faster = {
        .actor = hiker, .type = "Trail", .values = DAVIT_VALUES(davit_value_i32("pace", 5))};

    assert_ok(davit_component_request(fx.world, faster, NULL));

    assert_contains(send(hiker, "tell"), "pace 5, steps 0, camps 0, go, scratch 0");
}

BUILD_TEST(kept_members_cross_many_reloads_in_flat_memory) {
    davit_actor hiker = set_out(_i);
    size_t bytes = 0;

    for (int i = 0; i < 50; i++) {
        if (i == 10) bytes = fx.bytes;
        log_clear(&fx);
        assert_ok(reload("hiker"));
        ck_assert_int_eq(fx.errors + fx.warnings, 0);
    }

    ck_assert_uint_le(fx.bytes, bytes + 64); /* the copy's number has more digits */
    assert_contains(send(hiker, "tell"), carried);
    assert_contains(send(DAVIT_NO_ACTOR, "dawn"), "day 2, 3 maps");
}

BUILD_TEST(kept_members_go_by_name_and_start_again_if_their_type_changes) {
    davit_actor hiker = set_out(_i);
    install("cpp_upgraded", "hiker");

    assert_ok(reload("hiker"));

    assert_contains(send(hiker, "tell"), "pace 2, steps 0, camps 3, go!!!");
}

BUILD_TEST(kept_members_cross_a_save) {
    set_out(_i);
    assert_ok(save());
    frames_run(5);
    send(DAVIT_NO_ACTOR, "dawn");

    assert_ok(load());

    assert_contains(fx.log, "restored");
    assert_contains(send(only_hiker(), "tell"), carried);
    assert_contains(send(DAVIT_NO_ACTOR, "dawn"), "day 2");
}

BUILD_TEST(a_placed_actor_is_constructed) {
    start(_i, "hiker");
    const char *level = file_write("camp.json", json_of("{'actors': [{'class': 'Hiker'}]}"));

    assert_ok(davit_level_load(fx.world, level, NULL));

    assert_contains(send(only_hiker(), "tell"), "pace 2, steps 0, camps 0, go, scratch 0");
}

BUILD_TEST(a_reload_or_a_load_that_throws_changes_nothing) {
    const char *const places[] = {"on_register", "on_load", "on_activate",
                                  "constructor", "state",   "handler"};
    davit_actor hiker = set_out(_i);
    assert_ok(save());

    for (int i = 0; i < LENGTH(places); i++) {
        throw_in(places[i]);
        assert_fails(reload("hiker"), DAVIT_FAILED, text_of("exception: %s", places[i]));
        assert_contains(send(hiker, "tell"), untouched);
    }
    const char *const loading[] = {"constructor", "state", "on_activate", "on_restore"};
    for (int i = 0; i < LENGTH(loading); i++) {
        throw_in(loading[i]);
        assert_fails(load(), DAVIT_FAILED, text_of("exception: %s", loading[i]));
        assert_contains(send(hiker, "tell"), untouched);
    }
}

BUILD_TEST(work_with_another_feature_comes_and_goes_with_it_or_fails_its_change) {
    set_out(_i);
    feature_add("{'name': 'guide'}", NULL);
    throw_in("joint");
    assert_fails(feature_start(fx.world, "guide"), DAVIT_FAILED, "exception: joint");
    throw_in("");
    assert_ok(feature_start(fx.world, "guide"));
    assert_contains(send(DAVIT_NO_ACTOR, "greet"), "walking with the guide");
    assert_ok(feature_stop(fx.world, "guide"));
    ck_assert_str_eq(send(DAVIT_NO_ACTOR, "greet"), "");
}

/* LeakSanitizer is the judge: an object that `restore` made may never reach `created`. */
TEST(no_object_is_left_by_a_load_that_runs_out_of_memory) {
    set_out(0);
    spawn("Hiker");
    assert_ok(save());
    size_t nth = 0;

    for (davit_status status = DAVIT_NO_MEMORY; status;) {
        log_clear(&fx);
        memory_refuse(&fx, ++nth, true);
        status = load();
        memory_allow(&fx);
    }

    ck_assert_uint_gt(nth, 10);
    assert_contains(send(DAVIT_NO_ACTOR, "dawn"), "day 2");
}

BUILD_TEST(an_exception_from_a_callback_that_cannot_fail_is_logged) {
    set_out(_i);

    throw_in("subscriber");
    assert_contains(send(DAVIT_NO_ACTOR, "dawn"), "a subscriber failed: exception: subscriber");
    throw_in("tick");
    frames_run(1);
    assert_contains(fx.log, "a tick failed: exception: tick");
    throw_in("timer");
    frames_run(1);
    assert_contains(fx.log, "a timer failed: exception: timer");
    throw_in("on_commit");
    assert_ok(reload("hiker"));
    assert_contains(fx.log, "on_commit failed: exception: on_commit");
    throw_in("constructor");
    spawn("Hiker");
    frames_run(2);
    assert_contains(fx.log, "Trail failed: exception: constructor");
    throw_in("undo");
    assert_ok(feature_stop(fx.world, "hiker"));
    assert_contains(fx.log, "an undo failed: exception: undo");
}

BUILD_TEST(captures_go_when_their_callback_ends) {
    set_out(_i);
    uint64_t entries = ledger_count(fx.world);

    send(DAVIT_NO_ACTOR, "wait");
    frames_run(1);
    assert_lacks(fx.log, "dropped");
    frames_run(1);
    assert_contains(strstr(fx.log, "rang"), "dropped timer");

    send(DAVIT_NO_ACTOR, "once");
    frames_run(2);
    assert_contains(strstr(fx.log, "released 1"), "dropped self");

    davit_actor other = spawn("Actor");
    assert_ok(davit_event_emit(fx.world, DAVIT_NO_ACTOR, davit_name_intern(fx.world, "follow"),
                               DAVIT_VALUES(davit_value_actor("whom", other))));
    assert_lacks(fx.log, "dropped follower");
    assert_ok(davit_actor_destroy(fx.world, other));
    assert_contains(fx.log, "dropped follower");
    ck_assert_uint_eq(ledger_count(fx.world), entries);
}

BUILD_TEST(a_tick_skips_an_object_that_an_earlier_turn_destroyed) {
    set_out(_i);
    spawn("Hiker");
    send(DAVIT_NO_ACTOR, "duel");

    frames_run(1);

    assert_lacks(strstr(fx.log, "duel go") + 1, "duel go");
    only_hiker();
}

BUILD_TEST(a_tick_takes_spans_and_refuses_a_stale_layout) {
    set_out(_i);
    spawn("Hiker");
    send(DAVIT_NO_ACTOR, "count");

    frames_run(1);

    assert_contains(fx.log, "2 legs, pace 2, dt 0.015625");
    assert_contains(send(DAVIT_NO_ACTOR, "stale"), "walked");
    ck_assert_int_eq(fx.errors, 1);
}

BUILD_TEST(a_struct_with_a_destructor_is_refused_if_it_has_grown) {
    set_out(_i);

    assert_contains(send(DAVIT_NO_ACTOR, "grown"), "another layout of hiker:Pack");
}

static int attaches, detaches;

static davit_status count_attach(davit_scope attachment, davit_actor actor, void *user) {
    (void)attachment, (void)actor, (void)user;
    attaches++;
    return DAVIT_OK;
}

static void count_detach(davit_scope attachment, davit_actor actor, void *user) {
    (void)attachment, (void)actor, (void)user;
    detaches++;
}

TEST_EACH(a_games_handler_attaches_again_after_a_reload_only_if_it_keeps_pointers, 2) {
    set_out(0);
    davit_handler_desc desc = {.class_name = "Actor",
                               .needs = DAVIT_NAMES("Trail"),
                               .attach = count_attach,
                               .detach = count_detach,
                               .flags = _i ? DAVIT_HANDLER_KEEPS_POINTERS : 0};
    assert_ok(davit_handler_add(fx.world, desc, NULL));
    assert_ok(save());
    assert_ok(load());
    attaches = detaches = 0;

    throw_in("on_activate");
    assert_status(reload("hiker"), DAVIT_FAILED);
    assert_that(!attaches && !detaches);
    throw_in("nothing");
    assert_ok(reload("hiker"));

    assert_that(attaches == _i && detaches == _i);
}

BUILD_TEST(text_and_lists_are_read_and_set) {
    davit_actor hiker = set_out(_i);

    assert_contains(send(hiker, "paint"), "Closed today, Bo, 6");

    assert_ok(reload("hiker"));
    ck_assert_str_eq(field_of(hiker, "Sign.words").as.text, "Closed today");
    ck_assert_str_eq(field_of(hiker, "Sign.names").as.items[0].as.text, "Ann");
    assert_that(field_of(hiker, "Legs.walked").as.f32 == 99);
}

BUILD_TEST(a_list_holds_structs_as_records_with_their_defaults) {
    const davit_actor hiker = set_out(_i);
    davit_field offers;
    assert_ok(davit_field_find(fx.world, "Sign.offers", &offers));
    assert_ok(davit_field_set(fx.world, hiker, offers,
                              davit_value_list(NULL, DAVIT_VALUES(davit_value_list(NULL, NULL)))));

    const char *said = send(hiker, "trade");

    assert_contains(said, "1 of tea, 0");
    assert_contains(said, "3 of a rope that is too long for a short string, 1");
    assert_contains(said, "the trader lives: 0");
    ck_assert_int_eq(
        davit_values_number(field_of(hiker, "Sign.offers").as.items[1].as.items, "count", 0), 3);
}

BUILD_TEST(lists_last_in_named_descs_in_loops_and_in_recursion) {
    start(_i, "descs");
    const char *const lines[] = {"value 1",   "value 2",   "value 3",  "counted 0",
                                 "counted 1", "counted 2", "counted 3"};
    for (int i = 0; i < LENGTH(lines); i++) assert_contains(fx.log, lines[i]);

    assert_that(field_of(spawn("Robot"), "Shield.charge").as.f32 == 100);

    assert_contains(fx.log, "attached");
    assert_ok(feature_stop(fx.world, "descs"));
    assert_that(!is_mapped("descs"));
}

BUILD_TEST(the_hooks_of_a_c_style_plugin_fail_with_what_they_throw) {
    start(_i, "descs");
    davit_actor robot = spawn("Robot");
    const char *const places[] = {"on_activate", "save", "restore"};

    for (int i = 0; i < LENGTH(places); i++) {
        throw_in(places[i]);
        assert_fails(reload("descs"), DAVIT_FAILED, text_of("exception: %s", places[i]));
    }
    throw_in("number");
    assert_fails(reload("descs"), DAVIT_FAILED, "no std::exception");

    assert_that(field_of(robot, "Shield.charge").as.f32 == 100);
}

static const char *strike(double force) {
    log_clear(&fx);
    assert_ok(davit_event_emit(fx.world, DAVIT_NO_ACTOR, davit_name_intern(fx.world, "blow"),
                               DAVIT_VALUES(davit_value_f64("force", force))));
    return fx.log;
}

BUILD_TEST(a_filter_changes_or_consumes_an_event_and_one_that_throws_lets_it_by) {
    start(_i, "padding");

    assert_contains(strike(8), "felt 4");
    ck_assert_str_eq(strike(1), "");
    assert_contains(strike(0), "a filter failed: a value that a filter sets needs a key");
    assert_contains(fx.log, "felt 0");
}

BUILD_TEST(a_scope_draws_from_its_features_stream) {
    start(_i, "padding");
    uint64_t fresh = state_hash(fx.world);

    send(DAVIT_NO_ACTOR, "roll");

    ck_assert_uint_ne(state_hash(fx.world), fresh);
    assert_ok(feature_stop(fx.world, "padding"));
    ck_assert_uint_eq(state_hash(fx.world), fresh);
}

BUILD_TEST(a_scope_spawns_and_destroys_many_and_an_accessor_adds_and_removes) {
    start(_i, "swarm");

    assert_contains(send(DAVIT_NO_ACTOR, "count"), "bees 123.");
    assert_contains(send(DAVIT_NO_ACTOR, "gather"), "pollen 2");
    assert_contains(send(DAVIT_NO_ACTOR, "count"), "bees 12p3.");
    send(DAVIT_NO_ACTOR, "drop");
    assert_contains(send(DAVIT_NO_ACTOR, "drop"), "has not asked for a Pollen");
    assert_contains(send(DAVIT_NO_ACTOR, "miscount"), "an item for each actor");
    assert_contains(send(DAVIT_NO_ACTOR, "sting"), "has to be constructed has no array");
    send(DAVIT_NO_ACTOR, "scatter");
    assert_contains(send(DAVIT_NO_ACTOR, "count"), "bees --3.");
}

BUILD_TEST(every_object_of_a_batch_is_constructed_and_destroyed) {
    start(_i, "swarm");
    const char *const types[] = {"Pollen", "Song"};

    for (int i = 0; i < LENGTH(types); i++)
        assert_ok(davit_component_request(
            fx.world, (davit_request_desc){.class_name = "Bee", .type = types[i]}, NULL));

    assert_contains(fx.log, "pollen 6");
    assert_contains(send(DAVIT_NO_ACTOR, "count"), "bees 1pz2pz3pz.");
    assert_ok(feature_stop(fx.world, "swarm"));
}
