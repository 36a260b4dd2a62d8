/* Services: tables of functions that features publish for those that require them. */
#ifndef DAVIT_WORLD_SERVICE_H
#define DAVIT_WORLD_SERVICE_H

#include "world/world.h"

davit_status service_publish(struct runtime *runtime, struct scope *scope, davit_name name,
                             uint32_t version, davit_service service, davit_entry *handle);
davit_status service_find(struct runtime *runtime, const struct origin *origin, const char *name,
                          uint32_t version, davit_service *service);

/* Visits those of a world, and those that are published in all. `visit` must not change any. */
typedef void (*service_visitor)(void *user, const struct entry *entry, davit_name name,
                                davit_service service);
void services_visit(const struct world *world, service_visitor visit, void *user);

#endif
