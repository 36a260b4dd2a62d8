#include "base/map.h"

#include "base/memory.h"

enum { FIRST_CAPACITY = 16 };

static struct map_slot *slot_for(const struct map *map, uint64_t key) {
    uint32_t at = map_home(map, key);
    while (map->slots[at].key && map->slots[at].key != key) at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

void **map_place(const struct map *map, uint64_t key) {
    struct map_slot *slot = map->count ? slot_for(map, key) : NULL;
    return slot && slot->key ? &slot->value : NULL;
}

static davit_status grow(struct base *base, struct map *map) {
    struct map grown = {.count = map->count,
                        .capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY};
    grown.slots = mem_alloc(base, grown.capacity * sizeof *grown.slots);
    if (!grown.slots) return DAVIT_NO_MEMORY;
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].key) *slot_for(&grown, map->slots[i].key) = map->slots[i];
    }
    mem_free(base, map->slots);
    *map = grown;
    return DAVIT_OK;
}

davit_status map_put(struct base *base, struct map *map, uint64_t key, void *value) {
    if (!map_place(map, key)) {
        /* Most maps stay small, and there a search is short even if they are fuller. */
        uint32_t most =
            map->capacity / 2 + (map->capacity == FIRST_CAPACITY ? FIRST_CAPACITY / 4 : 0);
        if (map->count == most) TRY(grow(base, map));
        map->count++;
    }
    *slot_for(map, key) = (struct map_slot){key, value};
    return DAVIT_OK;
}

/* Moves later slots back over the hole, so that no tombstones gather. */
void map_remove(struct map *map, uint64_t key) {
    if (!map_place(map, key)) return;
    uint32_t mask = map->capacity - 1;
    uint32_t hole = (uint32_t)(slot_for(map, key) - map->slots);
    for (uint32_t at = (hole + 1) & mask; map->slots[at].key; at = (at + 1) & mask) {
        if (((at - map_home(map, map->slots[at].key)) & mask) < ((at - hole) & mask)) continue;
        map->slots[hole] = map->slots[at];
        hole = at;
    }
    map->slots[hole] = (struct map_slot){0};
    map->count--;
}

void map_free(struct base *base, struct map *map) {
    mem_free(base, map->slots);
    *map = (struct map){0};
}

davit_status map_reserve(struct base *base, struct map *map, uint64_t key) {
    return map_place(map, key) ? DAVIT_OK : map_put(base, map, key, NULL);
}

void *map_open(struct base *base, struct map *map, uint64_t key, size_t size) {
    void *block = map_get(map, key);
    if (block) return block;
    block = mem_alloc(base, size);
    if (block && !map_put(base, map, key, block)) return block;
    mem_free(base, block);
    return NULL;
}

davit_status map_list_open(struct base *base, struct map *map, uint64_t key, struct link **list) {
    *list = map_open(base, map, key, sizeof **list);
    return *list ? DAVIT_OK : DAVIT_NO_MEMORY;
}

void map_free_blocks(struct base *base, struct map *map) {
    MAP_EACH(void, block, map) mem_free(base, block);
    map_free(base, map);
}

davit_status map_put_number(struct base *base, struct map *map, uint64_t key, uint32_t number) {
    return map_put(base, map, key, (void *)(uintptr_t)number);
}
