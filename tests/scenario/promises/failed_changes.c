/* A change that fails leaves no trace, and one that commits loses no work. */
#include "change.h"

typedef struct {
    float litres;
} fuel;

static davit_actor subject, other;
static davit_scope elsewhere;
static davit_entry entry;
static int calls, variant;

static davit_actor plain(davit_scope scope) {
    return actor_new(scope, "Actor", (davit_spawn_desc){0});
}

static void destroy_twice(davit_scope feature) {
    assert_ok(davit_actor_destroy(feature, subject));
    assert_ok(davit_actor_destroy(feature, subject));
    ck_assert_ptr_null(davit_actor_object(feature, subject));
}

WORLD_TEST(an_actor_that_was_to_be_destroyed_has_its_object_back) {
    subject = actor_new(fx.world, "Actor", (davit_spawn_desc){.object = &calls});
    change_fail(destroy_twice);
    ck_assert_ptr_eq(davit_actor_object(fx.world, subject), &calls);
}

static void finish(davit_scope feature) {
    assert_ok(davit_actor_finish(feature, subject));
}

WORLD_TEST(an_older_deferred_actor_is_finished_by_the_commit_alone) {
    subject = actor_new(fx.world, "Actor", (davit_spawn_desc){.flags = DAVIT_SPAWN_DEFERRED});
    assert_ok(davit_actor_await(fx.world, subject, count_actor, &calls, NULL));
    change_fail(finish);
    ck_assert_int_eq(calls, 0);
    change_commit(finish);
    ck_assert_int_eq(calls, 1);
    assert_that(davit_fact_holds(fx.world, subject, DAVIT_ACTOR_READY));
}

static void outrank_elsewhere(davit_scope feature) {
    (void)feature;
    davit_request_desc desc = {.class_name = "Actor",
                               .type = "Fuel",
                               .priority = 1,
                               .values = DAVIT_VALUES(davit_value_f64("litres", 99))};
    assert_ok(davit_component_request(elsewhere, desc, NULL));
}

WORLD_TEST(a_component_in_another_world_is_made_afresh_by_the_commit_alone) {
    davit_type type;
    elsewhere = world_new("elsewhere");
    assert_ok(
        DAVIT_COMPONENT(fx.game, fuel, .name = "Fuel", DAVIT_FIELDS(DAVIT_F32(fuel, litres, 10))));
    assert_ok(davit_type_find(elsewhere, "Fuel", 0, &type));
    assert_ok(davit_component_request(
        elsewhere, (davit_request_desc){.class_name = "Actor", .type = "Fuel"}, NULL));
    fuel *tank = davit_component_get(elsewhere, plain(elsewhere), type);
    tank->litres = 42;

    change_fail(outrank_elsewhere);
    ck_assert_float_eq(tank->litres, 42);
    change_commit(outrank_elsewhere);
    ck_assert_float_eq(tank->litres, 99);
}

static void set_litres(davit_scope scope, double number) {
    davit_field litres;
    assert_ok(davit_field_find(scope, "Fuel.litres", &litres));
    assert_ok(davit_field_set(scope, subject, litres, davit_value_f64(NULL, number)));
}

static void ask_for_litres(davit_scope scope, int number) {
    davit_request_desc desc = {.actor = subject,
                               .type = "Fuel",
                               .priority = number,
                               .values = DAVIT_VALUES(davit_value_f64("litres", number))};
    assert_ok(davit_component_request(scope, desc, NULL));
}

/* The set comes before both requests, between them, or after them. */
static void outrank_and_set(davit_scope scope) {
    davit_type type;
    assert_ok(davit_type_find(scope, "Fuel", 0, &type));
    for (int i = 0; i < 3; i++) {
        if (i) ask_for_litres(scope, 1 + i);
        if (i != variant) continue;
        set_litres(scope, 9);
        assert_ok(davit_component_activate(scope, subject, type, false));
    }
}

static void record_litres(const davit_batch *batch) {
    record("%g", (double)((const fuel *)batch->columns[0])->litres);
}

WORLD_TEST_EACH(a_set_and_a_switch_after_an_outranking_request_end_as_outside_a_change, 6) {
    variant = _i % 3;
    assert_ok(DAVIT_COMPONENT(fx.game, fuel, .name = "Fuel", .tick = record_litres,
                              .flags = _i / 3 ? DAVIT_COMPONENT_REROOTS : 0,
                              DAVIT_FIELDS(DAVIT_F32(fuel, litres, 10))));
    subject = plain(fx.world);
    ask_for_litres(fx.world, 1);
    change_fail(outrank_and_set);
    frames_run(1);
    assert_recorded("1");

    change_commit(outrank_and_set);

    davit_type type;
    assert_ok(davit_type_find(fx.world, "Fuel", 0, &type));
    frames_run(1);
    assert_recorded(variant == 2 ? "" : "3");
    const fuel *tank = davit_component_get(fx.world, subject, type);
    ck_assert_float_eq(tank->litres, variant == 2 ? 9 : 3);
}

static void draw_elsewhere(davit_scope feature) {
    (void)feature;
    davit_world_random(elsewhere);
}

WORLD_TEST(draws_in_another_world_are_given_back) {
    elsewhere = world_new("elsewhere");
    change_fail(draw_elsewhere);
    ck_assert_uint_eq(davit_world_random(elsewhere), davit_world_random(world_new("twin")));
}

static void adopt_and_end(davit_scope feature) {
    davit_scope child;
    assert_ok(davit_scope_open(feature, "child", &child));
    davit_actor owner = plain(child);
    assert_ok(davit_owner_set(feature, subject,
                              actor_new(child, "Actor", (davit_spawn_desc){.owner = owner})));
    if (variant == 2) assert_ok(davit_world_lock(feature));
    assert_ok(variant ? davit_actor_destroy(feature, owner) : davit_scope_close(child));
    if (variant == 2) assert_ok(davit_world_unlock(feature));
}

WORLD_TEST_EACH(an_older_actor_dies_with_its_new_owner_only_at_the_commit, 3) {
    variant = _i;
    other = plain(fx.world);
    subject = actor_new(fx.world, "Actor", (davit_spawn_desc){.owner = other, .object = &calls});
    davit_actor child = actor_new(fx.world, "Actor", (davit_spawn_desc){.owner = subject});

    change_fail(adopt_and_end);
    assert_that(davit_actor_is_alive(fx.world, child));
    ck_assert_uint_eq(davit_owner_get(fx.world, subject).id, other.id);
    ck_assert_ptr_eq(davit_actor_object(fx.world, subject), &calls);

    change_commit(adopt_and_end);
    assert_that(!davit_actor_is_alive(fx.world, subject) && !davit_actor_is_alive(fx.world, child));
}

static void record_end(const davit_lifecycle *event) {
    record("%s", (const char *)davit_actor_object(event->scope, event->actor));
}

static void disown(davit_scope feature) {
    assert_ok(davit_owner_set(feature, subject, DAVIT_NO_ACTOR));
}

WORLD_TEST(a_child_goes_back_to_its_place_among_its_siblings) {
    assert_ok(
        davit_class_define(fx.game, (davit_class_desc){.name = "Child", .destroyed = record_end}));
    other = plain(fx.world);
    actor_new(fx.world, "Child", (davit_spawn_desc){.owner = other, .object = "first"});
    subject = actor_new(fx.world, "Child", (davit_spawn_desc){.owner = other, .object = "second"});
    actor_new(fx.world, "Child", (davit_spawn_desc){.owner = other, .object = "third"});

    change_fail(disown);
    assert_ok(davit_actor_destroy(fx.world, other));
    assert_recorded("third second first");
}

static void let_the_wait_end(davit_scope feature) {
    assert_ok(davit_init_advance(feature, subject, "engine", "gameplay_ready"));
}

WORLD_TEST(an_older_init_wait_is_used_up_by_the_commit_alone) {
    subject = plain(fx.world);
    assert_ok(davit_init_join(fx.world, subject, "engine", NULL));
    assert_ok(
        davit_init_wait(fx.world, subject, NULL, "data_available", count_actor, &calls, NULL));
    change_fail(let_the_wait_end);
    ck_assert_int_eq(calls, 0);
    change_commit(let_the_wait_end);
    ck_assert_int_eq(calls, 1);
}

static void add_to(davit_scope scope, const char *setting, double amount) {
    (void)davit_setting_set(scope, setting, davit_setting_get(scope, setting, 0) + amount);
}

static void count_in(const davit_lifecycle *event) {
    add_to(event->scope, "carts", 1);
}

static void count_out(const davit_lifecycle *event) {
    add_to(event->scope, "carts", -1);
    assert_ok(davit_tag_add(fx.world, subject, "bereaved", NULL));
    assert_ok(davit_actor_destroy(fx.world, other));
}

static void spawn_cart(davit_scope feature) {
    actor_new(variant ? fx.world : feature, "Cart", (davit_spawn_desc){0});
}

WORLD_TEST_EACH(what_callbacks_do_while_the_change_is_taken_back_is_taken_back, 2) {
    variant = _i;
    assert_ok(davit_class_define(
        fx.game,
        (davit_class_desc){.name = "Cart", .begin_play = count_in, .end_play = count_out}));
    subject = plain(fx.world);
    other = plain(fx.world);
    assert_ok(davit_setting_set(fx.world, "carts", 0));
    uint64_t before = state_hash(fx.world);

    change_fail(spawn_cart);
    ck_assert_double_eq(davit_setting_get(fx.world, "carts", 0), 0);
    ck_assert_uint_eq(state_hash(fx.world), before);
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

static void bump_other(davit_scope scope, void *setting) {
    if (++calls % 2) add_to(scope, setting, 1);
}

static void set_left(davit_scope feature) {
    add_to(feature, "left", 1);
}

WORLD_TEST(watchers_that_answer_each_rollback_with_a_set_cannot_keep_it_going) {
    assert_ok(davit_setting_watch(fx.world, "left", bump_other, "right", NULL));
    assert_ok(davit_setting_watch(fx.world, "right", bump_other, "left", NULL));
    change_fail(set_left);
    ck_assert_double_eq(davit_setting_get(fx.world, "left", 7), 7);
    ck_assert_double_eq(davit_setting_get(fx.world, "right", 7), 7);
}

enum { MOST_CALLBACKS = 100000 };

/* Each call sets a value that none has before, once or twice. */
static void keep_setting(davit_scope scope, void *user) {
    davit_field litres;
    (void)user;
    assert_that(++calls < MOST_CALLBACKS);
    assert_ok(davit_field_find(scope, "Fuel.litres", &litres));
    for (int i = 0; i <= variant / 2; i++) {
        if (variant % 2)
            (void)davit_setting_set(scope, "wind", 100 + calls);
        else
            (void)davit_field_set(scope, subject, litres, davit_value_f64(NULL, 100 + calls));
    }
}

static void keep_changing(const davit_lifecycle *event) {
    keep_setting(event->scope, NULL);
}

static void start_setting(davit_scope feature) {
    keep_setting(feature, NULL);
}

WORLD_TEST_EACH(a_rollback_ends_soon_though_its_callbacks_never_stop_setting, 4) {
    variant = _i;
    assert_ok(DAVIT_COMPONENT(fx.game, fuel, .name = "Fuel", .changed = keep_changing,
                              DAVIT_FIELDS(DAVIT_F32(fuel, litres, 10))));
    subject = plain(fx.world);
    assert_ok(davit_component_request(
        fx.world, (davit_request_desc){.actor = subject, .type = "Fuel"}, NULL));
    assert_ok(davit_setting_watch(fx.world, "wind", keep_setting, NULL, NULL));
    uint64_t before = state_hash(fx.world);

    change_fail(start_setting);

    ck_assert_uint_eq(state_hash(fx.world), before);
}

WORLD_TEST(a_class_that_only_the_change_spawned_does_not_come_first_in_queries) {
    davit_actor found[2];
    size_t count;
    assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = "Cart"}));
    change_fail(spawn_cart);
    subject = plain(fx.world);
    spawn_cart(fx.world);
    assert_ok(davit_actor_query(fx.world, (davit_query_desc){0}, found, 2, &count));
    ck_assert_uint_eq(found[0].id, subject.id);
}

static void post_and_quit(davit_scope feature) {
    assert_ok(davit_event_post(fx.world, DAVIT_NO_ACTOR, davit_name_intern(feature, "news"), NULL));
    assert_ok(davit_world_quit(feature));
}

WORLD_TEST(a_post_and_a_quit_count_only_if_the_change_commits) {
    assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, "news", count_event, &calls, NULL));
    assert_ok(
        davit_event_post(fx.world, DAVIT_NO_ACTOR, davit_name_intern(fx.world, "news"), NULL));
    change_fail(post_and_quit);
    frames_run(1);
    assert_that(calls == 1 && !davit_host_should_quit(fx.host));
    change_commit(post_and_quit);
    frames_run(1);
    assert_that(calls == 2 && davit_host_should_quit(fx.host));
}

static void say_all(void) {
    assert_ok(davit_fact_state(fx.world, subject, "crewed", NULL));
    assert_ok(davit_tag_add(fx.world, subject, "red", NULL));
    assert_ok(davit_vote_cast(fx.world, "pause", &entry));
}

static void withdraw_all(davit_scope scope) {
    (void)scope;
    assert_ok(davit_fact_withdraw(fx.world, subject, "crewed"));
    assert_status(davit_fact_withdraw(fx.world, subject, "crewed"), DAVIT_ABSENT);
    assert_ok(davit_tag_remove(fx.world, subject, "red"));
    assert_ok(davit_entry_release(fx.world, entry));
}

static void say_again(davit_scope scope) {
    withdraw_all(scope);
    say_all();
    if (variant) withdraw_all(scope);
}

WORLD_TEST_EACH(the_last_word_on_a_fact_a_tag_or_a_vote_stands, 4) {
    variant = _i % 2;
    subject = plain(fx.world);
    say_all();
    if (_i < 2) {
        change_commit(say_again);
    } else {
        assert_ok(davit_world_lock(fx.world));
        say_again(fx.world);
        assert_ok(davit_world_unlock(fx.world));
    }
    ck_assert_int_eq(davit_fact_holds(fx.world, subject, "crewed"), !variant);
    ck_assert_int_eq(davit_tag_holds(fx.world, subject, "red"), !variant);
    ck_assert_double_eq(davit_setting_get(fx.world, "pause", 0), !variant);
}

static void publish_again(davit_scope feature) {
    assert_ok(davit_entry_release(feature, entry));
    assert_ok(davit_service_publish(fx.world, "radio", 2, (davit_service){0}, NULL));
}

WORLD_TEST(a_service_that_is_withdrawn_can_be_published_again_in_the_same_change) {
    davit_service found;
    assert_ok(davit_service_publish(fx.world, "radio", 1, (davit_service){0}, &entry));
    change_commit(publish_again);
    assert_ok(davit_service_find(fx.world, "radio", 2, &found));
}

static davit_status cancel_and_end(davit_scope feature) {
    assert_ok(davit_experience_cancel(elsewhere));
    return variant ? davit_fail(feature, "as planned") : DAVIT_OK;
}

WORLD_TEST_EACH(a_switch_that_waits_is_cancelled_only_by_a_change_that_commits, 2) {
    davit_experience_info info;
    variant = _i;
    elsewhere = world_new("elsewhere");
    feature_add("{'name': 'spoiler'}", PLUGIN(.on_activate = cancel_and_end));
    assert_ok(davit_feature_activate(fx.world, "spoiler"));
    assert_ok(davit_experience_switch(elsewhere, file_write("night.json", "{}")));
    (void)davit_host_settle(fx.host, 0);
    assert_ok(davit_experience_describe(elsewhere, &info));
    ck_assert_int_eq(info.state, variant ? DAVIT_EXPERIENCE_LOADED : DAVIT_EXPERIENCE_UNLOADED);
}

static void add_ghost(davit_scope feature) {
    davit_tick_desc desc = {.name = "ghost", .run = record_litres};
    assert_ok(davit_tick_add(feature, desc, &entry));
}

WORLD_TEST_EACH(a_tick_makes_its_name_known_only_if_its_change_commits, 4) {
    if (_i / 2) assert_ok(davit_tick_disable(fx.world, "ghost", NULL));
    (_i % 2 ? change_commit : change_fail)(add_ghost);
    if (_i % 2) assert_ok(davit_entry_release(fx.world, entry));
    assert_ok(davit_tick_disable(fx.world, "ghost", NULL));
    frames_run(1);
    ck_assert_int_eq(fx.warnings, _i % 2 ? 0 : 1);
}
