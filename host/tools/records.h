/* Reading the records of davit_reflect(). */
#ifndef DAVIT_TOOLS_RECORDS_H
#define DAVIT_TOOLS_RECORDS_H

#include "tools/text.h"

/* "" if it is absent. */
static inline const char *record_text(const davit_value *record, const char *key) {
    return davit_values_text(record, key, "");
}

static inline bool record_flag(const davit_value *record, const char *key) {
    return davit_values_number(record, key, 0) != 0;
}

/* Of a field, or of a list's items. */
static inline davit_kind record_kind(const davit_value *record) {
    return (davit_kind)davit_values_number(record, "kind_id", DAVIT_KIND_NONE);
}

/* Among the record's `fields`, the one of that name; or NULL. */
const davit_value *record_field(const davit_value *record, const char *name);

/* Visitors that add to a struct words: the record's name, and the name of each of its fields. */
davit_status record_collect_name(const davit_value *record, void *words);
davit_status record_collect_fields(const davit_value *record, void *words);

#endif
