/* The entries of the ledger that a save has records of. Saving writes those, and loading looks for
 * the entries that are like them. */
#ifndef DAVIT_SAVE_ENTRY_RECORD_H
#define DAVIT_SAVE_ENTRY_RECORD_H

#include "save/format.h"

struct entry_record {
    struct saved_entry saved; /* without its scope, actor and value */
    const struct scope *scope;
    davit_actor actor;
    uint64_t serial; /* for the sorts that come in order */
};

/* False for an entry that a save has no record of. */
bool entry_record_of(const struct entry *entry, struct entry_record *record);

#endif
