/* Interned words. They are never freed, so intern a vocabulary, not one name per actor. */
#ifndef DAVIT_NAME_H
#define DAVIT_NAME_H

#include "table.h"

/* The name for `text`. Zero if it is empty, too long or no memory is left; calls refuse that. */
static inline davit_name davit_name_intern(davit_scope scope, const char *text) {
    return scope.table->name_intern(scope, text);
}

/* A name as it was spelled, good for the life of the host. "" for none. */
static inline const char *davit_name_text(davit_scope scope, davit_name name) {
    return scope.table->name_text(scope, name);
}

/* Whether two names are the same word, whatever their ASCII case. */
static inline bool davit_name_equal(davit_name a, davit_name b) {
    return a.key == b.key;
}

#endif
