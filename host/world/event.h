/* Named events. Where a row is none, the event is the world's. */
#ifndef DAVIT_WORLD_EVENT_H
#define DAVIT_WORLD_EVENT_H

#include "world/world.h"

struct subscription {
    struct entry entry;
    davit_name name;
    davit_event_callback hear;
    void *user;
    uint64_t scope_id;
    davit_actor actor;
};

extern const struct entry_kind subscription_kind;

davit_status event_subscribe(struct scope *scope, struct row row, davit_name name,
                             davit_event_callback hear, void *user, davit_entry *handle);
void event_emit(struct world *world, struct row row, davit_name name, const davit_value *payload);
davit_status event_queue(struct scope *scope, davit_actor actor, davit_name name,
                         const davit_value *payload);
/* From any thread. */
davit_status event_post(struct realm *realm, davit_scope scope, davit_actor actor, davit_name name,
                        const davit_value *payload);
/* Delivers what was posted or queued before this call. */
void events_deliver(struct world *world);
void events_free(struct realm *realm);

#endif
