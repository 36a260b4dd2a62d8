/* Init states; davit/init_state.h has the contracts. Arguments have been checked by the caller. */
#ifndef DAVIT_EXTENSION_INIT_STATE_H
#define DAVIT_EXTENSION_INIT_STATE_H

#include "extension/init_order.h"

davit_status init_join(struct scope *scope, struct row row, const char *part, davit_entry *handle);
davit_status init_advance(struct row row, const char *part, const char *state);
/* Whether an entry is a part, and if so, whose it is and how far it has got. */
bool init_part_read(const struct entry *entry, struct row *row, davit_name *state);
/* Whether an entry is a wait, and if so, for which part; that may be none. */
bool init_wait_read(const struct entry *entry, davit_name *part);
/* Whether an entry is a part that holds up this wait, which is on the same actor. */
bool init_part_delays(const struct entry *entry, const struct entry *wait);
bool init_reached(struct row row, const char *part, const char *state);
davit_status init_wait(struct scope *scope, struct row row, const char *part, const char *state,
                       davit_actor_callback reached, void *user, davit_entry *handle);
/* Listens to `row`, or if that is none to `class` and its subclasses. */
davit_status init_listen(struct scope *scope, const struct symbol *class, struct row row,
                         const davit_init_listener_desc *desc, davit_entry *handle);

#endif
