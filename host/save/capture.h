/* Writing a world into a save: its actors and components in capture.c, what its scopes hold in
 * capture_ledger.c, and what is parked in it in capture_parked.c. */
#ifndef DAVIT_SAVE_CAPTURE_H
#define DAVIT_SAVE_CAPTURE_H

#include "save/writer.h"

struct capture {
    const struct world *world;
    struct base *base;
    struct writer *writer;

    struct page_numbers *pages; /* by the number of a page */
    uint32_t actor_count;
    struct map group_scopes; /* the numbers of scopes, by the slot of a group in them */
};

/* `notes` have been checked for depth. */
void capture_world(struct writer *writer, const struct world *world, const davit_value *notes);

/* 0 unless it is a living actor of the world. */
uint32_t capture_number(const struct capture *capture, davit_actor actor);
uint32_t capture_value(const struct capture *capture, const davit_value *value);
/* Runs a `save` hook, and gives the number of its blob. */
uint32_t capture_state(const struct capture *capture, const davit_state_desc *desc,
                       const void *state, davit_name whose);

void capture_ledger(struct capture *capture);
void capture_parked(const struct capture *capture);

#endif
