/* Overrides of components' fields. */
#include "world/component/override.h"

#include "base/names.h"
#include "scope/journal.h"
#include "world/storage/table_search.h"

#include <string.h>

static struct link *overrides_of(struct row row) {
    return row_entries(row, ON_ACTOR_OVERRIDES);
}

ALWAYS_INLINE struct component subject_of(const struct override *override) {
    struct column *column = override->subject;
    struct row row = directory_row(&column->table->world->runtime->directory, override->slot);
    return (struct component){
        column, row, chunk_bytes(column, column->chunks.items[row.page->index], row.index)};
}

/* `own` is the actor's list, or NULL. */
NO_INLINE static void apply_with_cover(const struct cover *cover, const struct link *own,
                                       uint64_t value[2]) {
    struct modifier both;
    if (own)
        modifier_make(cover->column->table->world->ledger, &cover->overrides, own, cover->field,
                      &both);
    modifier_use(own ? &both : &cover->modifier, cover->field, value);
}

/* Works the field out from its base. With `compares`, it says whether that changed it. */
ALWAYS_INLINE bool show_field(struct component component, const struct field *field,
                              const uint64_t base[2], bool compares) {
    uint64_t value[2] = {base[0], base[1]};
    const struct link *list = overrides_of(component.row);
    const struct cover *cover = cover_on(component, field);
    if (list && list_is_empty(list)) list = NULL;
    if (UNLIKELY(cover) && !field_is_mirrored(component, field))
        apply_with_cover(cover, list, value);
    else if (list && !field_is_mirrored(component, field))
        modifier_apply(row_world(component.row)->ledger, list, field, value);
    void *bytes = (char *)component.bytes + field->offset;
    uint64_t before[2] = {0, 0};
    if (compares) copy_small(before, bytes, field->width);
    copy_small(bytes, value, field->width);
    return compares && (before[0] != value[0] || before[1] != value[1]);
}

bool field_show(struct component component, const struct field *field, const void *base) {
    uint64_t words[2] = {0, 0};
    copy_small(words, base, field->width);
    return show_field(component, field, words, true);
}

ALWAYS_INLINE void refresh(struct component component, struct override *override) {
    if (show_field(component, override->field, override_base(override),
                   component.column->type->desc.changed))
        component_notify(component, override->field);
}

void override_refresh(struct override *override) {
    refresh(subject_of(override), override);
}

static void undo_override(struct ledger *ledger, struct entry *entry) {
    struct override *override = (struct override *)entry;
    if (UNLIKELY(override->is_piled)) modifier_leave(ledger->base, override);
    refresh(subject_of(override), override);
}

davit_name override_label(const struct entry *entry) {
    return ((const struct override *)entry)->field->name;
}

const struct entry_kind override_kind = {
    .name = "override", .undo = undo_override, .label = override_label};

ALWAYS_INLINE const void *find_base(struct component component, const struct field *field) {
    const struct link *list = overrides_of(component.row);
    OVERRIDES_EACH(row_world(component.row)->ledger, override, list, field)
    return override_base(override);
    const struct cover *cover = cover_on(component, field);
    return cover ? cover_base(cover, component.row) : (const char *)component.bytes + field->offset;
}

const void *field_base(struct component component, const struct field *field) {
    return find_base(component, field);
}

ALWAYS_INLINE void read_base(struct component component, const struct field *field,
                             uint64_t base[2]) {
    base[0] = base[1] = 0;
    copy_small(base, find_base(component, field), field->width);
}

davit_status override_check(struct base *base, const struct type *type, const struct field *field,
                            const davit_override_desc *desc, union operand *operand) {
    davit_status status = override_operand(base, field, desc->op, &desc->value, operand);
    return status
               ? fail_within(base, status, "override of %s.%s",
                             name_text(base, type->definition.name), name_text(base, field->name))
               : DAVIT_OK;
}

davit_status override_field(struct scope *scope, const struct component *component,
                            const struct field *field, const davit_override_desc *desc,
                            davit_entry *handle) {
    struct world *world = row_world(component->row);
    union operand operand;
    TRY(override_check(world->base, component->column->type, field, desc, &operand));
    TRY(dispatch_check(world->ledger));

    uint64_t base[2];
    read_base(*component, field, base);
    struct override *override;
    TRY(ACTOR_ENTRY_ADD(scope, &override_kind, component->row, ON_ACTOR_OVERRIDES, &override));
    memcpy(override->base, base, sizeof base);
    override->operand = operand;
    override->subject = component->column;
    override->field = field;
    override->slot = (uint32_t)row_actor(component->row).id;
    override->priority = desc->priority;
    override->op = (uint8_t)desc->op;
    if (!list_is_alone(&override->entry.in_subject))
        TRY(modifier_join(world->ledger, overrides_of(component->row), override));
    entry_give(&override->entry, handle);
    refresh(*component, override);
    return DAVIT_OK;
}

static void set_base(struct row row, const struct field *field, const uint64_t base[2]) {
    OVERRIDES_EACH(row_world(row)->ledger, override, overrides_of(row), field) {
        memcpy(override_base(override), base, sizeof override->base);
        if (override->is_piled) return;
    }
}

NO_INLINE bool field_write(struct component component, const struct field *field,
                           const void *value) {
    uint64_t base[2] = {0, 0};
    copy_small(base, value, field->width);
    const struct cover *cover = cover_on(component, field);
    if (cover) copy_small(cover_base(cover, component.row), base, field->width);
    if (row_has(component.row, ROW_HAS_ENTRIES)) set_base(component.row, field, base);
    return show_field(component, field, base, true);
}

void overrides_rebase(struct component component) {
    const struct ledger *ledger = row_world(component.row)->ledger;
    const struct link *list = overrides_of(component.row);
    SEARCH_EACH(ledger, struct override, override, list, (uintptr_t)component.column) {
        if (override->subject == component.column)
            memcpy(override_base(override), (char *)component.bytes + override->field->offset,
                   override->field->width);
    }
    SEARCH_EACH(ledger, struct override, override, list, (uintptr_t)component.column) {
        if (override->subject == component.column)
            show_field(component, override->field, override_base(override), false);
    }
}

void overrides_drop(struct component component) {
    struct ledger *ledger = row_world(component.row)->ledger;
    const struct link *list = overrides_of(component.row);
    SEARCH_WALK(ledger, struct override, override, list, (uintptr_t)component.column, true) {
        if (override->subject != component.column) continue;
        if (override->is_piled) modifier_leave(ledger->base, override);
        entry_discard(ledger, &override->entry);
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
    const struct field *field = type_field(type, override->field->twin.key);
    if (!next.bytes || !field || !field_is_like(field, override->field) ||
        row_need_side(next.row, SIDE_ENTRIES + ON_ACTOR_OVERRIDES))
        return;
    union operand operand = override->operand;
    davit_status status = field->item ? field_carry(ledger->base, field, override->field,
                                                    &override->operand, operand.raw)
                                      : DAVIT_OK;
    if (status) {
        journal_fault(ledger, status, definition->contributor->name);
        return;
    }

    entry_leave_subject(ledger, &override->entry);
    if (override->is_piled) modifier_leave(ledger->base, override);
    read_base(next, field, override->base);
    override->operand = operand;
    override->subject = next.column;
    override->field = field;
    override->slot = (uint32_t)row_actor(next.row).id;
    row_state(next.row)->flags |= ROW_HAS_ENTRIES;
    list_append(overrides_of(next.row), &override->entry.in_subject);
    status = modifier_join(ledger, overrides_of(next.row), override);
    if (status)
        journal_fault(ledger, status, definition->contributor->name);
    else
        override_refresh(override);
}

static void migrate_page(struct ledger *ledger, struct page *page) {
    ROWS_EACH(index, &page->live) {
        WALK_EACH(ledger, struct override, override, overrides_of((struct row){page, index}))
            migrate(ledger, override);
    }
}

void overrides_migrate(struct world *world, struct table *chosen) {
    dispatch_enter(world->ledger, "reload", (davit_name){0});
    CHOSEN_TABLES_EACH(table, chosen) {
        PAGES_EACH(page, table) {
            if (page->sides[SIDE_ENTRIES + ON_ACTOR_OVERRIDES]) migrate_page(world->ledger, page);
        }
    }
    dispatch_leave(world->ledger);
}
