#include "base/exact.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

static bool is_scalar(davit_kind kind) {
    return kind == DAVIT_KIND_BOOL || kind_is_number(kind);
}

/* Nothing is lost if the way back gives the same number. */
static bool convert_scalar(struct base *base, davit_value from, davit_kind kind, davit_value *to) {
    if (from.kind == DAVIT_KIND_BOOL) from = davit_value_i32(NULL, *(unsigned char *)&from.as != 0);
    const struct kind *given = kind_of(from.kind);
    const struct kind *wanted = kind_of(kind);
    double number = given->load(&from.as, 0);
    if (kind == DAVIT_KIND_BOOL) {
        *to = davit_value_bool(NULL, number == 1);
        return number == 0 || number == 1;
    }
    if (isnan(number) && !wanted->most) {
        *to = (davit_value){.kind = kind};
        wanted->store(&to->as, 0, number);
        return true;
    }
    davit_value back;
    if (value_convert(base, &from, kind, to) || value_convert(base, to, from.kind, &back))
        return false;
    return given->most ? given->equal(&from, &back) : given->load(&back.as, 0) == number;
}

static bool convert_vector(const davit_value *from, davit_kind kind, const void *fallback,
                           davit_value *to) {
    const struct kind *given = kind_of(from->kind);
    const struct kind *wanted = kind_of(kind);
    for (uint32_t part = wanted->parts; part < given->parts; part++) {
        if (given->load(&from->as, part) != 0) return false;
    }
    *to = (davit_value){.kind = kind};
    if (fallback) memcpy(&to->as, fallback, wanted->width);
    memcpy(&to->as, &from->as, given->width < wanted->width ? given->width : wanted->width);
    return true;
}

davit_status value_convert_exactly(struct base *base, const davit_value *from, davit_kind kind,
                                   const void *fallback, davit_value *to) {
    bool are_scalars = is_scalar(from->kind) && is_scalar(kind);
    bool are_vectors = kind_is_vector(from->kind) && kind_is_vector(kind);
    if (from->kind == kind || (!are_scalars && !are_vectors))
        return value_convert(base, from, kind, to);
    if (are_scalars ? convert_scalar(base, *from, kind, to)
                    : convert_vector(from, kind, fallback, to))
        return DAVIT_OK;
    return fail(base, DAVIT_WRONG_TYPE, "%s cannot hold this %s exactly", kind_name(kind),
                kind_name(from->kind));
}
