/* Declared settings. A setting's name is a shared word, so several features may each declare it.
 *
 * The host keeps the value of a `name` setting as TEXT, so that making a value fit needs no memory.
 */
#ifndef DAVIT_SCHEMA_SETTING_TYPE_H
#define DAVIT_SCHEMA_SETTING_TYPE_H

#include "base/kind.h"
#include "schema/registry.h"

#define NOT_IN_SETTING_NAME ":=" /* --set takes NAME=VALUE */
enum { CHOICES_LIMIT = 1024 };

struct setting_type {
    struct definition definition;
    davit_kind kind;
    davit_value initial;
    davit_value min, max;       /* of no kind where there is no bound */
    const davit_value *choices; /* texts; NULL if any will do */
    const char *description;    /* or NULL */
    struct ledger *ledger;
    struct link declarations;
};

/* A type at work in one world. It ends with its feature's scope there, or with the type. */
struct declaration {
    struct entry entry; /* in the list of its setting, oldest first */
    struct link in_type;
    const struct setting_type *type;
    struct setting *setting; /* opaque to this layer */
};

/* `result` may be NULL. */
davit_status setting_type_define(struct registry *registry, struct scope *scope,
                                 const davit_setting_desc *desc, struct setting_type **result);
/* One that `viewer` can see, or NULL. */
const struct setting_type *setting_type_find(struct registry *registry, const struct viewer *viewer,
                                             davit_name name);

static inline bool setting_kind_is_text(davit_kind kind) {
    return kind == DAVIT_KIND_TEXT || kind == DAVIT_KIND_NAME;
}

/* Whether a setting can be of that kind. */
static inline bool setting_kind_is_value(davit_kind kind) {
    return kind == DAVIT_KIND_BOOL || kind_is_number(kind) || setting_kind_is_text(kind);
}

/* Makes a value one of the type's, or says what the type takes. A text may spell a number or a
 * bool, and 0 and 1 will do for a bool. The result may borrow from `given` or from the type. */
davit_status setting_type_fit(struct base *base, const struct setting_type *type,
                              const davit_value *given, davit_value *value);
/* The value of a number or bool type that is nearest to `number`. Above 0 is true. */
davit_value setting_type_clamp(const struct setting_type *type, double number);
/* The key of a manifest in which they differ, or NULL if they agree. Descriptions may differ. */
const char *setting_types_clash(const struct setting_type *a, const struct setting_type *b);
/* Fails if they differ, naming both features. */
davit_status setting_types_check(struct base *base, const struct setting_type *a,
                                 const struct setting_type *b);

#endif
