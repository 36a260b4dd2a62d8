#include "arena.h"

static void on_scored(davit_scope scope, const davit_event *event, void *user) {
    (void)user;
    davit_actor mode = arena_single(scope, "DeathmatchMode");
    const davit_match *match = davit_match_get(scope, mode);
    const davit_player *player = davit_player_get(scope, davit_values_actor(event->payload, "by"));
    if (match && player && davit_values_number(event->payload, "kills", 0) >= match->goal)
        davit_status_report(scope,
                            davit_match_finish(scope, mode, davit_name_text(scope, player->name)));
}

static davit_status activate(davit_scope feature) {
    return davit_event_subscribe(feature, DAVIT_NO_ACTOR, "scored", on_scored, NULL, NULL);
}

DAVIT_PLUGIN(.on_activate = activate)
