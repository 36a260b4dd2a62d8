#include <davit/stock/common.h>

/* The host keeps one for each use of the action in each world. */
typedef struct {
    const davit_value *params;
} playlist;

static void on_next_mode(davit_scope scope, const davit_event *event, void *user) {
    (void)event;
    const playlist *self = user;
    const davit_value *modes = davit_values_find(self->params, "experiences");
    davit_experience_info running;
    if (!modes->count || davit_experience_describe(scope, &running) != DAVIT_OK) return;

    uint32_t next = 0;
    for (uint32_t i = 0; i < modes->count && running.name; i++)
        if (davit_text_equal(modes->as.items[i].as.text, running.name))
            next = (i + 1) % modes->count;
    davit_status_report(scope, davit_experience_switch(scope, modes->as.items[next].as.text));
}

/* The action's scope is the holder, so the mutator lasts for as long as switches keep the action.
 * A save keeps the hold, so that is all there is to remember. */
static void on_toggle_mutator(davit_scope scope, const davit_event *event, void *user) {
    (void)event;
    const playlist *self = user;
    const char *mutator = davit_values_text(self->params, "mutator", NULL);
    if (mutator && davit_feature_deactivate(scope, mutator) != DAVIT_OK)
        davit_status_report(scope, davit_feature_activate(scope, mutator));
}

static davit_status add_playlist(const davit_action *action) {
    playlist *self = action->state;
    self->params = action->params;
    davit_actor world = DAVIT_NO_ACTOR;
    DAVIT_TRY(davit_event_subscribe(action->scope, world, "next_mode", on_next_mode, self, NULL));
    return davit_event_subscribe(action->scope, world, "toggle_mutator", on_toggle_mutator, self,
                                 NULL);
}

static davit_status describe(davit_scope feature) {
    davit_action_desc action = {
        .name = "add_playlist",
        .state = {.size = sizeof(playlist)},
        .activating = add_playlist,
        DAVIT_PARAMS(DAVIT_PARAM("experiences", TEXT, DAVIT_PARAM_REQUIRED | DAVIT_PARAM_LIST),
                     DAVIT_PARAM("mutator", TEXT, 0))};
    return davit_action_define(feature, action);
}

DAVIT_PLUGIN(.on_register = describe)
