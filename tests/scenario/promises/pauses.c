/* What play does while a change is paused stands, whatever becomes of the change. */
#include "change.h"
#include "yard.h"

static davit_pause pause;
static void (*paused_hook)(davit_scope feature);
static bool fails;

static davit_status run_and_pause(davit_scope feature) {
    paused_hook(feature);
    return davit_pause_begin(feature, "loading", &pause);
}

static davit_status conclude(davit_scope feature) {
    return fails ? davit_fail(feature, "as planned") : DAVIT_OK;
}

static void features_add(void) {
    feature_add("{'name': 'first'}", PLUGIN(.on_activate = run_and_pause));
    feature_add("{'name': 'second', 'requires': ['first']}", PLUGIN(.on_activate = run_and_pause));
    feature_add("{'name': 'both', 'requires': ['second']}", PLUGIN(.on_activate = conclude));
    feature_add("{'name': 'radio'}", NULL);
}

/* The change runs `hook` and pauses. It does both once more after change_go_on(). */
static void change_pause(davit_scope world, void (*hook)(davit_scope feature)) {
    paused_hook = hook;
    assert_ok(davit_feature_activate(world, "both"));
    assert_ok(davit_host_update(fx.host));
}

static void change_go_on(void (*hook)(davit_scope feature)) {
    paused_hook = hook;
    assert_ok(davit_pause_resume(fx.game, pause));
    assert_ok(davit_host_update(fx.host));
}

static void change_end(bool is_doomed) {
    fails = is_doomed;
    assert_ok(davit_pause_resume(fx.game, pause));
    assert_status(davit_host_settle(fx.host, 0), fails ? DAVIT_FAILED : DAVIT_OK);
}

static void nothing(UNUSED davit_scope feature) {
}

static bool has_radio(davit_scope world) {
    davit_feature_info info = {.size = sizeof info};
    assert_ok(davit_feature_describe(world, "radio", &info));
    return info.state == DAVIT_FEATURE_ACTIVE;
}

static davit_actor cart, before, during, after;
static davit_request lamps;
static int calls;

static void start(void) {
    features_add();
    before = spawn("Crate", "before");
    during = spawn("Crate", "during");
    after = spawn("Crate", "after");
    cart = SPAWN(fx.world, "Cart", "cart", .owner = before);
}

static void set_all(double number, davit_actor other) {
    number_set(cart, "Fuel.litres", number);
    assert_ok(davit_setting_set(fx.world, "wind", number));
    assert_ok(davit_owner_set(fx.world, cart, other));
    assert_ok(davit_root_set(fx.world, cart, other));
}

static void set_in_change(UNUSED davit_scope feature) {
    set_all(5, during);
}

YARD_TEST_EACH(a_failure_keeps_what_play_set_even_to_the_same_value, 4) {
    start();
    double number = _i % 2 ? 5 : 9;
    davit_actor other = _i % 2 ? during : after;
    change_pause(fx.world, set_in_change);
    set_all(number, other);
    change_go_on(_i < 2 ? nothing : set_in_change);

    change_end(true);

    ck_assert_double_eq(number_of(cart, "Fuel.litres"), number);
    ck_assert_double_eq(davit_setting_get(fx.world, "wind", 0), number);
    assert_same(davit_owner_get(fx.world, cart), other);
    assert_same(davit_root_get(fx.world, cart), other);
}

static void state_all(UNUSED davit_scope feature) {
    state(fx.world, cart, "crewed");
    assert_ok(davit_tag_add(fx.world, cart, "red", NULL));
    assert_ok(davit_vote_cast(fx.world, "pause", NULL));
    assert_ok(davit_feature_activate(fx.world, "radio"));
    assert_ok(davit_init_advance(fx.world, cart, "engine", "data_available"));
}

YARD_TEST_EACH(a_failure_keeps_only_what_play_stated_again, 2) {
    start();
    assert_ok(davit_init_join(fx.world, cart, "engine", NULL));
    assert_ok(davit_init_wait(fx.world, cart, NULL, "data_available", count_actor, &calls, NULL));
    change_pause(fx.world, state_all);
    if (_i) state_all(fx.world);
    change_go_on(nothing);

    change_end(true);

    ck_assert_int_eq(davit_fact_holds(fx.world, cart, "crewed"), _i);
    ck_assert_int_eq(davit_tag_holds(fx.world, cart, "red"), _i);
    ck_assert_double_eq(davit_setting_get(fx.world, "pause", 0), _i);
    ck_assert_int_eq(has_radio(fx.world), _i);
    ck_assert_int_eq(davit_init_reached(fx.world, cart, "engine", "data_available"), _i);
    ck_assert_int_eq(calls, _i);
}

static void let_go(UNUSED davit_scope feature) {
    assert_ok(davit_request_release(fx.world, lamps));
    assert_ok(davit_feature_deactivate(fx.world, "radio"));
}

YARD_TEST(play_can_release_what_the_change_has) {
    start();
    lamps = REQUEST(fx.world, .class_name = "Cart", .type = "Lamp");
    assert_ok(feature_start(fx.world, "radio"));
    change_pause(fx.world, let_go);
    let_go(fx.world);
    change_go_on(nothing);

    change_end(true);

    assert_that(!has(cart, "Lamp") && !has_radio(fx.world));
}

YARD_TEST_EACH(an_actor_ends_with_the_owner_that_it_has_when_the_change_is_over, 4) {
    start();
    bool is_doomed = _i % 2, ends_new_owner = _i / 2;
    change_pause(fx.world, set_in_change);
    destroy(ends_new_owner ? during : before);
    assert_that(alive(cart));
    change_go_on(nothing);

    change_end(is_doomed);

    ck_assert_int_eq(alive(cart), is_doomed == ends_new_owner);
    if (alive(cart)) assert_same(davit_owner_get(fx.world, cart), is_doomed ? before : during);
}

YARD_TEST(a_number_that_play_drew_is_not_drawn_again) {
    start();
    change_pause(fx.world, nothing);
    uint64_t drawn = davit_world_random(fx.world);
    change_go_on(nothing);

    change_end(true);

    ck_assert_uint_ne(davit_world_random(fx.world), drawn);
}

static void outrank(UNUSED davit_scope feature) {
    REQUEST(fx.world, .actor = cart, .type = "Fuel", .values = NUMBER("litres", 3));
}

YARD_TEST_EACH(a_set_in_play_outlasts_the_making_afresh_that_the_pause_held_up, 2) {
    start();
    change_pause(fx.world, _i ? nothing : outrank);
    if (_i) outrank(fx.world);
    number_set(cart, "Fuel.litres", 9);
    change_go_on(nothing);

    change_end(_i);

    ck_assert_double_eq(number_of(cart, "Fuel.litres"), 9);
}

/* Two worlds get the same random play, and only the first a change that makes random calls. */

enum { CARTS = 2, CRATES = 3, SEEDS = 500, MOST_MOVES = 8 };

static struct twin {
    davit_scope world;
    davit_actor carts[CARTS], crates[CRATES];
} twins[2];

enum { SET, SETTING, OWN, ROOT, SWITCH, STATE, WITHDRAW, TAG, VOTE, HOLD, DROP, ADVANCE, END, RAW };
static const char *const init_states[] = {"spawned", "data_available", "data_initialized"};

struct move {
    int kind, cart, choice;
};

static uint64_t generator;

static int draw(int limit) {
    generator = generator * 6364136223846793005U + 1442695040888963407U;
    return (int)((generator >> 33) % (uint64_t)limit);
}

static davit_status move_make(const struct twin *twin, struct move move) {
    davit_scope world = twin->world;
    davit_actor actor = twin->carts[move.cart], crate = twin->crates[move.choice];
    struct amount *fuel = davit_component_get(world, actor, type_named("Fuel"));
    switch (move.kind) {
    case SET:
        return davit_field_set(world, actor, field_named("Fuel.litres"),
                               davit_value_f64(NULL, move.choice));
    case SETTING: return davit_setting_set(world, "wind", move.choice);
    case OWN: return davit_owner_set(world, actor, crate);
    case ROOT: return davit_root_set(world, actor, crate);
    case SWITCH: return davit_component_activate(world, actor, type_named("Fuel"), move.choice);
    case STATE: return davit_fact_state(world, actor, "crewed", NULL);
    case WITHDRAW: return davit_fact_withdraw(world, actor, "crewed");
    case TAG: return davit_tag_add(world, actor, "red", NULL);
    case VOTE: return davit_vote_cast(world, "pause", NULL);
    case HOLD: return davit_feature_activate(world, "radio");
    case DROP: return davit_feature_deactivate(world, "radio");
    case ADVANCE: return davit_init_advance(world, actor, "engine", init_states[move.choice]);
    case END: return move.cart ? DAVIT_OK : davit_actor_destroy(world, crate);
    default: fuel->value = 100 + move.choice; return DAVIT_OK;
    }
}

/* A raw write would stay, so the change makes none. */
static void move_in_change(UNUSED davit_scope feature) {
    for (int i = draw(MOST_MOVES); i > 0; i--)
        (void)move_make(twins, (struct move){draw(RAW), draw(CARTS), draw(CRATES)});
}

/* Play leaves out what only one of the worlds allows. */
static void move_in_play(void) {
    for (int i = draw(MOST_MOVES); i > 0; i--) {
        struct move move = {draw(RAW + 1), draw(CARTS), draw(CRATES)};
        if (davit_actor_is_alive(twins[1].world, twins[1].carts[move.cart]) &&
            !move_make(twins, move))
            (void)move_make(twins + 1, move);
    }
}

static void twin_open(struct twin *twin, const char *name) {
    twin->world = world_new(name);
    for (int i = 0; i < CRATES; i++)
        twin->crates[i] = actor_new(twin->world, "Crate", (davit_spawn_desc){0});
    for (int i = 0; i < CARTS; i++) {
        twin->carts[i] = actor_new(twin->world, "Cart", (davit_spawn_desc){0});
        assert_ok(davit_init_join(twin->world, twin->carts[i], "engine", NULL));
    }
}

static int crate_number(const struct twin *twin, davit_actor actor) {
    int number = CRATES;
    while (number-- > 0 && !davit_actor_equal(twin->crates[number], actor)) continue;
    return number;
}

static void record_ticked(const davit_batch *batch) {
    record("%u", batch->count);
}

static const char *twin_close(const struct twin *twin) {
    davit_scope world = twin->world;
    record_clear();
    record("%g %g %d %d", davit_setting_get(world, "wind", -1),
           davit_setting_get(world, "pause", 0), has_radio(world), (int)ledger_count(world));
    for (const davit_actor *at = twin->carts; at < twin->carts + CARTS; at++) {
        const struct amount *fuel = davit_component_get(world, *at, type_named("Fuel"));
        record("/ %g %d %d %d %d", fuel ? fuel->value : -1,
               crate_number(twin, davit_owner_get(world, *at)),
               crate_number(twin, davit_root_get(world, *at)),
               davit_fact_holds(world, *at, "crewed"), davit_tag_holds(world, *at, "red"));
        for (int i = 0; i < LENGTH(init_states); i++)
            record("%d", davit_init_reached(world, *at, "engine", init_states[i]));
    }
    davit_tick_desc tick = {.types = DAVIT_NAMES("Fuel"), .run = record_ticked};
    assert_ok(davit_tick_add(world, tick, NULL));
    frames_run(1);
    assert_ok(davit_world_destroy(world));
    return text_of("%s", record_text());
}

YARD_TEST(a_world_whose_paused_change_failed_is_like_one_that_had_only_the_play) {
    features_add();
    for (int seed = 0; seed < SEEDS; seed++) {
        generator = (uint64_t)seed;
        twin_open(twins, "subject");
        twin_open(twins + 1, "twin");
        move_in_play();
        assert_ok(davit_host_settle(fx.host, 0));

        change_pause(twins->world, move_in_change);
        move_in_play();
        change_go_on(move_in_change);
        move_in_play();
        change_end(true);

        const char *got = twin_close(twins), *wanted = twin_close(twins + 1);
        if (!davit_text_equal(got, wanted))
            test_fail(__FILE__, __LINE__, "seed %d:\n%s, not\n%s", seed, got, wanted);
        log_clear(&fx);
    }
}
