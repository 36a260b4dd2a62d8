/* The "renames" of manifests, and an index of those that are in force. migration.h applies them. */
#ifndef DAVIT_SCHEMA_RENAME_H
#define DAVIT_SCHEMA_RENAME_H

#include "base/map.h"
#include "scope/ledger.h"

/* A chain within its manifest has been followed, so `to` is the end of that. */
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

/* The rename of a class or a type, while its feature is loaded. */
struct renaming {
    struct entry entry;
    struct link with_source, with_target;
    const struct contributor *contributor;
    const struct rename *rename;
};

/* Lists of renamings, by qualified name. A zeroed one is empty. */
struct rename_index {
    struct map by_source, by_target;
};

/* Adds those of the scope's contributor, until the scope closes. */
davit_status rename_index_add(struct ledger *ledger, struct rename_index *index,
                              struct scope *scope);
void rename_index_free(struct base *base, struct rename_index *index);

#define ANY_WORLD UINT32_MAX

/* Whether it is in that world, and no reload is replacing it. */
static inline bool contributor_stays_in(const struct contributor *contributor,
                                        uint32_t world_index) {
    return contributor->reload_phase != RELOAD_LEAVING &&
           (world_index == ANY_WORLD || contributor->is_game ||
            contributor_origin(contributor, world_index));
}

/* What the features that stay in a world rename a qualified name to, or zero. Of two that differ,
 * the name's own feature wins, and otherwise the first by name. */
davit_name rename_index_next(const struct base *base, const struct rename_index *index,
                             uint32_t world_index, davit_name name);

/* The feature in a qualified name. */
davit_name name_feature(const struct base *base, davit_name qualified);

#endif
