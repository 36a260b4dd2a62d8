#include "base/store.h"

#include "base/hash.h"
#include "base/memory.h"

static uint64_t key_of(uint64_t hash) {
    return hash | 1;
}

struct stored *store_candidates(const struct base *base, uint64_t hash) {
    return map_get(&base->store.by_hash, key_of(hash));
}

davit_status store_add(struct base *base, uint64_t hash, size_t size, struct stored **added) {
    struct store *store = &base->store;
    struct stored *stored = mem_resize(base, NULL, sizeof *stored + size);
    if (!stored) return DAVIT_NO_MEMORY;
    /* Mixed, so that a small number that was written raw names nothing. */
    *stored = (struct stored){.older = store->newest,
                              .same_hash = store_candidates(base, hash),
                              .id = hash_mix(++store->serial),
                              .hash = hash};
    if (map_put(base, &store->by_id, stored->id, stored) ||
        map_put(base, &store->by_hash, key_of(hash), stored)) {
        map_remove(&store->by_id, stored->id);
        mem_free(base, stored);
        return DAVIT_NO_MEMORY;
    }
    store->added += sizeof *stored + size + 8 * sizeof(struct map_slot); /* maps can be 1/4 full */
    *added = store->newest = stored;
    return DAVIT_OK;
}

void store_keep(struct base *base, const void *id) {
    uint64_t number;
    memcpy(&number, id, sizeof number);
    struct stored *stored = store_find(base, number);
    if (stored) stored->is_kept = true;
}

static void forget(struct store *store, const struct stored *stored) {
    map_remove(&store->by_id, stored->id);
    void **first = map_place(&store->by_hash, key_of(stored->hash));
    struct stored *before = *first;
    if (before != stored) {
        while (before->same_hash != stored) before = before->same_hash;
        before->same_hash = stored->same_hash;
    } else if (stored->same_hash) {
        *first = stored->same_hash;
    } else {
        map_remove(&store->by_hash, key_of(stored->hash));
    }
}

void store_free_unkept(struct base *base) {
    struct store *store = &base->store;
    for (struct stored **link = &store->newest, *stored; (stored = *link) != NULL;) {
        if (stored->is_kept) {
            stored->is_kept = false;
            link = &stored->older;
        } else {
            *link = stored->older;
            forget(store, stored);
            mem_free(base, stored);
        }
    }
    store->added = 0;
    if (store->newest) return;
    map_free(base, &store->by_id);
    map_free(base, &store->by_hash);
}
