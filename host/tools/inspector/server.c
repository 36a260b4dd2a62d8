#include "tools/inspector/server.h"

#ifdef DAVIT_HAVE_MICROHTTPD

#include "tools/child.h"
#include "tools/json.h"

#include <errno.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum {
    BODY_LIMIT = 1 << 20,
    HEAD_LIMIT = 32 << 10,
    CONNECTION_LIMIT = 128,
    SILENT_SECONDS = 15,
    TOKEN_LENGTH = 32
};
/* After so long in one poll, what is left waits for the next. */
#define POLL_SECONDS 0.0005

struct server {
    struct MHD_Daemon *daemon;
    server_answer answer;
    void *user;
    unsigned port;
    char token[TOKEN_LENGTH + 1];
    char address[96];
};

struct upload {
    struct buffer body;
    bool is_too_large, lacked_memory;
};

static const struct file {
    const char *name, *type, *text;
} files[] = {
#include <page.inc>
};

static const char *const fixed_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {"Cache-Control", "no-store"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"}};

/* Takes over `response`, which may be NULL. A failure closes the connection. */
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
                               struct MHD_Response *response) {
    if (!response) return MHD_NO;
    bool is_whole = MHD_add_response_header(response, "Content-Type", type);
    for (size_t i = 0; i < COUNT_OF(fixed_headers); i++)
        is_whole &= MHD_add_response_header(response, fixed_headers[i][0], fixed_headers[i][1]);
    if (status == MHD_HTTP_UNAUTHORIZED)
        is_whole &= MHD_add_response_header(response, "WWW-Authenticate", "Bearer");
    enum MHD_Result result = is_whole ? MHD_queue_response(connection, status, response) : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

static struct MHD_Response *copy_of(const char *text, size_t size) {
    return MHD_create_response_from_buffer(size, (void *)text, MHD_RESPMEM_MUST_COPY);
}

/* `why` needs no escapes. */
static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned status, davit_status code,
                              const char *why) {
    char json[256];
    snprintf(json, sizeof json, "{\"ok\":false,\"error\":\"%s\",\"code\":\"%s\"}\n", why,
             davit_status_name(code));
    return respond(connection, status, "application/json", copy_of(json, strlen(json)));
}

static enum MHD_Result refuse_size(struct MHD_Connection *connection) {
    return refuse(connection, MHD_HTTP_CONTENT_TOO_LARGE, DAVIT_LIMIT,
                  "a request's body has at most 1 MiB");
}

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* A browser leaves out the port 80. */
static bool is_ours(const struct server *server, const char *scheme, const char *given) {
    static const char *const hosts[] = {"127.0.0.1", "localhost"};
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        char ours[32];
        snprintf(ours, sizeof ours, "%s%s:%u", scheme, hosts[i], server->port);
        if (davit_text_equal(given, ours)) return true;
        *strrchr(ours, ':') = '\0';
        if (server->port == 80 && davit_text_equal(given, ours)) return true;
    }
    return false;
}

/* It takes as long wherever they differ. */
static bool has_token(const struct server *server, const char *authorization) {
    static const char scheme[] = "Bearer ";
    const size_t start = sizeof scheme - 1;
    if (!authorization || strlen(authorization) != start + TOKEN_LENGTH ||
        word_shared_length(authorization, scheme) < start)
        return false;
    volatile int difference = 0;
    for (size_t i = 0; i < TOKEN_LENGTH; i++)
        difference = difference | (authorization[start + i] ^ server->token[i]);
    return !difference;
}

static enum MHD_Result send_file(struct MHD_Connection *connection, const char *path,
                                 const char *method) {
    const char *name = strcmp(path, "/") ? path + (*path == '/') : "index.html";
    const struct file *file = files;
    while (file < files + COUNT_OF(files) && strcmp(file->name, name)) file++;
    if (file == files + COUNT_OF(files))
        return refuse(connection, MHD_HTTP_NOT_FOUND, DAVIT_UNKNOWN_NAME, "there is no such page");
    if (strcmp(method, "GET") && strcmp(method, "HEAD"))
        return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED, DAVIT_INVALID, "a page takes GET");
    return respond(connection, MHD_HTTP_OK, file->type,
                   MHD_create_response_from_buffer(strlen(file->text), (void *)file->text,
                                                   MHD_RESPMEM_PERSISTENT));
}

static bool is_api(const char *path) {
    return !strncmp(path, "/api/", strlen("/api/"));
}

/* Whatever is refused here has had no memory taken for its body. `Host` keeps out a site whose name
 * has been pointed at the loopback, and `Origin` any other site. */
static enum MHD_Result begin(const struct server *server, struct MHD_Connection *connection,
                             const char *path, const char *method, void **upload) {
    const char *host = header(connection, "Host"), *origin = header(connection, "Origin");
    const char *length = header(connection, "Content-Length");
    uint64_t size = 0;
    if (!host || !is_ours(server, "", host))
        return refuse(connection, MHD_HTTP_FORBIDDEN, DAVIT_REFUSED,
                      "the Host is not 127.0.0.1 or localhost, with the inspector's port");
    if (origin && !is_ours(server, "http://", origin))
        return refuse(connection, MHD_HTTP_FORBIDDEN, DAVIT_REFUSED,
                      "the Origin is not the inspector's own");
    if (!is_api(path)) return send_file(connection, path, method);
    if (!has_token(server, header(connection, "Authorization")))
        return refuse(connection, MHD_HTTP_UNAUTHORIZED, DAVIT_REFUSED,
                      "it needs the header 'Authorization: Bearer TOKEN', with this run's token");
    if (strcmp(method, "POST"))
        return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED, DAVIT_INVALID, "it takes POST");
    if (length && (!text_to_count(length, &size) || size > BODY_LIMIT))
        return refuse_size(connection);
    *upload = calloc(1, sizeof(struct upload));
    return *upload ? MHD_YES : MHD_NO;
}

static enum MHD_Result finish(const struct server *server, struct MHD_Connection *connection,
                              const char *path, const struct upload *upload) {
    const struct server_request request = {
        path, MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "world"),
        upload->body.size ? upload->body.bytes : ""};
    if (upload->is_too_large) return refuse_size(connection);
    if (strlen(request.body) != upload->body.size)
        return refuse(connection, MHD_HTTP_BAD_REQUEST, DAVIT_SYNTAX,
                      "the body has a NUL; it must be UTF-8 text");
    struct buffer reply = {0};
    FILE *out = upload->lacked_memory ? NULL : buffer_open(&reply);
    unsigned status = out ? server->answer(server->user, &request, out) : 0;
    bool is_whole = out && !ferror(out);
    if (out && fclose(out)) is_whole = false;
    enum MHD_Result result =
        is_whole
            ? respond(connection, status, "application/json", copy_of(reply.bytes, reply.size))
            : refuse(connection, MHD_HTTP_SERVICE_UNAVAILABLE, DAVIT_NO_MEMORY, "out of memory");
    free(reply.bytes);
    return result;
}

/* It is called with the headers, then with each part of the body, and then once more. */
static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *part,
                              size_t *size, void **state) {
    struct upload *upload = *state;
    enum MHD_Result result = MHD_YES;
    (void)version;
    if (!upload) return begin(server, connection, path, method, state);
    shortage_begin();
    if (!*size)
        result = finish(server, connection, path, upload);
    else if (*size > BODY_LIMIT - upload->body.size)
        upload->is_too_large = true;
    else if (!buffer_add(&upload->body, part, *size))
        upload->lacked_memory = true;
    shortage_end();
    *size = 0;
    return result;
}

static void forget(void *server, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode why) {
    struct upload *upload = *state;
    (void)server, (void)connection, (void)why;
    if (upload) free(upload->body.bytes);
    free(upload);
    *state = NULL;
}

/* Ours and not the library's, which does not say why it cannot have a port. */
static int listen_on(struct server *server, uint16_t port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0) return listener;
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(listener, (struct sockaddr *)&address, size) || listen(listener, CONNECTION_LIMIT) ||
        getsockname(listener, (struct sockaddr *)&address, &size)) {
        close(listener);
        return -1;
    }
    server->port = ntohs(address.sin_port);
    return listener;
}

static bool start(struct server *server, uint16_t port) {
    uint64_t random[2];
    int listener = getentropy(random, sizeof random) ? -1 : listen_on(server, port);
    if (listener < 0) return false;
    snprintf(server->token, sizeof server->token, "%016" PRIx64 "%016" PRIx64, random[0],
             random[1]);
    snprintf(server->address, sizeof server->address, "http://127.0.0.1:%u/#token=%s", server->port,
             server->token);
    server->daemon = MHD_start_daemon(
        MHD_USE_EPOLL, 0, NULL, NULL, handle, server, MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)HEAD_LIMIT, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)CONNECTION_LIMIT, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)SILENT_SECONDS,
        MHD_OPTION_NOTIFY_COMPLETED, forget, server, MHD_OPTION_END);
    if (!server->daemon) close(listener);
    return server->daemon;
}

davit_status server_open(davit_scope scope, uint16_t port, server_answer answer, void *user,
                         struct server **result) {
    struct server *server = malloc(sizeof *server);
    if (server) *server = (struct server){.answer = answer, .user = user};
    *result = server && start(server, port) ? server : NULL;
    if (*result) return DAVIT_OK;
    davit_status status = errno == ENOMEM ? DAVIT_NO_MEMORY : DAVIT_IO;
    (void)davit_fail(scope, "cannot serve the inspector on port %u: %s", port, strerror(errno));
    free(server);
    return status;
}

void server_close(struct server *server) {
    if (!server) return;
    MHD_stop_daemon(server->daemon);
    free(server);
}

const char *server_address(const struct server *server) {
    return server->address;
}

int server_descriptor(const struct server *server) {
    return MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

static bool has_more(const struct server *server) {
    MHD_UNSIGNED_LONG_LONG milliseconds;
    return MHD_get_timeout(server->daemon, &milliseconds) && !milliseconds;
}

void server_poll(struct server *server) {
    const double start = clock_seconds();
    do {
        MHD_run(server->daemon);
    } while (has_more(server) && clock_seconds() - start < POLL_SECONDS);
}

#else

davit_status server_open(davit_scope scope, uint16_t port, server_answer answer, void *user,
                         struct server **result) {
    (void)port, (void)answer, (void)user;
    *result = NULL;
    (void)davit_fail(scope, "this davit has no inspector; build it with the package "
                            "libmicrohttpd-dev installed");
    return DAVIT_ABSENT;
}

void server_close(struct server *server) {
    (void)server;
}

const char *server_address(const struct server *server) {
    (void)server;
    return NULL;
}

int server_descriptor(const struct server *server) {
    (void)server;
    return -1;
}

void server_poll(struct server *server) {
    (void)server;
}

#endif
