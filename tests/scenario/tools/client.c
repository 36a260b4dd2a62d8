#include "client.h"

#include <errno.h>
#include <netinet/in.h>
#include <string.h>
#include <unistd.h>

unsigned port;
char token[64];

void served_start(void) {
    const char *address;
    tooled_start();
    assert_ok(davit_tools_inspect(tools, 0, &address));
    ck_assert_int_eq(sscanf(address, "http://127.0.0.1:%u/#token=%63[0-9a-f]", &port, token), 2);
}

int client_connect(void) {
    const struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int made = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert_int_eq(connect(made, (const struct sockaddr *)&address, sizeof address), 0);
    return made;
}

/* It may lack memory in the test of that. */
static void let_it_serve(void) {
    davit_status status = davit_tools_poll(tools);
    assert_that(status == DAVIT_OK || status == DAVIT_NO_MEMORY);
}

void client_send(int socket, const char *bytes, size_t size) {
    while (size) {
        ssize_t sent = send(socket, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent < 0 && errno != EAGAIN) return;
        if (sent > 0) bytes += sent, size -= sent;
        if (size) let_it_serve();
    }
}

const char *client_read(int socket) {
    static char response[1 << 18];
    size_t size = 0;
    for (ssize_t got;
         (got = recv(socket, response + size, sizeof response - 1 - size, MSG_DONTWAIT)) > 0 ||
         (got && errno == EAGAIN);) {
        if (got > 0) size += got;
        if (got < 0) let_it_serve();
    }
    close(socket);
    response[size] = '\0';
    return response;
}

const char *request(const char *method_and_path, const char *headers, const char *body) {
    const char *text =
        text_of("%s HTTP/1.1\r\n%sConnection: close\r\nContent-Length: %zu\r\n\r\n%s",
                method_and_path, headers, strlen(body), body);
    int socket = client_connect();
    client_send(socket, text, strlen(text));
    return client_read(socket);
}

const char *good_headers(void) {
    return text_of("Host: 127.0.0.1:%u\r\nAuthorization: Bearer %s\r\n", port, token);
}

const char *post(const char *path, const char *body) {
    return request(text_of("POST %s", path), good_headers(), body);
}

const char *body_of(const char *response) {
    assert_contains(response, "\r\n\r\n");
    return strstr(response, "\r\n\r\n") + 4;
}
