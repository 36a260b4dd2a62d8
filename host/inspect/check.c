/* Finds actions between which only the names of their features or files decide. */
#include "base/names.h"
#include "base/values.h"
#include "feature/bind.h"
#include "inspect/check_settings.h"
#include "inspect/survey.h"
#include "schema/event_type.h"
#include "snapshot/level.h"
#include "world/storage/table.h"
#include "json/document.h"

#include <stdlib.h>
#include <string.h>

struct contender {
    const char *class_name; /* "" for a setting */
    const char *subject;    /* a component type, a field or a setting */
    int32_t priority;
    const char *holder, *file;
    struct contributor *contributor; /* NULL for an action of an experience */
    uint64_t fingerprint;            /* of a component's values */
    davit_value operand[2];          /* of an override, as a list */
};

/* Zero all but `registry`. */
struct rivals {
    struct registry *registry;
    VEC(struct contender) contenders;
};

/* The binding, whose holder, file and contributor `who` gives, must last as long as `rivals`.
 */
davit_status rivals_add(struct rivals *rivals, const struct binding *binding, struct contender who);
/* Warns of each. With `only_related`, features meet only if one requires the other. */
void rivals_report(struct rivals *rivals, struct report *report, bool only_related);
void rivals_free(struct rivals *rivals);

static davit_status add_component(struct rivals *rivals, const davit_value *component,
                                  struct contender who) {
    struct base *base = rivals->registry->ledger->base;
    struct viewer everyone = origin_viewer(&runtime_of(rivals->registry->ledger)->origin);
    struct type *type;
    TRY(type_find(rivals->registry, &everyone, component->key, &type));
    void *bytes = mem_copy(base, type->defaults, type->size);
    if (!bytes) return DAVIT_NO_MEMORY;
    davit_status status = type_write_values(base, type, component->as.items, bytes);
    who.subject = component->key;
    who.fingerprint = type_fingerprint(base, type, bytes);
    mem_free(base, bytes);
    TRY(status);
    return VEC_PUSH(base, &rivals->contenders, who);
}

davit_status rivals_add(struct rivals *rivals, const struct binding *binding,
                        struct contender who) {
    struct base *base = rivals->registry->ledger->base;
    const davit_value *params = binding->params;
    const char *action = name_text(base, binding->type->definition.qualified);
    who.class_name = davit_values_text(params, "class", "");
    who.priority = (int32_t)davit_values_number(params, "priority", 0);
    if (!strcmp(action, "host:add_components")) {
        DAVIT_VALUE_EACH(component, davit_values_list(params, "components"))
            TRY(add_component(rivals, component, who));
    }
    const davit_value *set = davit_values_find(params, "set");
    if (strcmp(action, "host:override") || !set) return DAVIT_OK;
    const davit_value *setting = davit_values_find(params, "setting");
    who.subject =
        setting ? name_text(base, setting->as.name) : davit_values_text(params, "field", "");
    who.operand[0] = *set;
    return VEC_PUSH(base, &rivals->contenders, who);
}

static int compare_targets(const struct contender *a, const struct contender *b) {
    int order = text_compare(a->class_name, b->class_name);
    return order ? order : text_compare(a->subject, b->subject);
}

/* Within one target, as the host ranks them. */
static int compare_contenders(const void *first, const void *second) {
    const struct contender *a = first, *b = second;
    int order = compare_targets(a, b);
    if (!order) order = (a->priority < b->priority) - (a->priority > b->priority);
    return order ? order : text_compare(a->holder, b->holder);
}

static bool are_related(struct contributor *a, struct contributor *b) {
    return contributor_requires(a, b, NULL) || contributor_requires(b, a, NULL);
}

static bool are_rivals(const struct contender *a, const struct contender *b, bool only_related) {
    if (!text_compare(a->holder, b->holder)) return false;
    if (a->fingerprint == b->fingerprint && values_equal(a->operand, b->operand)) return false;
    return !only_related || are_related(a->contributor, b->contributor);
}

static const char *bare(const char *qualified) {
    const char *colon = strrchr(qualified, ':');
    return colon ? colon + 1 : qualified;
}

void rivals_report(struct rivals *rivals, struct report *report, bool only_related) {
    if (!rivals->contenders.count) return;
    qsort(rivals->contenders.items, rivals->contenders.count, sizeof(struct contender),
          compare_contenders);
    const struct contender *leader = rivals->contenders.items;
    VEC_EACH(other, &rivals->contenders) {
        if (compare_targets(leader, other) || leader->priority != other->priority) leader = other;
        if (!are_rivals(leader, other, only_related)) continue;
        report->feature = other->contributor ? other->holder : NULL;
        report_warning(report, DAVIT_TIE, other->file,
                       "'%s' and '%s' give different values for %s%s%s at the same priority; '%s' "
                       "wins only because its name sorts first: set a \"priority\"",
                       leader->holder, other->holder, bare(other->subject),
                       *other->class_name ? " on " : "", bare(other->class_name), leader->holder);
    }
    report->feature = NULL;
}

void rivals_free(struct rivals *rivals) {
    VEC_FREE(rivals->registry->ledger->base, &rivals->contenders);
}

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
                                .load_list.features = &host->features,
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
    if (!checker->modules[index] || is_unfit(checker, name)) return false;
    for (uint32_t i = 0; i < resolved->edge_count; i++) {
        if (!checker->modules[resolution->edges.items[resolved->first_edge + i]]) return false;
    }
    const struct davit_check *check = checker->check;
    check->opening(check->user, manifest->library ? manifest->library : manifest->file, name);
    (void)module_register(checker->modules[index], &checker->survey.report, checker->roles);
    checker->survey.report.feature = NULL;
    check->opening(check->user, NULL, NULL);
    return !manifest->library || checker->modules[index]->image;
}

static davit_status register_features(struct checker *checker, const struct requirement *roots,
                                      uint32_t count) {
    struct survey *survey = &checker->survey;
    catalogue_salvage(survey->catalogue);
    (void)catalogue_resolve(survey->catalogue, &survey->report, roots, count, checker->roles,
                            &survey->resolution);
    checker->is_blind = survey->resolution.lacks_broken;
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
                                  const struct binding *binding, struct contender who) {
    const char *type = name_text(&checker->host->base, binding->type->definition.qualified);
    if (strcmp(type, "host:load_level")) return rivals_add(&checker->rivals, binding, who);
    const char *path = davit_values_text(binding->params, "path", "");
    checker->check->level(checker->check->user, path);
    if (!checker->is_blind) check_level(checker, viewer, path);
    return DAVIT_OK;
}

static davit_status review_features(struct checker *checker) {
    VEC_EACH(item, &checker->load_list.items) {
        struct module *module = item->module;
        struct contender who = {.holder = name_text(&checker->host->base, module->contributor.name),
                                .file = module->manifest->file,
                                .contributor = &module->contributor};
        struct viewer viewer = origin_viewer(&module->origin);
        checker->survey.report.feature = who.holder;
        if (!checker->is_blind)
            manifest_check_renames(&checker->survey.report, module->manifest,
                                   &checker->host->runtime.registry, &module->contributor,
                                   &checker->host->features.loaded);
        for (uint32_t i = 0; i < module->action_count; i++) {
            if (module->actions[i].stage != ACTION_UNBOUND)
                TRY(review_action(checker, &viewer, &module->actions[i].binding, who));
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
        report->feature = name_text(report->base, module->contributor.name);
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
    TRY(survey_open(&checker->survey, experience->home, plugins ? plugins : experience->plugins));
    TRY(register_features(checker, experience->features.items, experience->features.count));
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
    struct viewer everyone = origin_viewer(&host->runtime.origin);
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
