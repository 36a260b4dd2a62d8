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

enum { SPARE_COUNT = 256 };

struct sort {
    char *items;
    bool (*before)(const void *a, const void *b, const void *context);
    const void *context;
};

static void set_pointer(void *items, uint32_t index, void *pointer) {
    memcpy((char *)items + index * sizeof pointer, (void *)&pointer, sizeof pointer);
}

static bool is_before(const struct sort *sort, uint32_t a, uint32_t b) {
    return sort->before(pointer_at(sort->items, a), pointer_at(sort->items, b), sort->context);
}

static void reverse(void *items, uint32_t low, uint32_t high) {
    for (; low + 1 < high; low++, high--) {
        void *first = pointer_at(items, low);
        set_pointer(items, low, pointer_at(items, high - 1));
        set_pointer(items, high - 1, first);
    }
}

static void merge_short(const struct sort *sort, uint32_t low, uint32_t middle, uint32_t high) {
    void *spare[SPARE_COUNT];
    uint32_t count = middle - low;
    memcpy((void *)spare, sort->items + low * sizeof(void *), count * sizeof(void *));
    for (uint32_t left = 0; left < count; low++) {
        bool takes_right = middle < high && sort->before(pointer_at(sort->items, middle),
                                                         spare[left], sort->context);
        set_pointer(sort->items, low,
                    takes_right ? pointer_at(sort->items, middle++) : spare[left++]);
    }
}

/* A first run that is too long to copy aside is cut in two, and its second half changes places with
 * the part of the other run that comes before it. */
/* NOLINTNEXTLINE(misc-no-recursion): each level halves the first run. */
static void merge(const struct sort *sort, uint32_t low, uint32_t middle, uint32_t high) {
    if (middle == high || !is_before(sort, middle, middle - 1)) return;
    if (middle - low <= SPARE_COUNT) {
        merge_short(sort, low, middle, high);
        return;
    }
    uint32_t cut = low + (middle - low) / 2;
    uint32_t end = middle;
    for (uint32_t limit = high; end < limit;) {
        uint32_t probe = end + (limit - end) / 2;
        if (is_before(sort, probe, cut))
            end = probe + 1;
        else
            limit = probe;
    }
    reverse(sort->items, cut, middle);
    reverse(sort->items, middle, end);
    reverse(sort->items, cut, end);
    merge(sort, low, cut, cut + (end - middle));
    merge(sort, cut + (end - middle), end, high);
}

void sort_pointers(void *items, uint32_t count,
                   bool (*before)(const void *a, const void *b, const void *context),
                   const void *context) {
    const struct sort sort = {items, before, context};
    for (uint32_t width = 1; width < count; width *= 2) {
        for (uint32_t low = 0; low + width < count; low += 2 * width)
            merge(&sort, low, low + width, count - low > 2 * width ? low + 2 * width : count);
    }
}
