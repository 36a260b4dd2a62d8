/* What follows when an actor changes: the components and handlers that wait for the change are
 * settled, and no others are looked at. These are world_hooks. */
#ifndef DAVIT_EXTENSION_WAKE_H
#define DAVIT_EXTENSION_WAKE_H

#include "extension/records.h"

/* Before each new request, so that waking needs no memory. */
davit_status wake_reserve(struct manager *manager);

void wake_for_receiver(struct row row);
/* With no name, any fact may have gone. */
void wake_for_fact(struct row row, davit_name fact, bool holds);
void wake_for_component(struct row row, const struct type *type, bool present);
/* Any of its handlers may be due, or may have ceased to reach it. */
void wake_for_review(struct row row);

#endif
