#include <davit/stock/hud.h>

#include <inttypes.h>

enum { ROWS = 256 };

static void on_features(davit_scope scope, const davit_event *event, void *user) {
    (void)event, (void)user;
    const char *names[ROWS];
    size_t count = davit_feature_list(scope, names, ROWS);
    (void)davit_hud_print(
        scope,
        (davit_hud_line){.style = DAVIT_HUD_HEADING, .label = "Features", .value = "Ledger"});

    for (size_t i = 0; i < count && count <= ROWS; i++) {
        davit_feature_info feature;
        if (davit_feature_describe(scope, names[i], &feature) != DAVIT_OK) continue;
        char entries[24];
        snprintf(entries, sizeof entries, "%" PRIu64, feature.entries);
        (void)davit_hud_print(scope, (davit_hud_line){.label = names[i], .value = entries});
    }
}

static davit_status activate(davit_scope feature) {
    return davit_event_subscribe(feature, DAVIT_NO_ACTOR, "active_features", on_features, NULL,
                                 NULL);
}

DAVIT_PLUGIN(.on_activate = activate)
