#include "experience/job.h"

#include "base/names.h"
#include "experience/selection.h"
#include "extension/manager.h"
#include "feature/action_pool.h"
#include "feature/builtin_actions.h"
#include "world/actor/hierarchy.h"

davit_status job_set_experience(struct job *job, struct experience *experience) {
    job->experience = experience;
    job->has_contents = true;
    if (!experience) return DAVIT_OK;
    VEC_EACH(feature, &experience->features) TRY(VEC_PUSH(job->world->base, &job->roots, *feature));
    job->listed_count = job->roots.count;
    return DAVIT_OK;
}

davit_status job_add_root(struct job *job, davit_name feature) {
    struct base *base = job->world->base;
    return VEC_PUSH(base, &job->roots,
                    (struct requirement){.name = name_text(base, feature), .roles = ROLE_ANY});
}

static bool is_leaving(const struct module_instance *instance) {
    return instance->module->contributor.reload_phase == RELOAD_LEAVING;
}

/* One that stays is resolved only to see its optional features, so the policy may refuse it. What
 * is only required follows those that require it, which may want it no longer. */
static davit_status add_if_held(struct job *job, const struct module_instance *instance,
                                bool by_game) {
    if (!active_set_is_held(instance, by_game)) return DAVIT_OK;
    TRY(job_add_root(job, instance->module->contributor.name));
    job->roots.items[job->roots.count - 1].optional = !is_leaving(instance);
    return DAVIT_OK;
}

davit_status job_keep_all(struct job *job) {
    TRY(job_set_experience(job, job->world->running->experience));
    UNSURE_INSTANCES_EACH(instance, job->world)
    TRY(add_if_held(job, instance, false));
    return DAVIT_OK;
}

davit_status job_keep_held(struct job *job) {
    UNSURE_INSTANCES_EACH(instance, job->world)
    TRY(add_if_held(job, instance, !is_leaving(instance)));
    return DAVIT_OK;
}

static davit_status note_missed(const struct job *job, const struct requirement *wanted,
                                uint32_t count, uint32_t first_outcome) {
    struct features *features = job->search.features;
    for (uint32_t i = 0; i < count; i++) {
        if (job->resolution.outcomes.items[first_outcome + i] == OUTCOME_ABSENT)
            TRY(map_put(features->base, &features->missed,
                        name_lookup(features->base, wanted[i].name).key, features));
    }
    return DAVIT_OK;
}

davit_status job_resolve(struct job *job, struct load_list *load_list) {
    struct world *world = job->world;
    struct report report = {.base = world->base};
    unsigned roles = role_mask(world->role);
    const struct experience *near = job->experience ? job->experience : world->running->experience;
    job->search = (struct search){load_list->features, &load_list->manifests,
                                  near ? near->home : NULL, job->has_contents ? NULL : world};
    TRY(features_open_catalogue(&job->search, near ? near->plugins : NULL, &job->catalogue));
    davit_status status = catalogue_resolve(job->catalogue, &report, job->roots.items,
                                            job->roots.count, roles, &job->resolution);
    if (status) return report.first.status ? fault_raise(&report.first, world->base) : status;
    TRY(note_missed(job, job->roots.items, job->listed_count, 0));
    VEC_EACH(resolved, &job->resolution.features)
        TRY(note_missed(job, resolved->manifest->required, resolved->manifest->required_count,
                        resolved->first_outcome));
    job->modules = mem_alloc(world->base, job->resolution.features.count * sizeof(void *));
    if (!job->modules) return DAVIT_NO_MEMORY;
    return load_list_add(load_list, &job->resolution, world, roles, job->modules);
}

bool job_is_outdated(const struct job *job, uint32_t index) {
    const struct resolved *resolved = &job->resolution.features.items[index];
    const struct module *module = job->modules[index];
    if (!module) module = features_find(job->search.features, resolved->manifest->name);
    if (!module || module->contributor.reload_phase != RELOAD_STEADY ||
        module->manifest != resolved->manifest)
        return false;
    for (uint32_t i = 0; i < module->manifest->required_count; i++) {
        enum requirement_outcome now = job->resolution.outcomes.items[resolved->first_outcome + i];
        enum requirement_outcome before = module->outcomes[i];
        /* A world of a new role adds to a module, but one that it is in already has no other way.
         */
        if (before ? now && now != before : now == OUTCOME_MET && instance_in(module, job->world))
            return true;
    }
    return false;
}

bool job_brings_missed(const struct job *job) {
    VEC_EACH(resolved, &job->resolution.features) {
        davit_name name = resolved->manifest->name;
        if (map_get(&job->search.features->missed, name.key) && !active_set_find(job->world, name))
            return true;
    }
    return false;
}

/* The experience as a contributor that requires its features, for the sake of finding names. */
static davit_status list_features(struct job *job, const struct load_list *load_list,
                                  struct contributor *contributor) {
    struct base *base = job->world->base;
    for (uint32_t i = 0; i < job->listed_count; i++) {
        if (job->resolution.outcomes.items[i] != OUTCOME_MET) continue;
        davit_name name = name_lookup(base, job->roots.items[i].name);
        struct module *module = map_get(&load_list->modules, name.key);
        if (!module) module = features_find(load_list->features, name);
        TRY(VEC_PUSH(base, &job->contents.features, module->contributor.name));
        TRY(VEC_PUSH(base, &contributor->links.required, &module->contributor));
    }
    return DAVIT_OK;
}

static bool holds_actors_of(const struct module *module, const struct table *table) {
    VEC_EACH(page, &table->pages) {
        if (!*page) continue;
        ROWS_EACH(index, &(*page)->live) {
            const struct entry *group = group_of((struct row){*page, index});
            if (group && group->scope->origin->holder == &module->contributor) return true;
        }
    }
    return false;
}

/* A level's names are in its file, so only its actors show that they have come to mean others. */
static bool loses_actors(const struct module *module, const struct world *world,
                         struct contributor *experience) {
    if (experience->reload_phase != RELOAD_STEADY ||
        !builtin_reads_names(module->actions[0].binding.type))
        return false;
    VEC_EACH(table, &world->tables) {
        if (!contributor_requires(experience, (*table)->class->definition.contributor, NULL) &&
            holds_actors_of(module, *table))
            return true;
    }
    return false;
}

/* In a reload, an action starts again if its type is reloaded, or a field that it depends on. */
static bool can_stay(const struct module *running, const struct module *module) {
    const struct binding *binding = &module->actions[0].binding;
    if (running->actions[0].binding.type != binding->type) return false;
    VEC_EACH(contributor, &binding->mentions) {
        if ((*contributor)->reload_phase == RELOAD_ARRIVING &&
            builtin_depends_on_layout(binding->type))
            return false;
    }
    return true;
}

/* Lets the action see, and keep loaded, all that the experience does. */
static davit_status require_all(struct module *module, const struct contributor *experience) {
    VEC_EACH(feature, &experience->links.required) TRY(module_require(module, module_of(*feature)));
    return DAVIT_OK;
}

static davit_status list_action(struct job *job, struct load_list *load_list, struct module *module,
                                struct module *match) {
    struct base *base = job->world->base;
    bool is_kept = match && can_stay(match, module);
    if (is_kept) {
        davit_status status = VEC_PUSH(base, &job->kept, (struct kept){match, module});
        if (status) module_release(module);
        TRY(status);
    } else {
        module->predecessor = match;
        TRY(load_list_push(load_list, module, role_mask(job->world->role)));
        TRY(VEC_PUSH(base, &job->actions, module));
    }
    return VEC_PUSH(base, &job->contents.actions, is_kept ? match : module);
}

static davit_status bind_actions(struct job *job, struct load_list *load_list,
                                 const struct viewer *viewer, struct action_pool *running) {
    struct world *world = job->world;
    struct report report = {.base = world->base};
    if (experience_find_pawn(&report, job->experience, &world->runtime->registry, viewer,
                             &job->contents.default_pawn) &&
        !selection_excuses(job->experience, &report))
        return fault_raise(&report.first, world->base);
    VEC_EACH(listed, &job->experience->actions) {
        if (!(listed->source.roles & role_mask(world->role))) continue;
        struct binding binding = {0};
        if (action_bind(&report, &world->runtime->registry, viewer, &listed->source, &binding)) {
            binding_free(world->base, &binding);
            if (selection_excuses(job->experience, &report)) continue;
            return fault_raise(&report.first, world->base);
        }
        struct module *module;
        TRY(module_create_action(load_list->features, &binding, &listed->source, listed->lister,
                                 listed->set, load_list->reload_phase, &module));
        module->contributor.listed = (uint32_t)(listed - job->experience->actions.items) + 1;
        struct module *match = action_pool_take(running, &module->actions[0].binding, module->set);
        if (match && loses_actors(match, world, viewer->code)) match = NULL;
        if (match && match->actions[0].is_stale && job->experience != world->running->experience)
            match = NULL;
        TRY(list_action(job, load_list, module, match));
        if (builtin_reads_names(module->actions[0].binding.type))
            TRY(require_all(module, viewer->code));
    }
    return DAVIT_OK;
}

static bool runs_before(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const struct module *)a)->actions[0].phase <
           ((const struct module *)b)->actions[0].phase;
}

davit_status job_bind(struct job *job, struct load_list *load_list) {
    struct base *base = job->world->base;
    if (!job->experience) return DAVIT_OK;
    const struct experience_contents *present = &job->world->running->contents;
    struct action_pool running = {.base = base, .by_params = true};
    struct contributor contributor = {.name = job->experience->name,
                                      .reload_phase = load_list->reload_phase};
    davit_status status = list_features(job, load_list, &contributor);
    for (uint32_t i = present->actions.count; !status && i-- > 0;) {
        struct module *module = present->actions.items[i];
        status = action_pool_add(&running, &module->actions[0].binding, module->set, module);
    }
    if (!status)
        status =
            bind_actions(job, load_list,
                         &(struct viewer){.code = &contributor, .holder = &contributor}, &running);
    sort_pointers((void *)job->actions.items, job->actions.count, runs_before, NULL);
    contributor_free(base, &contributor);
    action_pool_free(&running);
    return status;
}

static davit_status open_instance(struct job *job) {
    const struct resolution *resolution = &job->resolution;
    uint32_t feature_count = resolution->features.count;
    if (job->next >= feature_count)
        return instance_open(job->actions.items[job->next - feature_count], job->world, NULL, NULL,
                             0, &job->entering);

    const struct resolved *resolved = &resolution->features.items[job->next];
    struct module *module = job->modules[job->next];
    if (!module || instance_in(module, job->world)) return DAVIT_OK;
    const uint32_t *required =
        resolved->edge_count ? &resolution->edges.items[resolved->first_edge] : NULL;
    return instance_open(module, job->world, job->modules, required, resolved->edge_count,
                         &job->entering);
}

davit_status job_advance(struct job *job) {
    if (!job->entering) TRY(open_instance(job));
    struct module_instance *instance = job->entering;
    if (instance) {
        const char *name = name_text(job->world->base, instance->module->contributor.name);
        base_trace(job->world->base, true, "activate", name, name);
        davit_status status = instance_advance(instance);
        base_trace(job->world->base, false, "activate", name, name);
        if (status || !instance->is_announced) return status;
    }
    job->entering = NULL;
    job->next++;
    return DAVIT_OK;
}

/* It takes the name and place that a fresh load would give it, and the versions that it now names.
 */
static void renew(const struct world *world, struct kept kept) {
    struct contributor *contributor = &kept.module->contributor;
    struct contributor *twin = &kept.twin->contributor;
    const struct links before = contributor->links;
    contributor->name = twin->name;
    contributor->listed = twin->listed;
    contributor->links = twin->links;
    twin->links = before;
    kept.module->actions[0].view.source = kept.twin->actions[0].view.source;
    struct module_instance *instance = instance_in(kept.module, world);
    instance->origin.home->label = kept.module->origin.home->label = contributor->name;
}

static void keep_outcomes(const struct job *job) {
    for (uint32_t i = 0; i < job->resolution.features.count; i++) {
        const struct resolved *resolved = &job->resolution.features.items[i];
        struct module *module = job->modules[i];
        for (uint32_t j = 0; module && j < resolved->manifest->required_count; j++) {
            if (!module->outcomes[j])
                module->outcomes[j] = job->resolution.outcomes.items[resolved->first_outcome + j];
        }
    }
}

void job_commit(struct job *job) {
    struct running_experience *running = job->world->running;
    keep_outcomes(job);
    if (!job->has_contents) return;
    const struct experience_contents contents = running->contents;
    running->contents = job->contents;
    job->contents = contents;
    struct experience *before = running->experience;
    running->experience = job->experience;
    job->experience = before;
    running_relist(job->world, &job->contents);

    VEC_EACH(kept, &job->kept) renew(job->world, *kept);
    VEC_EACH(kept, &job->kept) manager_rerank(&instance_in(kept->module, job->world)->origin);
    while (job->kept.count) module_release(job->kept.items[--job->kept.count].twin);
}

void job_free(struct job *job) {
    struct base *base = job->world->base;
    VEC_EACH(kept, &job->kept) module_release(kept->twin);
    VEC_FREE(base, &job->kept);
    contents_free(base, &job->contents);
    VEC_FREE(base, &job->roots);
    VEC_FREE(base, &job->actions);
    mem_free(base, (void *)job->modules);
    resolution_free(base, &job->resolution);
    catalogue_close(job->catalogue);
    if (job->experience && job->experience != job->world->running->experience)
        experience_free(base, job->experience);
}
