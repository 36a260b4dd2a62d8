/* Memory in which a use after free faults at once. Each block ends where its pages do, before one
 * that cannot be touched. Freeing it takes its pages away, and no address is used twice. */
#ifndef DAVIT_TOOLS_TRACK_FENCE_H
#define DAVIT_TOOLS_TRACK_FENCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* From now on fence_allocate() gives memory. */
void fence_raise(void);
bool fence_is_raised(void);

/* Zeroed. NULL if the fence is not raised, or has given all that it can. */
void *fence_allocate(size_t size);
bool fence_has(const void *memory);
size_t fence_size(const void *memory);
/* It aborts for what is no block, or is free already. */
void fence_free(void *memory);

enum fence_fault { FENCE_NONE, FENCE_FREED, FENCE_PAST_END };
/* Why an address cannot be touched, and the size of the block that it concerns. */
enum fence_fault fence_explain(uintptr_t address, size_t *size);

#endif
