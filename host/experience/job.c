#include "experience/job.h"

#include "base/names.h"
#include "base/values.h"
#include "extension/manager.h"
#include "feature/builtin_actions.h"
#include "world/actor/hierarchy.h"

#include <string.h>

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

davit_status job_resolve(struct job *job, struct load_list *load_list) {
    struct world *world = job->world;
    struct report report = {.base = world->base};
    unsigned roles = role_mask(world->role);
    const struct experience *near = job->experience ? job->experience : world->running->experience;
    job->search =
        (struct search){load_list->features, &load_list->manifests, near ? near->home : NULL};
    TRY(features_open_catalogue(&job->search, near ? near->plugins : NULL, &job->catalogue));
    davit_status status = catalogue_resolve(job->catalogue, &report, job->roots.items,
                                            job->roots.count, roles, &job->resolution);
    if (status) return report.first.status ? fault_raise(&report.first, world->base) : status;
    job->modules = mem_alloc(world->base, job->resolution.features.count * sizeof(void *));
    if (!job->modules) return DAVIT_NO_MEMORY;
    return load_list_add(load_list, &job->resolution, world, roles, job->modules);
}

/* The experience as a contributor that requires its features, for the sake of finding names. */
static davit_status list_features(struct job *job, const struct load_list *load_list,
                                  struct contributor *contributor) {
    struct base *base = job->world->base;
    for (uint32_t i = 0; i < job->listed_count; i++) {
        const struct requirement *listed = &job->roots.items[i];
        davit_name name = name_lookup(base, listed->name);
        struct module *module = name.key ? map_get(&load_list->modules, name.key) : NULL;
        if (!module && active_set_find(job->world, name))
            module = features_find(load_list->features, name);
        if (!module || !(listed->roles & module->manifest->roles & role_mask(job->world->role)))
            continue;
        TRY(VEC_PUSH(base, &job->contents.features, module->contributor.name));
        TRY(VEC_PUSH(base, &contributor->required, &module->contributor));
    }
    return DAVIT_OK;
}

static bool says_the_same(const struct module *a, const struct module *b) {
    const struct binding *first = &a->actions[0].binding;
    const struct binding *second = &b->actions[0].binding;
    if (first->type->definition.symbol != second->type->definition.symbol || !a->set != !b->set)
        return false;
    return (!a->set || strcmp(a->set, b->set) == 0) && values_equal(first->params, second->params);
}

/* Takes the running action that says the same out of `running`, which has NULL for those taken.
 * It looks first after the last match, so an unchanged list takes linear time. */
static struct module *take_match(struct module **running, uint32_t count, uint32_t *from,
                                 const struct module *module) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = (*from + i) % count;
        struct module *match = running[at];
        if (!match || !says_the_same(match, module)) continue;
        running[at] = NULL;
        *from = at + 1;
        return match;
    }
    return NULL;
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
        if (!contributor_requires(experience, (*table)->class->definition.contributor) &&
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
    VEC_EACH(feature, &experience->required) TRY(module_require(module, module_of(*feature)));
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
                                 const struct viewer *viewer, struct module **running) {
    struct world *world = job->world;
    struct report report = {.base = world->base};
    uint32_t from = 0;
    if (experience_find_pawn(&report, job->experience, &world->runtime->registry, viewer,
                             &job->contents.default_pawn))
        return fault_raise(&report.first, world->base);
    VEC_EACH(listed, &job->experience->actions) {
        if (!(listed->source.roles & role_mask(world->role))) continue;
        struct binding binding = {0};
        if (action_bind(&report, &world->runtime->registry, viewer, &listed->source, &binding)) {
            binding_free(world->base, &binding);
            return fault_raise(&report.first, world->base);
        }
        struct module *module;
        TRY(module_create_action(load_list->features, &binding, &listed->source, listed->lister,
                                 listed->set, load_list->reload_phase, &module));
        module->contributor.listed = (uint32_t)(listed - job->experience->actions.items) + 1;
        struct module *match =
            take_match(running, world->running->contents.actions.count, &from, module);
        if (match && loses_actors(match, world, viewer->code)) match = NULL;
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
    struct module **running =
        mem_copy(base, (void *)present->actions.items, present->actions.count * sizeof(void *));
    if (!running) return DAVIT_NO_MEMORY;
    struct contributor contributor = {.name = job->experience->name,
                                      .reload_phase = load_list->reload_phase};
    davit_status status = list_features(job, load_list, &contributor);
    if (!status)
        status =
            bind_actions(job, load_list,
                         &(struct viewer){.code = &contributor, .holder = &contributor}, running);
    sort_pointers((void *)job->actions.items, job->actions.count, runs_before, NULL);
    contributor_free(base, &contributor);
    mem_free(base, (void *)running);
    return status;
}

static davit_status open_instance(struct job *job) {
    const struct resolution *resolution = &job->resolution;
    uint32_t feature_count = resolution->features.count;
    if (job->next >= feature_count)
        return instance_open(job->actions.items[job->next - feature_count], job->world,
                             &job->entering);

    const struct resolved *resolved = &resolution->features.items[job->next];
    struct module *module = job->modules[job->next];
    if (!module || instance_in(module, job->world)) return DAVIT_OK;
    TRY(instance_open(module, job->world, &job->entering));
    for (uint32_t i = 0; i < resolved->edge_count; i++) {
        const struct module *required =
            job->modules[resolution->edges.items[resolved->first_edge + i]];
        TRY(VEC_PUSH(job->world->base, &job->entering->required, required->contributor.name));
    }
    return DAVIT_OK;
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
    const struct contributor before = *contributor;
    contributor->name = twin->name;
    contributor->listed = twin->listed;
    contributor->required = twin->required;
    contributor->reached[0] = contributor->reached[1] = NULL;
    twin->required = before.required;
    kept.module->actions[0].view.source = kept.twin->actions[0].view.source;
    struct module_instance *instance = instance_in(kept.module, world);
    instance->origin.home->label = kept.module->origin.home->label = contributor->name;
}

void job_commit(struct job *job) {
    struct running_experience *running = job->world->running;
    if (!job->has_contents) return;
    const struct experience_contents contents = running->contents;
    running->contents = job->contents;
    job->contents = contents;
    struct experience *before = running->experience;
    running->experience = job->experience;
    job->experience = before;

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
