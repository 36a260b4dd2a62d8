#include "tools/cli/driver.h"

#include "tools/child.h"
#include "tools/cli/editor.h"
#include "tools/interrupt.h"
#include "tools/lines.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How often a script that waits for its next line looks at the watch and for a signal. */
#define IDLE_SECONDS 0.05
/* Real time that is further behind than this is let go, and not caught up with. */
#define CATCH_UP_SECONDS 0.1
/* As long as davit_host_settle() sleeps between frames, so that a pause passes in real time. */
#define PAUSE_STEP_SECONDS 0.001
#define UTF8_SIGNATURE "\xef\xbb\xbf"

static bool should_stop(void *user) {
    const struct driver *driver = user;
    return interrupt_has_come() || console_has_quit(driver->console) ||
           davit_host_should_quit(driver->session->host) || ferror(driver->session->call->out);
}

static void follow_changes(void *user) {
    watch_refresh(((struct driver *)user)->watch);
}

void driver_open(struct driver *driver, struct session *session, struct watch *watch,
                 const struct profile *profile) {
    *driver = (struct driver){.session = session, .watch = watch};
    driver->console = console_open(session, &(struct console_desc){.out = session->call->out,
                                                                   .json = session->call->json,
                                                                   .profile = profile,
                                                                   .should_stop = should_stop,
                                                                   .finished = follow_changes,
                                                                   .user = driver});
}

void driver_close(struct driver *driver) {
    console_close(driver->console);
}

static void look_at_files(struct driver *driver, bool patient) {
    uint64_t before = driver->session->faults;
    watch_poll(driver->watch, patient);
    driver->excused += driver->session->faults - before;
}

static bool run_frame(struct driver *driver) {
    if (session_tick(driver->session, FRAME_SECONDS) == DAVIT_OK) return true;
    session_log_failure(driver->session, session_error(driver->session));
    driver->has_failed = true;
    return false;
}

static void run_due_frames(struct driver *driver) {
    double now = clock_seconds();
    if (driver->next_frame < now - CATCH_UP_SECONDS) driver->next_frame = now;
    while (driver->next_frame <= now && !should_stop(driver)) {
        run_frame(driver);
        driver->next_frame += FRAME_SECONDS;
    }
}

/* A job in the background would be stopped if it read from its terminal. */
static bool may_read(int descriptor) {
    pid_t foreground = tcgetpgrp(descriptor);
    return foreground < 0 || foreground == getpgrp();
}

static enum wait_result wait_for_input(void *user, int descriptor) {
    struct driver *driver = user;
    look_at_files(driver, false);
    if (driver->is_real_time) run_due_frames(driver);
    if (should_stop(driver)) return WAIT_STOP;
    if (driver->is_real_time && !may_read(descriptor)) descriptor = -1;
    double seconds = driver->is_real_time ? driver->next_frame - clock_seconds() : IDLE_SECONDS;
    return descriptor_await(descriptor, seconds) ? WAIT_READABLE : WAIT_AGAIN;
}

static const char *read_line(struct driver *driver, struct lines *lines) {
    while (!should_stop(driver)) {
        const char *line = lines_next(lines);
        if (line || lines->ended) return line;
        if (wait_for_input(driver, lines->descriptor) == WAIT_READABLE) lines_fill(lines);
    }
    return NULL;
}

void driver_run_script(struct driver *driver, int descriptor, const char *name) {
    struct lines lines = {.descriptor = descriptor};
    size_t number = 0;
    for (const char *line; (line = read_line(driver, &lines)) != NULL;) {
        if (!number++ && !strncmp(line, UTF8_SIGNATURE, strlen(UTF8_SIGNATURE)))
            line += strlen(UTF8_SIGNATURE);
        look_at_files(driver, true);
        char *place = text_format("%s:%zu", name, number);
        driver->session->place = place;
        driver->has_failed |= console_execute(driver->console, line) != DAVIT_OK;
        driver->session->place = NULL;
        free(place);
    }
    if (lines.error) {
        session_log(driver->session, DAVIT_LOG_ERROR, "cannot read %s: %s", name,
                    strerror(lines.error));
        driver->has_failed = true;
    }
    lines_free(&lines);
}

void driver_run_frames(struct driver *driver, uint64_t count) {
    for (uint64_t i = 0; i < count && !should_stop(driver) && run_frame(driver); i++)
        look_at_files(driver, false);
}

static char *make_prompt(const struct driver *driver) {
    davit_world_info world = {0};
    davit_world_describe(console_world(driver->console), &world);
    return text_format("%s> ", driver->session->world_count > 1 ? world.name : "davit");
}

static void converse(struct driver *driver, bool is_terminal) {
    const struct invocation *call = driver->session->call;
    bool may_edit = is_terminal && !call->json && isatty(STDOUT_FILENO);
    struct editor *editor =
        may_edit ? editor_open(driver->session, driver->console, wait_for_input, driver) : NULL;
    struct lines lines = {.descriptor = STDIN_FILENO};
    for (const char *line = ""; line && !should_stop(driver);) {
        char *prompt = make_prompt(driver);
        if (is_terminal && !editor) fputs(prompt, stderr);
        line = editor ? editor_read(editor, prompt) : read_line(driver, &lines);
        if (line) console_execute(driver->console, line);
        free(prompt);
    }
    lines_free(&lines);
    editor_close(editor);
}

void driver_run_real_time(struct driver *driver) {
    driver->is_real_time = true;
    driver->session->pause_step = PAUSE_STEP_SECONDS;
    while (!may_read(STDIN_FILENO) && wait_for_input(driver, -1) != WAIT_STOP) continue;
    if (should_stop(driver)) return;

    bool is_terminal = isatty(STDIN_FILENO);
    if (is_terminal) fputs("'help' lists the commands; Ctrl-C ends the run.\n", stderr);
    converse(driver, is_terminal);
    /* Ctrl-D ends it. The end of other input does not: a launcher gives none at all. */
    while (!is_terminal && wait_for_input(driver, -1) != WAIT_STOP) continue;
}
