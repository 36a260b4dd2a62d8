/* A possession is a link between a controller and a pawn. All that says so is held in the link, so
 * it goes when either of them does. A save has no overrides, so the bases of the two fields say the
 * same, and after a load the link is filled again from those. */
#include "internal.h"

typedef struct {
    const gameplay *self;
    davit_actor controller, pawn;
} partners;

/* Gives a field the base that its overrides give it, or none. */
static davit_status base_follow(const gameplay *self, davit_actor actor, davit_field field) {
    davit_value held = davit_value_actor(NULL, DAVIT_NO_ACTOR);
    if (self->is_restoring || !davit_actor_is_alive(self->scope, actor)) return DAVIT_OK;
    DAVIT_TRY(davit_field_set(self->scope, actor, field, held));
    DAVIT_TRY(davit_field_get(self->scope, actor, field, &held));
    return davit_field_set(self->scope, actor, field, held);
}

/* Inside a change, either may have its next partner by now. */
static void part(void *data) {
    const partners *pair = data;
    (void)base_follow(pair->self, pair->controller, pair->self->pawn);
    (void)base_follow(pair->self, pair->pawn, pair->self->controller);
}

static void on_unpossess(davit_scope link, const davit_event *event, void *user) {
    (void)event, (void)user;
    (void)davit_scope_close(link);
}

static davit_status join(const gameplay *self, davit_scope link, davit_actor controller,
                         davit_actor pawn) {
    partners *pair = davit_memory_alloc(link, sizeof *pair, NULL);
    if (!pair) return DAVIT_NO_MEMORY;
    *pair = (partners){self, controller, pawn};
    DAVIT_TRY(davit_undo_add(link, "possession", part, pair, NULL));
    DAVIT_TRY(davit_event_subscribe(link, controller, "unpossess", on_unpossess, NULL, NULL));
    DAVIT_TRY(davit_event_subscribe(link, pawn, "unpossess", on_unpossess, NULL, NULL));
    DAVIT_TRY(davit_field_hold(link, controller, "Player.pawn", davit_value_actor(NULL, pawn)));
    DAVIT_TRY(
        davit_field_hold(link, pawn, "Possession.controller", davit_value_actor(NULL, controller)));
    DAVIT_TRY(base_follow(self, controller, self->pawn));
    DAVIT_TRY(base_follow(self, pawn, self->controller));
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
    davit_status status = join(instance, link, controller, pawn);
    if (status != DAVIT_OK) (void)davit_scope_close(link);
    return status;
}

/* Whom a field names in the save, and whom start code has made it name during the load. */
typedef struct {
    davit_actor saved, started;
} claim;

static davit_status claim_read(const davit_value *record, void *user) {
    const davit_value *overrides = davit_values_find(record, "overrides");
    claim *found = user;
    found->saved = davit_values_actor(record, "base");
    if (overrides && overrides->count) found->started = davit_values_actor(record, "value");
    return DAVIT_OK;
}

static davit_status claim_of(const gameplay *self, davit_actor actor, davit_field field,
                             claim *found) {
    *found = (claim){0};
    if (!davit_component_named(self->scope, actor,
                               field.id == self->pawn.id ? "Player" : "Possession", 0))
        return DAVIT_OK;
    davit_reflect_desc desc = {.topic = DAVIT_REFLECT_FIELD,
                               .actor = actor,
                               .field = field,
                               .visit = claim_read,
                               .user = found};
    return davit_reflect(self->scope, desc);
}

/* The two agree unless one of them is new, or is not there. */
static davit_status repossess(const gameplay *self, davit_actor pawn) {
    claim controller, back;
    DAVIT_TRY(claim_of(self, pawn, self->controller, &controller));
    DAVIT_TRY(claim_of(self, controller.saved, self->pawn, &back));
    if (!davit_actor_equal(back.saved, pawn)) controller.saved = DAVIT_NO_ACTOR;
    if (davit_actor_equal(controller.saved, controller.started)) return DAVIT_OK;
    if (controller.started.id) DAVIT_TRY(davit_event_send(self->scope, pawn, "unpossess", NULL));
    if (!controller.saved.id) return DAVIT_OK;

    /* The host has made the link and its fact. What waits for that may have met the wrong
     * controller, and then it attaches again. */
    davit_scope link;
    DAVIT_TRY(davit_link_open(self->scope, controller.saved, pawn, &link));
    if (controller.started.id) (void)davit_fact_withdraw(link, pawn, DAVIT_POSSESSED);
    return join(self, link, controller.saved, pawn);
}

static davit_status pawn_settle(const gameplay *self, davit_actor pawn) {
    return base_follow(self, pawn, self->controller);
}

static davit_status controller_settle(const gameplay *self, davit_actor controller) {
    return base_follow(self, controller, self->pawn);
}

static davit_status class_visit(const gameplay *self, const char *class_name,
                                davit_status (*visit)(const gameplay *self, davit_actor actor)) {
    davit_query_desc query = {0};
    davit_entry memory;
    size_t count;
    DAVIT_TRY(davit_class_find(self->scope, class_name, &query.of));
    DAVIT_TRY(davit_actor_query(self->scope, query, NULL, 0, &count));
    davit_actor *actors = davit_memory_alloc(self->scope, (count + 1) * sizeof *actors, &memory);
    if (!actors) return DAVIT_NO_MEMORY;
    davit_status status = davit_actor_query(self->scope, query, actors, count, &count);
    for (size_t i = 0; i < count && status == DAVIT_OK; i++) status = visit(self, actors[i]);
    (void)davit_entry_release(self->scope, memory);
    return status;
}

davit_status possession_restore(davit_scope feature, const char *saved_version) {
    (void)saved_version;
    gameplay *self = davit_world_state(feature);
    self->is_restoring = true;
    davit_status status = class_visit(self, "Pawn", repossess);
    self->is_restoring = false;
    DAVIT_TRY(status);
    DAVIT_TRY(class_visit(self, "Pawn", pawn_settle));
    return class_visit(self, "Controller", controller_settle);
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
    gameplay *self = davit_world_state(feature);
    DAVIT_TRY(davit_field_find(feature, "Player.pawn", &self->pawn));
    DAVIT_TRY(davit_field_find(feature, "Possession.controller", &self->controller));
    davit_handler_desc handler = {
        .class_name = "Pawn", .when = DAVIT_NAMES(DAVIT_POSSESSED), .attach = initialize};
    return davit_handler_add(feature, handler, NULL);
}
