/* Copying, comparing and converting lists of davit_value. */
#ifndef DAVIT_BASE_VALUES_H
#define DAVIT_BASE_VALUES_H

#include "base/base.h"

/* "f32", "vec2" and so on, as files spell them. */
const char *kind_name(davit_kind kind);
/* The bytes that a field of this kind takes; 0 if a field cannot be of it. */
uint32_t kind_width(davit_kind kind);

/* The bytes of a deep copy; 0 if the list nests more than 64 deep. Any thread. */
size_t values_measure(const davit_value *list);
/* Writes a deep copy into values_measure() bytes. Any thread. */
davit_value *values_pack(const davit_value *list, void *memory);
/* A deep copy in one allocation, for mem_free(). */
davit_status values_copy(struct base *base, const davit_value *list, davit_value **copy);
bool values_equal(const davit_value *a, const davit_value *b);

/* Converts to the kind of a field. The result has no key, and its unused bytes are zero. */
davit_status value_convert(struct base *base, const davit_value *from, davit_kind kind,
                           davit_value *to);

/* To nanoseconds. Refuses what is negative, not a number, or over a century. */
davit_status seconds_to_time(struct base *base, const char *what, double seconds, uint64_t *time);

#endif
