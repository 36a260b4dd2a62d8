/* The clock of a GameMode. What wins a match is for the mode to say. */
#include "internal.h"

davit_status match_finish(void *instance, davit_actor mode, const char *winner) {
    davit_scope scope = ((gameplay *)instance)->scope;
    davit_match *match = davit_match_get(scope, mode);
    if (!davit_world_decides(scope)) return davit_fail(scope, "only a server can finish a match");
    if (!match) return davit_fail(scope, "only a GameMode has a match to finish");
    if (match->over) return DAVIT_OK;

    davit_name name = davit_name_intern(scope, winner);
    if (!name.key) return davit_fail(scope, "the winner needs a name of 1 to 128 bytes");
    davit_log(scope, DAVIT_LOG_INFO, "%s won %s in %.1f s", winner,
              davit_name_text(scope, match->title), match->time);
    match->winner = name;
    match->over = true;
    match->time = 0;
    return davit_event_send(
        scope, DAVIT_NO_ACTOR, "match_ended",
        DAVIT_VALUES(davit_value_actor("mode", mode), davit_value_text("winner", winner)));
}

static void run_matches(const davit_batch *batch) {
    davit_match *matches = batch->columns[0];
    double intermission = davit_setting_get(batch->scope, "intermission", 0);
    for (uint32_t i = 0; i < batch->count; i++) {
        davit_match *match = &matches[i];
        if (match->over && match->time >= intermission)
            *match = (davit_match){.title = match->title, .goal = match->goal};

        bool begins = !match->over && match->time == 0 && batch->dt > 0;
        match->time += batch->dt;
        if (begins)
            (void)davit_event_send(batch->scope, DAVIT_NO_ACTOR, "match_began",
                                   DAVIT_VALUES(davit_value_actor("mode", batch->actors[i])));
    }
}

davit_status match_define(davit_scope feature) {
    return DAVIT_COMPONENT(
        feature, davit_match, .name = "Match", .flags = DAVIT_COMPONENT_REPLICATED,
        DAVIT_FIELDS(DAVIT_NAME(davit_match, title, "Match"), DAVIT_NAME(davit_match, winner, NULL),
                     DAVIT_I32(davit_match, goal, 0), DAVIT_F32(davit_match, time, 0),
                     DAVIT_BOOL(davit_match, over, false)));
}

davit_status match_start(davit_scope feature) {
    davit_tick_desc tick = {.name = "match", .types = DAVIT_NAMES("Match"), .run = run_matches};
    return davit_tick_add(feature, tick, NULL);
}
