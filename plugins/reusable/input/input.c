/* Mappings and bindings are actors in the scopes of those who added them. */
#include "internal.h"

#include <davit/stock/gameplay.h>

static davit_status add_input_mapping(const davit_action *action) {
    const input *self = davit_world_state(action->scope);
    const char *context = davit_values_text(action->params, "context", NULL);
    double priority = davit_values_number(action->params, "priority", 0);
    DAVIT_VALUE_EACH(item, davit_values_list(action->params, "keys")) {
        const davit_value *row = item->as.items;
        const davit_value *fields = DAVIT_VALUES(
            davit_value_text("context", context), davit_value_f64("priority", priority),
            davit_value_text("key", davit_values_text(row, "key", NULL)),
            davit_value_text("action", davit_values_text(row, "action", NULL)),
            davit_value_vec2("direction", davit_values_vec2(row, "direction")));
        davit_spawn_desc spawn = {.of = self->mapping_class,
                                  .components = DAVIT_VALUES(davit_value_list("Mapping", fields))};
        DAVIT_TRY(davit_class_room(action->scope, self->mapping_class, "mapped keys"));
        DAVIT_TRY(davit_actor_spawn(action->scope, spawn, NULL));
    }
    return DAVIT_OK;
}

static davit_status binding_add(void *instance, davit_scope scope, const davit_binding_desc *desc) {
    const input *self = instance;
    if (!desc->action) return davit_fail(scope, "a binding needs an action");
    const davit_value *fields =
        DAVIT_VALUES(davit_value_text("action", desc->action),
                     davit_value_text("event", desc->event ? desc->event : desc->action),
                     davit_value_bool("repeats", desc->repeats != 0));
    davit_spawn_desc spawn = {.of = self->binding_class,
                              .owner = desc->actor,
                              .components =
                                  DAVIT_VALUES(davit_value_list("input:Binding", fields))};
    return davit_actor_spawn(scope, spawn, NULL);
}

static davit_status bind_listed(davit_scope scope, davit_actor actor, void *user) {
    DAVIT_VALUE_EACH(item, davit_values_list(user, "bindings")) {
        const davit_value *row = item->as.items;
        davit_binding_desc desc = {.repeats = davit_values_number(row, "repeats", 0) != 0,
                                   .action = davit_values_text(row, "action", NULL),
                                   .event = davit_values_text(row, "event", NULL),
                                   .actor = actor};
        DAVIT_TRY(davit_input_bind(scope, desc));
    }
    return DAVIT_OK;
}

static davit_status add_input_binding(const davit_action *action) {
    davit_handler_desc handler = {.class_name = davit_values_text(action->params, "class", NULL),
                                  .when = DAVIT_NAMES(DAVIT_INPUT),
                                  .attach = bind_listed,
                                  .user = (void *)action->params};
    if (!handler.class_name) return bind_listed(action->scope, DAVIT_NO_ACTOR, handler.user);
    return davit_handler_add(action->scope, handler, NULL);
}

static davit_status admit_controller(davit_scope attachment, davit_actor controller, void *user) {
    (void)user;
    return davit_fact_state(attachment, controller, DAVIT_INPUT, NULL);
}

static davit_status admit_pawn(davit_scope attachment, davit_actor pawn, void *user) {
    const input *self = user;
    davit_actor controller = davit_pawn_controller(attachment, pawn);
    if (!davit_actor_is_a(attachment, controller, self->player_controller)) return DAVIT_OK;
    DAVIT_TRY(remote_admit(attachment, controller, pawn));
    return davit_fact_state(attachment, pawn, DAVIT_INPUT, NULL);
}

/* Lets a script play: emit world key name=W down=true. Without `down` it is a tap. */
static void on_key(davit_scope scope, const davit_event *event, void *user) {
    const char *name = davit_values_text(event->payload, "name", NULL);
    const davit_value *down = davit_values_find(event->payload, "down");
    if (!name) return;
    if (davit_status_report(scope, keys_script(user, name, davit_value_number(down, 1) != 0)) &&
        !down)
        (void)keys_script(user, name, false);
}

static const davit_input_functions functions = {keys_press, binding_add};

static davit_status describe(davit_scope feature) {
    DAVIT_TRY(DAVIT_COMPONENT(
        feature, mapping, .name = "Mapping",
        DAVIT_FIELDS(DAVIT_NAME(mapping, context, NULL), DAVIT_NAME(mapping, key, NULL),
                     DAVIT_NAME(mapping, action, NULL), DAVIT_VEC2(mapping, direction, 0, 0),
                     DAVIT_I32(mapping, priority, 0))));
    DAVIT_TRY(DAVIT_COMPONENT(feature, binding, .name = "Binding",
                              DAVIT_FIELDS(DAVIT_NAME(binding, action, NULL),
                                           DAVIT_NAME(binding, event, NULL),
                                           DAVIT_BOOL(binding, repeats, false))));
    DAVIT_TRY(remote_define(feature));
    davit_action_desc map = {
        .name = "add_input_mapping",
        .activating = add_input_mapping,
        DAVIT_PARAMS(DAVIT_PARAM("context", TEXT, DAVIT_PARAM_REQUIRED),
                     DAVIT_PARAM("priority", I32, 0),
                     DAVIT_RECORD("keys", DAVIT_PARAM_REQUIRED | DAVIT_PARAM_LIST,
                                  DAVIT_PARAM("key", TEXT, DAVIT_PARAM_REQUIRED),
                                  DAVIT_PARAM("action", TEXT, DAVIT_PARAM_REQUIRED),
                                  DAVIT_PARAM("direction", VEC2, 0)))};
    davit_action_desc bind = {
        .name = "add_input_binding",
        .activating = add_input_binding,
        DAVIT_PARAMS(DAVIT_PARAM("class", CLASS, 0),
                     DAVIT_RECORD("bindings", DAVIT_PARAM_REQUIRED | DAVIT_PARAM_LIST,
                                  DAVIT_PARAM("action", TEXT, DAVIT_PARAM_REQUIRED),
                                  DAVIT_PARAM("event", TEXT, 0), DAVIT_PARAM("repeats", BOOL, 0)))};
    DAVIT_TRY(davit_action_define(feature, map));
    return davit_action_define(feature, bind);
}

static davit_status activate(davit_scope feature) {
    input *self = davit_world_state(feature);
    self->scope = feature;
    DAVIT_TRY(davit_class_find(feature, "PlayerController", &self->player_controller));
    DAVIT_TRY(davit_class_find(feature, "DavitRemoteController", &self->remote_controller));
    DAVIT_TRY(davit_class_find(feature, "InputMapping", &self->mapping_class));
    DAVIT_TRY(davit_class_find(feature, "InputBinding", &self->binding_class));
    DAVIT_TRY(davit_type_find(feature, "Mapping", sizeof(mapping), &self->mapping));
    DAVIT_TRY(davit_type_find(feature, "Binding", sizeof(binding), &self->binding));

    DAVIT_TRY(davit_service_publish(feature, "input", 1, (davit_service){&functions, self}, NULL));
    DAVIT_TRY(davit_event_subscribe(feature, DAVIT_NO_ACTOR, "key", on_key, self, NULL));
    DAVIT_TRY(
        davit_tick_add(feature, (davit_tick_desc){.name = "input", .run = keys_dispatch}, NULL));
    if (!davit_world_decides(feature)) return DAVIT_OK;

    davit_handler_desc controllers = {.class_name = "PlayerController", .attach = admit_controller};
    davit_handler_desc pawns = {.class_name = "Pawn",
                                .when = DAVIT_NAMES(DAVIT_GAMEPLAY_READY),
                                .attach = admit_pawn,
                                .user = self};
    DAVIT_TRY(davit_handler_add(feature, controllers, NULL));
    DAVIT_TRY(davit_handler_add(feature, pawns, NULL));
    return remote_start(self);
}

DAVIT_PLUGIN(.world_state = {sizeof(input), 1, keys_save, keys_restore}, .on_register = describe,
             .on_activate = activate, .on_restore = keys_press_saved)
