#include "experience/reload.h"

#include "base/names.h"
#include "extension/manager.h"
#include "world/actor.h"
#include "world/kin.h"
#include "world/override.h"

static davit_status retire(struct change *change, struct unit *unit) {
    TRY(VEC_PUSH(unit->features->base, &change->leaving, unit));
    unit->references++;
    unit->owner.era = ERA_LEAVING;
    return DAVIT_OK;
}

static bool requires_leaving(const struct unit *unit) {
    VEC_EACH(required, &unit->owner.required) {
        if ((*required)->era == ERA_LEAVING) return true;
    }
    return false;
}

/* Units mostly follow what they require, so the second pass mostly finds nothing. */
static davit_status retire_dependants(struct change *change) {
    for (uint32_t before = 0; before != change->leaving.count;) {
        before = change->leaving.count;
        LIST_EACH(struct unit, unit, &change->intake.features->units, in_features) {
            if (unit->owner.era == ERA_STEADY && requires_leaving(unit)) TRY(retire(change, unit));
        }
    }
    return DAVIT_OK;
}

static davit_status read_again(struct change *change, const struct unit *unit) {
    struct base *base = unit->features->base;
    struct report report = {.base = base};
    struct manifest *manifest = unit->manifest;
    if (!manifest->folder) return DAVIT_OK;
    TRY(VEC_RESERVE(base, &change->manifests, change->manifests.count + 1));
    if (manifest_read_again(&report, manifest, &manifest)) return fault_raise(&report.first, base);
    change->manifests.items[change->manifests.count++] = manifest;
    if (manifest->name.key != unit->owner.name.key)
        return fail(base, DAVIT_INVALID,
                    "%s: the feature is now named '%s', and a reload cannot rename it",
                    manifest->file, name_text(base, manifest->name));
    return map_put(base, &change->intake.manifests, manifest->name.key, manifest);
}

static davit_status plan_world(struct change *change, struct world *world) {
    struct job *job = NULL;
    LIST_EACH(const struct presence, presence, &world->roster->present, in_roster) {
        if (presence->unit->owner.era != ERA_LEAVING) continue;
        if (!job) {
            job = &change->jobs.items[change->jobs.count++];
            *job = (struct job){.world = world};
            TRY(job_set_experience(job, world->program->experience));
        }
        TRY(job_add_root(job, presence->unit->owner.name));
    }
    return job ? job_resolve(job, &change->intake) : DAVIT_OK;
}

static davit_status refuse_unloaded(const struct features *features, davit_name name) {
    struct nearest nearest = {.wanted = name_text(features->base, name)};
    LIST_EACH(const struct unit, unit, &features->units, in_features)
        nearest_offer(&nearest, name_text(features->base, unit->owner.name));
    return fail(features->base, DAVIT_ABSENT, "no feature of that name is loaded%s",
                nearest_hint(&nearest));
}

davit_status reload_plan(struct change *change) {
    struct features *features = change->intake.features;
    struct unit *unit = features_find(features, change->feature);
    if (!unit) return refuse_unloaded(features, change->feature);
    change->intake.era = ERA_ARRIVING;
    TRY(retire(change, unit));
    TRY(retire_dependants(change));
    VEC_EACH(leaving, &change->leaving) TRY(read_again(change, *leaving));
    TRY(VEC_RESERVE(features->base, &change->jobs, features->realm->worlds.count));
    VEC_EACH(world, &features->realm->worlds) {
        if (*world) TRY(plan_world(change, *world));
    }
    return DAVIT_OK;
}

davit_status reload_retire_actions(struct change *change) {
    VEC_EACH(job, &change->jobs) {
        VEC_EACH(unit, &job->actions) {
            if ((*unit)->predecessor) TRY(retire(change, (*unit)->predecessor));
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
    LIST_EACH(const struct presence, presence, &world->roster->present, in_roster) {
        if (presence->unit->owner.era == ERA_LEAVING)
            end_groups(world->ledger, presence->origin.home);
    }
    world->reason = outer;
}

void reload_swap(struct change *change) {
    struct features *features = change->intake.features;
    registry_swap(&features->realm->registry);
    VEC_EACH(unit, &change->leaving) {
        struct unit *next =
            (*unit)->manifest ? map_get(&change->intake.units, (*unit)->owner.name.key) : NULL;
        if (next)
            (void)map_put(features->base, &features->loaded, next->owner.name.key,
                          next); /* the key is there */
        else if ((*unit)->manifest)
            map_remove(&features->loaded, (*unit)->owner.name.key);
    }
}

void reload_rebind(struct world *world) {
    overrides_migrate(world);
    world_rebind_classes(world);
    manager_rebind(world);
    overrides_migrate(world); /* to the components that only a class's new parent brings */
}

static void release_leaving(struct change *change) {
    while (change->leaving.count) {
        struct unit *unit = change->leaving.items[--change->leaving.count];
        if (change->fault.status) unit->owner.era = ERA_STEADY;
        unit_release(unit);
    }
}

/* The versions that lost go first, while eras still tell the two apart. */
void reload_finish(struct change *change) {
    struct base *base = change->intake.features->base;
    if (!change->fault.status) release_leaving(change);
    VEC_EACH(item, &change->intake.items) {
        item->unit->predecessor = NULL;
        if (!change->fault.status) item->unit->owner.era = ERA_STEADY;
    }
    intake_free(&change->intake);
    release_leaving(change);
    VEC_FREE(base, &change->leaving);
    VEC_EACH(manifest, &change->manifests) manifest_release(base, *manifest);
    VEC_FREE(base, &change->manifests);
}
