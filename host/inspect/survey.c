/* Reading experiences and manifests without running anything. */
#include "inspect/survey.h"

#include "base/names.h"
#include "experience/selection.h"
#include "inspect/script_place.h"
#include "os/path.h"
#include "json/reader.h"

#include <string.h>

static void pass_finding(void *user, const struct finding *finding) {
    const struct survey *survey = user;
    if (!survey->visit) return;
    struct base *base = survey->report.base;
    const struct script *script = survey->running ? survey->running->script : NULL;
    char spelled[MESSAGE_SIZE];
    char *file = script ? script_place_spell(base, script, finding->text, spelled) : NULL;
    survey->visit(survey->user, &(struct davit_finding){.level = finding->level,
                                                        .code = finding->code,
                                                        .feature = finding->feature,
                                                        .file = file ? file : finding->file,
                                                        .message = file ? spelled : finding->text});
    mem_free(base, file);
}

void survey_begin(struct survey *survey, davit_host *host, davit_finding_visitor visit,
                  void *user) {
    *survey = (struct survey){.report = {.base = &host->base, .hear = pass_finding, .user = survey},
                              .visit = visit,
                              .user = user,
                              .search.features = &host->features};
}

davit_status survey_open(struct survey *survey, struct nearby nearby) {
    return report_error(&survey->report,
                        features_open_catalogue(&survey->search, nearby, &survey->catalogue), NULL);
}

void survey_end(struct survey *survey) {
    resolution_free(survey->report.base, &survey->resolution);
    catalogue_close(survey->catalogue);
}

struct experience *survey_experience(struct survey *survey, const char *wanted, const char *beside,
                                     davit_role role) {
    struct report *report = &survey->report;
    struct experience *experience;
    (void)experience_open(report, wanted, beside, survey->search.features->experience_paths,
                          &experience);
    if (!experience || survey_open(survey, experience_nearby(experience))) return experience;
    (void)catalogue_resolve(survey->catalogue, report, experience->features.items,
                            experience->features.count, role_mask(role), &survey->resolution);
    (void)feature_set_check_resolved(&survey->resolution, report, role_mask(role),
                                     &experience->waivers);
    return experience;
}

static void tell_features(const struct survey *survey, const struct davit_plan_visitor *visitor) {
    const struct base *base = survey->report.base;
    const struct resolution *resolution = &survey->resolution;
    VEC_EACH(resolved, &resolution->features) {
        const char *name = name_text(base, resolved->manifest->name);
        visitor->feature(visitor->user, name, NULL);
        if (visitor->listed && resolved->is_root) visitor->listed(visitor->user, name);
        for (uint32_t i = 0; visitor->stand_in && i < resolved->manifest->required_count; i++) {
            const struct requirement *required = &resolved->manifest->required[i];
            davit_name provider = resolution->stand_ins.items[resolved->first_outcome + i];
            if (provider.key && !required->optional)
                visitor->stand_in(visitor->user, name, required->name, name_text(base, provider));
        }
        for (uint32_t i = 0; i < resolved->edge_count; i++) {
            uint32_t required = resolution->edges.items[resolved->first_edge + i];
            visitor->feature(visitor->user, name,
                             name_text(base, resolution->features.items[required].manifest->name));
        }
    }
}

/* Marks it and all that it keeps, and tells of each. */
static void tell_kept(struct module_instance *first, const struct davit_plan_visitor *visitor) {
    if (!first || first->is_visited) return;
    first->is_visited = true;
    first->found_from = NULL;
    for (struct module_instance *next = first, *at; (at = next) != NULL;) {
        next = at->found_from;
        if (at->module->manifest) visitor->held(visitor->user, module_name(at->module));
        LIST_EACH(const struct keeper, keeper, &at->keeping, in_keeping) {
            struct module_instance *kept = active_set_find(at->world, keeper->feature);
            if (!kept || kept->is_visited) continue;
            kept->is_visited = true;
            kept->found_from = next;
            next = kept;
        }
    }
}

/* What a suspended feature requires stays for as long as that is held. */
static void tell_spared(const struct world *world, davit_name feature,
                        const struct davit_plan_visitor *visitor) {
    struct module *held = features_find(world->active_set->features, feature);
    if (!held || !held->in_suspended.next) return;
    INSTANCES_EACH(instance, world) {
        if (contributor_requires(&held->contributor, &instance->module->contributor, NULL))
            tell_kept(instance, visitor);
    }
}

static void tell_held(const struct survey *survey, const struct davit_plan_visitor *visitor) {
    const struct world *world = inspect_world(visitor->world);
    LIST_EACH(const struct hold, hold, &world->active_set->holds, entry.in_subject) {
        if (hold->keeper.by) continue;
        tell_kept(active_set_find(world, hold->keeper.feature), visitor);
        tell_spared(world, hold->keeper.feature, visitor);
    }
    VEC_EACH(resolved, &survey->resolution.features)
        tell_kept(active_set_find(world, resolved->manifest->name), visitor);
    INSTANCES_EACH(instance, world) {
        instance->is_visited = false;
    }
}

davit_status davit_inspect_plan(davit_host *host, const char *experience, const char *beside,
                                davit_role role, const struct davit_plan_visitor *visitor) {
    struct survey survey;
    survey_begin(&survey, host, visitor->finding, visitor->user);
    if (visitor->world.table)
        beside = experience_path_now(inspect_world(visitor->world)->running->experience);
    struct experience *read =
        experience ? survey_experience(&survey, experience, beside, role) : NULL;
    if (read && visitor->experience)
        visitor->experience(visitor->user, name_text(&host->base, read->name), read->path);
    if (read && read->description && visitor->description)
        visitor->description(visitor->user, read->description);
    if (read && visitor->route) visitor->route(visitor->user, experience_path_now(read));
    if (visitor->feature) tell_features(&survey, visitor);
    if (visitor->held) tell_held(&survey, visitor);
    survey_end(&survey);
    experience_free(&host->base, read);
    return survey.report.errors ? fault_raise(&survey.report.first, &host->base) : DAVIT_OK;
}

static davit_status select_in(davit_host *host, const char *path, const char *const *features) {
    uint32_t count = 0;
    while (features[count]) count++;
    size_t head = sizeof(struct selection) + count * sizeof(davit_name), size = strlen(path) + 1;
    struct selection *selection = davit_memory_alloc(davit_host_scope(host), head + size, NULL);
    if (!selection) return DAVIT_NO_MEMORY;
    selection->path = memcpy((char *)selection + head, path, size);
    selection->count = count;
    for (uint32_t i = 0; i < count; i++) {
        TRY(name_check(&host->base, features[i], NOT_IN_FEATURE_NAME));
        TRY(name_intern(&host->base, features[i], &selection->names[i]));
    }
    host->features.selection = selection;
    return DAVIT_OK;
}

davit_status davit_inspect_select(davit_host *host, const char *experience,
                                  const char *const *features) {
    struct base *base = &host->base;
    char *route;
    TRY(experience_locate(base, experience, NULL, host->features.experience_paths, &route));
    char *path = path_absolute(base, route);
    davit_status status = path ? select_in(host, path, features) : DAVIT_NO_MEMORY;
    mem_free(base, path);
    mem_free(base, route);
    return status;
}

static enum davit_subject subject_of(const struct node *root) {
    for (uint32_t i = 0; i < root->count; i++) {
        if (root->items[i].type != NODE_NULL && experience_only_has(root->items[i].key))
            return DAVIT_SUBJECT_EXPERIENCE;
    }
    return node_get(root, "actors") && !node_get(root, "features") && !node_get(root, "actions")
               ? DAVIT_SUBJECT_LEVEL
               : DAVIT_SUBJECT_ACTION_SET;
}

enum davit_subject davit_inspect_file(davit_host *host, const char *path, davit_word_visitor set,
                                      void *user) {
    struct survey survey;
    survey_begin(&survey, host, NULL, NULL);
    struct reader reader;
    struct document *document = reader_open(&reader, &survey.report, path);
    if (!document) return DAVIT_SUBJECT_EXPERIENCE;
    const struct node *sets = node_get(&document->root, "action_sets");
    for (uint32_t i = 0; i < node_list_count(sets); i++) {
        const char *listed = read_path(&reader, node_list_at(sets, i), &document->arena);
        if (listed) set(user, listed);
    }
    enum davit_subject subject = subject_of(&document->root);
    document_free(&host->base, document);
    return subject;
}
