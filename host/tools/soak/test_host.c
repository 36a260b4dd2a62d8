#include "tools/soak/test_host.h"

#include "tools/child.h"
#include "tools/console/census.h"
#include "tools/soak/lua_findings.h"
#include "tools/soak/process.h"
#include "tools/soak/remains.h"
#include "tools/track/process_state.h"
#include "tools/track/track.h"

#include <davit/replication.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { CATCH_UP_FRAMES = 16, MOST_HEARERS = 256 };

/* Those of the probe's flagged items of one kind and, unless that is NULL, of one name. */
struct actors {
    davit_probe_kind kind;
    const char *name;
    davit_actor *items;
    size_t count;
};

/* A world as the game's set-up left it. */
struct baseline {
    struct actors actors;
    struct notes state;
};

/* An error that a script raises is no complaint: it is what a crash is to a plugin. But soak cannot
 * learn what a script reads from a payload, so it may be to blame for leaving that out. */
static bool hear_lua_error(struct test_host *tested, const davit_message *message) {
    if (message->code != DAVIT_OK || !message->feature || !tested->session ||
        !davit_probe_has_lua(tested->session->host, message->feature))
        return false;
    struct verdict error = {0};
    verdict_give(&error, CODE_LOGGED_ERROR, message->feature, NULL, "%s", message->text);
    if (!lua_error_place(&error)) return false;
    if (tested->undeclared && !tested->is_armed && lua_error_excuse(&error, tested->undeclared)) {
        asides_add(tested->desc.asides, &error);
        note_print(tested->desc.witness->to_parent, DAVIT_PROBE_NEEDY, "", tested->undeclared, "",
                   1);
    } else if (!tested->error.code) {
        tested->error = error;
        tested->is_plugins_error = false;
    }
    return true;
}

static void hear_log(void *user, const davit_message *message) {
    struct test_host *tested = user;
    if (tested->desc.conditions->loud && message->level > DAVIT_LOG_DEBUG)
        fprintf(stderr, "    %s%s%s\n", message->feature ? message->feature : "",
                message->feature ? ": " : "", message->text);
    if (message->code == DAVIT_RESIDENT || message->code == DAVIT_TIMED_OUT)
        verdict_give(tested->desc.verdict,
                     message->code == DAVIT_RESIDENT ? CODE_RESIDENT : CODE_PAUSE, message->feature,
                     NULL, "%s", message->text);
    lua_quarantine_judge(message, tested->desc.verdict);
    if (message->level != DAVIT_LOG_ERROR || hear_lua_error(tested, message) ||
        !verdict_give(&tested->error, CODE_LOGGED_ERROR, message->feature, NULL, "%s",
                      message->text))
        return;
    tested->is_plugins_error = message->code == DAVIT_OK;
    const struct site *failure =
        message->code == DAVIT_FAILED ? tested->desc.witness->failure : NULL;
    verdict_place(&tested->error, failure ? failure : site_served());
}

/* Any thread may post an event, and so allocate. */
static void *allocate(void *session, void *memory, size_t old_size, size_t new_size) {
    struct test_host *tested = ((struct session *)session)->given.user;
    void *moved = heap_serve_host(memory, old_size, new_size);
    uint64_t nth = tested->is_counting && gettid() == getpid()
                       ? davit_probe_count(tested->session->host, DAVIT_PROBE_ALLOCATION)
                       : 0;
    if (moved) witness_allocation(tested->desc.witness, moved, new_size, nth);
    return moved;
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

static int64_t read_gauge(const struct test_host *tested, size_t index) {
    return tested->call.game.gauges[index].read(tested->session->host, tested->call.game.user);
}

static bool open_host(struct test_host *tested) {
    const struct conditions *conditions = tested->desc.conditions;
    *tested = (struct test_host){.desc = tested->desc, .call = *conditions->call};
    tested->call.paths = *tested->desc.script->paths;
    tested->call.seed = tested->desc.script->seed;
    const davit_host_desc host = {.size = sizeof host,
                                  .user = tested,
                                  .allocate = allocate,
                                  .log = hear_log,
                                  .clock = read_clock,
                                  .temp_path = conditions->scratch,
                                  .pause_timeout = conditions->timeout};
    tested->session = session_open(&tested->call, &host);
    if (!tested->session) {
        verdict_give(tested->desc.verdict, CODE_CHANGE_FAILED, NULL, NULL,
                     "the host could not be set up");
        return false;
    }
    tested->session->link_flags = DAVIT_CONNECTION_PLAYS;
    davit_probe_watch(tested->session->host, &tested->desc.witness->calls);
    tested->process = process_state_read();
    for (size_t i = 0; tested->call.game.gauges && tested->call.game.gauges[i].name; i++)
        *ARRAY_ADD(tested->gauges, tested->gauge_count) = read_gauge(tested, i);
    return true;
}

static void collect_actor(void *user, const davit_probe_item *item) {
    struct actors *actors = user;
    if (item->kind == actors->kind && item->flag &&
        (!actors->name || !word_compare(item->name, actors->name)))
        *ARRAY_ADD(actors->items, actors->count) = item->actor;
}

static void excuse(void *excused, const char *topic, const char *was, const char *is) {
    (void)was, (void)is;
    words_add(excused, topic);
}

/* What the game's set-up takes, and what it does to the process, is no feature's doing. */
static davit_status add_world(struct test_host *tested, const char *name, davit_role role) {
    bool has_setup = tested->call.game.setup_world;
    struct words before = has_setup ? process_state_read() : (struct words){0};
    for (size_t i = 0; i < tested->gauge_count; i++) tested->gauges[i] -= read_gauge(tested, i);
    davit_status status = session_add_world(
        tested->session, DAVIT_DESC(davit_world_desc, .name = name, .role = role));
    if (!status) status = session_link_worlds(tested->session);
    for (size_t i = 0; i < tested->gauge_count; i++) tested->gauges[i] += read_gauge(tested, i);
    struct words after = has_setup ? process_state_read() : (struct words){0};
    process_state_compare(&before, &after, excuse, &tested->excused);
    words_free(&before);
    words_free(&after);
    tested->has_overlapped |= tested->session->world_count > 1;
    return status;
}

bool test_host_need_world(struct test_host *tested, const char *name, davit_role role) {
    if (!tested->session && !open_host(tested)) return false;
    struct session *session = tested->session;
    if (session_find_world(session, name)) return true;
    if (add_world(tested, name, role)) {
        verdict_give(tested->desc.verdict, CODE_CHANGE_FAILED, NULL, NULL, "%s",
                     session_error(session));
        return false;
    }
    davit_scope world = session->worlds[session->world_count - 1].scope;
    struct baseline *baseline = ARRAY_ADD(tested->baselines, tested->baseline_count);
    baseline->actors.kind = DAVIT_PROBE_ACTOR;
    davit_probe_state(world, collect_actor, &baseline->actors);
    baseline->state = notes_of_state(world, NULL);
    if (!tested->console) {
        tested->console =
            console_open(session, &(struct console_desc){.should_stop = tested->desc.pulse,
                                                         .user = tested->desc.user});
    }
    return true;
}

davit_status test_host_change(struct test_host *tested, const char *line) {
    uint64_t first_frame = tested->frame = count_frames(tested);
    tested->has_overlapped |= line_is(line, "reload", NULL) || line_is(line, "load", NULL);
    tested->changing = true;
    davit_status status = console_execute(tested->console, line);
    tested->changing = false;
    tested->paused |= count_frames(tested) != first_frame;
    return status;
}

davit_status test_host_say(struct test_host *tested, const char *verb, const char *word) {
    struct script script = {0};
    script_say(&script, verb, word, NULL);
    davit_status status = test_host_change(tested, script.lines.items[0]);
    script_free(&script);
    return status;
}

static bool actors_have(const struct actors *actors, davit_actor actor) {
    for (size_t i = 0; i < actors->count; i++) {
        if (davit_actor_equal(actors->items[i], actor)) return true;
    }
    return false;
}

/* Those that the game's set-up spawned in the console's world. */
static struct actors *games_actors(const struct test_host *tested) {
    size_t index = 0;
    while (tested->session->worlds[index].scope.id != console_world(tested->console).id) index++;
    return &tested->baselines[index].actors;
}

/* They get names, by which they are found after a load. */
static void follow_games_actors(struct test_host *tested, bool has_loaded) {
    struct actors *actors = games_actors(tested);
    for (size_t i = 0; i < actors->count; i++) {
        char *name = text_format("the game's actor %zu", i + 1);
        davit_value note = davit_value_actor(name, actors->items[i]);
        if (has_loaded)
            actors->items[i] = nickname_find(tested->console, name);
        else
            nickname_from_note(tested->console, &note);
        free(name);
    }
}

/* The script's names go on, and so does its world's. */
static bool start_afresh(struct test_host *tested) {
    char *name = text_copy(tested->session->worlds[0].name);
    davit_role role = tested->session->worlds[0].role;
    struct words names = tested->names;
    bool paused = tested->paused;
    tested->names = (struct words){0};
    test_host_close(tested);
    bool is_open = !tested->desc.verdict->code && test_host_need_world(tested, name, role);
    tested->names = names;
    tested->paused = paused;
    free(name);
    return is_open;
}

davit_status test_host_resume(struct test_host *tested, bool afresh) {
    char *path = text_format("%s/%ld.save", tested->desc.conditions->scratch, (long)getpid());
    follow_games_actors(tested, false);
    davit_status status = test_host_say(tested, "save", path);
    if (!status && afresh && tested->session->world_count == 1 && !start_afresh(tested))
        status = DAVIT_FAILED;
    bool paused = tested->paused; /* the clock is set, and no frame has run */
    if (!status) status = test_host_say(tested, "load", path);
    tested->paused = paused;
    if (!status) follow_games_actors(tested, true);
    tested->has_loaded |= !status;
    unlink(path);
    free(path);
    return status;
}

void test_host_jump(struct test_host *tested, uint64_t seconds) {
    davit_host *host = tested->session->host;
    if (seconds > 1) davit_probe_skip(host, (seconds - 1) * 1000000000);
    davit_host_tick(host, seconds ? 1 : 0);
    davit_host_update(host);
}

void test_host_clear(struct test_host *tested) {
    davit_scope world = console_world(tested->console);
    const struct actors *kept = games_actors(tested);
    struct actors found = {.kind = DAVIT_PROBE_ACTOR};
    davit_probe_state(world, collect_actor, &found);
    for (size_t i = 0; i < found.count; i++) {
        if (!actors_have(kept, found.items[i])) davit_actor_destroy(world, found.items[i]);
    }
    free(found.items);
}

davit_status test_host_broadcast(struct test_host *tested, const char *name, const char *line) {
    davit_scope world = console_world(tested->console);
    struct actors audience = {.kind = DAVIT_PROBE_EVENT, .name = name};
    davit_probe_interests(world, collect_actor, &audience);
    davit_status status = DAVIT_OK;
    for (size_t i = 0; i < audience.count && !status; i++) {
        if (davit_actor_is_alive(world, audience.items[i]))
            status = console_emit(tested->console, audience.items[i], line);
    }
    free(audience.items);
    return status;
}

void test_host_send(struct test_host *tested, const char *const *events, const davit_value *payload,
                    bool to_world_too) {
    davit_scope world = console_world(tested->console);
    davit_actor hearers[1 + MOST_HEARERS] = {DAVIT_NO_ACTOR};
    size_t count = 0;
    davit_actor_query(world, (davit_query_desc){0}, hearers + 1, MOST_HEARERS, &count);
    for (; *events; events++) {
        davit_name name = davit_name_intern(world, *events);
        tested->undeclared = *events;
        for (size_t i = !to_world_too; i <= count && i <= MOST_HEARERS; i++) {
            if (!i || davit_actor_is_alive(world, hearers[i]))
                davit_event_emit(world, hearers[i], name, payload);
        }
    }
    tested->undeclared = NULL;
    davit_host_update(tested->session->host);
}

void test_host_disown(struct test_host *tested, FILE *to_parent) {
    static struct verdict ignored;
    static struct asides ignored_asides;
    tested->desc.verdict = tested->desc.witness->verdict = &ignored;
    tested->desc.asides = &ignored_asides;
    tested->desc.witness->to_parent = to_parent;
}

struct notes test_host_notes(struct test_host *tested,
                             struct notes (*read)(davit_scope world, const struct cast *cast)) {
    struct cast cast = {tested->names,
                        must_have(calloc(tested->names.count + 1, sizeof(davit_actor)))};
    for (size_t i = 0; i < cast.names.count; i++)
        console_actor(tested->console, cast.names.items[i], &cast.actors[i]);
    struct notes notes = read(console_world(tested->console), &cast);
    free(cast.actors);
    return notes;
}

static void empty_world(struct test_host *tested, const struct session_world *world) {
    test_host_say(tested, "world", world->name);
    test_host_change(tested, "switch none");
    struct words features = {0};
    census_features(world->scope, &features);
    for (size_t i = 0; i < features.count; i++)
        test_host_say(tested, "deactivate", features.items[i]);
    words_free(&features);
    test_host_clear(tested);
}

/* Play may have changed or ended the game's own actors, so only what has been added counts. */
static bool judge_leftover(void *verdict, const struct mismatch *mismatch) {
    davit_probe_kind kind = mismatch->note->kind;
    if (mismatch->in_a < mismatch->in_b || kind == DAVIT_PROBE_FIELD || kind == DAVIT_PROBE_SETTING)
        return false;
    char *text = mismatch_text(mismatch, "at the start");
    verdict_give(verdict, kind == DAVIT_PROBE_ENTRY ? CODE_LEDGER : CODE_CENSUS, NULL,
                 mismatch->note->name, "with everything deactivated, %s", text);
    free(text);
    return true;
}

static void judge_leftovers(struct test_host *tested) {
    for (size_t i = 0; i < tested->session->world_count; i++) {
        struct notes state = notes_of_state(tested->session->worlds[i].scope, NULL);
        notes_compare(&state, &tested->baselines[i].state, judge_leftover, tested->desc.verdict);
        notes_free(&state);
    }
    for (size_t i = 0; i < tested->gauge_count; i++) {
        const char *name = tested->call.game.gauges[i].name;
        int64_t reading = read_gauge(tested, i);
        if (reading == tested->gauges[i] || (tested->has_loaded && reading < tested->gauges[i]))
            continue;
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
        davit_host_tick(session->host, FRAME_SECONDS);
        session_settle(tested->session);
    }
    judge_leftovers(tested);
    remains_judge_state(&tested->process, &tested->excused, tested->has_overlapped,
                        tested->desc.asides);
}

void test_host_close(struct test_host *tested) {
    if (!tested->session) words_free(&tested->names);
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
    words_free(&tested->process);
    words_free(&tested->excused);
    *tested =
        (struct test_host){.desc = tested->desc, .paused = tested->paused, .error = tested->error};
}
