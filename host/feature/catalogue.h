/* Finding features by name, and putting them in the order of their requirements. It reads only
 * manifests. One catalogue serves one change, so it may keep what it has read. */
#ifndef DAVIT_FEATURE_CATALOGUE_H
#define DAVIT_FEATURE_CATALOGUE_H

#include "feature/manifest.h"

struct catalogue;

struct catalogue_desc {
    /* Asked first: for features that are loaded or built in. NULL if it has none of that name. */
    struct manifest *(*known)(void *user, const char *name);
    void *user;
    const char *const *paths; /* folders of feature folders, ending with NULL; copied */
    /* Returns why a feature may not be used, or NULL. Optional. A refused one fails the resolve,
     * unless it is optional: then it is absent. */
    const char *(*refuse)(void *user, const struct manifest *manifest);
};

davit_status catalogue_open(struct base *base, const struct catalogue_desc *desc,
                            struct catalogue **catalogue);
/* NULL is fine. It releases its references to the manifests. */
void catalogue_close(struct catalogue *catalogue);

/* The manifest is good until the catalogue closes. DAVIT_UNKNOWN_NAME names the nearest. */
davit_status catalogue_find(struct catalogue *catalogue, struct report *report, const char *name,
                            struct manifest **manifest);

struct resolved {
    struct manifest *manifest;
    uint32_t first_edge, edge_count; /* what it requires, in `edges` */
    bool is_root;
};

struct resolution {
    VEC(struct resolved) features; /* each after all that it requires; otherwise as listed */
    VEC(uint32_t) edges;           /* indices into `features` */
};

/* Fills a zeroed resolution with `roots` and all that they require in a world with these roles.
 * What the roles leave out, and what is optional and not installed, is not in it. Linear, and
 * without recursion. Each fault goes to `report`; a cycle is given as a path. */
davit_status catalogue_resolve(struct catalogue *catalogue, struct report *report,
                               const struct requirement *roots, uint32_t root_count, unsigned roles,
                               struct resolution *resolution);
void resolution_free(struct base *base, struct resolution *resolution);

#endif
