#include "yard.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 256 };

static struct {
    davit_actor actor;
    const char *name;
} named[MOST_NAMED];
static int named_count;

static void lamp_created(const davit_lifecycle *event) {
    record("+Lamp:%s", name_of(event->actor));
}

static void lamp_destroyed(const davit_lifecycle *event) {
    record("-Lamp:%s", name_of(event->actor));
}

void yard_define(void) {
    named_count = 0;
    record_clear();
    assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = "Fuel", AMOUNT_FIELD("litres", 10)));
    assert_ok(
        DAVIT_COMPONENT(fx.game, struct amount, .name = "Plating", AMOUNT_FIELD("thickness", 2)));
    assert_ok(DAVIT_COMPONENT(fx.game, struct amount, .name = "Lamp", .created = lamp_created,
                              .destroyed = lamp_destroyed, AMOUNT_FIELD("glow", 1)));
    davit_class_desc cart = {.name = "Cart", .components = DAVIT_VALUES(COMPONENT("Fuel", NULL))};
    assert_ok(davit_class_define(fx.game, cart));
    assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = "Truck", .extends = "Cart"}));
    assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = "Crate"}));
}

void yard_start(void) {
    fixture_start();
    yard_define();
}

davit_class class_named(const char *name) {
    davit_class found;
    assert_ok(davit_class_find(fx.world, name, &found));
    return found;
}

davit_type type_named(const char *name) {
    davit_type found;
    assert_ok(davit_type_find(fx.world, name, 0, &found));
    return found;
}

davit_field field_named(const char *path) {
    davit_field found;
    assert_ok(davit_field_find(fx.world, path, &found));
    return found;
}

davit_name word(const char *text) {
    return davit_name_intern(fx.game, text);
}

davit_scope scope_in(davit_scope parent) {
    davit_scope child;
    assert_ok(davit_scope_open(parent, NULL, &child));
    return child;
}

davit_scope world_named(const char *name) {
    davit_scope world;
    assert_ok(davit_world_create(fx.host, DAVIT_DESC(davit_world_desc, .name = name), &world));
    return world;
}

static davit_scope latest_activation;

static davit_status activation_keep(davit_scope feature) {
    latest_activation = feature;
    return DAVIT_OK;
}

davit_scope feature_named(const char *name, const char *keys) {
    feature_add(text_of("{'name': '%s', %s}", name, keys), PLUGIN(.on_activate = activation_keep));
    assert_ok(feature_start(fx.world, name));
    return latest_activation;
}

davit_actor spawn(const char *class_name, const char *name) {
    return spawn_with(fx.world, name, (davit_spawn_desc){.of = class_named(class_name)});
}

/* The name waits without an actor, for the first callback that asks about one that has none. */
davit_actor spawn_with(davit_scope scope, const char *name, davit_spawn_desc desc) {
    int place = named_count;
    if (name) {
        assert_that(named_count++ < MOST_NAMED);
        named[place].actor = DAVIT_NO_ACTOR;
        named[place].name = name;
    }
    davit_actor actor;
    assert_ok(davit_actor_spawn(scope, desc, &actor));
    if (name) named[place].actor = actor;
    return actor;
}

const char *name_of(davit_actor actor) {
    if (!actor.id) return "none";
    for (int i = 0; i < named_count; i++)
        if (named[i].actor.id == actor.id) return named[i].name;
    if (!named_count || named[named_count - 1].actor.id) return "?";
    named[named_count - 1].actor = actor;
    return named[named_count - 1].name;
}

void destroy(davit_actor actor) {
    assert_ok(davit_actor_destroy(fx.world, actor));
}

bool alive(davit_actor actor) {
    return davit_actor_is_alive(fx.world, actor);
}

static int names_compare(const void *a, const void *b) {
    return strcmp(name_of(*(const davit_actor *)a), name_of(*(const davit_actor *)b));
}

const char *found_by(davit_query_desc desc) {
    davit_actor actors[MOST_NAMED];
    size_t count = 0;
    assert_ok(davit_actor_query(fx.world, desc, actors, MOST_NAMED, &count));
    assert_that(count <= MOST_NAMED);
    qsort(actors, count, sizeof *actors, names_compare);
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = text_of("%s%s%s", text, i ? " " : "", name_of(actors[i]));
    return text;
}

bool has(davit_actor actor, const char *type) {
    return davit_component_get(fx.world, actor, type_named(type)) != NULL;
}

double number_of(davit_actor actor, const char *path) {
    davit_value value;
    assert_ok(davit_field_get(fx.world, actor, field_named(path), &value));
    return davit_value_number(&value, -1);
}

void number_set(davit_actor actor, const char *path, double number) {
    assert_ok(davit_field_set(fx.world, actor, field_named(path), davit_value_f64(NULL, number)));
}

davit_request request_with(davit_scope scope, davit_request_desc desc) {
    davit_request request;
    assert_ok(davit_component_request(scope, desc, &request));
    return request;
}

davit_status record_attach(UNUSED davit_scope scope, davit_actor actor, void *user) {
    record("+%s:%s", (const char *)user, name_of(actor));
    return DAVIT_OK;
}

static void record_detach(UNUSED davit_scope scope, davit_actor actor, void *user) {
    record("-%s:%s", (const char *)user, name_of(actor));
}

davit_request handler_with(davit_scope scope, davit_handler_desc desc) {
    if (!desc.attach) desc.attach = record_attach;
    if (!desc.detach) desc.detach = record_detach;
    davit_request request;
    assert_ok(davit_handler_add(scope, desc, &request));
    return request;
}

davit_entry state(davit_scope scope, davit_actor actor, const char *fact) {
    davit_entry entry;
    assert_ok(davit_fact_state(scope, actor, fact, &entry));
    return entry;
}

void withdraw(davit_scope scope, davit_actor actor, const char *fact) {
    assert_ok(davit_fact_withdraw(scope, actor, fact));
}

void emit(davit_actor actor, const char *event) {
    assert_ok(davit_event_emit(fx.world, actor, word(event), NULL));
}

davit_entry undo_named(davit_scope scope, const char *label) {
    davit_entry entry;
    assert_ok(davit_undo_add(scope, label, record_undo, (void *)label, &entry));
    return entry;
}

void record_undo(void *user) {
    record("%s", (const char *)user);
}

void record_call(UNUSED davit_scope scope, void *user) {
    record_undo(user);
}

void record_actor(UNUSED davit_scope scope, davit_actor actor, void *user) {
    record("%s:%s", (const char *)user, name_of(actor));
}

void record_event(UNUSED davit_scope scope, const davit_event *event, void *user) {
    record("%s:%s", (const char *)user, event->text);
}

void record_tick(const davit_batch *batch) {
    if (!batch->count) record_undo(batch->user);
    for (uint32_t i = 0; i < batch->count; i++)
        record_actor(batch->scope, batch->actors[i], batch->user);
}
