#include "experience/outlook.h"

#include "base/names.h"
#include "experience/quarantine.h"

/* Stamps an instance, and all that it requires. The scratch list has room for them all. */
static void stamp(const struct outlook *outlook, struct module_instance *first) {
    struct active_set *set = outlook->world->active_set;
    if (!first || module_is_leaving(first->module) || first->wanted_at == outlook->stamp) return;
    first->wanted_at = outlook->stamp;
    set->scratch.items[set->scratch.count++] = first;
    while (set->scratch.count) {
        const struct module_instance *instance = set->scratch.items[--set->scratch.count];
        VEC_EACH(required, &instance->links.required) {
            struct module_instance *below = instance_in(module_of(*required), outlook->world);
            if (below->wanted_at == outlook->stamp) continue;
            below->wanted_at = outlook->stamp;
            set->scratch.items[set->scratch.count++] = below;
        }
    }
}

static bool is_stamped(const struct outlook *outlook, const struct module_instance *instance) {
    if (instance->wanted_at == outlook->stamp) return true;
    if (!instance->module->owner || module_is_leaving(instance->module)) return false;
    VEC_EACH(party, &instance->module->parties) {
        if (active_set_find(outlook->world, *party)->wanted_at != outlook->stamp) return false;
    }
    return true;
}

/* False once no hold leads to anything new. */
static bool follow_holds(const struct outlook *outlook) {
    bool has_found = false;
    LIST_EACH(const struct hold, hold, &outlook->world->active_set->holds, entry.in_subject) {
        struct module_instance *held = active_set_find(outlook->world, hold->keeper.feature);
        if (!held || module_is_leaving(held->module) || held->wanted_at == outlook->stamp ||
            entry_is_released(&hold->entry) ||
            (hold->keeper.by && !is_stamped(outlook, hold->keeper.by)))
            continue;
        stamp(outlook, held);
        has_found = true;
    }
    return has_found;
}

/* It finds what the sweep after the commit will keep, but from above, and without changing it. */
static void stamp_all(struct outlook *outlook) {
    struct world *world = outlook->world;
    outlook->stamp = ++world->runtime->serial;
    VEC_EACH(resolved, &outlook->resolution->features)
        stamp(outlook, active_set_find(world, resolved->manifest->name));
    VEC_EACH(action, &outlook->contents->actions) stamp(outlook, instance_in(*action, world));
    NEW_INSTANCES_EACH(instance, world) stamp(outlook, instance);
    SUSPENDED_EACH(module, world->active_set->features) {
        if (module_is_leaving(module) || !active_set_has_keeper(world, module->contributor.name))
            continue;
        VEC_EACH(required, &module->contributor.links.required)
            stamp(outlook, instance_in(module_of(*required), world));
    }
    while (follow_holds(outlook)) continue;
}

bool outlook_keeps(struct outlook *outlook, const struct module_instance *instance) {
    if (module_is_leaving(instance->module)) return false;
    const struct module *module = instance->module;
    if (!outlook->contents || !instance->is_committed ||
        (module->manifest && map_get(&outlook->features.by_name, module->contributor.name.key)))
        return true;
    if (!outlook->stamp) stamp_all(outlook);
    if (is_stamped(outlook, instance)) return true;
    outlook->has_seen_leaving = true;
    return false;
}

static bool will_stay(void *outlook, const struct origin *origin) {
    return origin->holder->is_game ||
           outlook_keeps(outlook, instance_in(module_of(origin->holder), origin->world));
}

void outlook_show(struct outlook *outlook, bool is_shown) {
    outlook->world->will_stay = is_shown && outlook->contents ? will_stay : NULL;
    outlook->world->outlook = outlook;
}

/* Notes in `one_leaves` a feature that is there and will not stay. */
static davit_status take_in(struct outlook *outlook, const struct module_instance *instance,
                            bool *one_leaves) {
    if (!instance) return DAVIT_OK;
    if (outlook_keeps(outlook, instance))
        return feature_set_add(&outlook->features, instance->module->manifest);
    *one_leaves = true;
    return DAVIT_OK;
}

static davit_status take_in_related(struct outlook *outlook, enum relation_kind kind,
                                    davit_name name, bool *one_leaves) {
    RELATIONS_EACH(relation, outlook->world, kind, name)
        TRY(take_in(outlook, relation->subject, one_leaves));
    return DAVIT_OK;
}

static davit_status take_in_answering(struct outlook *outlook, davit_name name, bool *one_leaves) {
    TRY(take_in(outlook, active_set_find(outlook->world, name), one_leaves));
    return take_in_related(outlook, RELATION_PROVIDES, name, one_leaves);
}

static davit_status take_in_named(struct outlook *outlook, const struct requirement *other) {
    return take_in_answering(outlook, name_lookup(outlook->world->base, other->name), &(bool){0});
}

/* Those that a feature restricts, and those that restrict it. */
static davit_status take_in_concerned(struct outlook *outlook, const struct manifest *manifest) {
    for (uint32_t i = 0; i < manifest->name_count; i++)
        TRY(take_in_related(outlook, RELATION_RESTRICTS, manifest->names[i], &(bool){0}));
    for (uint32_t i = 0; i < manifest->conflict_count; i++)
        TRY(take_in_named(outlook, &manifest->conflicts[i].other));
    for (uint32_t i = 0; i < manifest->used_count; i++) {
        if (manifest->used[i].range) TRY(take_in_named(outlook, &manifest->used[i]));
    }
    return DAVIT_OK;
}

static davit_status check_meets(const struct module *module, davit_name before, davit_name now) {
    struct base *base = module->features->base;
    const char *name = module_name(module);
    if (!before.key || before.key == now.key || module_is_leaving(module)) return DAVIT_OK;
    bool is_out = quarantine_cause(module);
    error_set(base,
              "'%s' is %s with '%s', and '%s' cannot take the place of that until '%s' has been "
              "deactivated",
              name, is_out ? "held" : "active", name_text(base, before), name_text(base, now),
              name);
    if (is_out) quarantine_explain(module);
    return DAVIT_BUSY;
}

/* A module is linked once for all its worlds, so this holds for one that is only in another too. */
static davit_status check_resolved(const struct outlook *outlook, const struct resolved *resolved) {
    const struct resolution *resolution = outlook->resolution;
    const struct manifest *manifest = resolved->manifest;
    const struct module *module = features_find(outlook->load_list->features, manifest->name);
    for (uint32_t i = 0; module && module->manifest == manifest && i < manifest->required_count;
         i++) {
        davit_name before = module->stand_ins[i];
        davit_name now = resolution->stand_ins.items[resolved->first_outcome + i];
        if (before.key == now.key || module->outcomes[i] != OUTCOME_MET ||
            resolution->outcomes.items[resolved->first_outcome + i] != OUTCOME_MET)
            continue;
        davit_name required = name_lookup(outlook->world->base, manifest->required[i].name);
        TRY(check_meets(module, before.key ? before : required, now.key ? now : required));
    }
    return DAVIT_OK;
}

static davit_status check_dependant(struct outlook *outlook, const struct module_instance *instance,
                                    davit_name name, davit_name provider) {
    const struct manifest *manifest = instance ? instance->module->manifest : NULL;
    return manifest && !manifest_version_as(manifest, name) && outlook_keeps(outlook, instance)
               ? check_meets(instance->module, module_meets(instance->module, name), provider)
               : DAVIT_OK;
}

/* For those that require what a root provides, and that the resolve has passed over. */
static davit_status check_provider(struct outlook *outlook, const struct manifest *provider) {
    for (uint32_t i = 1; i < provider->name_count; i++) {
        davit_name name = provider->names[i];
        const struct link *keepers = active_set_keepers(outlook->world, name);
        LIST_EACH(const struct keeper, keeper, keepers, in_feature)
            TRY(check_dependant(outlook, keeper->by, name, provider->name));
        RELATIONS_EACH(relation, outlook->world, RELATION_SUBSTITUTES, name)
            TRY(check_dependant(outlook, relation->subject, name, provider->name));
    }
    return DAVIT_OK;
}

static davit_status take_in_sidelined(struct outlook *outlook, struct module *wanted) {
    SIDELINED_EACH(module, wanted->features) {
        if (contributor_requires(&wanted->contributor, &module->contributor, NULL))
            TRY(feature_set_add(&outlook->features, module->manifest));
    }
    return DAVIT_OK;
}

/* They keep their conflicts, or neither a reload nor a save of the world could bring them back. A
 * switch resolves those that it lists. */
static davit_status take_in_suspended(struct outlook *outlook) {
    const struct world *world = outlook->world;
    SUSPENDED_EACH(module, world->active_set->features) {
        if (!module_is_leaving(module) &&
            (outlook->contents ? active_set_game_holds(world, module->contributor.name)
                               : quarantine_is_wanted(module, world)))
            TRY(take_in_sidelined(outlook, module));
    }
    return DAVIT_OK;
}

/* Of the features that were there before, only a pair whose waiver goes can be at fault. */
davit_status outlook_check(struct outlook *outlook, const struct experience *experience) {
    struct world *world = outlook->world;
    const struct experience *before = world->running->experience;
    struct report report = {.base = world->base};
    VEC_EACH(resolved, &outlook->resolution->features) {
        const struct module_instance *there = active_set_find(world, resolved->manifest->name);
        if (!there || !there->is_committed || module_is_leaving(there->module))
            TRY(take_in_concerned(outlook, resolved->manifest));
        TRY(check_resolved(outlook, resolved));
        if (resolved->is_root) TRY(check_provider(outlook, resolved->manifest));
    }
    for (uint32_t i = 0; before && before != experience && i < 2 * before->waivers.count; i++)
        TRY(take_in(outlook, active_set_find(world, before->waivers.items[i / 2].names[i % 2]),
                    &(bool){0}));
    TRY(take_in_suspended(outlook));
    return feature_set_check(&outlook->features, &report, role_mask(world->role),
                             experience ? &experience->waivers : NULL)
               ? fault_raise(&report.first, world->base)
               : DAVIT_OK;
}

/* It goes on after one that is absent, so that two candidates fail whichever comes last. */
davit_status outlook_find_partners(struct outlook *outlook, const struct partners *partners,
                                   struct contributor *user, enum attendance *attendance) {
    *attendance = ALL_THERE;
    for (uint32_t i = 0; i < partners->count; i++) {
        const struct manifest *found;
        bool one_leaves = false;
        TRY(take_in_answering(outlook, partners->names[i], &one_leaves));
        TRY(feature_set_find(&outlook->features, partners->names[i], false, &found));
        struct module *module = found ? load_list_find(outlook->load_list, found->name) : NULL;
        if (module && !quarantine_cause(module))
            TRY(VEC_PUSH(outlook->world->base, &user->links.required, &module->contributor));
        else if (*attendance != ONE_ABSENT)
            *attendance = one_leaves ? ONE_LEAVES : ONE_ABSENT;
    }
    return DAVIT_OK;
}
