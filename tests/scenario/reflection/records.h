/* Reflection's records as text. */
#ifndef TESTS_REFLECTION_RECORDS_H
#define TESTS_REFLECTION_RECORDS_H

#include "yard.h"

/* Each record as {key=value ...}, with only the `keys` that are named, as "name|fields|kind", at
 * any depth. With NULL it has them all. */
const char *records_of(davit_scope scope, const char *keys, davit_reflect_desc desc);
#define RECORDS(scope, keys, TOPIC, ...)                                                           \
    records_of(scope, keys, (davit_reflect_desc){.topic = DAVIT_REFLECT_##TOPIC, __VA_ARGS__})

/* A visitor that adds one to an int. */
davit_status count_record(const davit_value *record, void *count);

#endif
