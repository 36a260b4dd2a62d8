#include "experience/experience.h"

#include "base/hash.h"
#include "base/names.h"
#include "base/text.h"
#include "manifest/clauses.h"
#include "os/file.h"
#include "os/path.h"
#include "json/components.h"

#include <limits.h>
#include <string.h>

#define SET_KEYS "name", "description", "features", "actions"
#define EXPERIENCE_ONLY_KEYS "action_sets", "default_pawn", "allow_conflicts", "settings"

/* One file: the experience's own, or an action set. */
struct part {
    struct reader reader;
    struct document *document;
    davit_name name;
    const char *description;
    const char *set; /* its real path, if it is an action set that was listed */
};

static bool part_open(struct part *part, struct report *report, const char *path,
                      struct experience *experience) {
    part->document = reader_open(&part->reader, report, path);
    if (!part->document) return false;
    if (reader_check(&part->reader, NULL,
                     VEC_PUSH(report->base, &experience->documents, part->document)))
        return true;
    document_free(report->base, part->document);
    return false;
}

bool experience_only_has(const char *key) {
    static const char *const keys[] = {EXPERIENCE_ONLY_KEYS};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (davit_text_equal(key, keys[i])) return true;
    }
    return false;
}

/* These keys would be unknown, but whoever wrote one deserves to hear what to do instead. */
static void read_keys(struct reader *reader, const struct node *root, bool is_set) {
    static const char *const keys[] = {SET_KEYS, EXPERIENCE_ONLY_KEYS, NULL};
    static const char *const set_keys[] = {SET_KEYS, NULL};
    const char *const *known = is_set ? set_keys : keys;
    for (uint32_t i = 0; i < root->count && !reader_is_spent(reader); i++) {
        const struct node *member = &root->items[i];
        const char *advice = NULL;
        if (davit_text_equal(member->key, "extends"))
            advice = "experiences compose and never inherit; put what they share in an action set, "
                     "and list it under \"action_sets\"";
        if (is_set && experience_only_has(member->key))
            advice = "only an experience has it, and this file is an action set";
        if (!advice) {
            read_key(reader, member, known);
            continue;
        }
        error_set(reader->base, "unknown key '%s': %s", member->key, advice);
        reader_check_key(reader, member, DAVIT_UNKNOWN_KEY);
    }
}

static void read_own_name(struct part *part) {
    struct reader *reader = &part->reader;
    const struct node *node = node_get(&part->document->root, "name");
    char stem[NAME_LIMIT + 2];
    const char *leaf = path_leaf(part->document->file);
    size_t length = strlen(leaf);
    if (length > strlen(".json") && path_has_suffix(leaf, ".json")) length -= strlen(".json");
    (void)snprintf(stem, sizeof stem, "%.*s", (int)length, leaf);
    const char *name = node ? read_name(reader, node, "") : stem;
    if (!node && length > NAME_LIMIT)
        reader_fail(reader, NULL, DAVIT_LIMIT,
                    "the file's name is over the limit of %d bytes for a name; add a \"name\"",
                    NAME_LIMIT);
    else if (name)
        reader_check(reader, node, name_intern(reader->base, name, &part->name));
}

static void read_head(struct part *part, bool is_set, struct experience *experience) {
    struct reader *reader = &part->reader;
    const struct node *root = &part->document->root;
    read_keys(reader, root, is_set);
    read_own_name(part);
    part->description = read_text(reader, node_get(root, "description"), "");
    const struct node *list = node_get(root, "features");
    for (uint32_t i = 0; i < node_list_count(list); i++) {
        struct requirement feature;
        if (read_requirement(reader, node_list_at(list, i), &part->document->arena, &feature))
            reader_check(reader, NULL, VEC_PUSH(reader->base, &experience->features, feature));
    }
}

static void read_actions(struct part *part, struct experience *experience) {
    struct reader *reader = &part->reader;
    const struct node *list = node_get(&part->document->root, "actions");
    for (uint32_t i = 0; i < node_list_count(list); i++) {
        struct listed_action action = {.lister = part->name, .set = part->set};
        if (read_action(reader, node_list_at(list, i), &action.source))
            reader_check(reader, NULL, VEC_PUSH(reader->base, &experience->actions, action));
    }
}

static void read_settings(struct reader *reader, const struct node *object,
                          struct experience *experience) {
    struct base *base = reader->base;
    if (!read_object(reader, object, NULL)) return;
    for (uint32_t i = 0; i < object->count && !reader_is_spent(reader); i++) {
        struct listed_setting listed = {.node = &object->items[i]};
        const struct node *node = listed.node;
        if (!read_key_name(reader, node, "") || node->type == NODE_NULL) continue;
        if (!node->text)
            reader_fail(reader, node, DAVIT_WRONG_TYPE, "expected a number, a bool or text, not %s",
                        node_describe(node));
        else if (reader_check(reader, node, name_intern(base, node->key, &listed.name)) &&
                 reader_check(reader, node, VEC_PUSH(base, &experience->settings, listed)))
            reader_check(
                reader, node,
                map_put(base, &experience->settings_by_name, listed.name.key, (void *)node));
    }
}

/* Keeps a path from mem_alloc() for as long as the experience. */
static char *keep_path(struct part *own, char *path) {
    struct base *base = own->reader.base;
    char *kept = path ? arena_copy_text(base, &own->document->arena, path) : NULL;
    mem_free(base, path);
    if (!kept) reader_check(&own->reader, NULL, DAVIT_NO_MEMORY);
    return kept;
}

static void read_set(struct part *own, const struct node *node, struct map *seen,
                     struct experience *experience) {
    struct reader *reader = &own->reader;
    const char *path = read_path(reader, node, &own->document->arena);
    if (!path || !reader_check(reader, node, file_check_exists(reader->base, "action set", path)))
        return;
    char *real = keep_path(own, path_real(reader->base, path));
    if (!real) return;
    uint64_t key = hash_bytes(1, real, strlen(real)) | 1;
    const char *earlier = map_get(seen, key);
    if (earlier && strcmp(earlier, real) == 0) return;
    if (!reader_check(reader, node, map_put(reader->base, seen, key, real))) return;

    struct part set = {.set = real};
    if (part_open(&set, reader->report, real, experience)) {
        read_head(&set, true, experience);
        read_actions(&set, experience);
    }
    reader_absorb(reader, reader_finish(&set.reader));
}

static void read_location(struct part *own, struct experience *experience) {
    struct base *base = own->reader.base;
    experience->path = own->document->file;
    const char *route = own->document->route;
    const char *folder = keep_path(own, path_folder(base, route));
    if (!folder) return;
    /* Where the route has a link in it, only the system knows what is above. */
    const char *above = keep_path(own, route == experience->path ? path_folder(base, folder)
                                                                 : path_join(base, folder, ".."));
    if (!above) return;
    experience->plugins = keep_path(own, path_join(base, above, "plugins"));
    const char *manifest = keep_path(own, path_join(base, folder, MANIFEST_FILE));
    if (manifest && path_exists(manifest)) experience->home = folder;
}

static void read_whole(struct part *own, bool is_set, struct experience *experience) {
    struct reader *reader = &own->reader;
    const struct node *root = &own->document->root;
    read_head(own, is_set, experience);
    read_location(own, experience);
    experience->name = own->name;
    experience->description = own->description;
    if (!is_set) {
        experience->default_pawn_node = node_get(root, "default_pawn");
        experience->default_pawn = read_text(reader, experience->default_pawn_node, NULL);
        waivers_read(reader, node_get(root, "allow_conflicts"), &experience->waivers);
        read_settings(reader, node_get(root, "settings"), experience);
        const struct node *sets = node_get(root, "action_sets");
        struct map seen = {0};
        for (uint32_t i = 0; i < node_list_count(sets) && !reader_is_spent(reader); i++)
            read_set(own, node_list_at(sets, i), &seen, experience);
        map_free(reader->base, &seen);
    }
    read_actions(own, experience);
}

davit_status experience_salvage(struct report *report, const char *path, bool is_set,
                                struct experience **result) {
    *result = NULL;
    struct experience *experience = mem_alloc(report->base, sizeof *experience);
    if (!experience) return report_error(report, DAVIT_NO_MEMORY, NULL);
    struct part own = {0};
    if (part_open(&own, report, path, experience)) read_whole(&own, is_set, experience);
    if (experience->name.key && !own.reader.lacked_memory)
        *result = experience;
    else
        experience_free(report->base, experience);
    return reader_finish(&own.reader);
}

davit_status experience_read(struct report *report, const char *path,
                             struct experience **experience) {
    davit_status status = experience_salvage(report, path, false, experience);
    if (!status) return DAVIT_OK;
    experience_free(report->base, *experience);
    *experience = NULL;
    return status;
}

davit_status experience_find_pawn(struct report *report, const struct experience *experience,
                                  struct registry *registry, const struct viewer *viewer,
                                  davit_class *pawn) {
    struct reader reader;
    reader_init(&reader, report, experience->documents.items[0]);
    struct lookup lookup = {.reader = &reader, .registry = registry, .viewer = viewer};
    const struct definition *class =
        read_definition(&lookup, experience->default_pawn_node, SYMBOL_CLASS);
    *pawn = (davit_class){class ? class->symbol->id : 0};
    return reader_finish(&reader);
}

const struct node *experience_setting(const struct experience *experience, davit_name name) {
    return experience ? map_get(&experience->settings_by_name, name.key) : NULL;
}

davit_status experience_check_setting(struct report *report, const struct experience *experience,
                                      const struct node *node, const struct setting_type *type) {
    struct reader reader;
    davit_value written = davit_value_text(NULL, node->text);
    reader_init(&reader, report, experience->documents.items[0]);
    if (!setting_kind_is_text(type->kind) || read_text(&reader, node, NULL))
        reader_check(&reader, node,
                     setting_type_fit(report->base, type, &written, &(davit_value){0}));
    return reader_finish(&reader);
}

void experience_free(struct base *base, struct experience *experience) {
    if (!experience) return;
    VEC_EACH(document, &experience->documents) document_free(base, *document);
    VEC_FREE(base, &experience->documents);
    VEC_FREE(base, &experience->features);
    VEC_FREE(base, &experience->actions);
    VEC_FREE(base, &experience->waivers);
    VEC_FREE(base, &experience->settings);
    map_free(base, &experience->settings_by_name);
    mem_free(base, experience);
}

const char *experience_path_now(const struct experience *experience) {
    return experience ? document_path_now(experience->documents.items[0]) : NULL;
}

struct search {
    struct base *base;
    const char *wanted;
    VEC(const char *) folders;
    char *found;
    struct nearest nearest;
    struct arena arena; /* for the names that were offered */
};

static davit_status try_path(struct search *search, const char *folder, const char *suffix,
                             bool may_be_folder) {
    char written[PATH_MAX];
    if (search->found || snprintf(written, sizeof written, "%s%s%s%s", folder, *folder ? "/" : "",
                                  search->wanted, suffix) >= (int)sizeof written)
        return DAVIT_OK;
    char *path = path_exists(written) ? path_anchor(search->base, written)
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
        search->found = mem_copy_text(search->base, document->route);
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
    for (uint32_t i = 0; *wanted != '/' && i < search->folders.count; i++)
        TRY(try_path(search, search->folders.items[i], has_suffix ? "" : ".json", false));
    if (!has_suffix) TRY(try_path(search, "", "", false));
    if (!has_suffix) TRY(try_path(search, "", ".json", false));
    if (!search->found && has_folder) TRY(file_check_exists(search->base, "experience", wanted));
    for (uint32_t i = 0; !search->found && i < search->folders.count; i++)
        TRY(scan_folder(search, search->folders.items[i]));
    if (search->found) return DAVIT_OK;
    return fail(search->base, DAVIT_UNKNOWN_NAME, "unknown experience '%s'%s",
                strlen(wanted) <= NAME_LIMIT ? wanted : EXCERPT(wanted),
                nearest_hint(&search->nearest));
}

davit_status experience_locate(struct base *base, const char *wanted, const char *running,
                               const char *const *folders, char **path) {
    *path = NULL;
    if (!wanted || !*wanted)
        return fail(base, DAVIT_INVALID, "an experience's name cannot be empty");
    struct search search = {.base = base, .wanted = wanted, .nearest.wanted = wanted};
    char *beside = running ? path_folder(base, running) : NULL;
    if (running && !beside) return DAVIT_NO_MEMORY;
    davit_status status = beside ? VEC_PUSH(base, &search.folders, beside) : DAVIT_OK;
    for (; !status && *folders; folders++) status = VEC_PUSH(base, &search.folders, *folders);
    if (!status) status = locate(&search);
    VEC_FREE(base, &search.folders);
    mem_free(base, beside);
    arena_free(base, &search.arena);
    *path = search.found;
    return status;
}

davit_status experience_open(struct report *report, const char *wanted, const char *running,
                             const char *const *folders, struct experience **experience) {
    char *path;
    *experience = NULL;
    TRY(report_error(report, experience_locate(report->base, wanted, running, folders, &path),
                     NULL));
    davit_status status = experience_read(report, path, experience);
    mem_free(report->base, path);
    return status;
}
