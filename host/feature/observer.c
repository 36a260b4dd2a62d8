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

static const struct entry_kind observer_kind = {.name = "observer", .flags = KIND_SCOPE};
static const struct entry_kind observation_kind = {.name = "observation",
                                                   .flags = KIND_SCOPE | KIND_WEIGHTLESS};

static void tell(struct ledger *ledger, struct observer *observer, const struct scope *scope,
                 davit_transition transition) {
    transition.size = sizeof transition;
    transition.scope = scope_handle(ledger, scope);
    observer->scope.entry.flags |= ENTRY_USED;
    dispatch_enter(ledger, "observer", (davit_name){0});
    observer->observe(&transition, observer->scope.subject);
    dispatch_leave(ledger);
}

static void tell_all(struct features *features, davit_transition transition) {
    struct ledger *ledger = &features->runtime->ledger;
    WALK_EACH(ledger, struct observer, observer, &features->observers)
        tell(ledger, observer, &observer->scope, transition);
}

void observers_tell_state(struct module *module, davit_feature_state from) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < module->action_count; i++) {
        if (module->order[i]->stage != ACTION_UNBOUND)
            module->views[count++] = &module->order[i]->view;
    }
    tell_all(module->features,
             (davit_transition){.from = from,
                                .to = module->state,
                                .name = name_text(module->features->base, module->contributor.name),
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
    return (!origin->world || origin->world == instance->world) && !is_other_version;
}

static davit_status tell_instance(struct observer *observer, const struct module_instance *instance,
                                  bool is_active) {
    struct world *world = instance->world;
    struct scope *scope = &observer->scope;
    if (!concerns(observer, instance)) return DAVIT_OK;
    if (is_active) {
        TRY(scope_open(world->ledger, &observer->scope, &observation_kind, &scope));
        scope->label = instance->module->contributor.name;
        if (scope->origin->holder->is_game) scope->origin = &world->origin;
        davit_status status = entry_bind(world->ledger, &scope->entry, instance->origin.home);
        if (status) entry_release(world->ledger, &scope->entry);
        TRY(status);
    }
    tell(world->ledger, observer, scope,
         (davit_transition){.from = is_active ? DAVIT_FEATURE_LOADED : DAVIT_FEATURE_ACTIVE,
                            .to = is_active ? DAVIT_FEATURE_ACTIVE : DAVIT_FEATURE_LOADED,
                            .name = name_text(world->base, instance->module->contributor.name),
                            .world = name_text(world->base, world->name),
                            .actions = instance->views,
                            .action_count = instance->count});
    return DAVIT_OK;
}

void observers_tell_instance(struct module_instance *instance, bool is_active) {
    struct ledger *ledger = instance->world->ledger;
    WALK_EACH(ledger, struct observer, observer, &instance->module->features->observers)
        journal_fault(ledger, tell_instance(observer, instance, is_active),
                      instance->module->contributor.name);
}

static davit_status tell_what_is_active(struct runtime *runtime, struct observer *observer) {
    uint64_t id = observer->scope.entry.id;
    VEC_EACH(world, &runtime->worlds) {
        LIST_EACH(const struct module_instance, instance,
                  *world ? &(*world)->active_set->present : NULL, in_active_set) {
            if (instance->is_announced && observer->scope.entry.id == id)
                TRY(tell_instance(observer, instance, true));
        }
    }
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
    davit_status status = tell_what_is_active(features->runtime, observer);
    if (!status) return DAVIT_OK;
    entry_release(ledger, &opened->entry);
    if (handle) *handle = (davit_entry){0};
    return status;
}
