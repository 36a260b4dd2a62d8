/* A service is a table of functions that a feature offers to those that require it. A function
 * that acquires something should take the caller's scope and acquire through that, so that it is
 * undone with the caller. In that scope, names and davit_world_state() are the caller's: reach
 * your own through `instance`. */
#ifndef DAVIT_SERVICE_H
#define DAVIT_SERVICE_H

#include "table.h"

/* This struct never grows. */
struct davit_service {
    const void *functions;
    void *instance;
};

/* Publishes in the scope's world or, from a scope that is in none, in all. Both pointers must last
 * as long as the entry. A later `version` must serve the users of every earlier one. */
static inline davit_status davit_service_publish(davit_scope scope, const char *name,
                                                 uint32_t version, davit_service service,
                                                 davit_entry *entry) {
    return scope.table->service_publish(scope, name, version, &service, entry);
}

/* Finds a service of at least `version`; DAVIT_ABSENT if there is none. One that a required feature
 * published on activating is good while the caller is active. A game finds it anew after a change.
 */
static inline davit_status davit_service_find(davit_scope scope, const char *name, uint32_t version,
                                              davit_service *service) {
    return scope.table->service_find(scope, name, version, service);
}

#endif
