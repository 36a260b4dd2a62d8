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

/* Gives the name of the feature in the folder `leaf`, or zero if there is none. */
typedef davit_status (*folder_reader)(void *user, const char *leaf, davit_name *name);

/* Gives the index of `folder`, having called `read` for each manifest that is new or changed.
 *
 * With `is_quick` the cost does not grow with the folders that are named after their features. Only
 * some of those are looked at, in turn, since an edit there matters only if it renames the feature.
 */
davit_status folder_index_update(struct base *base, struct folder_indexes *indexes,
                                 const char *folder, bool is_quick, folder_reader read, void *user,
                                 struct folder_index **result);
/* The folder that has the feature: the first of its name, or else the first. NULL for none. */
const char *folder_index_find(const struct folder_index *index, davit_name feature);
void folder_indexes_free(struct base *base, struct folder_indexes *indexes);

#endif
