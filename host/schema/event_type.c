#include "schema/event_type.h"

#include "base/names.h"

static davit_status event_type_fill(struct base *base, struct event_type *event,
                                    const davit_event_desc *desc) {
    static const struct shape empty = {.kind = DAVIT_KIND_RECORD};
    if ((unsigned)desc->from > DAVIT_CLIENT)
        return fail(base, DAVIT_INVALID, "there is no role %u", (unsigned)desc->from);
    event->from = desc->from;
    event->payload = &empty;
    if (!desc->fields || !desc->fields->size) return DAVIT_OK;
    TRY(shape_make(base, &event->definition.arena, desc->fields, &event->payload));
    if (event->payload->kind != DAVIT_KIND_RECORD)
        return fail(base, DAVIT_INVALID, "its field has no name");
    for (uint32_t i = 0; i < event->payload->member_count; i++)
        TRY(name_check(base, event->payload->members[i].initial.key, NOT_IN_EVENT_FIELD));
    return DAVIT_OK;
}

davit_status event_type_define(struct registry *registry, struct scope *scope,
                               const davit_event_desc *desc) {
    struct base *base = registry->ledger->base;
    struct event_type *event = mem_alloc(base, sizeof *event);
    if (!event) return DAVIT_NO_MEMORY;
    davit_status status = event_type_fill(base, event, desc);
    if (!status)
        return registry_define(registry, scope, SYMBOL_EVENT, desc->name, &event->definition);
    definition_free(base, &event->definition);
    return fail_within(base, status, "event '%s'", desc->name ? desc->name : "");
}

const char *event_types_clash(const struct event_type *a, const struct event_type *b) {
    for (uint32_t i = 0; i < a->payload->member_count; i++) {
        const struct shape *field = &a->payload->members[i];
        const struct shape *other = shape_member(b->payload, field->initial.key, i);
        if (other && !shape_is_like(field, other)) return field->initial.key;
    }
    return NULL;
}
