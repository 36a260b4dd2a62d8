#include "feature/action_pool.h"

#include "base/hash.h"
#include "base/values.h"

#include <string.h>

struct pooled {
    struct pooled *next;
    const struct binding *binding;
    const char *set;
    void *item;
};

static uint64_t key_of(const struct action_pool *pool, const struct binding *binding,
                       const char *set) {
    uint64_t hash = hash_pair(binding->type->definition.symbol->id,
                              pool->by_params ? values_hash(pool->base, binding->params, NULL) : 0);
    return hash_bytes(hash, set, set ? strlen(set) : 0) | 1;
}

static bool is_alike(const struct action_pool *pool, const struct pooled *pooled,
                     const struct binding *binding, const char *set) {
    return pooled->binding->type->definition.symbol == binding->type->definition.symbol &&
           (set && pooled->set ? strcmp(set, pooled->set) == 0 : set == pooled->set) &&
           (!pool->by_params || values_equal(pooled->binding->params, binding->params));
}

davit_status action_pool_add(struct action_pool *pool, const struct binding *binding,
                             const char *set, void *item) {
    uint64_t key = key_of(pool, binding, set);
    struct pooled *pooled = arena_alloc(pool->base, &pool->arena, sizeof *pooled);
    if (!pooled) return DAVIT_NO_MEMORY;
    *pooled = (struct pooled){map_get(&pool->chains, key), binding, set, item};
    return map_put(pool->base, &pool->chains, key, pooled);
}

void *action_pool_take(struct action_pool *pool, const struct binding *binding, const char *set) {
    void **first = map_place(&pool->chains, key_of(pool, binding, set));
    struct pooled *before = NULL;
    for (struct pooled *at = first ? *first : NULL; at; before = at, at = at->next) {
        if (!is_alike(pool, at, binding, set)) continue;
        if (before)
            before->next = at->next;
        else
            *first = at->next;
        return at->item;
    }
    return NULL;
}

void action_pool_free(struct action_pool *pool) {
    map_free(pool->base, &pool->chains);
    arena_free(pool->base, &pool->arena);
}
