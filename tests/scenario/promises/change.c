#include "change.h"

static void (*inside)(davit_scope feature);
static bool fails;

static davit_status activate(davit_scope feature) {
    inside(feature);
    return fails ? davit_fail(feature, "as planned") : DAVIT_OK;
}

static davit_status change_make(void (*hook)(davit_scope feature), bool is_doomed) {
    static int made;
    const char *name = text_of("change%d", ++made);
    inside = hook;
    fails = is_doomed;
    feature_add(text_of("{'name': '%s'}", name), PLUGIN(.on_activate = activate));
    return feature_start(fx.world, name);
}

void change_fail(void (*hook)(davit_scope feature)) {
    assert_fails(change_make(hook, true), DAVIT_FAILED, "as planned");
}

void change_commit(void (*hook)(davit_scope feature)) {
    assert_ok(change_make(hook, false));
}

davit_actor actor_new(davit_scope scope, const char *class_name, davit_spawn_desc desc) {
    davit_actor actor;
    assert_ok(davit_class_find(scope, class_name, &desc.of));
    assert_ok(davit_actor_spawn(scope, desc, &actor));
    return actor;
}

davit_scope world_new(const char *name) {
    davit_scope world;
    assert_ok(davit_world_create(fx.host, DAVIT_DESC(davit_world_desc, .name = name), &world));
    return world;
}

void count_event(davit_scope scope, const davit_event *event, void *count) {
    (void)scope, (void)event;
    ++*(int *)count;
}

void count_actor(davit_scope scope, davit_actor actor, void *count) {
    (void)scope, (void)actor;
    ++*(int *)count;
}
