/* Event filters, which change or consume an event before it is heard. */
#ifndef DAVIT_WORLD_FILTER_H
#define DAVIT_WORLD_FILTER_H

#include "world/storage/table.h"

/* One that is on an actor is in that actor's list, and any other is in its world's. */
struct filter {
    struct entry entry;
    davit_name event;
    davit_actor actor;
    const struct symbol *class;
    davit_filter_callback run;
    void *user;
    uint64_t serial;
    int32_t priority;
    uint32_t specificity; /* for the event that it was last picked for */
};

extern const struct entry_kind filter_kind;

/* `scope` is in a world. */
davit_status filter_add(struct scope *scope, const davit_filter_desc *desc, davit_entry *handle);
/* Makes it the last of those that rank alike. */
void filter_renew(struct filter *filter);

/* False only if the world has no filter of this event. */
static inline bool event_may_be_filtered(const struct world *world, davit_name event) {
    return world->filter_counts[event.key % EVENT_BUCKETS];
}

/* Inside a dispatch: passes an event through its filters. A payload that they have changed is in
 * `arena`, which the caller frees. If this fails, none has run. */
davit_status filters_run(struct world *world, struct row row, davit_event *event,
                         struct arena *arena, bool *is_consumed);

#endif
