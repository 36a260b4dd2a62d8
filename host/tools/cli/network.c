#include "tools/cli/network.h"

#include "tools/child.h"
#include "tools/lines.h"

#include <davit/net.h>
#include <string.h>

davit_role network_role(const struct network *network) {
    return network->listen ? DAVIT_SERVER : network->connect ? DAVIT_CLIENT : DAVIT_STANDALONE;
}

static bool read_endpoint(struct network *network, const char *text) {
    const char *colon = strrchr(text, ':');
    const size_t length = colon ? (size_t)(colon - text) : 0;
    uint64_t port;
    if (!text_to_count(colon ? colon + 1 : text, &port) || port > UINT16_MAX || colon == text ||
        length >= sizeof network->address)
        return false;
    memcpy(network->address, text, length);
    network->port = (uint16_t)port;
    return network->listen || (colon && port);
}

int network_check(struct network *network, const struct invocation *call) {
    if (network->listen && network->connect)
        return usage_fail(call, "--listen and --connect do not go together");
    if (network->listen && !read_endpoint(network, network->listen))
        return usage_fail(
            call, "--listen needs [ADDRESS:]PORT, with a port up to %u or 0 for any, not '%s'",
            UINT16_MAX, network->listen);
    if (network->connect && !read_endpoint(network, network->connect))
        return usage_fail(call, "--connect needs HOST:PORT, with a port from 1 to %u, not '%s'",
                          UINT16_MAX, network->connect);
    return EXIT_GOOD;
}

bool network_is_joining(const struct network *network) {
    return network->connect && !network->is_lost && !davit_client_has_joined(network->world);
}

#ifdef DAVIT_HAVE_NET

#define LINGER_SECONDS 0.25

static void tell_loss(struct network *network) {
    network->is_lost = true;
    session_log(network->session, DAVIT_LOG_ERROR, "%s", davit_error(network->world));
}

void network_poll(struct network *network) {
    if (network->net && !network->is_lost && davit_net_poll(network->net) != DAVIT_OK)
        tell_loss(network);
}

/* It first stays for long enough to hear if its last events have got it dropped. A server that
 * closes meanwhile has done nothing to a run that is over. */
void network_linger(struct network *network) {
    if (!network->connect || !network->net || network->is_lost) return;
    const double end = clock_seconds() + LINGER_SECONDS;
    davit_status status;
    while ((status = davit_net_poll(network->net)) == DAVIT_OK) {
        if (clock_seconds() >= end) (void)davit_client_disconnect(network->world);
        descriptor_await(-1, FRAME_SECONDS / 4);
    }
    if (status == DAVIT_REFUSED) tell_loss(network);
}

static void poll_around_frame(void *network) {
    network_poll(network);
}

static void forget_socket(void *network) {
    ((struct network *)network)->net = NULL;
}

static davit_status open_socket(struct network *network) {
    const davit_net_desc *desc =
        DAVIT_DESC(davit_net_desc, .address = *network->address ? network->address : NULL,
                   .port = network->port, .flags = DAVIT_CONNECTION_ALL);
    DAVIT_TRY((network->listen ? davit_net_listen : davit_net_connect)(network->world, desc,
                                                                       &network->net));
    DAVIT_TRY(davit_undo_add(network->world, "network", forget_socket, network, NULL));
    network->session->around_frame = poll_around_frame;
    network->session->around_frame_user = network;
    if (network->listen)
        fprintf(stderr, "listening on %s:%u\n", desc->address ? desc->address : "127.0.0.1",
                davit_net_port(network->net));
    return DAVIT_OK;
}

#else

void network_poll(struct network *network) {
    (void)network;
}

void network_linger(struct network *network) {
    (void)network;
}

static davit_status open_socket(struct network *network) {
    (void)davit_fail(network->world, "this program has no network. Build davit with the package "
                                     "libenet-dev installed");
    return DAVIT_ABSENT;
}

#endif

davit_status network_open(struct network *network, struct session *session) {
    network->session = session;
    return network->world.table ? open_socket(network) : DAVIT_OK;
}
