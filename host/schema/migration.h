/* What an earlier version's names and values mean now. Reloads and loads share it: a thing is found
 * by its name, and then by the "renames" of manifests, and its value is converted if none is lost. */
#ifndef DAVIT_SCHEMA_MIGRATION_H
#define DAVIT_SCHEMA_MIGRATION_H

#include "schema/type.h"

/* One item of a manifest's "renames". A chain has been followed, so `to` is its end. */
struct rename {
    davit_name from, to;             /* qualified; for a field, both are its type's last name */
    davit_name from_field, to_field; /* zero for a class or a type */
    const struct node *node;         /* where it was written; opaque to this layer */
};

struct renames {
    struct rename *items; /* in the order of rename_compare() */
    uint32_t count;
};

/* For qsort(): by what they rename, with classes and types before all fields. */
int rename_compare(const void *a, const void *b);
/* NULL if there is none. `renames` may be NULL. */
struct rename *renames_find(const struct renames *renames, davit_name from, davit_name from_field);
/* Puts the renames of the scope's contributor in force, until the scope closes. */
davit_status renames_register(struct registry *registry, struct scope *scope);

#define ANY_WORLD UINT32_MAX

/* The class or type that a qualified name has become, or NULL. Only the features in that world
 * count, and during a reload their arriving versions. Of two that rename one name, its own feature
 * wins, and otherwise the first by name. */
struct definition *migrate_name(const struct registry *registry, uint32_t world_index,
                                enum symbol_kind kind, davit_name old);
/* The field of `type` that a field has become, or NULL. `old_type` is qualified. A field's renames
 * are those of the feature that defines `type`. Two old names can lead to one field. */
const struct field *migrate_field(const struct type *type, davit_name old_type,
                                  davit_name old_field);

/* Writes `old` over `bytes`, which are those of the field alone and hold its default. If anything
 * would be lost, or the status is DAVIT_NO_MEMORY, they are untouched. */
davit_status migrate_convert(struct base *base, const davit_value *old, const struct field *to,
                             void *bytes);

/* The same, for a caller that need not tell a lack of memory from a loss. */
static inline bool migrate_value(struct base *base, const davit_value *old, const struct field *to,
                                 void *bytes) {
    return migrate_convert(base, old, to, bytes) == DAVIT_OK;
}

#endif
