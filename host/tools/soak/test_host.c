#include "tools/soak/test_host.h"

#include "inspect/inspect.h"
#include "inspect/probe.h"
#include "tools/census.h"
#include "tools/child.h"
#include "tools/soak/process.h"
#include "tools/soak/script.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CATCH_UP_FRAMES = 16 };

struct actors {
    davit_actor *items;
    size_t count;
};

/* A world as the game's set-up left it. */
struct baseline {
    struct actors actors;
    struct notes state;
};

static void hear_log(void *user, const davit_message *message) {
    const struct test_host *tested = user;
    if (tested->desc.loud && message->level > DAVIT_LOG_DEBUG)
        fprintf(stderr, "    %s%s%s\n", message->feature ? message->feature : "",
                message->feature ? ": " : "", message->text);
    if (message->code == DAVIT_RESIDENT || message->code == DAVIT_TIMED_OUT)
        verdict_give(tested->desc.verdict,
                     message->code == DAVIT_RESIDENT ? CODE_RESIDENT : CODE_PAUSE, message->feature,
                     NULL, "%s", message->text);
}

static uint64_t count_frames(const struct test_host *tested) {
    davit_world_info info = {0};
    davit_world_describe(tested->session->worlds[0].scope, &info);
    return info.frame;
}

/* A pause that no other thread could end waits on frames, so its time-out runs on their time. */
static uint64_t read_clock(void *user) {
    struct test_host *tested = user;
    if (tested->changing && count_frames(tested) != tested->frame) {
        tested->frame = count_frames(tested);
        if (process_threads() == 1) tested->skew += (uint64_t)(FRAME_SECONDS * 1e9);
        tested->desc.pulse(tested->desc.user);
    }
    return (uint64_t)(clock_seconds() * 1e9) + tested->skew;
}

static size_t count_gauges(const struct test_host *tested) {
    size_t count = 0;
    while (tested->call.game.gauges && tested->call.game.gauges[count].name) count++;
    return count;
}

static int64_t read_gauge(const struct test_host *tested, size_t index) {
    return tested->call.game.gauges[index].read(tested->session->host, tested->call.game.user);
}

bool test_host_open(struct test_host *tested, const struct test_host_desc *desc) {
    *tested = (struct test_host){.desc = *desc, .call = *desc->call};
    tested->call.paths = *desc->paths;
    tested->call.seed = desc->seed;
    const davit_host_desc host = {.size = sizeof host,
                                  .user = tested,
                                  .log = hear_log,
                                  .clock = read_clock,
                                  .temp_path = desc->scratch,
                                  .pause_timeout = desc->timeout};
    tested->session = session_open(&tested->call, &(struct session_desc){.host = &host});
    if (!tested->session) {
        verdict_give(desc->verdict, CODE_CHANGE_FAILED, NULL, NULL, "the host could not be set up");
        return false;
    }
    tested->gauges = must_have(calloc(count_gauges(tested) + 1, sizeof *tested->gauges));
    for (size_t i = 0; i < count_gauges(tested); i++) tested->gauges[i] = read_gauge(tested, i);
    return true;
}

static void collect_unheld(void *user, const davit_probe_item *item) {
    struct actors *actors = user;
    if (item->kind == DAVIT_PROBE_ACTOR && item->flag)
        *ARRAY_ADD(actors->items, actors->count) = item->actor;
}

bool test_host_add_world(struct test_host *tested, const char *name, davit_role role) {
    struct session *session = tested->session;
    davit_scope world;
    for (size_t i = 0; i < count_gauges(tested); i++) tested->gauges[i] -= read_gauge(tested, i);
    if (session_add_world(session, DAVIT_DESC(davit_world_desc, .name = name, .role = role),
                          &world) ||
        session_link_worlds(session)) {
        verdict_give(tested->desc.verdict, CODE_CHANGE_FAILED, NULL, NULL, "%s",
                     session_error(session));
        return false;
    }
    for (size_t i = 0; i < count_gauges(tested); i++) tested->gauges[i] += read_gauge(tested, i);
    struct baseline *baseline = ARRAY_ADD(tested->baselines, tested->baseline_count);
    davit_probe_state(world, collect_unheld, &baseline->actors);
    notes_add_state(&baseline->state, world, NULL, NULL);
    notes_sort(&baseline->state);
    if (!tested->console) {
        tested->console =
            console_open(session, &(struct console_desc){.should_stop = tested->desc.pulse,
                                                         .user = tested->desc.user});
    }
    return true;
}

davit_status test_host_change(struct test_host *tested, const char *line) {
    uint64_t first_frame = tested->frame = count_frames(tested);
    tested->changing = true;
    davit_status status = console_execute(tested->console, line);
    tested->changing = false;
    tested->paused |= count_frames(tested) != first_frame;
    return status;
}

static const struct baseline *current_baseline(struct test_host *tested) {
    size_t index = 0;
    while (tested->session->worlds[index].scope.id != console_world(tested->console).id) index++;
    return &tested->baselines[index];
}

static bool actors_have(const struct actors *actors, davit_actor actor) {
    for (size_t i = 0; i < actors->count; i++) {
        if (davit_actor_equal(actors->items[i], actor)) return true;
    }
    return false;
}

void test_host_clear(struct test_host *tested) {
    davit_scope world = console_world(tested->console);
    const struct actors *kept = &current_baseline(tested)->actors;
    struct actors found = {0};
    davit_probe_state(world, collect_unheld, &found);
    for (size_t i = 0; i < found.count; i++) {
        if (!actors_have(kept, found.items[i])) davit_actor_destroy(world, found.items[i]);
    }
    free(found.items);
}

struct audience {
    const char *event;
    struct actors actors;
};

static void collect_listener(void *user, const davit_probe_item *item) {
    struct audience *audience = user;
    if (item->kind == DAVIT_PROBE_EVENT && item->flag && !word_compare(item->name, audience->event))
        *ARRAY_ADD(audience->actors.items, audience->actors.count) = item->actor;
}

void test_host_broadcast(struct test_host *tested, const char *event) {
    davit_scope world = console_world(tested->console);
    struct audience audience = {.event = event};
    davit_probe_interests(world, collect_listener, &audience);
    for (size_t i = 0; i < audience.actors.count; i++)
        davit_event_emit(world, audience.actors.items[i], davit_name_intern(world, event), NULL);
    free(audience.actors.items);
}

struct cast {
    const struct words *names;
    davit_actor *actors; /* by name */
};

static const char *name_actor(void *user, davit_actor actor) {
    const struct cast *cast = user;
    for (size_t i = 0; actor.id && i < cast->names->count; i++) {
        if (davit_actor_equal(cast->actors[i], actor)) return cast->names->items[i];
    }
    return NULL;
}

void test_host_notes(struct test_host *tested, struct notes *notes) {
    struct cast cast = {&tested->names,
                        must_have(calloc(tested->names.count + 1, sizeof(davit_actor)))};
    for (size_t i = 0; i < tested->names.count; i++)
        console_actor(tested->console, tested->names.items[i], &cast.actors[i]);
    notes_add_state(notes, console_world(tested->console), name_actor, &cast);
    notes_sort(notes);
    free(cast.actors);
}

static void run_command(struct test_host *tested, const char *verb, const char *word) {
    struct script script = {0};
    script_say(&script, verb, word, NULL);
    test_host_change(tested, script.lines.items[0]);
    script_free(&script);
}

static void empty_world(struct test_host *tested, const struct session_world *world) {
    run_command(tested, "world", world->name);
    test_host_change(tested, "switch none");
    struct words features = {0};
    census_features(world->scope, &features);
    for (size_t i = 0; i < features.count; i++)
        run_command(tested, "deactivate", features.items[i]);
    words_free(&features);
    test_host_clear(tested);
}

/* Play may have changed or ended the game's own actors, so only what has been added counts. */
static bool judge_leftover(void *verdict, const struct difference *difference) {
    davit_probe_kind kind = difference->note->kind;
    if (difference->in_a < difference->in_b || kind == DAVIT_PROBE_FIELD ||
        kind == DAVIT_PROBE_SETTING)
        return false;
    char *text = difference_text(difference, "at the start");
    verdict_give(verdict, kind == DAVIT_PROBE_ENTRY ? CODE_LEDGER : CODE_CENSUS, NULL,
                 difference->note->name, "with everything deactivated, %s", text);
    free(text);
    return true;
}

static void judge_leftovers(struct test_host *tested) {
    for (size_t i = 0; i < tested->session->world_count; i++) {
        struct notes state = {0};
        notes_add_state(&state, tested->session->worlds[i].scope, NULL, NULL);
        notes_sort(&state);
        notes_compare(&state, &tested->baselines[i].state, judge_leftover, tested->desc.verdict);
        notes_free(&state);
    }
    for (size_t i = 0; i < count_gauges(tested); i++) {
        const char *name = tested->call.game.gauges[i].name;
        int64_t reading = read_gauge(tested, i);
        if (reading == tested->gauges[i]) continue;
        verdict_give(tested->desc.verdict, CODE_GAUGE, NULL, name,
                     "with everything deactivated, %s is %" PRId64 ", and was %" PRId64
                     " at the start",
                     name, reading, tested->gauges[i]);
    }
}

static void take_down(struct test_host *tested) {
    const struct session *session = tested->session;
    bool has_client = false;
    for (size_t i = 0; i < session->world_count; i++) {
        empty_world(tested, &session->worlds[i]);
        has_client |= session->worlds[i].role == DAVIT_CLIENT;
    }
    /* A client hears that its actors and its experience have gone. */
    for (int frame = 0; has_client && frame < CATCH_UP_FRAMES; frame++) {
        session_tick(tested->session, FRAME_SECONDS);
        session_settle(tested->session);
    }
    judge_leftovers(tested);
}

void test_host_close(struct test_host *tested) {
    if (!tested->session) return;
    if (tested->console && !tested->desc.verdict->code) take_down(tested);
    for (size_t i = 0; i < tested->baseline_count; i++) {
        free(tested->baselines[i].actors.items);
        notes_free(&tested->baselines[i].state);
    }
    console_close(tested->console);
    session_close(tested->session);
    free(tested->baselines);
    free(tested->gauges);
    words_free(&tested->names);
    *tested = (struct test_host){.desc = tested->desc, .paused = tested->paused};
}
