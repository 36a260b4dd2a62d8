/* Attaching handlers to the actors that they are due on, and detaching them from the rest. */
#ifndef DAVIT_EXTENSION_HANDLER_H
#define DAVIT_EXTENSION_HANDLER_H

#include "extension/records.h"

/* An attachment has its handler as its subject, and ENTRY_USED unless its attach failed. */
extern const struct entry_kind attachment_kind;

/* Puts a new handler into effect, and takes an ended one out of it. */
davit_status handler_apply(struct request *handler);
void handler_withdraw(struct request *handler);

struct scope *attachment_find(const struct request *handler, struct row row);
/* The first type that it needs and the actor lacks, or NULL. */
const struct symbol *handler_missing_type(const struct request *handler, struct row row);

/* The actor's handlers in running order, or its reverse: start with NULL. Callbacks may add and
 * remove handlers between calls. */
struct request *handler_next(struct row row, const struct request *after);
struct request *handler_previous(struct row row, const struct request *before);

/* Attaches and detaches what is due on one actor. */
void handlers_settle(struct row row, bool forwards);
/* The same, and detaches handlers that no longer reach its class. */
void handlers_review(struct row row);

/* For the handlers of a reload, from which the actor was hidden until now. */
void handlers_greet_arriving(struct row row);

void handlers_receiver_added(struct row row);
void handlers_receiver_removed(struct row row);
void handlers_hear(struct row row, const davit_event *event);

#endif
