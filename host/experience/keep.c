#include "experience/keep.h"

#include "feature/active_set.h"
#include "feature/scope_path.h"
#include "world/actor/hierarchy.h"
#include "world/actor/label.h"
#include "world/actor/scopes.h"

/* One of the scopes above the entry that a walk is at. */
struct above {
    uint64_t path;
    struct scope *heir; /* the new version's scope with that path, or else the nearest above it */
    bool is_exact;
};

struct keeping {
    struct base *base;
    struct kept_groups *kept;
    const struct scope *old_home;
    struct map new_scopes; /* by path */
    struct map counts;
    VEC(struct above) stack; /* by depth */
};

static davit_status descend(struct keeping *keeping, const struct scope *scope, uint32_t depth) {
    struct scope_step step = scope_step_of(scope);
    struct above parent = keeping->stack.items[depth - 1];
    TRY(scope_step_count(keeping->base, &keeping->counts, scope->entry.scope, &step));
    uint64_t path = scope_step_hash(&step, parent.path);
    struct scope *same = map_get(&keeping->new_scopes, path);
    keeping->stack.count = depth;
    return VEC_PUSH(keeping->base, &keeping->stack,
                    (struct above){path, same ? same : parent.heir, same});
}

static davit_status index_new(struct keeping *keeping, struct scope *home) {
    uint32_t depth = 0;
    for (struct entry *at = &home->entry; (at = scope_next(home, at, &depth)) != NULL;) {
        if (!entry_as_scope(at)) continue;
        TRY(descend(keeping, entry_as_scope(at), depth));
        TRY(map_put(keeping->base, &keeping->new_scopes, keeping->stack.items[depth].path, at));
    }
    return DAVIT_OK;
}

/* Where the new version has no such scope, what was to end with an actor still does. */
static davit_status find_heir(const struct scope *scope, struct above above, struct scope **heir) {
    struct row row = directory_find_living(&scope->origin->world->runtime->directory, scope->actor);
    *heir = above.heir;
    return above.is_exact || !row.page || above.heir->actor.id == scope->actor.id
               ? DAVIT_OK
               : actor_scope(above.heir->origin, row, heir);
}

static bool is_kept(const struct keeping *keeping, const struct entry *group) {
    if (!group || (group->flags & ENTRY_STARTED)) return false;
    const struct scope *home = group->scope->origin->home; /* the feature's, or a joint's in that */
    return home == keeping->old_home || home->entry.scope == keeping->old_home;
}

/* A kept actor keeps the facts and tags that play gave it, too. */
static davit_status keep_entry(struct keeping *keeping, const struct entry *entry,
                               struct above above) {
    const struct label *label = (const struct label *)entry;
    bool is_label = entry->kind == &fact_kind || entry->kind == &tag_kind;
    struct scope *heir;
    if ((entry->flags & ENTRY_STARTED) || entry_is_released(entry) ||
        (is_label ? !is_kept(keeping, group_of(label->row)) : entry->kind != &group_kind))
        return DAVIT_OK;
    TRY(find_heir(entry->scope, above, &heir));
    if (is_label) return label_add(heir, entry->kind, label->row, label->name, NULL);
    return VEC_PUSH(keeping->base, keeping->kept, (struct kept_group){entry->id, heir->entry.id});
}

static davit_status plan_feature(struct keeping *keeping, struct scope *home) {
    TRY(VEC_PUSH(keeping->base, &keeping->stack, (struct above){0, home, true}));
    TRY(index_new(keeping, home));
    uint32_t depth = 0;
    for (const struct entry *at = &keeping->old_home->entry;
         (at = scope_next(keeping->old_home, at, &depth)) != NULL;)
        TRY(entry_as_scope(at) ? descend(keeping, entry_as_scope(at), depth)
                               : keep_entry(keeping, at, keeping->stack.items[depth - 1]));
    return DAVIT_OK;
}

davit_status keep_plan(struct kept_groups *kept, const struct world *world) {
    NEW_INSTANCES_EACH(instance, world) {
        const struct module_instance *old = instance_in(instance->module->predecessor, world);
        if (!old || !instance->module->contributor.keeps_actors) continue;
        struct keeping keeping = {world->base, kept, .old_home = old->origin.home};
        davit_status status = plan_feature(&keeping, instance->origin.home);
        map_free(world->base, &keeping.new_scopes);
        map_free(world->base, &keeping.counts);
        VEC_FREE(world->base, &keeping.stack);
        TRY(status);
    }
    return DAVIT_OK;
}

void keep_commit(const struct kept_groups *kept, struct ledger *ledger) {
    VEC_EACH(item, kept) {
        struct entry *group = entry_find(ledger, item->group);
        struct scope *scope = entry_as_scope(entry_find(ledger, item->scope));
        if (group && scope) entry_move(group, scope);
    }
}
