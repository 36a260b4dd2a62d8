#include "experience/selection.h"

#include "base/map.h"
#include "base/names.h"

#include <string.h>

enum { CHOSEN = 1, LISTED };

static davit_status relist(struct base *base, const struct selection *selection, struct map *chosen,
                           struct experience *experience) {
    for (uint32_t i = 0; i < selection->count; i++)
        TRY(map_put_number(base, chosen, selection->names[i].key, CHOSEN));
    VEC_EACH(feature, &experience->features) {
        davit_name name = name_lookup(base, feature->name);
        feature->is_reserve = !map_get(chosen, name.key);
        if (feature->is_reserve) continue;
        feature->optional = false; /* or it would not be looked for in packs */
        TRY(map_put_number(base, chosen, name.key, LISTED));
    }
    for (uint32_t i = 0; i < selection->count; i++) {
        davit_name name = selection->names[i];
        if (map_get_number(chosen, name.key) == LISTED) continue;
        TRY(VEC_PUSH(base, &experience->features,
                     (struct requirement){.name = name_text(base, name)}));
    }
    return DAVIT_OK;
}

davit_status selection_apply(struct base *base, const struct selection *selection,
                             struct experience *experience) {
    if (!selection || !experience || strcmp(selection->path, experience->path) != 0)
        return DAVIT_OK;
    experience->is_partial = true;
    struct map chosen = {0};
    davit_status status = relist(base, selection, &chosen, experience);
    map_free(base, &chosen);
    return status;
}

bool selection_excuses(const struct experience *experience, struct report *report) {
    davit_status status = report->first.status;
    if (!experience->is_partial || (status != DAVIT_UNKNOWN_NAME &&
                                    status != DAVIT_MISSING_REQUIRES && status != DAVIT_WRONG_TYPE))
        return false;
    base_log(report->base, DAVIT_LOG_INFO, DAVIT_OK, NULL, "left out: %s", report->first.text);
    *report = (struct report){.base = report->base};
    return true;
}
