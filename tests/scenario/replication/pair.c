#include "pair.h"

#include <string.h>

struct fixture far;
davit_scope server, client;
struct wire wire;

struct shield {
    int32_t charge;
};

static void record_shield(const davit_lifecycle *event) {
    davit_world_info world;
    assert_ok(davit_world_describe(event->scope, &world));
    if (world.role == DAVIT_CLIENT)
        record("Shield=%d", ((struct shield *)event->component)->charge);
}

static davit_status define_shield(davit_scope feature) {
    return DAVIT_COMPONENT(feature, struct shield, .name = "Shield",
                           .flags = DAVIT_COMPONENT_REPLICATED, .begin_play = record_shield,
                           DAVIT_FIELDS(DAVIT_I32(struct shield, charge, 0)));
}

static void add_feature(davit_host *host, const char *manifest, const davit_plugin *plugin) {
    assert_ok(davit_host_add_feature(host, json_of(manifest), plugin));
}

void host_furnish(struct fixture *fixture) {
    static const davit_plugin shield = {DAVIT_PLUGIN_HEADER, .on_register = define_shield};
    file_write("experiences/geared.json", json_of("{'features':['gear','shield']}"));
    file_write("experiences/herded.json", json_of("{'features':['herd','shield']}"));
    file_write("experiences/broken.json", json_of("{'features':['herd','private']}"));
    assert_ok(traced_define(fixture->game));
    add_feature(fixture->host,
                "{'name':'gear','components':{'Gear':{"
                "'flag':{'type':'bool','replicated':true},'count':{'type':'i32','replicated':true},"
                "'big':{'type':'u64','replicated':true},'near':{'type':'f32','replicated':true},"
                "'exact':{'type':'f64','replicated':true},'flat':{'type':'vec2','replicated':true},"
                "'solid':{'type':'vec3','replicated':true}}},"
                "'actions':[{'type':'add_components','class':'Shared','components':{'Gear':{}}}]}",
                NULL);
    add_feature(fixture->host,
                "{'name':'shield','actions':[{'type':'add_components','class':'Shared',"
                "'components':{'Shield':{}},'when':['armed']}]}",
                &shield);
    add_feature(fixture->host, "{'name':'herd','classes':{'Sheep':{'extends':'Shared'}}}", NULL);
    if (fixture == &fx) add_feature(fixture->host, "{'name':'private'}", NULL);
}

davit_scope world_add(davit_host *host, const char *name, davit_role role) {
    davit_scope world;
    assert_ok(
        davit_world_create(host, DAVIT_DESC(davit_world_desc, .name = name, .role = role), &world));
    return world;
}

static bool carry(void *user, const void *packet, size_t size) {
    (void)user;
    if (wire.refuses) return false;
    assert_that(size <= sizeof wire.bytes);
    memcpy(wire.bytes, packet, size);
    wire.size = size;
    wire.packets++;
    if (wire.holds) return true;
    davit_status status = davit_client_receive(client, packet, size);
    assert_that(status == DAVIT_OK || (status == DAVIT_NO_MEMORY && far.refusals));
    return status == DAVIT_OK;
}

void wire_connect(void) {
    assert_ok(davit_server_connect(server, DAVIT_DESC(davit_connection_desc, .send = carry),
                                   &wire.connection));
}

/* The far host gets other names and handles first, so that nothing agrees by chance. */
void pair_start(void) {
    davit_host_desc desc = {.stock_path = temp_folder()};
    fixture_open(&far, &desc);
    davit_name_intern(far.game, "unrelated");
    davit_world_anchor(far.world);
    fixture_open(&fx, &desc);
    host_furnish(&far);
    host_furnish(&fx);
    server = world_add(fx.host, "server", DAVIT_SERVER);
    client = world_add(far.host, "client", DAVIT_CLIENT);
    wire_connect();
    pair_run(1);
}

void pair_run(int frames) {
    for (int i = 0; i < frames; i++) {
        frames_run(1);
        if (far.host) assert_ok(davit_host_tick(far.host, FRAME_DT));
    }
}

static davit_host *host_with(davit_scope world) {
    return world.table == fx.game.table ? fx.host : far.host;
}

void activate(davit_scope world, const char *feature) {
    assert_ok(davit_feature_activate(world, feature));
    assert_ok(davit_host_settle(host_with(world), FRAME_DT));
}

void switch_to(davit_scope world, const char *experience) {
    assert_ok(davit_experience_switch(world, experience));
    assert_ok(davit_host_settle(host_with(world), FRAME_DT));
}

const char *experience_of(davit_scope world) {
    davit_experience_info info;
    assert_ok(davit_experience_describe(world, &info));
    return info.name ? info.name : "";
}

davit_actor spawn(const char *class_name, const char *label, davit_actor owner) {
    davit_spawn_desc desc = {.owner = owner,
                             .components = DAVIT_VALUES(davit_value_list(
                                 "Trace", DAVIT_VALUES(davit_value_text("label", label))))};
    davit_actor actor;
    assert_ok(davit_class_find(server, class_name, &desc.of));
    assert_ok(davit_actor_spawn(server, desc, &actor));
    return actor;
}

davit_actor shared(const char *label) {
    return spawn("Shared", label, DAVIT_NO_ACTOR);
}

davit_actor mirror_of(davit_actor original) {
    davit_actor mirror = davit_client_mirror(client, original);
    assert_that(mirror.id);
    return mirror;
}

size_t count_of(davit_scope world, const char *class_name) {
    davit_query_desc query = {0};
    size_t count;
    assert_ok(davit_class_find(world, class_name, &query.of));
    assert_ok(davit_actor_query(world, query, NULL, 0, &count));
    return count;
}

void field_put(davit_scope world, davit_actor actor, const char *path, davit_value value) {
    davit_field field;
    assert_ok(davit_field_find(world, path, &field));
    assert_ok(davit_field_set(world, actor, field, value));
}

davit_value field_take(davit_scope world, davit_actor actor, const char *path) {
    davit_field field;
    davit_value value;
    assert_ok(davit_field_find(world, path, &field));
    assert_ok(davit_field_get(world, actor, field, &value));
    return value;
}
