#include "stock.h"

#include <davit/stock/hud.h>

void stock_open(uint64_t seed) {
    fixture_open(&fx, &(davit_host_desc){.stock_path = DAVIT_TEST_STOCK, .seed = seed});
}

void stock_start(void) {
    stock_open(1);
}

void start(const char *feature) {
    assert_ok(feature_start(fx.world, feature));
}

void stop(const char *feature) {
    assert_ok(feature_stop(fx.world, feature));
}

void play(davit_scope world, const char *experience) {
    assert_ok(davit_experience_switch(world, experience));
    assert_ok(davit_host_settle(fx.host, FRAME_DT));
}

void start_data(const char *name, const char *requires, const char *actions) {
    feature_add(
        text_of("{'name': '%s', 'requires': [%s], 'actions': [%s]}", name, requires, actions),
        NULL);
    start(name);
}

davit_actor spawn(const char *class_name) {
    return spawn_in(fx.world, class_name);
}

davit_scope scope_new(void) {
    davit_scope scope;
    assert_ok(davit_scope_open(fx.world, "test", &scope));
    return scope;
}

davit_found actors_of(davit_scope world, const char *class_name) {
    davit_query_desc query = {0};
    assert_ok(davit_class_find(world, class_name, &query.of));
    return davit_actors_find(world, query);
}

int count_of(const char *class_name) {
    return (int)actors_of(fx.world, class_name).count;
}

davit_value field_of(davit_scope world, davit_actor actor, const char *path) {
    davit_field field;
    davit_value value;
    assert_ok(davit_field_find(world, path, &field));
    assert_ok(davit_field_get(world, actor, field, &value));
    return value;
}

double number_of(davit_actor actor, const char *path) {
    davit_value value = field_of(fx.world, actor, path);
    return davit_value_number(&value, -1);
}

void number_set(davit_actor actor, const char *path, double number) {
    davit_field field;
    assert_ok(davit_field_find(fx.world, path, &field));
    assert_ok(davit_field_set(fx.world, actor, field, davit_value_f64(NULL, number)));
}

bool is_active(const char *feature) {
    davit_feature_info info;
    assert_ok(davit_feature_describe(fx.world, feature, &info));
    return info.state == DAVIT_FEATURE_ACTIVE;
}

static void on_event(davit_scope scope, const davit_event *event, void *user) {
    (void)scope, (void)event;
    record("%s", (const char *)user);
}

void overhear(davit_actor actor, const char *event, const char *label) {
    assert_ok(davit_event_subscribe(fx.world, actor, event, on_event, (void *)label, NULL));
}

static void on_line(const davit_hud_line *line, void *user) {
    static const char *const anchors[] = {"left", "right", "top", "bottom", "centre"};
    const char **text = user;
    *text = text_of("%s%s%s:%s%s%s", *text, **text ? " " : "", anchors[line->anchor], line->label,
                    line->value ? "=" : "", line->value ? line->value : "");
}

const char *hud_text(davit_scope world) {
    const char *text = "";
    assert_ok(davit_hud_render(world, on_line, &text));
    return text;
}
