/* Converting a value to another kind only if that loses nothing at all. */
#ifndef DAVIT_BASE_EXACT_H
#define DAVIT_BASE_EXACT_H

#include "base/kind.h"

/* As value_convert(), but no number is rounded, a bool is 0 or 1, and a vector can change its
 * length. Its new parts come from `fallback`, which may be NULL for zeroes, and only parts that are
 * zero can go. */
davit_status value_convert_exactly(struct base *base, const davit_value *from, davit_kind kind,
                                   const void *fallback, davit_value *to);

#endif
