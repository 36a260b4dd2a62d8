#include <davit/stock/common.h>

/* The host keeps one for each use of the action in each world. */
typedef struct {
    const davit_value *params;
    uint32_t asked,
        tries; /* the mode that the latest press has got to, and how many it has tried */
    davit_entry check;
} playlist;

static void check_switch(davit_scope scope, void *user);

static void check_later(davit_scope scope, playlist *self) {
    davit_timer_desc timer = {.fire = check_switch, .user = self};
    if (self->check.id) (void)davit_entry_release(scope, self->check);
    davit_status_report(scope, davit_timer_start(scope, timer, &self->check));
}

static void ask_for(davit_scope scope, playlist *self, uint32_t place) {
    const davit_value *modes = davit_values_find(self->params, "experiences");
    if (self->tries++ == modes->count) return;
    self->asked = place % modes->count;
    davit_status_report(scope,
                        davit_experience_switch(scope, modes->as.items[self->asked].as.text));
    check_later(scope, self);
}

/* A mode that cannot load, such as a script in a game without Lua, must not bar those after it. */
static void check_switch(davit_scope scope, void *user) {
    playlist *self = user;
    davit_experience_info now;
    self->check = (davit_entry){0};
    if (davit_experience_describe(scope, &now) != DAVIT_OK) return;
    if (now.state > DAVIT_EXPERIENCE_UNLOADED && now.state < DAVIT_EXPERIENCE_LOADED)
        check_later(scope, self);
    else if (now.error)
        ask_for(scope, self, self->asked + 1);
}

static void on_next_mode(davit_scope scope, const davit_event *event, void *user) {
    (void)event;
    playlist *self = user;
    const davit_value *modes = davit_values_find(self->params, "experiences");
    davit_experience_info running;
    if (davit_experience_describe(scope, &running) != DAVIT_OK) return;

    uint32_t next = 0;
    for (uint32_t i = 0; i < modes->count && running.name; i++)
        if (davit_text_equal(modes->as.items[i].as.text, running.name)) next = i + 1;
    self->tries = 0;
    ask_for(scope, self, next);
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
