/* Defines one feature's types and events outside any world, so that a tool can read them. */
#include "base/names.h"
#include "inspect/survey.h"

static davit_status tell(const struct survey *survey, const struct davit_types *types,
                         const struct manifest *manifest) {
    TRY(fault_raise(&survey->report.first, survey->report.base));
    return types->defined(types->user, name_text(survey->report.base, manifest->name),
                          manifest->library || manifest->linked || manifest->script);
}

static davit_status define_declared(struct survey *survey, const struct davit_types *types,
                                    struct manifest *manifest) {
    struct features *features = survey->search.features;
    struct module *module;
    TRY(module_create(features, manifest, RELOAD_STEADY, &module));
    (void)manifest_define_types(&survey->report, manifest, &features->runtime->registry,
                                module->origin.home);
    (void)manifest_define_events(&survey->report, manifest, &features->runtime->registry,
                                 module->origin.home);
    davit_status status = tell(survey, types, manifest);
    module_release(module);
    return status;
}

static davit_status register_all(struct survey *survey, const struct davit_types *types,
                                 const struct manifest *manifest) {
    struct base *base = survey->report.base;
    const unsigned roles = role_mask(DAVIT_STANDALONE);
    struct requirement root = {.name = name_text(base, manifest->name)};
    if (catalogue_resolve(survey->catalogue, &survey->report, &root, 1, roles, &survey->resolution))
        return fault_raise(&survey->report.first, base);
    uint32_t count = survey->resolution.features.count;
    struct load_list list = {.features = survey->search.features};
    struct module **modules = mem_alloc(base, count * sizeof(void *));
    davit_status status =
        modules ? load_list_add(&list, &survey->resolution, NULL, roles, modules) : DAVIT_NO_MEMORY;
    for (uint32_t i = 0; !status && i < count && !survey->report.first.status; i++)
        (void)module_register(modules[i], &survey->report, roles);
    if (!status) status = tell(survey, types, manifest);
    struct fault fault = {0};
    fault_keep(&fault, base, status);
    load_list_free(&list);
    mem_free(base, (void *)modules);
    return fault_raise(&fault, base);
}

static davit_status define(struct survey *survey, const struct davit_types *types,
                           struct map *given) {
    struct base *base = survey->report.base;
    struct manifest *manifest = NULL;
    TRY(survey_open(survey, (struct nearby){.plugins = types->plugins}));
    if (types->is_folder
            ? manifest_read(&survey->report, types->feature, &manifest)
            : catalogue_find(survey->catalogue, &survey->report, types->feature, &manifest))
        return fault_raise(&survey->report.first, base);
    davit_status status = map_put(base, given, manifest->name.key, manifest);
    if (!status)
        status = types->runs_code ? register_all(survey, types, manifest)
                                  : define_declared(survey, types, manifest);
    if (types->is_folder) manifest_release(base, manifest);
    return status;
}

davit_status davit_inspect_types(davit_host *host, const struct davit_types *types) {
    struct survey survey;
    struct map given = {0};
    survey_begin(&survey, host, NULL, NULL);
    survey.search.preferred = &given;
    davit_status status = define(&survey, types, &given);
    survey_end(&survey);
    map_free(&host->base, &given);
    return status;
}
