/* Sums and products of the operands of overrides. Whole numbers stay exact for a 64-bit field. */
#ifndef DAVIT_WORLD_COMPONENT_TOTAL_H
#define DAVIT_WORLD_COMPONENT_TOTAL_H

#include "base/kind.h"

__extension__ typedef __int128 wide;

/* Of a wide kind. */
static inline wide wide_load(const struct kind *kind, const uint64_t *bits) {
    return kind->least ? (wide)(int64_t)*bits : (wide)*bits;
}

struct total {
    /* For a wide kind: of all the operands, and then of those that `whole` leaves out. */
    double parts[KIND_PARTS_LIMIT];
    int64_t exponents[KIND_PARTS_LIMIT]; /* so that a product cannot overflow half way */
    wide whole;
    uint32_t count; /* of operands */
    uint8_t part_count;
    bool is_product;
    bool is_large; /* `whole` has been beyond what a double holds */
};

struct total total_empty(bool is_product);
/* Of one operand. `excess` is what a wide kind's has over parts[0]. */
struct total total_of(const struct kind *kind, bool is_product,
                      const double parts[KIND_PARTS_LIMIT], int64_t excess);
/* Takes in the operands of another sum or product, which has some. */
void total_add(struct total *total, const struct total *other);
struct total total_repeat(struct total total, uint32_t times);

double total_part(const struct total *total, uint32_t part);

/* Makes `value` (value + sum) * product. */
void totals_apply(const struct kind *kind, const struct total *sum, const struct total *product,
                  void *value);

#endif
