/* One event after another to eight listeners, each of which keeps a total. */
#include "../fixtures/bench/striker/striker.h"
#include "rows.h"
#include "testbed.h"

#include <stdio.h>
#include <stdlib.h>

/* Subscriptions to other events, about as many as the arena has. */
enum { OTHERS_ON_ACTOR = 3, OTHERS_ON_WORLD = 20 };

struct hearing {
    struct testbed *testbed;
    davit_service striker;
    davit_actor target;
    enum hit_form form;
    uint64_t totals[LISTENERS];
};

static void on_other(davit_scope scope, const davit_event *event, void *user) {
    (void)scope;
    (void)user;
    bench_die("'%s' was heard, but never sent", event->text);
}

static void *open_hearing(size_t count, bool on_actor, enum hit_form form) {
    struct hearing *hearing = bench_alloc(1, sizeof *hearing);
    struct testbed *testbed = hearing->testbed = testbed_open(count, 0);
    hearing->striker = testbed_service(testbed, "striker");
    hearing->form = form;
    davit_service struck = testbed_service(testbed, "struck");
    const struck_service *functions = struck.functions;
    davit_scope scope = *(davit_scope *)struck.instance;
    if (on_actor)
        testbed_check(testbed,
                      testbed->crowd->spawn(testbed->scope, "Mover", &hearing->target, 1, 1));
    for (int i = 0; i < (on_actor ? OTHERS_ON_ACTOR : OTHERS_ON_WORLD); i++) {
        char name[32];
        snprintf(name, sizeof name, "other_%d", i);
        testbed_check(testbed,
                      davit_event_subscribe(scope, hearing->target, name, on_other, NULL, NULL));
    }
    for (size_t i = 0; i < LISTENERS; i++)
        testbed_check(testbed,
                      functions->listen(scope, hearing->target, form, &hearing->totals[i]));
    return hearing;
}

static struct sample strike(void *state) {
    struct hearing *hearing = state;
    const striker_service *functions = hearing->striker.functions;
    size_t count = hearing->testbed->count;
    uint64_t started = watch_start();
    testbed_check(hearing->testbed, functions->strike(*(davit_scope *)hearing->striker.instance,
                                                      hearing->target, hearing->form, count));
    struct sample sample = {watch_stop(started, count), 0};
    for (size_t i = 0; i < LISTENERS; i++) {
        sample.proof += hearing->totals[i];
        hearing->totals[i] = 0;
    }
    return sample;
}

static void close_hearing(void *state) {
    testbed_close(((struct hearing *)state)->testbed);
    free(state);
}

#define HEARING(name, on_actor, form)                                                              \
    static void *open_##name(size_t count) {                                                       \
        return open_hearing(count, on_actor, form);                                                \
    }                                                                                              \
    static const struct side name = {open_##name, strike, close_hearing}

HEARING(actor_bare, true, HIT_BARE);
HEARING(world_bare, false, HIT_BARE);
HEARING(actor_keyed, true, HIT_KEYED);
HEARING(world_keyed, false, HIT_KEYED);
HEARING(actor_struct, true, HIT_STRUCT);
HEARING(world_struct, false, HIT_STRUCT);

extern const struct side entt_event_bare, entt_event_struct;

#define EVENT_ROW(name, work, ours, theirs, target)                                                \
    { name, work, "EnTT dispatcher", "ns", &(ours), ENTT(theirs), GOAL_WITHIN, target, USUAL_SIZE }

const struct row event_rows[] = {
    EVENT_ROW("event-actor", "An actor's event, eight listeners", actor_bare, event_bare, 1.5),
    EVENT_ROW("event-world", "The world's event, eight listeners", world_bare, event_bare, 1.5),
    EVENT_ROW("event-actor-keyed", "An actor's event, keyed values", actor_keyed, event_struct,
              2.5),
    EVENT_ROW("event-world-keyed", "The world's event, keyed values", world_keyed, event_struct,
              2.5),
    EVENT_ROW("event-actor-struct", "An actor's event, a struct", actor_struct, event_struct, 1.3),
    EVENT_ROW("event-world-struct", "The world's event, a struct", world_struct, event_struct, 1.3),
    {0}};
