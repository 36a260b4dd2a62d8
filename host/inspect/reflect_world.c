/* The records of what a world holds: an actor, its children, one of its fields, and the ledger. */
#include "base/names.h"
#include "extension/plain_request.h"
#include "inspect/answer.h"
#include "inspect/explain.h"
#include "world/actor/hierarchy.h"
#include "world/actor/label.h"
#include "world/component/override.h"

static davit_value class_value(const struct answer *answer, struct row row) {
    const struct class *class = row.page->table->class;
    return davit_value_text("class",
                            class->receiver ? answer_display(answer, &class->definition) : NULL);
}

static const davit_value *list_fields(struct answer *answer, struct component component) {
    const struct type *type = component.column->type;
    davit_value *list = answer_list(answer, type->fields.count);
    for (uint32_t i = 0; list && i < type->fields.count; i++) {
        const struct field *field = &type->fields.items[i];
        list[i] = value_keyed(
            name_text(answer->base, field->name),
            field_load(answer->base, field, (const char *)component.bytes + field->offset));
    }
    return list;
}

static const davit_value *list_components(struct answer *answer) {
    const struct table *table = answer->row.page->table;
    davit_value *list = answer_list(answer, table->columns.count);
    davit_value *next = list;
    VEC_EACH(column, &table->columns) {
        const struct definition *type = &(*column)->type->definition;
        struct component component = component_find(answer->row, (*column)->type);
        if (list && component.bytes && answer_sees(answer, type))
            *next++ = list_value(answer_display(answer, type), list_fields(answer, component));
    }
    return list;
}

static const davit_value *list_labels(struct answer *answer, const struct entry_kind *kind) {
    const struct link *labels = row_entries(answer->row, ON_ACTOR_LABELS);
    size_t count = 0;
    LIST_EACH(const struct label, label, labels, entry.in_subject) count++;
    davit_value *list = answer_list(answer, count);
    davit_value *next = list;
    LIST_EACH(const struct label, label, labels, entry.in_subject) {
        if (list && label->entry.kind == kind &&
            (kind == &fact_kind || tag_holds(answer->row, label->name)))
            *next++ = davit_value_text(NULL, name_text(answer->base, label->name));
    }
    return texts_sort(list);
}

davit_status reflect_actor(struct answer *answer) {
    struct row row = answer->row;
    answer_add(answer,
               RECORD(answer, davit_value_actor("actor", row_actor(row)), class_value(answer, row),
                      davit_value_bool("ready", row_has(row, ROW_READY)),
                      list_value("components", list_components(answer)),
                      list_value("facts", list_labels(answer, &fact_kind)),
                      list_value("tags", list_labels(answer, &tag_kind))));
    return DAVIT_OK;
}

davit_status reflect_children(struct answer *answer) {
    for (struct row child = actor_newest_child(answer->row); child.page;
         child = actor_older_sibling(child)) {
        if (row_has(child, ROW_DEAD)) continue;
        answer_add(answer, RECORD(answer, davit_value_actor("actor", row_actor(child)),
                                  class_value(answer, child)));
    }
    const davit_value **records = answer->records.items;
    for (uint32_t low = 0, high = answer->records.count; low + 1 < high; low++) {
        const davit_value *newer = records[low];
        records[low] = records[--high];
        records[high] = newer;
    }
    return DAVIT_OK;
}

/* Sets by rank, and the others by holder, so that the order that they came in does not show. */
static bool applies_before(const void *first, const void *second, const void *base) {
    const struct override *a = first;
    const struct override *b = second;
    if (a->op != b->op) return a->op < b->op;
    if (a->op == DAVIT_OVERRIDE_SET) return override_compare_ranks(a, b) < 0;
    int order =
        text_compare(inspect_holder(base, a->entry.scope), inspect_holder(base, b->entry.scope));
    return (order ? order : memcmp(a->operand.raw, b->operand.raw, sizeof a->operand.raw)) < 0;
}

static davit_value value_in(const struct answer *answer, const char *key, const void *bytes) {
    return value_keyed(key, field_load(answer->base, answer->field, bytes));
}

static const davit_value *describe_override(struct answer *answer, const struct override *override,
                                            bool is_applied) {
    const struct field *field = answer->field;
    davit_value operand = override->op == DAVIT_OVERRIDE_SET || kind_is_vector(field->kind)
                              ? value_in(answer, NULL, override->operand.raw)
                              : override_number(override);
    return RECORD(answer, davit_value_text("op", override_op_name(override->op)),
                  value_keyed("value", operand),
                  davit_value_text("feature", inspect_holder(answer->base, override->entry.scope)),
                  davit_value_i32("priority", override->priority),
                  davit_value_bool("applied", is_applied));
}

static const davit_value *list_overrides(struct answer *answer) {
    const struct ledger *ledger = answer->world->ledger;
    const struct cover *cover = cover_on(answer->component, answer->field);
    const struct link *lists[] = {cover ? &cover->overrides : NULL,
                                  row_entries(answer->component.row, ON_ACTOR_OVERRIDES)};
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        OVERRIDES_EACH(ledger, override, lists[i], answer->field) count++;
    const struct override **sorted =
        arena_alloc(answer->base, &answer->arena, (count + 1) * sizeof(void *));
    answer->lacked_memory = answer->lacked_memory || !sorted;
    davit_value *list = answer_list(answer, count);
    if (!sorted || !list) return NULL;

    count = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        OVERRIDES_EACH(ledger, override, lists[i], answer->field) sorted[count++] = override;
    sort_pointers((void *)sorted, count, applies_before, answer->base);
    bool is_local = !field_is_mirrored(answer->component, answer->field);
    for (uint32_t i = 0; i < count; i++) {
        bool is_outranked = i && sorted[i]->op == DAVIT_OVERRIDE_SET;
        list[i] = list_value(NULL, describe_override(answer, sorted[i], is_local && !is_outranked));
    }
    return list;
}

davit_status reflect_field(struct answer *answer) {
    const struct field *field = answer->field;
    answer_add(answer, RECORD(answer,
                              value_in(answer, "value",
                                       (const char *)answer->component.bytes + field->offset),
                              value_in(answer, "base", field_base(answer->component, field)),
                              davit_value_text("source", explain_base(answer->component, field)),
                              list_value("overrides", list_overrides(answer))));
    return DAVIT_OK;
}

/* A ledger may have millions of entries, so each waits in this smaller form. */
struct ledger_line {
    const char *kind, *label, *holder;
    davit_actor actor;
    uint64_t count;
    uint32_t depth;
};

struct ledger_lines {
    VEC(struct ledger_line) lines;
};

/* The host keeps an action of an experience as it does a feature, but a reader tells them apart. */
static const char *kind_name_of(const struct entry *entry) {
    const struct scope *scope = entry_as_scope(entry);
    const struct module *module =
        scope && scope == scope->origin->home ? module_of(scope->origin->holder) : NULL;
    if (!module || module->manifest) return entry->kind->name;
    if (module->owner) return "joint";
    return module->set ? "action set" : "experience";
}

static davit_status take_lines(const struct answer *answer, struct ledger_lines *all) {
    const struct scope *top = answer->world->origin.home;
    const char *game = NULL; /* what the game is called, below the latest entry of `top` itself */
    uint32_t depth = 0;
    for (const struct entry *at = &top->entry; (at = scope_next(top, at, &depth)) != NULL;) {
        const struct scope *scope = entry_as_scope(at) ? entry_as_scope(at) : at->scope;
        const struct contributor *holder = scope->origin->holder;
        if (depth == 1) game = inspect_holder(answer->base, holder->is_game ? scope : top);
        if (at->flags & ENTRY_CACHE) continue;
        struct ledger_line line = {
            .kind = kind_name_of(at),
            .label = name_text(answer->base, entry_label(at)),
            .holder = holder->is_game ? game : name_text(answer->base, holder->name),
            .count = entry_weight(at),
            .depth = depth - 1};
        if (scope->actor.id != at->scope->actor.id) line.actor = scope->actor;
        if (at->kind == &fact_kind || at->kind == &tag_kind)
            line.actor = row_actor(((const struct label *)at)->row);
        if (at->kind == &plain_reference_kind)
            line.actor = row_actor(((const struct plain_reference *)at)->row);
        TRY(VEC_PUSH(answer->base, &all->lines, line));
    }
    return DAVIT_OK;
}

static davit_status visit_line(const davit_reflect_desc *desc, const struct ledger_line *line) {
    return desc->visit(
        DAVIT_VALUES(davit_value_u64("depth", line->depth), davit_value_text("kind", line->kind),
                     davit_value_text("label", line->label),
                     davit_value_text("holder", line->holder),
                     davit_value_u64("count", line->count),
                     value_if(line->actor.id, davit_value_actor("actor", line->actor))),
        desc->user);
}

davit_status reflect_ledger(struct answer *answer) {
    struct ledger_lines all = {0};
    davit_status status = take_lines(answer, &all);
    for (uint32_t i = 0; !status && i < all.lines.count; i++)
        status = visit_line(answer->desc, &all.lines.items[i]);
    VEC_FREE(answer->base, &all.lines);
    return status;
}
