#include "feature/active_set.h"

#include "base/names.h"

davit_status active_set_create(struct world *world, struct features *features) {
    world->active_set = mem_alloc(world->base, sizeof *world->active_set);
    if (!world->active_set) return DAVIT_NO_MEMORY;
    world->active_set->features = features;
    return DAVIT_OK;
}

void active_set_free(struct world *world) {
    mem_free(world->base, world->active_set);
}

struct module_instance *active_set_find(const struct world *world, davit_name feature) {
    return instance_in(features_find(world->active_set->features, feature), world);
}

static void end_hold(struct ledger *ledger, struct entry *entry) {
    (void)ledger;
    ((struct hold *)entry)->active_set->needs_sweep = true;
}

static davit_name hold_label(const struct entry *entry) {
    return ((const struct hold *)entry)->feature;
}

static const struct entry_kind hold_kind = {.name = "hold", .undo = end_hold, .label = hold_label};

struct hold *hold_find(const struct scope *scope, davit_name feature) {
    LIST_EACH(struct hold, hold, &scope->origin->world->active_set->holds, entry.in_subject) {
        if (hold->entry.scope == scope && hold->feature.key == feature.key &&
            !(hold->entry.flags & (ENTRY_HELD | ENTRY_NOTED)))
            return hold;
    }
    return NULL;
}

davit_status hold_add(struct scope *scope, davit_name feature, struct hold **hold) {
    struct world *world = scope->origin->world;
    TRY(ENTRY_ADD(world->ledger, scope, &hold_kind, hold));
    (*hold)->active_set = world->active_set;
    (*hold)->feature = feature;
    list_append(&world->active_set->holds, &(*hold)->entry.in_subject);
    return DAVIT_OK;
}

static void name_holder(struct base *base, bool *has_others, const char *kind, davit_name name) {
    error_set(base, "%s%s %s'%s'", base->error, *has_others ? "," : "", kind,
              name_text(base, name));
    *has_others = true;
}

bool active_set_name_holders(const struct world *world, davit_name feature, bool has_others) {
    LIST_EACH(const struct module_instance, instance, &world->active_set->present, in_active_set) {
        VEC_EACH(required, &instance->required) {
            if (required->key == feature.key)
                name_holder(world->base, &has_others, "the feature ",
                            instance->module->contributor.name);
        }
    }
    LIST_EACH(const struct hold, hold, &world->active_set->holds, entry.in_subject) {
        const struct scope *scope = hold->entry.scope;
        bool has_label =
            scope->origin->holder->is_game && scope->label.key && scope != scope->origin->home;
        if (hold->feature.key == feature.key)
            name_holder(world->base, &has_others, "",
                        has_label ? scope->label : scope->origin->holder->name);
    }
    return has_others;
}

void active_set_keep(struct module_instance *instance) {
    if (!instance || instance->is_kept) return;
    instance->is_kept = true;
    instance->next_to_keep = NULL;
    while (instance) {
        struct module_instance *next = instance->next_to_keep;
        VEC_EACH(name, &instance->required) {
            struct module_instance *required = active_set_find(instance->world, *name);
            if (!required || required->is_kept) continue;
            required->is_kept = true;
            required->next_to_keep = next;
            next = required;
        }
        instance = next;
    }
}

static void keep_held(const struct world *world) {
    for (bool grew = true; grew;) {
        grew = false;
        LIST_EACH(const struct hold, hold, &world->active_set->holds, entry.in_subject) {
            const struct module_instance *holder =
                instance_in(module_of(hold->entry.scope->origin->holder), world);
            struct module_instance *held = active_set_find(world, hold->feature);
            if (!held || held->is_kept || (holder && !holder->is_kept)) continue;
            active_set_keep(held);
            grew = grew || holder || world->active_set->holds.next != &hold->entry.in_subject;
        }
    }
}

/* An experience's actions go before any feature, and each kind goes newest first. */
static void dismiss_unkept(struct active_set *active_set) {
    for (int features = 0; features < 2; features++) {
        for (struct link *at = active_set->present.previous; at && at != &active_set->present;) {
            struct module_instance *instance =
                CONTAINER_OF(at, struct module_instance, in_active_set);
            at = at->previous;
            if ((instance->module->manifest != NULL) != features) continue;
            if (!instance->is_kept) {
                list_remove(&instance->in_active_set);
                list_append(&active_set->leaving, &instance->in_active_set);
            }
            instance->is_kept = false;
        }
    }
}

void active_set_sweep(struct world *world) {
    world->active_set->needs_sweep = false;
    if (!world->ending) keep_held(world);
    dismiss_unkept(world->active_set);
}

void active_set_abandon(struct world *world) {
    LIST_EACH(struct module_instance, instance, &world->active_set->present, in_active_set)
        instance->is_kept = instance->is_committed;
    dismiss_unkept(world->active_set);
}

static bool sorts_before(const void *a, const void *b, const void *context) {
    (void)context;
    return text_compare(a, b) < 0;
}

size_t active_set_list(const struct world *world, const char **names, size_t capacity) {
    uint32_t count = 0;
    LIST_EACH(const struct module_instance, instance, &world->active_set->present, in_active_set) {
        if (!instance->module->manifest || !instance->is_committed) continue;
        if (count < capacity)
            names[count] = name_text(world->base, instance->module->contributor.name);
        count++;
    }
    if (count <= capacity) sort_pointers((void *)names, count, sorts_before, NULL);
    return count;
}
