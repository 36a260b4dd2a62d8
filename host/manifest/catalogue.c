#include "manifest/catalogue.h"

#include "base/text.h"
#include "manifest/search_dir.h"
#include "os/path.h"

#include <string.h>

struct catalogue {
    struct base *base;
    struct catalogue_desc desc;
    bool salvages;
    struct arena arena;
    VEC(struct search_dir) dirs;
    VEC(struct manifest *) borrowed; /* from `known`, each with a reference */
};

davit_status catalogue_open(struct base *base, const struct catalogue_desc *desc,
                            struct catalogue **result) {
    struct catalogue *catalogue = *result = mem_alloc(base, sizeof *catalogue);
    if (!catalogue) return DAVIT_NO_MEMORY;
    *catalogue = (struct catalogue){.base = base, .desc = *desc};
    for (const char *const *path = desc->paths; path && *path; path++) {
        if (!**path) continue;
        struct search_dir dir = {.folder = arena_copy_text(base, &catalogue->arena, *path),
                                 .indexes = desc->indexes,
                                 .is_quick = desc->is_quick};
        if (dir.folder && VEC_PUSH(base, &catalogue->dirs, dir) == DAVIT_OK) continue;
        catalogue_close(catalogue);
        *result = NULL;
        return DAVIT_NO_MEMORY;
    }
    return DAVIT_OK;
}

void catalogue_close(struct catalogue *catalogue) {
    if (!catalogue) return;
    struct base *base = catalogue->base;
    VEC_EACH(dir, &catalogue->dirs) search_dir_free(base, dir);
    VEC_EACH(manifest, &catalogue->borrowed) manifest_release(base, *manifest);
    VEC_FREE(base, &catalogue->dirs);
    VEC_FREE(base, &catalogue->borrowed);
    arena_free(base, &catalogue->arena);
    mem_free(base, catalogue);
}

void catalogue_salvage(struct catalogue *catalogue) {
    catalogue->salvages = true;
}

bool catalogue_is_salvaging(const struct catalogue *catalogue) {
    return catalogue->salvages;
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
        dir->is_quick = false;
        dir->index = NULL;
    }
    return true;
}

static davit_status search_dirs(struct catalogue *catalogue, const char *name,
                                struct feature_folder **found) {
    *found = NULL;
    for (uint32_t i = 0; !*found && *name && i < catalogue->dirs.count; i++)
        TRY(search_dir_find(catalogue->base, &catalogue->dirs.items[i], name, found));
    return DAVIT_OK;
}

davit_status catalogue_is_installed(struct catalogue *catalogue, const struct manifest *manifest,
                                    bool *is_installed) {
    *is_installed = !manifest->file || path_exists(manifest->file);
    if (*is_installed) return DAVIT_OK;
    struct feature_folder *moved;
    TRY(search_dirs(catalogue, name_text(catalogue->base, manifest->name), &moved));
    *is_installed = moved;
    return DAVIT_OK;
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
    struct manifest *known =
        catalogue->desc.known ? catalogue->desc.known(catalogue->desc.user, name) : NULL;
    if (known) {
        TRY(report_error(report, VEC_PUSH(base, &catalogue->borrowed, known), NULL));
        known->references++;
        *manifest = known;
        return DAVIT_OK;
    }
    struct feature_folder *found;
    TRY(report_error(report, search_dirs(catalogue, name, &found), NULL));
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

static void offer(void *nearest, const char *name) {
    nearest_offer(nearest, name);
}

davit_status catalogue_fail_unknown(struct catalogue *catalogue, const char *name) {
    struct base *base = catalogue->base;
    struct nearest nearest = {.wanted = name};
    TRY(catalogue_list(catalogue, offer, &nearest));
    if (catalogue->desc.offer_known) catalogue->desc.offer_known(catalogue->desc.user, &nearest);
    const char *shown = strlen(name) <= NAME_LIMIT ? name : EXCERPT(name);
    if (find_suspect(catalogue, name))
        return fail_within(base, DAVIT_UNKNOWN_NAME,
                           "unknown feature '%s', unless it is this broken one", shown);
    return fail(base, DAVIT_UNKNOWN_NAME, "unknown feature '%s'%s", shown,
                nearest.best ? nearest_hint(&nearest) : "; no feature is on the search path");
}

davit_status catalogue_find(struct catalogue *catalogue, struct report *report, const char *name,
                            struct manifest **manifest) {
    TRY(catalogue_search(catalogue, report, name, manifest));
    if (*manifest) return DAVIT_OK;
    return report_error(report, catalogue_fail_unknown(catalogue, name), NULL);
}
