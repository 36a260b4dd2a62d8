/* Interned names. They keep their spelling, compare without ASCII case, and last with the host. */
#ifndef DAVIT_BASE_NAMES_H
#define DAVIT_BASE_NAMES_H

#include "base/text.h"

/* Refuses an empty or overlong name. */
davit_status name_intern(struct base *base, const char *text, davit_name *name);
/* Refuses a name that is empty or too long, starts or ends with a space, or has a control character
 * or one of `forbidden`. */
davit_status name_check(struct base *base, const char *text, const char *forbidden);
/* Interns "feature:bare", which may be over the limit for one name. */
davit_status name_qualify(struct base *base, davit_name feature, davit_name bare, davit_name *name);

struct spelling {
    uint64_t hash; /* without case, so that all spellings of a word share a probe sequence */
    uint32_t key;  /* the number of the word's first spelling */
    uint32_t length;
    char text[];
};

enum { NAME_RECENT_BITS = 8 };

/* Callers pass the same string literals again and again. So the name that an address had last is
 * tried first, which saves hashing the text. */
static inline davit_name *name_recent_for(const struct names *names, const char *text) {
    return &names->recent[(uintptr_t)text * 0x9e3779b97f4a7c15U >> (64 - NAME_RECENT_BITS)];
}

/* Zero if it is not that. */
static inline davit_name name_recall(const struct names *names, const char *text) {
    davit_name name = names->recent ? *name_recent_for(names, text) : (davit_name){0};
    if (!name.spelling) return name;
    /* Most are so short that strcmp() would take longer to start. */
    const char *known = names->spellings[name.spelling - 1]->text;
    for (size_t i = 0; known[i] == text[i]; i++) {
        if (!known[i]) return name;
    }
    return (davit_name){0};
}

davit_name name_search(const struct names *names, const char *text);

/* The name if some spelling of it is known, or else zero. Needs no memory. */
static inline davit_name name_lookup(const struct base *base, const char *text) {
    davit_name name = text ? name_recall(&base->names, text) : (davit_name){0};
    return name.key || !text ? name : name_search(&base->names, text);
}

davit_name name_lookup_part(const struct base *base, const char *text, size_t length);

static inline bool name_is_valid(const struct base *base, davit_name name) {
    return name.spelling - 1 < base->names.count &&
           base->names.spellings[name.spelling - 1]->key == name.key;
}

/* "" for zero or for a name from elsewhere. */
static inline const char *name_text(const struct base *base, davit_name name) {
    return name_is_valid(base, name) ? base->names.spellings[name.spelling - 1]->text : "";
}

/* Depends on the word alone. */
uint64_t name_hash(const struct base *base, davit_name name);
int name_compare(const struct base *base, davit_name a, davit_name b);
void names_free(struct base *base);

#endif
