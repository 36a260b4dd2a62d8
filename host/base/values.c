#include "base/values.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/store.h"
#include "base/text.h"

#include <string.h>

enum { NESTING_LIMIT = 64 };

uint32_t values_count(const davit_value *list) {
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

davit_status value_keep(struct base *base, struct arena *arena, davit_value *value) {
    const davit_value alone[2] = {*value};
    size_t size = values_measure(alone);
    if (!size)
        return fail(base, DAVIT_LIMIT, "the value '%s' nests too deep",
                    value->key ? value->key : "");
    void *memory = arena_alloc(base, arena, size);
    if (!memory) return DAVIT_NO_MEMORY;
    *value = *values_pack(alone, memory);
    return DAVIT_OK;
}

static uint64_t hash_list(const struct base *base, const davit_value *list, uint64_t outer,
                          const struct actor_hasher *actors) {
    uint64_t sum = 0;
    DAVIT_VALUE_EACH(item, list) {
        const struct kind *kind = kind_of(item->kind);
        bool is_keyed = item->key && *item->key;
        uint64_t place =
            hash_pair(outer, is_keyed ? text_hash(item->key) : (uint64_t)(item - list));
        uint64_t hash = 0;
        if (item->kind == DAVIT_KIND_LIST)
            hash = hash_list(base, item->as.items, place, actors);
        else if (item->kind == DAVIT_KIND_TEXT)
            hash = hash_bytes(1, item->as.text, strlen(item->as.text));
        else if (item->kind == DAVIT_KIND_ACTOR && actors)
            hash = actors->hash(actors->user, place, item->as.actor);
        else if (kind->hash)
            hash = kind->hash(base, kind, item->as.raw);
        sum += hash_pair(place + item->kind, hash);
    }
    return sum;
}

uint64_t values_hash(const struct base *base, const davit_value *list,
                     const struct actor_hasher *actors) {
    return hash_list(base, list, 0, actors);
}

void values_map_actors(davit_value *list, davit_actor (*map)(void *user, davit_actor actor),
                       void *user) {
    for (davit_value *item = list; item && item->kind != DAVIT_KIND_NONE; item++) {
        if (item->kind == DAVIT_KIND_ACTOR) item->as.actor = map(user, item->as.actor);
        if (item->kind == DAVIT_KIND_LIST)
            values_map_actors((davit_value *)item->as.items, map, user);
    }
}

static bool has_actors(const davit_value *list) {
    DAVIT_VALUE_EACH(item, list) {
        if (item->kind == DAVIT_KIND_ACTOR ||
            (item->kind == DAVIT_KIND_LIST && has_actors(item->as.items)))
            return true;
    }
    return false;
}

static bool is_same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool values_identical(const davit_value *kept, const davit_value *list) {
    DAVIT_VALUE_EACH(item, list) {
        if (item->kind != kept->kind || !is_same_text(item->key, kept->key)) return false;
        if (item->kind == DAVIT_KIND_LIST ? !values_identical(kept->as.items, item->as.items)
            : item->kind == DAVIT_KIND_TEXT
                ? !is_same_text(kept->as.text, item->as.text)
                : memcmp(kept->as.raw, item->as.raw, sizeof item->as) != 0)
            return false;
        kept++;
    }
    return kept->kind == DAVIT_KIND_NONE;
}

davit_status value_store(struct base *base, const davit_value *value, uint64_t *id) {
    const davit_value alone[2] = {{.kind = value->kind, .as = value->as}};
    *id = 0;
    if (value->kind == DAVIT_KIND_TEXT ? !*value->as.text
                                       : !value->as.items || !value->as.items->kind)
        return DAVIT_OK;
    uint64_t hash = values_hash(base, alone, NULL);
    struct stored *stored = store_candidates(base, hash);
    /* Not values_equal(), or a name would be spelled as whoever came first had spelled it. */
    while (stored && !values_identical(stored->value, alone)) stored = stored->same_hash;
    if (!stored) {
        TRY(store_add(base, hash, values_measure(alone), &stored));
        stored->has_actors = has_actors(values_pack(alone, stored->value));
    }
    *id = stored->id;
    return DAVIT_OK;
}

davit_status value_store_mapped(struct base *base, const davit_value *list,
                                davit_actor (*map)(void *user, davit_actor actor), void *user,
                                uint64_t *id) {
    davit_value *items;
    TRY(values_copy(base, list->as.items, &items));
    values_map_actors(items, map, user);
    davit_value mapped = davit_value_list(NULL, items);
    davit_status status = value_store(base, &mapped, id);
    mem_free(base, items);
    return status;
}

davit_value value_load(const struct base *base, davit_kind kind, const void *bytes) {
    static const davit_value no_items = {0};
    davit_value value = {.kind = kind};
    if (!kinds[kind].is_stored) {
        copy_small(value.as.raw, bytes, kinds[kind].width);
        return value;
    }
    const struct stored *stored = store_find_in(base, kind, bytes);
    if (stored) return *stored->value;
    return kind == DAVIT_KIND_TEXT ? davit_value_text(NULL, "") : davit_value_list(NULL, &no_items);
}
