#include "internal.h"

#include <davit/functions.h>

static const davit_gameplay_functions functions = {possession_begin, match_finish};

static davit_status finish_for_script(davit_call *call) {
    return match_finish(call->user, davit_values_actor(call->arguments, "MODE"),
                        davit_values_text(call->arguments, "WINNER", ""));
}

static const davit_function script_functions[] = {
    {"finish", "MODE:actor WINNER", NULL, finish_for_script}, {0}};

static davit_status describe(davit_scope feature) {
    DAVIT_TRY(possession_define(feature));
    DAVIT_TRY(players_define(feature));
    return match_define(feature);
}

static davit_status activate(davit_scope feature) {
    gameplay *self = davit_world_state(feature);
    self->scope = feature;
    DAVIT_TRY(
        davit_service_publish(feature, "gameplay", 1, (davit_service){&functions, self}, NULL));
    DAVIT_TRY(davit_functions_offer(feature, "gameplay", script_functions, self, NULL));
    if (!davit_world_decides(feature)) return DAVIT_OK;

    DAVIT_TRY(possession_start(feature));
    DAVIT_TRY(players_start(feature));
    return match_start(feature);
}

DAVIT_PLUGIN(.world_state = {.size = sizeof(gameplay)}, .on_register = describe,
             .on_activate = activate, .on_restore = possession_restore)
