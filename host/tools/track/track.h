/* Watches what plugins take from this process, and notes it in resources.h. */
#ifndef DAVIT_TOOLS_TRACK_TRACK_H
#define DAVIT_TOOLS_TRACK_TRACK_H

#include "tools/track/resources.h"

/* begin.c. For good, so only in a forked process with one thread. Its children need not call it
 * again. */
void track_begin(void);

/* In a replacement of a call: its site, or NULL. */
static inline const struct site *site_of_caller(uintptr_t caller) {
    return code_is_programs(caller) ? NULL : site_of_call();
}

/* heap.c. Freed memory is poisoned, and once fence.h is raised, plugins' blocks come from that. */
void heap_track(void);
/* An allocator for a host, which then gets its blocks from the fence too. */
void *heap_serve_host(void *memory, size_t old_size, size_t new_size);
/* While this is on, so does the program: for what it lends to a plugin, such as a payload. */
void heap_fence_all(bool is_on);

/* descriptors.c */
void descriptors_track(void);
/* The site that opened one, or NULL. */
const struct site *descriptor_site(int descriptor);

/* threads.c */
void threads_track(void);
/* Whether the thread of a RESOURCE_THREAD has not ended. */
bool thread_is_running(const struct resource *thread);
/* Whether it runs, and was started by a plugin itself that has been unloaded since. */
bool thread_is_orphan(const struct resource *thread);
/* The site of the plugin that started the calling thread itself; or NULL. */
const struct site *thread_own_site(void);

/* handles.c: mappings, thread keys, timers and exit handlers. */
void handles_track(void);

/* chance.c. Seeds rand() and drand48(), and adds as much to each seed that a plugin gives them. */
void chance_track(void);
void chance_seed(unsigned seed);

/* throws.c */
void throws_track(void);
/* Where this thread first threw an exception since this was last asked; or NULL. */
const struct site *throw_take_site(void);

#endif
