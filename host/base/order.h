/* Showing a cycle as a path. */
#ifndef DAVIT_BASE_ORDER_H
#define DAVIT_BASE_ORDER_H

#include "base/base.h"

/* Records "`what` form a cycle: a -> b -> a", leaving out the middle of a long one. */
davit_status cycle_fail(struct base *base, const char *what, uint32_t length,
                        const char *(*name_at)(const void *user, uint32_t index), const void *user);

#endif
