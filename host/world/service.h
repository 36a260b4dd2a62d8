/* Services: tables of functions that features publish for those that require them. */
#ifndef DAVIT_WORLD_SERVICE_H
#define DAVIT_WORLD_SERVICE_H

#include "world/world.h"

davit_status service_publish(struct runtime *runtime, struct scope *scope, davit_name name,
                             uint32_t version, davit_service service, davit_entry *handle);
davit_status service_find(struct runtime *runtime, const struct origin *origin, const char *name,
                          uint32_t version, davit_service *service);

#endif
