#include "feature/shelf.h"

#include "base/names.h"
#include "document/path.h"

#include <string.h>

static struct shelved *shelf_get(const struct base *base, const struct shelf *shelf,
                                 const char *name) {
    return map_get(&shelf->by_name, name_lookup(base, name).key);
}

static void shelved_free(struct base *base, struct shelved *feature) {
    manifest_release(base, feature->manifest);
    mem_free(base, feature);
}

/* Faults are not reported here: the feature may never be asked for. */
static davit_status shelved_read(struct base *base, struct shelved *feature, const char *leaf) {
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

static davit_status shelve_folder(struct base *base, struct shelf *shelf, const char *folder) {
    TRY(VEC_RESERVE(base, &shelf->features, shelf->features.count + 1));
    struct shelved *feature = mem_alloc(base, sizeof *feature + strlen(folder) + 1);
    if (!feature) return DAVIT_NO_MEMORY;
    memcpy(feature->folder, folder, strlen(folder) + 1);
    davit_status status = shelved_read(base, feature, path_leaf(folder));
    if (!shelf->opened) feature->takes_precedence = true;
    const struct shelved *rival = map_get(&shelf->by_name, feature->name.key);
    bool wins = !rival || (feature->takes_precedence && !rival->takes_precedence);
    if (!status && wins && feature->name.key)
        status = map_put(base, &shelf->by_name, feature->name.key, feature);
    if (status)
        shelved_free(base, feature);
    else
        shelf->features.items[shelf->features.count++] = feature;
    return status;
}

/* Shelves `leaf`, or with NULL the shelf's own folder, if it has a manifest. */
static davit_status shelve(struct base *base, struct shelf *shelf, const char *leaf) {
    char *folder = leaf ? path_join(base, shelf->folder, leaf) : path_real(base, shelf->folder);
    char *file = folder ? path_join(base, folder, MANIFEST_FILE) : NULL;
    davit_status status = file ? DAVIT_OK : DAVIT_NO_MEMORY;
    if (file && path_exists(file)) status = shelve_folder(base, shelf, folder);
    mem_free(base, file);
    mem_free(base, folder);
    return status;
}

static davit_status shelf_open(struct base *base, struct shelf *shelf) {
    if (!shelf->opened) TRY(shelve(base, shelf, NULL));
    shelf->opened = true;
    return DAVIT_OK;
}

davit_status shelf_scan(struct base *base, struct shelf *shelf) {
    if (shelf->scanned) return DAVIT_OK;
    TRY(shelf_open(base, shelf));
    struct listing listing = {0};
    davit_status status = folder_list(base, shelf->folder, &listing);
    for (uint32_t i = 0; !status && i < listing.names.count; i++) {
        const char *leaf = listing.names.items[i];
        const struct shelved *known = shelf_get(base, shelf, leaf);
        bool is_read = known && strcmp(path_leaf(known->folder), leaf) == 0;
        if (*leaf != '.' && !is_read) status = shelve(base, shelf, leaf);
    }
    listing_free(base, &listing);
    shelf->scanned = !status;
    return status;
}

davit_status shelf_find(struct base *base, struct shelf *shelf, const char *name,
                        struct shelved **found) {
    TRY(shelf_open(base, shelf));
    /* Most features are in a folder of their name, which spares reading the others. */
    if (!shelf->scanned && !shelf_get(base, shelf, name) && *name != '.' && !strchr(name, '/'))
        TRY(shelve(base, shelf, name));
    *found = shelf_get(base, shelf, name);
    if (*found && (*found)->takes_precedence) return DAVIT_OK;
    TRY(shelf_scan(base, shelf));
    *found = shelf_get(base, shelf, name);
    return DAVIT_OK;
}

void shelf_free(struct base *base, struct shelf *shelf) {
    VEC_EACH(feature, &shelf->features) shelved_free(base, *feature);
    VEC_FREE(base, &shelf->features);
    map_free(base, &shelf->by_name);
}
