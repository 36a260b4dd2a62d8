#include "manifest/catalogue.h"

#include "base/text.h"
#include "manifest/packs.h"
#include "manifest/search_dir.h"
#include "os/file.h"

#include <string.h>

struct catalogue {
    struct base *base;
    struct catalogue_desc desc;
    bool salvages, judges_apart;
    struct arena arena;
    VEC(struct search_dir) dirs; /* one for each path, and then one for the packs of each */
    struct map copies;           /* by name: the first of each list */
    bool has_copies;
    VEC(struct manifest *) borrowed; /* from `known`, each with a reference */
};

static davit_status add_dirs(struct catalogue *catalogue, bool is_nested) {
    const struct catalogue_desc *desc = &catalogue->desc;
    for (const char *const *path = desc->paths; path && *path; path++) {
        if (!**path) continue;
        const char *folder = arena_copy_text(catalogue->base, &catalogue->arena, *path);
        if (!folder) return DAVIT_NO_MEMORY;
        struct search_dir dir = {.query = {folder, is_nested, desc->is_quick},
                                 .indexes = desc->indexes,
                                 .cache = desc->cache,
                                 .reads_ahead = desc->reads_ahead};
        TRY(VEC_PUSH(catalogue->base, &catalogue->dirs, dir));
    }
    return DAVIT_OK;
}

davit_status catalogue_open(struct base *base, const struct catalogue_desc *desc,
                            struct catalogue **result) {
    struct catalogue *catalogue = *result = mem_alloc(base, sizeof *catalogue);
    if (!catalogue) return DAVIT_NO_MEMORY;
    *catalogue = (struct catalogue){.base = base, .desc = *desc};
    if (!add_dirs(catalogue, false) && !add_dirs(catalogue, true)) return DAVIT_OK;
    catalogue_close(catalogue);
    *result = NULL;
    return DAVIT_NO_MEMORY;
}

void catalogue_close(struct catalogue *catalogue) {
    if (!catalogue) return;
    struct base *base = catalogue->base;
    VEC_EACH(dir, &catalogue->dirs) search_dir_free(base, dir);
    VEC_EACH(manifest, &catalogue->borrowed) manifest_release(base, *manifest);
    VEC_FREE(base, &catalogue->dirs);
    VEC_FREE(base, &catalogue->borrowed);
    map_free(base, &catalogue->copies);
    arena_free(base, &catalogue->arena);
    mem_free(base, catalogue);
}

void catalogue_salvage(struct catalogue *catalogue) {
    catalogue->salvages = true;
}

bool catalogue_is_salvaging(const struct catalogue *catalogue) {
    return catalogue->salvages;
}

void catalogue_judge_apart(struct catalogue *catalogue, bool judges_apart) {
    catalogue->judges_apart = judges_apart;
}

bool catalogue_judges_apart(const struct catalogue *catalogue) {
    return catalogue->judges_apart;
}

davit_status catalogue_list(struct catalogue *catalogue,
                            void (*visit)(void *user, const char *name), void *user) {
    VEC_EACH(dir, &catalogue->dirs) {
        TRY(search_dir_scan(catalogue->base, dir));
        VEC_EACH(feature, &dir->features) {
            if ((*feature)->name.key) visit(user, name_text(catalogue->base, (*feature)->name));
        }
    }
    return DAVIT_OK;
}

/* Puts it at the front of its list, unless another path has led to the same folder. */
static davit_status add_copy(struct catalogue *catalogue, const struct feature_folder *feature,
                             struct map *seen) {
    struct base *base = catalogue->base;
    uint64_t identity = folder_identity(feature->folder);
    if (!feature->name.key || !identity || map_get(seen, identity)) return DAVIT_OK;
    struct feature_copy *copy = arena_alloc(base, &catalogue->arena, sizeof *copy);
    char *real = copy ? path_real(base, feature->folder) : NULL;
    const char *folder = real ? arena_copy_text(base, &catalogue->arena, real) : NULL;
    mem_free(base, real);
    if (!folder) return DAVIT_NO_MEMORY;
    *copy = (struct feature_copy){feature->name, folder,
                                  feature->manifest ? feature->manifest->version : NULL,
                                  map_get(&catalogue->copies, feature->name.key)};
    TRY(map_put(base, seen, identity, copy));
    return map_put(base, &catalogue->copies, feature->name.key, copy);
}

static davit_status gather_copies(struct catalogue *catalogue, struct map *seen) {
    for (uint32_t i = catalogue->dirs.count; i-- > 0;) {
        struct search_dir *dir = &catalogue->dirs.items[i];
        TRY(search_dir_scan(catalogue->base, dir));
        for (uint32_t j = dir->features.count; j-- > 0;)
            TRY(add_copy(catalogue, dir->features.items[j], seen));
    }
    return DAVIT_OK;
}

davit_status catalogue_copies(struct catalogue *catalogue, const struct map **copies) {
    *copies = &catalogue->copies;
    if (catalogue->has_copies) return DAVIT_OK;
    struct map seen = {0};
    davit_status status = gather_copies(catalogue, &seen);
    map_free(catalogue->base, &seen);
    if (status) map_free(catalogue->base, &catalogue->copies);
    catalogue->has_copies = !status;
    return status;
}

const char *catalogue_refusal(const struct catalogue *catalogue, const struct manifest *manifest) {
    return catalogue->desc.refuse ? catalogue->desc.refuse(catalogue->desc.user, manifest) : NULL;
}

bool catalogue_is_final(const struct catalogue *catalogue, const struct manifest *manifest) {
    return catalogue->desc.is_final && catalogue->desc.is_final(catalogue->desc.user, manifest);
}

bool catalogue_look_harder(struct catalogue *catalogue) {
    if (!catalogue->desc.is_quick) return false;
    catalogue->desc.is_quick = false;
    VEC_EACH(dir, &catalogue->dirs) {
        dir->query.is_quick = false;
        dir->index = NULL;
    }
    return true;
}

static davit_status search_dirs(struct catalogue *catalogue, const char *name, bool with_nested,
                                struct feature_folder **found) {
    *found = NULL;
    VEC_EACH(dir, &catalogue->dirs) {
        if (*found || !*name || (dir->query.is_nested && !with_nested)) break;
        TRY(search_dir_find(catalogue->base, dir, name, found));
    }
    return DAVIT_OK;
}

static struct manifest *find_known(const struct catalogue *catalogue, const char *name) {
    return catalogue->desc.known ? catalogue->desc.known(catalogue->desc.user, name) : NULL;
}

davit_status catalogue_is_installed(struct catalogue *catalogue, const char *name, bool with_nested,
                                    bool *is_installed) {
    const struct manifest *known = find_known(catalogue, name);
    *is_installed =
        known && (with_nested || !known->is_nested) && (!known->file || path_exists(known->file));
    if (*is_installed) return DAVIT_OK;
    struct feature_folder *found;
    TRY(search_dirs(catalogue, name, with_nested, &found));
    *is_installed = found;
    return DAVIT_OK;
}

davit_status catalogue_peek(struct catalogue *catalogue, const char *name, bool with_nested,
                            const struct manifest **manifest) {
    *manifest = find_known(catalogue, name);
    if (*manifest && (with_nested || !(*manifest)->is_nested)) return DAVIT_OK;
    struct feature_folder *found;
    davit_status status = search_dirs(catalogue, name, with_nested, &found);
    *manifest = found ? found->manifest : NULL;
    return status;
}

/* Reads a broken manifest again, now that someone wants to hear what is wrong with it. */
static davit_status read_aloud(struct report *report, bool salvages,
                               struct feature_folder *feature) {
    const char *outer_feature = report->feature;
    report->feature = name_text(report->base, feature->name);
    davit_status status =
        (salvages ? manifest_salvage : manifest_read)(report, feature->folder, &feature->manifest);
    report->feature = outer_feature;
    if (!feature->manifest) return status;
    feature->manifest->is_nested = strchr(feature->leaf, '/');
    if (davit_name_equal(feature->manifest->name, feature->name)) return DAVIT_OK;
    /* It was mended between the two reads, and is another feature's. */
    manifest_release(report->base, feature->manifest);
    feature->manifest = NULL;
    return DAVIT_OK;
}

davit_status catalogue_search(struct catalogue *catalogue, struct report *report, const char *name,
                              struct manifest **manifest) {
    struct base *base = catalogue->base;
    *manifest = NULL;
    struct manifest *known = find_known(catalogue, name);
    if (known) {
        TRY(report_error(report, VEC_PUSH(base, &catalogue->borrowed, known), NULL));
        known->references++;
        *manifest = known;
        return DAVIT_OK;
    }
    struct feature_folder *found;
    TRY(report_error(report, search_dirs(catalogue, name, true, &found), NULL));
    if (found && !found->manifest) TRY(read_aloud(report, catalogue->salvages, found));
    if (found) *manifest = found->manifest;
    return DAVIT_OK;
}

static bool manifest_mentions(struct base *base, const char *folder, const char *name) {
    char quoted[NAME_LIMIT + sizeof "\"\""];
    (void)snprintf(quoted, sizeof quoted, "\"%s\"", name);
    char *file = path_join(base, folder, MANIFEST_FILE);
    char *text = NULL;
    size_t size = 0;
    bool found = file && !file_load(base, file, FILE_LIMIT, &text, &size) && strstr(text, quoted);
    mem_free(base, text);
    mem_free(base, file);
    return found;
}

/* A manifest that is not even JSON, in a folder of another name, may be the one that is wanted. If
 * one has the name in it, this makes its fault the latest error. */
static bool find_suspect(struct catalogue *catalogue, const char *name) {
    VEC_EACH(dir, &catalogue->dirs) {
        VEC_EACH(feature, &dir->features) {
            const char *folder = (*feature)->folder;
            if (!(*feature)->is_nameless || !manifest_mentions(catalogue->base, folder, name))
                continue;
            struct report quiet = {.base = catalogue->base};
            struct manifest *manifest = NULL;
            if (manifest_read(&quiet, folder, &manifest)) return true;
            manifest_release(catalogue->base, manifest);
        }
    }
    return false;
}

static bool declares(const struct manifest *manifest, enum symbol_kind kind, const char *name) {
    static const char *const keys[SYMBOL_KINDS] = {
        [SYMBOL_CLASS] = "classes", [SYMBOL_TYPE] = "components", [SYMBOL_EVENT] = "events"};
    if (!manifest || !keys[kind]) return false;
    const struct node *declared = node_get(&manifest->document->root, keys[kind]);
    for (uint32_t i = 0; node_member_at(declared, i); i++) {
        if (davit_text_equal(declared->items[i].key, name)) return true;
    }
    return false;
}

const char *catalogue_definer(struct catalogue *catalogue, enum symbol_kind kind,
                              const char *name) {
    struct base *base = catalogue->base;
    const char *colon = strchr(name, ':');
    VEC_EACH(dir, &catalogue->dirs) {
        if (search_dir_scan(base, dir)) return NULL;
        if (colon) {
            davit_name feature = name_lookup_part(base, name, (size_t)(colon - name));
            if (map_get(&dir->by_name, feature.key)) return name_text(base, feature);
            continue;
        }
        VEC_EACH(feature, &dir->features) {
            if (declares((*feature)->manifest, kind, name))
                return name_text(base, (*feature)->name);
        }
    }
    return NULL;
}

/* Among the folders that have been scanned. */
static const struct manifest *first_provider(struct catalogue *catalogue, davit_name name) {
    VEC_EACH(dir, &catalogue->dirs) {
        const struct manifest *first = NULL;
        VEC_EACH(feature, &dir->features) {
            const struct manifest *each = (*feature)->manifest;
            if (each && each->name.key != name.key && manifest_version_as(each, name) &&
                (!first || name_compare(catalogue->base, each->name, first->name) < 0))
                first = each;
        }
        if (first) return first;
    }
    return NULL;
}

davit_status catalogue_peek_any(struct catalogue *catalogue, const char *name,
                                const struct manifest **manifest) {
    TRY(catalogue_peek(catalogue, name, true, manifest));
    if (*manifest) return DAVIT_OK;
    VEC_EACH(dir, &catalogue->dirs) TRY(search_dir_scan(catalogue->base, dir));
    *manifest = first_provider(catalogue, name_lookup(catalogue->base, name));
    return DAVIT_OK;
}

const char *catalogue_held_provider(const struct catalogue *catalogue, davit_name name,
                                    uint32_t nth) {
    const struct catalogue_desc *desc = &catalogue->desc;
    return desc->held_provider ? desc->held_provider(desc->user, name, nth) : NULL;
}

static void offer(void *nearest, const char *name) {
    nearest_offer(nearest, name);
}

davit_status catalogue_fail_unknown(struct catalogue *catalogue, const char *name) {
    struct base *base = catalogue->base;
    struct nearest nearest = {.wanted = name};
    TRY(catalogue_list(catalogue, offer, &nearest));
    if (catalogue->desc.offer_known) catalogue->desc.offer_known(catalogue->desc.user, &nearest);
    const char *shown = strlen(name) <= NAME_LIMIT ? name : EXCERPT(name);
    const struct manifest *provider = first_provider(catalogue, name_lookup(base, name));
    if (provider)
        return fail(base, DAVIT_UNKNOWN_NAME,
                    "unknown feature '%s'; '%s' provides it, and stands in where it is required "
                    "once it is listed or activated",
                    shown, name_text(base, provider->name));
    if (find_suspect(catalogue, name))
        return fail_within(base, DAVIT_UNKNOWN_NAME,
                           "unknown feature '%s', unless it is this broken one", shown);
    VEC_EACH(dir, &catalogue->dirs) {
        if (dir->is_cut_short)
            return fail(base, DAVIT_UNKNOWN_NAME,
                        "unknown feature '%s'; the search of %.400s stopped at the limit of %d "
                        "folders that are not features%s",
                        shown, dir->query.folder, PACK_LIMIT, nearest_hint(&nearest));
    }
    return fail(base, DAVIT_UNKNOWN_NAME, "unknown feature '%s'%s", shown,
                nearest.best ? nearest_hint(&nearest) : "; no feature is on the search path");
}

davit_status catalogue_find(struct catalogue *catalogue, struct report *report, const char *name,
                            struct manifest **manifest) {
    TRY(catalogue_search(catalogue, report, name, manifest));
    if (*manifest) return DAVIT_OK;
    return report_error(report, catalogue_fail_unknown(catalogue, name), NULL);
}
