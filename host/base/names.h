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
/* The name if some spelling of it is known, or else zero. Needs no memory. */
davit_name name_lookup(const struct base *base, const char *text);
davit_name name_lookup_part(const struct base *base, const char *text, size_t length);

struct spelling {
    uint64_t hash; /* without case, so that all spellings of a word share a probe sequence */
    uint32_t key;  /* the number of the word's first spelling */
    uint32_t length;
    char text[];
};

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
