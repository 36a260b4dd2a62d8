/* Manifests that a change has read ahead of its plan. One is given out only while its file is as it
 * was, so the cache saves time and decides nothing. A zeroed one is empty. */
#ifndef DAVIT_MANIFEST_MANIFEST_CACHE_H
#define DAVIT_MANIFEST_MANIFEST_CACHE_H

#include "manifest/manifest.h"

struct manifest_cache {
    struct map by_file;
};

/* The manifest in `file`, with a reference for the caller; or NULL. `cache` may be NULL. */
struct manifest *manifest_cache_find(const struct manifest_cache *cache, const char *file,
                                     bool is_nested);
/* `stamp` is the file's from before it was read; see path_stamp(). The manifest has no fault. */
davit_status manifest_cache_add(struct base *base, struct manifest_cache *cache, const char *file,
                                uint64_t stamp, struct manifest *manifest);
/* Leaves it empty. */
void manifest_cache_clear(struct base *base, struct manifest_cache *cache);

#endif
