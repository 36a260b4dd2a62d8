/* The tools in a game's own loop. A game is not ended for want of memory, so each call survives a
 * shortage. */
#include "tools/inspector/inspector.h"
#include "tools/lines.h"
#include "tools/watch.h"

#include <davit/tools.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

struct davit_tools {
    davit_host *host;
    davit_entry entry; /* whose undo ends them */
    bool is_in_call;

    struct session *session;
    struct profile *profile;
    struct console *console;
    struct watch *watch;         /* or NULL */
    struct inspector *inspector; /* or NULL */
    FILE *trace;                 /* or NULL */
    davit_scope world;           /* that lines go to */
    struct buffer text, json;    /* the latest reply */
    struct lines input;
    FILE *output;
};

static davit_status refuse(davit_host *host, davit_status status, const char *call,
                           const char *why) {
    (void)davit_fail(davit_host_scope(host), "%s %s", call, why);
    return status;
}

static davit_status need_idle(davit_tools *tools, const char *call) {
    if (!tools) return DAVIT_INVALID;
    DAVIT_TRY(davit_inspect_need_idle(tools->host, call));
    return tools->is_in_call
               ? refuse(tools->host, DAVIT_WRONG_STAGE, call, "cannot be called from run_frame")
               : DAVIT_OK;
}

static davit_status enter(davit_tools *tools, const char *call) {
    DAVIT_TRY(need_idle(tools, call));
    shortage_begin();
    if (!session_find_worlds(tools->session)) {
        shortage_end();
        return session_fail_for_memory(tools->session);
    }
    tools->is_in_call = true;
    davit_inspect_pin(tools->host, true);
    return DAVIT_OK;
}

static davit_status leave(davit_tools *tools, davit_status status) {
    davit_inspect_pin(tools->host, false);
    tools->is_in_call = false;
    shortage_end();
    return status;
}

/* Gives whether all of it was written. */
static bool finish_trace(davit_tools *tools) {
    FILE *trace = tools->trace;
    if (!trace) return true;
    profile_trace(tools->profile, tools->trace = NULL);
    bool has_failed = ferror(trace);
    return !fclose(trace) && !has_failed;
}

static void end(void *data) {
    davit_tools *tools = data;
    inspector_close(tools->inspector);
    watch_close(tools->watch);
    if (!finish_trace(tools))
        session_log(tools->session, DAVIT_LOG_ERROR, "cannot write all of the trace");
    profile_close(tools->profile);
    console_close(tools->console);
    session_leave(tools->session);
    free(tools->text.bytes);
    free(tools->json.bytes);
    lines_free(&tools->input);
    free(tools);
}

static bool should_stop(void *user) {
    const davit_tools *tools = user;
    return davit_host_should_quit(tools->host);
}

static void follow_changes(void *user) {
    const davit_tools *tools = user;
    watch_refresh(tools->watch);
}

static davit_status furnish(davit_tools *tools, const davit_tools_desc *desc) {
    DAVIT_TRY(session_join(tools->host, &tools->session));
    tools->session->run_frame = desc->run_frame;
    tools->session->frame_user = desc->user;
    tools->profile = profile_open(tools->host);
    tools->console = console_open(tools->session, &(struct console_desc){.profile = tools->profile,
                                                                         .should_stop = should_stop,
                                                                         .finished = follow_changes,
                                                                         .user = tools});
    return shortage_has_come() ? session_fail_for_memory(tools->session) : DAVIT_OK;
}

davit_status davit_tools_open(davit_host *host, const davit_tools_desc *given,
                              davit_tools **result) {
    davit_tools_desc desc = {0};
    if (result) *result = NULL;
    if (!host) return DAVIT_INVALID;
    DAVIT_TRY(davit_inspect_need_idle(host, __func__));
    if (!result) return refuse(host, DAVIT_INVALID, __func__, "needs somewhere to put the tools");
    if (given) memcpy(&desc, given, given->size < sizeof desc ? given->size : sizeof desc);
    davit_tools *tools = calloc(1, sizeof *tools);
    if (!tools) return refuse(host, DAVIT_NO_MEMORY, __func__, "is out of memory");
    tools->host = host;
    tools->input.ended = true;

    shortage_begin();
    davit_status status = furnish(tools, &desc);
    shortage_end();
    davit_entry entry;
    if (status != DAVIT_OK) {
        end(tools);
        return status;
    }
    DAVIT_TRY(davit_undo_add(davit_host_scope(host), "tools", end, tools, &entry));
    tools->entry = entry;
    *result = tools;
    return DAVIT_OK;
}

davit_status davit_tools_close(davit_tools *tools) {
    if (!tools) return DAVIT_OK;
    DAVIT_TRY(need_idle(tools, __func__));
    console_let_go(tools->console);
    return davit_entry_release(davit_host_scope(tools->host), tools->entry);
}

/* `quit` may come from the page too. */
static void pass_on_quit(const davit_tools *tools) {
    if (console_has_quit(tools->console)) davit_world_quit(davit_host_scope(tools->host));
}

/* Runs the line or, if `refusal` is a failure, replies with that. */
static davit_status write_reply(davit_tools *tools, const char *line, davit_status refusal) {
    struct buffer text = {0}, json = {0}; /* `line` may be in the old reply */
    struct console_caller caller = {
        .json = buffer_open(&json), .text = buffer_open(&text), .world = tools->world};
    davit_status status = caller.json && caller.text ? refusal : DAVIT_NO_MEMORY;
    if (status == DAVIT_OK) {
        status = console_answer(tools->console, &caller, line);
    } else if (status != DAVIT_NO_MEMORY) {
        json_print_failure(caller.json, status, session_error(tools->session));
        fprintf(caller.text, "error: %s\n", session_error(tools->session));
    }
    if (caller.json) fclose(caller.json);
    if (caller.text) fclose(caller.text);
    tools->world = caller.world;
    free(tools->text.bytes);
    free(tools->json.bytes);
    tools->text = text;
    tools->json = json;
    return status;
}

static void reply_refusal(davit_tools *tools, davit_status refusal, davit_reply *reply) {
    shortage_begin();
    if (write_reply(tools, NULL, refusal) != DAVIT_NO_MEMORY && !shortage_has_come())
        *reply = (davit_reply){tools->text.bytes, tools->json.bytes};
    shortage_end();
}

static davit_status run_line(davit_tools *tools, const char *line, davit_reply *reply) {
    davit_status status = write_reply(tools, line, DAVIT_OK);
    pass_on_quit(tools);
    if (!shortage_has_come())
        *reply = (davit_reply){tools->text.size ? tools->text.bytes : "", tools->json.bytes};
    else if (status == DAVIT_OK)
        *reply = (davit_reply){"", "{\"ok\":true}\n"};
    else
        return session_fail_for_memory(tools->session);
    if (status != DAVIT_OK)
        (void)davit_fail(davit_host_scope(tools->host), "%s", console_error(tools->console));
    return status;
}

davit_status davit_tools_command(davit_tools *tools, const char *line, davit_reply *reply) {
    davit_reply given = {0};
    davit_status status = enter(tools, __func__);
    if (status == DAVIT_OK)
        status = leave(tools, line ? run_line(tools, line, &given)
                                   : refuse(tools->host, DAVIT_INVALID, __func__, "needs a line"));
    if (!tools)
        given =
            (davit_reply){"error: there are no tools\n",
                          "{\"ok\":false,\"error\":\"there are no tools\",\"code\":\"invalid\"}\n"};
    else if (!given.json && status != DAVIT_NO_MEMORY)
        reply_refusal(tools, status, &given);
    if (!given.json) given = (davit_reply){"error: out of memory\n", JSON_OUT_OF_MEMORY};
    if (reply) *reply = given;
    return status;
}

davit_status davit_tools_read(davit_tools *tools, int input, FILE *output) {
    DAVIT_TRY(need_idle(tools, __func__));
    if (fcntl(input, F_GETFD) < 0 || !output)
        return refuse(tools->host, DAVIT_INVALID, __func__,
                      "needs an open descriptor, and a stream");
    lines_free(&tools->input);
    tools->input = (struct lines){.descriptor = input};
    tools->output = output;
    return DAVIT_OK;
}

static void run_input(davit_tools *tools) {
    struct lines *input = &tools->input;
    if (input->ended || !descriptor_await(input->descriptor, 0)) return;
    lines_fill(input);
    for (const char *line;
         !console_has_quit(tools->console) && (line = lines_next(input)) != NULL;) {
        davit_reply reply = {"error: out of memory\n", NULL};
        (void)run_line(tools, line, &reply);
        if (fputs(reply.text, tools->output) < 0 || fflush(tools->output))
            session_log(tools->session, DAVIT_LOG_ERROR,
                        "cannot write all of the console's reply: %s", strerror(errno));
    }
    if (input->error)
        session_log(tools->session, DAVIT_LOG_ERROR, "cannot read the console's input: %s",
                    strerror(input->error));
}

davit_status davit_tools_watch(davit_tools *tools) {
    DAVIT_TRY(enter(tools, __func__));
    return leave(tools, tools->watch ? DAVIT_OK : watch_open(tools->session, NULL, &tools->watch));
}

static davit_status replace_trace(davit_tools *tools, const char *path) {
    davit_scope scope = davit_host_scope(tools->host);
    if (!finish_trace(tools)) {
        (void)davit_fail(scope, "cannot write all of the trace: %s", strerror(errno));
        return DAVIT_IO;
    }
    tools->trace = path ? fopen(path, "we") : NULL;
    if (path && !tools->trace) {
        (void)davit_fail(scope, "cannot write %s: %s", path, strerror(errno));
        return DAVIT_IO;
    }
    profile_trace(tools->profile, tools->trace);
    return DAVIT_OK;
}

davit_status davit_tools_trace(davit_tools *tools, const char *path) {
    DAVIT_TRY(need_idle(tools, __func__));
    return replace_trace(tools, path);
}

davit_status davit_tools_inspect(davit_tools *tools, uint16_t port, const char **address) {
    if (address) *address = NULL;
    DAVIT_TRY(need_idle(tools, __func__));
    if (!address)
        return refuse(tools->host, DAVIT_INVALID, __func__, "needs somewhere to put the address");
    if (tools->inspector)
        return refuse(tools->host, DAVIT_DUPLICATE, __func__, "has been called already");
    DAVIT_TRY(enter(tools, __func__));
    DAVIT_TRY(leave(tools, inspector_open(tools->session, tools->console, tools->profile, port,
                                          &tools->inspector)));
    *address = inspector_address(tools->inspector);
    return DAVIT_OK;
}

davit_status davit_tools_poll(davit_tools *tools) {
    DAVIT_TRY(enter(tools, __func__));
    run_input(tools);
    inspector_poll(tools->inspector);
    watch_poll(tools->watch, false);
    pass_on_quit(tools);
    return leave(tools, DAVIT_OK);
}

bool davit_tools_is_paused(const davit_tools *tools) {
    return tools && tools->session->is_paused;
}
