#include "teams.h"
#include "arena.h"

static davit_status enlist(davit_scope attachment, davit_actor fighter, void *user) {
    (void)user;
    const davit_player *player = arena_player(attachment, fighter);
    if (!player) return DAVIT_OK;
    int32_t team = player->seat % 2 ? TEAM_RED : TEAM_BLUE;
    DAVIT_TRY(davit_field_hold(attachment, fighter, "Side.team", davit_value_i32(NULL, team)));

    /* The priority puts it over the colour of the player's seat. */
    davit_override_desc colour = {
        .actor = fighter, .value = davit_value_text(NULL, teams[team].colour), .priority = 1};
    DAVIT_TRY(davit_field_find(attachment, "Shape.colour", &colour.field));
    return davit_override_add(attachment, colour, NULL);
}

static davit_status activate(davit_scope feature) {
    if (!davit_world_decides(feature)) return DAVIT_OK;
    davit_handler_desc handler = {
        .class_name = "Fighter", .when = DAVIT_NAMES(DAVIT_POSSESSED), .attach = enlist};
    return davit_handler_add(feature, handler, NULL);
}

DAVIT_PLUGIN(.on_activate = activate)
