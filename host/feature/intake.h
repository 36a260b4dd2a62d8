/* The units that one change brings in or needs more of, each after all that it requires. */
#ifndef DAVIT_FEATURE_INTAKE_H
#define DAVIT_FEATURE_INTAKE_H

#include "feature/unit.h"

struct intake_item {
    struct unit *unit; /* the intake holds a reference */
    unsigned roles;    /* of the worlds that it is to enter */
};

struct intake {
    struct features *features;
    enum era era; /* of the units that it makes */
    VEC(struct intake_item) items;
    struct map manifests; /* by name: those of its features, for struct search */
    struct map units;     /* by name */
};

/* Sets `units[i]` for each feature of a resolution: to the loaded unit, or to a new one if there is
 * none or that is leaving. Those that are in `world` already are not taken in, and neither is what
 * only they require, which is left NULL. `world` may be NULL. */
davit_status intake_add(struct intake *intake, const struct resolution *resolution,
                        const struct world *world, unsigned roles, struct unit **units);
/* Takes over the caller's reference, whether it succeeds or not. */
davit_status intake_push(struct intake *intake, struct unit *unit, unsigned roles);
/* Releases its units, newest first. */
void intake_free(struct intake *intake);

#endif
