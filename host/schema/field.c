#include "schema/field.h"

#include "base/exact.h"
#include "base/store.h"

static davit_status put_in_store(struct base *base, const struct field *field,
                                 const davit_value *given, enum conversion how, uint64_t bytes[2]) {
    davit_value value;
    bytes[0] = bytes[1] = 0;
    struct arena arena = {0};
    struct shape shape = field_shape(field);
    davit_status status = shape_convert(base, &arena, &shape, given, how, &value);
    if (!status) status = value_store(base, &value, bytes);
    arena_free(base, &arena);
    if (*bytes && field->item) store_find(base, *bytes)->fits = field->item->signature;
    return status;
}

davit_status field_store_any(struct base *base, const struct field *field, const davit_value *given,
                             enum conversion how, uint64_t bytes[2]) {
    if (field_is_stored(field)) return put_in_store(base, field, given, how, bytes);
    davit_value value;
    TRY(how == CONVERT_EXACT     ? value_convert_exactly(base, given, field->kind, bytes, &value)
        : how == CONVERT_WRITTEN ? literal_convert(base, given, field->kind, &value)
                                 : value_convert(base, given, field->kind, &value));
    memcpy(bytes, value.as.raw, sizeof value.as.raw);
    return DAVIT_OK;
}

bool field_is_like(const struct field *field, const struct field *before) {
    return field->kind == before->kind &&
           (!field->item || shape_is_like(field->item, before->item));
}

davit_status field_carry(struct base *base, const struct field *field, const struct field *before,
                         const void *old_bytes, uint64_t bytes[2]) {
    if (field->kind == before->kind &&
        (!field->item || field->item->signature == before->item->signature)) {
        bytes[0] = bytes[1] = 0;
        copy_small(bytes, old_bytes, field->width);
        return DAVIT_OK;
    }
    davit_value old = field_load(base, before, old_bytes);
    return field_store(base, field, &old, CONVERT_CARRIED, bytes);
}
