#include "inspect/check_relations.h"

#include "base/names.h"
#include "manifest/version.h"

#include <string.h>

static bool names(const struct requirement *list, uint32_t count, struct nearest *nearest) {
    for (uint32_t i = 0; i < count; i++) {
        if (davit_text_equal(list[i].name, nearest->wanted)) return true;
        nearest_offer(nearest, list[i].name);
    }
    return false;
}

void check_partners(struct survey *survey, const struct manifest *manifest,
                    const struct action *action) {
    struct base *base = survey->report.base;
    for (uint32_t i = 0; i < action->partners->count; i++) {
        struct nearest nearest = {.wanted = name_text(base, action->partners->names[i])};
        if (names(manifest->used, manifest->used_count, &nearest) ||
            names(manifest->required, manifest->required_count, &nearest))
            continue;
        report_warning_at(&survey->report, manifest->document,
                          node_get(action->source->node, "with"),
                          fail(base, DAVIT_MISSING_REQUIRES, "'%s' is not in \"uses\"%s",
                               nearest.wanted, nearest_hint(&nearest)));
    }
}

void check_needed(struct survey *survey, struct module *module, unsigned roles) {
    struct base *base = survey->report.base;
    const struct manifest *manifest = module->manifest;
    struct feature_set set = {.base = base};
    davit_status status = feature_set_add(&set, manifest);
    for (uint32_t i = 0; !status && i < manifest->conflict_count + manifest->used_count; i++) {
        const char *name = i < manifest->used_count
                               ? manifest->used[i].name
                               : manifest->conflicts[i - manifest->used_count].other.name;
        const struct module *other = features_find(module->features, name_lookup(base, name));
        if (other && contributor_requires(&module->contributor, &other->contributor, NULL))
            status = feature_set_add(&set, other->manifest);
    }
    if (!report_error(&survey->report, status, NULL))
        (void)feature_set_check(&set, &survey->report, roles, NULL);
    feature_set_free(&set);
}

void check_listed_partners(struct survey *survey, const struct action_source *source,
                           const struct partners *partners) {
    struct catalogue *catalogue = survey->catalogue;
    for (uint32_t i = 0; partners && i < partners->count; i++) {
        const char *name = name_text(survey->report.base, partners->names[i]);
        const struct manifest *found;
        if (catalogue_peek_any(catalogue, name, &found) || found) continue;
        report_warning_at(&survey->report, source->document, node_get(source->node, "with"),
                          catalogue_fail_unknown(catalogue, name));
    }
}

davit_status check_copies(struct survey *survey) {
    VEC_EACH(resolved, &survey->resolution.features) {
        const struct manifest *manifest = resolved->manifest;
        const struct map *copies;
        if (!manifest->is_nested) continue;
        TRY(catalogue_copies(survey->catalogue, &copies));
        for (const struct feature_copy *copy = map_get(copies, manifest->name.key); copy;
             copy = copy->next) {
            if (strcmp(copy->folder, manifest->folder))
                report_warning(&survey->report, DAVIT_DUPLICATE, manifest->file,
                               "%s: the feature in %s is named '%s' too, and is passed over",
                               manifest->file, copy->folder,
                               name_text(survey->report.base, manifest->name));
        }
    }
    return DAVIT_OK;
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

void check_ranges(struct survey *survey, const struct requirement *list, uint32_t count,
                  unsigned roles) {
    struct report *report = &survey->report;
    for (uint32_t i = 0; i < count; i++) {
        const struct requirement *wanted = &list[i];
        if (!wanted->range || !requirement_applies(wanted, roles)) continue;
        const struct manifest *found;
        report_error(report,
                     catalogue_peek(survey->catalogue, wanted->name, !wanted->optional, &found),
                     NULL);
        if (found && range_fit(wanted->range, found->version) == FIT_AS_PRE_RELEASE)
            warn_of_pre_release(report, wanted, found->version);
    }
}
