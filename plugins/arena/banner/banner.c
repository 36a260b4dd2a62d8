#include "arena.h"

#include <davit/stock/hud.h>

static void on_title(davit_scope scope, const davit_event *event, void *user) {
    (void)event, (void)user;
    const davit_match *match = davit_match_get(scope, arena_single(scope, "GameMode"));
    if (!match) return;
    davit_hud_line line = {.style = DAVIT_HUD_TITLE, .label = davit_name_text(scope, match->title)};
    (void)davit_hud_print(scope, line);
}

static void on_winner(davit_scope scope, const davit_event *event, void *user) {
    (void)event, (void)user;
    const davit_match *match = davit_match_get(scope, arena_single(scope, "GameMode"));
    if (!match || !match->over) return;
    char text[160];
    snprintf(text, sizeof text, "%s won", davit_name_text(scope, match->winner));
    (void)davit_hud_print(
        scope, (davit_hud_line){.style = DAVIT_HUD_TITLE, .label = text, .colour = "#ffcf5c"});
}

static davit_status activate(davit_scope feature) {
    DAVIT_TRY(davit_event_subscribe(feature, DAVIT_NO_ACTOR, "match_title", on_title, NULL, NULL));
    return davit_event_subscribe(feature, DAVIT_NO_ACTOR, "match_winner", on_winner, NULL, NULL);
}

DAVIT_PLUGIN(.on_activate = activate)
