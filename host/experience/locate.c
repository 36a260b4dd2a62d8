/* experience_locate(): from what someone typed to a file. */
#include "experience/experience.h"

#include "base/names.h"
#include "document/encoding.h"
#include "document/path.h"

#include <limits.h>
#include <string.h>

enum { FOLDER_LIMIT = 3 };

struct search {
    struct base *base;
    const char *wanted;
    char *folders[FOLDER_LIMIT];
    uint32_t folder_count;
    char *found;
    struct nearest nearest;
    struct arena arena; /* for the names that were offered */
};

static davit_status add_folder(struct search *search, char *folder) {
    if (!folder) return DAVIT_NO_MEMORY;
    search->folders[search->folder_count++] = folder;
    return DAVIT_OK;
}

static davit_status try_path(struct search *search, const char *folder, const char *suffix,
                             bool may_be_folder) {
    char written[PATH_MAX];
    if (search->found || snprintf(written, sizeof written, "%s%s%s%s", folder, *folder ? "/" : "",
                                  search->wanted, suffix) >= (int)sizeof written)
        return DAVIT_OK;
    char *path = path_exists(written) ? path_absolute(search->base, written)
                                      : path_resolve(search->base, NULL, written);
    if (!path) return DAVIT_NO_MEMORY;
    if (path_exists(path) && (may_be_folder || !path_is_folder(path)))
        search->found = path;
    else
        mem_free(search->base, path);
    return DAVIT_OK;
}

static davit_status offer_stem(struct search *search, const char *leaf) {
    char *stem = arena_copy_text(search->base, &search->arena, leaf);
    if (!stem) return DAVIT_NO_MEMORY;
    stem[strlen(stem) - strlen(".json")] = '\0';
    nearest_offer(&search->nearest, stem);
    return DAVIT_OK;
}

/* An experience may call itself something other than its file. */
static davit_status try_declared_name(struct search *search, const char *folder, const char *leaf) {
    char *path = path_join(search->base, folder, leaf);
    if (!path) return DAVIT_NO_MEMORY;
    struct report quiet = {.base = search->base};
    struct reader reader;
    struct document *document = reader_open(&reader, &quiet, path);
    mem_free(search->base, path);
    davit_status status = reader_finish(&reader) == DAVIT_NO_MEMORY ? DAVIT_NO_MEMORY : DAVIT_OK;
    const struct node *name = document ? node_get(&document->root, "name") : NULL;
    if (!status && name && name->text && davit_text_equal(name->text, search->wanted)) {
        search->found = mem_copy_text(search->base, document->file);
        if (!search->found) status = DAVIT_NO_MEMORY;
    }
    document_free(search->base, document);
    return status;
}

static davit_status scan_folder(struct search *search, const char *folder) {
    struct listing listing = {0};
    davit_status status = folder_list(search->base, folder, &listing);
    for (uint32_t i = 0; !status && !search->found && i < listing.names.count; i++) {
        const char *leaf = listing.names.items[i];
        if (*leaf == '.' || !path_has_suffix(leaf, ".json") || strcmp(leaf, MANIFEST_FILE) == 0)
            continue;
        status = offer_stem(search, leaf);
        if (!status) status = try_declared_name(search, folder, leaf);
    }
    listing_free(search->base, &listing);
    return status;
}

static davit_status locate(struct search *search) {
    const char *wanted = search->wanted;
    bool has_suffix = path_has_suffix(wanted, ".json");
    bool has_folder = strpbrk(wanted, "/\\") != NULL;
    if (has_suffix || has_folder) TRY(try_path(search, "", "", true));
    for (uint32_t i = 0; *wanted != '/' && i < search->folder_count; i++)
        TRY(try_path(search, search->folders[i], has_suffix ? "" : ".json", false));
    if (!has_suffix) TRY(try_path(search, "", "", false));
    if (!has_suffix) TRY(try_path(search, "", ".json", false));
    if (!search->found && has_folder) TRY(file_check_exists(search->base, "experience", wanted));
    for (uint32_t i = 0; !search->found && i < search->folder_count; i++)
        TRY(scan_folder(search, search->folders[i]));
    if (search->found) return DAVIT_OK;
    return fail(search->base, DAVIT_UNKNOWN_NAME, "unknown experience '%s'%s",
                strlen(wanted) <= NAME_LIMIT ? wanted : EXCERPT(wanted),
                nearest_hint(&search->nearest));
}

davit_status experience_locate(struct base *base, const char *wanted, const char *running,
                               const char *stock, char **path) {
    *path = NULL;
    if (!wanted || !*wanted)
        return fail(base, DAVIT_INVALID, "an experience's name cannot be empty");
    struct search search = {.base = base, .wanted = wanted, .nearest.wanted = wanted};
    davit_status status = running ? add_folder(&search, path_folder(base, running)) : DAVIT_OK;
    if (!status) status = add_folder(&search, mem_copy_text(base, "experiences"));
    if (!status && stock) status = add_folder(&search, path_join(base, stock, "experiences"));
    if (!status) status = locate(&search);
    for (uint32_t i = 0; i < search.folder_count; i++) mem_free(base, search.folders[i]);
    arena_free(base, &search.arena);
    *path = search.found;
    return status;
}
