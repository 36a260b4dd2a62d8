/* A client of the inspector, in the same process. The tools are polled whenever it has to wait. */
#ifndef TESTS_CLIENT_H
#define TESTS_CLIENT_H

#include "tooled.h"

#define SERVED_TEST(name) TEST_DEFINE(name, 1, served_start)
#define SERVED_TEST_EACH(name, count) TEST_DEFINE(name, count, served_start)
void served_start(void);

extern unsigned port;
extern char token[64];

int client_connect(void);
/* It stops if the server closes the connection. */
void client_send(int socket, const char *bytes, size_t size);
/* All that comes until the server closes the connection. It closes the socket too. */
const char *client_read(int socket);

/* `headers` ends each of its lines. These give the whole response. */
const char *request(const char *method_and_path, const char *headers, const char *body);
/* The headers of a request that is in order. */
const char *good_headers(void);
const char *post(const char *path, const char *body);

const char *body_of(const char *response);
#define assert_http(response, status) assert_contains(response, "HTTP/1.1 " #status " ")

#endif
