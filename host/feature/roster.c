#include "feature/roster.h"

#include "base/names.h"

davit_status roster_create(struct world *world, struct features *features) {
    world->roster = mem_alloc(world->base, sizeof *world->roster);
    if (!world->roster) return DAVIT_NO_MEMORY;
    world->roster->features = features;
    return DAVIT_OK;
}

void roster_free(struct world *world) {
    mem_free(world->base, world->roster);
}

struct presence *roster_find(const struct world *world, davit_name feature) {
    return presence_in(features_find(world->roster->features, feature), world);
}

static void end_hold(struct ledger *ledger, struct entry *entry) {
    (void)ledger;
    ((struct hold *)entry)->roster->needs_sweep = true;
}

static davit_name hold_label(const struct entry *entry) {
    return ((const struct hold *)entry)->feature;
}

static const struct entry_kind hold_kind = {.name = "hold", .undo = end_hold, .label = hold_label};

struct hold *hold_find(const struct scope *scope, davit_name feature) {
    LIST_EACH(struct hold, hold, &scope->origin->world->roster->holds, entry.tie) {
        if (hold->entry.scope == scope && hold->feature.key == feature.key &&
            !(hold->entry.flags & (ENTRY_HELD | ENTRY_NOTED)))
            return hold;
    }
    return NULL;
}

davit_status hold_add(struct scope *scope, davit_name feature, struct hold **hold) {
    struct world *world = scope->origin->world;
    TRY(ENTRY_ADD(world->ledger, scope, &hold_kind, hold));
    (*hold)->roster = world->roster;
    (*hold)->feature = feature;
    list_append(&world->roster->holds, &(*hold)->entry.tie);
    return DAVIT_OK;
}

static void name_holder(struct base *base, bool *has_others, const char *kind, davit_name name) {
    error_set(base, "%s%s %s'%s'", base->error, *has_others ? "," : "", kind,
              name_text(base, name));
    *has_others = true;
}

bool roster_name_holders(const struct world *world, davit_name feature, bool has_others) {
    LIST_EACH(const struct presence, presence, &world->roster->present, in_roster) {
        VEC_EACH(required, &presence->required) {
            if (required->key == feature.key)
                name_holder(world->base, &has_others, "the feature ", presence->unit->owner.name);
        }
    }
    LIST_EACH(const struct hold, hold, &world->roster->holds, entry.tie) {
        const struct scope *scope = hold->entry.scope;
        bool has_label =
            scope->origin->holder->is_game && scope->label.key && scope != scope->origin->home;
        if (hold->feature.key == feature.key)
            name_holder(world->base, &has_others, "",
                        has_label ? scope->label : scope->origin->holder->name);
    }
    return has_others;
}

void roster_keep(struct presence *presence) {
    if (!presence || presence->is_kept) return;
    presence->is_kept = true;
    presence->next_to_mark = NULL;
    while (presence) {
        struct presence *next = presence->next_to_mark;
        VEC_EACH(name, &presence->required) {
            struct presence *required = roster_find(presence->world, *name);
            if (!required || required->is_kept) continue;
            required->is_kept = true;
            required->next_to_mark = next;
            next = required;
        }
        presence = next;
    }
}

static void keep_held(const struct world *world) {
    for (bool grew = true; grew;) {
        grew = false;
        LIST_EACH(const struct hold, hold, &world->roster->holds, entry.tie) {
            const struct presence *holder =
                presence_in(unit_of(hold->entry.scope->origin->holder), world);
            struct presence *held = roster_find(world, hold->feature);
            if (!held || held->is_kept || (holder && !holder->is_kept)) continue;
            roster_keep(held);
            grew = grew || holder || world->roster->holds.next != &hold->entry.tie;
        }
    }
}

/* An experience's actions go before any feature, and each kind goes newest first. */
static void dismiss_unkept(struct roster *roster) {
    for (int features = 0; features < 2; features++) {
        for (struct link *at = roster->present.previous; at && at != &roster->present;) {
            struct presence *presence = CONTAINER_OF(at, struct presence, in_roster);
            at = at->previous;
            if ((presence->unit->manifest != NULL) != features) continue;
            if (!presence->is_kept) {
                list_remove(&presence->in_roster);
                list_append(&roster->leaving, &presence->in_roster);
            }
            presence->is_kept = false;
        }
    }
}

void roster_sweep(struct world *world) {
    world->roster->needs_sweep = false;
    if (!world->ending) keep_held(world);
    dismiss_unkept(world->roster);
}

void roster_abandon(struct world *world) {
    LIST_EACH(struct presence, presence, &world->roster->present, in_roster)
        presence->is_kept = presence->is_committed;
    dismiss_unkept(world->roster);
}

static bool sorts_before(const void *a, const void *b, const void *context) {
    (void)context;
    return text_compare(a, b) < 0;
}

size_t roster_list(const struct world *world, const char **names, size_t capacity) {
    uint32_t count = 0;
    LIST_EACH(const struct presence, presence, &world->roster->present, in_roster) {
        if (!presence->unit->manifest || !presence->is_committed) continue;
        if (count < capacity) names[count] = name_text(world->base, presence->unit->owner.name);
        count++;
    }
    if (count <= capacity) sort_pointers((void *)names, count, sorts_before, NULL);
    return count;
}
