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

/* A map of lists, whose heads it owns and keeps; map_get() gives one, or NULL. Opening gives a
 * key's list, which may be new. */
davit_status map_list_open(struct base *base, struct map *map, uint64_t key, struct link **list);
/* Frees each value too, so it suits any map that owns plain blocks. */
void map_lists_free(struct base *base, struct map *map);

#endif
