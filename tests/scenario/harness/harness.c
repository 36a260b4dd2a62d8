#include "harness.h"

#include "base/hash.h"

static _Atomic uint64_t now = 1;

static uint64_t clock_read(void *user) {
    (void)user;
    return now;
}

void clock_advance(double seconds) {
    now += (uint64_t)(seconds * 1e9);
}

static void yard_write(void) {
    manifest_write("yard",
                   "'components': {'Fuel': {'litres': {'type': 'i32', 'default': 10}}},"
                   "'classes': {'Cart': {'components': {'Fuel': {}}}, 'Crate': {},"
                   "  'Truck': {'extends': 'Cart', 'components': {'Fuel': {'litres': 80}}}}");
    manifest_write(
        "armour",
        "'requires': ['yard'],"
        "'components': {'Plating': {'thickness': {'type': 'f32', 'default': 2}}},"
        "'actions': [{'type': 'add_components', 'class': 'Cart', 'components': {'Plating': {}}},"
        "  {'type': 'add_components', 'class': 'Truck',"
        "   'components': {'Plating': {'thickness': 5}}}]");
    manifest_write("lamps", "'requires': ['yard'],"
                            "'components': {'Lamp': {'lit': {'type': 'bool', 'default': true}}},"
                            "'actions': [{'type': 'add_components', 'class': 'Cart',"
                            "  'components': {'Lamp': {}}, 'when': ['crewed']}]");
}

void harness_open(davit_host_desc desc) {
    yard_write();
    desc.stock_path = temp_folder();
    desc.temp_path = folder_make("copies");
    desc.clock = clock_read;
    fixture_open(&fx, &desc);
    points_install(fx.game);
}

void harness_start(void) {
    harness_open((davit_host_desc){0});
}

davit_scope world_add(const char *name, davit_role role) {
    davit_scope world;
    assert_ok(davit_world_create(fx.host, DAVIT_DESC(davit_world_desc, .name = name, .role = role),
                                 &world));
    return world;
}

void manifest_write(const char *feature, const char *members) {
    const char *text = text_of("{'name': '%s'%s%s}", feature, *members ? ", " : "", members);
    file_write(text_of("plugins/%s/feature.json", feature), json_of(text));
}

void plugin_write(const char *feature, const char *library, const char *members) {
    manifest_write(feature, text_of("'library': '%s'%s%s", feature, *members ? ", " : "", members));
    library_write(feature, library);
}

void puppet_write(const char *feature, const char *members) {
    plugin_write(feature, "puppet", members);
}

const char *library_path(const char *feature) {
    return temp_path(text_of("plugins/%s/%s.so", feature, feature));
}

void library_write(const char *feature, const char *library) {
    file_copy(text_of("%s/change/%s/%s.so", DAVIT_TEST_BUILT, library, library),
              library_path(feature));
}

void experience_write(const char *name, const char *members) {
    file_write(text_of("experiences/%s.json", name), json_of(text_of("{%s}", members)));
}

davit_status settle(void) {
    return davit_host_settle(fx.host, FRAME_DT);
}

davit_status switch_in(davit_scope world, const char *experience) {
    DAVIT_TRY(davit_experience_switch(world, experience));
    return settle();
}

davit_status switch_to(const char *experience) {
    return switch_in(fx.world, experience);
}

davit_status activate(const char *feature) {
    return feature_start(fx.world, feature);
}

davit_status deactivate(const char *feature) {
    return feature_stop(fx.world, feature);
}

davit_status reload(const char *feature) {
    DAVIT_TRY(davit_feature_reload(fx.game, feature));
    return settle();
}

davit_actor spawn(const char *class_name) {
    return spawn_in(fx.world, class_name);
}

void value_set(davit_actor actor, const char *field, double value) {
    davit_field found;
    assert_ok(davit_field_find(fx.world, field, &found));
    bool is_bool = field_in(fx.world, actor, field).kind == DAVIT_KIND_BOOL;
    assert_ok(
        davit_field_set(fx.world, actor, found,
                        is_bool ? davit_value_bool(NULL, value) : davit_value_f64(NULL, value)));
}

void tick_record(const davit_batch *batch) {
    record("%s", (const char *)batch->user);
}

static uint64_t generator;

void random_seed(uint64_t seed) {
    generator = seed;
}

int random_below(int limit) {
    return (int)(random_next(&generator) % (uint64_t)limit);
}

const char *random_items(const char *const *items, int count, int most) {
    const char *text = "";
    for (int left = random_below(most + 1); left > 0; left--)
        text = text_of("%s%s,", text, items[random_below(count)]);
    return text;
}
