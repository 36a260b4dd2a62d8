/* The --listen and --connect of `davit run`. */
#ifndef DAVIT_TOOLS_CLI_NETWORK_H
#define DAVIT_TOOLS_CLI_NETWORK_H

#include "tools/session.h"

/* Set the two options, either or both of which may be NULL, and zero the rest. */
struct network {
    const char *listen, *connect;

    char address[256]; /* empty for the loopback */
    uint16_t port;
    struct session *session;
    davit_scope world;
    struct davit_net *net; /* or NULL; it ends with the world */
    bool is_lost;          /* the client's connection, which has been logged */
};

/* Gives an exit status. */
int network_check(struct network *network, const struct invocation *call);
/* The role that it needs a world of; standalone if it needs none. */
davit_role network_role(const struct network *network);

/* In the first world of that role. The session's frames poll it from then on. */
davit_status network_open(struct network *network, struct session *session);
void network_poll(struct network *network);
/* Lets a client's last events reach a frame of its server, and hears whether it was dropped. */
void network_linger(struct network *network);
/* Whether it is a client that has yet to join. */
bool network_is_joining(const struct network *network);

#endif
