/* A manifest's "renames": reading them, and checking them against what is defined. */
#include "base/names.h"
#include "base/order.h"
#include "manifest/manifest.h"
#include "schema/migration.h"

#include <stdlib.h>

static davit_status read_part(struct base *base, const char *start, const char *end,
                              const char *forbidden, davit_name *name) {
    char text[NAME_LIMIT + 1] = "";
    size_t length = (size_t)(end - start);
    if (length > NAME_LIMIT)
        return fail(base, DAVIT_LIMIT, "a name has %zu bytes; the limit is %d", length, NAME_LIMIT);
    memcpy(text, start, length);
    TRY(name_check(base, text, forbidden));
    return name_intern(base, text, name);
}

/* [feature:]Name[.field], where a name without a feature is that of `feature`. */
static davit_status read_path_of(struct base *base, const char *text, davit_name feature,
                                 davit_name *qualified, davit_name *field) {
    const char *colon = strchr(text, ':');
    const char *start = colon ? colon + 1 : text;
    const char *dot = start + strcspn(start, ".");
    davit_name bare;
    davit_status status =
        colon ? read_part(base, text, colon, NOT_IN_FEATURE_NAME, &feature) : DAVIT_OK;
    if (!status) status = read_part(base, start, dot, NOT_IN_DEFINED_NAME, &bare);
    if (!status && *dot)
        status = read_part(base, dot + 1, dot + strlen(dot), NOT_IN_DEFINED_NAME, field);
    if (!status) return name_qualify(base, feature, bare, qualified);
    return fail_within(base, status, "'%s' is not Name, feature:Name or Type.field", EXCERPT(text));
}

static bool read_rename(struct reader *reader, const struct node *node, davit_name feature,
                        struct rename *rename) {
    struct base *base = reader->base;
    *rename = (struct rename){.node = node};
    const char *to = node->type == NODE_NULL ? NULL : read_text(reader, node, NULL);
    bool has_from = reader_check_key(
        reader, node, read_path_of(base, node->key, feature, &rename->from, &rename->from_field));
    if (!to || !reader_check(reader, node,
                             read_path_of(base, to, feature, &rename->to, &rename->to_field)))
        return false;
    if (!has_from || !rename->from_field.key == !rename->to_field.key) return has_from;
    reader_fail(reader, node, DAVIT_INVALID,
                "one name is a field's and the other is not; write a field as Type.field");
    return false;
}

static int compare_as_written(const void *left, const void *right) {
    const struct rename *a = left, *b = right;
    int order = rename_compare(a, b);
    return order ? order : (a->node > b->node) - (a->node < b->node);
}

/* "Sign" and "yard:Sign" are different keys to JSON. Saying the same thing twice is fine. */
static void sort_renames(struct reader *reader, struct renames *renames) {
    qsort(renames->items, renames->count, sizeof *renames->items, compare_as_written);
    uint32_t count = 0;
    VEC_EACH(rename, renames) {
        const struct rename *last = count ? &renames->items[count - 1] : NULL;
        if (!last || rename_compare(last, rename))
            renames->items[count++] = *rename;
        else if (last->to.key != rename->to.key || last->to_field.key != rename->to_field.key)
            reader_check_key(reader, rename->node,
                             fail(reader->base, DAVIT_DUPLICATE, "it is renamed already, as '%s'",
                                  last->node->key));
    }
    renames->count = count;
}

/* Each rename's parent is the one that renames its target, if there is one. */
struct chains {
    struct reader *reader;
    const struct renames *renames;
    struct order_node *nodes; /* beside the renames */
};

static struct rename *rename_at(const struct chains *chains, const struct order_node *node) {
    return &chains->renames->items[node - chains->nodes];
}

static struct rename *next_rename(const struct chains *chains, const struct rename *rename) {
    return renames_find(chains->renames, rename->to, rename->to_field);
}

static struct order_node *next_in_chain(const struct order *order, const struct order_node *node) {
    const struct chains *chains = order->user;
    const struct rename *next = node->parent ? NULL : next_rename(chains, rename_at(chains, node));
    return next ? &chains->nodes[next - chains->renames->items] : NULL;
}

struct ring {
    const struct chains *chains;
    const struct order_node *first;
};

static const char *name_in_ring(const void *user, uint32_t index) {
    const struct ring *ring = user;
    const struct order_node *node = ring->first;
    while (index--) node = node->parent;
    return rename_at(ring->chains, node)->node->key;
}

static void refuse_cycle(const struct order *order, struct order_node *first,
                         struct order_node *last) {
    const struct chains *chains = order->user;
    reader_check(chains->reader, rename_at(chains, last)->node,
                 cycle_fail(chains->reader->base, "renames", cycle_length(first, last),
                            name_in_ring, &(struct ring){chains, first}));
}

/* Sorts them, and points each at the end of its chain. */
static void follow_chains(struct reader *reader, struct renames *renames) {
    if (!renames->count) return;
    sort_renames(reader, renames);
    struct arena arena = {0};
    struct chains chains = {reader, renames,
                            reader_alloc(reader, &arena, renames->count, sizeof *chains.nodes)};
    struct order order = {
        .pass = 1, .next_parent = next_in_chain, .cycle = refuse_cycle, .user = &chains};
    bool is_sound = chains.nodes;
    for (uint32_t i = 0; chains.nodes && i < renames->count; i++)
        is_sound = order_add(&order, &chains.nodes[i]) && is_sound;
    if (!is_sound) renames->count = 0;
    for (const struct order_node *node = order.first; is_sound && node; node = node->next) {
        struct rename *rename = rename_at(&chains, node);
        const struct rename *next = next_rename(&chains, rename);
        if (!next) continue;
        rename->to = next->to;
        rename->to_field = next->to_field;
    }
    arena_free(reader->base, &arena);
}

static davit_name last_name(const struct renames *renames, davit_name name) {
    const struct rename *rename = renames_find(renames, name, (davit_name){0});
    return rename ? rename->to : name;
}

/* A field's rename may spell its type with any of the names that the type has had. */
static bool settle_type(struct reader *reader, const struct renames *of_types,
                        struct rename *rename) {
    rename->from = last_name(of_types, rename->from);
    rename->to = last_name(of_types, rename->to);
    if (rename->from.key == rename->to.key) return true;
    reader_fail(reader, rename->node, DAVIT_INVALID,
                "a field cannot move to another type; if '%s' became '%s', rename the type too",
                name_text(reader->base, rename->from), name_text(reader->base, rename->to));
    return false;
}

void declare_renames(struct reader *reader, const struct node *object, struct manifest *manifest) {
    if (!read_object(reader, object, NULL) || !manifest->name.key) return;
    struct rename *items =
        reader_alloc(reader, &manifest->document->arena, object->count, sizeof *items);
    if (!items) return;
    struct renames all = {items, 0};
    for (uint32_t i = 0; i < object->count && !reader_is_spent(reader); i++)
        all.count += read_rename(reader, &object->items[i], manifest->name, &items[all.count]);
    qsort(items, all.count, sizeof *items, rename_compare);

    struct renames of_types = {items, 0};
    while (of_types.count < all.count && !items[of_types.count].from_field.key) of_types.count++;
    uint32_t first_field = of_types.count;
    follow_chains(reader, &of_types);
    struct renames of_fields = {items + of_types.count, 0};
    for (uint32_t i = first_field; i < all.count; i++) {
        if (settle_type(reader, &of_types, &items[i]))
            of_fields.items[of_fields.count++] = items[i];
    }
    follow_chains(reader, &of_fields);
    manifest->renames = (struct renames){items, of_types.count + of_fields.count};
}

static davit_status refuse_present(struct base *base) {
    return fail(base, DAVIT_AMBIGUOUS_NAME,
                "the old name is still defined, so it keeps its values and is not renamed");
}

/* A name can have gone to a feature that this one does not require, and so is not being checked. */
static bool is_out_of_sight(const struct base *base, davit_name qualified,
                            const struct map *loaded) {
    return !map_get(loaded, name_feature(base, qualified).key);
}

static davit_status refuse_absent(const struct registry *registry, davit_name name) {
    struct base *base = registry->ledger->base;
    struct nearest nearest = {.wanted = name_text(base, name)};
    VEC_EACH(symbol, &registry->symbols) {
        if (symbol_can_be_renamed(*symbol) && symbol_view(*symbol, RELOAD_STEADY))
            nearest_offer(&nearest, name_text(base, (*symbol)->qualified));
    }
    return fail(base, DAVIT_UNKNOWN_NAME, "unknown class or component type '%s'%s", nearest.wanted,
                nearest_hint(&nearest));
}

static davit_status check_name(const struct registry *registry, const struct rename *rename,
                               const struct map *loaded) {
    struct base *base = registry->ledger->base;
    bool leads_somewhere = false;
    for (enum symbol_kind kind = SYMBOL_CLASS; kind <= SYMBOL_TYPE; kind++) {
        if (!migrate_name(registry, ANY_WORLD, kind, rename->to)) continue;
        if (!registry_lookup(registry, kind, rename->from, RELOAD_STEADY)) return DAVIT_OK;
        leads_somewhere = true;
    }
    if (leads_somewhere) return refuse_present(base);
    return is_out_of_sight(base, rename->to, loaded) ? DAVIT_OK
                                                     : refuse_absent(registry, rename->to);
}

static davit_status check_field(const struct registry *registry,
                                const struct contributor *contributor, const struct rename *rename,
                                const struct map *loaded) {
    struct base *base = registry->ledger->base;
    const struct type *type =
        (struct type *)migrate_name(registry, ANY_WORLD, SYMBOL_TYPE, rename->to);
    if (!type && !is_out_of_sight(base, rename->to, loaded))
        return refuse_absent(registry, rename->to);
    if (!type || type->definition.contributor != contributor)
        return fail(base, DAVIT_INVALID, "only the feature that defines '%s' can rename its fields",
                    name_text(base, type ? type->definition.qualified : rename->to));
    const struct field *field;
    TRY(type_find_field(base, type, name_text(base, rename->to_field), &field));
    return type_field(type, rename->from_field.key) ? refuse_present(base) : DAVIT_OK;
}

void manifest_check_renames(struct report *report, const struct manifest *manifest,
                            const struct registry *registry, const struct contributor *contributor,
                            const struct map *loaded) {
    struct reader reader;
    reader_init(&reader, report, manifest->document);
    for (uint32_t i = 0; i < manifest->renames.count && !reader_is_spent(&reader); i++) {
        const struct rename *rename = &manifest->renames.items[i];
        reader_check(&reader, rename->node,
                     rename->from_field.key ? check_field(registry, contributor, rename, loaded)
                                            : check_name(registry, rename, loaded));
    }
}
