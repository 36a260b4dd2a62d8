/* What a manifest says of other features: "requires", "uses", "conflicts" and "provides". */
#include "base/names.h"
#include "manifest/manifest.h"
#include "manifest/version.h"

static void *make_room(struct reader *reader, struct manifest *manifest, const struct node *list,
                       size_t size) {
    return reader_alloc(reader, &manifest->document->arena, node_list_count(list), size);
}

static uint32_t read_requirements(struct reader *reader, const struct node *list,
                                  struct manifest *manifest, struct requirement **items) {
    uint32_t count = 0;
    *items = make_room(reader, manifest, list, sizeof **items);
    for (uint32_t i = 0; *items && i < node_list_count(list); i++)
        count += read_requirement(reader, node_list_at(list, i), &manifest->document->arena,
                                  &(*items)[count]);
    return count;
}

static void read_conflicts(struct reader *reader, const struct node *list,
                           struct manifest *manifest) {
    manifest->conflicts = make_room(reader, manifest, list, sizeof *manifest->conflicts);
    for (uint32_t i = 0; manifest->conflicts && i < node_list_count(list); i++)
        manifest->conflict_count +=
            read_conflict(reader, node_list_at(list, i), &manifest->document->arena,
                          &manifest->conflicts[manifest->conflict_count]);
}

static void read_provided(struct reader *reader, const struct node *node,
                          struct manifest *manifest) {
    const struct node *written = node;
    if (node->type == NODE_OBJECT) {
        read_object(reader, node, DAVIT_NAMES("name", "version"));
        written = read_required(reader, node, "name");
    }
    const char *text = read_name(reader, written, NOT_IN_FEATURE_NAME);
    const char *version = read_version(reader, node_get(node, "version"), version_check);
    davit_name name;
    if (!text || !reader_check(reader, written, name_intern(reader->base, text, &name))) return;
    if (davit_text_equal(text, HOST_FEATURE)) {
        reader_fail(reader, written, DAVIT_INVALID, "the name '%s' is the host's own", text);
    } else if (manifest_version_as(manifest, name)) {
        reader_fail(reader, written, DAVIT_DUPLICATE, "the feature has the name '%s' already",
                    text);
    } else {
        manifest->names[manifest->name_count] = name;
        manifest->versions[manifest->name_count++] = version ? version : manifest->version;
    }
}

static void read_names(struct reader *reader, const struct node *list, struct manifest *manifest) {
    enum { PROVIDES_LIMIT = 256 };
    struct arena *arena = &manifest->document->arena;
    uint32_t count = node_list_count(list);
    if (count > PROVIDES_LIMIT) {
        reader_fail(reader, list, DAVIT_LIMIT, "it has %u names, and the limit is %d", count,
                    PROVIDES_LIMIT);
        count = 0;
    }
    manifest->names = reader_alloc(reader, arena, count + 1, sizeof *manifest->names);
    manifest->versions = reader_alloc(reader, arena, count + 1, sizeof *manifest->versions);
    if (!manifest->names || !manifest->versions) return;
    manifest->names[0] = manifest->name;
    manifest->versions[manifest->name_count++] = manifest->version;
    for (uint32_t i = 0; i < count; i++) read_provided(reader, node_list_at(list, i), manifest);
}

void declare_relations(struct reader *reader, struct manifest *manifest) {
    const struct node *root = &manifest->document->root;
    manifest->required_count =
        read_requirements(reader, node_get(root, "requires"), manifest, &manifest->required);
    manifest->used_count =
        read_requirements(reader, node_get(root, "uses"), manifest, &manifest->used);
    read_conflicts(reader, node_get(root, "conflicts"), manifest);
    read_names(reader, node_get(root, "provides"), manifest);
}

const char *manifest_version_as(const struct manifest *manifest, davit_name name) {
    for (uint32_t i = 0; i < manifest->name_count; i++) {
        if (manifest->names[i].key == name.key) return manifest->versions[i];
    }
    return NULL;
}

bool manifest_rules_out(const struct base *base, const struct manifest *manifest,
                        const struct manifest *other) {
    for (uint32_t i = 0; i < manifest->conflict_count; i++) {
        if (manifest_version_as(other, name_lookup(base, manifest->conflicts[i].other.name)))
            return true;
    }
    return false;
}

bool manifest_requires(const struct base *base, const struct manifest *manifest, davit_name name) {
    for (uint32_t i = 0; i < manifest->required_count; i++) {
        if (davit_text_equal(manifest->required[i].name, name_text(base, name))) return true;
    }
    return false;
}
