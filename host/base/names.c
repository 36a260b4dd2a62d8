#include "base/names.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"

#include <string.h>

/* With part of the hash here, a search reads no spelling that it passes. */
struct name_slot {
    uint32_t number, hash; /* the number of a spelling, or 0 */
};

static uint64_t fold_hash(const char *text, size_t length) {
    uint64_t hash = length;
    for (size_t i = 0; i < length; i++)
        hash = hash_bytes(hash, &(unsigned char){fold_case(text[i])}, 1);
    return hash_mix(hash);
}

static bool same_word(const struct spelling *known, const char *text, size_t length) {
    if (known->length != length) return false;
    for (size_t i = 0; i < length; i++) {
        if (fold_case(known->text[i]) != fold_case(text[i])) return false;
    }
    return true;
}

/* Gives the exact spelling if it is known; if only another is, gives its key with no spelling. */
static davit_name probe(const struct names *names, const char *text, size_t length, uint64_t hash) {
    davit_name found = {0};
    if (!names->count) return found;
    uint32_t mask = 2 * names->capacity - 1;
    for (uint32_t at = (uint32_t)hash & mask; names->slots[at].number; at = (at + 1) & mask) {
        if (names->slots[at].hash != (uint32_t)hash) continue;
        const struct spelling *known = names->spellings[names->slots[at].number - 1];
        if (!same_word(known, text, length)) continue;
        found.key = known->key;
        if (memcmp(known->text, text, length) == 0)
            return (davit_name){known->key, names->slots[at].number};
    }
    return found;
}

static void place(struct names *names, uint32_t number) {
    uint32_t mask = 2 * names->capacity - 1;
    uint32_t hash = (uint32_t)names->spellings[number - 1]->hash, at = hash & mask;
    while (names->slots[at].number) at = (at + 1) & mask;
    names->slots[at] = (struct name_slot){number, hash};
}

static davit_status grow(struct base *base) {
    struct names *names = &base->names;
    if (!names->recent) names->recent = mem_alloc(base, sizeof *names->recent << NAME_RECENT_BITS);
    if (!names->recent) return DAVIT_NO_MEMORY;
    uint32_t capacity = names->capacity ? 2 * names->capacity : 128;
    struct spelling **spellings = mem_resize(base, names->spellings, capacity * sizeof(void *));
    if (!spellings) return DAVIT_NO_MEMORY;
    names->spellings = spellings;
    struct name_slot *slots = mem_alloc(base, sizeof *slots * 2 * capacity);
    if (!slots) return DAVIT_NO_MEMORY;
    mem_free(base, names->slots);
    names->slots = slots;
    names->capacity = capacity;
    for (uint32_t number = 1; number <= names->count; number++) place(names, number);
    return DAVIT_OK;
}

static davit_status intern(struct base *base, const char *text, size_t length, davit_name *name) {
    struct names *names = &base->names;
    uint64_t hash = fold_hash(text, length);
    davit_name found = probe(names, text, length, hash);
    if (!found.spelling) {
        if (names->count == names->capacity) TRY(grow(base));
        struct spelling *added = mem_alloc(base, sizeof *added + length + 1);
        if (!added) return DAVIT_NO_MEMORY;
        names->spellings[names->count++] = added;
        found = (davit_name){found.key ? found.key : names->count, names->count};
        *added = (struct spelling){hash, found.key, (uint32_t)length};
        memcpy(added->text, text, length);
        place(names, found.spelling);
    }
    *name = found;
    return DAVIT_OK;
}

static davit_status check_length(struct base *base, size_t length) {
    if (!length) return fail(base, DAVIT_INVALID, "a name cannot be empty");
    if (length <= NAME_LIMIT) return DAVIT_OK;
    return fail(base, DAVIT_LIMIT, "a name has %zu bytes; the limit is %d", length, NAME_LIMIT);
}

davit_status name_intern(struct base *base, const char *text, davit_name *name) {
    *name = text ? name_recall(&base->names, text) : (davit_name){0};
    if (name->key && base->names.spellings[name->spelling - 1]->length <= NAME_LIMIT)
        return DAVIT_OK;
    *name = (davit_name){0};
    size_t length = text ? strlen(text) : 0;
    TRY(check_length(base, length));
    TRY(intern(base, text, length, name));
    *name_recent_for(&base->names, text) = *name;
    return DAVIT_OK;
}

davit_status name_qualify(struct base *base, davit_name feature, davit_name bare,
                          davit_name *name) {
    char text[QUALIFIED_LIMIT + 1];
    (void)snprintf(text, sizeof text, "%s:%s", name_text(base, feature), name_text(base, bare));
    return intern(base, text, strlen(text), name);
}

davit_name name_lookup_part(const struct base *base, const char *text, size_t length) {
    davit_name found = probe(&base->names, text, length, fold_hash(text, length));
    if (!found.spelling) found.spelling = found.key;
    return found;
}

davit_name name_search(const struct names *names, const char *text) {
    size_t length = strlen(text);
    davit_name found = probe(names, text, length, fold_hash(text, length));
    if (!found.spelling) return (davit_name){found.key, found.key};
    return *name_recent_for(names, text) = found;
}

uint64_t name_hash(const struct base *base, davit_name name) {
    return name_is_valid(base, name) ? base->names.spellings[name.spelling - 1]->hash : 0;
}

int name_compare(const struct base *base, davit_name a, davit_name b) {
    return a.key == b.key ? 0 : text_compare(name_text(base, a), name_text(base, b));
}

void names_free(struct base *base) {
    struct names *names = &base->names;
    for (uint32_t i = 0; i < names->count; i++) mem_free(base, names->spellings[i]);
    mem_free(base, names->spellings);
    mem_free(base, names->slots);
    mem_free(base, names->recent);
    *names = (struct names){0};
}

davit_status name_check(struct base *base, const char *text, const char *forbidden) {
    size_t length = strlen(text);
    const char *bad = strpbrk(text, forbidden);
    TRY(check_length(base, length));
    if (bad) return fail(base, DAVIT_INVALID, "the name '%s' cannot contain '%c'", text, *bad);
    if (text_has_control(text))
        return fail(base, DAVIT_INVALID, "the name '%s' has a control character", EXCERPT(text));
    if (text[0] == ' ' || text[length - 1] == ' ')
        return fail(base, DAVIT_INVALID, "the name '%s' starts or ends with a space", text);
    return DAVIT_OK;
}
