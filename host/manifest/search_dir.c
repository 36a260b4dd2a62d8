#include "manifest/search_dir.h"

#include "base/names.h"
#include "manifest/packs.h"
#include "os/file.h"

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
static davit_status read_quietly(struct base *base, const struct search_dir *dir,
                                 const char *folder, const char *file, struct manifest **manifest) {
    struct report quiet = {.base = base};
    uint64_t stamp = dir->reads_ahead ? path_stamp(file) : 0;
    davit_status status = manifest_salvage(&quiet, folder, manifest);
    if (status || !*manifest) return status;
    (*manifest)->is_nested = dir->query.is_nested;
    return manifest_cache_add(base, dir->cache, file, stamp, *manifest);
}

/* Takes over the manifest, which may be NULL. */
static davit_status folder_fill(struct base *base, struct feature_folder *feature, const char *leaf,
                                struct manifest *manifest, bool is_sound) {
    if (manifest) feature->name = manifest->name;
    if (is_sound)
        feature->manifest = manifest;
    else
        manifest_release(base, manifest);
    feature->is_nameless = !feature->name.key;
    if (feature->is_nameless && *leaf && strlen(leaf) <= NAME_LIMIT)
        TRY(name_intern(base, leaf, &feature->name));
    feature->takes_precedence = davit_text_equal(name_text(base, feature->name), leaf);
    return DAVIT_OK;
}

static bool is_listed_before(const void *a, const void *b, const void *context) {
    (void)context;
    return strcmp(((const struct feature_folder *)a)->leaf,
                  ((const struct feature_folder *)b)->leaf) < 0;
}

/* Of two that are directly in the folder and take precedence, the one that was read first stays,
 * since a search may have stopped at it. */
static bool outranks(const struct search_dir *dir, const struct feature_folder *feature,
                     const struct feature_folder *rival) {
    if (feature->takes_precedence != rival->takes_precedence) return feature->takes_precedence;
    return (dir->query.is_nested || !feature->takes_precedence) &&
           is_listed_before(feature, rival, NULL);
}

/* `leaf` is the end of `folder`, unless that is the search folder: then it is its name. */
static davit_status add_folder(struct base *base, struct search_dir *dir, const char *folder,
                               const char *leaf, struct manifest *manifest, bool is_sound) {
    size_t length = strlen(folder);
    struct feature_folder *feature = VEC_RESERVE(base, &dir->features, dir->features.count + 1)
                                         ? NULL
                                         : mem_alloc(base, sizeof *feature + length + 1);
    if (!feature) {
        manifest_release(base, manifest);
        return DAVIT_NO_MEMORY;
    }
    memcpy(feature->folder, folder, length + 1);
    feature->leaf = feature->folder + length - (dir->opened ? strlen(leaf) : 0);
    davit_status status = folder_fill(base, feature, path_leaf(leaf), manifest, is_sound);
    if (!dir->opened) feature->takes_precedence = true;
    const struct feature_folder *rival = map_get(&dir->by_name, feature->name.key);
    bool wins = !rival || outranks(dir, feature, rival);
    if (!status && wins && feature->name.key)
        status = map_put(base, &dir->by_name, feature->name.key, feature);
    if (status)
        folder_free(base, feature);
    else
        dir->features.items[dir->features.count++] = feature;
    return status;
}

/* Adds the folder if it has a manifest. */
static davit_status try_path(struct base *base, struct search_dir *dir, const char *folder,
                             const char *leaf) {
    char *file = path_join(base, folder, MANIFEST_FILE);
    if (!file) return DAVIT_NO_MEMORY;
    struct manifest *manifest = manifest_cache_find(dir->cache, file, dir->query.is_nested);
    bool is_there = manifest || path_exists(file);
    davit_status status =
        is_there && !manifest ? read_quietly(base, dir, folder, file, &manifest) : DAVIT_OK;
    mem_free(base, file);
    if (status != DAVIT_NO_MEMORY)
        return is_there ? add_folder(base, dir, folder, leaf, manifest, !status) : DAVIT_OK;
    manifest_release(base, manifest);
    return status;
}

static davit_status try_folder(struct base *base, struct search_dir *dir, const char *leaf) {
    char *folder = path_join(base, dir->query.folder, leaf);
    davit_status status = folder ? try_path(base, dir, folder, leaf) : DAVIT_NO_MEMORY;
    mem_free(base, folder);
    return status;
}

/* The search folder may itself be a feature's. */
static davit_status search_dir_open(struct base *base, struct search_dir *dir) {
    if (dir->query.is_nested) dir->opened = true;
    if (dir->opened) return DAVIT_OK;
    char *real = path_real(base, dir->query.folder);
    davit_status status =
        real ? try_path(base, dir, dir->query.folder, path_leaf(real)) : DAVIT_NO_MEMORY;
    mem_free(base, real);
    dir->opened = !status;
    return status;
}

davit_status search_dir_scan(struct base *base, struct search_dir *dir) {
    if (dir->scanned) return DAVIT_OK;
    TRY(search_dir_open(base, dir));
    struct packs found = {0};
    davit_status status = dir->query.is_nested
                              ? packs_search(base, dir->query.folder, PACK_LIMIT, &found)
                              : folder_list(base, dir->query.folder, &found.features);
    for (uint32_t i = 0; !status && i < found.features.names.count; i++) {
        const char *leaf = found.features.names.items[i];
        const struct feature_folder *known = search_dir_get(base, dir, path_leaf(leaf));
        bool is_read = known && strcmp(known->leaf, leaf) == 0;
        if (*leaf != '.' && !is_read) status = try_folder(base, dir, leaf);
    }
    dir->is_cut_short = found.is_cut_short;
    packs_free(base, &found);
    sort_pointers((void *)dir->features.items, dir->features.count, is_listed_before, NULL);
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
        TRY(folder_index_update(base, dir->indexes, &dir->query, read_for_index,
                                &(struct reading){base, dir},
                                dir->reads_ahead ? &dir->index_steps : NULL, &dir->index));
    davit_name feature = name_lookup(base, name);
    const char *leaf = folder_index_find(dir->index, feature);
    const struct feature_folder *known = search_dir_get(base, dir, name);
    if (!leaf || (known && strcmp(known->leaf, leaf) == 0)) return DAVIT_OK;
    map_remove(&dir->by_name, feature.key);
    return try_folder(base, dir, leaf);
}

/* Most features are in a folder of their name, which spares reading the others. */
static bool is_worth_trying(const struct base *base, const struct search_dir *dir,
                            const char *name) {
    if (dir->scanned || search_dir_get(base, dir, name) || *name == '.' || strchr(name, '/'))
        return false;
    return !dir->index || dir->query.is_quick ||
           !folder_index_lacks(dir->index, name_lookup(base, name));
}

davit_status search_dir_find(struct base *base, struct search_dir *dir, const char *name,
                             struct feature_folder **found) {
    TRY(search_dir_open(base, dir));
    if (!dir->query.is_nested) {
        if (is_worth_trying(base, dir, name)) TRY(try_folder(base, dir, name));
        *found = search_dir_get(base, dir, name);
        if (*found && (*found)->takes_precedence) return DAVIT_OK;
    }
    TRY(dir->indexes && !dir->scanned ? try_indexed(base, dir, name) : search_dir_scan(base, dir));
    *found = search_dir_get(base, dir, name);
    return DAVIT_OK;
}

void search_dir_free(struct base *base, struct search_dir *dir) {
    VEC_EACH(feature, &dir->features) folder_free(base, *feature);
    VEC_FREE(base, &dir->features);
    map_free(base, &dir->by_name);
}
