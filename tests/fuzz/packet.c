/* Hands a client world a run of packets. A real server records the seeds as the target starts. */
#include "sandbox.h"

#include <davit/replication.h>

#include <stdlib.h>
#include <string.h>

/* Where a packet gives its own size, as a little-endian u32. */
enum { SIZE_OFFSET = 3, HEADER_SIZE = SIZE_OFFSET + 4, PACKET_LIMIT = 16 };

static davit_host *host_with(davit_role role, davit_scope *world) {
    davit_host *host = NULL;
    require(!davit_host_create(sandbox_host_desc(), &host));
    require(!davit_world_create(host, DAVIT_DESC(davit_world_desc, .role = role), world));
    return host;
}

static bool record_packet(void *file, const void *packet, size_t size) {
    return fwrite(packet, 1, size, file) == size;
}

static bool drop_packet(void *user, const void *packet, size_t size) {
    (void)user, (void)packet, (void)size;
    return true;
}

static bool sees_none(davit_scope scope, uint64_t connection, davit_actor actor, void *user) {
    (void)scope, (void)connection, (void)actor, (void)user;
    return false;
}

static void play(davit_host *host, davit_scope server, const char *experience) {
    davit_class cart;
    davit_field litres, load;
    davit_actor actor;
    require(!davit_experience_switch(server, experience) && !davit_host_settle(host, 0));
    require(!davit_class_find(server, "Cart", &cart));
    require(!davit_field_find(server, "Fuel.litres", &litres));
    require(!davit_field_find(server, "Body.load", &load));
    require(!davit_actor_spawn(server, (davit_spawn_desc){.of = cart}, &actor));
    require(!davit_host_tick(host, 0.1));
    require(!davit_fact_state(server, actor, "crewed", NULL));
    require(!davit_field_set(server, actor, litres, davit_value_i32(NULL, 3)));
    davit_value parcel = davit_value_list(NULL, DAVIT_VALUES(davit_value_actor("for", actor)));
    require(!davit_field_set(server, actor, load, davit_value_list(NULL, DAVIT_VALUES(parcel))));
    require(!davit_connection_control(server, 1, actor, NULL));
    require(!davit_setting_set(server, "slope", 3) && !davit_feature_activate(server, "lamps"));
    require(!davit_event_transmit(
        server, 0, actor, davit_name_intern(server, "honk"),
        DAVIT_VALUES(davit_value_text("words", "Mind"), davit_value_actor("at", actor))));
    require(!davit_host_tick(host, 0.1));
    davit_entry filter;
    require(!davit_connection_view(server, "Cart", sees_none, NULL, &filter));
    require(!davit_host_tick(host, 0.1) && !davit_entry_release(server, filter));
    require(!davit_actor_destroy(server, actor) && !davit_host_tick(host, 0.1));
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    FILE *file = fopen(FUZZ_CORPUS "/session", "w");
    require(file);
    davit_scope server;
    davit_host *host = host_with(DAVIT_SERVER, &server);
    require(!davit_server_connect(
        server,
        DAVIT_DESC(davit_connection_desc, .send = record_packet, .user = file,
                   .flags = DAVIT_CONNECTION_PLAYS | DAVIT_CONNECTION_SETTINGS |
                            DAVIT_CONNECTION_FEATURES),
        NULL));
    play(host, server, "day");
    play(host, server, "night");
    require(!davit_host_destroy(host) && fclose(file) == 0);
    return 0;
}

/* Copies the next packet to memory of its exact size. A size that cannot be right is mended, or
 * most mutations would get no further than the header. */
static uint8_t *take_packet(const uint8_t *data, size_t left, size_t *size) {
    *size = 0;
    for (int i = 0; left >= HEADER_SIZE && i < 4; i++)
        *size |= (size_t)data[SIZE_OFFSET + i] << 8 * i;
    if (*size < HEADER_SIZE || *size > left) *size = left;
    uint8_t *packet = malloc(*size);
    require(packet);
    memcpy(packet, data, *size);
    for (int i = 0; left >= HEADER_SIZE && i < 4; i++) packet[SIZE_OFFSET + i] = *size >> 8 * i;
    return packet;
}

void fuzz_one(const uint8_t *data, size_t size) {
    davit_scope client;
    davit_host *host = host_with(DAVIT_CLIENT, &client);
    size_t length = 0;
    const uint64_t flags = size % 2 ? DAVIT_CONNECTION_STRICT : 0;
    require(!davit_client_connect(
        client, DAVIT_DESC(davit_connection_desc, .send = drop_packet, .flags = flags), NULL));
    for (int i = 0; size && i < PACKET_LIMIT; i++, data += length, size -= length) {
        uint8_t *packet = take_packet(data, size, &length);
        davit_status status = davit_client_receive(client, packet, length);
        free(packet);
        require(status == DAVIT_OK || status == DAVIT_BAD_PACKET);
        require(!davit_host_tick(host, 0.1));
    }
    require(!davit_host_tick(host, 0.1) && !davit_client_disconnect(client));
    require(!davit_host_tick(host, 0.1) && !davit_host_destroy(host));
}
