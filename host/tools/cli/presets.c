#include "tools/cli/presets.h"

#include "inspect/inspect.h"
#include "tools/records.h"

#include <stdlib.h>
#include <string.h>

/* For free(). */
static char *name_of(const char *preset) {
    return must_have(strndup(preset, strcspn(preset, "=")));
}

int presets_check(const struct invocation *call, const struct words *presets) {
    for (size_t i = 0; i < presets->count; i++) {
        const char *preset = presets->items[i];
        if (*preset == '=' || !strchr(preset, '='))
            return usage_fail(call, "--set needs NAME=VALUE, not '%s'", preset);
    }
    return EXIT_GOOD;
}

static davit_status give_all(const struct session *session, const struct words *presets,
                             davit_status (*give)(davit_scope, const char *, davit_value)) {
    davit_status status = DAVIT_OK;
    struct words given = {0};
    /* Of two for one name, only the last counts. */
    for (size_t i = presets->count; status == DAVIT_OK && i-- > 0;) {
        char *name = name_of(presets->items[i]);
        davit_value value = davit_value_text(NULL, strchr(presets->items[i], '=') + 1);
        bool is_last = words_add_new(&given, name);
        for (size_t w = 0; is_last && status == DAVIT_OK && w < session->world_count; w++)
            status = give(session->worlds[w].scope, name, value);
        free(name);
    }
    words_free(&given);
    return status;
}

davit_status presets_begin(const struct session *session, const struct words *presets) {
    return give_all(session, presets, davit_inspect_setting_preset);
}

davit_status presets_settle(const struct session *session, const struct words *presets) {
    return give_all(session, presets, davit_setting_write);
}

static davit_status collect_declared(const davit_value *setting, void *names) {
    return davit_values_find(setting, "feature") ? record_collect_name(setting, names) : DAVIT_OK;
}

void presets_warn(struct session *session, const struct words *presets) {
    struct words declared = {0};
    for (size_t w = 0; presets->count && w < session->world_count; w++)
        davit_reflect(session->worlds[w].scope,
                      (davit_reflect_desc){.topic = DAVIT_REFLECT_SETTINGS,
                                           .visit = collect_declared,
                                           .user = &declared});
    for (size_t i = 0; i < presets->count; i++) {
        char *name = name_of(presets->items[i]);
        bool is_unknown = false;
        for (size_t w = 0; w < session->world_count; w++) {
            is_unknown = davit_inspect_setting_is_unknown(session->worlds[w].scope, name);
            if (!is_unknown) break;
        }
        char *hint = is_unknown ? words_hint(&declared, name) : NULL;
        if (hint)
            session_log(session, DAVIT_LOG_WARNING,
                        "--set: no feature declares or uses the setting '%s'%s", name, hint);
        free(hint);
        free(name);
    }
    words_free(&declared);
}
