#include "shop.h"

void shop_start(void) {
    fixture_open(&fx, &(davit_host_desc){.stock_path = DAVIT_TEST_STOCK,
                                         .feature_paths = DAVIT_NAMES(folder_make("plugins"))});
    assert_ok(feature_start(fx.world, "tables"));
}

const char *mod_write(const char *name, const char *actions) {
    return file_write(
        text_of("plugins/%s/feature.json", name),
        json_of(text_of("{'name': '%s', 'requires': 'tables', 'actions': [\n%s]}", name, actions)));
}

const char *experience_write(const char *name, const char *actions) {
    return file_write(text_of("experiences/%s.json", name),
                      json_of(text_of("{'features': ['tables'], 'actions': [\n%s]}", actions)));
}

void mod_start(const char *name, const char *actions) {
    mod_write(name, actions);
    assert_ok(feature_start(fx.world, name));
}

void mod_stop(const char *name) {
    assert_ok(feature_stop(fx.world, name));
}

davit_status mod_reload(const char *name) {
    DAVIT_TRY(davit_feature_reload(fx.world, name));
    return davit_host_settle(fx.host, FRAME_DT);
}

davit_status switch_to(const char *experience) {
    DAVIT_TRY(davit_experience_switch(fx.world, experience));
    return davit_host_settle(fx.host, FRAME_DT);
}

double damage_in(davit_scope world) {
    return davit_cell_number(world, "items", "sword", "damage", -1);
}

const char *rows_listed(const char *table) {
    const char *text = "";
    for (davit_row row = {0}; davit_row_next(fx.world, table, &row) == DAVIT_OK;)
        text = text_of("%s%s%s@%s", text, *text ? " " : "", row.name, row.source);
    return text;
}

uint64_t revision(void) {
    uint64_t number;
    assert_ok(davit_tables_revision(fx.world, &number));
    return number;
}
