/* Matching what a world's scopes hold with a save's entries, and making those that the host can. */
#ifndef DAVIT_SAVE_ENTRIES_H
#define DAVIT_SAVE_ENTRIES_H

#include "save/restoration.h"

/* A hold only asks for its feature, and is left out if that is not installed. */
davit_status entries_make(struct restoration *restoration, const struct saved_entry *entry);
/* Ends the facts, tags, timers and queued events that are not in the save, unless they are new. */
davit_status entries_prune(struct restoration *restoration);
/* The clock, the random stream and the settings. */
davit_status entries_restore_world(const struct restoration *restoration);
/* The time left on timers and ticks, the queued events, and the order that callbacks run in. */
davit_status entries_restore_order(struct restoration *restoration);

#endif
