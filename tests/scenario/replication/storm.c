/* Whatever happens on the way, a client ends with the server's state. */
#include "pair.h"

#include "base/hash.h"

#include <string.h>

enum { SLOTS = 24, FRAMES = 120, MAX_DELAY = 6 };

static davit_actor actors[SLOTS];
static uint64_t random_state;

static uint64_t draw(uint64_t below) {
    return random_next(&random_state) % below;
}

static davit_actor any_actor(void) {
    davit_actor actor = actors[draw(SLOTS)];
    return davit_actor_is_alive(server, actor) ? actor : DAVIT_NO_ACTOR;
}

/* On the server no Shield or Trace is ever sent with its default of 0. */
static void arm(davit_actor actor) {
    assert_ok(davit_fact_state(server, actor, "armed", NULL));
    field_put(server, actor, "Shield.charge", davit_value_i32(NULL, 1 + draw(9)));
}

static void meddle(void) {
    uint64_t slot = draw(SLOTS);
    davit_actor actor = actors[slot];
    if (!davit_actor_is_alive(server, actor)) {
        bool is_sheep = strcmp(experience_of(server), "herded") == 0 && draw(2);
        actors[slot] = spawn(is_sheep ? "Sheep" : "Shared", text_of("a%d", (int)slot), any_actor());
        trace_of(server, actors[slot])->level = 1;
        return;
    }
    switch (draw(8)) {
    case 0: assert_ok(davit_actor_destroy(server, actor)); break;
    case 1: arm(actor); break;
    case 2: (void)davit_fact_withdraw(server, actor, "armed"); break;
    case 3: (void)davit_owner_set(server, actor, any_actor()); break;
    case 4: assert_ok(davit_root_set(server, actor, any_actor())); break;
    case 5: trace_of(server, actor)->friend = any_actor(); break;
    default: trace_of(server, actor)->level++;
    }
}

static int begun;

static void refuse_defaults(const davit_lifecycle *event, const char *step) {
    if (!strstr(step, "begin_play")) return;
    assert_that(trace_of(event->scope, event->actor)->level > 0);
    begun++;
}

static void assert_mirrors(davit_scope world) {
    ck_assert_str_eq(experience_of(world), experience_of(server));
    ck_assert_uint_eq(count_of(world, "Actor"), count_of(server, "Actor"));
    for (int i = 0; i < SLOTS; i++) {
        if (!davit_actor_is_alive(server, actors[i])) continue;
        davit_actor mirror = davit_client_mirror(world, actors[i]);
        const struct trace *original = trace_of(server, actors[i]);
        ck_assert_int_eq(trace_of(world, mirror)->level, original->level);
        assert_same(trace_of(world, mirror)->friend, davit_client_mirror(world, original->friend));
        assert_same(davit_root_get(world, mirror),
                    davit_client_mirror(world, davit_root_get(server, actors[i])));
    }
    ck_assert_uint_eq(state_hash(world), state_hash(server));
}

static davit_scope join(const char *name, uint64_t seed) {
    davit_scope world = world_add(fx.host, name, DAVIT_CLIENT);
    assert_ok(davit_loopback_connect(
        server, world, DAVIT_DESC(davit_loopback_desc, .max_delay = MAX_DELAY, .seed = seed),
        NULL));
    return world;
}

TEST_EACH(delay_a_late_joiner_and_switches_end_in_the_server_s_state, 12) {
    fixture_open(&fx, &(davit_host_desc){.stock_path = temp_folder(), .seed = _i, .load_delay = 3});
    host_furnish(&fx);
    random_state = _i;
    traced_hook = refuse_defaults;
    server = world_add(fx.host, "server", DAVIT_SERVER);
    switch_to(server, "geared");
    davit_scope early = join("early", _i);
    davit_scope late = {0};

    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < 4; i++) meddle();
        if (frame % 40 == 20)
            assert_ok(davit_experience_switch(server, frame == 60 ? "geared" : "herded"));
        if (frame == 55 + _i) late = join("late", ~(uint64_t)_i);
        frames_run(1);
        ck_assert_int_eq(record_count("Shield=0"), 0);
        record_clear();
    }
    frames_run(4 * MAX_DELAY);

    assert_mirrors(early);
    assert_mirrors(late);
    ck_assert_int_gt(begun, 100);
    ck_assert_int_eq(fx.errors, 0);
}

/* The nth allocation of one host fails, once or for two frames. */
TEST_EACH(a_client_catches_up_after_any_allocation_has_failed, 4) {
    struct fixture *starved = _i % 2 ? &fx : &far;
    traced_hook = refuse_defaults;
    for (size_t nth = 1, refusals = 1; refusals; nth++) {
        pair_start();
        switch_to(server, "geared");
        pair_run(2);
        memset(actors, 0, sizeof actors);
        random_state = 1;
        for (int i = 0; i < 6; i++) meddle();
        arm(actors[SLOTS - 1] = shared("armed"));
        trace_of(server, actors[SLOTS - 1])->level = 1;

        memory_refuse(starved, nth, _i / 2);
        pair_run(2);
        refusals = starved->refusals;
        memory_allow(starved);
        pair_run(2);

        assert_mirrors(client);
        ck_assert_int_eq(record_count("Shield=0"), 0);
        fixture_close(&fx);
        fixture_close(&far);
        record_clear();
    }
}
