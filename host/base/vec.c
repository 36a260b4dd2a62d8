#include "base/vec.h"

#include "base/error.h"

#include <string.h>

davit_status vec_grow(struct base *base, void *items_address, uint32_t *capacity, size_t wanted,
                      size_t size) {
    if (wanted > UINT32_MAX / 2)
        return fail(base, DAVIT_NO_MEMORY, "out of memory (%zu items)", wanted);
    uint32_t grown = *capacity ? *capacity : 4;
    while (grown < wanted) grown *= 2;
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = mem_resize(base, items, grown * size);
    if (!items) return DAVIT_NO_MEMORY;
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return DAVIT_OK;
}

void vec_open(void *items, uint32_t count, uint32_t index, size_t size) {
    char *at = (char *)items + index * size;
    memmove(at + size, at, (count - index) * size);
}

void vec_close(void *items, uint32_t count, uint32_t index, size_t size) {
    char *at = (char *)items + index * size;
    memmove(at, at + size, (count - index - 1) * size);
}

void vec_fill(void *items, uint32_t *count, uint32_t wanted, size_t size) {
    if (wanted <= *count) return;
    memset((char *)items + *count * size, 0, (wanted - *count) * size);
    *count = wanted;
}

static void *pointer_at(const void *items, uint32_t index) {
    void *pointer;
    memcpy(&pointer, (const char *)items + index * sizeof pointer, sizeof pointer);
    return pointer;
}

/* From the end, since things mostly go in the reverse of the order that they came. */
void vec_drop(void *items, uint32_t *count, const void *pointer) {
    for (uint32_t i = *count; i-- > 0;) {
        if (pointer_at(items, i) != pointer) continue;
        vec_close(items, (*count)--, i, sizeof pointer);
        return;
    }
}

/* Binary insertion: few comparisons, and the moves are one memmove each. */
void sort_pointers(void *items, uint32_t count,
                   bool (*before)(const void *a, const void *b, const void *context),
                   const void *context) {
    for (uint32_t i = 1; i < count; i++) {
        void *item = pointer_at(items, i);
        if (!before(item, pointer_at(items, i - 1), context)) continue;
        uint32_t low = 0;
        for (uint32_t high = i - 1; low < high;) {
            uint32_t middle = low + (high - low) / 2;
            if (before(item, pointer_at(items, middle), context))
                high = middle;
            else
                low = middle + 1;
        }
        vec_open(items, i, low, sizeof item);
        memcpy((char *)items + low * sizeof item, &item, sizeof item);
    }
}
