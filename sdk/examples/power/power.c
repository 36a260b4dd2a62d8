/* A service. It acquires through the caller's scope, so no caller has anything to give back. */
#include <power.h>

typedef struct {
    int watts;
} grid;

typedef struct {
    grid *from;
    int watts;
} consumer;

static void unplug(void *data) {
    consumer *plugged = data;
    plugged->from->watts -= plugged->watts;
}

static davit_status draw(void *instance, davit_scope caller, int watts) {
    consumer *plugged = davit_memory_alloc(caller, sizeof *plugged, NULL);
    if (!plugged) return DAVIT_NO_MEMORY;
    *plugged = (consumer){instance, watts};
    plugged->from->watts += watts;
    return davit_undo_add(caller, "power draw", unplug, plugged, NULL);
}

static int load(const void *instance) {
    return ((const grid *)instance)->watts;
}

static davit_status activate(davit_scope feature) {
    static const power_functions functions = {draw, load};
    davit_service service = {&functions, davit_world_state(feature)};
    return davit_service_publish(feature, "power", POWER_VERSION, service, NULL);
}

DAVIT_PLUGIN(.world_state = {.size = sizeof(grid)}, .on_activate = activate)
