/* A possession is a link between a controller and a pawn. All that says so is held in the link, so
 * it goes when either of them does. */
#include "internal.h"

static void on_unpossess(davit_scope link, const davit_event *event, void *user) {
    (void)event, (void)user;
    (void)davit_scope_close(link);
}

static davit_status join(davit_scope link, davit_actor controller, davit_actor pawn) {
    DAVIT_TRY(davit_event_subscribe(link, controller, "unpossess", on_unpossess, NULL, NULL));
    DAVIT_TRY(davit_event_subscribe(link, pawn, "unpossess", on_unpossess, NULL, NULL));
    DAVIT_TRY(davit_field_hold(link, controller, "Player.pawn", davit_value_actor(NULL, pawn)));
    DAVIT_TRY(
        davit_field_hold(link, pawn, "Possession.controller", davit_value_actor(NULL, controller)));
    return davit_fact_state(link, pawn, DAVIT_POSSESSED, NULL);
}

davit_status possession_begin(void *instance, davit_actor controller, davit_actor pawn) {
    davit_scope scope = ((gameplay *)instance)->scope;
    if (!davit_world_decides(scope)) return davit_fail(scope, "only a server can possess a pawn");
    if (!davit_player_get(scope, controller)) return davit_fail(scope, "that is not a Controller");
    if (pawn.id && !davit_component_named(scope, pawn, "Possession", 0))
        return davit_fail(scope, "only a Pawn can be possessed");

    DAVIT_TRY(davit_event_send(scope, controller, "unpossess", NULL));
    if (!pawn.id) return DAVIT_OK;
    DAVIT_TRY(davit_event_send(scope, pawn, "unpossess", NULL));

    davit_scope link;
    DAVIT_TRY(davit_link_open(scope, controller, pawn, &link));
    davit_status status = join(link, controller, pawn);
    if (status != DAVIT_OK) (void)davit_scope_close(link);
    return status;
}

static void on_others_initialized(davit_scope attachment, davit_actor pawn, void *user) {
    (void)user;
    davit_status status = davit_init_advance(attachment, pawn, "gameplay", "gameplay_ready");
    if (status == DAVIT_OK) status = davit_fact_state(attachment, pawn, DAVIT_GAMEPLAY_READY, NULL);
    davit_status_report(attachment, status);
}

static davit_status initialize(davit_scope attachment, davit_actor pawn, void *user) {
    DAVIT_TRY(davit_init_join(attachment, pawn, "gameplay", NULL));
    DAVIT_TRY(davit_init_advance(attachment, pawn, "gameplay", "data_initialized"));
    return davit_init_wait(attachment, pawn, "gameplay", "data_initialized", on_others_initialized,
                           user, NULL);
}

davit_status possession_define(davit_scope feature) {
    return DAVIT_COMPONENT(
        feature, davit_possession, .name = "Possession",
        DAVIT_FIELDS(DAVIT_ACTOR(davit_possession, controller, DAVIT_FIELD_REPLICATED)));
}

davit_status possession_start(davit_scope feature) {
    davit_handler_desc handler = {
        .class_name = "Pawn", .when = DAVIT_NAMES(DAVIT_POSSESSED), .attach = initialize};
    return davit_handler_add(feature, handler, NULL);
}
