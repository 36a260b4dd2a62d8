#include "json/shaped.h"

bool node_is_lone_vector(const struct node *node, davit_kind kind) {
    if (!kind_is_vector(kind)) return false;
    const char *first = node->type == NODE_ARRAY && node->count ? node->items[0].text : NULL;
    return first && !first[literal_number_length(first)];
}

static void read_part(const struct value_reader *from, const struct node *node,
                      const struct shape *shape, davit_value *value);

static void read_items(const struct value_reader *from, const struct node *nodes, uint32_t count,
                       const struct shape *item, davit_value *list) {
    davit_value *items = reader_alloc(from->reader, from->arena, count + 1, sizeof *items);
    for (uint32_t i = 0; items && i < count && !reader_is_spent(from->reader); i++)
        read_part(from, &nodes[i], item, &items[i]);
    *list = davit_value_list(NULL, items);
}

static void read_members(const struct value_reader *from, const struct node *node,
                         const struct shape *record, davit_value *list) {
    struct reader *reader = from->reader;
    if (!read_object(reader, node, NULL)) return;
    davit_value *next = reader_alloc(reader, from->arena, node->count + 1, sizeof *next);
    *list = davit_value_list(NULL, next);
    for (uint32_t i = 0; next && i < node->count && !reader_is_spent(reader); i++) {
        const struct node *given = &node->items[i];
        const struct shape *member = shape_member(record, given->key, i);
        if (!member)
            reader_check_key(reader, given, shape_refuse_member(reader->base, record, given->key));
        /* A dead actor is printed as null, and every actor's default is none. */
        if (!member || given->type == NODE_NULL) continue;
        read_part(from, given, member, next);
        next++->key = given->key;
    }
}

static void read_actor(const struct value_reader *from, const struct node *node,
                       davit_value *value) {
    *value = davit_value_actor(NULL, DAVIT_NO_ACTOR);
    if (node->type == NODE_NULL) return;
    if (!from->find_actor)
        read_value(from->reader, node, DAVIT_KIND_ACTOR, NULL, value);
    else if (read_text(from->reader, node, NULL))
        reader_check(from->reader, node, from->find_actor(from->user, node, &value->as.actor));
}

/* After a fault the value is of no use, and nothing reads it. */
static void read_part(const struct value_reader *from, const struct node *node,
                      const struct shape *shape, davit_value *value) {
    if (shape->kind == DAVIT_KIND_RECORD)
        read_members(from, node, shape, value);
    else if (shape->item && node->type == NODE_ARRAY)
        read_items(from, node->items, node->count, shape->item, value);
    else if (shape->item)
        reader_fail(from->reader, node, DAVIT_WRONG_TYPE, "expected a list, not %s",
                    node_describe(node));
    else if (shape->kind == DAVIT_KIND_ACTOR)
        read_actor(from, node, value);
    else
        read_value(from->reader, node, shape->kind, NULL, value);
}

bool read_shaped(const struct value_reader *from, const struct node *node,
                 const struct shape *shape, davit_value *value) {
    struct reader *reader = from->reader;
    uint32_t faults = reader->faults;
    davit_value read = {0};
    if (!node || reader_is_spent(reader)) return false;
    if (shape->item && (node->type != NODE_ARRAY || node_is_lone_vector(node, shape->item->kind)))
        read_items(from, node, 1, shape->item, &read);
    else
        read_part(from, node, shape, &read);
    return reader->faults == faults && reader_check(reader, node,
                                                    shape_convert(reader->base, from->arena, shape,
                                                                  &read, CONVERT_GIVEN, value));
}
