#include "arena.h"

/* A negative amount heals, and gets through whole. */
static void halve(davit_scope scope, const davit_event *event, davit_event_editor *editor,
                  void *user) {
    (void)user;
    double amount = davit_values_number(event->payload, "amount", 0);
    if (amount > 0)
        davit_status_report(scope, davit_event_set(editor, davit_value_f64("amount", amount / 2)));
}

static davit_status activate(davit_scope feature) {
    if (!davit_world_decides(feature)) return DAVIT_OK;
    davit_filter_desc filter = {.event = "damage", .class_name = "Fighter", .run = halve};
    return davit_event_filter(feature, filter, NULL);
}

DAVIT_PLUGIN(.on_activate = activate)
