#include "manifest/clauses.h"

#include "manifest/version.h"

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

bool read_requirement(struct reader *reader, const struct node *node,
                      struct requirement *requirement) {
    const struct node *name = node;
    if (node->type == NODE_OBJECT) {
        read_object(reader, node, DAVIT_NAMES("name", "version", "optional", "roles"));
        name = read_required(reader, node, "name");
    }
    *requirement = (struct requirement){.document = reader->document, .node = node};
    requirement->name = read_name(reader, name, NOT_IN_FEATURE_NAME);
    requirement->range = read_version(reader, node_get(node, "version"), range_check);
    requirement->optional = read_bool(reader, node_get(node, "optional"), false);
    requirement->roles = read_roles(reader, node_get(node, "roles"));
    return requirement->name != NULL;
}

bool read_action(struct reader *reader, const struct node *node, struct action_source *action) {
    if (!read_object(reader, node, NULL)) return false;
    *action = (struct action_source){.document = reader->document, .node = node};
    action->type = read_text(reader, read_required(reader, node, "type"), NULL);
    action->phase = read_i32(reader, node_get(node, "phase"), 0);
    action->roles = read_roles(reader, node_get(node, "roles"));
    return action->type != NULL;
}
