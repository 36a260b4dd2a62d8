#include "tools/records.h"

const davit_value *record_field(const davit_value *record, const char *name) {
    DAVIT_VALUE_EACH(field, davit_values_list(record, "fields")) {
        if (davit_text_equal(record_text(field->as.items, "name"), name)) return field->as.items;
    }
    return NULL;
}

davit_status record_collect_name(const davit_value *record, void *words) {
    words_add(words, record_text(record, "name"));
    return DAVIT_OK;
}

davit_status record_collect_fields(const davit_value *record, void *words) {
    DAVIT_VALUE_EACH(field, davit_values_list(record, "fields"))
        record_collect_name(field->as.items, words);
    return DAVIT_OK;
}
