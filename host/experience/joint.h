/* Opening the joints that a change calls for; see feature/pairing.h. It is done once the change's
 * features have entered, since they may add pairings as they do. */
#ifndef DAVIT_EXPERIENCE_JOINT_H
#define DAVIT_EXPERIENCE_JOINT_H

#include "experience/outlook.h"
#include "feature/pairing.h"

/* A joint that has been registered and loaded, and has yet to enter the world. */
struct opening {
    struct pairing *pairing;
    struct module *module; /* the load list holds it */
};

struct openings {
    struct opening *items;
    uint32_t count, capacity;
};

/* Fills an empty list with one for each due pairing whose parties will all be there, unless it has
 * that joint already. They are by their owners' names, and then in the order of each one's actions.
 */
davit_status joints_prepare(struct outlook *outlook, struct load_list *load_list,
                            struct openings *openings);

#endif
