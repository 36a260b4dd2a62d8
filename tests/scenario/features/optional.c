/* Optional features that come and go: each change links them as a fresh load would. */
#include "harness.h"

#include <stdio.h>
#include <sys/inotify.h>
#include <unistd.h>

#define WANTS_RADIO "'requires': [{'name': 'radio', 'optional': true}]"

static davit_status radio_publish(davit_scope scope) {
    static const int table;
    return davit_service_publish(scope, "radio", 1, (davit_service){&table, NULL}, NULL);
}

static davit_status radio_find(davit_scope scope) {
    return davit_service_find(scope, "radio", 1, &(davit_service){0});
}

static davit_status radio_look(davit_scope scope) {
    record("%s", radio_find(scope) ? "silence" : "music");
    return cue_keep_scope(scope);
}

static void car_write(void) {
    puppet_write("car", WANTS_RADIO);
    manifest_write("garage", "'requires': ['car']");
    experience_write("car", "'features': ['car']");
    experience_write("both", "'features': ['car', 'radio']");
    experience_write("bare", "");
    cue_set("car.on_activate", radio_look);
    cue_set("radio.on_activate", radio_publish);
}

static void radio_remove(void) {
    ck_assert_int_eq(remove(text_of("%s/feature.json", feature_of("radio").folder)), 0);
}

enum { WAYS = 6 };

static davit_status meet_car_again(int way) {
    return way == 0   ? switch_to("car")
           : way == 1 ? switch_to("both")
           : way == 2 ? activate("car")
           : way == 3 ? activate("garage")
           : way == 4 ? activate("radio")
                      : feature_start(world_add("other", DAVIT_STANDALONE), "car");
}

CHANGE_TEST_EACH(an_optional_feature_that_comes_later_starts_before_its_user, WAYS) {
    car_write();
    assert_ok(switch_to("car"));
    assert_recorded("silence");
    puppet_write("radio", "");

    assert_ok(meet_car_again(_i));

    assert_recorded(_i == 5 ? "music music" : "music");
    if (_i == 4) assert_ok(deactivate("radio"));
    assert_ok(switch_to("car"));
    assert_recorded("");
    assert_active(_i == 3 ? "car garage radio" : "car radio");
}

CHANGE_TEST_EACH(a_holder_that_asks_again_notices_too_and_keeps_its_hold_on_failure, 2) {
    const char *held = _i ? "garage" : "car";
    car_write();
    assert_ok(activate(held));
    puppet_write("radio", "");
    cue_set("radio.on_activate", cue_fail);
    assert_fails(activate(held), DAVIT_FAILED, "sabotaged");
    assert_active(_i ? "car garage" : "car");
    cue_set("radio.on_activate", radio_publish);

    assert_ok(activate(held));
    assert_ok(activate(held));

    assert_recorded("silence music");
    assert_ok(deactivate(held));
    assert_active("");
}

CHANGE_TEST_EACH(a_change_that_fails_leaves_an_optional_feature_unlinked, WAYS) {
    car_write();
    assert_ok(switch_to("car"));
    davit_scope car = cue_scope;
    const char *before = snapshot_of(fx.world);
    puppet_write("radio", "");
    cue_set("car.on_activate", cue_fail);

    assert_fails(meet_car_again(_i), DAVIT_FAILED, "sabotaged");

    assert_unchanged(fx.world, before);
    assert_status(radio_find(car), DAVIT_ABSENT);
    ck_assert_int_eq(copies_mapped(), 1);
    cue_set("car.on_activate", radio_look);
    assert_ok(switch_to("car"));
    assert_ok(radio_find(cue_scope));
}

static void car_begin_play(const davit_lifecycle *event) {
    record("%s", radio_find(event->scope) ? "silence" : "music");
}

static davit_status car_register(davit_scope scope) {
    return davit_class_define(
        scope, (davit_class_desc){.name = "Car",
                                  .components = DAVIT_VALUES(davit_value_list("Tank", NULL)),
                                  .begin_play = car_begin_play});
}

/* The switch in `other` reloads the feature, of which that world never has the old version. */
CHANGE_TEST_EACH(a_world_that_sets_off_a_reload_spawns_the_new_version_of_a_class, 2) {
    puppet_write("car", WANTS_RADIO ", 'components': {'Tank': {'litres': {'type': 'f32'}}}");
    experience_write("car", "'features': ['car'], 'actions': ["
                            "{'type': 'spawn_actors', 'class': 'Car'}, " STEP("last") "]");
    cue_set("car.on_register", car_register);
    cue_set("radio.on_activate", radio_publish);
    assert_ok(switch_to("car"));
    assert_recorded("silence");
    davit_scope other = world_add("other", DAVIT_STANDALONE);
    assert_ok(davit_component_define(fx.game, (davit_component_desc){.name = "Mark"}));
    davit_request_desc marks = {.class_name = "Actor", .type = "Mark"};
    assert_ok(davit_component_request(fx.world, marks, NULL));
    assert_ok(davit_component_request(other, marks, NULL));
    puppet_write("radio", "");
    if (_i) {
        const char *before = snapshot_of(other);
        cue_set("last.activating", cue_fail);
        assert_fails(switch_in(other, "car"), DAVIT_FAILED, "sabotaged");
        assert_recorded("music");
        assert_unchanged(other, before);
        cue_set("last.activating", NULL);
    }

    assert_ok(switch_in(other, "car"));

    assert_recorded("music music");
    ck_assert_str_eq(active_in(other), "car radio");
    ck_assert_uint_eq(state_hash(other), state_hash(fx.world));
}

static void radio_arrange(void) {
    manifest_write("car", WANTS_RADIO ", 'classes': {'Car': {}}");
    experience_write("car",
                     "'features': ['car'], 'actions': [{'type': 'spawn_actors', 'class': 'Car'}]");
    experience_write("lit", "'features': ['car', 'lamps']");
    (void)remove(temp_path("plugins/radio/feature.json"));
    assert_ok(switch_to("car"));
    manifest_write("radio", "");
}

static davit_status switch_to_lit(void) {
    return switch_to("lit");
}

TEST_EACH(linking_an_optional_feature_is_all_or_nothing_without_memory, 2) {
    exhaust(radio_arrange, switch_to_lit, _i);
}

CHANGE_TEST(a_switch_links_what_is_held_by_hand) {
    car_write();
    assert_ok(activate("garage"));
    puppet_write("radio", "");

    assert_ok(switch_to("bare"));

    assert_recorded("silence music");
    assert_active("car garage radio");
}

CHANGE_TEST(a_feature_that_a_switch_drops_does_not_start_again_for_an_optional_one) {
    car_write();
    assert_ok(switch_to("car"));
    puppet_write("radio", "");
    experience_write("radio", "'features': ['radio']");

    assert_ok(switch_to("radio"));

    assert_recorded("silence");
    assert_active("radio");
}

CHANGE_TEST(the_games_actors_outlast_the_linking_of_an_optional_feature) {
    manifest_write("car", WANTS_RADIO ", 'components': {'Tank': {'litres': {'type': 'f32'}}},"
                                      "'classes': {'Car': {'components': {'Tank': {}}}}");
    experience_write("car", "'features': ['car']");
    assert_ok(switch_to("car"));
    davit_actor car = spawn("Car");
    value_set(car, "Tank.litres", 7);
    manifest_write("radio", "");

    assert_ok(switch_to("car"));

    assert_active("car radio");
    assert_value(car, "Tank.litres", 7);
}

CHANGE_TEST_EACH(an_optional_feature_that_is_removed_leaves, 2) {
    car_write();
    puppet_write("radio", "");
    assert_ok(switch_to("car"));
    radio_remove();

    assert_ok(_i ? reload("car") : switch_to("car"));

    assert_recorded("music silence");
    assert_active("car");
}

static bool is_refused;

static const char *radio_judge(void *user, const davit_feature_info *feature) {
    (void)user;
    return is_refused && davit_text_equal(feature->name, "radio") ? "it is too loud" : NULL;
}

TEST_EACH(an_optional_feature_follows_the_policy, 2) {
    harness_open((davit_host_desc){.policy = radio_judge});
    car_write();
    puppet_write("radio", "");
    experience_write("day", _i ? "'features': ['car']"
                               : "'features': [{'name': 'radio', 'optional': true}]");

    for (int round = 0; round < 4; round++) {
        is_refused = round % 2;
        assert_ok(switch_to("day"));
        assert_active(is_refused ? (_i ? "car" : "") : (_i ? "car radio" : "radio"));
    }
}

CHANGE_TEST(an_experience_takes_up_its_optional_feature_when_that_is_activated) {
    experience_write("day", "'features': [{'name': 'radio', 'optional': true}]");
    assert_ok(switch_to("day"));
    manifest_write("radio", "");

    assert_ok(activate("radio"));
    assert_ok(deactivate("radio"));

    assert_active("radio");
}

#define CLIENT_RADIO "'requires': [{'name': 'radio', 'optional': true, 'roles': ['client']}]"

CHANGE_TEST_EACH(a_requirement_of_one_role_gives_nothing_to_the_other, 2) {
    davit_scope worlds[] = {world_add("server", DAVIT_SERVER), world_add("client", DAVIT_CLIENT)};
    davit_scope cars[2];
    car_write();
    puppet_write("car", CLIENT_RADIO);
    puppet_write("radio", "'classes': {'Aerial': {}}");
    assert_ok(feature_start(worlds[0], "radio"));

    for (int turn = _i; turn < _i + 2; turn++) {
        assert_ok(feature_start(worlds[turn % 2], "car"));
        cars[turn % 2] = cue_scope;
    }

    assert_recorded(_i ? "music silence" : "silence music");
    assert_status(radio_find(cars[0]), DAVIT_MISSING_REQUIRES);
    assert_status(davit_class_find(cars[0], "Aerial", &(davit_class){0}), DAVIT_MISSING_REQUIRES);
    assert_ok(davit_class_find(cars[1], "Aerial", &(davit_class){0}));
}

CHANGE_TEST(a_failure_in_a_world_of_a_new_role_takes_back_what_it_loaded) {
    puppet_write("car", CLIENT_RADIO ", 'actions': [" STEP_WITH("hum", "'roles': ['client']") "]");
    puppet_write("radio", "");
    assert_ok(feature_start(world_add("server", DAVIT_SERVER), "car"));
    davit_scope client = world_add("client", DAVIT_CLIENT);
    cue_set("hum.activating", cue_fail);
    points_watch("hum.*");

    assert_fails(feature_start(client, "car"), DAVIT_FAILED, "sabotaged");

    assert_recorded("hum.registering hum.loading hum.activating hum.unloading hum.unregistering");
    ck_assert_int_eq(copies_mapped(), 1);
    cue_set("hum.activating", NULL);
    assert_ok(feature_start(client, "car"));
    ck_assert_str_eq(active_in(client), "car radio");
}

enum { INSTALLED = 100 };

/* A file that was written a moment ago is read again, since its time proves nothing yet. */
static void files_age(void) {
    usleep(30000);
}

static void many_write(void) {
    for (int i = 0; i < INSTALLED; i++) manifest_write(text_of("f%d", i), WANTS_RADIO);
    files_age();
    assert_ok(activate("f0"));
}

CHANGE_TEST(an_absent_optional_feature_does_not_have_other_manifests_opened_again) {
    many_write();
    int events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    assert_that(inotify_add_watch(events, temp_path("plugins/f99/feature.json"), IN_OPEN) >= 0);
    struct inotify_event event;

    for (int i = 1; i < 10; i++) assert_ok(activate(text_of("f%d", i)));
    ck_assert_int_eq(read(events, &event, sizeof event), -1);

    assert_ok(activate("f99"));
    ck_assert_int_eq(read(events, &event, sizeof event), sizeof event);
    close(events);
}

CHANGE_TEST_EACH(a_feature_in_a_folder_of_another_name_is_seen_when_it_comes, 5) {
    const char *file = _i < 3 ? "plugins/tuner/feature.json" : "plugins/f99/feature.json";
    experience_write("day", "'features': ['f1']");
    if (_i == 1) folder_make("plugins/tuner");
    if (_i == 2) file_write(file, json_of("{'name': 'other'}"));
    many_write();
    file_write(file, json_of("{'name': 'radio'}"));
    files_age();

    assert_ok(_i == 3 ? switch_to("day") : activate(_i == 4 ? "radio" : "f1"));

    assert_active(_i == 4 ? "f0 radio" : "f0 f1 radio");
}
