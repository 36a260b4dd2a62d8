/* What start code made is made again by a load, and nothing is doubled. */
#include "saving.h"

#include <string.h>

static void (*on_start)(davit_scope feature);
static davit_status (*on_loaded)(davit_scope feature, const char *version);
static davit_scope camp;
static davit_actor first, second;

static davit_status start_camp(davit_scope feature) {
    camp = feature;
    if (on_start) on_start(feature);
    return DAVIT_OK;
}

static davit_status restore_camp(davit_scope feature, const char *version) {
    return on_loaded ? on_loaded(feature, version) : DAVIT_OK;
}

static const char *camp_version = "1.0.0";

static void add_camp(void) {
    feature_add(text_of("{'name': 'camp', 'version': '%s', 'requires': ['yard'], 'saveable': true}",
                        camp_version),
                PLUGIN(.on_activate = start_camp, .on_restore = restore_camp));
}

static void begin(void (*start)(davit_scope feature)) {
    on_start = start;
    add_camp();
    assert_ok(activate("camp"));
}

static davit_actor plain(davit_scope scope, const char *class_name) {
    return spawn_with(scope, class_name, (davit_spawn_desc){0});
}

static void spawn_two(davit_scope feature) {
    first = plain(feature, "Cart");
    second = plain(feature, "Cart");
}

CHANGE_TEST(each_actor_of_an_activation_is_the_one_that_it_was) {
    begin(spawn_two);
    assert_ok(davit_actor_destroy(fx.world, first));
    value_set(name_actor("second", second), "Fuel.litres", 2);
    value_set(plain(camp, "Cart"), "Fuel.litres", 3);
    round_trip(add_camp);
    assert_that(!is_alive(first));
    ck_assert_uint_eq(second.id, named("second").id);
    ck_assert_str_eq(values_in_order("Cart", "Fuel.litres"), "3 2");
    round_trip(add_camp);
    assert_ok(deactivate("camp"));
    ck_assert_int_eq(count_of("Actor"), 0);
}

static void spawn_three(davit_scope feature) {
    spawn_two(feature);
    plain(feature, "Truck");
}

CHANGE_TEST(what_a_new_version_spawns_beyond_the_save_stays) {
    begin(spawn_two);
    value_set(first, "Fuel.litres", 1);
    struct saved saved = save();
    camp_version = "1.1.0";
    on_start = spawn_three;
    restart(add_camp);
    assert_ok(load(saved));
    ck_assert_str_eq(values_in_order("Cart", "Fuel.litres"), "1 10 80");
    ck_assert_str_eq(load_report(), "camp migrated\nyard kept");
}

static void write_depot(const char *actors) {
    file_write("experiences/depot.level",
               json_of(text_of("{'name': 'depot', 'actors': [%s]}", actors)));
    experience_write(
        "day", "'features': ['yard'], 'actions': [{'type': 'load_level', 'path': 'depot.level'}, "
               "{'type': 'spawn_actors', 'class': 'Crate', 'count': 3, 'tags': ['loose']}]");
}

static davit_actor tagged(const char *tag) {
    davit_actor actor = DAVIT_NO_ACTOR;
    assert_ok(davit_actor_query(fx.world, (davit_query_desc){.tag = tag}, &actor, 1, &(size_t){0}));
    return actor;
}

#define CART(name) "{'name': '" name "', 'class': 'Cart', 'tags': ['" name "']}"

CHANGE_TEST(a_level_and_an_action_do_not_bring_back_what_was_destroyed) {
    write_depot(CART("a") "," CART("b") "," CART("c"));
    assert_ok(switch_to("day"));
    assert_ok(davit_actor_destroy(fx.world, tagged("a")));
    assert_ok(davit_actor_destroy(fx.world, tagged("loose")));
    value_set(tagged("c"), "Fuel.litres", 3);
    round_trip(NULL);
    ck_assert_int_eq(count_of("Crate"), 2);
    assert_value(tagged("c"), "Fuel.litres", 3);
}

CHANGE_TEST_EACH(a_named_actor_keeps_its_values_when_its_level_is_edited, 2) {
    write_depot(CART("a") "," CART("b") "," CART("c"));
    assert_ok(switch_to("day"));
    if (_i) assert_ok(davit_actor_destroy(fx.world, tagged("c")));
    value_set(tagged("b"), "Fuel.litres", 2);
    round_trip(NULL);
    struct saved saved = save();
    write_depot(CART("new") "," CART("c") "," CART("b") "," CART("a"));
    assert_ok(load(saved));
    assert_value(tagged("b"), "Fuel.litres", 2);
    assert_value(tagged("new"), "Fuel.litres", 10);
    ck_assert_int_eq(count_of("Cart"), 4 - _i);
}

CHANGE_TEST(a_level_that_play_travelled_to_comes_back_in_place_of_the_first) {
    write_depot(CART("a"));
    const char *road = file_write("road.level", json_of("{'actors': [" CART("r") "]}"));
    assert_ok(switch_to("day"));
    assert_ok(davit_level_travel(fx.world, road));
    struct saved saved = save();
    restart(NULL);
    assert_ok(load(saved));
    assert_that(!tagged("a").id && tagged("r").id);
    assert_ok(davit_level_travel(fx.world, temp_path("experiences/depot.level")));
    assert_that(tagged("a").id && !tagged("r").id);
}

static davit_status load_cart(davit_scope attachment, davit_actor cart, void *user) {
    (void)user;
    spawn_with(attachment, "Crate", (davit_spawn_desc){.owner = cart});
    value_set(cart, "Fuel.litres", 0);
    return davit_fact_state(attachment, cart, "loaded", NULL);
}

static void load_carts(davit_scope feature) {
    davit_handler_desc handler = {
        .class_name = "Cart", .when = DAVIT_NAMES("crewed"), .attach = load_cart};
    assert_ok(davit_handler_add(feature, handler, NULL));
}

CHANGE_TEST(what_an_attach_spawned_is_not_doubled_and_what_it_writes_does_not_stand) {
    begin(load_carts);
    davit_actor cart = name_actor("cart", spawn("Cart"));
    assert_ok(davit_fact_state(fx.world, cart, "crewed", NULL));
    value_set(cart, "Fuel.litres", 4);
    round_trip(add_camp);
    assert_value(named("cart"), "Fuel.litres", 4);
    assert_ok(davit_fact_withdraw(fx.world, named("cart"), "crewed"));
    ck_assert_int_eq(count_of("Crate"), 0);
}

static void tag_first(davit_scope feature) {
    spawn_two(feature);
    assert_ok(davit_tag_add(feature, first, "fresh", NULL));
    assert_ok(
        davit_event_queue(feature, DAVIT_NO_ACTOR, davit_name_intern(feature, "hello"), NULL));
    assert_ok(davit_event_subscribe(feature, DAVIT_NO_ACTOR, "hello", record_event, "hello", NULL));
}

CHANGE_TEST(a_tag_that_was_removed_and_an_event_that_was_heard_do_not_come_again) {
    begin(tag_first);
    frames_run(1);
    assert_ok(davit_tag_remove(camp, first, "fresh"));
    round_trip(add_camp);
    frames_run(1);
    assert_recorded("hello");
}

static void again(davit_scope scope, void *user) {
    record("again");
    assert_ok(davit_timer_start(
        scope, (davit_timer_desc){.delay = 7 * FRAME_DT, .fire = again, .user = user}, NULL));
}

static void start_timers(davit_scope feature) {
    static const davit_timer_desc timers[] = {
        {.delay = 2 * FRAME_DT, .fire = record_call, .user = "early"},
        {.delay = 9 * FRAME_DT, .fire = record_call, .user = "late"},
        {.delay = FRAME_DT, .period = 4 * FRAME_DT, .fire = record_call, .user = "beat"},
        {.delay = 3 * FRAME_DT, .fire = again}};
    for (int i = 0; i < LENGTH(timers); i++) assert_ok(davit_timer_start(feature, timers[i], NULL));
    assert_ok(davit_tick_add(
        feature, (davit_tick_desc){.interval = 4 * FRAME_DT, .run = tick_record, .user = "tick"},
        NULL));
}

static const char *record_frames(int count) {
    record_clear();
    for (int i = 0; i < count; i++) {
        record("|");
        frames_run(1);
    }
    return text_of("%s", record_text());
}

CHANGE_TEST(timers_and_ticks_go_on_from_where_they_were) {
    begin(start_timers);
    frames_run(6);
    struct saved saved = save();
    const char *wanted = record_frames(20);
    assert_contains(wanted, "late beat | again");
    restart(add_camp);
    assert_ok(load(saved));
    ck_assert_str_eq(record_frames(20), wanted);
}

static davit_status hear_as_first(davit_scope feature) {
    davit_handler_desc handler = {.class_name = "Actor", .event = record_event, .user = "A"};
    DAVIT_TRY(davit_handler_add(feature, handler, NULL));
    return davit_event_subscribe(feature, DAVIT_NO_ACTOR, "bell", record_event, "a", NULL);
}

static davit_status hear_as_second(davit_scope feature) {
    davit_handler_desc handler = {.class_name = "Actor", .event = record_event, .user = "B"};
    DAVIT_TRY(davit_handler_add(feature, handler, NULL));
    return davit_event_subscribe(feature, DAVIT_NO_ACTOR, "bell", record_event, "b", NULL);
}

static void add_hearers(void) {
    feature_add("{'name': 'a'}", PLUGIN(.on_activate = hear_as_first));
    feature_add("{'name': 'b'}", PLUGIN(.on_activate = hear_as_second));
}

CHANGE_TEST(subscribers_and_handlers_are_called_in_the_order_that_history_gave_them) {
    add_hearers();
    experience_write("one", "'features': ['b']");
    experience_write("both", "'features': ['a', 'b']");
    assert_ok(switch_to("one"));
    assert_ok(switch_to("both"));
    round_trip(add_hearers);
    ring_bell();
    spawn("Actor");
    assert_recorded("b a B A B A");
}

typedef struct {
    int32_t shots;
    int32_t heat; /* only its hooks know of it */
} gun;

static size_t save_gun(const void *component, void *buffer, size_t capacity) {
    if (capacity >= sizeof(int32_t))
        memcpy(buffer, &((const gun *)component)->heat, sizeof(int32_t));
    return sizeof(int32_t);
}

static davit_status restore_gun(void *component, uint32_t version, const void *buffer,
                                size_t size) {
    gun *self = component;
    memcpy(&self->heat, buffer, size);
    if (version == 1 && strcmp(camp_version, "2") == 0) self->shots *= 100;
    return DAVIT_OK;
}

static void gun_created(const davit_lifecycle *event) {
    (void)event;
    record("created");
}

static void gun_loaded(const davit_lifecycle *event) {
    record("post_load:%d", ((gun *)event->component)->shots);
}

static void gun_initialized(const davit_lifecycle *event) {
    if (strcmp(camp_version, "2") != 0) *(gun *)event->component = (gun){0, 0};
}

static void gun_plays(const davit_lifecycle *event) {
    gun *self = event->component;
    record("begin_play:%d,%d", self->shots, self->heat);
    ++*(int32_t *)event->state;
}

static davit_status define_gun(davit_scope feature) {
    return DAVIT_COMPONENT(feature, gun, .name = "Gun",
                           .version = strcmp(camp_version, "2") == 0 ? 2 : 1, .save = save_gun,
                           .restore = restore_gun, .created = gun_created, .post_load = gun_loaded,
                           .initialized = gun_initialized, .begin_play = gun_plays,
                           DAVIT_FIELDS(DAVIT_I32(gun, shots, 0)));
}

static size_t save_count(const void *state, void *buffer, size_t capacity) {
    if (capacity >= sizeof(int32_t)) memcpy(buffer, state, sizeof(int32_t));
    return sizeof(int32_t);
}

static davit_status restore_count(void *state, uint32_t version, const void *buffer, size_t size) {
    (void)version;
    memcpy(state, buffer, size);
    return DAVIT_OK;
}

static bool is_saveable = true;

static void add_guns(void) {
    feature_add(text_of("{'name': 'guns', 'version': '%s', 'saveable': %s, "
                        "'classes': {'Turret': {'components': {'Gun': {}}}}}",
                        camp_version, is_saveable ? "true" : "false"),
                PLUGIN(.world_state = {sizeof(int32_t), 1, save_count, restore_count},
                       .on_register = define_gun, .on_activate = start_camp));
}

static gun *gun_of(davit_actor actor) {
    davit_type type;
    assert_ok(davit_type_find(fx.world, "Gun", sizeof(gun), &type));
    return davit_component_get(fx.world, actor, type);
}

static struct saved save_hot_gun(void) {
    add_guns();
    assert_ok(activate("guns"));
    *gun_of(name_actor("turret", spawn("Turret"))) = (gun){5, 70};
    *(int32_t *)davit_world_state(camp) = 40;
    record_clear();
    return save();
}

CHANGE_TEST(saved_values_and_states_are_there_for_post_load_and_begin_play_and_afterwards) {
    struct saved saved = save_hot_gun();
    restart(add_guns);
    assert_ok(load(saved));
    assert_recorded("post_load:5 begin_play:5,70");
    ck_assert_int_eq(gun_of(named("turret"))->heat, 70);
    ck_assert_int_eq(*(int32_t *)davit_world_state(camp), 40);
}

CHANGE_TEST(the_hooks_of_a_feature_that_is_not_saveable_are_left_out) {
    is_saveable = false;
    struct saved saved = save_hot_gun();
    restart(add_guns);
    assert_ok(load(saved));
    assert_recorded("post_load:5 begin_play:5,0");
    ck_assert_int_eq(*(int32_t *)davit_world_state(camp), 1);
    assert_contains(load_report(), "guns kept; it was not \"saveable\"");
}

CHANGE_TEST(a_restore_hook_is_told_the_version_that_saved_and_has_the_last_word) {
    struct saved saved = save_hot_gun();
    camp_version = "2";
    restart(add_guns);
    assert_ok(load(saved));
    ck_assert_int_eq(gun_of(named("turret"))->shots, 500);
}

static davit_scope raid;

static davit_status reopen_raid(davit_scope feature, const char *version) {
    davit_world_info world;
    assert_ok(davit_world_describe(feature, &world));
    record("%s:%d", version, (world.flags & DAVIT_WORLD_LOADING) != 0);
    value_set(first, "Fuel.litres", value_of(first, "Fuel.litres") + 1);
    return davit_scope_open(feature, "raid", &raid);
}

CHANGE_TEST(on_restore_gets_back_the_scope_that_play_opened_and_what_it_writes_stands) {
    begin(spawn_two);
    on_loaded = reopen_raid;
    plain(scope_in(camp, "raid"), "Crate");
    value_set(first, "Fuel.litres", 1);
    assert_ok(load(save()));
    assert_recorded("1.0.0:1");
    assert_value(first, "Fuel.litres", 2);
    ck_assert_int_eq(count_of("Crate"), 1);
    assert_ok(davit_scope_close(raid));
    ck_assert_int_eq(count_of("Crate"), 0);
}

CHANGE_TEST(an_actor_in_the_scope_of_an_actor_still_ends_with_that_however_long_the_chain) {
    begin(NULL);
    davit_scope scope = camp;
    for (int i = 0; i < 100; i++) {
        davit_actor actor = plain(scope, i % 2 ? "Cart" : "Crate");
        if (!i) name_actor("first", actor);
        assert_ok(davit_actor_scope(camp, actor, &scope));
    }
    round_trip(add_camp);
    assert_ok(davit_actor_destroy(fx.world, named("first")));
    ck_assert_int_eq(count_of("Actor"), 0);
}

static void let_go(davit_scope scope, void *user) {
    assert_ok(davit_entry_release(scope, *(davit_entry *)user));
}

static void spawn_slowly(davit_scope feature) {
    static davit_entry delay;
    first = spawn_with(feature, "Cart", (davit_spawn_desc){.flags = DAVIT_SPAWN_DEFERRED});
    assert_ok(davit_actor_delay(feature, first, &delay));
    assert_ok(davit_actor_finish(feature, first));
    assert_ok(davit_init_join(feature, first, "paint", NULL));
    assert_ok(davit_timer_start(feature, (davit_timer_desc){.fire = let_go, .user = &delay}, NULL));
}

CHANGE_TEST(an_actor_that_play_had_made_ready_is_not_left_waiting) {
    begin(spawn_slowly);
    frames_run(1);
    assert_ok(davit_init_advance(camp, first, "paint", "gameplay_ready"));
    round_trip(add_camp);
    assert_that(davit_fact_holds(fx.world, first, DAVIT_ACTOR_READY));
    assert_that(davit_init_reached(fx.world, first, "paint", "gameplay_ready"));
}

static void spawn_on_load(davit_scope scope, void *user) {
    (void)user;
    if (!count_of("Truck")) plain(scope, "Truck");
    assert_ok(davit_setting_set(scope, "wave", 1));
}

static void listen(davit_scope feature) {
    assert_ok(davit_experience_listen(feature, DAVIT_PRIORITY_NORMAL, spawn_on_load, NULL, NULL));
}

CHANGE_TEST(what_a_listener_does_again_does_not_show) {
    on_start = listen;
    add_camp();
    experience_write("day", "'features': ['camp']");
    assert_ok(switch_to("day"));
    assert_ok(davit_actor_destroy(fx.world, first_of("Truck")));
    value_set(spawn("Truck"), "Fuel.litres", 1);
    assert_ok(davit_setting_set(fx.world, "wave", 9));
    round_trip(add_camp);
    ck_assert_str_eq(values_in_order("Truck", "Fuel.litres"), "1");
}

CHANGE_TEST(an_action_that_kept_its_actors_over_a_reload_still_knows_that_it_has_lost_one) {
    manifest_write(
        "camp",
        "'requires': ['yard'], 'actions': [{'type': 'spawn_actors', 'class': 'Cart', 'count': 2}]");
    assert_ok(activate("camp"));
    assert_ok(davit_actor_destroy(fx.world, first_of("Cart")));
    assert_ok(reload("camp"));
    round_trip(NULL);
    ck_assert_int_eq(count_of("Cart"), 1);
}

static void stand_in_for_lamps(davit_scope feature) {
    if (feature_of("lamps").state != DAVIT_FEATURE_ACTIVE) plain(feature, "Crate");
}

CHANGE_TEST(what_start_code_spawns_because_a_feature_has_gone_stays) {
    experience_write("day", "'features': ['lamps']");
    assert_ok(switch_to("day"));
    begin(stand_in_for_lamps);
    struct saved saved = save();
    experience_write("day", "'features': []");
    assert_ok(load(saved));
    ck_assert_int_eq(count_of("Crate"), 1);
}

static davit_scope camp_raid;

static void open_and_close_raid(davit_scope feature) {
    davit_scope rehearsal = scope_in(feature, "raid");
    plain(rehearsal, "Truck");
    assert_ok(davit_scope_close(rehearsal));
}

static davit_status find_camp_raid(davit_scope feature, const char *version) {
    (void)version;
    return davit_scope_open(feature, "raid", &camp_raid);
}

CHANGE_TEST(a_scope_is_given_back_though_start_code_opens_and_closes_one_of_its_label) {
    begin(open_and_close_raid);
    plain(scope_in(camp, "raid"), "Cart");
    on_loaded = find_camp_raid;
    round_trip(add_camp);
    assert_ok(davit_scope_close(camp_raid));
    ck_assert_int_eq(count_of("Cart"), 0);
}
