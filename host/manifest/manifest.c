#include "manifest/manifest.h"

#include "base/names.h"
#include "manifest/version.h"
#include "os/path.h"

#include <string.h>

/* From here on, findings are reported under that name. */
static void read_identity(struct reader *reader, struct manifest *manifest) {
    const struct node *root = &manifest->document->root;
    const struct node *node = read_required(reader, root, "name");
    const char *name = read_name(reader, node, NOT_IN_FEATURE_NAME);
    if (name && davit_text_equal(name, HOST_FEATURE))
        reader_fail(reader, node, DAVIT_INVALID, "the name '%s' is the host's own", name);
    else if (name && reader_check(reader, node, name_intern(reader->base, name, &manifest->name)))
        reader->report->feature = name_text(reader->base, manifest->name);
}

static void read_location(struct reader *reader, struct manifest *manifest) {
    manifest->file = manifest->document->file;
    if (!manifest->file) return;
    size_t length = (size_t)(path_leaf(manifest->file) - manifest->file);
    char *folder = reader_alloc(reader, &manifest->document->arena, length + 1, 1);
    if (folder) manifest->folder = memcpy(folder, manifest->file, length > 1 ? length - 1 : 1);
}

/* A built-in feature may share its manifest with a build that loads it, so the key is idle. */
static void read_library(struct reader *reader, const struct node *node,
                         struct manifest *manifest) {
    struct arena *arena = &manifest->document->arena;
    const char *stem = read_text(reader, node, NULL);
    if (!stem || !manifest->file) return;
    struct node file = *node;
    if (*stem && !path_has_suffix(stem, ".so")) {
        size_t size = strlen(stem) + sizeof ".so";
        char *text = reader_alloc(reader, arena, size, 1);
        if (!text) return;
        (void)snprintf(text, size, "%s.so", stem);
        file.text = text;
    }
    manifest->library = read_path(reader, &file, arena);
    manifest->library_as_written = file.text;
}

static void read_script(struct reader *reader, const struct node *node, struct manifest *manifest) {
    if (node && !manifest->file)
        reader_fail(reader, node, DAVIT_INVALID, "a built-in feature has no folder for a script");
    else if (node && read_path(reader, node, &manifest->document->arena))
        manifest->script = node->text;
}

static void read_actions(struct reader *reader, const struct node *list,
                         struct manifest *manifest) {
    uint32_t count = node_list_count(list);
    manifest->actions =
        reader_alloc(reader, &manifest->document->arena, count, sizeof *manifest->actions);
    for (uint32_t i = 0; manifest->actions && i < count; i++)
        manifest->action_count +=
            read_action(reader, node_list_at(list, i), &manifest->actions[manifest->action_count]);
}

static void read_soak(struct reader *reader, const struct node *soak, struct manifest *manifest) {
    if (!read_object(reader, soak, DAVIT_NAMES("script", "changes"))) return;
    struct arena *arena = &manifest->document->arena;
    manifest->soak_script = read_path(reader, node_get(soak, "script"), arena);
    const struct node *list = node_get(soak, "changes");
    uint32_t count = node_list_count(list);
    manifest->soak_changes = reader_alloc(reader, arena, count, sizeof *manifest->soak_changes);
    for (uint32_t i = 0; manifest->soak_changes && i < count; i++)
        manifest->soak_changes[manifest->soak_change_count++] =
            read_text(reader, node_list_at(list, i), "");
}

static void read_credits(struct reader *reader, const struct node *root,
                         struct manifest *manifest) {
    const struct node *list = node_get(root, "authors");
    uint32_t count = node_list_count(list);
    if (count)
        manifest->authors =
            reader_alloc(reader, &manifest->document->arena, count, sizeof *manifest->authors);
    for (uint32_t i = 0; manifest->authors && i < count; i++)
        manifest->authors[manifest->author_count++] = read_text(reader, node_list_at(list, i), "");
    manifest->license = read_text(reader, node_get(root, "license"), NULL);
    manifest->homepage = read_text(reader, node_get(root, "homepage"), NULL);
    if (read_object(reader, node_get(root, "meta"), NULL)) manifest->meta = node_get(root, "meta");
}

static void read_keys(struct reader *reader, struct manifest *manifest) {
    const struct node *root = &manifest->document->root;
    const char *outer_feature = reader->report->feature;
    read_identity(reader, manifest);
    read_object(reader, root,
                DAVIT_NAMES("name", "version", "description", "library", "roles", "keep_mapped",
                            "requires", "components", "classes", "actions", "soak", "renames",
                            "saveable", "keep_actors", "events", "authors", "license", "homepage",
                            "meta", "settings", "uses", "conflicts", "provides", "script"));
    const char *version = read_version(reader, node_get(root, "version"), version_check);
    manifest->version = version ? version : "0.0.0";
    manifest->description = read_text(reader, node_get(root, "description"), "");
    read_credits(reader, root, manifest);
    read_location(reader, manifest);
    read_library(reader, node_get(root, "library"), manifest);
    read_script(reader, node_get(root, "script"), manifest);
    manifest->roles = read_roles(reader, node_get(root, "roles"));
    manifest->keep_mapped = read_bool(reader, node_get(root, "keep_mapped"), false);
    manifest->is_saveable = read_bool(reader, node_get(root, "saveable"), false);
    manifest->keeps_actors = read_bool(reader, node_get(root, "keep_actors"), false);
    declare_relations(reader, manifest);
    declare_definitions(reader, manifest);
    declare_renames(reader, node_get(root, "renames"), manifest);
    read_actions(reader, node_get(root, "actions"), manifest);
    read_soak(reader, node_get(root, "soak"), manifest);
    reader->report->feature = outer_feature;
}

/* The manifest lives in its document's arena. */
static davit_status manifest_from(struct reader *reader, struct document *document,
                                  struct manifest **result) {
    struct manifest *manifest =
        document ? reader_alloc(reader, &document->arena, 1, sizeof *manifest) : NULL;
    if (manifest) {
        *manifest = (struct manifest){.references = 1, .document = document};
        read_keys(reader, manifest);
    }
    *result = manifest && manifest->name.key && !reader->lacked_memory ? manifest : NULL;
    if (!*result) document_free(reader->base, document);
    return reader_finish(reader);
}

static davit_status keep_if_sound(struct base *base, davit_status status,
                                  struct manifest **manifest) {
    if (!status) return DAVIT_OK;
    manifest_release(base, *manifest);
    *manifest = NULL;
    return status;
}

davit_status manifest_salvage(struct report *report, const char *folder,
                              struct manifest **manifest) {
    *manifest = NULL;
    char *file = path_join(report->base, folder, MANIFEST_FILE);
    if (!file) return report_error(report, DAVIT_NO_MEMORY, NULL);
    struct reader reader;
    struct document *document = reader_open(&reader, report, file);
    mem_free(report->base, file);
    return manifest_from(&reader, document, manifest);
}

davit_status manifest_read(struct report *report, const char *folder, struct manifest **manifest) {
    return keep_if_sound(report->base, manifest_salvage(report, folder, manifest), manifest);
}

davit_status manifest_read_again(struct report *report, const struct manifest *old,
                                 struct manifest **manifest) {
    struct reader reader;
    struct document *document = reader_reopen(&reader, report, old->document);
    TRY(keep_if_sound(report->base, manifest_from(&reader, document, manifest), manifest));
    if (*manifest) (*manifest)->is_nested = old->is_nested;
    return DAVIT_OK;
}

davit_status manifest_parse(struct report *report, const char *text, struct manifest **manifest) {
    struct reader reader;
    struct document *document =
        reader_parse(&reader, report, "built-in manifest", text, text ? strlen(text) : 0);
    return keep_if_sound(report->base, manifest_from(&reader, document, manifest), manifest);
}

void manifest_release(struct base *base, struct manifest *manifest) {
    if (manifest && !--manifest->references) document_free(base, manifest->document);
}

void manifests_release(struct base *base, struct map *map) {
    for (uint32_t i = 0; i < map->capacity; i++) manifest_release(base, map->slots[i].value);
    map_free(base, map);
}
