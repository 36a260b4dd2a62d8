#include "manifest/manifest_cache.h"

#include "base/hash.h"
#include "os/path.h"

#include <string.h>

struct cached {
    struct manifest *manifest;
    uint64_t stamp;
    /* A link may come to lead to another folder that shares the very file, and the manifest has
     * paths in the first. So if the file was reached by one, this is the folder's identity. */
    uint64_t folder_identity;
    const char *folder;
    char file[]; /* and then the folder */
};

/* One folder can be both, on two search paths, and a manifest knows which it is. */
static uint64_t key_of(const char *file, bool is_nested) {
    return (hash_bytes(0, file, strlen(file)) << 2) | (is_nested ? 3 : 1);
}

struct manifest *manifest_cache_find(const struct manifest_cache *cache, const char *file,
                                     bool is_nested) {
    const struct cached *cached =
        cache && cache->by_file.count ? map_get(&cache->by_file, key_of(file, is_nested)) : NULL;
    if (!cached || strcmp(cached->file, file) != 0 || path_stamp(file) != cached->stamp ||
        (cached->folder_identity && folder_identity(cached->folder) != cached->folder_identity))
        return NULL;
    cached->manifest->references++;
    return cached->manifest;
}

static void cached_free(struct base *base, struct cached *cached) {
    if (cached) manifest_release(base, cached->manifest);
    mem_free(base, cached);
}

davit_status manifest_cache_add(struct base *base, struct manifest_cache *cache, const char *file,
                                uint64_t stamp, struct manifest *manifest) {
    if (!stamp) return DAVIT_OK;
    size_t size = strlen(file) + 1;
    struct cached *cached = mem_alloc(base, sizeof *cached + 2 * size);
    if (!cached) return DAVIT_NO_MEMORY;
    cached->manifest = manifest;
    cached->stamp = stamp;
    memcpy(cached->file, file, size);
    cached->folder = memcpy(cached->file + size, file, (size_t)(path_leaf(file) - file));
    if (manifest->document->route != manifest->file)
        cached->folder_identity = folder_identity(manifest->folder);
    manifest->references++;

    uint64_t key = key_of(file, manifest->is_nested);
    struct cached *older = map_get(&cache->by_file, key);
    davit_status status = map_put(base, &cache->by_file, key, cached);
    cached_free(base, status ? cached : older);
    return status;
}

void manifest_cache_clear(struct base *base, struct manifest_cache *cache) {
    for (uint32_t i = 0; i < cache->by_file.capacity; i++)
        cached_free(base, cache->by_file.slots[i].value);
    map_free(base, &cache->by_file);
}
