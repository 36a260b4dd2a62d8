#include "peer.h"

#include <arpa/inet.h>
#include <poll.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

enum { DELAY_MILLISECONDS = 100, MOST_HELD = 1024, DATAGRAM_SIZE = 2048 };

struct datagram {
    int64_t due;
    bool is_for_server;
    ssize_t size;
    char bytes[DATAGRAM_SIZE];
};

static struct {
    pthread_t thread;
    int socket;
    struct sockaddr_in server, client;
    struct datagram held[MOST_HELD];
    size_t first, end;
    unsigned random;
    atomic_int dropped;
    atomic_bool is_over;
} relay;

static int64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void take(void) {
    struct datagram *datagram = &relay.held[relay.end % MOST_HELD];
    struct sockaddr_in from = {0};
    socklen_t length = sizeof from;
    datagram->size = recvfrom(relay.socket, datagram->bytes, DATAGRAM_SIZE, 0,
                              (struct sockaddr *)&from, &length);
    datagram->due = milliseconds() + DELAY_MILLISECONDS;
    datagram->is_for_server = from.sin_port != relay.server.sin_port;
    if (datagram->size < 0) return;
    if (datagram->is_for_server) relay.client = from;
    relay.random = relay.random * 1103515245 + 12345;
    if ((relay.random >> 16) % 10 == 0 || relay.end + 1 - relay.first == MOST_HELD)
        relay.dropped++;
    else
        relay.end++;
}

static void *run(void *unused) {
    while (!relay.is_over) {
        if (poll(&(struct pollfd){relay.socket, POLLIN, 0}, 1, 4) > 0) take();
        for (; relay.first < relay.end; relay.first++) {
            const struct datagram *datagram = &relay.held[relay.first % MOST_HELD];
            const struct sockaddr_in *to = datagram->is_for_server ? &relay.server : &relay.client;
            if (datagram->due > milliseconds()) break;
            sendto(relay.socket, datagram->bytes, (size_t)datagram->size, 0,
                   (const struct sockaddr *)to, sizeof *to);
        }
    }
    return unused;
}

static void stop(void *unused) {
    (void)unused;
    relay.is_over = true;
    pthread_join(relay.thread, NULL);
    close(relay.socket);
}

int relay_start(int server_port) {
    struct sockaddr_in own = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof own;
    relay.server = own;
    relay.server.sin_port = htons((uint16_t)server_port);
    relay.socket = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    assert_that(relay.socket >= 0 && !bind(relay.socket, (struct sockaddr *)&own, length));
    assert_that(!getsockname(relay.socket, (struct sockaddr *)&own, &length));
    assert_that(!pthread_create(&relay.thread, NULL, run, NULL));
    test_defer(stop, NULL);
    return ntohs(own.sin_port);
}

int relay_dropped(void) {
    return relay.dropped;
}
