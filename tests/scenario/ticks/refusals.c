/* Calls to the host from a parallel tick. */
#include "threads.h"

#include <davit/replication.h>
#include <davit/save.h>
#include <string.h>

enum { MANY = 2000, BATCHES_OF_MANY = 12 };

/* The batch's, the game's, a feature's, one that has closed, and one of a lifecycle callback. */
static davit_scope kept[5];
static davit_type fuel;
static davit_class carts;

static void keep_scope(const davit_lifecycle *event) {
    kept[4] = event->scope;
}

static void start_tick(void (*run)(const davit_batch *batch)) {
    assert_ok(DAVIT_COMPONENT(fx.game, int, .name = "Keeper", .begin_play = keep_scope));
    REQUEST(fx.world, .actor = spawn("Crate", "crate"), .type = "Keeper");
    kept[0] = fx.world;
    kept[1] = fx.game;
    kept[2] = feature_named("mod", "");
    kept[3] = scope_in(fx.world);
    assert_ok(davit_scope_close(kept[3]));
    fuel = type_named("Fuel");
    carts = class_named("Cart");
    crowd_spawn("Cart", MANY);
    TICK(.name = "rogue", .types = DAVIT_NAMES("Fuel"), .run = run, .flags = DAVIT_TICK_PARALLEL);
    log_clear(&fx);
}

#define assert_refused(call, name)                                                                 \
    assert_that((call) == DAVIT_WRONG_STAGE &&                                                     \
                !strcmp(davit_error(fx.game), "a parallel tick cannot call " name "()"))

static void call_through_each_scope(const davit_batch *batch) {
    for (int i = 0; i < LENGTH(kept); i++) {
        davit_actor actor = batch->actors[0], made = actor;
        davit_world_info info = {.frame = 1};
        size_t count = 1;
        assert_refused(davit_actor_destroy(kept[i], actor), "davit_actor_destroy");
        assert_refused(davit_actor_spawn(kept[i], (davit_spawn_desc){.of = carts}, &made),
                       "davit_actor_spawn");
        assert_refused(davit_tag_add(kept[i], actor, "hot", NULL), "davit_tag_add");
        assert_refused(davit_world_describe(kept[i], &info), "davit_world_describe");
        assert_that(!made.id && !info.frame);
        assert_that(!davit_component_get(kept[i], actor, fuel));
        assert_that(davit_setting_get(kept[i], "gravity", 7) == 7);
        assert_that(!davit_list_get(kept[i], (davit_list){0}, &count)->kind && !count);
        davit_log(kept[i], DAVIT_LOG_INFO, "unheard");
    }
}

THREADS_TEST(a_call_through_any_scope_is_refused_and_logged_and_changes_nothing) {
    start_tick(call_through_each_scope);
    uint64_t hash = state_hash(fx.world), entries = ledger_count(fx.world);

    frames_run(1);

    ck_assert_str_eq(fx.log, text_of("error wrong_stage host: the tick 'rogue' failed: a parallel "
                                     "tick cannot call davit_actor_destroy() (the first of %d)\n",
                                     8 * LENGTH(kept) * BATCHES_OF_MANY));
    ck_assert_uint_eq(state_hash(fx.world), hash);
    ck_assert_uint_eq(ledger_count(fx.world), entries);
    assert_that(davit_component_get(kept[4], crowd[0], fuel));
    destroy(crowd[0]);
}

static davit_accessor fuels;
static atomic_int undone;

static void count_undo(UNUSED void *data) {
    undone++;
}

static void call_with_things_to_clear(const davit_batch *batch) {
    davit_actor made[2] = {batch->actors[0], batch->actors[0]};
    assert_that(!davit_accessor_get(&fuels, crowd[0]));
    assert_refused(davit_undo_add(batch->scope, NULL, count_undo, NULL, NULL), "davit_undo_add");
    assert_refused(
        davit_actor_spawn_many(batch->scope, (davit_spawn_desc){.of = carts}, NULL, made, 2),
        "davit_actor_spawn_many");
    assert_that(!made[0].id && !made[1].id);
}

THREADS_TEST(a_refused_undo_runs_and_an_accessor_finds_nothing_whatever_it_knew) {
    start_tick(call_with_things_to_clear);
    assert_ok(davit_accessor_find(fx.world, fuel, &fuels));
    assert_that(davit_accessor_get(&fuels, crowd[0]));

    frames_run(1);

    ck_assert_int_eq(undone, BATCHES_OF_MANY);
    assert_contains(fx.log, "cannot call davit_accessor_get()");
    assert_that(davit_accessor_get(&fuels, crowd[0]));
}

static void call_as_the_game(UNUSED const davit_batch *batch) {
    const davit_scope world = fx.world;
    davit_scope made;
    uint64_t hash;
    assert_refused(davit_host_add_feature(fx.host, "{}", NULL), "davit_host_add_feature");
    assert_refused(davit_host_tick(fx.host, -1), "davit_host_tick");
    assert_refused(davit_host_update(fx.host), "davit_host_update");
    assert_refused(davit_host_settle(fx.host, -1), "davit_host_settle");
    assert_refused(davit_host_destroy(fx.host), "davit_host_destroy");
    assert_refused(davit_world_create(fx.host, NULL, &made), "davit_world_create");
    assert_refused(davit_world_destroy(world), "davit_world_destroy");
    assert_refused(davit_world_tick(world, 0), "davit_world_tick");
    assert_refused(davit_frame_begin(world, 0), "davit_frame_begin");
    assert_refused(davit_frame_run(world, DAVIT_POST_UPDATE), "davit_frame_run");
    assert_refused(davit_frame_end(world), "davit_frame_end");
    assert_refused(davit_world_lock(world), "davit_world_lock");
    assert_refused(davit_world_unlock(world), "davit_world_unlock");
    assert_refused(davit_world_hash(world, &hash), "davit_world_hash");
    assert_refused(davit_world_save(world, NULL), "davit_world_save");
    assert_refused(davit_world_load(world, NULL), "davit_world_load");
    assert_refused(davit_server_connect(world, NULL, NULL), "davit_server_connect");
    assert_refused(davit_loopback_connect(world, world, NULL, NULL), "davit_loopback_connect");
    assert_refused(davit_client_receive(world, NULL, 0), "davit_client_receive");
    assert_refused(davit_client_disconnect(world), "davit_client_disconnect");
    assert_that(!davit_client_mirror(kept[2], crowd[0]).id);
    assert_that(!davit_client_original(world, crowd[0]).id);
}

TEST(the_embedding_calls_are_refused_too) {
    threads_start(LEND_POOL);
    start_tick(call_as_the_game);

    frames_run(1);

    assert_contains(fx.log, text_of("(the first of %d)", 22 * BATCHES_OF_MANY));
}

static davit_table usual;

static void compare_tables(UNUSED const davit_batch *batch) {
    typedef void (*call)(void);
    for (int i = 0; i < LENGTH(kept); i++) {
        for (size_t at = offsetof(davit_table, error_get); at < sizeof usual; at += sizeof(call)) {
            call now, before;
            memcpy((void *)&now, (const char *)kept[i].table + at, sizeof now);
            memcpy((void *)&before, (const char *)&usual + at, sizeof before);
            bool stays = at == offsetof(davit_table, event_post) ||
                         at == offsetof(davit_table, pause_resume);
            assert_that(now && (now == before) == stays);
        }
    }
    record("compared");
}

TEST(every_call_but_those_for_any_thread_is_replaced_and_then_put_back) {
    threads_start(LEND_NOTHING);
    start_tick(compare_tables);
    davit_table of_callbacks = *kept[4].table;
    usual = *fx.world.table;

    frames_run(1);

    ck_assert_int_eq(record_count("compared"), BATCHES_OF_MANY);
    ck_assert_mem_eq(fx.world.table, &usual, sizeof usual);
    ck_assert_mem_eq(kept[4].table, &of_callbacks, sizeof usual);
}

static void fail_when_empty(const davit_batch *batch) {
    const struct amount *amounts = batch->columns[0];
    DAVIT_BATCH_EACH(i, batch) {
        if (amounts[i].value > 0) continue;
        assert_that(davit_fail(batch->scope, "short by %g", -amounts[i].value) == DAVIT_FAILED);
        assert_that(strstr(davit_error(batch->scope), "short by"));
    }
}

THREADS_TEST(the_failure_of_the_earliest_actor_is_logged) {
    start_tick(fail_when_empty);
    number_set(crowd[300], "Fuel.litres", -1);
    number_set(crowd[301], "Fuel.litres", -2);
    number_set(crowd[1900], "Fuel.litres", -3);

    frames_run(1);
    assert_contains(fx.log, "host: the tick 'rogue' failed: short by 1 (the first of 3)\n");
    destroy(crowd[300]);
    destroy(crowd[301]);
    frames_run(1);
    assert_contains(fx.log, "host: the tick 'rogue' failed: short by 3\n");
    ck_assert_int_eq(fx.errors, 2);
}
