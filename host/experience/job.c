#include "experience/job.h"

#include "base/names.h"
#include "experience/quarantine.h"
#include "experience/selection.h"
#include "extension/manager.h"
#include "feature/action_pool.h"
#include "feature/builtin_actions.h"
#include "world/actor/hierarchy.h"

#include <string.h>

struct job *job_add(struct jobs *jobs, struct world *world, const struct load_list *load_list) {
    struct job *job = &jobs->items[jobs->count++];
    *job =
        (struct job){.world = world,
                     .outlook = {world, load_list, &job->resolution, .features.base = world->base}};
    return job;
}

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
    return VEC_PUSH(base, &job->roots, (struct requirement){.name = name_text(base, feature)});
}

/* One that stays is resolved only to see its optional features, so the policy may refuse it. What
 * is only required follows those that require it, which may want it no longer. */
static davit_status add_if_held(struct job *job, const struct module_instance *instance,
                                bool by_game) {
    if (!active_set_is_held(instance, by_game)) return DAVIT_OK;
    TRY(job_add_root(job, instance->module->contributor.name));
    job->roots.items[job->roots.count - 1].optional = !module_is_leaving(instance->module);
    return DAVIT_OK;
}

/* Those that a reload may bring back. */
static davit_status add_suspended(struct job *job) {
    SUSPENDED_EACH(module, job->world->active_set->features) {
        if (module_is_leaving(module) &&
            active_set_has_keeper(job->world, module->contributor.name))
            TRY(job_add_root(job, module->contributor.name));
    }
    return DAVIT_OK;
}

davit_status job_keep_all(struct job *job) {
    TRY(job_set_experience(job, job->world->running->experience));
    TRY(add_suspended(job));
    UNSURE_INSTANCES_EACH(instance, job->world) {
        TRY(add_if_held(job, instance, false));
    }
    return DAVIT_OK;
}

davit_status job_keep_held(struct job *job) {
    job->is_switch = true;
    TRY(add_suspended(job));
    UNSURE_INSTANCES_EACH(instance, job->world) {
        TRY(add_if_held(job, instance, !module_is_leaving(instance->module)));
    }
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
    job->search = (struct search){.features = load_list->features,
                                  .preferred = &load_list->manifests,
                                  .adds_to = job->has_contents ? NULL : world,
                                  .world = world,
                                  .is_switch = job->is_switch};
    TRY(features_open_catalogue(&job->search, experience_nearby(near), &job->catalogue));
    davit_status status = catalogue_resolve(job->catalogue, &report, job->roots.items,
                                            job->roots.count, roles, &job->resolution);
    if (status) return report.first.status ? fault_raise(&report.first, world->base) : status;
    TRY(note_missed(job, job->roots.items, job->listed_count, 0));
    VEC_EACH(resolved, &job->resolution.features)
        TRY(note_missed(job, resolved->manifest->required, resolved->manifest->required_count,
                        resolved->first_outcome));
    if (job->is_switch || load_list->reload_phase == RELOAD_ARRIVING)
        job->outlook.contents = &job->contents;
    TRY(feature_set_add_resolved(&job->outlook.features, &job->resolution));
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
    const struct experience_contents *contents = &job->world->running->contents;
    VEC_EACH(resolved, &job->resolution.features) {
        const struct manifest *manifest = resolved->manifest;
        if (resolved->is_root && manifest->name_count > 1) return true;
        if (active_set_find(job->world, manifest->name)) continue;
        for (uint32_t i = 0; i < manifest->name_count; i++) {
            if (map_get(&job->search.features->missed, manifest->names[i].key) ||
                map_get(&contents->awaited, manifest->names[i].key))
                return true;
        }
    }
    return contents->is_doubted;
}

/* Only a switch may change what the experience's own list means. */
static davit_status check_listed(const struct job *job) {
    struct base *base = job->world->base;
    for (uint32_t i = 0; i < job->listed_count && !job->is_switch; i++) {
        davit_name provider = job->resolution.stand_ins.items[i];
        const char *name = job->roots.items[i].name;
        const struct module_instance *namesake =
            active_set_find(job->world, name_lookup(base, name));
        const struct module_instance *before = active_set_find(job->world, provider);
        if (provider.key && namesake && namesake->is_listed && !(before && before->is_listed))
            return fail(base, DAVIT_BUSY,
                        "the experience '%s' lists '%s', and '%s' can take the place of that only "
                        "in a switch",
                        name_text(base, job->experience->name), name, name_text(base, provider));
    }
    return DAVIT_OK;
}

davit_status job_check(struct job *job) {
    TRY(check_listed(job));
    return outlook_check(&job->outlook, job_experience(job));
}

/* The experience as a contributor that requires its features, for the sake of finding names. */
static davit_status list_features(struct job *job, const struct load_list *load_list,
                                  struct contributor *contributor) {
    struct base *base = job->world->base;
    for (uint32_t i = 0; i < job->listed_count; i++) {
        if (job->resolution.outcomes.items[i] != OUTCOME_MET) continue;
        davit_name name = job->resolution.stand_ins.items[i];
        if (!name.key) name = name_lookup(base, job->roots.items[i].name);
        struct module *module = load_list_find(load_list, name);
        TRY(VEC_PUSH(base, &job->contents.features, module->contributor.name));
        TRY(VEC_PUSH(base, &contributor->links.required, &module->contributor));
    }
    return DAVIT_OK;
}

/* A level's names are in its file, so only its actors show that they have come to mean others. */
static bool loses_actors(const struct module *module, const struct world *world,
                         const struct viewer *viewer) {
    if (viewer->code->reload_phase != RELOAD_STEADY ||
        !builtin_level_path(&module->actions[0].binding))
        return false;
    VEC_EACH(table, &world->tables) {
        const struct contributor *definer = (*table)->class->definition.contributor;
        if (!contributor_requires(viewer->code, definer, NULL) &&
            !contributor_requires(viewer->holder, definer, NULL) &&
            module_holds_actors(module, *table))
            return true;
    }
    return false;
}

/* In a reload, an action starts again if its type is reloaded, or a field that it depends on. */
static bool can_stay(const struct module *running, const struct module *module) {
    const struct binding *binding = &module->actions[0].binding;
    if (running->actions[0].binding.type != binding->type) return false;
    VEC_EACH(contributor, &binding->mentions) {
        if ((*contributor)->reload_phase == RELOAD_ARRIVING && builtin_overrides(binding))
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

/* Has `parties` require the features that an action has in "with", and says whether it is to run.
 */
static davit_status find_parties(struct job *job, const struct viewer *viewer,
                                 const struct action_source *source, struct contributor *parties,
                                 bool *runs) {
    struct base *base = job->world->base;
    struct report report = {.base = base};
    struct partners *partners;
    enum attendance attendance = ALL_THERE;
    if (action_read_partners(&report, &job->world->runtime->registry, viewer, source, &partners))
        return fault_raise(&report.first, base);
    davit_status status =
        partners ? outlook_find_partners(&job->outlook, partners, parties, &attendance) : DAVIT_OK;
    for (uint32_t i = 0; partners && !status && i < partners->count; i++)
        status = map_put_number(base, &job->contents.awaited, partners->names[i].key, 1);
    mem_free(base, partners);
    job->contents.is_doubted = job->contents.is_doubted || attendance == ONE_LEAVES;
    *runs = attendance == ALL_THERE;
    return status;
}

static bool keeps_experience(const struct job *job) {
    const struct experience *running = job->world->running->experience;
    return running && strcmp(running->path, job->experience->path) == 0;
}

/* For a running action that has the same parameters as one that is listed. */
static bool must_start_afresh(const struct job *job, const struct viewer *viewer,
                              const struct module *running, bool is_spoilt) {
    const struct world *world = job->world;
    const struct action *action = &running->actions[0];
    return !module_has_parties(running, viewer->holder) || loses_actors(running, world, viewer) ||
           builtin_is_outdated(world, viewer, &action->binding) ||
           (action->is_stale && job->experience != world->running->experience) ||
           (action->has_lost_actors && !is_spoilt);
}

static davit_status bind_action(struct job *job, struct load_list *load_list,
                                const struct viewer *viewer, const struct listed_action *listed,
                                struct action_pool *running) {
    struct world *world = job->world;
    struct report report = {.base = world->base};
    struct binding binding = {0};
    struct module *module;
    if (action_bind(&report, &world->runtime->registry, viewer, &listed->source, &binding))
        return selection_excuses(job->experience, &report)
                   ? DAVIT_OK
                   : fault_raise(&report.first, world->base);
    TRY(module_create_action(load_list->features, &binding, &listed->source, listed->lister,
                             listed->set, load_list->reload_phase, &module));
    /* A level waits for its classes, lest it hold up the reloads that bring them back. */
    bool waits = quarantine_cause(module), is_spoilt = false;
    davit_status status =
        waits ? DAVIT_OK : quarantine_spoils_level(module, world, viewer, &is_spoilt);
    struct module *match =
        waits ? NULL : action_pool_take(running, &module->actions[0].binding, module->set);
    if (status || waits || (is_spoilt && !match && keeps_experience(job))) {
        module_release(module);
        return status;
    }
    module->contributor.listed = (uint32_t)(listed - job->experience->actions.items) + 1;
    if (match && must_start_afresh(job, viewer, match, is_spoilt)) match = NULL;
    TRY(list_action(job, load_list, module, match));
    TRY(module_add_parties(module, viewer->holder));
    return builtin_level_path(&module->actions[0].binding) ? require_all(module, viewer->code)
                                                           : DAVIT_OK;
}

static davit_status bind_actions(struct job *job, struct load_list *load_list,
                                 struct contributor *experience, struct action_pool *running) {
    struct world *world = job->world;
    struct report report = {.base = world->base};
    struct contributor parties = {.name = experience->name,
                                  .reload_phase = experience->reload_phase};
    const struct viewer viewer = {.code = experience, .holder = &parties};
    if (experience_find_pawn(&report, job->experience, &world->runtime->registry, &viewer,
                             &job->contents.default_pawn) &&
        !selection_excuses(job->experience, &report))
        return fault_raise(&report.first, world->base);
    VEC_EACH(listed, &job->experience->actions) {
        if (!(listed->source.roles & role_mask(world->role))) continue;
        bool runs = false;
        davit_status status = find_parties(job, &viewer, &listed->source, &parties, &runs);
        if (!status && runs) status = bind_action(job, load_list, &viewer, listed, running);
        contributor_free(world->base, &parties);
        links_forget(&parties.links);
        TRY(status);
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
    if (!status) status = bind_actions(job, load_list, &contributor, &running);
    sort_pointers((void *)job->actions.items, job->actions.count, runs_before, NULL);
    contributor_free(base, &contributor);
    action_pool_free(&running);
    return status;
}

static davit_status open_joint_or_action(struct job *job, uint32_t index) {
    if (index >= job->joints.count)
        return instance_open(job->actions.items[index - job->joints.count], job->world, NULL, NULL,
                             0, &job->entering);
    const struct opening *joint = &job->joints.items[index];
    TRY(instance_open(joint->module, job->world, NULL, NULL, 0, &job->entering));
    pairing_set_joint(joint->pairing, job->entering);
    return DAVIT_OK;
}

static davit_status open_instance(struct job *job) {
    const struct resolution *resolution = &job->resolution;
    if (job->next >= resolution->features.count)
        return open_joint_or_action(job, job->next - resolution->features.count);

    const struct resolved *resolved = &resolution->features.items[job->next];
    struct module *module = job->modules[job->next];
    if (!module || instance_in(module, job->world)) return DAVIT_OK;
    const struct module *cause = quarantine_cause(module);
    if (cause) {
        /* A script that has never run fails the change. */
        if (cause->is_disabled || cause->script->has_run) quarantine_suspend(module);
        return DAVIT_OK;
    }
    const uint32_t *required =
        resolved->edge_count ? &resolution->edges.items[resolved->first_edge] : NULL;
    TRY(instance_open(module, job->world, job->modules, required, resolved->edge_count,
                      &job->entering));
    return instance_relate(job->entering, &resolution->stand_ins.items[resolved->first_outcome]);
}

davit_status job_advance(struct job *job, struct load_list *load_list) {
    if (job->next == job->resolution.features.count && !job->has_joints) {
        job->has_joints = true;
        return joints_prepare(&job->outlook, load_list, &job->joints);
    }
    if (!job->entering) TRY(open_instance(job));
    struct module_instance *instance = job->entering;
    if (instance) {
        const char *name = module_name(instance->module);
        base_trace(job->world->base, true, "activate", name, name);
        outlook_show(&job->outlook, true);
        davit_status status = instance_advance(instance);
        outlook_show(&job->outlook, false);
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
    kept.module->title = contributor->name = twin->name;
    contributor->listed = twin->listed;
    contributor->links = twin->links;
    twin->links = before;
    kept.module->named_count = kept.twin->named_count;
    kept.module->actions[0].view.source = kept.twin->actions[0].view.source;
    struct module_instance *instance = instance_in(kept.module, world);
    instance->origin.home->label = kept.module->origin.home->label = contributor->name;
}

static void keep_outcomes(const struct job *job) {
    for (uint32_t i = 0; i < job->resolution.features.count; i++) {
        const struct resolved *resolved = &job->resolution.features.items[i];
        struct module *module = job->modules[i];
        for (uint32_t j = 0; module && j < resolved->manifest->required_count; j++) {
            if (module->outcomes[j]) continue;
            module->outcomes[j] = job->resolution.outcomes.items[resolved->first_outcome + j];
            module->stand_ins[j] = job->resolution.stand_ins.items[resolved->first_outcome + j];
        }
    }
}

void job_commit(struct job *job) {
    struct running_experience *running = job->world->running;
    keep_outcomes(job);
    pairings_commit(job->world);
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
    VEC_FREE(base, &job->joints);
    VEC_FREE(base, &job->actions);
    feature_set_free(&job->outlook.features);
    mem_free(base, (void *)job->modules);
    resolution_free(base, &job->resolution);
    catalogue_close(job->catalogue);
    if (job->experience && job->experience != job->world->running->experience)
        experience_free(base, job->experience);
}
