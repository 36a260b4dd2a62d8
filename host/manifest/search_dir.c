#include "manifest/search_dir.h"

#include "base/names.h"
#include "os/path.h"

#include <string.h>

static struct feature_folder *search_dir_get(const struct base *base, const struct search_dir *dir,
                                             const char *name) {
    return map_get(&dir->by_name, name_lookup(base, name).key);
}

static void folder_free(struct base *base, struct feature_folder *feature) {
    manifest_release(base, feature->manifest);
    mem_free(base, feature);
}

/* Faults are not reported here: the feature may never be asked for. */
static davit_status folder_read(struct base *base, struct feature_folder *feature,
                                const char *leaf) {
    struct report quiet = {.base = base};
    struct manifest *manifest = NULL;
    davit_status status = manifest_salvage(&quiet, feature->folder, &manifest);
    if (status == DAVIT_NO_MEMORY) return status;
    if (manifest) feature->name = manifest->name;
    if (status)
        manifest_release(base, manifest);
    else
        feature->manifest = manifest;
    feature->is_nameless = !feature->name.key;
    if (feature->is_nameless && *leaf && strlen(leaf) <= NAME_LIMIT)
        TRY(name_intern(base, leaf, &feature->name));
    feature->takes_precedence = davit_text_equal(name_text(base, feature->name), leaf);
    return DAVIT_OK;
}

static davit_status add_folder(struct base *base, struct search_dir *dir, const char *folder,
                               const char *leaf) {
    TRY(VEC_RESERVE(base, &dir->features, dir->features.count + 1));
    struct feature_folder *feature = mem_alloc(base, sizeof *feature + strlen(folder) + 1);
    if (!feature) return DAVIT_NO_MEMORY;
    memcpy(feature->folder, folder, strlen(folder) + 1);
    davit_status status = folder_read(base, feature, leaf);
    if (!dir->opened) feature->takes_precedence = true;
    const struct feature_folder *rival = map_get(&dir->by_name, feature->name.key);
    bool wins = !rival || (feature->takes_precedence && !rival->takes_precedence);
    if (!status && wins && feature->name.key)
        status = map_put(base, &dir->by_name, feature->name.key, feature);
    if (status)
        folder_free(base, feature);
    else
        dir->features.items[dir->features.count++] = feature;
    return status;
}

/* Adds the folder if it has a manifest. `leaf` is the folder's name. */
static davit_status try_path(struct base *base, struct search_dir *dir, const char *folder,
                             const char *leaf) {
    char *file = path_join(base, folder, MANIFEST_FILE);
    davit_status status = file ? DAVIT_OK : DAVIT_NO_MEMORY;
    if (file && path_exists(file)) status = add_folder(base, dir, folder, leaf);
    mem_free(base, file);
    return status;
}

static davit_status try_folder(struct base *base, struct search_dir *dir, const char *leaf) {
    char *folder = path_join(base, dir->folder, leaf);
    davit_status status = folder ? try_path(base, dir, folder, path_leaf(folder)) : DAVIT_NO_MEMORY;
    mem_free(base, folder);
    return status;
}

/* The search folder may itself be a feature's. */
static davit_status search_dir_open(struct base *base, struct search_dir *dir) {
    if (dir->opened) return DAVIT_OK;
    char *real = path_real(base, dir->folder);
    davit_status status =
        real ? try_path(base, dir, dir->folder, path_leaf(real)) : DAVIT_NO_MEMORY;
    mem_free(base, real);
    dir->opened = !status;
    return status;
}

davit_status search_dir_scan(struct base *base, struct search_dir *dir) {
    if (dir->scanned) return DAVIT_OK;
    TRY(search_dir_open(base, dir));
    struct listing listing = {0};
    davit_status status = folder_list(base, dir->folder, &listing);
    for (uint32_t i = 0; !status && i < listing.names.count; i++) {
        const char *leaf = listing.names.items[i];
        const struct feature_folder *known = search_dir_get(base, dir, leaf);
        bool is_read = known && strcmp(path_leaf(known->folder), leaf) == 0;
        if (*leaf != '.' && !is_read) status = try_folder(base, dir, leaf);
    }
    listing_free(base, &listing);
    dir->scanned = !status;
    return status;
}

struct reading {
    struct base *base;
    struct search_dir *dir;
};

static davit_status read_for_index(void *user, const char *leaf, davit_name *name) {
    const struct reading *reading = user;
    uint32_t count = reading->dir->features.count;
    TRY(try_folder(reading->base, reading->dir, leaf));
    if (reading->dir->features.count > count) *name = reading->dir->features.items[count]->name;
    return DAVIT_OK;
}

static davit_status try_indexed(struct base *base, struct search_dir *dir, const char *name) {
    if (!dir->index)
        TRY(folder_index_update(base, dir->indexes, dir->folder, dir->is_quick, read_for_index,
                                &(struct reading){base, dir}, &dir->index));
    davit_name feature = name_lookup(base, name);
    const char *leaf = folder_index_find(dir->index, feature);
    const struct feature_folder *known = search_dir_get(base, dir, name);
    if (!leaf || (known && strcmp(path_leaf(known->folder), leaf) == 0)) return DAVIT_OK;
    map_remove(&dir->by_name, feature.key);
    return try_folder(base, dir, leaf);
}

davit_status search_dir_find(struct base *base, struct search_dir *dir, const char *name,
                             struct feature_folder **found) {
    TRY(search_dir_open(base, dir));
    /* Most features are in a folder of their name, which spares reading the others. */
    if (!dir->scanned && !search_dir_get(base, dir, name) && *name != '.' && !strchr(name, '/'))
        TRY(try_folder(base, dir, name));
    *found = search_dir_get(base, dir, name);
    if (*found && (*found)->takes_precedence) return DAVIT_OK;
    TRY(dir->indexes && !dir->scanned ? try_indexed(base, dir, name) : search_dir_scan(base, dir));
    *found = search_dir_get(base, dir, name);
    return DAVIT_OK;
}

void search_dir_free(struct base *base, struct search_dir *dir) {
    VEC_EACH(feature, &dir->features) folder_free(base, *feature);
    VEC_FREE(base, &dir->features);
    map_free(base, &dir->by_name);
}
