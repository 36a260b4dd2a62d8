/* Gives each controller a PlayerState, and a default pawn whenever it has none. */
#include "internal.h"

/* The default pawn that a controller was last given. */
typedef struct {
    davit_scope attachment;
    davit_actor controller, pawn;
    davit_class of;
    bool is_loaded; /* so `pawn` is the first that it was given, and maybe not the last */
} seat;

static bool is_loading(davit_scope scope) {
    davit_world_info world;
    return davit_world_describe(scope, &world) == DAVIT_OK && (world.flags & DAVIT_WORLD_LOADING);
}

static davit_status pawn_note(const davit_value *child, void *user) {
    seat *self = user;
    davit_actor actor = davit_values_actor(child, "actor");
    if (davit_actor_is_a(self->attachment, actor, self->of)) self->pawn = actor;
    return DAVIT_OK;
}

/* A controller owns its default pawns, and a save keeps their order. */
static davit_status pawn_recall(seat *self) {
    if (!self->is_loaded || is_loading(self->attachment)) return DAVIT_OK;
    davit_reflect_desc children = {.topic = DAVIT_REFLECT_CHILDREN,
                                   .actor = self->controller,
                                   .visit = pawn_note,
                                   .user = self};
    if (self->of.id) DAVIT_TRY(davit_reflect(self->attachment, children));
    self->is_loaded = false;
    return DAVIT_OK;
}

static davit_status restart(seat *self) {
    davit_scope scope = self->attachment;
    davit_experience_info experience;
    DAVIT_TRY(pawn_recall(self));
    DAVIT_TRY(davit_experience_describe(scope, &experience));
    if (experience.default_pawn.id != self->of.id && davit_actor_is_alive(scope, self->pawn))
        DAVIT_TRY(davit_actor_destroy(scope, self->pawn));
    self->of = experience.default_pawn;

    const davit_player *player = davit_player_get(scope, self->controller);
    if (!self->of.id || !player || player->pawn.id) return DAVIT_OK;

    /* A controller that has left its default pawn returns to it, if it is still free. */
    if (davit_actor_is_alive(scope, self->pawn) && !davit_pawn_controller(scope, self->pawn).id)
        return davit_pawn_possess(scope, self->controller, self->pawn);

    davit_spawn_desc pawn = {
        .flags = DAVIT_SPAWN_OWN_ROOT, .of = self->of, .owner = self->controller};
    DAVIT_TRY(davit_actor_spawn(scope, pawn, &self->pawn));
    DAVIT_TRY(davit_pawn_possess(scope, self->controller, self->pawn));
    return davit_event_send(scope, DAVIT_NO_ACTOR, "pawn_spawned",
                            DAVIT_VALUES(davit_value_actor("pawn", self->pawn),
                                         davit_value_actor("controller", self->controller)));
}

static void on_loaded(davit_scope attachment, void *user) {
    davit_status_report(attachment, restart(user));
}

static void on_respawn(davit_scope attachment, const davit_event *event, void *user) {
    (void)event;
    davit_status_report(attachment, restart(user));
}

static void on_possess(davit_scope attachment, const davit_event *event, void *user) {
    (void)user;
    davit_actor pawn = davit_values_actor(event->payload, "pawn");
    if (pawn.id)
        davit_status_report(attachment, davit_pawn_possess(attachment, event->actor, pawn));
}

static davit_status take_seat(davit_scope attachment, davit_actor controller, void *user) {
    (void)user;
    seat *self = davit_memory_alloc(attachment, sizeof *self, NULL);
    if (!self) return DAVIT_NO_MEMORY;
    *self = (seat){
        .attachment = attachment, .controller = controller, .is_loaded = is_loading(attachment)};

    davit_spawn_desc desc = {.owner = controller};
    davit_actor state;
    DAVIT_TRY(davit_class_find(attachment, "PlayerState", &desc.of));
    DAVIT_TRY(davit_actor_spawn(attachment, desc, &state));
    DAVIT_TRY(
        davit_field_hold(attachment, controller, "Player.state", davit_value_actor(NULL, state)));
    DAVIT_TRY(davit_event_subscribe(attachment, controller, "possess", on_possess, NULL, NULL));
    DAVIT_TRY(davit_event_subscribe(attachment, controller, "respawn", on_respawn, self, NULL));
    return davit_experience_listen(attachment, DAVIT_PRIORITY_NORMAL, on_loaded, self, NULL);
}

static void wait_for_pawns(const davit_batch *batch) {
    davit_player *players = batch->columns[0];
    double delay = davit_setting_get(batch->scope, "respawn_delay", 0);
    for (uint32_t i = 0; i < batch->count; i++) {
        players[i].waited = players[i].pawn.id ? 0 : players[i].waited + batch->dt;
        if (players[i].pawn.id || players[i].waited < delay) continue;
        players[i].waited = 0;
        (void)davit_event_send(batch->scope, batch->actors[i], "respawn", NULL);
    }
}

static davit_status add_players(const davit_action *action) {
    davit_scope scope = action->scope;
    davit_world_info world;
    DAVIT_TRY(davit_world_describe(scope, &world));
    const bool is_local = davit_values_number(action->params, "local", 0) != 0;
    if (world.role == DAVIT_CLIENT || (is_local && (world.flags & DAVIT_WORLD_DEDICATED)))
        return DAVIT_OK;

    const char *class_name = davit_values_text(action->params, "class", "Controller");
    davit_spawn_desc desc = {.flags = DAVIT_SPAWN_OWN_ROOT, .owner = davit_world_anchor(scope)};
    DAVIT_TRY(davit_class_find(scope, class_name, &desc.of));
    DAVIT_VALUE_EACH(player, davit_values_list(action->params, "players")) {
        desc.components = DAVIT_VALUES(davit_value_list("Player", player->as.items));
        DAVIT_TRY(davit_actor_spawn(scope, desc, NULL));
    }
    return DAVIT_OK;
}

davit_status players_define(davit_scope feature) {
    DAVIT_TRY(DAVIT_COMPONENT(
        feature, davit_player, .name = "Player",
        DAVIT_FIELDS(DAVIT_ACTOR(davit_player, pawn, DAVIT_FIELD_REPLICATED),
                     DAVIT_ACTOR(davit_player, state, DAVIT_FIELD_REPLICATED),
                     DAVIT_NAME(davit_player, name, "Player", .flags = DAVIT_FIELD_REPLICATED),
                     DAVIT_I32(davit_player, seat, 0, .flags = DAVIT_FIELD_REPLICATED),
                     DAVIT_F32(davit_player, waited, 0))));
    davit_action_desc action = {
        .name = "add_players",
        .activating = add_players,
        DAVIT_PARAMS(DAVIT_PARAM("class", CLASS, 0), DAVIT_PARAM("local", BOOL, 0),
                     DAVIT_RECORD("players", DAVIT_PARAM_REQUIRED | DAVIT_PARAM_LIST,
                                  DAVIT_PARAM("name", NAME, DAVIT_PARAM_REQUIRED),
                                  DAVIT_PARAM("seat", I32, 0)))};
    return davit_action_define(feature, action);
}

davit_status players_start(davit_scope feature) {
    davit_handler_desc handler = {
        .class_name = "Controller", .when = DAVIT_NAMES(DAVIT_ACTOR_READY), .attach = take_seat};
    DAVIT_TRY(davit_handler_add(feature, handler, NULL));
    davit_tick_desc tick = {
        .name = "respawn", .types = DAVIT_NAMES("Player"), .run = wait_for_pawns};
    return davit_tick_add(feature, tick, NULL);
}
