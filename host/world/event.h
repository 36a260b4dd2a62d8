/* Named events. Where a row is none, the event is the world's. */
#ifndef DAVIT_WORLD_EVENT_H
#define DAVIT_WORLD_EVENT_H

#include "base/names.h"
#include "world/filter.h"
#include "world/subscription.h"

struct queued {
    struct entry entry;
    davit_actor actor;
    davit_name name;
    davit_value *payload;
    davit_scope sender; /* it is dropped if this closes first */
    uint64_t serial;
};

extern const struct entry_kind queued_kind;
extern const char event_frame[];

static inline bool event_may_have_handlers(struct row row) {
    return row.page && UNLIKELY(row_world(row)->hearing_handlers) &&
           (row.page->table->watched || row.page->sides[SIDE_ENTRIES + ON_ACTOR_REQUESTS]) &&
           row_has(row, ROW_RECEIVER);
}

/* The general case of event_send(): an event that may be filtered or is traced, and a struct that
 * handlers may hear or that has a text. */
davit_status event_send_in_full(struct world *world, struct row row, const davit_event *event,
                                const struct event_layout *layout);

/* The event has `data` of this layout or, if that is NULL, keyed values. It fails only for want of
 * memory, to put many filters in order or to give them a large struct, and then nobody hears.
 * `runtime` is the world's: a caller has it sooner than it has the world. */
ALWAYS_INLINE davit_status event_send(struct runtime *runtime, struct world *world, struct row row,
                                      const davit_event *event, const struct event_layout *layout) {
    if (UNLIKELY(event_may_be_filtered(world, event->name) || runtime->base->tracer.span ||
                 (layout && (layout->has_text || event_may_have_handlers(row)))))
        return event_send_in_full(world, row, event, layout);
    dispatch_enter(&runtime->ledger, event_frame, event->name);
    if (!layout && event_may_have_handlers(row)) runtime->hooks->event(row, event);
    subscriptions_tell(runtime, world, row, event, layout, false);
    dispatch_leave(&runtime->ledger);
    return DAVIT_OK;
}

/* `name` must be valid. */
ALWAYS_INLINE davit_event event_of_values(const struct base *base, davit_actor actor,
                                          davit_name name, const davit_value *payload) {
    return (davit_event){sizeof(davit_event),
                         0,
                         name,
                         base->names.spellings[name.spelling - 1]->text,
                         actor,
                         payload,
                         NULL};
}

ALWAYS_INLINE davit_event event_of_struct(davit_actor actor, const struct event_layout *layout,
                                          const void *data) {
    return (davit_event){sizeof(davit_event), 0, layout->event, layout->text, actor, NULL, data};
}

/* event_send(), for the host's own events. */
davit_status event_emit(struct world *world, struct row row, davit_name name,
                        const davit_value *payload);

/* `sender` is open, and in a world. */
davit_status event_queue(davit_scope sender, davit_actor actor, davit_name name,
                         const davit_value *payload);
davit_status event_queue_struct(davit_scope sender, davit_actor actor,
                                const struct event_layout *layout, const void *data);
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
