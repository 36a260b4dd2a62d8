/* Layouts: the struct that a plugin, or the game, says it was built with for a component type.
 * Equal statements by one contributor share a layout, which lasts while any scope holds it. */
#ifndef DAVIT_SCHEMA_LAYOUT_H
#define DAVIT_SCHEMA_LAYOUT_H

#include "schema/type.h"

struct layout {
    struct contributor *code;
    struct symbol *symbol;
    davit_name type_name; /* qualified, as it was when stated */
    struct link in_symbol, in_code;
    struct link holds; /* entries */
    uint32_t size, count;
    struct field fields[]; /* with only a name, a kind and an offset */
};

/* Finds the code's layout that is like this, or makes one. Follow it with layout_tidy(). */
davit_status layout_open(struct base *base, struct contributor *code, const struct type *type,
                         size_t size, const davit_field_desc *fields, struct layout **layout);
/* Once for each scope, and not for one that is closing. */
davit_status layout_hold(struct ledger *ledger, struct scope *scope, struct layout *layout);
/* Frees it if nothing holds it. */
void layout_tidy(struct base *base, struct layout *layout);

/* Whether what an origin holds could ever meet this version of a type. */
static inline bool origin_may_meet(const struct origin *origin, const struct type *type) {
    return origin->holder->reload_phase != RELOAD_LEAVING ||
           type->definition.contributor->reload_phase != RELOAD_ARRIVING;
}

bool layout_may_meet(const struct layout *layout, const struct type *type);

/* Fails unless one component of the type can be used through the layout. */
davit_status layout_check(struct base *base, const struct layout *layout, const struct type *type);

/* Whether an array of them can be too, if layout_check() passes. */
static inline bool layout_has_stride(const struct layout *layout, const struct type *type) {
    return !layout->size || layout->size == type->size;
}

COLD davit_status layout_refuse_stride(struct base *base, const struct layout *layout,
                                       const struct type *type, davit_name tick);

#endif
