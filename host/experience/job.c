#include "experience/job.h"

#include "base/names.h"
#include "experience/quarantine.h"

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
