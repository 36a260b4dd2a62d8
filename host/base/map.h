/* A hash map from nonzero integers to pointers. A zeroed one is empty. */
#ifndef DAVIT_BASE_MAP_H
#define DAVIT_BASE_MAP_H

#include "base/list.h"

struct map_slot {
    uint64_t key; /* 0 if the slot is free */
    void *value;
};

static inline uint32_t map_home(const struct map *map, uint64_t key) {
    return (uint32_t)((key * 0x9e3779b97f4a7c15U) >> 32) & (map->capacity - 1);
}

static inline void *map_get(const struct map *map, uint64_t key) {
    if (!map->count) return NULL;
    for (uint32_t at = map_home(map, key);; at = (at + 1) & (map->capacity - 1)) {
        if (map->slots[at].key == key || !map->slots[at].key) return map->slots[at].value;
    }
}

/* The address of a key's value until the map next changes, or NULL if the key is not there. */
void **map_place(const struct map *map, uint64_t key);
/* Replacing the value of a key that is there cannot fail. */
davit_status map_put(struct base *base, struct map *map, uint64_t key, void *value);
/* For a map whose values are numbers, and 0 where it has none. */
static inline uint32_t map_get_number(const struct map *map, uint64_t key) {
    return (uint32_t)(uintptr_t)map_get(map, key);
}

davit_status map_put_number(struct base *base, struct map *map, uint64_t key, uint32_t number);
void map_remove(struct map *map, uint64_t key);
void map_free(struct base *base, struct map *map);

/* Makes sure that the key is there, if only with NULL, so that a later put cannot fail. */
davit_status map_reserve(struct base *base, struct map *map, uint64_t key);

/* `item` is each value that is not NULL, in no order. No key may come or go meanwhile, and `break`
 * does not leave the loop. */
#define MAP_EACH(T, item, map)                                                                     \
    for (uint32_t item##_at = 0; item##_at < (map)->capacity; item##_at++)                         \
        for (T *item = (map)->slots[item##_at].value; item; (item) = NULL)

/* For a map that owns its values: the key's block, or else a new one of `size` zeroed bytes. NULL
 * if memory runs out. */
void *map_open(struct base *base, struct map *map, uint64_t key, size_t size);

/* A map of lists, whose heads it owns and keeps; map_get() gives one, or NULL. Opening gives a
 * key's list, which may be new. */
davit_status map_list_open(struct base *base, struct map *map, uint64_t key, struct link **list);
/* Frees each value too, so it suits any map that owns plain blocks. */
void map_free_blocks(struct base *base, struct map *map);

#endif
