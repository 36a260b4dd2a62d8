#include "world/component/total.h"

#include <math.h>

enum { REST = 1 }; /* the part for the operands that are not in `whole` */
static const double exact_limit = 0x1p53;
/* A sum of operands below the first stays below the second, where products are held. */
static const double operand_limit = 0x1p88, wide_limit = 0x1p120;

static wide saturate(double number) {
    return (wide)fmax(-wide_limit, fmin(wide_limit, number));
}

static wide multiply(wide a, wide b) {
    double rough = (double)a * (double)b;
    return fabs(rough) < wide_limit ? a * b : saturate(rough);
}

struct total total_empty(bool is_product) {
    struct total total = {.whole = is_product, .is_product = is_product};
    for (int part = 0; part < KIND_PARTS_LIMIT; part++) total.parts[part] = is_product;
    return total;
}

/* Scaling by a power of two changes no digit. */
static void rescale(struct total *total, int part) {
    double size = fabs(total->parts[part]);
    if (!isfinite(size) || (size > 0x1p-400 && size < 0x1p400)) return;
    int exponent;
    total->parts[part] = frexp(total->parts[part], &exponent);
    total->exponents[part] += exponent;
}

struct total total_of(const struct kind *kind, bool is_product,
                      const double parts[KIND_PARTS_LIMIT], int64_t excess) {
    struct total total = total_empty(is_product);
    total.count = 1;
    total.part_count = kind_is_wide(kind) ? REST + 1 : (uint8_t)kind->parts;
    memcpy(total.parts, parts, kind->parts * sizeof *parts);
    if (kind_is_wide(kind)) {
        if (parts[0] == floor(parts[0]) && (is_product || fabs(parts[0]) < operand_limit))
            total.whole = saturate(parts[0]) + excess;
        else
            total.parts[REST] = parts[0];
        total.is_large = fabs(parts[0]) >= exact_limit;
    }
    for (int part = 0; is_product && part < total.part_count; part++) rescale(&total, part);
    return total;
}

void total_add(struct total *total, const struct total *other) {
    total->part_count = other->part_count;
    for (int part = 0; part < other->part_count; part++) {
        if (total->is_product) {
            total->parts[part] *= other->parts[part];
            total->exponents[part] += other->exponents[part];
            rescale(total, part);
        } else {
            total->parts[part] += other->parts[part];
        }
    }
    total->count += other->count;
    if (other->whole == other->is_product && !other->is_large) return;
    total->whole =
        total->is_product ? multiply(total->whole, other->whole) : total->whole + other->whole;
    total->is_large =
        total->is_large || other->is_large || fabs((double)total->whole) >= exact_limit;
}

struct total total_repeat(struct total total, uint32_t times) {
    struct total result = total_empty(total.is_product);
    for (; times; times /= 2) {
        struct total same = total;
        if (times % 2) total_add(&result, &total);
        if (times > 1) total_add(&total, &same);
    }
    return result;
}

double total_part(const struct total *total, uint32_t part) {
    long exponent = total->exponents[part];
    return exponent ? scalbln(total->parts[part], exponent) : total->parts[part];
}

/* Gives false where doubles do as well, since every number is small or the result is out of range.
 * Otherwise the whole part is scaled as two doubles, which have 106 bits between them. */
static bool apply_wide(wide base, const struct total *sum, const struct total *product,
                       wide *result) {
    double addend = total_part(sum, REST);
    double factor = total_part(product, REST);
    if (!(fabs(addend) < operand_limit)) return false;
    wide whole = multiply(base + sum->whole + (wide)addend, product->whole);
    *result = whole;
    if (addend == trunc(addend) && factor == 1) return true;

    double high = (double)whole;
    double scaled = high * factor;
    bool is_small = fabs((double)base) < exact_limit && !sum->is_large &&
                    fabs(high) < exact_limit && fabs(scaled) < exact_limit;
    if (is_small || !(fmax(fabs(high), fabs((double)product->whole)) < wide_limit) ||
        !(fabs(scaled) < operand_limit))
        return false;
    double low = (double)(whole - (wide)high) + (addend - trunc(addend)) * (double)product->whole;
    double rest = scaled - floor(scaled) + fma(high, factor, -scaled) + low * factor;
    *result = (wide)floor(scaled) + saturate(scaled < 0 ? ceil(rest - 0.5) : floor(rest + 0.5));
    return true;
}

void totals_apply(const struct kind *kind, const struct total *sum, const struct total *product,
                  void *value) {
    uint64_t *number = value;
    wide result;
    if (kind_is_wide(kind) && apply_wide(wide_load(kind, number), sum, product, &result)) {
        *number = (uint64_t)(result < kind->least  ? kind->least
                             : result > kind->most ? kind->most
                                                   : result);
        return;
    }
    for (uint32_t part = 0; part < kind->parts; part++)
        kind->store(value, part,
                    (kind->load(value, part) + total_part(sum, part)) * total_part(product, part));
}
