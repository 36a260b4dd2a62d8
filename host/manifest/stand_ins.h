/* Which feature stands in for a name in one resolve. A candidate provides the name, and is a root
 * or is held in the world; one that is only installed, or only required, is none. */
#ifndef DAVIT_MANIFEST_STAND_INS_H
#define DAVIT_MANIFEST_STAND_INS_H

#include "manifest/feature_set.h"

/* Zeroed, but for the first two and the base of the third. */
struct stand_ins {
    struct catalogue *catalogue;
    unsigned roles;
    struct feature_set candidates;
};

davit_status stand_ins_add_roots(struct stand_ins *stand_ins, const struct requirement *roots,
                                 uint32_t count);
/* Gives NULL if the name means the feature that has it. `asker` is NULL for a root. */
davit_status stand_ins_find(struct stand_ins *stand_ins, const struct manifest *asker,
                            const struct requirement *wanted, const struct manifest **provider);

#endif
