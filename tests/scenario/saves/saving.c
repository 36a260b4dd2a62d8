#include "saving.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 32 };
static davit_value names[MOST_NAMES + 1], loaded_names[MOST_NAMES + 1];
static const char *report = "";

static void add_name(davit_value *list, const char *name, davit_actor actor) {
    int count = 0;
    while (list[count].kind && strcmp(list[count].key, name) != 0) count++;
    assert_that(count < MOST_NAMES);
    list[count] = davit_value_actor(text_of("%s", name), actor);
}

davit_actor name_actor(const char *name, davit_actor actor) {
    add_name(names, name, actor);
    return actor;
}

davit_actor named(const char *name) {
    return davit_values_actor(names, name);
}

static bool append(void *user, const void *bytes, size_t size) {
    struct saved *saved = user;
    unsigned char *grown = realloc(saved->bytes, saved->size + size);
    assert_that(grown);
    memcpy(grown + saved->size, bytes, size);
    *saved = (struct saved){grown, saved->size + size};
    return true;
}

struct saved save(void) {
    struct saved saved = {0};
    assert_ok(davit_world_save(
        fx.world, DAVIT_DESC(davit_save_desc, .write = append, .user = &saved, .notes = names)));
    test_keep(saved.bytes);
    return saved;
}

static void hear_note(void *user, const davit_value *note) {
    (void)user;
    add_name(loaded_names, note->key, note->as.actor);
}

static void hear_feature(void *user, const davit_loaded_feature *feature) {
    static const char *const outcomes[] = {"kept", "added", "migrated", "parked", "purged"};
    (void)user;
    report = text_of("%s%s%s %s", report, *report ? "\n" : "", feature->name,
                     outcomes[feature->outcome]);
    for (const char *const *detail = feature->details; *detail; detail++)
        report = text_of("%s; %s", report, *detail);
}

davit_status load_with(struct saved saved, uint32_t flags) {
    report = "";
    memset(loaded_names, 0, sizeof loaded_names);
    DAVIT_TRY(davit_world_load(fx.world, DAVIT_DESC(davit_load_desc, .flags = flags,
                                                    .bytes = saved.bytes, .byte_count = saved.size,
                                                    .report = hear_feature, .note = hear_note)));
    memcpy(names, loaded_names, sizeof names);
    return DAVIT_OK;
}

const char *load_report(void) {
    return report;
}

void restart(void (*arrange)(void)) {
    fixture_close(&fx);
    harness_start();
    if (arrange) arrange();
}

void round_trip(void (*arrange)(void)) {
    const char *before = snapshot_of(fx.world);
    struct saved saved = save();
    restart(arrange);
    assert_ok(load(saved));
    assert_unchanged(fx.world, before);
}

davit_actor spawn_with(davit_scope scope, const char *class_name, davit_spawn_desc desc) {
    davit_actor actor;
    assert_ok(davit_class_find(scope, class_name, &desc.of));
    assert_ok(davit_actor_spawn(scope, desc, &actor));
    return actor;
}

davit_scope scope_in(davit_scope parent, const char *label) {
    davit_scope child;
    assert_ok(davit_scope_open(parent, label, &child));
    return child;
}

const char *values_in_order(const char *class_name, const char *field) {
    davit_query_desc query = {0};
    davit_actor actors[64];
    size_t count;
    const char *text = "";
    assert_ok(davit_class_find(fx.world, class_name, &query.of));
    assert_ok(davit_actor_query(fx.world, query, actors, LENGTH(actors), &count));
    for (size_t i = 0; i < count; i++)
        text = text_of("%s%s%g", text, i ? " " : "", value_of(actors[i], field));
    return text;
}

void ring_bell(void) {
    assert_ok(
        davit_event_emit(fx.world, DAVIT_NO_ACTOR, davit_name_intern(fx.world, "bell"), NULL));
}

void feature_remove(const char *feature) {
    assert_that(remove(temp_path(text_of("plugins/%s/feature.json", feature))) == 0);
}

void record_call(davit_scope scope, void *user) {
    (void)scope;
    record("%s", (const char *)user);
}

void record_event(davit_scope scope, const davit_event *event, void *user) {
    (void)event;
    record_call(scope, user);
}
