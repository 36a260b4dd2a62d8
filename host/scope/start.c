#include "scope/start.h"

#include "base/hash.h"

void start_forget(struct ledger *ledger) {
    map_free(ledger->base, &ledger->made.others);
    ledger->made.key = 0;
}

davit_status start_stamp(struct ledger *ledger, const struct scope *scope, uint32_t sort,
                         davit_actor owner, uint32_t *stamp) {
    uint32_t occasion = ledger->start.occasion;
    uint64_t key = hash_pair(scope->entry.id, (uint64_t)ledger->start.run << 32 | sort);
    key = hash_pair(hash_pair(key, occasion), owner.id) | 1;
    if (key != ledger->made.key) {
        if (ledger->made.key)
            TRY(map_put_number(ledger->base, &ledger->made.others, ledger->made.key,
                               ledger->made.count));
        ledger->made.key = key;
        ledger->made.count = map_get_number(&ledger->made.others, key);
    }
    *stamp = start_stamp_after(ledger, occasion * (STAMP_COUNT + 1) | (owner.id ? STAMP_OWNED : 0));
    return DAVIT_OK;
}

void scope_note_closed(struct ledger *ledger, struct entry *entry) {
    entry_note_loss(ledger, entry, ENTRY_LOST);
}
