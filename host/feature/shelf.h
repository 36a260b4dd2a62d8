/* One folder of features on the search path. It reads no more manifests than it has to. */
#ifndef DAVIT_FEATURE_SHELF_H
#define DAVIT_FEATURE_SHELF_H

#include "feature/manifest.h"

/* A folder that has a manifest. */
struct shelved {
    davit_name name;           /* the folder's, if the manifest is too broken to give one */
    struct manifest *manifest; /* NULL if it is broken */
    bool is_nameless;
    bool takes_precedence; /* it is the shelf itself, or its folder has its name */
    char folder[];
};

/* Zeroed, but for `folder`. */
struct shelf {
    const char *folder;
    bool opened, scanned;
    VEC(struct shelved *) features;
    struct map by_name;
};

/* These fail only for want of memory. `*found` is NULL if there is none of that name. */
davit_status shelf_find(struct base *base, struct shelf *shelf, const char *name,
                        struct shelved **found);
/* Makes `features` complete. */
davit_status shelf_scan(struct base *base, struct shelf *shelf);
void shelf_free(struct base *base, struct shelf *shelf);

#endif
