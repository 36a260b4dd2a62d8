/* Overrides of components' fields. */
#include "world/component/override.h"

#include "base/names.h"
#include "base/values.h"
#include "scope/journal.h"
#include "world/actor/hierarchy.h"

#include <math.h>
#include <string.h>

static struct link *overrides_of(struct row row) {
    return row_entries(row, ON_ACTOR_OVERRIDES);
}

ALWAYS_INLINE struct component subject_of(const struct override *override) {
    struct column *column = override->subject;
    struct row row = directory_row(&column->table->world->runtime->directory, override->slot);
    return (struct component){column, row,
                              column->chunks.items[row.page->index]->bytes +
                                  (size_t)row.index * column->stride};
}

/* Works the field out from its base, and says whether that changed it. */
ALWAYS_INLINE bool show_field(struct component component, const struct field *field,
                              const uint64_t base[2]) {
    uint64_t value[2] = {base[0], base[1]};
    uint64_t before[2] = {0, 0};
    const struct link *list = overrides_of(component.row);
    if (list && !list_is_empty(list)) {
        /* What the server sends has its overrides in it already. */
        struct row bearer = field->replicated ? actor_bearer(component.row) : (struct row){0};
        if (!bearer.page || !row_has(bearer, ROW_MIRRORED))
            modifier_apply(row_world(component.row)->base, list, field, value);
    }
    void *bytes = (char *)component.bytes + field->offset;
    copy_small(before, bytes, field->width);
    copy_small(bytes, value, field->width);
    return before[0] != value[0] || before[1] != value[1];
}

void override_refresh(const struct override *override) {
    struct component component = subject_of(override);
    if (show_field(component, override->field, override->base))
        component_notify(component, override->field);
}

static void undo_override(struct ledger *ledger, struct entry *entry) {
    (void)ledger;
    override_refresh((struct override *)entry);
}

static davit_name override_label(const struct entry *entry) {
    return ((const struct override *)entry)->field->name;
}

const struct entry_kind override_kind = {
    .name = "override", .undo = undo_override, .label = override_label};

const void *field_base(struct component component, const struct field *field) {
    LIST_EACH(const struct override, override, overrides_of(component.row), entry.in_subject) {
        if (override->field == field) return override->base;
    }
    return (const char *)component.bytes + field->offset;
}

ALWAYS_INLINE void read_base(struct component component, const struct field *field,
                             uint64_t base[2]) {
    base[0] = base[1] = 0;
    copy_small(base, field_base(component, field), field->width);
}

davit_status override_field(struct scope *scope, const struct component *component,
                            const struct field *field, const davit_override_desc *desc,
                            davit_entry *handle) {
    struct world *world = row_world(component->row);
    davit_value operand;
    davit_status status =
        override_operand(world->base, field->kind, desc->op, &desc->value, &operand);
    if (status)
        return fail_within(world->base, status, "override of %s.%s",
                           name_text(world->base, component->column->type->definition.name),
                           name_text(world->base, field->name));
    TRY(dispatch_check(world->ledger));

    uint64_t base[2];
    read_base(*component, field, base);
    struct override *override;
    TRY(ACTOR_ENTRY_ADD(scope, &override_kind, component->row, ON_ACTOR_OVERRIDES, &override));
    memcpy(override->base, base, sizeof base);
    memcpy(override->operand.raw, operand.as.raw, sizeof operand.as.raw);
    override->subject = component->column;
    override->field = field;
    override->slot = (uint32_t)row_actor(component->row).id;
    override->priority = desc->priority;
    override->op = desc->op;
    if (override->entry.in_subject.next != override->entry.in_subject.previous)
        modifier_sort(overrides_of(component->row), override);
    entry_give(&override->entry, handle);
    override_refresh(override);
    return DAVIT_OK;
}

bool field_write(struct component component, const struct field *field, const void *value) {
    uint64_t base[2] = {0, 0};
    copy_small(base, value, field->width);
    LIST_EACH(struct override, override, overrides_of(component.row), entry.in_subject) {
        if (override->field == field) memcpy(override->base, base, sizeof base);
    }
    return show_field(component, field, base);
}

static void write_fields(struct component component, const davit_value *values) {
    DAVIT_VALUE_EACH(value, component.bytes ? values : NULL) {
        davit_value converted;
        const struct field *field = type_take_value(row_world(component.row)->base,
                                                    component.column->type, value, &converted);
        if (field) field_write(component, field, &converted.as);
    }
}

davit_status components_write(struct row row, const struct viewer *viewer,
                              const davit_value *components) {
    struct world *world = row_world(row);
    DAVIT_VALUE_EACH(item, components) {
        struct type *type;
        struct component component;
        davit_value *values;
        if (item->kind != DAVIT_KIND_LIST)
            return fail(world->base, DAVIT_WRONG_TYPE,
                        "each of a spawn's components is a davit_value_list()");
        TRY(type_find(&world->runtime->registry, viewer, item->key, &type));
        TRY(component_need(row, type, &component));
        TRY(type_check_values(world->base, type, item->as.items, &values));
        write_fields(component, values);
        const struct type *twin = (struct type *)definition_twin(&type->definition);
        if (twin) write_fields(component_find(row, twin), values);
        mem_free(world->base, values);
    }
    return DAVIT_OK;
}

void overrides_rebase(struct component component) {
    LIST_EACH(struct override, override, overrides_of(component.row), entry.in_subject) {
        if (override->subject == component.column)
            memcpy(override->base, (char *)component.bytes + override->field->offset,
                   override->field->width);
    }
    LIST_EACH(struct override, override, overrides_of(component.row), entry.in_subject) {
        if (override->subject == component.column)
            show_field(component, override->field, override->base);
    }
}

void overrides_drop(struct component component) {
    struct ledger *ledger = row_world(component.row)->ledger;
    WALK_EACH(ledger, struct override, override, overrides_of(component.row)) {
        if (override->subject == component.column) entry_discard(ledger, &override->entry);
    }
}

/* One that does not suit the new version stays, and goes with the old component. */
static void migrate(struct ledger *ledger, struct override *override) {
    struct component old = subject_of(override);
    const struct definition *definition = &old.column->type->definition;
    const struct type *type = (struct type *)definition_twin(definition);
    if (definition->contributor->reload_phase != RELOAD_LEAVING || !type ||
        override->entry.scope->origin->holder->reload_phase != RELOAD_STEADY)
        return;
    struct row actor = actor_bearer(old.row);
    struct component next = actor.page ? component_find(actor, type) : (struct component){0};
    const struct field *field = type_field(type, override->field->name.key);
    if (!next.bytes || !field || field->kind != override->field->kind ||
        row_need_side(next.row, SIDE_ENTRIES + ON_ACTOR_OVERRIDES))
        return;

    entry_leave_subject(ledger, &override->entry);
    read_base(next, field, override->base);
    override->subject = next.column;
    override->field = field;
    override->slot = (uint32_t)row_actor(next.row).id;
    row_state(next.row)->flags |= ROW_HAS_ENTRIES;
    list_append(overrides_of(next.row), &override->entry.in_subject);
    modifier_sort(overrides_of(next.row), override);
    override_refresh(override);
}

static void migrate_page(struct ledger *ledger, struct page *page) {
    ROWS_EACH(index, &page->live) {
        /* Sorting moves them about, so each pass takes the first that is left. */
        for (bool moved = true; moved;) {
            moved = false;
            LIST_EACH(struct override, override, overrides_of((struct row){page, index}),
                      entry.in_subject) {
                const void *before = override->subject;
                migrate(ledger, override);
                moved = override->subject != before;
                if (moved) break;
            }
        }
    }
}

void overrides_migrate(struct world *world) {
    dispatch_enter(world->ledger, "reload", (davit_name){0});
    for (uint32_t t = 0; t < world->tables.count; t++) {
        const struct table *table = world->tables.items[t];
        for (uint32_t p = 0; p < table->pages.count; p++) {
            struct page *page = table->pages.items[p];
            if (page && page->sides[SIDE_ENTRIES + ON_ACTOR_OVERRIDES])
                migrate_page(world->ledger, page);
        }
    }
    dispatch_leave(world->ledger);
}

davit_status override_operand(struct base *base, davit_kind kind, davit_override_op op,
                              const davit_value *given, davit_value *operand) {
    if (op == DAVIT_OVERRIDE_SET) return value_convert(base, given, kind, operand);
    if ((unsigned)op > DAVIT_OVERRIDE_MULTIPLY)
        return fail(base, DAVIT_INVALID, "there is no override operation %u", (unsigned)op);
    if (kind_is_vector(kind) && (op == DAVIT_OVERRIDE_ADD || kind_is_vector(given->kind)))
        return value_convert(base, given, kind, operand);
    if (!kind_of(kind)->load)
        return fail(base, DAVIT_WRONG_TYPE,
                    "a field of kind %s can be set, but not added to or multiplied",
                    kind_name(kind));
    if (given->kind == DAVIT_KIND_F64)
        *operand = davit_value_f64(NULL, given->as.f64);
    else
        TRY(value_convert(base, given, DAVIT_KIND_F64, operand));
    if (!isfinite(operand->as.f64))
        return fail(base, DAVIT_OUT_OF_RANGE, "an override needs a finite number");
    double factor = operand->as.f64;
    if (kind_is_vector(kind)) *operand = (davit_value){.kind = kind};
    for (uint32_t part = 0; operand->kind == kind && part < kind_of(kind)->parts; part++)
        kind_of(kind)->store(&operand->as, part, factor);
    return DAVIT_OK;
}

/* Floating-point sums depend on their order, so adds and multipliers are kept in the order of their
 * bytes, which arrival has no part in. Sets stay oldest first. */
void modifier_sort(struct link *list, struct override *override) {
    if (override->op == DAVIT_OVERRIDE_SET) return;
    LIST_EACH(struct override, other, list, entry.in_subject) {
        if (other->op == DAVIT_OVERRIDE_SET ||
            memcmp(other->operand.raw, override->operand.raw, sizeof other->operand.raw) <= 0)
            continue;
        list_remove(&override->entry.in_subject);
        list_insert_before(&other->entry.in_subject, &override->entry.in_subject);
        return;
    }
}

static struct rank rank_of(const struct override *override) {
    const struct scope *scope = override->entry.scope;
    return (struct rank){scope->specificity, override->priority, scope->origin};
}

void modifier_apply(const struct base *base, const struct link *list, const struct field *field,
                    uint64_t value[2]) {
    const struct kind *kind = &kinds[field ? field->kind : DAVIT_KIND_F64];
    const struct override *winner = NULL;
    bool calculates = false;
    LIST_EACH(const struct override, override, list, entry.in_subject) {
        if (override->field != field) continue;
        if (override->op != DAVIT_OVERRIDE_SET)
            calculates = true;
        else if (!winner || rank_compare(base, rank_of(override), rank_of(winner)) < 0)
            winner = override;
    }
    if (winner) memcpy(value, winner->operand.raw, sizeof winner->operand.raw);
    for (uint32_t part = 0; calculates && part < kind->parts; part++) {
        double sum = 0;
        double product = 1;
        LIST_EACH(const struct override, override, list, entry.in_subject) {
            if (override->field != field || override->op == DAVIT_OVERRIDE_SET) continue;
            double operand =
                kind->parts > 1 ? kind->load(&override->operand, part) : override->operand.number;
            if (override->op == DAVIT_OVERRIDE_ADD)
                sum += operand;
            else
                product *= operand;
        }
        kind->store(value, part, (kind->load(value, part) + sum) * product);
    }
}

static void restore_base(struct ledger *ledger, const struct note *note) {
    struct component component = noted_component(ledger, note);
    const struct field *field = type_field(note->subject, (uint32_t)note->detail);
    if (component.bytes && field_write(component, field, note->bytes))
        component_notify(component, field);
}

davit_status field_set(struct component component, const struct field *field,
                       const davit_value *value) {
    struct ledger *ledger = row_world(component.row)->ledger;
    TRY(dispatch_check(ledger));
    if (UNLIKELY(ledger->recording)) {
        struct note note = {.rollback = restore_base,
                            .subject = component.column->type,
                            .id = row_actor(component.row).id,
                            .detail = field->name.key};
        read_base(component, field, note.bytes);
        TRY(journal_note(ledger, note));
    }
    if (field_write(component, field, &value->as)) component_notify(component, field);
    return DAVIT_OK;
}
