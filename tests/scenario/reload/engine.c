#include "engine.h"

void engine_start(const char *members) {
    plugin_write("engine", "engine1", members);
    assert_ok(activate("engine"));
}

davit_status engine_upgrade(void) {
    library_write("engine", "engine2");
    return reload("engine");
}

static davit_service service_of(davit_scope world, const char *name) {
    davit_service service;
    assert_ok(davit_service_find(world, name, 1, &service));
    return service;
}

static const struct engine_service *functions_of(davit_scope world) {
    return service_of(world, "engine").functions;
}

int engine_version(davit_scope world) {
    return functions_of(world)->version;
}

struct engine_state *engine_state(davit_scope world, const char *service) {
    return service_of(world, service).instance;
}

struct engine_state *engine_host_state(void) {
    return functions_of(fx.world)->host_state();
}

void *engine_body(davit_actor actor, size_t size) {
    davit_type type;
    assert_ok(davit_type_find(fx.world, "Body", size, &type));
    void *body = davit_component_get(fx.world, actor, type);
    assert_that(body);
    return body;
}
