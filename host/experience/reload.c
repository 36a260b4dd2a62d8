#include "experience/reload.h"

#include "base/names.h"
#include "experience/quarantine.h"
#include "extension/manager.h"
#include "world/actor/actor.h"
#include "world/actor/hierarchy.h"
#include "world/component/override.h"
#include "world/storage/table_search.h"

static davit_status retire(struct reload *reload, struct module *module) {
    TRY(VEC_PUSH(module->features->base, &reload->leaving, module));
    module->references++;
    module->contributor.reload_phase = RELOAD_LEAVING;
    VEC_EACH(origin, &module->contributor.origins) {
        if (*origin) active_set_note_unsure(instance_in(module, (*origin)->world));
    }
    return DAVIT_OK;
}

static bool requires_leaving(const struct module *module) {
    VEC_EACH(required, &module->contributor.links.required) {
        if ((*required)->reload_phase == RELOAD_LEAVING) return true;
    }
    return false;
}

static bool has_dependants(const struct reload *reload) {
    VEC_EACH(module, &reload->leaving) {
        if ((*module)->dependants) return true;
    }
    return false;
}

/* Modules mostly follow what they require, so the second pass mostly finds nothing. */
static davit_status retire_dependants(struct reload *reload, const struct features *features) {
    for (uint32_t before = 0; before != reload->leaving.count;) {
        before = reload->leaving.count;
        MODULES_EACH(module, features) {
            if (module->contributor.reload_phase == RELOAD_STEADY && requires_leaving(module))
                TRY(retire(reload, module));
        }
    }
    return DAVIT_OK;
}

static davit_status read_again(struct reload *reload, const struct module *module) {
    struct base *base = module->features->base;
    struct report report = {.base = base};
    struct manifest *manifest = module->manifest;
    if (!manifest->folder) return DAVIT_OK;
    TRY(VEC_RESERVE(base, &reload->manifests, reload->manifests.count + 1));
    if (manifest_read_again(&report, manifest, &manifest)) return fault_raise(&report.first, base);
    reload->manifests.items[reload->manifests.count++] = manifest;
    if (manifest->name.key != module->contributor.name.key)
        return fail(base, DAVIT_INVALID,
                    "%s: the feature is now named '%s', and a reload cannot rename it",
                    manifest->file, name_text(base, manifest->name));
    return DAVIT_OK;
}

davit_status reload_widen(struct reload *reload, struct load_list *list) {
    if (!reload->leaving.count) return DAVIT_OK;
    list->reload_phase = RELOAD_ARRIVING;
    if (has_dependants(reload)) TRY(retire_dependants(reload, list->features));
    while (reload->read < reload->leaving.count)
        TRY(read_again(reload, reload->leaving.items[reload->read++]));
    VEC_EACH(manifest, &reload->manifests)
        TRY(map_put(list->features->base, &list->manifests, (*manifest)->name.key, *manifest));
    return DAVIT_OK;
}

static bool has_leaving(const struct world *world) {
    UNSURE_INSTANCES_EACH(instance, world) {
        if (module_is_leaving(instance->module)) return true;
    }
    return quarantine_is_ending(world);
}

davit_status reload_plan(struct load_list *list, struct jobs *jobs, const struct world *planned) {
    WORLDS_EACH(world, list->features->runtime) {
        if (world == planned || !has_leaving(world)) continue;
        struct job *job = job_add(jobs, world, list);
        TRY(job_keep_all(job));
        TRY(job_resolve(job, list));
    }
    return DAVIT_OK;
}

static davit_status refuse_unloaded(const struct features *features, davit_name name) {
    struct nearest nearest = {.wanted = name_text(features->base, name)};
    MODULES_EACH(module, features) {
        nearest_offer(&nearest, module_name(module));
    }
    return fail(features->base, DAVIT_ABSENT, "no feature of that name is loaded%s",
                nearest_hint(&nearest));
}

davit_status reload_retire_feature(struct reload *reload, struct features *features,
                                   davit_name feature) {
    struct module *module = features_find(features, feature);
    return module ? retire(reload, module) : refuse_unloaded(features, feature);
}

davit_status reload_retire_outdated(struct reload *reload, const struct job *job) {
    for (uint32_t i = 0; i < job->resolution.features.count; i++) {
        if (job_is_outdated(job, i))
            TRY(reload_retire_feature(reload, job->search.features,
                                      job->resolution.features.items[i].manifest->name));
    }
    return DAVIT_OK;
}

static davit_status retire_joints(struct reload *reload, const struct world *world,
                                  const struct module *party) {
    RELATIONS_EACH(relation, world, RELATION_ENDS_WITH, party->contributor.name) {
        struct module *module = ((struct module_instance *)relation->subject)->module;
        if (module->owner && module->contributor.reload_phase == RELOAD_STEADY)
            TRY(retire(reload, module));
    }
    return DAVIT_OK;
}

davit_status reload_retire_actions(struct reload *reload, const struct jobs *jobs) {
    VEC_EACH(job, jobs) {
        for (uint32_t i = 0; i < reload->read; i++)
            TRY(retire_joints(reload, job->world, reload->leaving.items[i]));
        VEC_EACH(module, &job->actions) {
            if ((*module)->predecessor) TRY(retire(reload, (*module)->predecessor));
        }
    }
    return DAVIT_OK;
}

/* An ending actor may take the next entry along, and then the walk starts again. */
static void end_groups(struct ledger *ledger, const struct scope *home) {
    for (struct entry *at = scope_next(home, &home->entry, NULL); at;) {
        struct entry *next = scope_next(home, at, NULL);
        uint64_t next_id = next ? next->id : 0;
        if (at->kind == &group_kind) entry_release(ledger, at);
        at = !next || next->id == next_id ? next : scope_next(home, &home->entry, NULL);
    }
}

void reload_end_actors(struct world *world) {
    davit_end_reason outer = world->reason;
    world->reason = DAVIT_END_RELOADED;
    UNSURE_INSTANCES_EACH(instance, world) {
        if (module_is_leaving(instance->module)) end_groups(world->ledger, instance->origin.home);
    }
    world->reason = outer;
}

void reload_swap(struct reload *reload, const struct load_list *list) {
    struct features *features = list->features;
    VEC_EACH(item, &list->items) registry_swap(&item->module->contributor);
    VEC_EACH(module, &reload->leaving) {
        registry_swap(&(*module)->contributor);
        struct module *next =
            (*module)->manifest ? map_get(&list->modules, (*module)->contributor.name.key) : NULL;
        if (next)
            (void)map_put(features->base, &features->loaded, next->contributor.name.key,
                          next); /* the key is there */
        else if ((*module)->manifest)
            map_remove(&features->loaded, (*module)->contributor.name.key);
    }
}

/* Those that have a class or a type of either version. */
static struct table *touched_tables(const struct reload *reload, const struct load_list *list,
                                    struct world *world) {
    struct table *chosen = NULL;
    VEC_EACH(module, &reload->leaving)
        chosen = tables_choose(world, &(*module)->contributor, chosen);
    VEC_EACH(item, &list->items) chosen = tables_choose(world, &item->module->contributor, chosen);
    return tables_sort_chosen(world, chosen);
}

/* The callbacks of each step may open tables and columns. */
void reload_rebind(const struct reload *reload, const struct load_list *list, struct world *world) {
    overrides_migrate(world, touched_tables(reload, list, world));
    tables_rebind_classes(touched_tables(reload, list, world));
    manager_rebind(world, touched_tables(reload, list, world));
    /* To the components that only a class's new parent brings. */
    overrides_migrate(world, touched_tables(reload, list, world));
}

static void release_leaving(struct reload *reload, bool failed) {
    while (reload->leaving.count) {
        struct module *module = reload->leaving.items[--reload->leaving.count];
        if (failed)
            module->contributor.reload_phase = RELOAD_STEADY;
        else
            quarantine_release(module);
        module_release(module);
    }
}

/* The versions that lost go first, while reload phases still tell the two apart. */
void reload_finish(struct reload *reload, struct load_list *list, bool failed) {
    struct base *base = list->features->base;
    if (failed)
        load_list_unlink(list);
    else
        release_leaving(reload, failed);
    VEC_EACH(item, &list->items) {
        item->module->predecessor = NULL;
        if (!failed) item->module->contributor.reload_phase = RELOAD_STEADY;
        if (item->module->contributor.reload_phase == RELOAD_ARRIVING)
            quarantine_release(item->module); /* it has lost, and may have been suspended */
    }
    load_list_free(list);
    release_leaving(reload, failed);
    VEC_FREE(base, &reload->leaving);
    VEC_FREE(base, &reload->kept);
    VEC_EACH(manifest, &reload->manifests) manifest_release(base, *manifest);
    VEC_FREE(base, &reload->manifests);
}
