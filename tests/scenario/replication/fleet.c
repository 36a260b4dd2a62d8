#include "fleet.h"

int server_edition, client_edition;
void (*fleet_changed)(const davit_lifecycle *event);

enum { SENT = DAVIT_FIELD_REPLICATED };

static void changed(const davit_lifecycle *event) {
    davit_world_info world;
    assert_ok(davit_world_describe(event->scope, &world));
    if (fleet_changed && world.role == DAVIT_CLIENT) fleet_changed(event);
}

static davit_field_desc hull_field(const char *name, int place, uint32_t flags) {
    davit_field_desc field = DAVIT_I32(struct hull, parts[0], 0, .flags = flags);
    field.name = name;
    field.offset = place * sizeof(int32_t);
    return field;
}

static davit_status define_fleet(davit_scope feature, int edition) {
    int odd = edition % 2;
    DAVIT_TRY(DAVIT_COMPONENT(feature, struct hull, .name = "Hull", .changed = changed,
                              DAVIT_FIELDS(hull_field("a", odd, SENT), hull_field("b", !odd, SENT),
                                           hull_field("c", 2, SENT),
                                           hull_field("d", 3, odd ? 0 : SENT))));
    return DAVIT_COMPONENT(feature, struct cabin, .name = "Cabin", .changed = changed,
                           DAVIT_FIELDS(DAVIT_BOOL(struct cabin, is_open, 0, .flags = SENT),
                                        DAVIT_I32(struct cabin, secret, 0),
                                        DAVIT_VEC3(struct cabin, at, 0, 0, 0, .flags = SENT),
                                        DAVIT_ACTOR(struct cabin, escort, SENT),
                                        DAVIT_TEXT(struct cabin, motto, "Onward", .flags = SENT),
                                        DAVIT_LIST_FIELD(struct cabin, crew, .flags = SENT,
                                                         DAVIT_OF(DAVIT_KIND_ACTOR))));
}

static davit_status define_for_server(davit_scope feature) {
    return define_fleet(feature, server_edition);
}

static davit_status define_for_client(davit_scope feature) {
    return define_fleet(feature, client_edition);
}

static davit_status define_fittings(davit_scope feature) {
    DAVIT_TRY(DAVIT_COMPONENT(feature, struct turret, .name = "Turret", .changed = changed,
                              .flags = DAVIT_COMPONENT_REROOTS,
                              DAVIT_FIELDS(DAVIT_ACTOR(struct turret, target, SENT))));
    return DAVIT_COMPONENT(feature, struct ballast, .name = "Ballast", .changed = changed,
                           DAVIT_FIELDS(DAVIT_I32(struct ballast, tons, 0, .flags = SENT)));
}

static void furnish(davit_host *host, davit_scope world, const davit_plugin *fleet) {
    static const davit_plugin fittings = {DAVIT_PLUGIN_HEADER, .on_register = define_fittings};
    assert_ok(davit_host_add_feature(
        host,
        json_of("{'name':'fleet','classes':{'Buoy':{},"
                "'Ship':{'replicated':true,'components':{'Hull':{},'Cabin':{}}}}}"),
        fleet));
    assert_ok(davit_host_add_feature(
        host,
        json_of("{'name':'rafts','requires':['fleet'],"
                "'classes':{'Raft':{'replicated':true,'components':{'Hull':{}}}}}"),
        NULL));
    assert_ok(davit_host_add_feature(
        host,
        json_of("{'name':'fittings','requires':['fleet'],'actions':["
                "{'type':'add_components','class':'Ship','components':{'Turret':{}},"
                "'when':['armed']},"
                "{'type':'add_components','class':'Ship','components':{'Ballast':{}},"
                "'when':['heavy']}]}"),
        &fittings));
    for (const char *const *name = DAVIT_NAMES("fleet", "rafts", "fittings"); *name; name++)
        activate(world, *name);
}

void fleet_start(void) {
    static const davit_plugin serving = {DAVIT_PLUGIN_HEADER, .on_register = define_for_server};
    static const davit_plugin following = {DAVIT_PLUGIN_HEADER, .on_register = define_for_client};
    pair_start();
    furnish(fx.host, server, &serving);
    furnish(far.host, client, &following);
}

void *part_of(davit_scope world, davit_actor actor, const char *type) {
    davit_type found;
    return davit_type_find(world, type, 0, &found) ? NULL
                                                   : davit_component_get(world, actor, found);
}
