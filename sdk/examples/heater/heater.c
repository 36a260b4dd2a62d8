/* Uses the service of the feature `power`, which its manifest requires. */
#include <power.h>

static davit_status switch_on(davit_scope attachment, davit_actor actor, void *user) {
    (void)actor, (void)user;
    davit_service grid;
    DAVIT_TRY(davit_service_find(attachment, "power", POWER_VERSION, &grid));
    const power_functions *power = grid.functions;
    DAVIT_TRY(power->draw(grid.instance, attachment, 500));
    davit_log(attachment, DAVIT_LOG_INFO, "the grid carries %d W", power->load(grid.instance));
    return DAVIT_OK;
}

static davit_status activate(davit_scope feature) {
    davit_handler_desc handler = {
        .class_name = "Actor", .when = DAVIT_NAMES("cold"), .attach = switch_on};
    return davit_handler_add(feature, handler, NULL);
}

DAVIT_PLUGIN(.on_activate = activate)
