/* Carrying state from the old version of a feature to the new, in a reload. */
#ifndef DAVIT_WORLD_COMPONENT_RELOAD_H
#define DAVIT_WORLD_COMPONENT_RELOAD_H

#include "world/component/component.h"

static inline davit_state_desc type_state_desc(const struct type *type) {
    return (davit_state_desc){type->size, type->desc.version, type->desc.save, type->desc.restore};
}

/* Memory for a hook's `size` bytes, and for the scope that davit_state_scope() reads after them. */
void *state_buffer(struct base *base, size_t size);

/* These run one hook each. `*bytes` is for mem_free(), whatever the result, and `bytes` is from
 * state_buffer(). `home` is the scope that the state lasts as long as; NULL for a component. */
davit_status state_save(struct ledger *ledger, const davit_state_desc *desc, const void *state,
                        void **bytes, size_t *size);
davit_status state_restore(struct ledger *ledger, const struct scope *home,
                           const davit_state_desc *desc, void *state, uint32_t old_version,
                           void *bytes, size_t size);
/* Runs the old version's save into the new version's restore, if they have them. */
davit_status state_carry(struct ledger *ledger, const struct scope *home,
                         const davit_state_desc *old_desc, const void *old_state,
                         const davit_state_desc *desc, void *state);

/* The old version of a type that is arriving, on the actor that `row` is or is carried for. */
struct component component_predecessor(const struct type *type, struct row row);

/* Copies the fields that both versions have, and what save and restore cover. */
davit_status component_carry(struct component old, struct component next);

#endif
