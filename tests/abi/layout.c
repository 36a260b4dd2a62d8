/* Today's headers keep all that the frozen ones promised. This file only has to compile. */
#include <stddef.h>

#define SAME_TYPE(value, ...) __builtin_types_compatible_p(__typeof__(value), __VA_ARGS__)
#define ON_64_BITS(condition) (sizeof(void *) != 8 || (condition))

#define MEMBER(T, member, offset, ...)                                                             \
    _Static_assert(ON_64_BITS(offsetof(T, member) == (offset)), #T "." #member " has moved");      \
    _Static_assert(SAME_TYPE(((T *)0)->member, __VA_ARGS__), #T "." #member " has another type");
#define FIXED(T, size) _Static_assert(ON_64_BITS(sizeof(T) == (size)), #T " may not change size");
#define GROWING(T, size) _Static_assert(ON_64_BITS(sizeof(T) >= (size)), #T " may only grow");
#define CONSTANT(name, value) _Static_assert((name) == (value), #name " has another value");
#define FUNCTION(name, ...) _Static_assert(SAME_TYPE(name, __VA_ARGS__), #name " has another type");

#include "v1/layout.inc"
#include "v2/layout.inc"

/* The headers bring no more of the C library than they did, so a user's names stay free. */
typedef int index, strdup, abs, y1, time, link;
