/* The expect command, which makes a script a test. */
#include "tools/console/command.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum outcome { LESS = 1, EQUAL = 2, GREATER = 4, UNLIKE = 8 };

const char *const expect_operators[] = {"==", "!=", "<", "<=", ">", ">=", NULL};
/* What each of those accepts. */
static const unsigned accepted[] = {EQUAL,   LESS | GREATER | UNLIKE, LESS, LESS | EQUAL,
                                    GREATER, GREATER | EQUAL};

static bool is_number(const davit_value *value) {
    return value->kind != DAVIT_KIND_BOOL &&
           (davit_value_number(value, 0) != 0 || davit_value_number(value, 1) == 0);
}

/* Wide enough for every whole number. */
static long double number_of(const davit_value *value) {
    if (value->kind == DAVIT_KIND_I64) return (long double)value->as.i64;
    return value->kind == DAVIT_KIND_U64 ? (long double)value->as.u64
                                         : (long double)davit_value_number(value, 0);
}

/* NaN equals itself here, so that a script can expect it. */
static enum outcome compare_numbers(long double a, long double b) {
    if (isnan(a) || isnan(b)) return isnan(a) && isnan(b) ? EQUAL : UNLIKE;
    return a < b ? LESS : a > b ? GREATER : EQUAL;
}

/* The bytes that a vector does not use are zero. */
static bool vectors_equal(const davit_value *a, const davit_value *b) {
    float left[sizeof a->as / sizeof(float)], right[COUNT_OF(left)];
    memcpy(left, &a->as, sizeof left);
    memcpy(right, &b->as, sizeof right);
    for (size_t i = 0; i < COUNT_OF(left); i++) {
        if (compare_numbers((long double)left[i], (long double)right[i]) != EQUAL) return false;
    }
    return true;
}

static uint64_t living_id(davit_scope world, davit_actor actor) {
    return davit_actor_is_alive(world, actor) ? actor.id : 0;
}

/* They are of one kind, or both numbers. */
/* NOLINTNEXTLINE(misc-no-recursion): lists nest only so deep. */
static bool are_equal(davit_scope world, const davit_value *a, const davit_value *b) {
    if (is_number(a)) return compare_numbers(number_of(a), number_of(b)) == EQUAL;
    switch (a->kind) {
    case DAVIT_KIND_BOOL: return !(a->as.raw[0]) == !(b->as.raw[0]);
    case DAVIT_KIND_NAME: return davit_name_equal(a->as.name, b->as.name);
    case DAVIT_KIND_ACTOR: return living_id(world, a->as.actor) == living_id(world, b->as.actor);
    case DAVIT_KIND_TEXT: return !strcmp(a->as.text, b->as.text);
    case DAVIT_KIND_LIST:
        for (uint32_t i = 0; i < a->count && a->count == b->count; i++) {
            if (!are_equal(world, &a->as.items[i], &b->as.items[i])) return false;
        }
        return a->count == b->count;
    default: return vectors_equal(a, b);
    }
}

static davit_status read_operator(struct order *order, unsigned *accepts) {
    for (size_t i = 0; expect_operators[i]; i++) {
        *accepts = accepted[i];
        if (!strcmp(order->words[2], expect_operators[i])) return DAVIT_OK;
    }
    return console_fail(order->console, DAVIT_INVALID,
                        "unknown operator '%.200s'; it is ==, !=, <, <=, > or >=", order->words[2]);
}

/* In the field's kind, so that 0.1 means the same f32. A number that it cannot hold still compares.
 */
static davit_status read_wanted(struct order *order, const davit_value *actual,
                                davit_value *wanted) {
    davit_field field;
    davit_status status =
        value_for_field(order->console, order->words[1], order->words[3], &field, wanted);
    if (status == DAVIT_OK || !is_number(actual)) return status;
    if (davit_inspect_parse(order->world, order->words[3], DAVIT_KIND_F64, wanted)) return status;
    *order->console->error = '\0';
    return DAVIT_OK;
}

static davit_status refuse_value(struct order *order, const davit_value *actual) {
    cJSON *json = should_have(value_json(order->console, actual));
    char *text = json ? should_have(cJSON_PrintUnformatted(json)) : NULL;
    if (text)
        console_set_error(order->console, "%s: expected %s %s %.1000s, but it is %.1000s",
                          order->words[0], order->words[1], order->words[2], order->words[3],
                          cJSON_IsNull(json) ? "none" : text);
    cJSON_free(text);
    cJSON_Delete(json);
    return DAVIT_FAILED;
}

davit_status order_expect(struct order *order) {
    davit_actor actor;
    davit_field field;
    davit_value actual, wanted;
    unsigned accepts;
    DAVIT_TRY(console_actor(order->console, order->words[0], &actor));
    DAVIT_TRY(davit_field_find(order->world, order->words[1], &field));
    DAVIT_TRY(read_operator(order, &accepts));
    DAVIT_TRY(name_actor(order, davit_field_get(order->world, actor, field, &actual)));
    if (!is_number(&actual) && strpbrk(order->words[2], "<>"))
        return console_fail(order->console, DAVIT_WRONG_TYPE,
                            "%s is not a number, so it takes only == and !=", order->words[1]);
    DAVIT_TRY(read_wanted(order, &actual, &wanted));

    enum outcome outcome = are_equal(order->world, &actual, &wanted) ? EQUAL : UNLIKE;
    if (is_number(&actual)) outcome = compare_numbers(number_of(&actual), number_of(&wanted));
    return outcome & accepts ? DAVIT_OK : refuse_value(order, &actual);
}
