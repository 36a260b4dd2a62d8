#include "support.h"

static davit_actor spawn(const char *class_name) {
    return spawn_in(fx.world, class_name);
}

static davit_scope scope_new(void) {
    davit_scope scope;
    assert_ok(davit_scope_open(fx.world, "test", &scope));
    return scope;
}

static davit_entry join(davit_actor actor, const char *part) {
    davit_entry entry;
    assert_ok(davit_init_join(fx.world, actor, part, &entry));
    return entry;
}

/* An actor with the parts `body` and `mind`. */
static davit_actor spawn_with_parts(const char *class_name) {
    davit_actor actor = spawn(class_name);
    join(actor, "body");
    join(actor, "mind");
    return actor;
}

static void advance(davit_actor actor, const char *part, const char *state) {
    assert_ok(davit_init_advance(fx.world, actor, part, state));
}

static void hear(davit_scope scope, davit_actor actor, const char *part, const char *state,
                 void *label) {
    (void)scope;
    (void)actor;
    record("%s%s=%s", label ? (const char *)label : "", part, state);
}

static davit_entry listen(davit_init_listener_desc desc) {
    davit_entry entry;
    if (!desc.changed) desc.changed = hear;
    assert_ok(davit_init_listen(fx.world, desc, &entry));
    return entry;
}

static void wake(davit_scope scope, davit_actor actor, void *user) {
    (void)scope;
    (void)actor;
    (void)user;
    record("woken");
}

/* Walks a new part through the states, which fails unless each is later than the one before. */
static void assert_order(const char *const *states) {
    davit_actor actor = spawn_with_parts("Actor");
    for (; *states; states++) {
        assert_that(!davit_init_reached(fx.world, actor, "body", *states));
        advance(actor, "body", *states);
        assert_that(davit_init_reached(fx.world, actor, "body", *states));
    }
}

WORLD_TEST(the_built_in_states_are_in_order) {
    assert_order(DAVIT_NAMES("data_available", "data_initialized", "gameplay_ready"));
}

WORLD_TEST_EACH(inserted_states_are_ordered_by_place_then_by_name, 2) {
    const char *first = _i ? "alpha" : "beta";
    const char *second = _i ? "beta" : "alpha";
    assert_ok(davit_init_state_insert(fx.world, first, "data_available", NULL));
    assert_ok(davit_init_state_insert(fx.world, text_of("z_%s", first), first, NULL));
    assert_ok(davit_init_state_insert(fx.world, second, "data_available", NULL));
    assert_ok(davit_init_state_insert(fx.world, text_of("z_%s", second), second, NULL));
    assert_ok(davit_init_state_insert(fx.world, "last", "gameplay_ready", NULL));

    assert_order(DAVIT_NAMES("data_available", "alpha", "z_alpha", "beta", "z_beta",
                             "data_initialized", "gameplay_ready", "last"));
}

WORLD_TEST(an_inserted_state_lasts_while_any_scope_holds_it) {
    davit_scope scopes[] = {scope_new(), scope_new()};
    davit_actor actor = spawn_with_parts("Actor");
    for (int i = 0; i < 2; i++)
        assert_ok(davit_init_state_insert(scopes[i], "armed", "spawned", NULL));

    assert_ok(davit_scope_close(scopes[0]));
    advance(actor, "body", "armed");
    assert_ok(davit_scope_close(scopes[1]));

    assert_status(davit_init_advance(fx.world, actor, "mind", "armed"), DAVIT_UNKNOWN_NAME);
    listen((davit_init_listener_desc){.actor = actor, .part = "body", .flags = DAVIT_INIT_PRESENT});
    advance(actor, "body", "data_available");
    assert_recorded("body=spawned body=data_available");
}

WORLD_TEST(mistakes_are_refused_with_their_cause) {
    davit_actor actor = spawn_with_parts("Actor");
    assert_ok(davit_init_state_insert(fx.world, "armed", "spawned", NULL));

    assert_fails(davit_init_state_insert(fx.world, "armed", "gameplay_ready", NULL),
                 DAVIT_DUPLICATE, "'armed' has another place");
    assert_status(davit_init_state_insert(fx.world, "spawned", "armed", NULL), DAVIT_DUPLICATE);
    assert_fails(davit_init_advance(fx.world, actor, "body", "gameplay_redy"), DAVIT_UNKNOWN_NAME,
                 "did you mean 'gameplay_ready'");
    assert_fails(davit_init_advance(fx.world, actor, "soul", "armed"), DAVIT_ABSENT, "'soul'");
    assert_fails(davit_init_join(fx.world, actor, "BODY", NULL), DAVIT_DUPLICATE, "'BODY'");
}

WORLD_TEST(a_part_moves_only_forward) {
    davit_actor actor = spawn_with_parts("Actor");
    listen((davit_init_listener_desc){.actor = actor});

    advance(actor, "body", "data_initialized");
    advance(actor, "body", "data_initialized");

    assert_fails(davit_init_advance(fx.world, actor, "body", "data_available"), DAVIT_WRONG_STAGE,
                 "has reached 'data_initialized'");
    assert_recorded("body=data_initialized");
    assert_that(davit_init_reached(fx.world, actor, "body", "data_available"));
}

WORLD_TEST(an_actor_has_reached_a_state_when_all_its_parts_have) {
    davit_actor actor = spawn("Actor");
    assert_that(davit_init_reached(fx.world, actor, NULL, "gameplay_ready"));
    assert_that(!davit_init_reached(fx.world, actor, NULL, "nonsense"));
    assert_that(!davit_init_reached(fx.world, actor, "body", "spawned"));
    join(actor, "body");
    join(actor, "mind");

    advance(actor, "body", "gameplay_ready");
    assert_that(!davit_init_reached(fx.world, actor, NULL, "data_available"));
    advance(actor, "mind", "data_available");
    assert_that(davit_init_reached(fx.world, actor, NULL, "data_available"));
}

WORLD_TEST(a_part_waits_for_all_the_others_and_is_woken_once) {
    davit_actor actor = spawn_with_parts("Actor");
    join(actor, "voice");
    uint64_t entries = ledger_count(fx.world);
    assert_ok(davit_init_wait(fx.world, actor, "voice", "data_available", wake, NULL, NULL));

    advance(actor, "body", "data_available");
    assert_recorded("");
    advance(actor, "mind", "data_initialized");
    advance(actor, "mind", "gameplay_ready");

    assert_recorded("woken");
    ck_assert_uint_eq(ledger_count(fx.world), entries);
}

WORLD_TEST(a_wait_that_is_over_already_ends_at_once) {
    davit_actor actor = spawn_with_parts("Actor");
    advance(actor, "body", "data_available");

    assert_ok(davit_init_wait(fx.world, actor, "mind", "data_available", wake, NULL, NULL));

    assert_recorded("woken");
}

WORLD_TEST(nobody_waits_for_a_part_that_has_left) {
    davit_actor actor = spawn("Actor");
    davit_entry slow = join(actor, "slow");
    assert_ok(davit_init_wait(fx.world, actor, "quick", "gameplay_ready", wake, NULL, NULL));

    memory_refuse(&fx, 1, true);
    assert_ok(davit_entry_release(fx.world, slow));

    assert_recorded("woken");
}

WORLD_TEST(all_ends_with_the_actor_and_wakes_nobody) {
    davit_actor actor = spawn("Actor");
    join(actor, "first");
    assert_ok(davit_init_wait(fx.world, actor, "first", "spawned", wake, NULL, NULL));
    assert_recorded("woken");
    assert_ok(davit_init_wait(fx.world, actor, "other", "gameplay_ready", wake, NULL, NULL));
    listen((davit_init_listener_desc){.actor = actor});

    assert_ok(davit_actor_destroy(fx.world, actor));

    assert_recorded("");
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

WORLD_TEST(a_listener_hears_its_own_actor_class_or_part) {
    assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = "Pawn"}));
    assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = "Hero", .extends = "Pawn"}));
    davit_actor hero = spawn("Hero");
    listen((davit_init_listener_desc){.class_name = "Pawn", .user = "class:"});
    listen((davit_init_listener_desc){.class_name = "Pawn", .part = "mind", .user = "part:"});
    listen((davit_init_listener_desc){.actor = hero, .user = "actor:"});

    spawn_with_parts("Actor");
    join(spawn("Pawn"), "body");
    join(hero, "mind");

    assert_recorded("class:body=spawned actor:mind=spawned class:mind=spawned part:mind=spawned");
}

WORLD_TEST_EACH(a_listener_may_hear_the_present_state_at_once, 2) {
    davit_actor actor = spawn_with_parts("Actor");
    advance(actor, "mind", "data_initialized");
    davit_init_listener_desc desc = {.class_name = _i ? "Actor" : NULL,
                                     .actor = _i ? DAVIT_NO_ACTOR : actor};
    listen(desc);
    assert_recorded("");

    desc.flags = DAVIT_INIT_PRESENT;
    listen(desc);

    assert_recorded("body=spawned mind=data_initialized");
}

static void push_mind(davit_scope scope, davit_actor actor, const char *part, const char *state,
                      void *label) {
    hear(scope, actor, part, state, label);
    if (davit_text_equal(part, "body")) advance(actor, "mind", "gameplay_ready");
}

WORLD_TEST(changes_made_by_a_listener_are_heard_in_order) {
    davit_actor actor = spawn_with_parts("Actor");
    listen((davit_init_listener_desc){.actor = actor, .changed = push_mind, .user = "1:"});
    listen((davit_init_listener_desc){.actor = actor, .user = "2:"});

    advance(actor, "body", "data_available");

    assert_recorded("1:body=data_available 2:body=data_available "
                    "1:mind=gameplay_ready 2:mind=gameplay_ready");
}

WORLD_TEST(a_change_made_while_hearing_the_present_is_heard_once) {
    davit_actor actor = spawn_with_parts("Actor");

    listen((davit_init_listener_desc){
        .actor = actor, .changed = push_mind, .flags = DAVIT_INIT_PRESENT});

    assert_recorded("body=spawned mind=gameplay_ready");
}

static davit_entry victim;

static void remove_victim_or_actor(davit_scope scope, davit_actor actor, const char *part,
                                   const char *state, void *destroys) {
    hear(scope, actor, part, state, NULL);
    assert_ok(destroys ? davit_actor_destroy(scope, actor) : davit_entry_release(scope, victim));
}

WORLD_TEST_EACH(a_listener_that_was_removed_by_another_is_not_called, 2) {
    davit_actor actor = spawn_with_parts("Actor");
    listen((davit_init_listener_desc){
        .actor = actor, .changed = remove_victim_or_actor, .user = _i ? &victim : NULL});
    victim = listen((davit_init_listener_desc){.class_name = "Actor", .user = "victim:"});

    advance(actor, "body", "data_available");

    assert_recorded("body=data_available");
}

static void rejoin(davit_scope scope, davit_actor actor, const char *part, const char *state,
                   void *status) {
    (void)state;
    assert_ok(davit_entry_release(scope, victim));
    *(davit_status *)status = davit_init_join(scope, actor, part, &victim);
}

WORLD_TEST(listeners_that_cause_each_other_for_ever_are_stopped) {
    davit_actor actor = spawn("Actor");
    davit_status last = DAVIT_OK;
    victim = join(actor, "echo");
    listen((davit_init_listener_desc){.actor = actor, .changed = rejoin, .user = &last});

    advance(actor, "echo", "data_available");

    assert_fails(last, DAVIT_RECURSION, "'echo'");
}

static davit_actor subject;

static davit_status advance_and_fail(davit_scope feature) {
    advance(subject, "body", "gameplay_ready");
    DAVIT_TRY(davit_init_join(feature, subject, "voice", NULL));
    return davit_fail(feature, "no");
}

WORLD_TEST(a_failed_change_takes_its_moves_back) {
    subject = spawn("Actor");
    join(subject, "body");
    advance(subject, "body", "data_available");
    feature_add("{'name':'bad'}", PLUGIN(.on_activate = advance_and_fail));

    assert_status(feature_start(fx.world, "bad"), DAVIT_FAILED);

    assert_that(davit_init_reached(fx.world, subject, NULL, "data_available"));
    assert_that(!davit_init_reached(fx.world, subject, "body", "data_initialized"));
}

static davit_status join_and_arm(davit_scope feature) {
    DAVIT_TRY(davit_init_state_insert(feature, "armed", "data_available", NULL));
    DAVIT_TRY(davit_init_join(feature, subject, "weapon", NULL));
    return davit_init_advance(feature, subject, "weapon", "armed");
}

WORLD_TEST(a_reload_replaces_a_part_and_keeps_its_state_list) {
    subject = spawn("Actor");
    feature_add("{'name':'arms'}", PLUGIN(.on_activate = join_and_arm));
    assert_ok(feature_start(fx.world, "arms"));
    uint64_t entries = ledger_count(fx.world);

    assert_ok(davit_feature_reload(fx.world, "arms"));
    assert_ok(davit_host_settle(fx.host, FRAME_DT));

    assert_that(davit_init_reached(fx.world, subject, "weapon", "armed"));
    ck_assert_uint_eq(ledger_count(fx.world), entries);
}

static davit_status use_everything(davit_scope scope) {
    davit_init_listener_desc listener = {.class_name = "Actor", .changed = hear};
    DAVIT_TRY(davit_init_listen(scope, listener, NULL));
    DAVIT_TRY(join_and_arm(scope));
    DAVIT_TRY(davit_init_wait(scope, subject, "other", "gameplay_ready", wake, NULL, NULL));
    return davit_init_advance(scope, subject, "weapon", "gameplay_ready");
}

TEST(any_allocation_may_fail) {
    for (size_t nth = 1, refusals = 1; refusals; nth++) {
        fixture_open(&fx, NULL);
        subject = spawn("Actor");
        davit_scope scope = scope_new();

        memory_refuse(&fx, nth, false);
        davit_status status = use_everything(scope);
        refusals = fx.refusals;
        memory_allow(&fx);

        assert_status(status, refusals ? DAVIT_NO_MEMORY : DAVIT_OK);
        assert_ok(davit_scope_close(scope));
        record_clear();
        assert_ok(use_everything(fx.world));
        assert_recorded("weapon=spawned weapon=armed weapon=gameplay_ready woken");
        fixture_close(&fx);
    }
}

static void hear_and_query(davit_scope scope, davit_actor actor, const char *part,
                           const char *state, void *label) {
    davit_query_desc desc = {0};
    hear(scope, actor, part, state, label);
    assert_ok(davit_class_find(scope, "Other", &desc.of));
    assert_ok(davit_actor_query(scope, desc, NULL, 0, &(size_t){0}));
}

WORLD_TEST(the_present_is_heard_oldest_table_first_though_the_listener_queries) {
    assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = "Base"}));
    assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = "Sub", .extends = "Base"}));
    assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = "Other"}));
    join(spawn("Sub"), "sub");
    join(spawn("Other"), "other");
    join(spawn("Base"), "base");

    listen((davit_init_listener_desc){
        .class_name = "Base", .changed = hear_and_query, .flags = DAVIT_INIT_PRESENT});

    assert_recorded("sub=spawned base=spawned");
}
