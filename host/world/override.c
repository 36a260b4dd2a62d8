/* Overrides of components' fields. */
#include "base/names.h"
#include "scope/dispatch.h"
#include "world/kin.h"
#include "world/modifier.h"

#include <string.h>

static struct link *overrides_of(struct row row) {
    return row_ties(row, TIE_OVERRIDES);
}

ALWAYS_INLINE struct component subject_of(const struct override *override) {
    struct column *column = override->subject;
    struct row row = directory_row(&column->table->world->realm->directory, override->slot);
    return (struct component){column, row,
                              column->chunks.items[row.page->index]->bytes +
                                  (size_t)row.index * column->stride};
}

ALWAYS_INLINE void write_field(struct component component, const struct field *field,
                               const uint64_t base[2], bool notify) {
    uint64_t value[2] = {base[0], base[1]};
    /* What the server sends has its overrides in it already. */
    struct row bearer = field->replicated ? kin_bearer(component.row) : (struct row){0};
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
    LIST_EACH(struct override, override, overrides_of(component.row), entry.tie) {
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
    TRY(TIED_ADD(scope, &override_kind, component->row, TIE_OVERRIDES, &override));
    memcpy(override->base, base, sizeof base);
    memcpy(override->operand.raw, operand.as.raw, sizeof operand.as.raw);
    override->subject = component->column;
    override->field = field;
    override->slot = (uint32_t)row_actor(component->row).id;
    override->priority = desc->priority;
    override->op = desc->op;
    if (override->entry.tie.next != override->entry.tie.previous)
        modifier_sort(overrides_of(component->row), override);
    entry_give(&override->entry, handle);
    write_field(*component, field, override->base, true);
    return DAVIT_OK;
}

bool override_set_base(struct component component, const struct field *field, const void *value) {
    const uint64_t *base = NULL;
    LIST_EACH(struct override, override, overrides_of(component.row), entry.tie) {
        if (override->field == field) base = memcpy(override->base, value, field->width);
    }
    if (base) write_field(component, field, base, true);
    return base;
}

void overrides_rebase(struct component component) {
    LIST_EACH(struct override, override, overrides_of(component.row), entry.tie) {
        if (override->subject == component.column)
            memcpy(override->base, (char *)component.bytes + override->field->offset,
                   override->field->width);
    }
    LIST_EACH(struct override, override, overrides_of(component.row), entry.tie) {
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
    if (definition->owner->era != ERA_LEAVING || !type ||
        override->entry.scope->origin->holder->era != ERA_STEADY)
        return;
    struct row actor = kin_bearer(old.row);
    struct component next = actor.page ? component_find(actor, type) : (struct component){0};
    const struct field *field = type_field(type, override->field->name.key);
    if (!next.bytes || !field || field->kind != override->field->kind ||
        row_need_side(next.row, SIDE_TIES + TIE_OVERRIDES))
        return;

    entry_untie(ledger, &override->entry);
    read_base(next, field, override->base);
    override->subject = next.column;
    override->field = field;
    override->slot = (uint32_t)row_actor(next.row).id;
    row_state(next.row)->flags |= ROW_TIED;
    list_append(overrides_of(next.row), &override->entry.tie);
    modifier_sort(overrides_of(next.row), override);
    write_field(next, field, override->base, true);
}

static void migrate_page(struct ledger *ledger, struct page *page) {
    ROWS_EACH(index, &page->live) {
        /* Sorting moves them about, so each pass takes the first that is left. */
        for (bool moved = true; moved;) {
            moved = false;
            LIST_EACH(struct override, override, overrides_of((struct row){page, index}),
                      entry.tie) {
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
            if (page && page->sides[SIDE_TIES + TIE_OVERRIDES]) migrate_page(world->ledger, page);
        }
    }
    dispatch_leave(world->ledger);
}

/* The lock keeps the walk's entries where they are, whatever the `changed` callbacks ask for. */
void overrides_rerank(struct scope *scope) {
    struct world *world = scope->origin->world;
    world->locks++;
    for (struct entry *at = &scope->entry; (at = scope_next(scope, at, NULL)) != NULL;) {
        const struct override *override = (struct override *)at;
        uint64_t id = at->id;
        if (at->kind == &override_kind)
            write_field(subject_of(override), override->field, override->base, true);
        if (at->kind == &setting_override_kind) setting_update(override->subject);
        if (at->id != id || (at->flags & ENTRY_HELD) || (at->scope->entry.flags & ENTRY_HELD))
            at = &scope->entry;
    }
    world_unlock(world);
}
