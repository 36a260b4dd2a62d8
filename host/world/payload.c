#include "world/payload.h"

static davit_status need_values(struct payload *payload) {
    const struct event_layout *sent = payload->sent;
    if (!sent || payload->values) return DAVIT_OK;
    davit_value *values = payload->few_values;
    if (sent->count > FEW_PAYLOAD_VALUES)
        values = arena_alloc(payload->base, &payload->arena, (sent->count + 1) * sizeof *values);
    if (!values) return DAVIT_NO_MEMORY;
    event_layout_load(sent, payload->sent_data, values);
    payload->values = values;
    return DAVIT_OK;
}

static davit_status need_struct(struct payload *payload, const struct event_layout *layout) {
    if (payload->made == layout) return DAVIT_OK;
    TRY(need_values(payload));
    payload->made = NULL;
    payload->made_data = layout->size > FEW_PAYLOAD_BYTES
                             ? arena_alloc(payload->base, &payload->arena, layout->size)
                             : payload->few_bytes;
    if (!payload->made_data) return DAVIT_NO_MEMORY;
    TRY(event_layout_store(payload->base, layout, payload->values, payload->made_data));
    payload->made = layout;
    return DAVIT_OK;
}

davit_status payload_give(struct payload *payload, const struct event_layout *layout,
                          davit_event *event) {
    bool is_as_sent = layout && payload->sent && layout->form == payload->sent->form;
    if (!is_as_sent) TRY(layout ? need_struct(payload, layout) : need_values(payload));
    event->payload = layout ? NULL : payload->values;
    event->data = !layout ? NULL : is_as_sent ? payload->sent_data : payload->made_data;
    return DAVIT_OK;
}
