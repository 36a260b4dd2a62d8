#include "feature/observer.h"

#include "base/names.h"
#include "feature/active_set.h"
#include "scope/holdings.h"
#include "scope/journal.h"

/* A scope, with a child for each instance that it has heard of. */
struct observer {
    struct scope scope;
    davit_observer observe;
};

/* An observer's place among those of its world, or of no world. */
struct watcher {
    struct entry entry;
    uint64_t serial;
};

static const struct entry_kind watcher_kind = {.name = "watcher", .flags = KIND_WEIGHTLESS};

static davit_status copy_observer(const struct entry *entry, struct scope *to, davit_entry *copy) {
    const struct observer *old = (const struct observer *)entry;
    return observer_add(to->origin->world->active_set->features, to, old->observe,
                        old->scope.subject, copy);
}

const struct entry_kind observer_kind = {
    .name = "observer", .flags = KIND_SCOPE, .copy = copy_observer};
const struct entry_kind observation_kind = {.name = "observation",
                                            .flags = KIND_SCOPE | KIND_WEIGHTLESS};

static void tell(struct ledger *ledger, struct observer *observer, const struct scope *scope,
                 davit_transition transition) {
    transition.size = sizeof transition;
    transition.scope = scope_handle(ledger, scope);
    observer->scope.entry.flags |= ENTRY_USED;
    dispatch_enter(ledger, "observer", (davit_name){0});
    WITNESS_RUN(ledger->base, observer->observe);
    observer->observe(&transition, observer->scope.subject);
    dispatch_leave(ledger);
}

static void tell_all(struct features *features, davit_transition transition) {
    struct ledger *ledger = &features->runtime->ledger;
    WALK_EACH(ledger, struct observer, observer, &features->observers) {
        const struct origin *origin = observer->scope.origin;
        bool has_copy = origin->holder->is_game && origin->world && origin->world->replacement;
        if (!has_copy) tell(ledger, observer, &observer->scope, transition);
    }
}

void observers_tell_state(struct module *module, davit_feature_state from) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < module->action_count; i++) {
        if (module->order[i]->stage != ACTION_UNBOUND)
            module->views[count++] = &module->order[i]->view;
    }
    tell_all(module->features, (davit_transition){.from = from,
                                                  .to = module->state,
                                                  .name = module_name(module),
                                                  .actions = module->views,
                                                  .action_count = count});
}

void observers_tell_failure(struct features *features, davit_name name, const char *error) {
    const struct module *module = features_find(features, name);
    tell_all(features, (davit_transition){.from = module ? module->state : DAVIT_FEATURE_INSTALLED,
                                          .to = DAVIT_FEATURE_FAILED,
                                          .name = name_text(features->base, name),
                                          .error = error});
}

static bool concerns(const struct observer *observer, const struct module_instance *instance) {
    const struct origin *origin = observer->scope.origin;
    enum reload_phase reload_phase = instance->module->contributor.reload_phase;
    bool is_other_version = reload_phase != RELOAD_STEADY &&
                            origin->holder->reload_phase != RELOAD_STEADY &&
                            reload_phase != origin->holder->reload_phase;
    return !is_other_version && !instance->module->opener.open;
}

static davit_status tell_instance(struct observer *observer, const struct module_instance *instance,
                                  bool is_active) {
    struct world *world = instance->world;
    struct scope *scope = &observer->scope;
    if (!concerns(observer, instance)) return DAVIT_OK;
    if (is_active) {
        TRY(scope_open(world->ledger, &observer->scope, &observation_kind, &scope));
        scope->label = instance->module->title;
        if (scope->origin->holder->is_game) scope->origin = &world->origin;
        davit_status status = entry_bind(world->ledger, &scope->entry, instance->origin.home);
        if (status) entry_release(world->ledger, &scope->entry);
        TRY(status);
    }
    tell(world->ledger, observer, scope,
         (davit_transition){.from = is_active ? DAVIT_FEATURE_LOADED : DAVIT_FEATURE_ACTIVE,
                            .to = is_active ? DAVIT_FEATURE_ACTIVE : DAVIT_FEATURE_LOADED,
                            .name = name_text(world->base, instance->module->title),
                            .world = name_text(world->base, world->name),
                            .actions = instance->views,
                            .action_count = instance->count});
    return DAVIT_OK;
}

static uint64_t next_serial(const struct entry_walk *walk) {
    return walk->next ? CONTAINER_OF(walk->next, struct watcher, entry.in_subject)->serial
                      : UINT64_MAX;
}

/* Those of its world and those of none, together in the order that they were added. */
void observers_tell_instance(struct module_instance *instance, bool is_active) {
    struct ledger *ledger = instance->world->ledger;
    struct entry_walk everywhere;
    struct entry_walk here;
    entry_walk_begin(ledger, &everywhere, &instance->module->features->watchers);
    entry_walk_begin(ledger, &here, &instance->world->active_set->watchers);
    while (everywhere.next || here.next) {
        struct scope *scope =
            entry_walk_next(next_serial(&here) < next_serial(&everywhere) ? &here : &everywhere)
                ->scope;
        if (!(scope->entry.flags & ENTRY_CLOSING))
            journal_fault(ledger, tell_instance((struct observer *)scope, instance, is_active),
                          instance->module->contributor.name);
    }
    ledger->walks = everywhere.outer;
}

static davit_status tell_what_is_in(const struct world *world, struct observer *observer,
                                    uint64_t id) {
    INSTANCES_EACH(instance, world) {
        if (instance->is_announced && observer->scope.entry.id == id)
            TRY(tell_instance(observer, instance, true));
    }
    return DAVIT_OK;
}

static davit_status start_watching(struct features *features, struct observer *observer) {
    struct world *own = observer->scope.origin->world;
    uint64_t id = observer->scope.entry.id;
    struct watcher *watcher;
    TRY(ENTRY_ADD(&features->runtime->ledger, &observer->scope, &watcher_kind, &watcher));
    watcher->serial = ++features->runtime->serial;
    list_append(own ? &own->active_set->watchers : &features->watchers, &watcher->entry.in_subject);
    if (own) return tell_what_is_in(own, observer, id);
    WORLDS_EACH(world, features->runtime) TRY(tell_what_is_in(world, observer, id));
    return DAVIT_OK;
}

davit_status observer_add(struct features *features, struct scope *scope, davit_observer observe,
                          void *user, davit_entry *handle) {
    _Static_assert(sizeof(struct observer) <= ENTRY_SIZE, "an observer is an entry");
    struct ledger *ledger = &features->runtime->ledger;
    struct scope *opened;
    TRY(dispatch_check(ledger));
    TRY(scope_open(ledger, scope, &observer_kind, &opened));
    struct observer *observer = (struct observer *)opened;
    observer->observe = observe;
    opened->subject = user;
    list_append(&features->observers, &opened->entry.in_subject);
    entry_give(&opened->entry, handle);
    davit_status status = start_watching(features, observer);
    if (!status) return DAVIT_OK;
    entry_release(ledger, &opened->entry);
    if (handle) *handle = (davit_entry){0};
    return status;
}
