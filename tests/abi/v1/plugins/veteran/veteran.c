/* A plugin of version 1, which never changes. It passes the main structs across the boundary, and
 * counts in a component what came back. */
#include <davit/plugin.h>

typedef struct {
    int32_t begun, ticks, timers, heard, medals;
} tally;

typedef struct {
    davit_type tally;
    davit_actor soldier;
} post;

static void count_begin(const davit_lifecycle *event) {
    ((tally *)event->component)->begun++;
}

static void count_ticks(const davit_batch *batch) {
    tally *tallies = batch->columns[0];
    for (uint32_t i = 0; i < batch->count; i++) tallies[i].ticks++;
}

static void count_timer(davit_scope scope, void *user) {
    const post *state = user;
    tally *counts = davit_component_get(scope, state->soldier, state->tally);
    counts->timers++;
    davit_event_emit(scope, state->soldier, davit_name_intern(scope, "bugle"),
                     DAVIT_VALUES(davit_value_i32("notes", 7)));
}

static void count_event(davit_scope scope, const davit_event *event, void *user) {
    const post *state = user;
    tally *counts = davit_component_get(scope, event->actor, state->tally);
    counts->heard += (int32_t)davit_values_number(event->payload, "notes", 0);
}

static davit_status decorate(davit_scope attachment, davit_actor actor, void *user) {
    post *state = davit_world_state(attachment);
    state->soldier = actor;
    davit_override_desc medals = {.op = DAVIT_OVERRIDE_ADD, .actor = actor};
    medals.value = *davit_values_find(user, "medals");
    DAVIT_TRY(davit_type_find(attachment, "Tally", sizeof(tally), &state->tally));
    DAVIT_TRY(davit_field_find(attachment, "Tally.medals", &medals.field));
    DAVIT_TRY(davit_override_add(attachment, medals, NULL));
    DAVIT_TRY(davit_event_subscribe(attachment, actor, "bugle", count_event, state, NULL));
    davit_timer_desc timer = {.delay = 0.25, .fire = count_timer, .user = state};
    return davit_timer_start(attachment, timer, NULL);
}

static davit_status award(const davit_action *action) {
    davit_handler_desc handler = {.class_name = "Soldier",
                                  .when = DAVIT_NAMES("brave"),
                                  .attach = decorate,
                                  .user = (void *)action->params};
    return davit_handler_add(action->scope, handler, NULL);
}

static davit_status describe(davit_scope feature) {
    davit_action_desc action = {.name = "award",
                                .activating = award,
                                DAVIT_PARAMS(DAVIT_PARAM("medals", I32, DAVIT_PARAM_REQUIRED))};
    DAVIT_TRY(davit_action_define(feature, action));
    DAVIT_TRY(davit_class_define(feature, (davit_class_desc){.name = "Soldier"}));
    return DAVIT_COMPONENT(feature, tally, .name = "Tally", .tick = count_ticks,
                           .begin_play = count_begin,
                           DAVIT_FIELDS(DAVIT_I32(tally, begun, 0), DAVIT_I32(tally, ticks, 0),
                                        DAVIT_I32(tally, timers, 0), DAVIT_I32(tally, heard, 0),
                                        DAVIT_I32(tally, medals, 1)));
}

DAVIT_PLUGIN(.world_state = {.size = sizeof(post)}, .on_register = describe)
