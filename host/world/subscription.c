#include "world/subscription.h"

#include "scope/billing.h"
#include "scope/journal.h"
#include "world/payload.h"

static davit_name subscription_label(const struct entry *entry) {
    return ((const struct subscription *)entry)->name;
}

static davit_status copy_subscription(const struct entry *entry, struct scope *to,
                                      davit_entry *copy) {
    const struct subscription *old = (const struct subscription *)entry;
    if (old->actor.id) return DAVIT_OK;
    return subscription_add(to, (struct row){0}, old->name, old->layout, old->hear, old->user,
                            copy);
}

/* For one that leaves its place in its list. */
static void forget(const struct subscription *subscription) {
    struct world *world = subscription->entry.scope->origin->world;
    struct subscription **known = &world->first_listeners[subscription->name.key % EVENT_BUCKETS];
    if (*known == subscription) *known = NULL;
    world->runtime->listener_revision++;
}

static void undo_subscription(struct ledger *ledger, struct entry *entry) {
    (void)ledger;
    forget((struct subscription *)entry);
}

const struct entry_kind subscription_kind = {.name = "subscription",
                                             .undo = undo_subscription,
                                             .label = subscription_label,
                                             .copy = copy_subscription};

static uint64_t subscription_key(const struct entry *entry, uint32_t n) {
    return n ? 0 : subscription_label(entry).key;
}

/* Moves the last of a list, which has been indexed, to just after the others of its event. */
static void join_namesakes(const struct ledger *ledger, const struct link *list,
                           struct subscription *last) {
    struct entry_search search = SEARCH(ledger, list, last->name.key);
    for (struct subscription *older; (older = search_take(&search, false)) != NULL;) {
        if (older == last || older->name.key != last->name.key) continue;
        list_remove(&last->entry.in_subject);
        list_insert_before(older->entry.in_subject.next, &last->entry.in_subject);
        return;
    }
}

davit_status subscription_add(struct scope *scope, struct row row, davit_name name,
                              const struct event_layout *layout, davit_event_callback hear,
                              void *user, davit_entry *handle) {
    struct world *world = scope->origin->world;
    struct subscription *subscription;
    if (row.page) {
        TRY(ACTOR_ENTRY_ADD(scope, &subscription_kind, row, ON_ACTOR_LISTENERS, &subscription));
    } else {
        TRY(ENTRY_ADD(world->ledger, scope, &subscription_kind, &subscription));
        list_append(&world->listeners, &subscription->entry.in_subject);
    }
    subscription->form = event_form(name, layout);
    subscription->serial = ++world->runtime->serial;
    world->runtime->listener_revision++;
    subscription->hear = hear;
    subscription->user = user;
    subscription->scope_id = scope->entry.id;
    subscription->name = name;
    subscription->layout = layout;
    subscription->actor = row_actor(row);
    const struct link *list = subscriptions_of(world, row);
    TRY(entry_index(world->ledger, list, subscription_key));
    join_namesakes(world->ledger, list, subscription);
    entry_give(&subscription->entry, handle);
    return DAVIT_OK;
}

davit_status subscription_renew(struct subscription *subscription) {
    struct world *world = subscription->entry.scope->origin->world;
    struct row row = directory_find(&world->runtime->directory, subscription->actor);
    struct link *list = (struct link *)subscriptions_of(world, row);
    subscription->serial = ++world->runtime->serial;
    forget(subscription);
    TRY(entry_make_newest(world->ledger, &subscription->entry, list, subscription_key));
    join_namesakes(world->ledger, list, subscription);
    return DAVIT_OK;
}

static struct subscription *take_next(struct telling *telling, davit_name name) {
    if (telling->walk.next == telling->head) return NULL;
    struct subscription *next = subscription_at(telling->walk.next);
    if (next->name.key != name.key || next->serial > telling->serial) return NULL;
    telling->walk.next = telling->walk.next->next;
    return next;
}

/* The sender is not to blame for what another feature cannot read, so that fails no change. */
COLD static void report_unheard(struct ledger *ledger, const struct subscription *subscription,
                                davit_status status) {
    struct base *base = ledger->base;
    const struct contributor *holder = subscription->entry.scope->origin->holder;
    error_prefix(base, "a subscriber does not hear the event '%s'",
                 name_text(base, subscription->name));
    if (status == DAVIT_NO_MEMORY)
        journal_fault(ledger, status, holder->name);
    else
        base_log(base, DAVIT_LOG_ERROR, status, name_text(base, holder->name), "%s", base->error);
}

void subscriptions_tell_rest(struct runtime *runtime, struct telling *telling,
                             const davit_event *event, const struct event_layout *layout) {
    struct base *base = runtime->base;
    struct payload payload;
    payload_open(&payload, base, event, layout);
    for (struct subscription *subscription;
         (subscription = take_next(telling, event->name)) != NULL;) {
        davit_event heard = *event;
        davit_status status = payload_give(&payload, subscription->layout, &heard);
        if (status) {
            report_unheard(&runtime->ledger, subscription, status);
            continue;
        }
        struct bill bill =
            bill_open(base, subscription->entry.scope->origin, "subscriber", subscription->name);
        WITNESS_RUN(base, subscription->hear);
        subscription->entry.flags |= ENTRY_USED;
        subscription_call(&runtime->ledger, subscription, &heard);
        bill_close(base, bill);
    }
    payload_close(&payload);
}
