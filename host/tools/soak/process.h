/* What this process holds of the system's, whoever took it. */
#ifndef DAVIT_TOOLS_SOAK_PROCESS_H
#define DAVIT_TOOLS_SOAK_PROCESS_H

#include <stdint.h>

/* Bytes from malloc, new and their like. */
int64_t process_heap(void);
/* The least that one more block adds to that. */
int64_t process_heap_grain(void);
int64_t process_descriptors(void);
int64_t process_threads(void);
/* Pages mapped, but for the main heap and stack. Neighbouring mappings merge, so their number would
 * hide a leak. */
int64_t process_mapped_pages(void);

#endif
