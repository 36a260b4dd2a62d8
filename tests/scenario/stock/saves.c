/* The stock features go on after a load as if they had never stopped. */
#include "stock.h"

#include <davit/save.h>
#include <davit/stock/abilities.h>
#include <davit/stock/gameplay.h>
#include <davit/stock/input.h>

#include <string.h>

static const char *const modes[] = {"lobby", "deathmatch", "capture", "horde"};

/* The lines of `census` that a script gives, in a process of its own. */
static const char *censuses_of(const char *experience, const char *seed, const char *script) {
    struct outcome run =
        command_run((struct command){DAVIT_NAMES(DAVIT_TEST_PROGRAM, "run", experience, "--seed",
                                                 seed, "--json", "--script", "-"),
                                     .input = script});
    assert_exit(run, 0);
    assert_lacks(run.err, "warning");
    const char *found = "";
    for (const char *at = run.out; (at = strstr(at, "\"actors\":")) != NULL; at++)
        found = text_of("%s%.*s\n", found, (int)strcspn(at, "\n"), at);
    assert_contains(found, "\"hash\":");
    return found;
}

TEST_EACH(a_new_process_goes_on_from_a_save_as_the_run_that_never_stopped, LENGTH(modes)) {
    const char *rest = "census\ntick 600\ncensus\n";

    const char *unbroken = censuses_of(
        modes[_i], "7", text_of("activate autopilot\ntick 600\nsave match.save\n%s", rest));
    const char *resumed = censuses_of("empty", "8", text_of("load match.save\n%s", rest));

    ck_assert_str_eq(resumed, unbroken);
}

static void save(void) {
    assert_ok(davit_world_save(fx.world, DAVIT_DESC(davit_save_desc, .path = temp_path("s.save"))));
}

static void load(void) {
    assert_ok(davit_world_load(fx.world, DAVIT_DESC(davit_load_desc, .path = temp_path("s.save"))));
}

/* Saves and plays on. Then it loads, saves and loads that, and asserts that all goes the same. */
static void assert_goes_on(int frames) {
    uint64_t saved = state_hash(fx.world), entries = ledger_count(fx.world);
    save();
    frames_run(frames);
    uint64_t unbroken = state_hash(fx.world);
    for (int i = 0; i < 2; i++) {
        load();
        ck_assert_uint_eq(state_hash(fx.world), saved);
        ck_assert_uint_eq(ledger_count(fx.world), entries);
        save();
        frames_run(frames);
        ck_assert_uint_eq(state_hash(fx.world), unbroken);
    }
    ck_assert_msg(fx.errors + fx.warnings == 0, "%s", fx.log);
}

static void key_script(const char *name, const davit_value *down) {
    davit_value none = {0};
    assert_ok(davit_event_send(fx.world, DAVIT_NO_ACTOR, "key",
                               DAVIT_VALUES(davit_value_text("name", name), down ? *down : none)));
}

static void tap(const char *name) {
    key_script(name, NULL);
    frames_run(2);
}

static davit_actor first_of(const char *class_name) {
    return actors_of(fx.world, class_name).actors[0];
}

static davit_actor pawn_of(davit_actor controller) {
    return davit_player_get(fx.world, controller)->pawn;
}

static void run_until(bool (*is_time)(void)) {
    for (int i = 0; i < 5000 && !is_time(); i++) frames_run(1);
    assert_that(is_time());
}

static bool one_waits_for_a_pawn(void) {
    return count_of("Pawn") < count_of("Controller");
}

static bool one_is_boosted(void) {
    return count_of("Modifier") > 0;
}

STOCK_TEST_EACH(a_match_goes_on_from_any_moment, 7) {
    start("autopilot");
    play(fx.world, "deathmatch");
    frames_run(30);
    if (_i == 0) run_until(one_waits_for_a_pawn);
    if (_i == 1) run_until(one_is_boosted);
    if (_i == 2) {
        stop("autopilot");
        assert_ok(davit_setting_set(fx.world, "intermission", 1));
        assert_ok(davit_match_finish(fx.world, first_of("GameMode"), "Ada"));
    }
    if (_i == 3) play(fx.world, "horde");
    if (_i == 4) tap("M");
    if (_i == 6) start("body_armour");
    if (_i == 5) {
        key_script("W", &(davit_value){.key = "down", .kind = DAVIT_KIND_BOOL, .as.boolean = true});
        key_script("Space", NULL);
    }

    assert_goes_on(150);
}

STOCK_TEST(the_mutator_that_was_on_in_the_save_goes_off_at_the_next_press) {
    play(fx.world, "lobby");
    tap("M");
    save();
    tap("M");

    load();
    assert_that(is_active("frenzy"));
    tap("M");

    assert_that(!is_active("frenzy"));
}

STOCK_TEST(a_key_of_a_real_keyboard_is_not_stuck_down_after_a_load) {
    play(fx.world, "lobby");
    assert_ok(davit_input_press(fx.world, "Right", true));
    assert_ok(davit_tick_disable(fx.world, "bots", NULL));
    save();

    load();
    frames_run(2);

    ck_assert_int_eq(count_of("Bullet"), 0);
}

STOCK_TEST(f5_and_f9_are_world_events_unless_a_context_maps_them) {
    start_data(
        "map", "'input'",
        "{'type': 'add_input_mapping', 'context': 'c', 'keys': [{'key': 'F9', 'action': 'a'}]}");
    overhear(DAVIT_NO_ACTOR, "quick_save", "save");
    overhear(DAVIT_NO_ACTOR, "quick_load", "load");

    tap("F5");
    tap("F9");
    assert_recorded("save");
    start("input");
    stop("map");
    tap("F9");
    assert_recorded("load");
}

/* The feature `garage` has a car, and may put the player in it as soon as the experience loads. */
static davit_actor car;

static void take_the_wheel(davit_scope scope, void *user) {
    (void)user;
    assert_ok(davit_pawn_possess(scope, first_of("PlayerController"), car));
}

static davit_status garage_open(davit_scope feature) {
    davit_spawn_desc desc = {0};
    DAVIT_TRY(davit_class_find(feature, "Fighter", &desc.of));
    return davit_actor_spawn(feature, desc, &car);
}

static davit_status garage_open_and_drive(davit_scope feature) {
    DAVIT_TRY(garage_open(feature));
    return davit_experience_listen(feature, DAVIT_PRIORITY_LOW, take_the_wheel, NULL, NULL);
}

static void garage_start(davit_status (*activate)(davit_scope feature)) {
    feature_add("{'name': 'garage', 'requires': ['fighters']}", PLUGIN(.on_activate = activate));
    play(fx.world,
         file_write("race.json",
                    json_of("{'features': ['garage', 'input', 'weapons', 'teams', 'bots'],"
                            " 'default_pawn': 'Fighter', 'actions': ["
                            "{'type': 'add_players', 'class': 'PlayerController',"
                            " 'players': [{'name': 'You'}]},"
                            "{'type': 'add_players', 'class': 'Bot',"
                            " 'players': [{'name': 'Ada', 'seat': 1}]},"
                            "{'type': 'show_name_tags'}]}")));
}

STOCK_TEST_EACH(the_save_says_who_possesses_what_and_not_start_code, 4) {
    garage_start(garage_open_and_drive);
    davit_actor player = first_of("PlayerController");
    if (_i == 1) assert_ok(davit_pawn_possess(fx.world, first_of("Bot"), car));
    if (_i >= 2) assert_ok(davit_pawn_possess(fx.world, player, DAVIT_NO_ACTOR));
    if (_i == 3) assert_ok(davit_event_send(fx.world, player, "respawn", NULL));

    assert_goes_on(150);

    davit_actor pawn = pawn_of(first_of("PlayerController"));
    assert_ok(davit_event_send(fx.world, pawn, "unpossess", NULL));
    assert_that(!davit_fact_holds(fx.world, pawn, DAVIT_POSSESSED));
    ck_assert_uint_eq(pawn_of(first_of("PlayerController")).id, 0);
    ck_assert_uint_eq(davit_pawn_controller(fx.world, pawn).id, 0);
}

STOCK_TEST(a_controller_that_play_spawned_keeps_a_pawn_that_start_code_spawned) {
    garage_start(garage_open);
    davit_actor late = spawn("PlayerController");
    number_set(late, "Player.seat", 3);
    assert_ok(davit_pawn_possess(fx.world, late, car));

    assert_goes_on(20);
}

STOCK_TEST(a_controller_returns_to_the_last_default_pawn_that_it_was_given) {
    play(fx.world, "lobby");
    davit_actor player = first_of("PlayerController");
    assert_ok(davit_actor_destroy(fx.world, pawn_of(player)));
    assert_ok(davit_event_send(fx.world, player, "respawn", NULL));
    assert_ok(davit_pawn_possess(fx.world, player, DAVIT_NO_ACTOR));

    assert_goes_on(150);

    ck_assert_int_eq(count_of("Fighter"), 6);
    ck_assert_uint_ne(pawn_of(first_of("PlayerController")).id, 0);
}

static davit_scope boots;

static davit_status lace_up(davit_scope attachment, davit_actor hero, void *user) {
    (void)user;
    davit_modifier_desc soles = {.op = DAVIT_OVERRIDE_ADD, .field = "Legs.speed", .value = 5};
    return davit_modifier_add(attachment, hero, soles);
}

static davit_status boots_start(davit_scope feature) {
    davit_handler_desc handler = {.class_name = "Hero", .attach = lace_up};
    boots = feature;
    return davit_handler_add(feature, handler, NULL);
}

/* Its speed is (10 + 5) * 2: start code adds, and play multiplies. */
static void hero_boost(void) {
    const char *legs = "'components': {'Legs': {'speed': {'type': 'f32', 'default': 10}}}";
    feature_add(text_of("{'name': 'heroes', 'requires': ['abilities'], %s,"
                        " 'classes': {'Hero': {'components': {'Legs': {}}}}}",
                        legs),
                NULL);
    feature_add(text_of("{'name': 'tables', %s}", legs), NULL);
    feature_add("{'name': 'boots', 'requires': ['heroes']}", PLUGIN(.on_activate = boots_start));
    start("heroes");
    start("tables");
    play(fx.world, file_write("quest.json", json_of("{'features': ['boots']}")));
    davit_modifier_desc potion = {
        .op = DAVIT_OVERRIDE_MULTIPLY, .field = "Legs.speed", .value = 2, .seconds = 4 * FRAME_DT};
    assert_ok(davit_modifier_add(boots, spawn("Hero"), potion));
}

static double hero_speed(void) {
    return number_of(first_of("Hero"), "heroes:Legs.speed");
}

STOCK_TEST(each_modifier_applies_once_after_a_load_and_for_the_time_that_it_had_left) {
    hero_boost();
    frames_run(2);
    save();

    load();

    ck_assert_double_eq(hero_speed(), 30);
    frames_run(1);
    ck_assert_double_eq(hero_speed(), 30);
    frames_run(1);
    ck_assert_double_eq(hero_speed(), 15);
    play(fx.world, "empty");
    ck_assert_double_eq(hero_speed(), 10);
}

STOCK_TEST(a_modifier_is_parked_with_its_giver_and_applies_again_when_that_returns) {
    hero_boost();
    save();
    file_write("quest.json", "{}");

    load();
    ck_assert_double_eq(hero_speed(), 10);
    start("boots");
    frames_run(1);

    ck_assert_double_eq(hero_speed(), 30);
}

STOCK_TEST(a_reload_keeps_the_monsters_and_the_bullets) {
    start("autopilot");
    play(fx.world, "horde");
    for (int i = 0; i < 1000 && !(count_of("Monster") && count_of("Bullet")); i++) frames_run(1);
    int monsters = count_of("Monster"), bullets = count_of("Bullet");
    assert_that(monsters && bullets);

    assert_ok(davit_feature_reload(fx.world, "abilities"));
    assert_ok(davit_host_settle(fx.host, FRAME_DT));

    ck_assert_int_eq(count_of("Monster"), monsters);
    ck_assert_int_eq(count_of("Bullet"), bullets);
}
