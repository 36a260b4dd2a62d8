#include "base/values.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

enum { NESTING_LIMIT = 64 };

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
