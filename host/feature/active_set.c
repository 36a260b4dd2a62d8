#include "feature/active_set.h"

#include "base/names.h"

davit_status active_set_create(struct world *world, struct features *features) {
    world->active_set = mem_alloc(world->base, sizeof *world->active_set);
    if (!world->active_set) return DAVIT_NO_MEMORY;
    *world->active_set = (struct active_set){.features = features, .world = world, .revision = 1};
    return DAVIT_OK;
}

void active_set_free(struct world *world) {
    if (!world->active_set) return;
    list_remove(&world->active_set->in_to_sweep);
    map_free_blocks(world->base, &world->active_set->keepers);
    map_free_blocks(world->base, &world->active_set->relations);
    VEC_FREE(world->base, &world->active_set->expected);
    VEC_FREE(world->base, &world->active_set->scratch);
    mem_free(world->base, world->active_set);
}

struct module_instance *active_set_find(const struct world *world, davit_name feature) {
    return instance_in(features_find(world->active_set->features, feature), world);
}

/* The game's come first, since a search ends at one. */
static davit_status keeper_add(struct active_set *set, struct keeper *keeper,
                               struct module_instance *by, davit_name feature) {
    struct link *list;
    TRY(map_list_open(set->world->base, &set->keepers, feature.key, &list));
    *keeper = (struct keeper){.by = by, .feature = feature};
    list_append(by || list_is_empty(list) ? list : list->next, &keeper->in_feature);
    if (by) list_append(&by->keeping, &keeper->in_keeping);
    return DAVIT_OK;
}

static void keeper_remove(struct keeper *keeper) {
    list_remove(&keeper->in_feature);
    list_remove(&keeper->in_keeping);
}

/* NULL for none, as for an action, or a version that a reload has replaced. */
static const struct link *keepers_of(const struct module_instance *instance) {
    davit_name name = instance->module->contributor.name;
    return active_set_find(instance->world, name) == instance
               ? active_set_keepers(instance->world, name)
               : NULL;
}

/* Has the next sweep ask whether anything keeps it. NULL is fine. */
static void add_suspect(struct module_instance *instance) {
    if (instance && !instance->is_dismissed && !instance->in_suspects.next)
        list_append(&instance->world->active_set->suspects, &instance->in_suspects);
}

davit_status active_set_reserve(struct world *world) {
    return VEC_RESERVE(world->base, &world->active_set->scratch, world->active_set->count + 1);
}

void active_set_add(struct module_instance *instance) {
    struct active_set *set = instance->world->active_set;
    instance->serial = ++instance->world->runtime->serial;
    set->count++;
    list_append(&set->present, &instance->in_active_set);
    add_suspect(instance);
}

davit_status active_set_keep_required(struct module_instance *instance) {
    struct world *world = instance->world;
    uint32_t count = instance->links.required.count;
    if (!count) return DAVIT_OK;
    instance->requirements = mem_alloc(world->base, count * sizeof(struct keeper));
    if (!instance->requirements) return DAVIT_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        TRY(keeper_add(world->active_set, &instance->requirements[i], instance,
                       instance->links.required.items[i]->name));
    return DAVIT_OK;
}

void active_set_remove(struct module_instance *instance) {
    struct active_set *set = instance->world->active_set;
    while (!list_is_empty(&instance->keeping))
        keeper_remove(LIST_FIRST(struct keeper, &instance->keeping, in_keeping));
    mem_free(set->world->base, instance->requirements);
    list_remove(&instance->in_active_set);
    list_remove(&instance->in_unsure);
    set->count--;
}

struct module_instance *active_set_first_new(const struct world *world) {
    struct module_instance *first = NULL;
    LIST_EACH_BACK(struct module_instance, instance, &world->active_set->present, in_active_set) {
        if (instance->is_settled) break;
        first = instance;
    }
    return first;
}

davit_status active_set_relate(struct module_instance *instance, enum relation_kind kind,
                               davit_name name, void *subject) {
    static const struct entry_kind entry_kind = {.name = "relation", .flags = KIND_WEIGHTLESS};
    struct world *world = instance->world;
    struct link *list;
    struct relation *relation;
    TRY(map_list_open(world->base, &world->active_set->relations, relation_key(kind, name), &list));
    TRY(ENTRY_ADD(world->ledger, instance->origin.home, &entry_kind, &relation));
    relation->subject = subject;
    list_append(list, &relation->entry.in_subject);
    return DAVIT_OK;
}

void active_set_note_unsure(struct module_instance *instance) {
    if (!instance->in_unsure.next)
        list_append(&instance->world->active_set->unsure, &instance->in_unsure);
}

static bool entered_before(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const struct module_instance *)a)->serial <
           ((const struct module_instance *)b)->serial;
}

struct module_instance *active_set_first_unsure(const struct world *world) {
    struct active_set *set = world->active_set;
    for (struct module_instance *instance;
         (instance = LIST_FIRST(struct module_instance, &set->unsure, in_unsure)) != NULL;) {
        list_remove(&instance->in_unsure);
        if (instance->has_options || module_is_leaving(instance->module))
            set->scratch.items[set->scratch.count++] = instance;
    }
    sort_pointers((void *)set->scratch.items, set->scratch.count, entered_before, NULL);
    VEC_EACH(instance, &set->scratch) list_append(&set->unsure, &(*instance)->in_unsure);
    set->scratch.count = 0;
    return LIST_FIRST(struct module_instance, &set->unsure, in_unsure);
}

void active_set_unlist(struct module_instance *instance) {
    if (!instance) return;
    instance->world->active_set->revision++;
    instance->is_listed = false;
    add_suspect(instance);
}

void active_set_ask_sweep(struct active_set *active_set) {
    if (!active_set->in_to_sweep.next)
        list_append(&active_set->features->to_sweep, &active_set->in_to_sweep);
}

static void end_hold(struct ledger *ledger, struct entry *entry) {
    struct hold *hold = (struct hold *)entry;
    struct active_set *set = hold->active_set;
    struct module_instance *held = active_set_find(set->world, hold->keeper.feature);
    (void)ledger;
    keeper_remove(&hold->keeper);
    if (held && held->kept_at == set->revision) set->revision++;
    add_suspect(held);
    active_set_ask_sweep(set);
}

static davit_name hold_label(const struct entry *entry) {
    return ((const struct hold *)entry)->keeper.feature;
}

const struct entry_kind hold_kind = {.name = "hold", .undo = end_hold, .label = hold_label};

/* NULL for a requirement. */
static struct hold *hold_of(struct keeper *keeper) {
    return keeper->is_hold ? CONTAINER_OF(keeper, struct hold, keeper) : NULL;
}

/* The game's holds come first among the keepers. */
static bool starts_with_game(const struct link *keepers) {
    const struct keeper *first = LIST_FIRST(struct keeper, keepers, in_feature);
    return first && !first->by;
}

bool active_set_game_holds(const struct world *world, davit_name feature) {
    return starts_with_game(active_set_keepers(world, feature));
}

bool active_set_is_held(const struct module_instance *instance, bool by_game) {
    const struct link *keepers = keepers_of(instance);
    if (by_game) return starts_with_game(keepers);
    LIST_EACH(struct keeper, keeper, keepers, in_feature) {
        if (keeper->is_hold) return true;
    }
    return false;
}

bool active_set_offers(const struct module_instance *instance) {
    const struct contributor *provider = &instance->module->contributor;
    for (uint32_t i = 1; i < provider->name_count && !instance->is_listed; i++) {
        RELATIONS_EACH(relation, instance->world, RELATION_SUBSTITUTES, provider->names[i]) {
            const struct module_instance *dependant = relation->subject;
            if (module_meets(dependant->module, provider->names[i]).key == provider->name.key)
                return true;
            break; /* they all have the same */
        }
    }
    return provider->name_count > 1 && active_set_is_held(instance, false);
}

static bool is_hold_of(const struct hold *hold, const struct scope *scope, davit_name feature) {
    return hold && hold->entry.kind == &hold_kind && hold->entry.scope == scope &&
           hold->keeper.feature.key == feature.key && !(hold->entry.flags & ENTRY_HELD);
}

/* It is among the feature's keepers and the scope's entries, so the shorter list decides. */
struct hold *hold_find(const struct scope *scope, davit_name feature) {
    const struct link *keepers = active_set_keepers(scope->origin->world, feature);
    struct keeper *keeper = LIST_FIRST(struct keeper, keepers, in_feature);
    LIST_EACH_BACK(struct entry, entry, &scope->entries, in_scope) {
        if (!keeper) break;
        if (is_hold_of(hold_of(keeper), scope, feature)) return hold_of(keeper);
        if (is_hold_of((struct hold *)entry, scope, feature)) return (struct hold *)entry;
        keeper = list_step(keepers, &keeper->in_feature, offsetof(struct keeper, in_feature));
    }
    return NULL;
}

davit_status hold_add(struct scope *scope, davit_name feature, struct hold **hold) {
    struct world *world = scope->origin->world;
    TRY(ENTRY_ADD(world->ledger, scope, &hold_kind, hold));
    if (keeper_add(world->active_set, &(*hold)->keeper,
                   instance_in(module_of(scope->origin->holder), world), feature)) {
        entry_discard(world->ledger, &(*hold)->entry);
        return DAVIT_NO_MEMORY;
    }
    (*hold)->active_set = world->active_set;
    (*hold)->keeper.is_hold = true;
    list_append(&world->active_set->holds, &(*hold)->entry.in_subject);
    return DAVIT_OK;
}

static void name_holder(struct base *base, bool *has_others, const char *kind, davit_name name) {
    error_set(base, "%s%s %s'%s'", base->error, *has_others ? "," : "", kind,
              name_text(base, name));
    *has_others = true;
}

bool active_set_name_holders(const struct world *world, davit_name feature, bool has_others) {
    INSTANCES_EACH(instance, world) {
        VEC_EACH(required, &instance->links.required) {
            if ((*required)->name.key == feature.key)
                name_holder(world->base, &has_others, "the feature ",
                            instance->module->contributor.name);
        }
    }
    LIST_EACH(const struct hold, hold, &world->active_set->holds, entry.in_subject) {
        const struct scope *scope = hold->entry.scope;
        bool has_label =
            scope->origin->holder->is_game && scope->label.key && scope != scope->origin->home;
        if (hold->keeper.feature.key == feature.key)
            name_holder(world->base, &has_others, "",
                        has_label ? scope->label : scope->origin->holder->name);
    }
    return has_others;
}

static bool is_known_to_stay(const struct active_set *set, const struct module_instance *instance) {
    return instance->is_listed || instance->is_spared || instance->kept_at == set->revision;
}

static struct module_instance *visit(struct module_instance *instance,
                                     struct module_instance *from) {
    struct active_set *set = instance->world->active_set;
    set->scratch.items[set->scratch.count++] = instance;
    instance->is_visited = true;
    instance->found_from = from;
    instance->tried = instance->keepers = keepers_of(instance);
    return instance;
}

/* Goes up through keepers, depth first, adding whom it visits to the scratch list. Gives the first
 * that is sure to stay, from which `found_from` leads back down; or NULL. */
static struct module_instance *find_kept(struct active_set *set, struct module_instance *suspect) {
    for (struct module_instance *at = visit(suspect, NULL); at && !set->world->ending;) {
        if (is_known_to_stay(set, at)) return at;
        const struct keeper *keeper =
            list_step(at->keepers, at->tried, offsetof(struct keeper, in_feature));
        if (!keeper) {
            at = at->found_from;
            continue;
        }
        if (!keeper->by) return at;
        at->tried = &keeper->in_feature;
        struct module_instance *by = keeper->by;
        /* A joint stays only while its owner does, so it cannot keep that. */
        if (by->module->owner && by->is_listed) by = instance_in(by->module->owner, set->world);
        if (!by->is_visited && !by->is_dismissed) at = visit(by, at);
    }
    return NULL;
}

static void dismiss(struct module_instance *instance) {
    instance->is_dismissed = true;
    list_remove(&instance->in_suspects);
    LIST_EACH(const struct keeper, keeper, &instance->keeping, in_keeping)
        add_suspect(active_set_find(instance->world, keeper->feature));
    davit_name name = instance->module->contributor.name;
    const struct module_instance *newest = active_set_find(instance->world, name);
    if (!instance->module->manifest || (newest && newest != instance)) return;
    RELATIONS_EACH(relation, instance->world, RELATION_ENDS_WITH, name)
        active_set_unlist(relation->subject);
}

void active_set_dismiss(struct module_instance *instance) {
    struct active_set *set = instance->world->active_set;
    set->scratch.items[set->scratch.count++] = instance;
    set->revision++;
    instance->is_listed = false;
    dismiss(instance);
}

void active_set_spare(struct module_instance *instance, bool is_spared) {
    if (instance->is_spared && !is_spared) {
        instance->world->active_set->revision++;
        add_suspect(instance);
    }
    instance->is_spared = is_spared;
}

/* If nothing keeps the suspect, then nothing keeps those whom the search visited either. */
static void judge(struct active_set *set, struct module_instance *suspect) {
    uint32_t first = set->scratch.count;
    struct module_instance *kept = find_kept(set, suspect);
    for (uint32_t i = first; i < set->scratch.count; i++) {
        set->scratch.items[i]->is_visited = false;
        if (!kept) dismiss(set->scratch.items[i]);
    }
    if (kept) set->scratch.count = first;
    for (; kept; kept = kept->found_from) kept->kept_at = set->revision;
}

/* Joints and an experience's actions go before any feature, and each kind goes newest first. */
static bool leaves_before(const void *a, const void *b, const void *context) {
    const struct module_instance *first = a;
    const struct module_instance *second = b;
    (void)context;
    if (!first->module->manifest != !second->module->manifest) return !first->module->manifest;
    return first->serial > second->serial;
}

static void line_up_dismissed(struct active_set *set) {
    sort_pointers((void *)set->scratch.items, set->scratch.count, leaves_before, NULL);
    VEC_EACH(instance, &set->scratch) {
        list_remove(&(*instance)->in_active_set);
        list_append(&set->leaving, &(*instance)->in_active_set);
    }
    set->scratch.count = 0;
}

void active_set_sweep(struct world *world) {
    struct active_set *set = world->active_set;
    list_remove(&set->in_to_sweep);
    while (!list_is_empty(&set->suspects)) {
        struct module_instance *suspect =
            LIST_LAST(struct module_instance, &set->suspects, in_suspects);
        list_remove(&suspect->in_suspects);
        if (!is_known_to_stay(set, suspect)) judge(set, suspect);
    }
    line_up_dismissed(set);
}

void active_set_abandon(struct world *world) {
    struct active_set *set = world->active_set;
    LIST_EACH_BACK(struct module_instance, instance, &set->present, in_active_set) {
        if (instance->is_committed) break;
        instance->is_dismissed = true;
        list_remove(&instance->in_suspects);
        set->scratch.items[set->scratch.count++] = instance;
    }
    line_up_dismissed(set);
}

static bool sorts_before(const void *a, const void *b, const void *context) {
    (void)context;
    return text_compare(a, b) < 0;
}

size_t active_set_list(const struct world *world, const char **names, size_t capacity) {
    uint32_t count = 0;
    INSTANCES_EACH(instance, world) {
        if (!instance->module->manifest || !instance->is_committed) continue;
        if (count < capacity) names[count] = module_name(instance->module);
        count++;
    }
    if (count <= capacity) sort_pointers((void *)names, count, sorts_before, NULL);
    return count;
}
