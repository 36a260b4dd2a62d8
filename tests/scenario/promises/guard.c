/* No callback can overflow the stack, hang the host, or pull it from under itself. */
#include "change.h"

enum { CHAIN = 200000, FAR_TOO_MANY = 2000000 };

static davit_scope own;
static int calls, branches;
static davit_status outcome;

static void count_call(void) {
    if (++calls > FAR_TOO_MANY) ck_abort_msg("the loop is not stopped");
}

static void add_again(void *data) {
    count_call();
    for (int i = 0; i < branches; i++) {
        davit_entry entry;
        if (!davit_undo_add(own, "again", add_again, data, &entry) && data)
            davit_entry_release(own, entry);
    }
}

static void begin_undo_loop(const davit_lifecycle *event) {
    own = event->scope;
    assert_ok(davit_undo_add(own, "first", add_again, NULL, NULL));
}

WORLD_TEST_EACH(an_undo_that_adds_itself_again_is_stopped, 8) {
    davit_request request;
    branches = 1 + _i % 2;
    own = fx.game;
    switch (_i / 2) {
    case 0: /* to its closing scope */
        assert_ok(davit_scope_open(fx.world, "own", &own));
        assert_ok(davit_undo_add(own, "first", add_again, NULL, NULL));
        assert_ok(davit_scope_close(own));
        break;
    case 1: /* to the scope of its component, which is made on demand */
        assert_ok(DAVIT_COMPONENT(fx.game, int, .name = "Lamp", .created = begin_undo_loop));
        assert_ok(davit_component_request(
            fx.world,
            (davit_request_desc){.actor = actor_new(fx.world, "Actor", (davit_spawn_desc){0}),
                                 .type = "Lamp"},
            &request));
        assert_ok(davit_request_release(fx.world, request));
        break;
    case 2: /* to the host's, as that is destroyed */
        assert_ok(davit_undo_add(own, "first", add_again, NULL, NULL));
        break;
    default: /* to an open one, and releases it */ add_again(&own);
    }
    if (_i / 2 != 2) ck_assert_uint_eq(ledger_count(fx.world), 0);
    fixture_close(&fx);
    assert_contains(fx.log, "the rest do not run");
}

static void destroy_host(void *data) {
    (void)data;
    outcome = davit_host_destroy(fx.host);
}

WORLD_TEST(an_undo_that_runs_at_once_is_a_callback_like_any_other) {
    assert_ok(davit_scope_open(fx.world, "own", &own));
    assert_ok(davit_scope_close(own));
    assert_fails(davit_undo_add(own, "late", destroy_host, NULL, NULL), DAVIT_STALE, "closed");
    ck_assert_int_eq(outcome, DAVIT_WRONG_STAGE);
}

static void release_next(void *next) {
    calls++;
    if (((davit_entry *)next)->id) assert_ok(davit_entry_release(own, *(davit_entry *)next));
}

WORLD_TEST_EACH(a_long_chain_of_undos_that_release_each_other_does_not_use_the_stack, 2) {
    static davit_entry entries[CHAIN + 1];
    own = _i ? fx.world : fx.game;
    for (int i = 0; i < CHAIN; i++)
        assert_ok(davit_undo_add(own, NULL, release_next, &entries[i + 1], &entries[i]));
    assert_ok(davit_entry_release(own, entries[0]));
    ck_assert_int_eq(calls, CHAIN);
}

static void keep(davit_status status) {
    if (status) outcome = status;
}

static void emit_again(davit_scope scope, const davit_event *event, void *user) {
    (void)user;
    count_call();
    keep(davit_event_emit(scope, event->actor, event->name, NULL));
}

static void set_again(davit_scope scope, void *user) {
    (void)user;
    count_call();
    keep(davit_setting_set(scope, "echo", calls));
}

static void spawn_two(const davit_lifecycle *event) {
    davit_spawn_desc desc = {.owner = event->actor};
    count_call();
    assert_ok(davit_class_find(fx.world, "Hydra", &desc.of));
    for (int i = 0; i < 2; i++) keep(davit_actor_spawn(fx.world, desc, NULL));
}

static void join_again(davit_scope scope, davit_actor actor, const char *part, const char *state,
                       void *name) {
    (void)part, (void)state;
    davit_entry entry;
    count_call();
    davit_status status = davit_init_join(scope, actor, name, &entry);
    keep(status ? status : davit_entry_release(scope, entry));
}

/* Starts the loop, and then does ordinary work from the same callback. */
static void set_off(davit_scope scope, const davit_event *event, void *loop) {
    davit_actor actor = actor_new(scope, "Actor", (davit_spawn_desc){0});
    (void)event;
    for (int i = 0; i < 2; i++) {
        assert_ok(davit_event_subscribe(scope, actor, "hit", emit_again, NULL, NULL));
        assert_ok(davit_setting_watch(scope, "echo", set_again, NULL, NULL));
        assert_ok(davit_init_listen(scope,
                                    (davit_init_listener_desc){.actor = actor,
                                                               .changed = join_again,
                                                               .user = i ? "left" : "right"},
                                    NULL));
    }
    switch (*(int *)loop) {
    case 0: assert_ok(davit_event_emit(scope, actor, davit_name_intern(scope, "hit"), NULL)); break;
    case 1: assert_ok(davit_setting_set(scope, "echo", -1)); break;
    case 2: actor_new(scope, "Hydra", (davit_spawn_desc){0}); break;
    default: assert_ok(davit_init_join(scope, actor, "first", NULL));
    }
    assert_ok(
        davit_fact_state(scope, actor_new(scope, "Actor", (davit_spawn_desc){0}), "well", NULL));
}

WORLD_TEST_EACH(a_loop_that_branches_is_stopped_and_its_caller_goes_on, 4) {
    assert_ok(
        davit_class_define(fx.game, (davit_class_desc){.name = "Hydra", .begin_play = spawn_two}));
    assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, "go", set_off, &_i, NULL));
    assert_ok(davit_event_emit(fx.world, DAVIT_NO_ACTOR, davit_name_intern(fx.world, "go"), NULL));
    ck_assert_int_eq(outcome, DAVIT_RECURSION);
}
