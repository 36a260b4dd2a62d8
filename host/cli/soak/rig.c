#include "cli/soak/rig.h"

#include "api/inspect.h"
#include "cli/census.h"
#include "cli/child.h"
#include "cli/soak/process.h"
#include "cli/soak/script.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CATCH_UP_FRAMES = 16 };

struct actors {
    davit_actor *items;
    size_t count;
};

/* A world as the game's set-up left it. */
struct baseline {
    struct actors actors;
    struct snapshot state;
};

static void hear_log(void *user, const davit_message *message) {
    const struct rig *rig = user;
    if (rig->desc.loud && message->level > DAVIT_LOG_DEBUG)
        fprintf(stderr, "    %s%s%s\n", message->feature ? message->feature : "",
                message->feature ? ": " : "", message->text);
    if (message->code == DAVIT_RESIDENT || message->code == DAVIT_TIMED_OUT)
        verdict_give(rig->desc.verdict,
                     message->code == DAVIT_RESIDENT ? CODE_RESIDENT : CODE_PAUSE, message->feature,
                     NULL, "%s", message->text);
}

static uint64_t count_frames(const struct rig *rig) {
    davit_world_info info = {0};
    davit_world_describe(rig->session->worlds[0].scope, &info);
    return info.frame;
}

/* A pause that no other thread could end waits on frames, so its time-out runs on their time. */
static uint64_t read_clock(void *user) {
    struct rig *rig = user;
    if (rig->changing && count_frames(rig) != rig->frame) {
        rig->frame = count_frames(rig);
        if (process_threads() == 1) rig->skew += (uint64_t)(FRAME_SECONDS * 1e9);
        rig->desc.pulse(rig->desc.user);
    }
    return (uint64_t)(clock_seconds() * 1e9) + rig->skew;
}

static size_t count_gauges(const struct rig *rig) {
    size_t count = 0;
    while (rig->call.game.gauges && rig->call.game.gauges[count].name) count++;
    return count;
}

static int64_t read_gauge(const struct rig *rig, size_t index) {
    return rig->call.game.gauges[index].read(rig->session->host, rig->call.game.user);
}

bool rig_open(struct rig *rig, const struct rig_desc *desc) {
    *rig = (struct rig){.desc = *desc, .call = *desc->call};
    rig->call.paths = *desc->paths;
    rig->call.seed = desc->seed;
    const davit_host_desc host = {.size = sizeof host,
                                  .user = rig,
                                  .log = hear_log,
                                  .clock = read_clock,
                                  .temp_path = desc->scratch,
                                  .pause_timeout = desc->timeout};
    rig->session = session_open(&rig->call, &(struct session_desc){.host = &host});
    if (!rig->session) {
        verdict_give(desc->verdict, CODE_CHANGE_FAILED, NULL, NULL, "the host could not be set up");
        return false;
    }
    rig->gauges = must_have(calloc(count_gauges(rig) + 1, sizeof *rig->gauges));
    for (size_t i = 0; i < count_gauges(rig); i++) rig->gauges[i] = read_gauge(rig, i);
    return true;
}

static void collect_unheld(void *user, const davit_probe_item *item) {
    struct actors *actors = user;
    if (item->kind == DAVIT_PROBE_ACTOR && item->flag)
        *ARRAY_ADD(actors->items, actors->count) = item->actor;
}

bool rig_add_world(struct rig *rig, const char *name, davit_role role) {
    struct session *session = rig->session;
    davit_scope world;
    for (size_t i = 0; i < count_gauges(rig); i++) rig->gauges[i] -= read_gauge(rig, i);
    if (session_add_world(session, DAVIT_DESC(davit_world_desc, .name = name, .role = role),
                          &world) ||
        session_link_worlds(session)) {
        verdict_give(rig->desc.verdict, CODE_CHANGE_FAILED, NULL, NULL, "%s",
                     session_error(session));
        return false;
    }
    for (size_t i = 0; i < count_gauges(rig); i++) rig->gauges[i] += read_gauge(rig, i);
    struct baseline *baseline = ARRAY_ADD(rig->baselines, rig->baseline_count);
    davit_probe_state(world, collect_unheld, &baseline->actors);
    snapshot_add_state(&baseline->state, world, NULL, NULL);
    snapshot_sort(&baseline->state);
    if (!rig->console) {
        rig->console = console_open(session, &(struct console_desc){.should_stop = rig->desc.pulse,
                                                                    .user = rig->desc.user});
    }
    return true;
}

davit_status rig_change(struct rig *rig, const char *line) {
    uint64_t first_frame = rig->frame = count_frames(rig);
    rig->changing = true;
    davit_status status = console_execute(rig->console, line);
    rig->changing = false;
    rig->paused |= count_frames(rig) != first_frame;
    return status;
}

static const struct baseline *current_baseline(struct rig *rig) {
    size_t index = 0;
    while (rig->session->worlds[index].scope.id != console_world(rig->console).id) index++;
    return &rig->baselines[index];
}

static bool actors_have(const struct actors *actors, davit_actor actor) {
    for (size_t i = 0; i < actors->count; i++) {
        if (davit_actor_equal(actors->items[i], actor)) return true;
    }
    return false;
}

void rig_clear(struct rig *rig) {
    davit_scope world = console_world(rig->console);
    const struct actors *kept = &current_baseline(rig)->actors;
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

void rig_broadcast(struct rig *rig, const char *event) {
    davit_scope world = console_world(rig->console);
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

void rig_snapshot(struct rig *rig, struct snapshot *snapshot) {
    struct cast cast = {&rig->names, must_have(calloc(rig->names.count + 1, sizeof(davit_actor)))};
    for (size_t i = 0; i < rig->names.count; i++)
        console_actor(rig->console, rig->names.items[i], &cast.actors[i]);
    snapshot_add_state(snapshot, console_world(rig->console), name_actor, &cast);
    snapshot_sort(snapshot);
    free(cast.actors);
}

static void run_command(struct rig *rig, const char *verb, const char *word) {
    struct script script = {0};
    script_say(&script, verb, word, NULL);
    rig_change(rig, script.lines.items[0]);
    script_free(&script);
}

static void empty_world(struct rig *rig, const struct session_world *world) {
    run_command(rig, "world", world->name);
    rig_change(rig, "switch none");
    struct words features = {0};
    census_features(world->scope, &features);
    for (size_t i = 0; i < features.count; i++) run_command(rig, "deactivate", features.items[i]);
    words_free(&features);
    rig_clear(rig);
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

static void judge_leftovers(struct rig *rig) {
    for (size_t i = 0; i < rig->session->world_count; i++) {
        struct snapshot state = {0};
        snapshot_add_state(&state, rig->session->worlds[i].scope, NULL, NULL);
        snapshot_sort(&state);
        snapshot_compare(&state, &rig->baselines[i].state, judge_leftover, rig->desc.verdict);
        snapshot_free(&state);
    }
    for (size_t i = 0; i < count_gauges(rig); i++) {
        const char *name = rig->call.game.gauges[i].name;
        int64_t reading = read_gauge(rig, i);
        if (reading == rig->gauges[i]) continue;
        verdict_give(rig->desc.verdict, CODE_GAUGE, NULL, name,
                     "with everything deactivated, %s is %" PRId64 ", and was %" PRId64
                     " at the start",
                     name, reading, rig->gauges[i]);
    }
}

static void take_down(struct rig *rig) {
    const struct session *session = rig->session;
    bool has_client = false;
    for (size_t i = 0; i < session->world_count; i++) {
        empty_world(rig, &session->worlds[i]);
        has_client |= session->worlds[i].role == DAVIT_CLIENT;
    }
    /* A client hears that its actors and its experience have gone. */
    for (int frame = 0; has_client && frame < CATCH_UP_FRAMES; frame++) {
        session_tick(rig->session, FRAME_SECONDS);
        session_settle(rig->session);
    }
    judge_leftovers(rig);
}

void rig_close(struct rig *rig) {
    if (!rig->session) return;
    if (rig->console && !rig->desc.verdict->code) take_down(rig);
    for (size_t i = 0; i < rig->baseline_count; i++) {
        free(rig->baselines[i].actors.items);
        snapshot_free(&rig->baselines[i].state);
    }
    console_close(rig->console);
    session_close(rig->session);
    free(rig->baselines);
    free(rig->gauges);
    words_free(&rig->names);
    *rig = (struct rig){.desc = rig->desc, .paused = rig->paused};
}
