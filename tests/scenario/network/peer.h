/* Real davit programs that play together on the loopback, and answer on their consoles. */
#ifndef TESTS_NETWORK_PEER_H
#define TESTS_NETWORK_PEER_H

#include "../cli/dialogue.h"

#include <sys/types.h>

struct peer {
    pid_t process; /* 0 once it has ended */
    FILE *input, *output;
    const char *log_path;
};

/* `arguments` are those of `davit run --json`. It is killed if the test ends first. */
struct peer *peer_start(const char *const *arguments);
/* Each waits until it listens, or has joined. */
struct peer *server_start(const char *experience, int *port);
struct peer *client_start(int port);

/* Gives the reply, which may be a failure. */
DAVIT_PRINTF(2, 3) const cJSON *peer_try(const struct peer *peer, const char *format, ...);
/* The line must succeed. */
const cJSON *peer_ask(const struct peer *peer, const char *line);
const char *peer_log(const struct peer *peer);

/* Each gives its exit status. */
int peer_finish(struct peer *peer);
int peer_quit(struct peer *peer);
void peer_kill(struct peer *peer);

/* The test's own time-out ends a wait that is in vain. */
#define AWAIT(condition)                                                                           \
    while (!(condition)) nap()
void nap(void);

/* Passes datagrams between one client and a server, until the test ends. It drops a tenth of them,
 * and holds each of the rest for 100 ms. It gives its own port. */
int relay_start(int server_port);
int relay_dropped(void);

#endif
