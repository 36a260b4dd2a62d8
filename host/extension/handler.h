/* Attaching handlers to the actors that they are due on, and detaching them from the rest. */
#ifndef DAVIT_EXTENSION_HANDLER_H
#define DAVIT_EXTENSION_HANDLER_H

#include "extension/records.h"

/* An attachment has its handler as its subject, and ENTRY_USED unless its attach failed. */
extern const struct entry_kind attachment_kind;

/* Puts a new handler into effect, and takes an ended one out of it. */
davit_status handler_apply(struct request *handler);
void handler_withdraw(struct request *handler);

ALWAYS_INLINE struct scope *attachment_find(const struct request *handler, struct row row) {
    SEARCH_EACH(row_world(row)->ledger, struct scope, scope, row_entries(row, ON_ACTOR_SCOPES),
                (uintptr_t)handler) {
        if (scope->subject == handler) return scope;
    }
    return NULL;
}

/* Attaches it to one actor or detaches it, as is due. */
void handler_settle(struct request *handler, struct row row);
/* The same for all the actor's handlers, and detaches those that no longer reach its class. */
void handlers_review(struct row row);
/* At a reload's commit: detaches those that keep pointers to components which it replaces. */
void handlers_drop_pointers(struct row row);

/* For the handlers of a reload, from which the actor was hidden until now. */
void handlers_greet_arriving(struct row row);

void handlers_receiver_added(struct row row);
void handlers_receiver_removed(struct row row);
void handlers_hear(struct row row, const davit_event *event);

#endif
