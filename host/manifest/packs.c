#include "manifest/packs.h"

#include "base/map.h"
#include "os/file.h"

#include <limits.h>

struct walk {
    struct base *base;
    const char *folder;
    uint32_t limit;
    struct packs *packs;
    struct map seen; /* by identity */
};

/* One that is too long for the system comes out empty, and so leads to nothing. */
static const char *join(char path[PATH_MAX], const char *folder, const char *leaf) {
    if (snprintf(path, PATH_MAX, "%s%s%s", folder, *folder ? "/" : "", leaf) >= PATH_MAX)
        *path = '\0';
    return path;
}

static davit_status take_folder(struct walk *walk, const char *path, bool is_nested) {
    struct packs *packs = walk->packs;
    char whole[PATH_MAX], manifest[PATH_MAX];
    uint64_t identity = folder_identity(join(whole, walk->folder, path));
    if (!identity || map_get(&walk->seen, identity)) return DAVIT_OK;
    TRY(map_put(walk->base, &walk->seen, identity, walk));
    uint64_t stamp = path_stamp(whole); /* first, so that no change goes unnoticed */
    bool is_feature = path_exists(join(manifest, whole, MANIFEST_FILE));
    if (is_feature && !is_nested) return DAVIT_OK;
    if (!is_feature && packs->all.count > walk->limit) {
        packs->is_cut_short = true;
        return DAVIT_OK;
    }
    char *kept = arena_copy_text(walk->base, &packs->features.arena, path);
    if (!kept) return DAVIT_NO_MEMORY;
    return is_feature ? VEC_PUSH(walk->base, &packs->features.names, kept)
                      : VEC_PUSH(walk->base, &packs->all, (struct pack){kept, stamp});
}

static davit_status look_into(struct walk *walk, const char *pack) {
    char path[PATH_MAX];
    struct listing listing = {0};
    davit_status status =
        folder_list_subfolders(walk->base, join(path, walk->folder, pack), &listing);
    for (uint32_t i = 0; !status && i < listing.names.count; i++) {
        const char *leaf = listing.names.items[i];
        if (*leaf != '.') status = take_folder(walk, join(path, pack, leaf), *pack);
    }
    listing_free(walk->base, &listing);
    return status;
}

davit_status packs_search(struct base *base, const char *folder, uint32_t limit,
                          struct packs *packs) {
    struct walk walk = {.base = base, .folder = folder, .limit = limit, .packs = packs};
    davit_status status = take_folder(&walk, "", false);
    for (uint32_t i = 0; !status && i < packs->all.count; i++)
        status = look_into(&walk, packs->all.items[i].path);
    map_free(base, &walk.seen);
    if (status) packs_free(base, packs);
    listing_sort(&packs->features);
    return status;
}

bool pack_is_unchanged(const char *folder, const struct pack *pack) {
    char path[PATH_MAX];
    return pack->stamp && pack->stamp == path_stamp(join(path, folder, pack->path));
}

void packs_free(struct base *base, struct packs *packs) {
    listing_free(base, &packs->features);
    VEC_FREE(base, &packs->all);
    packs->is_cut_short = false;
}
