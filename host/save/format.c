#include "save/format.h"

void saved_column_lay_out(struct saved_column *column) {
    uint32_t at = 0;
    VEC_EACH(field, &column->fields) {
        field->at = at;
        at += saved_width(field->kind);
    }
    column->switch_at = at;
    column->state_at = at + (column->flags & COLUMN_SWITCHES ? 1 : 0);
    column->width = column->state_at + (column->flags & COLUMN_STATES ? REFERENCE_WIDTH : 0);
}

void saved_column_free(struct base *base, struct saved_column *column) {
    VEC_FREE(base, &column->fields);
    VEC_FREE(base, &column->runs);
}

bool kind_is_plain(davit_kind kind) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && kind_of(kind)->encode &&
           kind != DAVIT_KIND_BOOL;
}

davit_status spans_add(struct base *base, struct spans *spans, struct span span) {
    if (!spans->count) return VEC_PUSH(base, spans, span);
    struct span *last = &spans->items[spans->count - 1];
    if (last->offset + last->width != span.offset || last->at + last->width != span.at)
        return VEC_PUSH(base, spans, span);
    last->width += span.width;
    return DAVIT_OK;
}
