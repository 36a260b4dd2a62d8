/* The payload of one event, in whichever forms its hearers ask for. Structs that differ meet
 * through keyed values. Small ones take no memory. */
#ifndef DAVIT_WORLD_PAYLOAD_H
#define DAVIT_WORLD_PAYLOAD_H

#include "schema/event_layout.h"

enum { FEW_PAYLOAD_VALUES = 8, FEW_PAYLOAD_BYTES = 128 };

struct payload {
    struct base *base;
    const struct event_layout *sent; /* NULL if it was sent as keyed values */
    const void *sent_data;
    const davit_value *values;       /* for a struct, NULL until they are asked for */
    const struct event_layout *made; /* of the last struct that was asked for, or NULL */
    void *made_data;
    struct arena arena;
    davit_value few_values[FEW_PAYLOAD_VALUES + 1];
    _Alignas(max_align_t) unsigned char few_bytes[FEW_PAYLOAD_BYTES];
};

/* The event has `data` of this layout or, if that is NULL, keyed values. It borrows those. */
static inline void payload_open(struct payload *payload, struct base *base,
                                const davit_event *event, const struct event_layout *layout) {
    payload->base = base;
    payload->sent = layout;
    payload->sent_data = event->data;
    payload->values = event->payload;
    payload->made = NULL;
    payload->arena = (struct arena){0};
}

/* Sets the event's `payload` and `data`, for one who reads this layout or, if that is NULL, keyed
 * values. Those last until it closes, and a struct until the next call. */
davit_status payload_give(struct payload *payload, const struct event_layout *layout,
                          davit_event *event);

static inline void payload_close(struct payload *payload) {
    if (UNLIKELY(payload->arena.newest)) arena_free(payload->base, &payload->arena);
}

#endif
