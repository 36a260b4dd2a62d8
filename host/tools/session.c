#include "tools/session.h"

#include "inspect/inspect.h"
#include "tools/child.h"
#include "tools/task_pool.h"

#include <davit/replication.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { TRIAL_SECONDS = 10 };

static void deliver_message(struct session *session, const davit_message *message) {
    if (message->level == DAVIT_LOG_ERROR && session->is_muted) return;
    if (session->overhear && message->level != DAVIT_LOG_DEBUG)
        session->overhear(session->overhear_user, message);
    if (session->given.log) session->given.log(session->given.user, message);
    if (session->given.log || !session->call) return;
    if (message->level == DAVIT_LOG_DEBUG && !session->call->verbose) return;
    if (session->make_way) session->make_way(session->make_way_user);
    bool is_trouble = message->level >= DAVIT_LOG_WARNING;
    const char *place = is_trouble ? session->place : NULL;
    const char *level = message->level == DAVIT_LOG_ERROR ? "error: " : "warning: ";
    /* The host's own reports mostly name the feature already. */
    const char *feature = message->feature;
    if (feature && message->code != DAVIT_OK && strstr(message->text, feature)) feature = NULL;
    fprintf(stderr, "%s%s%s%s%s%s\n", place ? place : "", place ? ": " : "",
            is_trouble ? level : "", feature ? feature : "", feature ? ": " : "", message->text);
}

static void hear_message(void *user, const davit_message *message) {
    struct session *session = user;
    if (message->level == DAVIT_LOG_ERROR && message->code != DAVIT_OK) {
        session->faults++;
        if (!session->logged[0])
            snprintf(session->logged, sizeof session->logged, "%s", message->text);
    }
    deliver_message(session, message);
}

void session_log(struct session *session, davit_log_level level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    va_end(arguments);
    deliver_message(
        session, DAVIT_DESC(davit_message, .level = level, .text = text ? text : "out of memory"));
    free(text);
}

void session_log_failure(struct session *session, const char *text) {
    if (!*text || !strstr(session->logged, text))
        deliver_message(session, DAVIT_DESC(davit_message, .level = DAVIT_LOG_ERROR, .text = text));
    session->logged[0] = '\0';
}

/* What can be refused politely is left to the loader, which says it better. */
static int open_library(void *path, FILE *to_parent) {
    (void)to_parent;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) return 0;
    const davit_plugin *(*entry)(void) = NULL;
    void *symbol = dlsym(library, "davit_plugin_entry");
    memcpy((void *)&entry, (void *)&symbol, sizeof entry);
    const volatile davit_plugin *plugin = entry ? entry() : NULL;
    if (plugin) (void)plugin->size;
    dlclose(library);
    return 0;
}

const char *session_try_library(void *user, const char *path) {
    struct session *session = user;
    struct child_result trial = child_run(&(struct child_desc){
        .work = open_library, .user = (void *)path, .timeout = TRIAL_SECONDS, .quiet = true});
    if (trial.end == CHILD_RETURNED || trial.end == CHILD_NOT_STARTED) return NULL;
    snprintf(session->verdict, sizeof session->verdict, "it %s when a child process opened it",
             trial.text);
    return session->verdict;
}

void session_parallel_for(void *user, davit_task task, void *work, uint32_t count) {
    struct session *session = user;
    if (session->tasks) task_pool_run(session->tasks, task, work, count);
}

/* The host has one `user` for all its callbacks, so the caller's clock is reached through this. */
static uint64_t pass_clock(void *user) {
    const davit_host_desc *given = &((struct session *)user)->given;
    return given->clock(given->user);
}

/* For free(). */
static char *stock_folder(const struct invocation *call) {
    if (call->game.stock_path) return text_copy(call->game.stock_path);
    char *program = realpath("/proc/self/exe", NULL);
    char *folder = text_folder(program ? program : ".");
    char *installed = text_format("%s/%s", folder, DAVIT_INSTALLED_STOCK);
    char *stock = realpath(installed, NULL);
    if (!stock) stock = text_folder(folder); /* a build folder */
    free(installed);
    free(folder);
    free(program);
    return stock;
}

struct session *session_open(const struct invocation *call, const davit_host_desc *given) {
    struct session *session = must_have(calloc(1, sizeof *session));
    session->call = call;
    session->pause_step = FRAME_SECONDS;
    if (given) session->given = *given;

    session->stock = stock_folder(call);
    davit_host_desc desc = session->given;
    desc.size = sizeof desc;
    desc.user = session;
    desc.log = hear_message;
    desc.clock = desc.clock ? pass_clock : NULL;
    desc.feature_paths = (const char *const *)call->paths.items;
    desc.stock_path = session->stock;
    desc.seed = call->seed;
    davit_status status = davit_host_create(&desc, &session->host);
    if (status == DAVIT_OK) status = scripting_enable(session->host, call->limits);

    if (status == DAVIT_OK && call->game.setup_host) {
        status = call->game.setup_host(session->host, call->game.user);
        if (status != DAVIT_OK)
            session_log(session, DAVIT_LOG_ERROR, "the game's set-up failed: %s",
                        session_error(session));
    }
    /* The set-up may have set limits, and the command line has the last word. */
    if (status == DAVIT_OK && call->limit_options.count)
        status = scripting_enable(session->host, call->limits);
    if (status == DAVIT_OK) return session;
    session_close(session);
    return NULL;
}

void session_close(struct session *session) {
    if (!session) return;
    /* First, since a thread that ends may run a plugin's destructors of thread-local data. */
    task_pool_close(session->tasks);
    session->tasks = NULL;
    davit_host_destroy(session->host);
    free(session->stock);
    free(session->worlds);
    free(session);
}

davit_status session_join(davit_host *host, struct session **result) {
    struct session *session = *result = should_have(calloc(1, sizeof *session));
    if (!session) return session_fail_for_memory(&(struct session){.host = host});
    *session = (struct session){
        .host = host, .given = {.log = hear_message, .user = session}, .pause_step = FRAME_SECONDS};
    davit_inspect_swap_log(host, &session->given);
    if (session->given.log != hear_message) return DAVIT_OK;
    session_leave(session);
    *result = NULL;
    (void)davit_fail(davit_host_scope(host), "the host has tools already");
    return DAVIT_DUPLICATE;
}

void session_leave(struct session *session) {
    if (!session) return;
    davit_inspect_swap_log(session->host, &session->given);
    free(session->worlds);
    free(session);
}

static void list_world(void *user, davit_scope world) {
    struct session *session = user;
    davit_world_info info = {0};
    davit_world_describe(world, &info);
    struct session_world *listed = ARRAY_TRY_ADD(session->worlds, session->world_count);
    if (listed) *listed = (struct session_world){world, info.name, .role = info.role};
}

bool session_find_worlds(struct session *session) {
    session->world_count = 0;
    davit_inspect_worlds(session->host, list_world, session);
    return !shortage_has_come();
}

davit_status session_add_world(struct session *session, const davit_world_desc *desc) {
    davit_scope world;
    DAVIT_TRY(davit_world_create(session->host, desc, &world));
    const davit_cli_desc *game = &session->call->game;
    davit_status status = game->setup_world ? game->setup_world(world, game->user) : DAVIT_OK;
    if (status != DAVIT_OK) {
        char *cause = text_copy(session_error(session));
        davit_world_destroy(world);
        davit_fail(davit_host_scope(session->host), "the game's set-up failed: %s", cause);
        free(cause);
        return status;
    }
    list_world(session, world);
    return DAVIT_OK;
}

const struct session_world *session_find_world(const struct session *session, const char *name) {
    for (size_t i = 0; i < session->world_count; i++) {
        if (davit_text_equal(session->worlds[i].name, name)) return &session->worlds[i];
    }
    return NULL;
}

davit_scope session_server_of(const struct session *session, davit_scope world) {
    for (size_t i = 0; i < session->world_count; i++) {
        if (session->worlds[i].scope.id == world.id) return session->worlds[i].server;
    }
    return (davit_scope){0};
}

davit_status session_link_worlds(struct session *session) {
    const struct session_world *server = NULL;
    for (size_t i = 0; i < session->world_count && !server; i++) {
        if (session->worlds[i].role == DAVIT_SERVER) server = &session->worlds[i];
    }
    for (size_t i = 0; i < session->world_count && server; i++) {
        struct session_world *client = &session->worlds[i];
        if (client->role != DAVIT_CLIENT || davit_scope_is_open(client->server)) continue;
        const davit_loopback_desc *link =
            DAVIT_DESC(davit_loopback_desc, .max_delay = session->link_delay,
                       .seed = session->call->seed + i, .flags = session->link_flags);
        DAVIT_TRY(davit_loopback_connect(server->scope, client->scope, link, NULL));
        client->server = server->scope;
    }
    return DAVIT_OK;
}

static davit_status run_own_frame(struct session *session, double seconds) {
    if (session->around_frame) session->around_frame(session->around_frame_user);
    DAVIT_TRY(davit_host_tick(session->host, seconds));
    if (session->around_frame) session->around_frame(session->around_frame_user);
    return DAVIT_OK;
}

davit_status session_run_frame(struct session *session) {
    if (!session->run_frame) return run_own_frame(session, FRAME_SECONDS);
    const davit_scope game = davit_host_scope(session->host);
    (void)davit_fail(game, "it gave no reason");
    davit_status status = session->run_frame(session->frame_user);
    if (status != DAVIT_OK)
        (void)davit_fail(game, "the game's frame failed: %s", session_error(session));
    return status;
}

/* If the changes ended in a frame of the game's that failed, how they went is still the answer. */
static davit_status run_waiting_frame(void *user) {
    struct session *session = user;
    if (!session->run_frame) return run_own_frame(session, session->pause_step);
    davit_status status = session_run_frame(session);
    if (status == DAVIT_OK || davit_host_is_busy(session->host)) return status;
    session_log(session, DAVIT_LOG_ERROR, "%s", session_error(session));
    return DAVIT_OK;
}

/* `unfinished` is added to the error if it has had to stop waiting. */
static davit_status settle(struct session *session, const char *unfinished) {
    session->logged[0] = '\0';
    davit_status status = davit_inspect_settle(session->host, run_waiting_frame, session);
    if (status != DAVIT_OK && davit_host_is_busy(session->host))
        (void)davit_fail(davit_host_scope(session->host), "%s; %s", session_error(session),
                         unfinished);
    return status;
}

davit_status session_settle(struct session *session) {
    return settle(session, "the change is still under way");
}

davit_status session_catch_up(struct session *session) {
    if (!davit_host_is_busy(session->host)) return DAVIT_OK;
    davit_status status =
        settle(session, "an earlier change is still under way, so nothing more was done");
    return davit_host_is_busy(session->host) ? status : DAVIT_OK;
}

davit_status session_fail_for_memory(const struct session *session) {
    (void)davit_fail(davit_host_scope(session->host), "out of memory");
    return DAVIT_NO_MEMORY;
}

const char *session_error(const struct session *session) {
    return davit_error(davit_host_scope(session->host));
}
