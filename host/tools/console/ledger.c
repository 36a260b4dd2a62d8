/* The ledger command: who holds what, as a tree. */
#include "tools/console/census.h"
#include "tools/console/command.h"
#include "tools/records.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Of a run of like entries, such as one attachment for each actor, this many are shown. */
enum { ALIKE_SHOWN = 5, INDENT_LIMIT = 32 };

struct row {
    uint32_t depth;
    const char *kind, *label, *holder;
    davit_actor actor;
    uint64_t weight; /* with all that is below it */
    size_t end;      /* the row after the last of those */
};

struct tree {
    struct order *order;
    const char *holder; /* whose entries are wanted; NULL for all */
    struct row *rows;
    size_t count;
    cJSON *list;
};

static davit_status add_row(const davit_value *record, void *user) {
    struct tree *tree = user;
    const char *holder = record_text(record, "holder");
    bool is_wanted = !tree->holder || davit_text_equal(holder, tree->holder);
    struct row *row = ARRAY_TRY_ADD(tree->rows, tree->count);
    if (!row) return DAVIT_NO_MEMORY;
    *row = (struct row){
        .depth = (uint32_t)davit_values_number(record, "depth", 0),
        .kind = record_text(record, "kind"),
        .label = record_text(record, "label"),
        .holder = holder,
        .actor = davit_values_actor(record, "actor"),
        .weight = is_wanted ? (uint64_t)davit_values_number(record, "count", 0) : 0,
    };
    return DAVIT_OK;
}

/* Backwards, so that each row's children are complete before it. */
static void weigh_rows(struct tree *tree) {
    for (size_t i = tree->count; i-- > 0;) {
        struct row *row = &tree->rows[i];
        for (row->end = i + 1; row->end < tree->count && tree->rows[row->end].depth > row->depth;
             row->end = tree->rows[row->end].end)
            row->weight += tree->rows[row->end].weight;
    }
}

static bool are_alike(const struct row *a, const struct row *b) {
    return a->depth == b->depth && !strcmp(a->kind, b->kind) && !strcmp(a->label, b->label) &&
           !strcmp(a->holder, b->holder);
}

static void show_row(struct tree *tree, const struct row *row) {
    FILE *out = tree->order->text;
    const char *actor = row->actor.id ? console_name(tree->order->console, row->actor) : NULL;
    cJSON *item = json_add(tree->list, NULL, cJSON_CreateObject());
    json_add_count(item, "depth", row->depth);
    json_add_text(item, "kind", row->kind);
    json_add_text(item, "label", *row->label ? row->label : NULL);
    json_add_text(item, "holder", row->holder);
    json_add_text(item, "actor", actor);
    json_add_count(item, "count", row->weight);

    fprintf(out, "%s%s%s", row->kind, *row->label ? " " : "", row->label);
    if (actor) fprintf(out, " on %s", actor);
    if (row->weight > 1) fprintf(out, " (%" PRIu64 ")", row->weight);
    fputc('\n', out);
}

/* Stands for the rest of a run, and gives the row after it. */
static size_t fold_rows(struct tree *tree, size_t first) {
    size_t at = first, folded = 0;
    uint64_t weight = 0;
    for (; at < tree->count && are_alike(&tree->rows[first], &tree->rows[at]);
         at = tree->rows[at].end) {
        folded += tree->rows[at].weight > 0;
        weight += tree->rows[at].weight;
    }
    cJSON *item = json_add(tree->list, NULL, cJSON_CreateObject());
    json_add_count(item, "depth", tree->rows[first].depth);
    json_add_count(item, "more", folded);
    json_add_count(item, "count", weight);
    fprintf(tree->order->text, "and %zu more like that (%" PRIu64 ")\n", folded, weight);
    return at;
}

static void show_rows(struct tree *tree) {
    struct run {
        const struct row *latest;
        size_t length;
    } runs[INDENT_LIMIT + 1] = {0};

    for (size_t at = 0; at < tree->count;) {
        const struct row *row = &tree->rows[at];
        if (!row->weight) {
            at = row->end;
            continue;
        }
        uint32_t depth = row->depth < INDENT_LIMIT ? row->depth : INDENT_LIMIT - 1;
        struct run *run = &runs[depth];
        run->length = run->latest && are_alike(run->latest, row) ? run->length + 1 : 1;
        run->latest = row;
        run[1] = (struct run){0};

        fprintf(tree->order->text, "%*s", 2 * (int)depth + 2, "");
        if (run->length > ALIKE_SHOWN) {
            at = fold_rows(tree, at);
        } else {
            show_row(tree, row);
            at++;
        }
    }
}

/* A holder is an active feature, or whatever else has an entry: an experience, or the console. */
static davit_status check_holder(const struct tree *tree) {
    struct words known = {0};
    census_features(tree->order->world, &known);
    words_add(&known, "console");
    for (size_t i = 0; i < tree->count; i++) {
        if (!i || strcmp(tree->rows[i].holder, tree->rows[i - 1].holder))
            words_add(&known, tree->rows[i].holder);
    }
    bool is_known = words_have(&known, tree->holder);
    if (!is_known) console_refuse(tree->order->console, "active feature", tree->holder, &known);
    words_free(&known);
    return is_known ? DAVIT_OK : DAVIT_UNKNOWN_NAME;
}

static void show_tree(struct tree *tree, const char *world) {
    weigh_rows(tree);
    uint64_t total = 0;
    for (size_t at = 0; at < tree->count; at = tree->rows[at].end) total += tree->rows[at].weight;
    json_add_count(tree->order->json, "count", total);
    tree->list = json_add(tree->order->json, "entries", cJSON_CreateArray());
    fprintf(tree->order->text, "world %s (%" PRIu64 ")\n", world, total);
    show_rows(tree);
}

davit_status order_ledger(struct order *order) {
    davit_world_info world;
    DAVIT_TRY(davit_world_describe(order->world, &world));
    struct tree tree = {.order = order, .holder = order->words[0]};
    davit_status status = davit_reflect(
        order->world,
        (davit_reflect_desc){.topic = DAVIT_REFLECT_LEDGER, .visit = add_row, .user = &tree});
    if (status == DAVIT_OK && tree.holder) status = check_holder(&tree);
    if (status == DAVIT_OK) show_tree(&tree, world.name);
    free(tree.rows);
    return status;
}
