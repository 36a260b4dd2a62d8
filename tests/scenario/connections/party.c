#include "party.h"

#include <string.h>
#include <unistd.h>

struct party party;

static void furnish(void) {
    file_write("experiences/match.json", json_of("{'features': ['ships']}"));
    file_write("experiences/gala.json", json_of("{'features': ['ships', 'flags']}"));
    file_write("plugins/flags/feature.json", json_of("{'name': 'flags', 'version': '1.0.0'}"));
    file_write(
        "plugins/ships/feature.json",
        json_of(
            "{'name': 'ships', 'version': '1.0.0', 'saveable': true,"
            " 'components': {'Hull': {'points': {'type': 'i32', 'replicated': true}}},"
            " 'classes': {'Ship': {'replicated': true, 'components': {'Hull': {}}}, 'Buoy': {}},"
            " 'settings': {'gravity': {'type': 'f64', 'default': 10},"
            "              'motto': {'type': 'text', 'default': 'Onward'}},"
            " 'events': {'steer': {'from': 'client', 'fields': {'to': 'vec2'}},"
            "   'vote': {'from': 'client', 'fields': {'choice': 'text', 'for': 'actor'}},"
            "   'cheer': {'from': 'server', 'fields': {'words': 'text', 'for': 'actor'}}}}"));
}

static davit_scope world_make(davit_host *host, const char *name, davit_role role) {
    davit_scope world;
    assert_ok(
        davit_world_create(host, DAVIT_DESC(davit_world_desc, .name = name, .role = role), &world));
    return world;
}

void party_start(void) {
    furnish();
    fixture_open(&fx, &(davit_host_desc){.stock_path = temp_folder()});
    party.server = world_make(fx.host, "server", DAVIT_SERVER);
    party.flags = DAVIT_CONNECTION_ALL;
    party_switch("match");
}

void party_switch(const char *experience) {
    assert_ok(davit_experience_switch(party.server, experience));
    assert_ok(davit_host_settle(fx.host, FRAME_DT));
}

static void note_ending(void *user, davit_status status, const char *cause) {
    struct guest *guest = user;
    guest->at_client = (davit_entry){0};
    guest->ending = status;
    (void)snprintf(guest->cause, sizeof guest->cause, "%s", status ? cause : "");
}

static void poll_socket(davit_net *net, struct guest *guest) {
#ifdef HAVE_NET
    const davit_status status = net ? davit_net_poll(net) : DAVIT_OK;
    if (!guest) assert_ok(status);
    if (guest && status) note_ending(guest, status, davit_error(guest->world));
#else
    (void)net, (void)guest;
#endif
}

void party_run(int frames) {
    for (int frame = 0; frame < frames; frame++) {
        poll_socket(party.net, NULL);
        frames_run(1);
        poll_socket(party.net, NULL);
        for (struct guest *guest = party.guests; guest < party.guests + party.count; guest++) {
            if (!guest->fixture.host) continue;
            poll_socket(guest->net, guest);
            assert_ok(davit_host_tick(guest->fixture.host, FRAME_DT));
            poll_socket(guest->net, guest);
        }
        if (party.net) usleep(500);
    }
}

void party_settle(void) {
    party_run(party.net ? 24 : 6);
}

static davit_status give_ship(davit_scope player, uint64_t connection, void *user) {
    (void)user;
    davit_spawn_desc desc = {0};
    assert_that(connection < LENGTH(party.ships));
    DAVIT_TRY(davit_class_find(player, "Ship", &desc.of));
    DAVIT_TRY(davit_actor_spawn(player, desc, &party.ships[connection]));
    return davit_connection_control(player, connection, party.ships[connection], NULL);
}

davit_entry party_give_ships(void) {
    davit_entry entry;
    assert_ok(davit_connection_on_join(party.server, give_ship, NULL, &entry));
    return entry;
}

static void record_event(davit_scope scope, const davit_event *event, void *user) {
    (void)user;
    davit_world_info world;
    assert_ok(davit_world_describe(scope, &world));
    const char *text =
        davit_values_text(event->payload, "words", davit_values_text(event->payload, "choice", ""));
    const davit_value *sender = davit_values_find(event->payload, DAVIT_SENDER);
    if (sender)
        record("%s(%d)%s", event->text, (int)sender->as.u64, text);
    else
        record("%s:%s%s", world.name, event->text, text);
}

void hear(davit_scope world, davit_actor actor, const char *event) {
    assert_ok(davit_event_subscribe(world, actor, event, record_event, NULL, NULL));
}

static const char *name_of(const struct guest *guest) {
    return text_of("%c", 'a' + (int)(guest - party.guests));
}

struct guest *guest_make(enum line line) {
    assert_that(party.count < LENGTH(party.guests));
    struct guest *guest = &party.guests[party.count++];
    guest->line = line;
    if (line != LINE_LOOPBACK)
        fixture_open(&guest->fixture,
                     &(davit_host_desc){.stock_path = temp_folder(),
                                        .feature_paths = DAVIT_NAMES(folder_make(name_of(guest)))});
    guest->world = world_make(line == LINE_LOOPBACK ? fx.host : guest->fixture.host, name_of(guest),
                              DAVIT_CLIENT);
    test_error_scope = fx.game;
    return guest;
}

void guest_write_feature(const struct guest *guest, const char *feature, const char *members) {
    file_write(text_of("%s/%s/feature.json", name_of(guest), feature),
               json_of(text_of("{'name': '%s', %s}", feature, members)));
}

static bool send_down(void *user, const void *packet, size_t size) {
    struct guest *guest = user;
    guest->packets++;
    return guest->at_client.id && davit_client_receive(guest->world, packet, size) == DAVIT_OK;
}

static bool send_up(void *user, const void *packet, size_t size) {
    const struct guest *guest = user;
    return fx.host &&
           davit_server_receive(party.server, guest->at_server, packet, size) == DAVIT_OK;
}

static void count_ending(void *user, davit_status status, const char *cause) {
    assert_that(!status == !cause);
    ((struct guest *)user)->endings_at_server++;
}

static void connect_by_udp(struct guest *guest) {
#ifdef HAVE_NET
    if (!party.net)
        assert_ok(davit_net_listen(party.server, DAVIT_DESC(davit_net_desc, .flags = party.flags),
                                   &party.net));
    assert_ok(davit_net_connect(
        guest->world,
        DAVIT_DESC(davit_net_desc, .port = davit_net_port(party.net), .flags = party.flags),
        &guest->net));
#else
    (void)guest;
#endif
}

void guest_connect(struct guest *guest) {
    guest->ending = DAVIT_OK;
    if (guest->line == LINE_UDP) {
        connect_by_udp(guest);
    } else if (guest->line == LINE_LOOPBACK) {
        assert_ok(davit_loopback_connect(party.server, guest->world,
                                         DAVIT_DESC(davit_loopback_desc, .flags = party.flags),
                                         &guest->at_server));
    } else {
        assert_ok(
            davit_client_connect(guest->world,
                                 DAVIT_DESC(davit_connection_desc, .send = send_up, .user = guest,
                                            .flags = party.flags, .ended = note_ending),
                                 &guest->at_client));
        assert_ok(
            davit_server_connect(party.server,
                                 DAVIT_DESC(davit_connection_desc, .send = send_down, .user = guest,
                                            .flags = party.flags, .ended = count_ending),
                                 &guest->at_server));
    }
}

struct guest *guest_join(enum line line) {
    struct guest *guest = guest_make(line);
    guest_connect(guest);
    PARTY_AWAIT(guest->ending || davit_client_has_joined(guest->world));
    ck_assert_msg(!guest->ending, "%s", guest->cause);
    party_settle();
    return guest;
}

void guest_leave(struct guest *guest) {
#ifdef HAVE_NET
    assert_ok(davit_net_close(guest->net));
    guest->net = NULL;
#endif
    assert_ok(davit_client_disconnect(guest->world));
    if (guest->line == LINE_OWN) assert_ok(davit_server_disconnect(party.server, guest->at_server));
    party_settle();
}

davit_status transmit(davit_scope scope, uint64_t connection, davit_actor actor, const char *event,
                      const davit_value *payload) {
    test_error_scope = scope;
    return davit_event_transmit(scope, connection, actor, davit_name_intern(scope, event), payload);
}

size_t ship_count(davit_scope world) {
    davit_query_desc query = {0};
    size_t count = 0;
    if (davit_class_find(world, "Ship", &query.of) == DAVIT_OK)
        assert_ok(davit_actor_query(world, query, NULL, 0, &count));
    return count;
}

int32_t *points_of(davit_scope world, davit_actor ship) {
    davit_type hull;
    assert_ok(davit_type_find(world, "Hull", sizeof(int32_t), &hull));
    int32_t *points = davit_component_get(world, ship, hull);
    assert_that(points);
    return points;
}

bool is_active(davit_scope world, const char *feature) {
    davit_feature_info info = {0};
    return davit_feature_describe(world, feature, &info) == DAVIT_OK &&
           info.state == DAVIT_FEATURE_ACTIVE;
}
