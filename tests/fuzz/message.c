/* Hands a server a run of packets from a client, each with a byte in front for its size. A real
 * client records the seed as the target starts. */
#include "sandbox.h"

#include <davit/replication.h>

#include <stdlib.h>
#include <string.h>

static bool drop_packet(void *user, const void *packet, size_t size) {
    (void)user, (void)packet, (void)size;
    return true;
}

static void check_drive(davit_scope scope, const davit_event *event, void *user) {
    (void)scope, (void)user;
    const davit_value *sender = davit_values_find(event->payload, DAVIT_SENDER);
    const davit_value *gear = davit_values_find(event->payload, "gear");
    require(sender && sender->as.u64 == 1 && gear && gear->kind == DAVIT_KIND_I32);
}

static davit_status give_cart(davit_scope player, uint64_t connection, void *cart) {
    davit_spawn_desc desc = {0};
    require(!davit_class_find(player, "Cart", &desc.of) && !davit_actor_spawn(player, desc, cart));
    require(!davit_event_subscribe(player, *(davit_actor *)cart, "drive", check_drive, NULL, NULL));
    require(!davit_event_subscribe(player, DAVIT_NO_ACTOR, "drive", check_drive, NULL, NULL));
    return davit_connection_control(player, connection, *(davit_actor *)cart, NULL);
}

struct game {
    davit_host *host;
    davit_scope server;
    davit_entry connection;
    davit_actor cart;
};

static void game_open(struct game *game, const davit_connection_desc *desc) {
    require(!davit_host_create(sandbox_host_desc(), &game->host));
    require(!davit_world_create(game->host, DAVIT_DESC(davit_world_desc, .role = DAVIT_SERVER),
                                &game->server));
    require(!davit_feature_activate(game->server, "yard") && !davit_host_settle(game->host, 0));
    require(!davit_connection_on_join(game->server, give_cart, &game->cart, NULL));
    require(!davit_server_connect(game->server, desc, &game->connection));
}

struct recording {
    struct game game;
    davit_scope client;
    FILE *file;
};

static bool send_down(void *user, const void *packet, size_t size) {
    return !davit_client_receive(((struct recording *)user)->client, packet, size);
}

static bool send_up(void *user, const void *packet, size_t size) {
    const struct recording *recording = user;
    require(size <= UINT8_MAX && fputc((int)size, recording->file) != EOF);
    require(fwrite(packet, 1, size, recording->file) == size);
    return !davit_server_receive(recording->game.server, recording->game.connection, packet, size);
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    struct recording it = {.file = fopen(FUZZ_CORPUS "/session", "w")};
    davit_host *host;
    require(it.file && !davit_host_create(sandbox_host_desc(), &host));
    require(
        !davit_world_create(host, DAVIT_DESC(davit_world_desc, .role = DAVIT_CLIENT), &it.client));
    require(!davit_client_connect(
        it.client, DAVIT_DESC(davit_connection_desc, .send = send_up, .user = &it), NULL));
    game_open(&it.game, DAVIT_DESC(davit_connection_desc, .send = send_down, .user = &it,
                                   .flags = DAVIT_CONNECTION_PLAYS | DAVIT_CONNECTION_FEATURES));
    while (!davit_client_mirror(it.client, it.game.cart).id)
        require(!davit_host_tick(it.game.host, 0.1) && !davit_host_tick(host, 0.1));

    const davit_actor cart = davit_client_mirror(it.client, it.game.cart);
    const davit_name drive = davit_name_intern(it.client, "drive");
    const davit_value *stop =
        DAVIT_VALUES(davit_value_text("sign", "Halt"), davit_value_actor("for", cart));
    const davit_value *payload =
        DAVIT_VALUES(davit_value_text("team", "red"), davit_value_actor("tow", cart),
                     davit_value_list("stops", DAVIT_VALUES(davit_value_list(NULL, stop))));
    require(!davit_event_transmit(it.client, 0, cart, drive, payload));
    require(!davit_event_transmit(it.client, 0, DAVIT_NO_ACTOR, drive, NULL));
    require(!davit_host_tick(host, 0.1) && !davit_host_destroy(it.game.host));
    require(!davit_host_destroy(host) && fclose(it.file) == 0);
    return 0;
}

void fuzz_one(const uint8_t *data, size_t size) {
    struct game game;
    game_open(&game, DAVIT_DESC(davit_connection_desc, .send = drop_packet,
                                .flags = DAVIT_CONNECTION_PLAYS));
    require(!davit_host_tick(game.host, 0.1));
    davit_status status = DAVIT_OK;
    for (size_t at = 0; at < size && !status;) {
        const size_t stated = data[at++], length = stated < size - at ? stated : size - at;
        uint8_t *packet = malloc(length ? length : 1);
        require(packet);
        status = davit_server_receive(game.server, game.connection,
                                      memcpy(packet, data + at, length), length);
        free(packet);
        at += length;
        require(!davit_host_tick(game.host, 0.1));
        require(!davit_server_number(game.server, game.connection) == (status != DAVIT_OK));
    }
    require(!davit_host_destroy(game.host));
}
