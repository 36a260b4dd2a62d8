#include "world/storage/spares.h"

#include "base/memory.h"

#include <string.h>

static void *pop(void **newest) {
    void *memory = *newest;
    if (memory) memcpy(newest, memory, sizeof *newest);
    return memory;
}

void *spares_take(struct spares *spares, size_t size) {
    void **newest = map_place(&spares->by_size, size);
    return newest ? pop(newest) : NULL;
}

davit_status spares_expect(struct base *base, struct spares *spares, size_t size) {
    return map_reserve(base, &spares->by_size, size);
}

void spares_keep(struct spares *spares, void *memory, size_t size) {
    void **newest = map_place(&spares->by_size, size);
    memcpy(memory, newest, sizeof *newest);
    *newest = memory;
}

void spares_trim(struct base *base, struct spares *spares, size_t count) {
    for (uint32_t i = 0; i < spares->by_size.capacity; i++) {
        void **newest = &spares->by_size.slots[i].value;
        for (size_t left = count; left && *newest; left--) mem_free(base, pop(newest));
    }
}

void spares_free(struct base *base, struct spares *spares) {
    spares_trim(base, spares, SIZE_MAX);
    map_free(base, &spares->by_size);
}
