#include "manifest/folder_index.h"

#include "base/names.h"
#include "manifest/manifest.h"
#include "manifest/packs.h"
#include "os/file.h"

#include <limits.h>
#include <string.h>

enum { QUICK_CHECKS = 64, CHECKS_A_STEP = 8 };

struct indexed {
    const char *leaf;
    uint64_t stamp;  /* of its manifest */
    davit_name name; /* of its feature, or zero */
    bool is_regular; /* the folder has that name */
};

struct folder_index {
    bool is_nested;
    uint64_t stamp;              /* of a plain one */
    struct packs found;          /* a plain one has only `features`, which is all its entries */
    VEC(struct indexed) folders; /* as listed */
    uint32_t next, next_pack;    /* for a quick update to look at */

    bool is_derived; /* these two are up to date with `folders` */
    struct map by_name;
    VEC(struct indexed *) irregular;
    char folder[];
};

struct update {
    struct base *base;
    struct folder_index *index;
    folder_reader read;
    void *user;
};

static davit_status check(const struct update *update, struct indexed *folder) {
    char file[PATH_MAX];
    (void)snprintf(file, sizeof file, "%s/%s/" MANIFEST_FILE, update->index->folder, folder->leaf);
    uint64_t stamp = path_stamp(file);
    if (stamp && stamp == folder->stamp) return DAVIT_OK;
    davit_name name = {0};
    TRY(update->read(update->user, folder->leaf, &name));
    if (name.key != folder->name.key) update->index->is_derived = false;
    bool is_regular = davit_text_equal(name_text(update->base, name), path_leaf(folder->leaf));
    *folder = (struct indexed){folder->leaf, stamp, name, is_regular};
    return DAVIT_OK;
}

/* Keeps what it knows of the folders that are still there. Both lists are in strcmp()'s order. */
static davit_status list_again(struct base *base, struct folder_index *index) {
    struct folder_index next = {0};
    TRY(index->is_nested ? packs_search(base, index->folder, PACK_LIMIT, &next.found)
                         : folder_list(base, index->folder, &next.found.features));
    if (VEC_RESERVE(base, &next.folders, next.found.features.names.count)) {
        packs_free(base, &next.found);
        return DAVIT_NO_MEMORY;
    }
    uint32_t at = 0;
    VEC_EACH(leaf, &next.found.features.names) {
        if (**leaf == '.') continue;
        const struct indexed *old = index->folders.items;
        while (at < index->folders.count && strcmp(old[at].leaf, *leaf) < 0) at++;
        bool is_known = at < index->folders.count && strcmp(old[at].leaf, *leaf) == 0;
        struct indexed folder = is_known ? old[at] : (struct indexed){0};
        folder.leaf = *leaf;
        next.folders.items[next.folders.count++] = folder;
    }
    packs_free(base, &index->found);
    VEC_FREE(base, &index->folders);
    index->found = next.found;
    index->folders = next.folders;
    index->is_derived = false;
    return DAVIT_OK;
}

static davit_status derive(struct base *base, struct folder_index *index) {
    map_free(base, &index->by_name);
    index->irregular.count = 0;
    VEC_EACH(folder, &index->folders) {
        if (!folder->is_regular && !index->is_nested)
            TRY(VEC_PUSH(base, &index->irregular, folder));
        const struct indexed *rival = map_get(&index->by_name, folder->name.key);
        if (folder->name.key && (!rival || (folder->is_regular && !rival->is_regular)))
            TRY(map_put(base, &index->by_name, folder->name.key, folder));
    }
    index->is_derived = true;
    return DAVIT_OK;
}

static davit_status open_index(struct base *base, struct folder_indexes *indexes,
                               const struct folder_query *query, struct folder_index **result) {
    const char *folder = query->folder;
    VEC_EACH(index, &indexes->all) {
        *result = *index;
        if ((*index)->is_nested == query->is_nested && strcmp((*index)->folder, folder) == 0)
            return DAVIT_OK;
    }
    TRY(VEC_RESERVE(base, &indexes->all, indexes->all.count + 1));
    *result = mem_alloc(base, sizeof **result + strlen(folder) + 1);
    if (!*result) return DAVIT_NO_MEMORY;
    memcpy((*result)->folder, folder, strlen(folder) + 1);
    (*result)->is_nested = query->is_nested;
    indexes->all.items[indexes->all.count++] = *result;
    return DAVIT_OK;
}

/* Looks at some of them, in turn. */
static bool packs_are_unchanged(struct folder_index *index) {
    uint32_t count = index->found.all.count;
    for (uint32_t i = 0; i < count && i < QUICK_CHECKS; i++) {
        index->next_pack %= count;
        if (!pack_is_unchanged(index->folder, &index->found.all.items[index->next_pack]))
            return false;
        index->next_pack++;
    }
    return count;
}

static davit_status update_listing(struct base *base, struct folder_index *index, bool is_quick) {
    if (index->is_nested)
        return is_quick && packs_are_unchanged(index) ? DAVIT_OK : list_again(base, index);
    uint64_t stamp = path_stamp(index->folder);
    if (!stamp || stamp != index->stamp) TRY(list_again(base, index));
    index->stamp = stamp;
    return DAVIT_OK;
}

/* The first step has listed them. */
static davit_status check_some(const struct update *update, uint32_t step) {
    struct folder_index *index = update->index;
    uint32_t end = step * CHECKS_A_STEP;
    for (uint32_t i = step ? end - CHECKS_A_STEP : 0; i < end && i < index->folders.count; i++)
        TRY(check(update, &index->folders.items[i]));
    return end < index->folders.count ? DAVIT_BUSY : DAVIT_OK;
}

davit_status folder_index_update(struct base *base, struct folder_indexes *indexes,
                                 const struct folder_query *query, folder_reader read, void *user,
                                 uint32_t *steps, struct folder_index **result) {
    struct folder_index *index;
    TRY(open_index(base, indexes, query, &index));
    const struct update update = {base, index, read, user};
    if (!steps || !*steps) TRY(update_listing(base, index, query->is_quick));

    uint32_t count = index->folders.count;
    if (query->is_quick && index->is_derived && count > QUICK_CHECKS) {
        VEC_EACH(irregular, &index->irregular) TRY(check(&update, *irregular));
        for (int i = 0; i < QUICK_CHECKS; i++)
            TRY(check(&update, &index->folders.items[index->next++ % count]));
    } else if (steps) {
        TRY(check_some(&update, (*steps)++));
    } else {
        VEC_EACH(each, &index->folders) TRY(check(&update, each));
    }
    if (!index->is_derived) TRY(derive(base, index));
    *result = index;
    return DAVIT_OK;
}

const char *folder_index_find(const struct folder_index *index, davit_name feature) {
    const struct indexed *found = index->is_derived ? map_get(&index->by_name, feature.key) : NULL;
    return found ? found->leaf : NULL;
}

bool folder_index_lacks(const struct folder_index *index, davit_name feature) {
    return index->is_derived && index->folders.count && !map_get(&index->by_name, feature.key);
}

void folder_indexes_free(struct base *base, struct folder_indexes *indexes) {
    VEC_EACH(index, &indexes->all) {
        packs_free(base, &(*index)->found);
        VEC_FREE(base, &(*index)->folders);
        map_free(base, &(*index)->by_name);
        VEC_FREE(base, &(*index)->irregular);
        mem_free(base, *index);
    }
    VEC_FREE(base, &indexes->all);
}
