/* Writing into components: the values of a spawn, and a caller's set, which a failed change takes
 * back. */
#include "base/names.h"
#include "scope/journal.h"
#include "world/component/override.h"

#include <string.h>

/* In a reload, the other version of the type gets what suits it of a value that suits this one. */
COLD static davit_status write_twin(struct row row, const struct type *twin,
                                    const struct field *from, const void *from_bytes) {
    struct base *base = row_world(row)->base;
    struct component component = component_find(row, twin);
    davit_value value = field_load(base, from, from_bytes);
    const struct field *field;
    uint64_t bytes[2];
    value.key = name_text(base, from->name);
    TRY(type_take_value(base, twin, &value, &field, bytes));
    if (field && component.bytes) field_write(component, field, bytes);
    return DAVIT_OK;
}

static davit_status write_values(struct row row, const struct type *type,
                                 const davit_value *values) {
    struct base *base = row_world(row)->base;
    const struct type *twin = (struct type *)definition_twin(&type->definition);
    struct component component;
    TRY(component_need(row, type, &component));
    const bool is_plain = !twin && !component_may_be_overridden(component);
    DAVIT_VALUE_EACH(value, values) {
        const struct field *field;
        uint64_t bytes[2];
        TRY(type_find_field(base, type, value->key, &field));
        davit_status status = field_store(base, field, value, CONVERT_GIVEN, bytes);
        if (status)
            return fail_within(base, status, "%s.%s", name_text(base, type->definition.name),
                               value->key);
        if (is_plain) {
            copy_small((char *)component.bytes + field->offset, bytes, field->width);
            continue;
        }
        field_write(component, field, bytes);
        if (twin) TRY(write_twin(row, twin, field, bytes));
    }
    return DAVIT_OK;
}

davit_status components_write(struct row row, const struct viewer *viewer,
                              const davit_value *components) {
    struct world *world = row_world(row);
    DAVIT_VALUE_EACH(item, components) {
        struct type *type;
        if (item->kind != DAVIT_KIND_LIST)
            return fail(world->base, DAVIT_WRONG_TYPE,
                        "each of a spawn's components is a davit_value_list()");
        TRY(type_find(&world->runtime->registry, viewer, item->key, &type));
        TRY(write_values(row, type, item->as.items));
    }
    return DAVIT_OK;
}

davit_status components_write_whole(struct row row, uint32_t count, const struct type *type,
                                    const void *bytes) {
    const struct type *twin = (struct type *)definition_twin(&type->definition);
    struct component component;
    TRY(component_need(row, type, &component));
    memcpy(component.bytes, bytes, (size_t)count * type->size);
    for (uint32_t i = 0; twin && i < type->fields.count; i++) {
        const struct field *field = &type->fields.items[i];
        TRY(write_twin(row, twin, field, (const char *)bytes + field->offset));
    }
    return DAVIT_OK;
}

static uint64_t fingerprint_of(const struct field *field, const void *value) {
    uint64_t words[2] = {0, 0};
    copy_small(words, value, field->width);
    return hash_pair(hash_mix(words[0]), words[1]);
}

static void restore_base(struct ledger *ledger, const struct note *note) {
    struct component component = noted_component(ledger, note);
    const struct field *field = type_field(note->subject, (uint32_t)note->detail);
    if (component.bytes &&
        !journal_compare(ledger, note->place,
                         fingerprint_of(field, field_base(component, field))) &&
        field_write(component, field, note->bytes))
        component_notify(component, field);
}

/* What a set has to do first while a change is under way, be it the change's or play's. */
COLD static davit_status note_set(struct component component, const struct field *field,
                                  const void *value) {
    struct ledger *ledger = row_world(component.row)->ledger;
    struct note note = {.rollback = restore_base,
                        .subject = component.column->type,
                        .id = row_actor(component.row).id,
                        .detail = field->name.key};
    note.place = journal_place(restore_base, note.id, (uintptr_t)field);
    copy_small(note.bytes, field_base(component, field), field->width);
    journal_compare(ledger, note.place, fingerprint_of(field, note.bytes));
    TRY(journal_note(ledger, note));
    TRY(component_announce_set(component, field, value));
    journal_overrule(ledger, note.place);
    journal_leave(ledger, note.place, fingerprint_of(field, value));
    return DAVIT_OK;
}

davit_status field_set(struct component component, const struct field *field,
                       const uint64_t bytes[2]) {
    struct ledger *ledger = row_world(component.row)->ledger;
    TRY(dispatch_check(ledger));
    if (UNLIKELY(!list_is_empty(&runtime_of(ledger)->changing)))
        TRY(note_set(component, field, bytes));
    if (field_write(component, field, bytes)) component_notify(component, field);
    return DAVIT_OK;
}
