#include <davit/stock/splitscreen.h>

static davit_status disable(void *instance, davit_scope scope) {
    (void)instance;
    return davit_vote_cast(scope, DAVIT_SPLITSCREEN_VOTES, NULL);
}

static davit_status count_views(void *instance, uint32_t players, uint32_t *views) {
    const davit_scope *feature = instance;
    bool disabled = davit_setting_get(*feature, DAVIT_SPLITSCREEN_VOTES, 0) > 0;
    *views = disabled || players == 0 ? 1 : players;
    return DAVIT_OK;
}

static davit_status disable_splitscreen(const davit_action *action) {
    return davit_splitscreen_disable(action->scope);
}

static const davit_splitscreen_functions functions = {disable, count_views};

static davit_status describe(davit_scope feature) {
    davit_action_desc action = {.name = "disable_splitscreen", .activating = disable_splitscreen};
    return davit_action_define(feature, action);
}

static davit_status activate(davit_scope feature) {
    davit_scope *self = davit_world_state(feature);
    *self = feature;
    return davit_service_publish(feature, "splitscreen", 1, (davit_service){&functions, self},
                                 NULL);
}

DAVIT_PLUGIN(.world_state = {.size = sizeof(davit_scope)}, .on_register = describe,
             .on_activate = activate)
