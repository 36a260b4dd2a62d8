#include "world/component/component.h"

#include "base/names.h"
#include "scope/journal.h"
#include "world/actor/actor.h"
#include "world/actor/hierarchy.h"

#include <string.h>

struct row component_carrier(const struct column *proxy, struct row row) {
    const davit_actor *carrier = column_bytes(proxy, row);
    return carrier ? directory_find(&row_world(row)->runtime->directory, *carrier)
                   : (struct row){0};
}

void component_refuse(struct row row, const struct type *type) {
    struct base *base = row_world(row)->base;
    error_set(base, "this %s has no %s", row_class_name(row),
              name_text(base, type->definition.name));
}

struct component noted_component(struct ledger *ledger, const struct note *note) {
    struct row row = directory_find(&runtime_of(ledger)->directory, (davit_actor){note->id});
    return row.page ? component_find(row, note->subject) : (struct component){0};
}

static void call(struct component component, davit_lifecycle_callback callback,
                 const struct field *field) {
    const struct column *column = component.column;
    struct ledger *ledger = column->table->world->ledger;
    davit_lifecycle event = component_event(column, column_chunk(column, component.row.page),
                                            component.row, DAVIT_END_NONE);
    if (field) event.field = field_handle(column->type, field);
    dispatch_enter(ledger, field ? "change of" : "activation of",
                   field ? field->name : column->type->definition.name);
    WITNESS_RUN(ledger->base, callback);
    callback(&event);
    dispatch_leave(ledger);
}

static bool is_catching_up(const struct column *column, struct row row) {
    const struct chunk *chunk = column_chunk(column, row.page);
    for (unsigned step = 0; step < STEP_ACTIVATE; step++) {
        if ((column->steps & (1U << step)) && !bits_has(chunk_steps(chunk, step), row.index))
            return true;
    }
    return false;
}

void column_switch(struct column *column, struct row row, bool marked) {
    uint64_t *mask = chunk_steps(column_chunk(column, row.page), STEP_ACTIVATE);
    if (marked)
        bits_set(mask, row.index);
    else
        bits_clear(mask, row.index);
    column->table->cache_revision += !column->is_switched;
    column->is_switched = true;
    column->table->world->departures++;
}

/* What the mask of STEP_ACTIVATE has for a component that is, or is not, active. */
static bool bit_for(const struct column *column, bool active) {
    return column->steps & (1U << STEP_ACTIVATE) ? active : !active;
}

bool component_is_active(struct component component) {
    struct chunk *chunk = column_chunk(component.column, component.row.page);
    return bits_has(chunk_steps(chunk, STEP_ACTIVATE), component.row.index) ==
           bit_for(component.column, true);
}

static void switch_to(struct component component, bool active) {
    const struct type *type = component.column->type;
    column_switch(component.column, component.row, bit_for(component.column, active));
    davit_lifecycle_callback callback = (active ? type->start : type->stop)[STEP_ACTIVATE];
    if (callback) call(component, callback, NULL);
}

static void restore_activation(struct ledger *ledger, const struct note *note) {
    struct component component = noted_component(ledger, note);
    if (component.bytes && !row_has(component.row, ROW_DEAD) &&
        component_is_active(component) != note->detail)
        switch_to(component, note->detail);
}

davit_status component_announce_set(struct component component, const struct field *field,
                                    const void *value) {
    const struct world *world = row_world(component.row);
    struct row bearer = actor_bearer(component.row);
    if (!world->before.in_changing.next || !bearer.page) return DAVIT_OK;
    return world->runtime->hooks->setting_component(bearer, component.column->type, field, value);
}

static davit_status note_switch(struct component component, bool active) {
    struct ledger *ledger = row_world(component.row)->ledger;
    if (list_is_empty(&runtime_of(ledger)->changing)) return DAVIT_OK;
    struct note note = {.rollback = restore_activation,
                        .subject = component.column->type,
                        .id = row_actor(component.row).id,
                        .detail = !active};
    note.place = journal_place(restore_activation, note.id, (uintptr_t)note.subject);
    if (component_is_active(component) != active) TRY(journal_note(ledger, note));
    TRY(component_announce_set(component, NULL, &active));
    journal_overrule(ledger, note.place);
    return DAVIT_OK;
}

davit_status component_activate(struct component component, bool active) {
    struct column *column = component.column;
    struct world *world = column->table->world;
    struct row row = component.row;
    if (component_is_active(component) == active) return note_switch(component, active);
    bool ending = row_has(row, ROW_DEAD) || component_is_ending(column, row);
    if (ending || row_state(row)->stage < STAGE_INITIALIZE_COMPONENTS)
        return fail(world->base, DAVIT_WRONG_STAGE, "%s cannot be switched at the stage %s",
                    name_text(world->base, column->type->definition.name),
                    ending ? "end_play" : stage_name(row_state(row)->stage));
    if (is_catching_up(column, row))
        return fail(world->base, DAVIT_WRONG_STAGE,
                    "%s cannot be switched before its stage initialized",
                    name_text(world->base, column->type->definition.name));
    TRY(dispatch_check(world->ledger));
    TRY(note_switch(component, active));

    switch_to(component, active);
    return DAVIT_OK;
}

void component_notify(struct component component, const struct field *field) {
    davit_lifecycle_callback changed = component.column->type->desc.changed;
    if (changed && !row_has(component.row, ROW_DEAD)) call(component, changed, field);
}
