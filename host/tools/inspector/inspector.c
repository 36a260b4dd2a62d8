#include "tools/inspector/inspector.h"

#include "tools/child.h"
#include "tools/inspector/history.h"
#include "tools/inspector/server.h"
#include "tools/inspector/views.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HTTP_OK = 200, HTTP_BAD_REQUEST = 400, HTTP_NOT_FOUND = 404, MOST_LINES = 512 };

/* The page waits between refreshes, for as long as keeps them to this share of the host's time. */
#define REFRESH_SHARE 0.0004
#define LEAST_WAIT_SECONDS 0.5
#define MOST_WAIT_SECONDS 3.0
/* A page that has not asked for so long is closed or hidden. */
#define GONE_SECONDS 5.0

struct inspector {
    struct session *session;
    struct console *console;
    struct profile *profile;
    struct server *server;
    struct history *history;
    davit_scope world; /* that /api/command is in, unless it names one */
    bool has_page;
    double last_refresh;
};

static void set_page(struct inspector *inspector, bool is_open) {
    if (inspector->has_page == is_open) return;
    inspector->has_page = is_open;
    (is_open ? profile_hold : profile_release)(inspector->profile);
    profile_hear_frames(inspector->profile, is_open ? history_note_frame : NULL,
                        inspector->history);
    davit_inspect_events(inspector->session->host, is_open ? history_note_event : NULL,
                         inspector->history);
}

static unsigned refuse(FILE *reply, unsigned status, davit_status code, const char *why) {
    json_print_failure(reply, code, why);
    return status;
}

static void answer_line(struct inspector *inspector, struct console_caller *caller,
                        const char *line) {
    history_begin_step(inspector->history);
    console_answer(inspector->console, caller, line);
}

static bool are_lines(const cJSON *list) {
    size_t count = 0;
    for (const cJSON *line = list->child; line; line = line->next) {
        if (!cJSON_IsString(line) || ++count > MOST_LINES) return false;
    }
    return cJSON_IsArray(list);
}

/* The page's own: a list of lines, which may be views. It gets "replies", and "wait_ms". */
static unsigned answer_lines(struct inspector *inspector, struct console_caller *caller,
                             const char *body) {
    const double start = clock_seconds();
    FILE *reply = caller->json;
    cJSON *lines = cJSON_Parse(body);
    if (!lines || !are_lines(lines)) {
        cJSON_Delete(lines);
        return refuse(reply, HTTP_BAD_REQUEST, DAVIT_SYNTAX,
                      "expected a JSON list of at most 512 console lines");
    }
    set_page(inspector, true);
    caller->views = inspector_views;
    caller->user = inspector->history;
    fputs("{\"ok\":true,\"replies\":[", reply);
    for (const cJSON *line = lines->child; line; line = line->next) {
        answer_line(inspector, caller, line->valuestring);
        if (line->next) fputc(',', reply);
    }
    cJSON_Delete(lines);
    inspector->last_refresh = clock_seconds();
    const double wait = (inspector->last_refresh - start) / REFRESH_SHARE;
    fprintf(reply, "],\"wait_ms\":%ld}\n",
            lround(1e3 * fmin(fmax(wait, LEAST_WAIT_SECONDS), MOST_WAIT_SECONDS)));
    return HTTP_OK;
}

static unsigned answer(void *user, const struct server_request *request, FILE *reply) {
    struct inspector *inspector = user;
    const bool is_script = !strcmp(request->path, "/api/command");
    struct console_caller caller = {.json = reply};
    if (is_script) caller.world = inspector->world;
    if (request->world) {
        const struct session_world *world = session_find_world(inspector->session, request->world);
        if (!world)
            return refuse(reply, HTTP_NOT_FOUND, DAVIT_UNKNOWN_NAME, "there is no such world");
        caller.world = world->scope;
    }
    if (!strcmp(request->path, "/api/lines"))
        return answer_lines(inspector, &caller, request->body);
    caller.json_has_text = !strcmp(request->path, "/api/typed");
    if (!caller.json_has_text && !is_script)
        return refuse(reply, HTTP_NOT_FOUND, DAVIT_UNKNOWN_NAME, "lines go to /api/command");
    answer_line(inspector, &caller, request->body);
    if (is_script && !request->world) inspector->world = caller.world;
    return HTTP_OK;
}

davit_status inspector_open(struct session *session, struct console *console,
                            struct profile *profile, uint16_t port, struct inspector **result) {
    davit_scope scope = davit_host_scope(session->host);
    struct inspector *inspector = should_have(malloc(sizeof *inspector));
    struct history *history = history_make();
    struct server *server = NULL;
    davit_status status = inspector && history
                              ? server_open(scope, port, answer, inspector, &server)
                              : session_fail_for_memory(session);
    *result = NULL;
    if (status != DAVIT_OK || !inspector) {
        free(history);
        free(inspector);
        return status;
    }
    *inspector = (struct inspector){session, console, profile, server, .history = history};
    session->overhear = history_note_message;
    session->overhear_user = history;
    *result = inspector;
    return DAVIT_OK;
}

void inspector_close(struct inspector *inspector) {
    if (!inspector) return;
    server_close(inspector->server);
    set_page(inspector, false);
    inspector->session->overhear = NULL;
    free(inspector->history);
    free(inspector);
}

const char *inspector_address(const struct inspector *inspector) {
    return server_address(inspector->server);
}

int inspector_descriptor(const struct inspector *inspector) {
    return inspector ? server_descriptor(inspector->server) : -1;
}

void inspector_poll(struct inspector *inspector) {
    if (!inspector) return;
    server_poll(inspector->server);
    if (inspector->has_page && clock_seconds() - inspector->last_refresh > GONE_SECONDS)
        set_page(inspector, false);
}
