/* Which features soak should run a feature beside. It reads only manifests. */
#include "base/names.h"
#include "inspect/probe.h"
#include "inspect/survey.h"

struct company {
    struct survey survey;
    davit_name feature;
    VEC(struct requirement) roots; /* those chosen so far, the providers first */
    uint32_t provider_count;
};

static struct requirement root_named(const char *name) {
    return (struct requirement){.name = name};
}

/* Whether the roots and up to two more can be active together. It leaves them resolved. */
static bool can_run(struct company *company, const char *first, const char *second) {
    struct base *base = company->survey.report.base;
    struct report quiet = {.base = base};
    struct resolution *resolution = &company->survey.resolution;
    uint32_t count = company->roots.count;
    struct requirement *roots = mem_alloc(base, (count + 2) * sizeof *roots);
    if (!roots) return false;
    for (uint32_t i = 0; i < count; i++) roots[i] = company->roots.items[i];
    roots[count++] = root_named(first);
    if (second) roots[count++] = root_named(second);
    resolution_free(base, resolution);
    bool fits =
        !catalogue_resolve(company->survey.catalogue, &quiet, roots, count, ROLE_ANY, resolution) &&
        !feature_set_check_resolved(resolution, &quiet, ROLE_ANY, NULL);
    mem_free(base, roots);
    return fits;
}

static bool has_resolved(const struct company *company, davit_name name) {
    VEC_EACH(resolved, &company->survey.resolution.features) {
        if (manifest_version_as(resolved->manifest, name)) return true;
    }
    return false;
}

static davit_status choose(struct company *company, const char *name) {
    VEC_EACH(root, &company->roots) {
        if (davit_text_equal(root->name, name)) return DAVIT_OK;
    }
    return VEC_PUSH(company->survey.report.base, &company->roots, root_named(name));
}

/* Those that stand in among the peers; or with no peers, for what it needs and is not installed. */
static davit_status choose_providers(struct company *company, const char *const *peers) {
    struct survey *survey = &company->survey;
    struct base *base = survey->report.base;
    if (!*peers) catalogue_judge_apart(survey->catalogue, true);
    for (; *peers; peers++) TRY(VEC_PUSH(base, &company->roots, root_named(*peers)));
    can_run(company, name_text(base, company->feature), NULL);
    catalogue_judge_apart(survey->catalogue, false);
    company->roots.count = 0;
    VEC_EACH(provider, &survey->resolution.stand_ins) {
        if (provider->key && provider->key != company->feature.key)
            TRY(choose(company, name_text(base, *provider)));
    }
    return DAVIT_OK;
}

/* One that needs the feature could not be there without it. */
static davit_status choose_used(struct company *company, const struct requirement *used,
                                const struct davit_company_visitor *visitor) {
    struct base *base = company->survey.report.base;
    const struct manifest *found;
    davit_name name;
    TRY(name_intern(base, used->name, &name));
    TRY(catalogue_peek_any(company->survey.catalogue, used->name, &found));
    const char *feature = name_text(base, company->feature);
    const char *partner = found ? name_text(base, found->name) : NULL;
    if (!partner || (can_run(company, feature, NULL) && has_resolved(company, name)))
        return DAVIT_OK;
    if (can_run(company, partner, NULL) && !has_resolved(company, company->feature) &&
        can_run(company, partner, feature)) {
        visitor->partner(visitor->user, partner, false);
        return choose(company, partner);
    }
    uint32_t chosen = company->roots.count;
    company->roots.count = company->provider_count;
    if (can_run(company, partner, feature)) visitor->partner(visitor->user, partner, true);
    company->roots.count = chosen;
    return DAVIT_OK;
}

static bool stands_in(const struct company *company) {
    VEC_EACH(provider, &company->survey.resolution.stand_ins) {
        if (provider->key == company->feature.key) return true;
    }
    return false;
}

static davit_status find_company(struct company *company, const char *feature,
                                 const char *const *peers,
                                 const struct davit_company_visitor *visitor) {
    struct manifest *manifest;
    TRY(survey_open(&company->survey, (struct nearby){0}));
    TRY(catalogue_find(company->survey.catalogue, &company->survey.report, feature, &manifest));
    company->feature = manifest->name;
    TRY(choose_providers(company, peers));
    company->provider_count = company->roots.count;
    VEC_EACH(root, &company->roots) visitor->provider(visitor->user, root->name);
    for (uint32_t i = 0; i < manifest->used_count; i++)
        TRY(choose_used(company, &manifest->used[i], visitor));
    for (; *peers; peers++) {
        if (!can_run(company, *peers, feature) || stands_in(company))
            visitor->misfit(visitor->user, *peers);
    }
    return DAVIT_OK;
}

davit_status davit_probe_company(davit_host *host, const char *feature, const char *const *peers,
                                 const struct davit_company_visitor *visitor) {
    struct company company = {0};
    survey_begin(&company.survey, host, NULL, NULL);
    davit_status status = find_company(&company, feature, peers, visitor);
    VEC_FREE(&host->base, &company.roots);
    survey_end(&company.survey);
    return status;
}
