#include "world/modifier.h"

#include "base/names.h"
#include "base/values.h"

#include <math.h>
#include <string.h>

int rank_compare(const struct base *base, struct rank a, struct rank b) {
    if (a.specificity != b.specificity) return a.specificity < b.specificity ? -1 : 1;
    if (a.priority != b.priority) return a.priority > b.priority ? -1 : 1;
    const struct owner *first = a.origin->holder;
    const struct owner *second = b.origin->holder;
    int order = name_compare(base, first->name, second->name);
    if (order) return order;
    if (first->listed != second->listed) return first->listed < second->listed ? -1 : 1;
    return a.origin->listed == b.origin->listed ? 0 : a.origin->listed < b.origin->listed ? -1 : 1;
}

static bool is_vector(davit_kind kind) {
    return kind == DAVIT_KIND_VEC2 || kind == DAVIT_KIND_VEC3;
}

davit_status override_operand(struct base *base, davit_kind kind, davit_override_op op,
                              const davit_value *given, davit_value *operand) {
    if (op == DAVIT_OVERRIDE_SET) return value_convert(base, given, kind, operand);
    bool is_number = kind >= DAVIT_KIND_I32 && kind <= DAVIT_KIND_F64;
    if ((unsigned)op > DAVIT_OVERRIDE_MULTIPLY)
        return fail(base, DAVIT_INVALID, "there is no override operation %u", (unsigned)op);
    if (is_vector(kind) && (op == DAVIT_OVERRIDE_ADD || is_vector(given->kind)))
        return value_convert(base, given, kind, operand);
    if (!is_vector(kind) && !is_number)
        return fail(base, DAVIT_WRONG_TYPE,
                    "a field of kind %s can be set, but not added to or multiplied",
                    kind_name(kind));
    if (given->kind == DAVIT_KIND_F64)
        *operand = davit_value_f64(NULL, given->as.f64);
    else
        TRY(value_convert(base, given, DAVIT_KIND_F64, operand));
    if (!isfinite(operand->as.f64))
        return fail(base, DAVIT_OUT_OF_RANGE, "an override needs a finite number");
    float factor = (float)operand->as.f64;
    if (is_vector(kind)) *operand = davit_value_vec3(NULL, (davit_vec3){factor, factor, factor});
    return DAVIT_OK;
}

/* Floating-point sums depend on their order, so adds and multipliers are kept in the order of their
 * bytes, which arrival has no part in. Sets stay oldest first. */
void modifier_sort(struct link *list, struct override *override) {
    if (override->op == DAVIT_OVERRIDE_SET) return;
    LIST_EACH(struct override, other, list, entry.tie) {
        if (other->op == DAVIT_OVERRIDE_SET ||
            memcmp(other->operand.raw, override->operand.raw, sizeof other->operand.raw) <= 0)
            continue;
        list_remove(&override->entry.tie);
        list_insert_before(&other->entry.tie, &override->entry.tie);
        return;
    }
}

static struct rank rank_of(const struct override *override) {
    const struct scope *scope = override->entry.scope;
    return (struct rank){scope->specificity, override->priority, scope->origin};
}

static void calculate(davit_kind kind, const double sum[3], const double product[3],
                      uint64_t bytes[2]) {
    davit_value value = {.kind = kind, .as.raw = {bytes[0], bytes[1]}};
    switch (kind) {
    case DAVIT_KIND_I32:
        value.as.i32 =
            (int32_t)fmax(INT32_MIN, fmin(INT32_MAX, round((value.as.i32 + sum[0]) * product[0])));
        break;
    case DAVIT_KIND_U64: {
        double result = round(((double)value.as.u64 + sum[0]) * product[0]);
        value.as.u64 = result >= 0x1p64 ? UINT64_MAX : (uint64_t)fmax(0, result);
        break;
    }
    case DAVIT_KIND_F32:
        value.as.f32 = (float)(((double)value.as.f32 + sum[0]) * product[0]);
        break;
    case DAVIT_KIND_F64: value.as.f64 = (value.as.f64 + sum[0]) * product[0]; break;
    default:
        value.as.vec3.x = (float)(((double)value.as.vec3.x + sum[0]) * product[0]);
        value.as.vec3.y = (float)(((double)value.as.vec3.y + sum[1]) * product[1]);
        value.as.vec3.z = (float)(((double)value.as.vec3.z + sum[2]) * product[2]);
    }
    bytes[0] = value.as.raw[0];
    bytes[1] = value.as.raw[1];
}

void modifier_apply(const struct base *base, const struct link *list, const struct field *field,
                    uint64_t value[2]) {
    davit_kind kind = field ? field->kind : DAVIT_KIND_F64;
    const struct override *winner = NULL;
    double sum[3] = {0, 0, 0};
    double product[3] = {1, 1, 1};
    bool calculates = false;
    LIST_EACH(const struct override, override, list, entry.tie) {
        if (override->field != field) continue;
        if (override->op == DAVIT_OVERRIDE_SET) {
            if (!winner || rank_compare(base, rank_of(override), rank_of(winner)) < 0)
                winner = override;
            continue;
        }
        calculates = true;
        for (int axis = 0; axis < (is_vector(kind) ? 3 : 1); axis++) {
            double operand = is_vector(kind) ? (double) override->operand.vector[axis]
                                             : override->operand.number;
            if (override->op == DAVIT_OVERRIDE_ADD)
                sum[axis] += operand;
            else
                product[axis] *= operand;
        }
    }
    if (winner) memcpy(value, winner->operand.raw, sizeof winner->operand.raw);
    if (calculates) calculate(kind, sum, product, value);
}
