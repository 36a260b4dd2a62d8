#include "manifest/ranges.h"

#include "manifest/version.h"

#include <string.h>

/* Without memory the error goes without it. */
static const struct feature_copy *find_fitting(struct catalogue *catalogue, davit_name name,
                                               const char *range) {
    const struct map *copies;
    if (catalogue_copies(catalogue, &copies)) return NULL;
    const struct feature_copy *copy = map_get(copies, name.key);
    while (copy && !(copy->version && range_allows(range, copy->version))) copy = copy->next;
    return copy;
}

davit_status range_require(struct base *base, struct catalogue *catalogue,
                           const struct requirement *wanted, const struct manifest *found) {
    davit_name name = name_lookup(base, wanted->name);
    const char *version = manifest_version_as(found, name);
    if (!wanted->range || !version || range_allows(wanted->range, version)) return DAVIT_OK;
    if (name.key != found->name.key)
        return fail(base, DAVIT_WRONG_VERSION,
                    "'%s' provides version %s of '%s', but %s is required",
                    name_text(base, found->name), version, wanted->name, wanted->range);
    const struct feature_copy *copy =
        found->folder ? find_fitting(catalogue, found->name, wanted->range) : NULL;
    error_set(base, "feature '%s' is version %s, but %s is required", wanted->name, found->version,
              wanted->range);
    if (copy && strcmp(copy->folder, found->folder) == 0)
        error_set(base, "%s; its folder now has %s, which would fit after a reload", base->error,
                  copy->version);
    else if (copy)
        error_set(base, "%s; %s in %s would fit, but was passed over for %s", base->error,
                  copy->version, copy->folder, found->folder);
    return DAVIT_WRONG_VERSION;
}

static void warn_of_pre_release(struct report *report, const struct requirement *wanted,
                                const char *version) {
    error_set(report->base,
              "'%s' is version %s, which %s takes in, since a pre-release comes before its "
              "release; to leave it out, write <%.*s-0",
              wanted->name, version, wanted->range, (int)strcspn(version, "-"), version);
    report_warning_at(report, wanted->document, node_get(wanted->node, "version"),
                      DAVIT_WRONG_VERSION);
}

void ranges_review(struct catalogue *catalogue, struct report *report,
                   const struct requirement *list, uint32_t count, unsigned roles) {
    for (uint32_t i = 0; i < count; i++) {
        const struct requirement *wanted = &list[i];
        if (!wanted->range || (wanted->roles && !(wanted->roles & roles))) continue;
        const struct manifest *found;
        report_error(report, catalogue_peek(catalogue, wanted->name, !wanted->optional, &found),
                     NULL);
        if (found && range_fit(wanted->range, found->version) == FIT_AS_PRE_RELEASE)
            warn_of_pre_release(report, wanted, found->version);
    }
}
