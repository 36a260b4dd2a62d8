#include "world/component/reload.h"

#include "base/names.h"
#include "schema/migration.h"
#include "world/actor/hierarchy.h"
#include "world/component/override.h"

#include <string.h>

void *state_buffer(struct base *base, size_t size) {
    return mem_alloc(base, size < SIZE_MAX / 2 ? size + sizeof(davit_scope) : size);
}

static void prepare_hook(struct ledger *ledger, const struct scope *home, void *bytes,
                         size_t size) {
    davit_scope scope = {&ledger->calls.table, home ? home->entry.id : 0};
    memcpy((char *)bytes + size, &scope, sizeof scope);
    ledger->base->error[0] = '\0';
}

davit_status state_save(struct ledger *ledger, const davit_state_desc *desc, const void *state,
                        void **bytes, size_t *size) {
    *size = desc->save(state, NULL, 0);
    *bytes = state_buffer(ledger->base, *size);
    if (!*bytes) return DAVIT_NO_MEMORY;
    prepare_hook(ledger, NULL, *bytes, *size);
    if (desc->save(state, *bytes, *size) == *size) return DAVIT_OK;
    if (ledger->base->error[0]) return fail_within(ledger->base, DAVIT_FAILED, "`save` failed");
    return fail(ledger->base, DAVIT_INVALID, "`save` asked for one size, and then gave another");
}

static davit_status refuse_state(struct base *base, davit_status status, uint32_t version,
                                 uint32_t old_version, size_t size) {
    if (!base->error[0]) error_set(base, "%s", davit_status_name(status));
    if (version == old_version)
        return fail_within(base, status, "could not restore the %zu bytes that were saved", size);
    return fail_within(base, status,
                       "version %u could not restore the %zu bytes that version %u saved", version,
                       size, old_version);
}

davit_status state_restore(struct ledger *ledger, const struct scope *home,
                           const davit_state_desc *desc, void *state, uint32_t old_version,
                           void *bytes, size_t size) {
    struct base *base = ledger->base;
    prepare_hook(ledger, home, bytes, size);
    davit_status status = desc->restore(state, old_version, bytes, size);
    return status ? refuse_state(base, status, desc->version, old_version, size) : DAVIT_OK;
}

davit_status state_carry(struct ledger *ledger, const struct scope *home,
                         const davit_state_desc *old_desc, const void *old_state,
                         const davit_state_desc *desc, void *state) {
    if (!old_desc->save || !desc->restore || !old_state || !state) return DAVIT_OK;
    struct base *base = ledger->base;
    void *bytes;
    size_t size;
    davit_status status = state_save(ledger, old_desc, old_state, &bytes, &size);
    if (!status)
        status = state_restore(ledger, home, desc, state, old_desc->version, bytes, size);
    else if (bytes)
        status = refuse_state(base, status, desc->version, old_desc->version, size);
    mem_free(base, bytes);
    return status;
}

struct component component_predecessor(const struct type *type, struct row row) {
    const struct definition *twin = definition_predecessor(&type->definition);
    row = actor_bearer(row);
    return twin && row.page ? component_find(row, (const struct type *)twin)
                            : (struct component){0};
}

/* A value that does not fit the field's new kind leaves `bytes` as they are. */
static davit_status convert(struct base *base, const struct type *type, struct field *field,
                            const struct field *before, const void *old_bytes, void *bytes) {
    davit_value old = field_load(base, before, old_bytes);
    davit_status status = migrate_convert(base, &old, field, bytes);
    if (!status || status == DAVIT_NO_MEMORY) return status;
    if (!field->has_lost_values)
        base_log(base, DAVIT_LOG_WARNING, DAVIT_WRONG_TYPE,
                 name_text(base, type->definition.contributor->name),
                 "%s.%s changed its type, and the values that do not fit start again: %s",
                 name_text(base, type->definition.name), name_text(base, field->name), base->error);
    field->has_lost_values = true;
    return DAVIT_OK;
}

davit_status component_carry(struct component old, struct component next) {
    const struct type *type = next.column->type;
    struct base *base = row_world(old.row)->base;
    VEC_EACH(field, &type->fields) {
        const struct field *before = type_field(old.column->type, field->twin.key);
        if (!before || before->transient || field->transient) continue;
        bool is_like = field_is_like(field, before);
        if (!is_like && !type_converts(type)) continue;
        const void *old_bytes = field_base(old, before);
        uint64_t bytes[2];
        if (!is_like) memcpy(bytes, field_base(next, field), field->width);
        davit_status status = is_like ? field_carry(base, field, before, old_bytes, bytes)
                                      : convert(base, type, field, before, old_bytes, bytes);
        if (status)
            return fail_within(base, status, "%s.%s", name_text(base, type->definition.name),
                               name_text(base, field->name));
        field_write(next, field, bytes);
    }
    davit_state_desc from = type_state_desc(old.column->type);
    davit_state_desc to = type_state_desc(type);
    davit_status status =
        state_carry(row_world(old.row)->ledger, NULL, &from, old.bytes, &to, next.bytes);
    return status
               ? fail_within(base, status, "component %s", name_text(base, type->definition.name))
               : DAVIT_OK;
}
