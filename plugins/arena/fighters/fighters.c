#include "arena.h"

typedef struct {
    davit_scope scope;
    davit_class fighter, pillar;
    davit_accessor transforms, shapes, sides;
    davit_request name_tags;
} fighters;

static const struct {
    davit_vec2 start;
    const char *colour;
} seats[] = {{{-330, 0}, "#f4f6fb"},    {{330, 0}, "#ff8f6b"},    {{-300, -200}, "#6fd6c2"},
             {{300, 200}, "#ffcf5c"},   {{-300, 200}, "#8fb0ff"}, {{300, -200}, "#e98fe0"},
             {{-120, -250}, "#b5e86b"}, {{120, 250}, "#ff6b9a"},  {{-120, 250}, "#6be0ff"},
             {{120, -250}, "#c9a27c"}};

static size_t seat_of(const davit_player *player) {
    return (uint32_t)player->seat % (sizeof seats / sizeof *seats);
}

static davit_status nearest_of(const fighters *self, davit_class of, davit_actor except,
                               int32_t team, davit_vec2 from, arena_sighting *nearest) {
    *nearest = (arena_sighting){.gap = INFINITY};
    davit_found found = davit_actors_find(self->scope, (davit_query_desc){.of = of});
    for (size_t i = 0; i < found.count; i++) {
        davit_actor actor = found.actors[i];
        const arena_side *side = davit_accessor_get(&self->sides, actor);
        if (davit_actor_equal(actor, except) || (side && team && side->team == team)) continue;

        const davit_transform *at = davit_accessor_get(&self->transforms, actor);
        const davit_shape *shape = davit_accessor_get(&self->shapes, actor);
        float gap = vec_distance(from, at->position) - shape->radius;
        if (gap < nearest->gap) *nearest = (arena_sighting){actor, at->position, gap};
    }
    return nearest->actor.id ? DAVIT_OK : DAVIT_ABSENT;
}

static davit_status nearest_enemy(void *instance, davit_actor of, int32_t team, davit_vec2 from,
                                  arena_sighting *nearest) {
    const fighters *self = instance;
    return nearest_of(self, self->fighter, of, team, from, nearest);
}

static davit_status nearest_pillar(void *instance, davit_vec2 from, arena_sighting *nearest) {
    const fighters *self = instance;
    return nearest_of(self, self->pillar, DAVIT_NO_ACTOR, 0, from, nearest);
}

static void on_pawn_spawned(davit_scope scope, const davit_event *event, void *user) {
    (void)user;
    davit_actor pawn = davit_values_actor(event->payload, "pawn");
    const davit_player *player = arena_player(scope, pawn);
    davit_transform *transform = davit_transform_get(scope, pawn);
    if (!player || !transform) return;
    transform->position = seats[seat_of(player)].start;
    transform->facing = vec_unit(vec_scale(transform->position, -1), transform->facing);
}

static davit_status paint(davit_scope attachment, davit_actor fighter, void *user) {
    (void)user;
    const davit_player *player = arena_player(attachment, fighter);
    if (!player) return DAVIT_OK;
    return davit_field_hold(attachment, fighter, "Shape.colour",
                            davit_value_text(NULL, seats[seat_of(player)].colour));
}

static davit_status tag(davit_scope attachment, davit_actor fighter, void *user) {
    (void)user;
    const davit_player *player = arena_player(attachment, fighter);
    davit_request_desc label = {
        .actor = fighter,
        .type = "Label",
        .values = player ? DAVIT_VALUES(davit_value_name("text", player->name)) : NULL};
    return davit_component_request(attachment, label, NULL);
}

/* All uses of the action share one request. Each holds a reference, and the last to go ends it. */
static davit_status show_name_tags(const davit_action *action) {
    fighters *self = davit_world_state(action->scope);
    davit_status status = davit_request_retain(action->scope, self->name_tags);
    if (status != DAVIT_STALE) return status;

    davit_handler_desc tags = {
        .class_name = "Fighter", .when = DAVIT_NAMES(DAVIT_POSSESSED), .attach = tag};
    DAVIT_TRY(davit_handler_add(self->scope, tags, &self->name_tags));
    DAVIT_TRY(davit_request_retain(action->scope, self->name_tags));
    return davit_request_release(self->scope, self->name_tags);
}

static const arena_functions functions = {nearest_enemy, nearest_pillar};

static davit_status describe(davit_scope feature) {
    DAVIT_TRY(DAVIT_COMPONENT(feature, arena_side, .name = "Side",
                              .flags = DAVIT_COMPONENT_REPLICATED,
                              DAVIT_FIELDS(DAVIT_I32(arena_side, team, 0))));
    davit_action_desc action = {.name = "show_name_tags", .activating = show_name_tags};
    return davit_action_define(feature, action);
}

static davit_status find(davit_scope feature, const char *name, size_t size,
                         davit_accessor *accessor) {
    davit_type type;
    DAVIT_TRY(davit_type_find(feature, name, size, &type));
    return davit_accessor_find(feature, type, accessor);
}

static davit_status activate(davit_scope feature) {
    fighters *self = davit_world_state(feature);
    self->scope = feature;
    DAVIT_TRY(davit_class_find(feature, "Fighter", &self->fighter));
    DAVIT_TRY(davit_class_find(feature, "Pillar", &self->pillar));
    DAVIT_TRY(find(feature, "Transform", sizeof(davit_transform), &self->transforms));
    DAVIT_TRY(find(feature, "Shape", sizeof(davit_shape), &self->shapes));
    DAVIT_TRY(find(feature, "Side", sizeof(arena_side), &self->sides));
    DAVIT_TRY(
        davit_service_publish(feature, "fighters", 1, (davit_service){&functions, self}, NULL));
    if (!davit_world_decides(feature)) return DAVIT_OK;

    davit_handler_desc colours = {
        .class_name = "Fighter", .when = DAVIT_NAMES(DAVIT_POSSESSED), .attach = paint};
    DAVIT_TRY(davit_handler_add(feature, colours, NULL));
    return davit_event_subscribe(feature, DAVIT_NO_ACTOR, "pawn_spawned", on_pawn_spawned, NULL,
                                 NULL);
}

DAVIT_PLUGIN(.world_state = {.size = sizeof(fighters)}, .on_register = describe,
             .on_activate = activate)
