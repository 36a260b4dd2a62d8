/* One folder of features on the search path. It reads no more manifests than it has to.
 *
 * Each folder is on the path twice: for the features directly in it and, after all of those, for
 * the nested ones, which are in its packs. */
#ifndef DAVIT_MANIFEST_SEARCH_DIR_H
#define DAVIT_MANIFEST_SEARCH_DIR_H

#include "manifest/folder_index.h"
#include "manifest/manifest_cache.h"

/* A folder that has a manifest. */
struct feature_folder {
    davit_name name;           /* the folder's, if the manifest is too broken to give one */
    struct manifest *manifest; /* NULL if it is broken */
    bool is_nameless;
    bool takes_precedence; /* it is the search folder itself, or its folder has its name */
    const char *leaf;      /* the end of `folder`: the path from the search folder */
    char folder[];
};

/* Zeroed, but for the first four. */
struct search_dir {
    struct folder_query query;
    struct folder_indexes *indexes; /* may be NULL */
    struct manifest_cache *cache;   /* may be NULL */
    bool reads_ahead;               /* see struct catalogue_desc */
    uint32_t index_steps;           /* that it has taken, if so */
    bool opened, scanned;
    bool is_cut_short;          /* the scan met PACK_LIMIT */
    struct folder_index *index; /* once it has been updated */
    VEC(struct feature_folder *) features;
    struct map by_name;
};

/* These fail only for want of memory, unless it reads ahead. `*found` is NULL if there is none of
 * that name. */
davit_status search_dir_find(struct base *base, struct search_dir *dir, const char *name,
                             struct feature_folder **found);
/* Makes `features` complete, and sorts it by folder. A folder may be in it twice. */
davit_status search_dir_scan(struct base *base, struct search_dir *dir);
void search_dir_free(struct base *base, struct search_dir *dir);

#endif
