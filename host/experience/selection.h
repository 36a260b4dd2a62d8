/* Running an experience with only some features, as `davit run --only` does. */
#ifndef DAVIT_EXPERIENCE_SELECTION_H
#define DAVIT_EXPERIENCE_SELECTION_H

#include "experience/experience.h"

struct selection {
    const char *path; /* of the experience, as in struct experience */
    uint32_t count;
    davit_name names[];
};

/* If the selection is for this experience, that lists its names and no others. One that it listed
 * already keeps its range and its roles, and a provider that it drops still stands in where it is
 * required. `selection` may be NULL. */
davit_status selection_apply(struct base *base, const struct selection *selection,
                             struct experience *experience);
/* Whether the report's fault is only that an action or the pawn of the experience names something
 * that a selection left out, such as a class or a setting's kind. If so it is logged and taken off
 * the report, and that part is to go.
 */
bool selection_excuses(const struct experience *experience, struct report *report);

#endif
