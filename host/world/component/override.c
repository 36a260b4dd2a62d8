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

ALWAYS_INLINE void write_field(struct component component, const struct field *field,
                               const uint64_t base[2], bool notify) {
    uint64_t value[2] = {base[0], base[1]};
    /* What the server sends has its overrides in it already. */
    struct row bearer = field->replicated ? actor_bearer(component.row) : (struct row){0};
    const struct link *list = overrides_of(component.row);
    if (!list_is_empty(list) && (!bearer.page || !row_has(bearer, ROW_MIRRORED)))
        modifier_apply(row_world(component.row)->base, list, field, value);
    void *bytes = (char *)component.bytes + field->offset;
    notify =
        notify && component.column->type->desc.changed && memcmp(bytes, value, field->width) != 0;
    copy_small(bytes, value, field->width);
    if (notify) component_notify(component, field);
}

static void undo_override(struct ledger *ledger, struct entry *entry) {
    (void)ledger;
    const struct override *override = (struct override *)entry;
    write_field(subject_of(override), override->field, override->base, true);
}

static davit_name override_label(const struct entry *entry) {
    return ((const struct override *)entry)->field->name;
}

const struct entry_kind override_kind = {
    .name = "override", .undo = undo_override, .label = override_label};

void *override_base(struct component component, const struct field *field) {
    LIST_EACH(struct override, override, overrides_of(component.row), entry.in_subject) {
        if (override->field == field) return override->base;
    }
    return NULL;
}

ALWAYS_INLINE void read_base(struct component component, const struct field *field,
                             uint64_t base[2]) {
    const void *hidden = override_base(component, field);
    base[0] = base[1] = 0;
    copy_small(base, hidden ? hidden : (char *)component.bytes + field->offset, field->width);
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
    write_field(*component, field, override->base, true);
    return DAVIT_OK;
}

bool override_set_base(struct component component, const struct field *field, const void *value) {
    const uint64_t *base = NULL;
    LIST_EACH(struct override, override, overrides_of(component.row), entry.in_subject) {
        if (override->field == field) base = memcpy(override->base, value, field->width);
    }
    if (base) write_field(component, field, base, true);
    return base;
}

void overrides_rebase(struct component component) {
    LIST_EACH(struct override, override, overrides_of(component.row), entry.in_subject) {
        if (override->subject == component.column)
            memcpy(override->base, (char *)component.bytes + override->field->offset,
                   override->field->width);
    }
    LIST_EACH(struct override, override, overrides_of(component.row), entry.in_subject) {
        if (override->subject == component.column)
            write_field(component, override->field, override->base, false);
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
    write_field(next, field, override->base, true);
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

void override_refresh(const struct override *override) {
    write_field(subject_of(override), override->field, override->base, true);
}

static bool is_vector(davit_kind kind) {
    return kind == DAVIT_KIND_VEC2 || kind == DAVIT_KIND_VEC3;
}

davit_status override_operand(struct base *base, davit_kind kind, davit_override_op op,
                              const davit_value *given, davit_value *operand) {
    if (op == DAVIT_OVERRIDE_SET) return value_convert(base, given, kind, operand);
    bool is_number = kind >= DAVIT_KIND_I32 && kind <= DAVIT_KIND_F64;
    if ((unsigned)op > DAVIT_OVERRIDE_MULTIPLY)
        return fail(base, DAVIT_INVALID, "there is no override operation %u", (unsigned)op);
    if (is_vector(kind) && (op == DAVIT_OVERRIDE_ADD || is_vector(given->kind)))
        return value_convert(base, given, kind, operand);
    if (!is_vector(kind) && !is_number)
        return fail(base, DAVIT_WRONG_TYPE,
                    "a field of kind %s can be set, but not added to or multiplied",
                    kind_name(kind));
    if (given->kind == DAVIT_KIND_F64)
        *operand = davit_value_f64(NULL, given->as.f64);
    else
        TRY(value_convert(base, given, DAVIT_KIND_F64, operand));
    if (!isfinite(operand->as.f64))
        return fail(base, DAVIT_OUT_OF_RANGE, "an override needs a finite number");
    float factor = (float)operand->as.f64;
    if (is_vector(kind)) *operand = davit_value_vec3(NULL, (davit_vec3){factor, factor, factor});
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

static void calculate(davit_kind kind, const double sum[3], const double product[3],
                      uint64_t bytes[2]) {
    davit_value value = {.kind = kind, .as.raw = {bytes[0], bytes[1]}};
    switch (kind) {
    case DAVIT_KIND_I32:
        value.as.i32 =
            (int32_t)fmax(INT32_MIN, fmin(INT32_MAX, round((value.as.i32 + sum[0]) * product[0])));
        break;
    case DAVIT_KIND_U64: {
        double result = round(((double)value.as.u64 + sum[0]) * product[0]);
        value.as.u64 = result >= 0x1p64 ? UINT64_MAX : (uint64_t)fmax(0, result);
        break;
    }
    case DAVIT_KIND_F32:
        value.as.f32 = (float)(((double)value.as.f32 + sum[0]) * product[0]);
        break;
    case DAVIT_KIND_F64: value.as.f64 = (value.as.f64 + sum[0]) * product[0]; break;
    default:
        value.as.vec3.x = (float)(((double)value.as.vec3.x + sum[0]) * product[0]);
        value.as.vec3.y = (float)(((double)value.as.vec3.y + sum[1]) * product[1]);
        value.as.vec3.z = (float)(((double)value.as.vec3.z + sum[2]) * product[2]);
    }
    bytes[0] = value.as.raw[0];
    bytes[1] = value.as.raw[1];
}

void modifier_apply(const struct base *base, const struct link *list, const struct field *field,
                    uint64_t value[2]) {
    davit_kind kind = field ? field->kind : DAVIT_KIND_F64;
    const struct override *winner = NULL;
    double sum[3] = {0, 0, 0};
    double product[3] = {1, 1, 1};
    bool calculates = false;
    LIST_EACH(const struct override, override, list, entry.in_subject) {
        if (override->field != field) continue;
        if (override->op == DAVIT_OVERRIDE_SET) {
            if (!winner || rank_compare(base, rank_of(override), rank_of(winner)) < 0)
                winner = override;
            continue;
        }
        calculates = true;
        for (int axis = 0; axis < (is_vector(kind) ? 3 : 1); axis++) {
            double operand = is_vector(kind) ? (double) override->operand.vector[axis]
                                             : override->operand.number;
            if (override->op == DAVIT_OVERRIDE_ADD)
                sum[axis] += operand;
            else
                product[axis] *= operand;
        }
    }
    if (winner) memcpy(value, winner->operand.raw, sizeof winner->operand.raw);
    if (calculates) calculate(kind, sum, product, value);
}

static void set_base(struct component component, const struct field *field, const void *value) {
    if (row_has(component.row, ROW_HAS_ENTRIES) && override_set_base(component, field, value))
        return;
    void *bytes = (char *)component.bytes + field->offset;
    if (memcmp(bytes, value, field->width) == 0) return;
    memcpy(bytes, value, field->width);
    component_notify(component, field);
}

static void restore_base(struct ledger *ledger, const struct note *note) {
    struct component component = noted_component(ledger, note);
    if (component.bytes)
        set_base(component, type_field(note->subject, (uint32_t)note->detail), note->bytes);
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
        const void *base = override_base(component, field);
        memcpy(note.bytes, base ? base : (char *)component.bytes + field->offset, field->width);
        TRY(journal_note(ledger, note));
    }
    set_base(component, field, value->as.raw);
    return DAVIT_OK;
}
