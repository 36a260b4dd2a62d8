/* Which feature each folder of a search folder holds. A host keeps this from change to change, so
 * that it can tell that a feature is not installed without reading every manifest again. */
#ifndef DAVIT_MANIFEST_FOLDER_INDEX_H
#define DAVIT_MANIFEST_FOLDER_INDEX_H

#include "base/map.h"
#include "base/vec.h"

struct folder_index;

struct folder_indexes {
    VEC(struct folder_index *) all;
};

struct folder_query {
    const char *folder;
    bool is_nested; /* the features in its packs are meant, and not those directly in it */
    /* The cost must not grow with the folders that are named after their features. Only some of
     * those are looked at, in turn, since an edit there matters only if it renames the feature. The
     * same goes for packs and all that is in them. */
    bool is_quick;
};

/* Gives the name of the feature in `leaf`, a path from the search folder; zero if there is none. */
typedef davit_status (*folder_reader)(void *user, const char *leaf, davit_name *name);

/* Gives the index, having called `read` for each manifest that is new or changed.
 *
 * With `steps`, which starts at 0, it does only a little, and gives DAVIT_BUSY until it has been
 * called often enough. What changes meanwhile may be missed until the next update. */
davit_status folder_index_update(struct base *base, struct folder_indexes *indexes,
                                 const struct folder_query *query, folder_reader read, void *user,
                                 uint32_t *steps, struct folder_index **result);
/* The folder that has the feature: the first of its name, or else the first. NULL for none. */
const char *folder_index_find(const struct folder_index *index, davit_name feature);
/* Whether it is known to have no such feature. A folder that cannot be listed may have any. */
bool folder_index_lacks(const struct folder_index *index, davit_name feature);
void folder_indexes_free(struct base *base, struct folder_indexes *indexes);

#endif
