/* A growable array. A zeroed one is empty. Arguments may be evaluated more than once. */
#ifndef DAVIT_BASE_VEC_H
#define DAVIT_BASE_VEC_H

#include "base/memory.h"

#define VEC(T)                                                                                     \
    struct {                                                                                       \
        T *items;                                                                                  \
        uint32_t count, capacity;                                                                  \
    }

/* NOLINTBEGIN(bugprone-sizeof-expression): the items are often pointers. */
#define VEC_ITEM_SIZE(vec) sizeof(*(vec)->items)
/* NOLINTEND(bugprone-sizeof-expression) */

/* These give a davit_status, and change nothing when they fail. */
#define VEC_RESERVE(base, vec, wanted)                                                             \
    ((wanted) <= (vec)->capacity                                                                   \
         ? DAVIT_OK                                                                                \
         : vec_grow(base, &(vec)->items, &(vec)->capacity, wanted, VEC_ITEM_SIZE(vec)))
#define VEC_PUSH(base, vec, ...)                                                                   \
    (VEC_RESERVE(base, vec, (vec)->count + 1)                                                      \
         ? DAVIT_NO_MEMORY                                                                         \
         : ((vec)->items[(vec)->count++] = (__VA_ARGS__), DAVIT_OK))
#define VEC_INSERT(base, vec, index, ...)                                                          \
    (VEC_RESERVE(base, vec, (vec)->count + 1)                                                      \
         ? DAVIT_NO_MEMORY                                                                         \
         : (vec_open((vec)->items, (vec)->count++, index, VEC_ITEM_SIZE(vec)),                     \
            (vec)->items[index] = (__VA_ARGS__), DAVIT_OK))
/* Makes it at least `wanted` long, with zeroed items. */
#define VEC_EXTEND(base, vec, wanted)                                                              \
    (VEC_RESERVE(base, vec, wanted)                                                                \
         ? DAVIT_NO_MEMORY                                                                         \
         : (vec_fill((vec)->items, &(vec)->count, wanted, VEC_ITEM_SIZE(vec)), DAVIT_OK))

/* These keep the order. VEC_DROP is for pointers, and does nothing if `pointer` is not there. */
#define VEC_REMOVE(vec, index) vec_close((vec)->items, (vec)->count--, index, VEC_ITEM_SIZE(vec))
#define VEC_DROP(vec, pointer) vec_drop((vec)->items, &(vec)->count, pointer)
#define VEC_FREE(base, vec)                                                                        \
    (mem_free(base, (void *)(vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)

/* `item` points at each in turn. The array must not change meanwhile. */
#define VEC_EACH(item, vec)                                                                        \
    for (__typeof__((vec)->items + 0) item = (vec)->items;                                         \
         (vec)->count && (item) < (vec)->items + (vec)->count; (item)++)

davit_status vec_grow(struct base *base, void *items_address, uint32_t *capacity, size_t wanted,
                      size_t size);
void vec_open(void *items, uint32_t count, uint32_t index, size_t size);
void vec_close(void *items, uint32_t count, uint32_t index, size_t size);
void vec_fill(void *items, uint32_t *count, uint32_t wanted, size_t size);
void vec_drop(void *items, uint32_t *count, const void *pointer);

/* A stable merge sort of pointers that needs no memory. `before` gets the pointers themselves. It
 * is quick on input that is nearly in order. */
void sort_pointers(void *items, uint32_t count,
                   bool (*before)(const void *a, const void *b, const void *context),
                   const void *context);

#endif
