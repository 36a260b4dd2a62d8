#include "feature/observer.h"

#include "base/names.h"
#include "feature/roster.h"
#include "scope/dispatch.h"
#include "scope/holdings.h"
#include "scope/journal.h"

/* A scope, with a child for each presence that it has heard of. */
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
    struct ledger *ledger = &features->realm->ledger;
    WALK_EACH(ledger, struct observer, observer, &features->observers)
        tell(ledger, observer, &observer->scope, transition);
}

void observers_tell_state(struct unit *unit, davit_feature_state from) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < unit->action_count; i++) {
        if (unit->order[i]->stage != ACTION_UNBOUND) unit->views[count++] = &unit->order[i]->view;
    }
    tell_all(unit->features,
             (davit_transition){.from = from,
                                .to = unit->state,
                                .name = name_text(unit->features->base, unit->owner.name),
                                .actions = unit->views,
                                .action_count = count});
}

void observers_tell_failure(struct features *features, davit_name name, const char *error) {
    const struct unit *unit = features_find(features, name);
    tell_all(features, (davit_transition){.from = unit ? unit->state : DAVIT_FEATURE_INSTALLED,
                                          .to = DAVIT_FEATURE_FAILED,
                                          .name = name_text(features->base, name),
                                          .error = error});
}

static bool concerns(const struct observer *observer, const struct presence *presence) {
    const struct origin *origin = observer->scope.origin;
    enum era era = presence->unit->owner.era;
    bool is_other_version =
        era != ERA_STEADY && origin->holder->era != ERA_STEADY && era != origin->holder->era;
    return (!origin->world || origin->world == presence->world) && !is_other_version;
}

static davit_status tell_presence(struct observer *observer, const struct presence *presence,
                                  bool is_active) {
    struct world *world = presence->world;
    struct scope *scope = &observer->scope;
    if (!concerns(observer, presence)) return DAVIT_OK;
    if (is_active) {
        TRY(scope_open(world->ledger, &observer->scope, &observation_kind, &scope));
        scope->label = presence->unit->owner.name;
        if (scope->origin->holder->is_game) scope->origin = &world->origin;
        davit_status status = entry_bind(world->ledger, &scope->entry, presence->origin.home);
        if (status) entry_release(world->ledger, &scope->entry);
        TRY(status);
    }
    tell(world->ledger, observer, scope,
         (davit_transition){.from = is_active ? DAVIT_FEATURE_LOADED : DAVIT_FEATURE_ACTIVE,
                            .to = is_active ? DAVIT_FEATURE_ACTIVE : DAVIT_FEATURE_LOADED,
                            .name = name_text(world->base, presence->unit->owner.name),
                            .world = name_text(world->base, world->name),
                            .actions = presence->views,
                            .action_count = presence->count});
    return DAVIT_OK;
}

void observers_tell_presence(struct presence *presence, bool is_active) {
    struct ledger *ledger = presence->world->ledger;
    WALK_EACH(ledger, struct observer, observer, &presence->unit->features->observers)
        journal_fault(ledger, tell_presence(observer, presence, is_active),
                      presence->unit->owner.name);
}

static davit_status tell_what_is_active(struct realm *realm, struct observer *observer) {
    uint64_t id = observer->scope.entry.id;
    VEC_EACH(world, &realm->worlds) {
        LIST_EACH(const struct presence, presence, *world ? &(*world)->roster->present : NULL,
                  in_roster) {
            if (presence->is_announced && observer->scope.entry.id == id)
                TRY(tell_presence(observer, presence, true));
        }
    }
    return DAVIT_OK;
}

davit_status observer_add(struct features *features, struct scope *scope, davit_observer observe,
                          void *user, davit_entry *handle) {
    _Static_assert(sizeof(struct observer) <= ENTRY_SIZE, "an observer is an entry");
    struct ledger *ledger = &features->realm->ledger;
    struct scope *opened;
    TRY(dispatch_check(ledger));
    TRY(scope_open(ledger, scope, &observer_kind, &opened));
    struct observer *observer = (struct observer *)opened;
    observer->observe = observe;
    opened->subject = user;
    list_append(&features->observers, &opened->entry.tie);
    entry_give(&opened->entry, handle);
    davit_status status = tell_what_is_active(features->realm, observer);
    if (!status) return DAVIT_OK;
    entry_release(ledger, &opened->entry);
    if (handle) *handle = (davit_entry){0};
    return status;
}
