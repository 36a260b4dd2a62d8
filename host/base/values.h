/* Deep copies of lists of davit_value. */
#ifndef DAVIT_BASE_VALUES_H
#define DAVIT_BASE_VALUES_H

#include "base/kind.h"

/* The bytes of a deep copy; 0 if the list nests more than 64 deep. Any thread. */
size_t values_measure(const davit_value *list);
/* Writes a deep copy into values_measure() bytes. Any thread. */
davit_value *values_pack(const davit_value *list, void *memory);
/* A deep copy in one allocation, for mem_free(). */
davit_status values_copy(struct base *base, const davit_value *list, davit_value **copy);

#endif
