/* The entries that need no world: a plugin's own scopes, undo callbacks and memory. */
#ifndef DAVIT_SCOPE_HOLDINGS_H
#define DAVIT_SCOPE_HOLDINGS_H

#include "scope/ledger.h"

extern const struct entry_kind child_scope_kind;

davit_status child_scope_open(struct ledger *ledger, struct scope *parent, const char *label,
                              struct scope **child);
/* Does not run `undo` when it fails. */
davit_status undo_add(struct ledger *ledger, struct scope *scope, const char *label,
                      void (*undo)(void *), void *data, davit_entry *handle);
/* Runs an undo that was refused with `status`, and gives that error back. */
davit_status undo_run_now(struct ledger *ledger, davit_status status, void (*undo)(void *),
                          void *data);

void *scoped_alloc(struct ledger *ledger, struct scope *scope, size_t size, davit_entry *handle);
/* The memory that an entry holds if it came from that; otherwise NULL. */
void *scoped_memory(const struct entry *entry);

/* Makes `entry` end when `other` closes, as well as with its own scope. Once an entry. */
davit_status entry_bind(struct ledger *ledger, struct entry *entry, struct scope *other);

#endif
