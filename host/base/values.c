#include "base/values.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/names.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { NESTING_LIMIT = 64 };

static const struct {
    const char *name;
    uint32_t width;
} kinds[] = {
    [DAVIT_KIND_NONE] = {"nothing", 0},
    [DAVIT_KIND_BOOL] = {"bool", sizeof(bool)},
    [DAVIT_KIND_I32] = {"i32", sizeof(int32_t)},
    [DAVIT_KIND_U64] = {"u64", sizeof(uint64_t)},
    [DAVIT_KIND_F32] = {"f32", sizeof(float)},
    [DAVIT_KIND_F64] = {"f64", sizeof(double)},
    [DAVIT_KIND_VEC2] = {"vec2", sizeof(davit_vec2)},
    [DAVIT_KIND_VEC3] = {"vec3", sizeof(davit_vec3)},
    [DAVIT_KIND_NAME] = {"name", sizeof(davit_name)},
    [DAVIT_KIND_ACTOR] = {"actor", sizeof(davit_actor)},
    [DAVIT_KIND_TEXT] = {"text", 0},
    [DAVIT_KIND_LIST] = {"list", 0},
    [DAVIT_KIND_CLASS] = {"class", 0},
    [DAVIT_KIND_TYPE] = {"component type", 0},
    [DAVIT_KIND_FIELD] = {"field", 0},
    [DAVIT_KIND_PATH] = {"path", 0},
    [DAVIT_KIND_RECORD] = {"record", 0},
    [DAVIT_KIND_COMPONENTS] = {"components", 0},
    [DAVIT_KIND_ANY] = {"any", 0},
};

const char *kind_name(davit_kind kind) {
    return (size_t)kind < COUNT_OF(kinds) ? kinds[kind].name : "unknown kind";
}

uint32_t kind_width(davit_kind kind) {
    return (size_t)kind < COUNT_OF(kinds) ? kinds[kind].width : 0;
}

static uint32_t values_count(const davit_value *list) {
    uint32_t count = 0;
    DAVIT_VALUE_EACH(item, list) count++;
    return count;
}

/* Rounded up, so that the values that follow a text stay aligned. */
static size_t text_size(const char *text) {
    return text ? (strlen(text) + sizeof(uint64_t)) & ~(sizeof(uint64_t) - 1) : 0;
}

static size_t measure(const davit_value *list, unsigned depth) {
    if (depth > NESTING_LIMIT) return 0;
    size_t size = sizeof *list;
    DAVIT_VALUE_EACH(item, list) {
        size += sizeof *item + text_size(item->key);
        if (item->kind == DAVIT_KIND_TEXT) size += text_size(item->as.text);
        if (item->kind != DAVIT_KIND_LIST) continue;
        size_t nested = measure(item->as.items, depth + 1);
        if (!nested) return 0;
        size += nested;
    }
    return size;
}

size_t values_measure(const davit_value *list) {
    return measure(list, 0);
}

static const char *pack_text(const char *text, char **at) {
    if (!text) return NULL;
    const char *copy = memcpy(*at, text, strlen(text) + 1);
    *at += text_size(text);
    return copy;
}

static davit_value *pack(const davit_value *list, char **at) {
    uint32_t count = values_count(list);
    davit_value *copy = (davit_value *)(void *)*at;
    *at += (count + 1) * sizeof *copy;
    for (uint32_t i = 0; i < count; i++) {
        copy[i] = list[i];
        copy[i].key = pack_text(list[i].key, at);
        if (list[i].kind == DAVIT_KIND_TEXT) copy[i].as.text = pack_text(list[i].as.text, at);
        if (list[i].kind != DAVIT_KIND_LIST) continue;
        copy[i].as.items = pack(list[i].as.items, at);
        copy[i].count = values_count(list[i].as.items);
    }
    copy[count] = (davit_value){0};
    return copy;
}

davit_value *values_pack(const davit_value *list, void *memory) {
    char *at = memory;
    return pack(list, &at);
}

davit_status values_copy(struct base *base, const davit_value *list, davit_value **copy) {
    size_t size = values_measure(list);
    if (!size) return fail(base, DAVIT_LIMIT, "values nest more than %d deep", NESTING_LIMIT);
    void *memory = mem_resize(base, NULL, size);
    if (!memory) return DAVIT_NO_MEMORY;
    *copy = values_pack(list, memory);
    return DAVIT_OK;
}

static bool value_equal(const davit_value *a, const davit_value *b) {
    if (a->kind != b->kind || !davit_text_equal(a->key ? a->key : "", b->key ? b->key : ""))
        return false;
    switch (a->kind) {
    case DAVIT_KIND_LIST: return values_equal(a->as.items, b->as.items);
    case DAVIT_KIND_TEXT: return strcmp(a->as.text, b->as.text) == 0;
    case DAVIT_KIND_NAME: return davit_name_equal(a->as.name, b->as.name);
    default: return memcmp(a->as.raw, b->as.raw, kind_width(a->kind)) == 0;
    }
}

bool values_equal(const davit_value *a, const davit_value *b) {
    uint32_t count = values_count(a);
    if (count != values_count(b)) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!value_equal(&a[i], &b[i])) return false;
    }
    return true;
}

static bool is_number(davit_kind kind) {
    return kind >= DAVIT_KIND_I32 && kind <= DAVIT_KIND_F64;
}

static davit_status convert_number(struct base *base, double number, davit_value *to) {
    bool fits = to->kind == DAVIT_KIND_I32   ? number >= INT32_MIN && number <= INT32_MAX
                : to->kind == DAVIT_KIND_U64 ? number >= 0 && number < 0x1p64
                : to->kind == DAVIT_KIND_F32 ? fabs(number) <= (double)FLT_MAX
                                             : true;
    if (!fits)
        return fail(base, DAVIT_OUT_OF_RANGE, "%.17g is out of range for %s", number,
                    kind_name(to->kind));
    if (to->kind <= DAVIT_KIND_U64 && number != floor(number))
        return fail(base, DAVIT_WRONG_TYPE, "%g is a fraction, and %s takes a whole number", number,
                    kind_name(to->kind));
    if (to->kind == DAVIT_KIND_I32) to->as.i32 = (int32_t)number;
    if (to->kind == DAVIT_KIND_U64) to->as.u64 = (uint64_t)number;
    if (to->kind == DAVIT_KIND_F32) to->as.f32 = (float)number;
    if (to->kind == DAVIT_KIND_F64) to->as.f64 = number;
    return DAVIT_OK;
}

davit_status value_convert(struct base *base, const davit_value *from, davit_kind kind,
                           davit_value *to) {
    *to = (davit_value){.kind = kind};
    if (from->kind == kind) {
        memcpy(to->as.raw, from->as.raw, kind_width(kind));
        return DAVIT_OK;
    }
    if (is_number(from->kind) && is_number(kind))
        return convert_number(base, davit_value_number(from, 0), to);
    if (from->kind == DAVIT_KIND_TEXT && kind == DAVIT_KIND_NAME)
        return from->as.text && *from->as.text ? name_intern(base, from->as.text, &to->as.name)
                                               : DAVIT_OK;
    return fail(base, DAVIT_WRONG_TYPE, "expected %s, not %s", kind_name(kind),
                kind_name(from->kind));
}

davit_status seconds_to_time(struct base *base, const char *what, double seconds, uint64_t *time) {
    const double century = 100 * 365.25 * 24 * 3600;
    if (!(seconds >= 0 && seconds <= century))
        return fail(base, DAVIT_OUT_OF_RANGE, "%s must be from 0 to a century of seconds, not %g",
                    what, seconds);
    *time = (uint64_t)llround(seconds * 1e9);
    return DAVIT_OK;
}
