/* The rows of the calls about connections. The world `other` has one client, which plays. */
#include "game.h"

CALL(connection_on_join, UNDONE, 1) {
    return davit_connection_on_join(call->scope, on_join, call->user, &call->entry);
}

CALL(connection_control, UNDONE, 1) {
    davit_query_desc beacons = {0};
    davit_actor beacon = call->actor;
    size_t count;
    if (call->twist && davit_class_find(call->scope, "Beacon", &beacons.of) == DAVIT_OK)
        (void)davit_actor_query(call->scope, beacons, &beacon, 1, &count);
    return davit_connection_control(call->scope, 1, beacon, &call->entry);
}

CALL(connection_view, UNDONE, 1) {
    return davit_connection_view(call->scope, call->twist % 2 ? "Beacon" : call->class_name,
                                 on_sight, call->user, &call->entry);
}

CALL(event_transmit, UNDONE, 1) {
    return davit_event_transmit(call->scope, (uint64_t)(call->twist % 2), DAVIT_NO_ACTOR,
                                davit_name_intern(call->scope, call->word),
                                DAVIT_VALUES(davit_value_f64("amount", call->number)));
}
