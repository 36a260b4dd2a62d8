/* What plugins have taken from the process and not given back, each with the site that took it. */
#ifndef DAVIT_TOOLS_TRACK_RESOURCES_H
#define DAVIT_TOOLS_TRACK_RESOURCES_H

#include "tools/track/site.h"

/* Each may explain those after it: a FILE is a descriptor, and also a block. */
enum resource_kind {
    RESOURCE_THREAD, /* one that is running, or that has yet to be joined */
    RESOURCE_DESCRIPTOR,
    RESOURCE_MAPPING,
    RESOURCE_THREAD_KEY,
    RESOURCE_TIMER,
    RESOURCE_EXIT_HANDLER,
    RESOURCE_BLOCK,
    /* These only say who was last to make something, which may have gone since. */
    RESOURCE_ENTRY,  /* of a host's ledger */
    RESOURCE_CHANGE, /* to the process, by the hash of its topic; see process_state.h */
    RESOURCE_KINDS
};

struct resource {
    enum resource_kind kind;
    uintptr_t key; /* its address, or its number */
    size_t size;   /* of a block or a mapping; the inode of a descriptor */
    const struct site *site;
};

/* After sites_begin(). Past a million at once, more are not noted. */
void resources_begin(void);
/* It replaces one with the same kind and key. */
void resource_note(struct resource resource);
void resource_forget(enum resource_kind kind, uintptr_t key);
/* Forgets one of a kind that has some of these addresses, and gives it; if there is one. */
bool resource_take_within(enum resource_kind kind, uintptr_t start, uintptr_t end,
                          struct resource *taken);
bool resource_find(enum resource_kind kind, uintptr_t key, struct resource *found);
/* A list of those of a kind, for free(). */
struct resource *resources_list(enum resource_kind kind, size_t *count);

#endif
