#include "manifest/clauses.h"

#include "manifest/version.h"

#include <string.h>

#define OR " || "

unsigned read_roles(struct reader *reader, const struct node *node) {
    unsigned roles = 0;
    for (uint32_t i = 0; i < node_list_count(node); i++) {
        int index =
            read_choice(reader, node_list_at(node, i), "role", DAVIT_NAMES("server", "client"));
        if (index >= 0) roles |= index == 0 ? ROLE_SERVER : ROLE_CLIENT;
    }
    return roles ? roles : ROLE_ANY;
}

const char *read_version(struct reader *reader, const struct node *node,
                         davit_status (*check)(struct base *base, const char *text)) {
    const char *text =
        node && node->type == NODE_NUMBER ? node->text : read_text(reader, node, NULL);
    return text && reader_check(reader, node, check(reader->base, text)) ? text : NULL;
}

/* A range, or a list of them, which is joined into one in `arena`; otherwise NULL. */
static const char *read_range(struct reader *reader, const struct node *node, struct arena *arena) {
    if (!node || node->type != NODE_ARRAY) return read_version(reader, node, range_check);
    if (!node->count)
        reader_fail(reader, node, DAVIT_INVALID, "an empty list of ranges allows no version");
    bool is_sound = node->count;
    size_t size = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        const char *range = read_version(reader, &node->items[i], range_check);
        is_sound = is_sound && range;
        if (range) size += strlen(range) + sizeof OR;
    }
    char *joined = is_sound ? reader_alloc(reader, arena, size, 1) : NULL;
    size_t used = 0;
    for (uint32_t i = 0; joined && i < node->count; i++)
        used +=
            (size_t)snprintf(joined + used, size - used, "%s%s", i ? OR : "", node->items[i].text);
    return joined;
}

/* `own_key` is the one that only this list's items have. */
static bool read_other(struct reader *reader, const struct node *node, struct arena *arena,
                       const char *own_key, struct requirement *requirement) {
    const struct node *name = node;
    if (node->type == NODE_OBJECT) {
        read_object(reader, node, DAVIT_NAMES("name", "version", own_key, "roles"));
        name = read_required(reader, node, "name");
    }
    *requirement = (struct requirement){.document = reader->document, .node = node};
    requirement->name = read_name(reader, name, NOT_IN_FEATURE_NAME);
    requirement->range = read_range(reader, node_get(node, "version"), arena);
    requirement->roles = read_roles(reader, node_get(node, "roles"));
    return requirement->name != NULL;
}

bool read_requirement(struct reader *reader, const struct node *node, struct arena *arena,
                      struct requirement *requirement) {
    bool has_name = read_other(reader, node, arena, "optional", requirement);
    requirement->optional = read_bool(reader, node_get(node, "optional"), false);
    return has_name;
}

bool read_conflict(struct reader *reader, const struct node *node, struct arena *arena,
                   struct conflict *conflict) {
    bool has_name = read_other(reader, node, arena, "reason", &conflict->other);
    conflict->reason = read_text(reader, node_get(node, "reason"), NULL);
    return has_name;
}

bool read_action(struct reader *reader, const struct node *node, struct action_source *action) {
    if (!read_object(reader, node, NULL)) return false;
    *action = (struct action_source){.document = reader->document, .node = node};
    action->type = read_text(reader, read_required(reader, node, "type"), NULL);
    action->phase = read_i32(reader, node_get(node, "phase"), 0);
    action->roles = read_roles(reader, node_get(node, "roles"));
    return action->type != NULL;
}

bool action_source_is(const struct action_source *source, const char *builtin) {
    char qualified[QUALIFIED_LIMIT + 1];
    (void)snprintf(qualified, sizeof qualified, HOST_FEATURE ":%s", builtin);
    return davit_text_equal(source->type, builtin) || davit_text_equal(source->type, qualified);
}
