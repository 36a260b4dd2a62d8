/* Named events. Where a row is none, the event is the world's. */
#ifndef DAVIT_WORLD_EVENT_H
#define DAVIT_WORLD_EVENT_H

#include "base/names.h"
#include "world/filter.h"

struct subscription {
    struct entry entry;
    davit_name name;
    davit_event_callback hear;
    void *user;
    uint64_t scope_id;
    davit_actor actor;
    uint64_t serial;
};

struct queued {
    struct entry entry;
    davit_actor actor;
    davit_name name;
    davit_value *payload;
    davit_scope sender; /* it is dropped if this closes first */
    uint64_t serial;
};

extern const struct entry_kind subscription_kind, queued_kind;
extern const char event_frame[];

davit_status event_subscribe(struct scope *scope, struct row row, davit_name name,
                             davit_event_callback hear, void *user, davit_entry *handle);

/* Makes it the last to hear; see entry_make_newest(). */
davit_status subscription_renew(struct subscription *subscription);

static inline const struct link *subscriptions_of(const struct world *world, struct row row) {
    return row.page ? row_entries(row, ON_ACTOR_LISTENERS) : &world->listeners;
}

ALWAYS_INLINE void subscription_call(struct ledger *ledger, struct subscription *subscription,
                                     const davit_event *event) {
    subscription->entry.flags |= ENTRY_USED;
    subscription->hear((davit_scope){&ledger->calls.table, subscription->scope_id}, event,
                       subscription->user);
}

ALWAYS_INLINE davit_event event_make(const struct world *world, struct row row, davit_name name,
                                     const davit_value *payload) {
    return (davit_event){.size = sizeof(davit_event),
                         .name = name,
                         .text = world->base->names.spellings[name.spelling - 1]->text,
                         .actor = row_actor(row),
                         .payload = payload};
}

ALWAYS_INLINE void event_tell_handlers(const struct world *world, struct row row,
                                       const davit_event *event) {
    if (row.page &&
        (row.page->table->watched || row.page->sides[SIDE_ENTRIES + ON_ACTOR_REQUESTS]) &&
        row_has(row, ROW_RECEIVER))
        world->runtime->hooks->event(row, event);
}

/* The general cases of event_emit(): a list of any length, and an event that may have filters or
 * be traced. */
void event_tell_subscribers(struct ledger *ledger, const struct link *list,
                            const davit_event *event);
davit_status event_emit_filtered(struct world *world, struct row row, davit_name name,
                                 const davit_value *payload);

/* `name` must be valid. It fails only for want of memory to put many filters in order, and then
 * nobody hears. */
ALWAYS_INLINE davit_status event_emit(struct world *world, struct row row, davit_name name,
                                      const davit_value *payload) {
    if (UNLIKELY(event_may_be_filtered(world, name) || world->base->tracer.span))
        return event_emit_filtered(world, row, name, payload);
    struct ledger *ledger = world->ledger;
    const davit_event event = event_make(world, row, name, payload);
    dispatch_enter(ledger, event_frame, name);
    event_tell_handlers(world, row, &event);
    const struct link *list = subscriptions_of(world, row);
    if (list_is_indexed(list)) {
        event_tell_subscribers(ledger, list, &event);
    } else if (LIST_FIRST(struct entry, list, in_subject)) {
        WALK_EACH(ledger, struct subscription, subscription, list) {
            if (UNLIKELY(subscription->name.key != name.key)) continue;
            subscription_call(ledger, subscription, &event);
        }
    }
    dispatch_leave(ledger);
    return DAVIT_OK;
}

/* `sender` is open, and in a world. */
davit_status event_queue(davit_scope sender, davit_actor actor, davit_name name,
                         const davit_value *payload);
/* From any thread. */
davit_status event_post(struct runtime *runtime, davit_scope scope, davit_actor actor,
                        davit_name name, const davit_value *payload);
/* What this thread posts from the hooks of a change is part of it, and is dropped if that fails. */
void events_watch_thread(struct runtime *runtime);
void events_drop_posted(struct runtime *runtime);

/* Delivers what was posted or queued before this call. */
void events_deliver(struct world *world);
void events_free(struct runtime *runtime);

#endif
