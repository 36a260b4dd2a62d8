/* `davit run`: sets the worlds up, and drives them from a script, a count of frames or a console.
 */
#include "tools/cli/run.h"

#include "tools/child.h"
#include "tools/cli/editor.h"
#include "tools/cli/presets.h"
#include "tools/console/census.h"
#include "tools/console/console.h"
#include "tools/inspector/inspector.h"
#include "tools/interrupt.h"
#include "tools/lines.h"
#include "tools/profile.h"
#include "tools/task_pool.h"
#include "tools/watch.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How often a script that waits for its next line looks at the watch and for a signal. */
#define IDLE_SECONDS 0.05
/* Real time that is further behind than this is let go, and not caught up with. */
#define CATCH_UP_SECONDS 0.1
/* As long as davit_host_settle() sleeps between frames, so that a pause passes in real time. */
#define PAUSE_STEP_SECONDS 0.001
/* Of each frame in real time, for a change that a plugin asks for. */
#define LOAD_BUDGET_SECONDS 0.004
/* How long features have, in real time, to read a setting that --set names and nobody declares. */
#define PRESET_FRAMES 60

static void begin_step(const struct run *run, size_t step) {
    if (run->observer) run->observer->begins(run->observer->user, step);
}

static bool should_stop(void *user) {
    const struct run *run = user;
    if (run->observer && run->observer->should_stop(run->observer->user)) return true;
    return interrupt_has_come() || run->network.is_lost || console_has_quit(run->console) ||
           davit_host_should_quit(run->session->host) || ferror(run->call->out);
}

static void follow_changes(void *user) {
    struct run *run = user;
    watch_refresh(run->watch);
    passed_over_tell(&run->passed_over, run->session);
}

/* What goes wrong there is no failure of the run's. */
static void poll_tools(struct run *run, bool patient) {
    uint64_t before = run->session->faults;
    inspector_poll(run->inspector);
    watch_poll(run->watch, patient);
    run->excused += run->session->faults - before;
    network_poll(&run->network);
    passed_over_tell(&run->passed_over, run->session);
}

static bool run_frame(struct run *run) {
    if (session_run_frame(run->session) == DAVIT_OK) return true;
    session_log_failure(run->session, session_error(run->session));
    run->has_failed = true;
    return false;
}

static void warn_of_presets(struct run *run) {
    presets_warn(run->session, &run->presets);
    words_free(&run->presets);
}

static void run_due_frames(struct run *run) {
    double now = clock_seconds();
    if (run->next_frame < now - CATCH_UP_SECONDS) run->next_frame = now;
    while (run->next_frame <= now && !should_stop(run)) {
        run->next_frame += FRAME_SECONDS;
        if (run->session->is_paused) continue;
        run_frame(run);
        if (++run->frames_run == PRESET_FRAMES) warn_of_presets(run);
    }
}

/* A job in the background would be stopped if it read from its terminal. */
static bool may_read(int descriptor) {
    pid_t foreground = tcgetpgrp(descriptor);
    return foreground < 0 || foreground == getpgrp();
}

static enum wait_result wait_for_input(void *user, int descriptor) {
    struct run *run = user;
    poll_tools(run, false);
    if (is_real_time(run)) run_due_frames(run);
    if (should_stop(run)) return WAIT_STOP;
    if (is_real_time(run) && !may_read(descriptor)) descriptor = -1;
    double seconds = is_real_time(run) ? run->next_frame - clock_seconds() : IDLE_SECONDS;
    return descriptor_await_or(descriptor, inspector_descriptor(run->inspector), seconds)
               ? WAIT_READABLE
               : WAIT_AGAIN;
}

static const char *read_line(struct run *run, struct lines *lines) {
    while (!should_stop(run)) {
        const char *line = lines_next(lines);
        if (line || lines->ended) return line;
        if (wait_for_input(run, lines->descriptor) == WAIT_READABLE) lines_fill(lines);
    }
    return NULL;
}

/* A script that a feature has cut short has not shown that its expectations hold. */
static void tell_if_cut_short(const struct run *run, struct lines *lines) {
    if (!run->observer || run->has_failed || !davit_host_should_quit(run->session->host)) return;
    for (const char *line; (line = lines_next(lines)) != NULL || !lines->ended;) {
        if (!line) lines_fill(lines);
        if (!line || strchr("#", line[strspn(line, " \t\r")])) continue;
        run->observer->fails(run->observer->user, "", DAVIT_CANCELLED,
                             "a feature quit before the script had ended");
        return;
    }
}

static void run_script(struct run *run) {
    const char *name = strcmp(run->script, "-") ? run->script : "stdin";
    struct lines lines = {.descriptor = run->script_descriptor};
    for (const char *line; (line = read_line(run, &lines)) != NULL;) {
        poll_tools(run, true);
        char place[PATH_MAX];
        snprintf(place, sizeof place, "%s:%zu", name, lines.count);
        run->session->place = place;
        begin_step(run, lines.count);
        davit_status status = console_execute(run->console, line);
        run->has_failed |= status != DAVIT_OK;
        if (status != DAVIT_OK && run->observer)
            run->observer->fails(run->observer->user, line, status, console_error(run->console));
        run->session->place = NULL;
    }
    tell_if_cut_short(run, &lines);
    if (lines.error) {
        session_log(run->session, DAVIT_LOG_ERROR, "cannot read %s: %s", name,
                    strerror(lines.error));
        run->has_failed = true;
    }
    lines_free(&lines);
}

static char *make_prompt(const struct run *run) {
    davit_world_info world = {0};
    davit_world_describe(console_world(run->console), &world);
    return text_format("%s> ", run->session->world_count > 1 ? world.name : "davit");
}

static void converse(struct run *run, bool is_terminal) {
    bool may_edit = is_terminal && !run->call->json && isatty(STDOUT_FILENO);
    struct editor *editor =
        may_edit ? editor_open(run->session, run->console, wait_for_input, run) : NULL;
    struct lines lines = {.descriptor = STDIN_FILENO};
    for (const char *line = ""; line && !should_stop(run);) {
        char *prompt = make_prompt(run);
        if (is_terminal && !editor) fputs(prompt, stderr);
        line = editor ? editor_read(editor, prompt) : read_line(run, &lines);
        if (line) console_execute(run->console, line);
        free(prompt);
    }
    lines_free(&lines);
    editor_close(editor);
}

/* Until someone quits or interrupts, with the console on stdin. */
static void run_in_real_time(struct run *run) {
    run->session->pause_step = PAUSE_STEP_SECONDS;
    while (!may_read(STDIN_FILENO) && wait_for_input(run, -1) != WAIT_STOP) continue;
    if (should_stop(run)) return;

    bool is_terminal = isatty(STDIN_FILENO);
    if (is_terminal) fputs("'help' lists the commands; Ctrl-C ends the run.\n", stderr);
    converse(run, is_terminal);
    /* Ctrl-D ends it. The end of other input does not: a launcher gives none at all. */
    while (!is_terminal && wait_for_input(run, -1) != WAIT_STOP) continue;
}

/* In real time, so that the first line and the first counted frame find the server's world. False
 * if it has not joined. */
static bool join_server(struct run *run) {
    while (network_is_joining(&run->network) && !should_stop(run)) {
        poll_tools(run, false);
        run_due_frames(run);
        descriptor_await_or(-1, inspector_descriptor(run->inspector),
                            run->next_frame - clock_seconds());
    }
    if (!network_is_joining(&run->network)) return !run->network.is_lost;
    session_log(run->session, DAVIT_LOG_ERROR,
                "the run has ended before the client joined; is the server running frames?");
    return false;
}

/* What the last line has transmitted leaves only as a frame ends. */
static void leave_server(struct run *run) {
    if (!run->network.connect || interrupt_has_come()) return;
    if (!run->has_frames && !run->network.is_lost) (void)session_run_frame(run->session);
    network_linger(&run->network);
}

static int check_options(struct run *run) {
    if (run->has_max_actors && (!run->max_actors || run->max_actors > UINT32_MAX))
        return usage_fail(run->call, "--max-actors takes 1 to %u", UINT32_MAX);
    if (run->has_threads && (!run->threads || run->threads > TASK_POOL_LIMIT))
        return usage_fail(run->call, "--threads takes 1 to %d", TASK_POOL_LIMIT);
    if (run->inspector_port > UINT16_MAX)
        return usage_fail(run->call, "--inspect takes a port up to %u, or 0 for any", UINT16_MAX);
    if (run->link_delay > UINT16_MAX)
        return usage_fail(run->call, "--link-delay takes 0 to %u", UINT16_MAX);
    run->experience =
        run->call->operands.count ? run->call->operands.items[0] : getenv("DAVIT_EXPERIENCE");
    if (!run->call->operands.count && (!run->experience || !*run->experience))
        run->experience = "default";
    if (!run->call->operands.count && (run->save || run->network.connect)) run->experience = "none";
    if (run->only.count && davit_text_equal(run->experience, "none"))
        return usage_fail(run->call, "--only needs an experience");
    int status = presets_check(run->call, &run->presets);
    if (status == EXIT_GOOD) status = network_check(&run->network, run->call);
    return status == EXIT_GOOD ? run_read_worlds(run) : status;
}

static int open_files(struct run *run) {
    if (run->script && strcmp(run->script, "-")) {
        run->script_descriptor = open(run->script, O_RDONLY | O_CLOEXEC);
        if (run->script_descriptor < 0) return file_fail("read", run->script);
    }
    run->trace = run->trace_path ? fopen(run->trace_path, "we") : NULL;
    return run->trace_path && !run->trace ? file_fail("write", run->trace_path) : EXIT_GOOD;
}

static int close_files(const struct run *run, int status) {
    if (run->script_descriptor > STDIN_FILENO) close(run->script_descriptor);
    if (!run->trace) return status;
    bool has_failed = ferror(run->trace);
    return fclose(run->trace) || has_failed ? file_fail("write", run->trace_path) : status;
}

static int report_failure(const struct run *run, davit_status status) {
    if (run->observer)
        run->observer->fails(run->observer->user, "", status, session_error(run->session));
    if (run->call->json && run->has_frames && !run->script)
        json_print_failure(run->call->out, status, session_error(run->session));
    session_log_failure(run->session, session_error(run->session));
    return EXIT_FOUND;
}

static bool has_gone_well(const struct run *run) {
    return !run->has_failed && run->session->faults == run->excused;
}

static void print_census(const struct run *run) {
    cJSON *census = must_have(cJSON_CreateObject());
    json_add(census, "ok", cJSON_CreateBool(has_gone_well(run)));
    census_take(console_world(run->console), census);
    if (run->call->json)
        json_print(run->call->out, census);
    else
        census_print(run->call->out, census);
    cJSON_Delete(census);
}

static int drive(struct run *run) {
    if (is_real_time(run)) {
        run_in_real_time(run);
        return run->has_failed ? EXIT_FOUND : EXIT_GOOD;
    }
    if (run->script) run_script(run);
    if (run->has_frames) {
        begin_step(run, RUN_FRAMES);
        for (uint64_t i = 0; i < run->frames && !should_stop(run) && run_frame(run); i++) {
            poll_tools(run, false);
            while (run->inspector && run->session->is_paused &&
                   wait_for_input(run, -1) != WAIT_STOP)
                continue;
        }
        print_census(run);
    }
    return has_gone_well(run) ? EXIT_GOOD : EXIT_FOUND;
}

/* Before anything loads, so that it has the whole log. */
static davit_status open_inspector(struct run *run) {
    if (!run->inspects) return DAVIT_OK;
    DAVIT_TRY(inspector_open(run->session, run->console, run->profile,
                             (uint16_t)run->inspector_port, &run->inspector));
    fprintf(stderr, "%s\n", inspector_address(run->inspector));
    return DAVIT_OK;
}

static int run_session(struct run *run) {
    davit_status status = run_make_worlds(run);
    if (status != DAVIT_OK) return report_failure(run, status);
    run->console = console_open(run->session, &(struct console_desc){.out = run->call->out,
                                                                     .json = run->call->json,
                                                                     .survives_shortage = true,
                                                                     .profile = run->profile,
                                                                     .should_stop = should_stop,
                                                                     .finished = follow_changes,
                                                                     .user = run});
    status = open_inspector(run);
    if (status == DAVIT_OK) status = run_fill_worlds(run);
    if (status != DAVIT_OK) report_failure(run, status);

    if (run->watches && watch_open(run->session, run->experience, &run->watch) != DAVIT_OK)
        session_log_failure(run->session, session_error(run->session));
    bool awaits_repair =
        status != DAVIT_OK && !run->save && is_real_time(run) && watch_has_hope(run->watch);
    if (awaits_repair)
        session_log(run->session, DAVIT_LOG_INFO, "waiting for the files to be mended");
    if ((status != DAVIT_OK && !awaits_repair) || (run->watches && !run->watch)) return EXIT_FOUND;
    passed_over_tell(&run->passed_over, run->session);
    status = network_open(&run->network, run->session);
    if (status != DAVIT_OK) return report_failure(run, status);
    if (!join_server(run)) return EXIT_FOUND;
    int exit_status = drive(run);
    leave_server(run);
    warn_of_presets(run);
    return run->network.is_lost ? EXIT_FOUND : exit_status;
}

static int run_host(struct run *run) {
    const davit_host_desc *desc =
        DAVIT_DESC(davit_host_desc, .max_actors = (uint32_t)run->max_actors,
                   .load_budget = is_real_time(run) ? LOAD_BUDGET_SECONDS : 0,
                   .try_library = run->observer ? NULL : session_try_library,
                   .parallel_for = session_parallel_for);
    begin_step(run, RUN_LOADING);
    run->session = session_open(run->call, desc);
    if (!run->session) return EXIT_FOUND;
    /* An observer compares runs, so no race in a plugin may tell them apart. */
    if (!run->observer) run->session->tasks = must_have(task_pool_open((uint32_t)run->threads));
    run->profile = profile_open(run->session->host);
    if (run->script || is_real_time(run)) profile_hold(run->profile); /* for `features` */
    profile_trace(run->profile, run->trace);

    interrupts_catch();
    int status = run_session(run);
    begin_step(run, RUN_UNLOADING);
    inspector_close(run->inspector);
    console_close(run->console);
    watch_close(run->watch);
    passed_over_free(&run->passed_over);
    session_close(run->session);
    interrupts_release();
    profile_close(run->profile);
    return status;
}

int command_run(struct invocation *call) {
    return command_run_observed(call, NULL);
}

int command_run_observed(struct invocation *call, const struct run_observer *observer) {
    struct run run = {.call = call, .observer = observer};
    const struct option options[] = {
        {"--frames", "N", "run N frames of 1/60 s at once, and print the census",
         .flag = &run.has_frames, .count = &run.frames},
        {"--script", "FILE", "run the console commands in FILE, or with - in stdin",
         .text = &run.script},
        {"--load", "FILE", "start from a save, which names its own experience", .text = &run.save},
        {"--only", "FEATURE", "leave out the experience's other features; repeatable",
         .list = &run.only},
        {"--set", "NAME=VALUE", "give a setting a value; repeatable", .list = &run.presets},
        {"--world", "NAME:ROLE", "make a standalone, server or client world; repeatable",
         .list = &run.worlds},
        {"--listen", "[ADDRESS:]PORT", "serve players, on the loopback unless an address is given",
         .text = &run.network.listen},
        {"--connect", "HOST:PORT", "join a server, and run what it runs",
         .text = &run.network.connect},
        {"--watch", NULL, "reload features and experiences when their files change",
         .flag = &run.watches},
        {"--inspect", "PORT", "serve the inspector on the loopback; 0 picks a port",
         .flag = &run.inspects, .count = &run.inspector_port},
        {"--trace", "FILE", "write a trace for Perfetto", .text = &run.trace_path},
        {"--window", NULL, "let features open windows under --frames or --script",
         .flag = &run.opens_windows},
        {"--max-actors", "N", "the most actors in one world (16 million)",
         .flag = &run.has_max_actors, .count = &run.max_actors},
        {"--threads", "N", "threads for parallel ticks (one for each processor)",
         .flag = &run.has_threads, .count = &run.threads},
        {"--link-delay", "N", "delay packets to clients by up to N frames",
         .count = &run.link_delay},
        {0}};
    const struct usage usage = {"[EXPERIENCE]",
                                "Runs an experience: in real time with a console, unless --frames "
                                "or --script is given.",
                                0,
                                1,
                                options,
                                .runs_scripts = true};
    int status;
    if (options_parse(call, &usage, &status)) {
        status = check_options(&run);
        if (status == EXIT_GOOD) status = open_files(&run);
        if (status == EXIT_GOOD) status = run_host(&run);
        status = close_files(&run, status);
    }
    words_free(&run.worlds);
    words_free(&run.only);
    words_free(&run.presets);
    free(run.roles);
    return status;
}
