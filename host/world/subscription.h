/* Subscriptions to events, and telling them. Where a row is none, they are the world's.
 *
 * In the list of an actor or a world, those of one event lie together, oldest first. So telling
 * them is one search, and then a run with nothing to skip. */
#ifndef DAVIT_WORLD_SUBSCRIPTION_H
#define DAVIT_WORLD_SUBSCRIPTION_H

#include "world/storage/table.h"

struct subscription {
    struct entry entry;
    uint64_t form; /* that it reads */
    uint64_t serial;
    davit_event_callback hear;
    void *user;
    uint64_t scope_id;
    davit_name name;
    const struct event_layout *layout; /* NULL if it reads keyed values */
    davit_actor actor;
};

extern const struct entry_kind subscription_kind;

davit_status subscription_add(struct scope *scope, struct row row, davit_name name,
                              const struct event_layout *layout, davit_event_callback hear,
                              void *user, davit_entry *handle);
/* Makes it the last to hear; see entry_make_newest(). */
davit_status subscription_renew(struct subscription *subscription);

static inline const struct link *subscriptions_of(const struct world *world, struct row row) {
    return row.page ? row_entries(row, ON_ACTOR_LISTENERS) : &world->listeners;
}

static inline struct subscription *subscription_at(const struct link *link) {
    return CONTAINER_OF(link, struct subscription, entry.in_subject);
}

/* The oldest in a list that is to this event, or NULL. `list` may be NULL. */
ALWAYS_INLINE struct subscription *subscriptions_search(const struct ledger *ledger,
                                                        const struct link *list, davit_name name) {
    if (!list || list_is_empty(list)) return NULL;
    const struct link *at = list->next;
    if (UNLIKELY(subscription_at(at)->entry.flags & ENTRY_INDEXED)) {
        const struct index_link *oldest = (struct index_link *)index_ring(ledger, list, name.key);
        return oldest ? (struct subscription *)oldest->entry : NULL;
    }
    while (subscription_at(at)->name.key != name.key) {
        at = at->next;
        if (at == list) return NULL;
    }
    return subscription_at(at);
}

/* A world's list is a long one, so it remembers what it has found there. */
ALWAYS_INLINE struct subscription *subscriptions_first(struct world *world, struct row row,
                                                       davit_name name) {
    struct subscription **known = &world->first_listeners[name.key % EVENT_BUCKETS];
    if (!row.page && !UNLIKELY(!*known || (*known)->name.key != name.key)) return *known;
    struct subscription *first =
        subscriptions_search(world->ledger, subscriptions_of(world, row), name);
    if (!row.page && first) *known = first;
    return first;
}

ALWAYS_INLINE void subscription_call(struct ledger *ledger, const struct subscription *subscription,
                                     const davit_event *event) {
    subscription->hear((davit_scope){&ledger->calls.table, subscription->scope_id}, event,
                       subscription->user);
}

/* A walk over the subscriptions to one event. It has no last link, since a newcomer may land in the
 * middle of the list: it ends at the head, at another event, or at what is newer than itself. */
struct telling {
    struct entry_walk walk;
    const struct link *head;
    uint64_t serial; /* the runtime's, at the start */
};

/* Finishes a telling, with each subscriber billed and given the form that it reads. */
void subscriptions_tell_rest(struct runtime *runtime, struct telling *telling,
                             const davit_event *event, const struct event_layout *layout);

/* Inside a dispatch. The event has `data` of this layout or, if that is NULL, keyed values. */
ALWAYS_INLINE void subscriptions_tell(struct runtime *runtime, struct world *world, struct row row,
                                      const davit_event *event, const struct event_layout *layout,
                                      bool is_traced) {
    struct ledger *ledger = &runtime->ledger;
    const uint64_t form = is_traced ? 0 : event_form(event->name, layout);
    const struct link *head = subscriptions_of(world, row);
    struct subscription *next = subscriptions_first(world, row, event->name);
    if (!next) return;
    const uint64_t revision = runtime->listener_revision;
    struct telling telling = {
        {&next->entry.in_subject, NULL, ledger->walks}, head, runtime->serial};
    ledger->walks = &telling.walk;
    /* Until a subscription comes or goes, the walk has only to be written. */
    while (next->form == form) {
        struct link *after = telling.walk.next = next->entry.in_subject.next;
        subscription_call(ledger, next, event);
        if (after == head || UNLIKELY(runtime->listener_revision != revision)) break;
        next = subscription_at(after);
    }
    const struct link *left = telling.walk.next;
    if (left != head && UNLIKELY(subscription_at(left)->name.key == event->name.key))
        subscriptions_tell_rest(runtime, &telling, event, layout);
    ledger->walks = telling.walk.outer;
}

#endif
