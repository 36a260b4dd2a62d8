#include "feature/presence.h"

#include "base/names.h"
#include "base/values.h"
#include "extension/manager.h"
#include "feature/observer.h"
#include "feature/roster.h"
#include "scope/dispatch.h"
#include "scope/journal.h"
#include "world/carry.h"
#include "world/tick.h"

static const struct entry_kind presence_kind = {.name = "feature", .flags = KIND_SCOPE};
static const struct entry_kind activation_kind = {.name = "activation", .flags = KIND_SCOPE};

/* Makes zeroed state, and fills it from the old version's if there is one. */
static davit_status make_state(struct base *base, const davit_state_desc *desc,
                               const davit_state_desc *old_desc, const void *old_state,
                               void **state) {
    if (!desc->size) return DAVIT_OK;
    *state = mem_alloc(base, desc->size);
    if (!*state) return DAVIT_NO_MEMORY;
    return old_state ? state_carry(base, old_desc, old_state, desc, *state) : DAVIT_OK;
}

static bool has_same_type(const struct action *a, const struct action *b) {
    return a->binding.type->definition.symbol == b->binding.type->definition.symbol;
}

static bool is_unchanged(const struct action *a, const struct action *b) {
    return has_same_type(a, b) && values_equal(a->binding.params, b->binding.params);
}

/* It looks first at the same place, so an unchanged list takes linear time. */
static struct activation *find_unchanged(struct presence *old, const struct action *action,
                                         uint32_t place) {
    for (uint32_t i = 0; i < old->count; i++) {
        struct activation *other = &old->activations[(place + i) % old->count];
        if (!other->has_heir && is_unchanged(other->action, action)) return other;
    }
    return NULL;
}

static struct activation *find_edited(struct presence *old, const struct action *action) {
    for (uint32_t i = 0; i < old->count; i++) {
        struct activation *other = &old->activations[i];
        if (!other->has_heir && has_same_type(other->action, action)) return other;
    }
    return NULL;
}

/* Pairs each action with its old version: one that is unchanged, or else the first of its type that
 * is left over. */
static void find_forebears(struct presence *presence, struct presence *old) {
    for (uint32_t i = 0; i < old->count; i++) old->activations[i].has_heir = false;
    for (int edited = 0; edited < 2; edited++) {
        for (uint32_t i = 0; i < presence->count; i++) {
            struct activation *heir = &presence->activations[i];
            if (heir->forebear) continue;
            heir->forebear =
                edited ? find_edited(old, heir->action) : find_unchanged(old, heir->action, i);
            if (!heir->forebear) continue;
            heir->forebear->has_heir = true;
            heir->inherits_actors = !edited && heir->action->binding.type->keeps_actors;
        }
    }
}

davit_status presence_open(struct unit *unit, struct world *world, struct presence **made) {
    struct base *base = world->base;
    if (presence_in(unit, world))
        return unit_blame(unit, NULL,
                          fail(base, DAVIT_DUPLICATE, "it has state in this world already"));
    TRY(VEC_EXTEND(base, &unit->owner.origins, world->index + 1));
    struct presence *presence = mem_alloc(
        base, sizeof *presence + unit->action_count * (sizeof(struct activation) + sizeof(void *)));
    if (!presence ||
        scope_open(world->ledger, world->origin.home, &presence_kind, &presence->origin.home)) {
        mem_free(base, presence);
        return DAVIT_NO_MEMORY;
    }
    presence->unit = unit;
    presence->world = world;
    presence->origin.holder = presence->origin.code = &unit->owner;
    presence->origin.world = world;
    presence->origin.home->origin = &presence->origin;
    presence->origin.home->label = unit->owner.name;
    presence->origin.home->entry.epoch = world->ledger->epoch;
    presence->views = (const davit_action **)(void *)&presence->activations[unit->action_count];
    for (uint32_t i = 0; i < unit->action_count; i++) {
        if (!(unit->order[i]->roles & role_mask(world->role))) continue;
        presence->views[presence->count] = &unit->order[i]->view;
        presence->activations[presence->count++].action = unit->order[i];
    }
    unit->references++;
    unit->owner.origins.items[world->index] = &presence->origin;
    list_append(&world->roster->present, &presence->in_roster);
    *made = presence;

    struct presence *old = presence_in(unit->predecessor, world);
    if (old) find_forebears(presence, old);
    return unit_blame(unit, NULL,
                      make_state(base, &unit->plugin.world_state,
                                 old ? &old->unit->plugin.world_state : NULL,
                                 old ? old->origin.state : NULL, &presence->origin.state));
}

static davit_status begin_pausable_hook(struct features *features) {
    if (fuse_blows(&features->action_fuse))
        return fail(features->base, DAVIT_FAILED, "it was made to fail, as a test");
    features->may_pause = true;
    hook_begin(features->base);
    return DAVIT_OK;
}

static davit_status end_pausable_hook(struct features *features, davit_status status,
                                      const char *name) {
    features->may_pause = false;
    return hook_end(features->base, status, name);
}

static davit_status enter(struct presence *presence) {
    struct unit *unit = presence->unit;
    presence->has_entered = true;
    if (!unit->manifest) return DAVIT_OK;
    TRY(ticks_place_types(&presence->origin));
    if (unit->plugin.on_activate) {
        TRY(begin_pausable_hook(unit->features));
        davit_status status =
            unit->plugin.on_activate(scope_handle(presence->world->ledger, presence->origin.home));
        TRY(end_pausable_hook(unit->features, status, "on_activate"));
    }
    return manager_enter(presence->world, &unit->owner);
}

static davit_action view_of(const struct activation *activation) {
    davit_action view = activation->action->view;
    view.scope = scope_handle(activation->origin.world->ledger, activation->scope);
    view.state = activation->state;
    return view;
}

/* An action is bound once for all worlds, perhaps for one whose role gave it more features. */
static davit_status check_mentions(const struct action *action, const struct world *world) {
    VEC_EACH(owner, &action->binding.mentions) {
        if (!owner_is_in(*owner, world->index))
            return fail(world->base, DAVIT_MISSING_REQUIRES,
                        "it uses '%s', which is not in the world '%s': give the action \"roles\"",
                        name_text(world->base, (*owner)->name),
                        name_text(world->base, world->name));
    }
    return DAVIT_OK;
}

static davit_status activate(struct presence *presence, struct activation *activation) {
    struct world *world = presence->world;
    const struct action *action = activation->action;
    const struct action_type *type = action->binding.type;
    TRY(check_mentions(action, world));
    TRY(scope_open(world->ledger, presence->origin.home, &activation_kind, &activation->scope));
    presence->started++;
    activation->origin = presence->origin;
    activation->origin.code = type->definition.owner;
    activation->origin.state = owner_origin(type->definition.owner, world->index)->state;
    activation->origin.listed = action->origin.listed;
    activation->scope->origin = &activation->origin;
    activation->scope->label = type->definition.name;

    const struct activation *old = activation->forebear;
    TRY(make_state(world->base, &type->desc.state,
                   old ? &old->action->binding.type->desc.state : NULL, old ? old->state : NULL,
                   &activation->state));
    TRY(begin_pausable_hook(presence->unit->features));
    davit_action view = view_of(activation);
    bool runs = type->desc.activating && !activation->inherits_actors;
    TRY(end_pausable_hook(presence->unit->features, runs ? type->desc.activating(&view) : DAVIT_OK,
                          "activating"));
    activation->is_active = true;
    return DAVIT_OK;
}

davit_status presence_advance(struct presence *presence) {
    struct ledger *ledger = presence->world->ledger;
    const struct action *action = NULL;
    davit_status status = DAVIT_OK;
    journal_record(ledger);
    if (!presence->has_entered) {
        status = enter(presence);
    } else if (presence->started < presence->count) {
        action = presence->activations[presence->started].action;
        status = activate(presence, &presence->activations[presence->started]);
    } else {
        presence->is_announced = true;
        observers_tell_presence(presence, true);
    }
    return unit_blame(presence->unit, action, journal_stop(ledger, status));
}

static void inherit_actors(struct activation *activation) {
    struct scope *from = activation->forebear->scope;
    for (struct entry *at = &from->entry; (at = scope_next(from, at, NULL)) != NULL;) {
        struct scope *scope = entry_as_scope(at);
        if (scope) scope->origin = &activation->origin;
    }
    while (!list_is_empty(&from->entries))
        entry_move(LIST_FIRST(struct entry, &from->entries, in_scope), activation->scope);
}

void presence_commit(struct presence *presence) {
    presence->is_committed = presence->awaits_hooks = true;
    for (uint32_t i = 0; i < presence->count; i++) {
        struct activation *activation = &presence->activations[i];
        if (activation->inherits_actors) inherit_actors(activation);
        activation->forebear = NULL;
    }
}

void presence_run_committed_hooks(struct presence *presence) {
    struct ledger *ledger = presence->world->ledger;
    presence->awaits_hooks = false;
    dispatch_enter(ledger, "commit of", presence->unit->owner.name);
    if (presence->unit->plugin.on_commit)
        presence->unit->plugin.on_commit(scope_handle(ledger, presence->origin.home));
    for (uint32_t i = 0; i < presence->count; i++) {
        void (*committed)(const davit_action *action) =
            presence->activations[i].action->binding.type->desc.committed;
        davit_action view = view_of(&presence->activations[i]);
        if (committed) committed(&view);
    }
    dispatch_leave(ledger);
}

/* First its hook, which may pause; at the next step, its scope. */
static void deactivate(struct presence *presence, struct activation *activation) {
    struct ledger *ledger = presence->world->ledger;
    void (*deactivating)(const davit_action *action) =
        activation->action->binding.type->desc.deactivating;
    if (!activation->is_active || !deactivating) {
        presence->started--;
        entry_release(ledger, &activation->scope->entry);
        return;
    }
    davit_action view = view_of(activation);
    activation->is_active = false;
    dispatch_enter(ledger, "deactivation of", presence->unit->owner.name);
    presence->unit->features->may_pause = true;
    deactivating(&view);
    presence->unit->features->may_pause = false;
    dispatch_leave(ledger);
}

/* Its actors and components end before its scope closes, since their callbacks may use what that
 * holds. */
static void leave(struct presence *presence) {
    struct world *world = presence->world;
    struct unit *unit = presence->unit;
    presence->origin.closing = true;
    if (unit->manifest) world_remove_classes(world, &unit->owner);
    manager_leave(world, &unit->owner);
    if (unit->manifest) world_remove_carriers(world, &unit->owner);
    entry_release(world->ledger, &presence->origin.home->entry);
    unit->owner.origins.items[world->index] = NULL;
    list_remove(&presence->in_roster);
    if (presence->is_announced) observers_tell_presence(presence, false);

    for (uint32_t i = 0; i < presence->count; i++) {
        struct activation *activation = &presence->activations[i];
        mem_free(world->base, activation->state);
    }
    mem_free(world->base, presence->origin.state);
    VEC_FREE(world->base, &presence->required);
    mem_free(world->base, presence);
    unit_release(unit);
}

void presence_retreat(struct presence *presence) {
    struct world *world = presence->world;
    davit_end_reason outer = world->reason;
    if (!world->ending)
        world->reason = presence->unit->owner.era == ERA_LEAVING ? DAVIT_END_RELOADED
                                                                 : DAVIT_END_FEATURE_REMOVED;
    if (presence->started)
        deactivate(presence, &presence->activations[presence->started - 1]);
    else
        leave(presence);
    world->reason = outer;
}
