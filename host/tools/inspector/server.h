/* The inspector's HTTP server: the page's files for anyone on the loopback, and /api/ for those who
 * have the token. It has no thread, and never waits for a client. */
#ifndef DAVIT_TOOLS_INSPECTOR_SERVER_H
#define DAVIT_TOOLS_INSPECTOR_SERVER_H

#include "tools/text.h"

struct server;

/* A POST that has passed the checks. */
struct server_request {
    const char *path;
    const char *world; /* from the query, or NULL */
    const char *body;  /* it has no NUL in it */
};

/* Writes JSON, and gives the HTTP status. It may survive a shortage, as text.h has it. */
typedef unsigned (*server_answer)(void *user, const struct server_request *request, FILE *reply);

/* The cause of a failure is given to davit_fail() with `scope`. */
davit_status server_open(davit_scope scope, uint16_t port, server_answer answer, void *user,
                         struct server **result);
/* NULL is fine. */
void server_close(struct server *server);

/* With the token. */
const char *server_address(const struct server *server);
/* It is readable when polling has something to do. */
int server_descriptor(const struct server *server);
void server_poll(struct server *server);

#endif
