/* davit_inspect_check(): the first half of a change, carried on past every fault and then undone.
 */
#include "api/inspect_survey.h"
#include "api/inspect_ties.h"

#include "base/names.h"
#include "document/document.h"
#include "feature/level.h"

#include <string.h>

struct checker {
    davit_host *host;
    const struct davit_check *check;
    unsigned roles;
    struct survey survey;
    struct map given; /* by name: the manifests of the folders to check */
    VEC(struct requirement) roots;
    struct intake intake;
    struct unit **units; /* for each feature of the resolution */
    /* A manifest or a plugin could not be read, so the names that it defines are unknown. */
    bool is_blind;
    struct ties ties;
    VEC(struct binding) bindings; /* of an experience's actions */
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
                                .intake.features = &host->features,
                                .ties.registry = &host->realm.registry};
    survey_begin(&checker->survey, host, visit, check->user);
    checker->survey.search.preferred = &checker->given;
    host->realm.registry.definer = find_definer;
    host->realm.registry.user = checker;
}

static void checker_end(struct checker *checker) {
    struct base *base = &checker->host->base;
    checker->host->realm.registry.definer = NULL;
    ties_free(&checker->ties);
    VEC_EACH(binding, &checker->bindings) binding_free(base, binding);
    VEC_FREE(base, &checker->bindings);
    intake_free(&checker->intake);
    mem_free(base, (void *)checker->units);
    VEC_FREE(base, &checker->roots);
    survey_end(&checker->survey);
    for (uint32_t i = 0; i < checker->given.capacity; i++) {
        if (checker->given.slots[i].value) manifest_release(base, checker->given.slots[i].value);
    }
    map_free(base, &checker->given);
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
    if (!checker->units[index] || is_unfit(checker, name)) return false;
    for (uint32_t i = 0; i < resolved->edge_count; i++) {
        if (!checker->units[resolution->edges.items[resolved->first_edge + i]]) return false;
    }
    const struct davit_check *check = checker->check;
    check->opening(check->user, manifest->library ? manifest->library : manifest->file, name);
    (void)unit_register(checker->units[index], &checker->survey.report, checker->roles);
    checker->survey.report.feature = NULL;
    check->opening(check->user, NULL, NULL);
    return !manifest->library || checker->units[index]->image;
}

static davit_status register_features(struct checker *checker, const struct requirement *roots,
                                      uint32_t count) {
    struct survey *survey = &checker->survey;
    catalogue_salvage(survey->catalogue);
    (void)catalogue_resolve(survey->catalogue, &survey->report, roots, count, checker->roles,
                            &survey->resolution);
    checker->is_blind = survey->resolution.lacks_broken;
    checker->units =
        mem_alloc(&checker->host->base, survey->resolution.features.count * sizeof(void *));
    if (!checker->units) return DAVIT_NO_MEMORY;
    TRY(intake_add(&checker->intake, &survey->resolution, NULL, checker->roles, checker->units));
    for (uint32_t i = 0; i < survey->resolution.features.count; i++) {
        if (register_feature(checker, i)) continue;
        checker->units[i] = NULL;
        checker->is_blind = true;
    }
    return DAVIT_OK;
}

static void check_level(struct checker *checker, const struct viewer *viewer, const char *path) {
    (void)level_check(&checker->survey.report, &checker->host->realm.registry, viewer, path);
}

/* `viewer` is that of whoever lists the action. */
static davit_status review_action(struct checker *checker, const struct viewer *viewer,
                                  const struct binding *binding, struct contender who) {
    const char *type = name_text(&checker->host->base, binding->type->definition.qualified);
    if (strcmp(type, "host:load_level")) return ties_add(&checker->ties, binding, who);
    const char *path = davit_values_text(binding->params, "path", "");
    checker->check->level(checker->check->user, path);
    if (!checker->is_blind) check_level(checker, viewer, path);
    return DAVIT_OK;
}

static davit_status review_features(struct checker *checker) {
    VEC_EACH(item, &checker->intake.items) {
        struct unit *unit = item->unit;
        struct contender who = {.holder = name_text(&checker->host->base, unit->owner.name),
                                .file = unit->manifest->file,
                                .owner = &unit->owner};
        struct viewer viewer = origin_viewer(&unit->origin);
        checker->survey.report.feature = who.holder;
        for (uint32_t i = 0; i < unit->action_count; i++) {
            if (unit->actions[i].stage != ACTION_UNBOUND)
                TRY(review_action(checker, &viewer, &unit->actions[i].binding, who));
        }
    }
    checker->survey.report.feature = NULL;
    return DAVIT_OK;
}

static davit_status add_root(struct checker *checker, const struct manifest *manifest) {
    struct base *base = &checker->host->base;
    return VEC_PUSH(
        base, &checker->roots,
        (struct requirement){.name = name_text(base, manifest->name), .roles = ROLE_ANY});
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

static davit_status check_features(struct checker *checker) {
    for (const char *const *folder = checker->check->paths; *folder; folder++)
        TRY(give_folder(checker, *folder));
    TRY(survey_open(&checker->survey, NULL, checker->check->plugins));
    TRY(register_features(checker, checker->roots.items, checker->roots.count));
    TRY(review_features(checker));
    ties_report(&checker->ties, &checker->survey.report, true);
    return DAVIT_OK;
}

static davit_status bind_actions(struct checker *checker, const struct experience *experience,
                                 const struct viewer *viewer) {
    struct base *base = &checker->host->base;
    struct registry *registry = &checker->host->realm.registry;
    struct report *report = &checker->survey.report;
    davit_class pawn;
    (void)experience_find_pawn(report, experience, registry, viewer, &pawn);
    VEC_EACH(listed, &experience->actions) {
        if (!(listed->source.roles & checker->roles)) continue;
        TRY(VEC_PUSH(base, &checker->bindings, (struct binding){0}));
        struct binding *binding = &checker->bindings.items[checker->bindings.count - 1];
        if (action_bind(report, registry, viewer, &listed->source, binding)) continue;
        TRY(review_action(checker, viewer, binding,
                          (struct contender){.holder = name_text(base, listed->lister),
                                             .file = listed->source.document->file}));
    }
    return DAVIT_OK;
}

/* The experience sees names as an owner that requires its features would. */
static davit_status review_experience(struct checker *checker,
                                      const struct experience *experience) {
    struct base *base = &checker->host->base;
    struct owner owner = {.name = experience->name};
    TRY(VEC_RESERVE(base, &owner.required, checker->intake.items.count));
    VEC_EACH(item, &checker->intake.items)
        owner.required.items[owner.required.count++] = &item->unit->owner;
    davit_status status =
        bind_actions(checker, experience, &(struct viewer){.code = &owner, .holder = &owner});
    owner_free(base, &owner);
    return status;
}

static davit_status check_experience(struct checker *checker, const struct experience *experience) {
    const char *plugins = checker->check->plugins;
    TRY(survey_open(&checker->survey, experience->home, plugins ? plugins : experience->plugins));
    TRY(register_features(checker, experience->features.items, experience->features.count));
    TRY(review_features(checker));
    if (!checker->is_blind) TRY(review_experience(checker, experience));
    ties_report(&checker->ties, &checker->survey.report, false);
    return DAVIT_OK;
}

struct gathering {
    struct checker *checker;
    const char *stock; /* features in this folder are left out; may be NULL */
};

static void gather_feature(void *user, const char *name) {
    const struct gathering *gathering = user;
    struct survey *survey = &gathering->checker->survey;
    struct manifest *manifest;
    if (catalogue_find(survey->catalogue, &survey->report, name, &manifest)) return;
    if (!gathering->stock || !manifest->folder ||
        strncmp(manifest->folder, gathering->stock, strlen(gathering->stock)))
        (void)add_root(gathering->checker, manifest);
}

/* Checks a level among all installed features, whose own faults it leaves unsaid. Gives the number
 * of the level's. */
static uint32_t try_level(davit_host *host, const struct davit_check *check, bool with_stock,
                          davit_finding_visitor visit) {
    struct checker checker;
    checker_begin(&checker, host, check, NULL);
    const struct map *built_in = &host->features.built_in;
    for (uint32_t i = 0; i < built_in->capacity; i++) {
        if (built_in->slots[i].value) (void)add_root(&checker, built_in->slots[i].value);
    }
    struct gathering gathering = {&checker, with_stock ? NULL : host->features.stock_plugins};
    if (!survey_open(&checker.survey, NULL, check->plugins) &&
        !catalogue_list(checker.survey.catalogue, gather_feature, &gathering))
        (void)register_features(&checker, checker.roots.items, checker.roots.count);

    checker.survey.visit = visit;
    checker.survey.report.errors = 0;
    struct viewer everyone = origin_viewer(&host->realm.origin);
    check_level(&checker, &everyone, check->paths[0]);
    checker_end(&checker);
    return checker.survey.report.errors;
}

/* A level does not say which features it is for. The stock ones are brought in only if that helps,
 * since their names could make a project's own ambiguous. */
static void check_lone_level(davit_host *host, const struct davit_check *check) {
    uint32_t without = try_level(host, check, false, NULL);
    if (without)
        try_level(host, check, try_level(host, check, true, NULL) < without, check->finding);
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
