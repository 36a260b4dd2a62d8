/* A plugin for the example game: it pushes every ship, through the game's own physics. */
#include <physics.h>

static davit_status ignite(davit_scope attachment, davit_actor ship, void *user) {
    (void)user;
    davit_service service;
    DAVIT_TRY(davit_service_find(attachment, "physics", PHYSICS_VERSION, &service));
    const physics_functions *physics = service.functions;
    return physics->push(service.instance, attachment, ship, 8);
}

static davit_status activate(davit_scope feature) {
    davit_handler_desc handler = {.class_name = "Ship", .attach = ignite};
    return davit_handler_add(feature, handler, NULL);
}

DAVIT_PLUGIN(.on_activate = activate)
