/* Checking features, experiences and levels: it registers them, and activates nothing. */
#include "base/names.h"
#include "feature/builtin_actions.h"
#include "inspect/check_relations.h"
#include "inspect/check_settings.h"
#include "inspect/rivals.h"
#include "inspect/survey.h"
#include "schema/event_type.h"
#include "snapshot/level.h"
#include "json/document.h"

#include <string.h>

struct checker {
    davit_host *host;
    const struct davit_check *check;
    unsigned roles;
    struct survey survey;
    struct map given; /* by name: the manifests of the folders to check */
    VEC(struct requirement) roots;
    struct load_list load_list;
    struct module **modules; /* for each feature of the resolution */
    /* A manifest or a plugin could not be read, so the names that it defines are unknown. */
    bool is_blind;
    struct rivals rivals;
    struct feature_set features;  /* the resolution's */
    VEC(struct binding) bindings; /* of the actions that no feature's module has bound */
};

static const char *find_definer(void *user, enum symbol_kind kind, const char *name) {
    const struct checker *checker = user;
    return checker->survey.catalogue ? catalogue_definer(checker->survey.catalogue, kind, name)
                                     : NULL;
}

static void checker_begin(struct checker *checker, davit_host *host,
                          const struct davit_check *check, davit_finding_visitor visit) {
    *checker = (struct checker){.host = host,
                                .check = check,
                                .roles = role_mask(check->role),
                                .load_list.features = &host->features,
                                .features.base = &host->base,
                                .rivals.registry = &host->runtime.registry};
    survey_begin(&checker->survey, host, visit, check->user);
    checker->survey.search.preferred = &checker->given;
    host->runtime.registry.definer = find_definer;
    host->runtime.registry.user = checker;
}

static void checker_end(struct checker *checker) {
    struct base *base = &checker->host->base;
    checker->host->runtime.registry.definer = NULL;
    rivals_free(&checker->rivals);
    VEC_EACH(binding, &checker->bindings) binding_free(base, binding);
    VEC_FREE(base, &checker->bindings);
    load_list_free(&checker->load_list);
    mem_free(base, (void *)checker->modules);
    VEC_FREE(base, &checker->roots);
    feature_set_free(&checker->features);
    survey_end(&checker->survey);
    manifests_release(base, &checker->given);
}

static bool is_unfit(const struct checker *checker, const char *name) {
    for (const char *const *unfit = checker->check->unfit; unfit && *unfit; unfit++) {
        if (davit_text_equal(*unfit, name)) return true;
    }
    return false;
}

/* False if what it defines stays unknown. */
static bool register_feature(struct checker *checker, uint32_t index) {
    const struct resolution *resolution = &checker->survey.resolution;
    const struct resolved *resolved = &resolution->features.items[index];
    const struct manifest *manifest = resolved->manifest;
    const char *name = name_text(&checker->host->base, manifest->name);
    if (!checker->modules[index] || is_unfit(checker, name)) return false;
    for (uint32_t i = 0; i < resolved->edge_count; i++) {
        if (!checker->modules[resolution->edges.items[resolved->first_edge + i]]) return false;
    }
    const struct davit_check *check = checker->check;
    check->opening(check->user, manifest->library ? manifest->library : manifest->file, name);
    checker->survey.running = checker->modules[index];
    (void)module_register(checker->modules[index], &checker->survey.report, checker->roles);
    checker->survey.running = NULL;
    checker->survey.report.feature = NULL;
    check->opening(check->user, NULL, NULL);
    const struct module *module = checker->modules[index];
    return (!manifest->library || module->image) &&
           (!manifest->script || (module->script && module->script->is_open));
}

static davit_status register_features(struct checker *checker, const struct requirement *roots,
                                      uint32_t count) {
    struct survey *survey = &checker->survey;
    catalogue_salvage(survey->catalogue);
    (void)catalogue_resolve(survey->catalogue, &survey->report, roots, count, checker->roles,
                            &survey->resolution);
    checker->is_blind = survey->resolution.lacks_broken;
    TRY(feature_set_add_resolved(&checker->features, &survey->resolution));
    checker->modules =
        mem_alloc(&checker->host->base, survey->resolution.features.count * sizeof(void *));
    if (!checker->modules) return DAVIT_NO_MEMORY;
    TRY(load_list_add(&checker->load_list, &survey->resolution, NULL, checker->roles,
                      checker->modules));
    for (uint32_t i = 0; i < survey->resolution.features.count; i++) {
        if (register_feature(checker, i)) continue;
        checker->modules[i] = NULL;
        checker->is_blind = true;
    }
    return DAVIT_OK;
}

static void check_level(struct checker *checker, const struct viewer *viewer, const char *path) {
    (void)level_check(&checker->survey.report, &checker->host->runtime.registry, viewer, path);
}

/* `viewer` is that of whoever lists the action. */
static davit_status review_action(struct checker *checker, const struct viewer *viewer,
                                  const struct binding *binding, struct rival who) {
    const char *path = builtin_level_path(binding);
    if (!path) return rivals_add(&checker->rivals, binding, who);
    checker->check->level(checker->check->user, path);
    if (!checker->is_blind) check_level(checker, viewer, path);
    return DAVIT_OK;
}

/* Lets an action's `registering` hook find fault with it, as a change would. */
static davit_status register_late(struct checker *checker, const struct viewer *viewer,
                                  const struct action_source *source) {
    struct report *report = &checker->survey.report;
    struct binding binding = {0};
    struct module *module;
    TRY(action_bind(report, &checker->host->runtime.registry, viewer, source, &binding));
    const char *lister = report->feature;
    const struct contributor *code = binding.type->definition.contributor;
    const char *definer = name_text(report->base, code->name);
    TRY(module_create_action(&checker->host->features, &binding, source, viewer->code->name, NULL,
                             RELOAD_STEADY, &module));
    checker->check->opening(checker->check->user, source->document->file, definer);
    checker->survey.running = module_of(code);
    (void)module_register(module, report, checker->roles);
    checker->survey.running = NULL;
    module_release(module);
    checker->check->opening(checker->check->user, NULL, NULL);
    report->feature = lister;
    return DAVIT_OK;
}

static davit_status bind_late(struct checker *checker, const struct viewer *viewer,
                              const struct action_source *source, struct rival who) {
    TRY(VEC_PUSH(&checker->host->base, &checker->bindings, (struct binding){0}));
    struct binding *binding = &checker->bindings.items[checker->bindings.count - 1];
    if (action_bind(&checker->survey.report, &checker->host->runtime.registry, viewer, source,
                    binding))
        return DAVIT_OK;
    if (binding->type->desc.registering) TRY(register_late(checker, viewer, source));
    return review_action(checker, viewer, binding, who);
}

/* For an action that a change binds by itself: one of an experience, or one that has partners. That
 * can be checked only if they are all among the features. */
static davit_status review_late(struct checker *checker, struct contributor *lister,
                                const struct action_source *source, const struct partners *partners,
                                struct rival who) {
    struct base *base = &checker->host->base;
    struct contributor parties = {.name = lister->name};
    struct reader reader;
    reader_init(&reader, &checker->survey.report, source->document);
    uint32_t count = partners ? partners->count : 0;
    TRY(VEC_RESERVE(base, &parties.links.required, count));
    for (uint32_t i = 0; i < count; i++) {
        const struct manifest *found;
        davit_status status =
            feature_set_find(&checker->features, partners->names[i], false, &found);
        if (!catalogue_judges_apart(checker->survey.catalogue))
            reader_check(&reader, node_get(source->node, "with"), status);
        struct module *module = found ? features_find(&checker->host->features, found->name) : NULL;
        if (module)
            parties.links.required.items[parties.links.required.count++] = &module->contributor;
    }
    davit_status status =
        parties.links.required.count == count
            ? bind_late(checker, &(struct viewer){.code = lister, .holder = &parties}, source, who)
            : DAVIT_OK;
    contributor_free(base, &parties);
    return status;
}

static davit_status review_features(struct checker *checker) {
    VEC_EACH(item, &checker->load_list.items) {
        struct module *module = item->module;
        struct rival who = {.holder = module_name(module),
                            .file = module->manifest->file,
                            .contributor = &module->contributor};
        struct viewer viewer = origin_viewer(&module->origin);
        checker->survey.report.feature = who.holder;
        check_ranges(&checker->survey, module->manifest->required, module->manifest->required_count,
                     checker->roles);
        check_ranges(&checker->survey, module->manifest->used, module->manifest->used_count,
                     checker->roles);
        if (catalogue_judges_apart(checker->survey.catalogue))
            check_needed(&checker->survey, module, checker->roles);
        if (!checker->is_blind)
            manifest_check_renames(&checker->survey.report, module->manifest,
                                   &checker->host->runtime.registry, &module->contributor,
                                   &checker->host->features.loaded);
        for (uint32_t i = 0; i < module->action_count; i++) {
            const struct action *action = &module->actions[i];
            if (action->stage != ACTION_UNBOUND)
                TRY(review_action(checker, &viewer, &action->binding, who));
            if (action->partners) check_partners(&checker->survey, module->manifest, action);
            if (action->partners && !checker->is_blind)
                TRY(review_late(checker, &module->contributor, action->source, action->partners,
                                who));
        }
    }
    checker->survey.report.feature = NULL;
    return DAVIT_OK;
}

/* Warns of the first earlier declaration of the same event that disagrees with it. */
static void review_event(struct checker *checker, const struct module *module,
                         const struct event_type *event, bool only_related) {
    const struct symbol *symbol = event->definition.symbol->namesake;
    for (; symbol; symbol = symbol->namesake) {
        const struct event_type *other = (struct event_type *)symbol_view(symbol, RELOAD_STEADY);
        if (!other || (only_related &&
                       !are_related(event->definition.contributor, other->definition.contributor)))
            continue;
        struct report *report = &checker->survey.report;
        const char *field = event_types_clash(event, other);
        if (!field && (!event->from || !other->from || event->from == other->from)) continue;
        report->feature = module_name(module);
        report_warning(report, DAVIT_WRONG_TYPE, module->manifest->file,
                       "'%s' and '%s' declare the event '%s' with different %s%s%s",
                       name_text(report->base, symbol->feature), report->feature,
                       name_text(report->base, event->definition.name),
                       field ? "types for '" : "\"from\"", field ? field : "", field ? "'" : "");
        report->feature = NULL;
        return;
    }
}

/* With `only_related`, features meet only if one requires the other. */
static void review_events(struct checker *checker, bool only_related) {
    VEC_EACH(item, &checker->load_list.items) {
        LIST_EACH(const struct definition, definition, &item->module->contributor.definitions,
                  in_contributor) {
            if (definition->symbol->kind == SYMBOL_EVENT)
                review_event(checker, item->module, (const struct event_type *)definition,
                             only_related);
        }
    }
}

static davit_status add_root(struct checker *checker, const struct manifest *manifest) {
    struct base *base = &checker->host->base;
    return VEC_PUSH(base, &checker->roots,
                    (struct requirement){.name = name_text(base, manifest->name)});
}

static davit_status give_folder(struct checker *checker, const char *folder) {
    struct base *base = &checker->host->base;
    struct manifest *manifest = NULL;
    (void)manifest_salvage(&checker->survey.report, folder, &manifest);
    if (!manifest) return DAVIT_OK;
    const struct manifest *first = map_get(&checker->given, manifest->name.key);
    if (first)
        report_warning(&checker->survey.report, DAVIT_DUPLICATE, manifest->file,
                       "%s: the feature in %s is named '%s' too, and only one can be used",
                       manifest->file, first->folder, name_text(base, manifest->name));
    davit_status status =
        first ? DAVIT_OK : map_put(base, &checker->given, manifest->name.key, manifest);
    if (!first && !status) return add_root(checker, manifest);
    manifest_release(base, manifest);
    return status;
}

/* So that the actions which run with them can be checked. */
static davit_status add_used(struct checker *checker, const struct manifest *manifest) {
    struct catalogue *catalogue = checker->survey.catalogue;
    bool has_with = false;
    for (uint32_t i = 0; i < manifest->action_count; i++)
        has_with = has_with || node_get(manifest->actions[i].node, "with");
    for (uint32_t i = 0; has_with && i < manifest->used_count; i++) {
        const struct requirement *used = &manifest->used[i];
        const struct manifest *found;
        TRY(catalogue_peek_any(catalogue, used->name, &found));
        if (found) TRY(add_root(checker, found));
    }
    return DAVIT_OK;
}

static davit_status check_features(struct checker *checker) {
    for (const char *const *folder = checker->check->paths; *folder; folder++)
        TRY(give_folder(checker, *folder));
    TRY(survey_open(&checker->survey, (struct nearby){.plugins = checker->check->plugins}));
    catalogue_judge_apart(checker->survey.catalogue, true);
    for (uint32_t i = 0, count = checker->roots.count; i < count; i++)
        TRY(add_used(checker,
                     map_get(&checker->given,
                             name_lookup(&checker->host->base, checker->roots.items[i].name).key)));
    TRY(register_features(checker, checker->roots.items, checker->roots.count));
    TRY(review_features(checker));
    review_events(checker, true);
    rivals_report(&checker->rivals, &checker->survey.report, true);
    return check_settings(&checker->survey, &checker->load_list, NULL, checker->roles,
                          checker->is_blind);
}

static davit_status bind_actions(struct checker *checker, const struct experience *experience,
                                 const struct viewer *viewer) {
    struct base *base = &checker->host->base;
    struct registry *registry = &checker->host->runtime.registry;
    struct report *report = &checker->survey.report;
    davit_class pawn;
    (void)experience_find_pawn(report, experience, registry, viewer, &pawn);
    VEC_EACH(listed, &experience->actions) {
        struct partners *partners;
        if (!(listed->source.roles & checker->roles) ||
            action_read_partners(report, registry, viewer, &listed->source, &partners))
            continue;
        check_listed_partners(&checker->survey, &listed->source, partners);
        davit_status status = review_late(checker, viewer->code, &listed->source, partners,
                                          (struct rival){.holder = name_text(base, listed->lister),
                                                         .file = listed->source.document->file});
        mem_free(base, partners);
        TRY(status);
    }
    return DAVIT_OK;
}

/* The experience sees names as a contributor that requires its features would. */
static davit_status review_experience(struct checker *checker,
                                      const struct experience *experience) {
    struct base *base = &checker->host->base;
    struct contributor contributor = {.name = experience->name};
    TRY(VEC_RESERVE(base, &contributor.links.required, checker->load_list.items.count));
    VEC_EACH(item, &checker->load_list.items)
        contributor.links.required.items[contributor.links.required.count++] =
            &item->module->contributor;
    davit_status status = bind_actions(
        checker, experience, &(struct viewer){.code = &contributor, .holder = &contributor});
    contributor_free(base, &contributor);
    return status;
}

static davit_status check_experience(struct checker *checker, const struct experience *experience) {
    const char *plugins = checker->check->plugins;
    TRY(survey_open(&checker->survey,
                    (struct nearby){experience->home, plugins ? plugins : experience->plugins}));
    TRY(register_features(checker, experience->features.items, experience->features.count));
    check_ranges(&checker->survey, experience->features.items, experience->features.count,
                 checker->roles);
    TRY(check_copies(&checker->survey));
    (void)feature_set_check(&checker->features, &checker->survey.report, checker->roles,
                            &experience->waivers);
    TRY(review_features(checker));
    if (!checker->is_blind) TRY(review_experience(checker, experience));
    review_events(checker, false);
    rivals_report(&checker->rivals, &checker->survey.report, false);
    return check_settings(&checker->survey, &checker->load_list, experience, checker->roles,
                          checker->is_blind);
}

struct gathering {
    struct checker *checker;
    const char *stock; /* features in this folder are left out; may be NULL */
    bool with_nested;
};

enum { WITH_STOCK = 1, WITH_NESTED = 2 };

static void gather_feature(void *user, const char *name) {
    const struct gathering *gathering = user;
    struct survey *survey = &gathering->checker->survey;
    struct manifest *manifest;
    if (catalogue_find(survey->catalogue, &survey->report, name, &manifest)) return;
    if (manifest->is_nested && !gathering->with_nested) return;
    if (!gathering->stock || !manifest->folder ||
        strncmp(manifest->folder, gathering->stock, strlen(gathering->stock)))
        (void)add_root(gathering->checker, manifest);
}

/* Checks a level among all installed features, whose own faults it leaves unsaid. Gives the number
 * of the level's. */
static uint32_t try_level(davit_host *host, const struct davit_check *check, unsigned with,
                          davit_finding_visitor visit) {
    struct checker checker;
    checker_begin(&checker, host, check, NULL);
    const struct map *built_in = &host->features.built_in;
    for (uint32_t i = 0; i < built_in->capacity; i++) {
        if (built_in->slots[i].value) (void)add_root(&checker, built_in->slots[i].value);
    }
    struct gathering gathering = {&checker, with & WITH_STOCK ? NULL : host->features.stock_plugins,
                                  with & WITH_NESTED};
    if (!survey_open(&checker.survey, (struct nearby){.plugins = check->plugins}) &&
        !catalogue_list(checker.survey.catalogue, gather_feature, &gathering)) {
        catalogue_judge_apart(checker.survey.catalogue, true);
        (void)register_features(&checker, checker.roots.items, checker.roots.count);
    }

    checker.survey.visit = visit;
    checker.survey.report.errors = 0;
    struct viewer everyone = origin_viewer(&host->runtime.origin);
    check_level(&checker, &everyone, check->paths[0]);
    checker_end(&checker);
    return checker.survey.report.errors;
}

/* A level does not say which features it is for. Stock and nested ones are brought in only if that
 * helps, since their names could make a project's own ambiguous. */
static void check_lone_level(davit_host *host, const struct davit_check *check) {
    uint32_t fewest = UINT32_MAX;
    unsigned best = 0;
    for (unsigned with = 0; fewest && with <= (WITH_STOCK | WITH_NESTED); with++) {
        uint32_t faults = try_level(host, check, with, NULL);
        if (faults >= fewest) continue;
        fewest = faults;
        best = with;
    }
    if (fewest) try_level(host, check, best, check->finding);
}

void davit_inspect_check(davit_host *host, const struct davit_check *check) {
    if (check->subject == DAVIT_SUBJECT_LEVEL) {
        check_lone_level(host, check);
        return;
    }
    struct checker checker;
    checker_begin(&checker, host, check, check->finding);
    struct report *report = &checker.survey.report;
    struct experience *experience = NULL;
    if (check->subject == DAVIT_SUBJECT_FEATURES)
        (void)report_error(report, check_features(&checker), NULL);
    else
        (void)experience_salvage(report, check->paths[0],
                                 check->subject == DAVIT_SUBJECT_ACTION_SET, &experience);
    if (experience) (void)report_error(report, check_experience(&checker, experience), NULL);
    checker_end(&checker);
    experience_free(&host->base, experience);
}
