/* A plain request is one for a component's defaults on one actor, with no facts and no priority.
 * Games make and release those all day, so it takes one entry and no other memory: its reference.
 *
 * All that one origin makes for a type in a table are the *members* of one shared request, which
 * ranks for them. That stays when its last member goes, and keeps the column open for the next.
 *
 * An actor has at most one for a type, and it is older than its other requests for that. So the age
 * of the shared request can stand for its own. */
#ifndef DAVIT_EXTENSION_PLAIN_REQUEST_H
#define DAVIT_EXTENSION_PLAIN_REQUEST_H

#include "extension/records.h"

extern const struct entry_kind plain_reference_kind;

ALWAYS_INLINE uint64_t shared_key_for(const struct origin *origin, const struct symbol *type) {
    return hash_pair(type->id, (uintptr_t)origin) | 1;
}

/* The origin's shared request for a type in a table, or NULL. */
ALWAYS_INLINE struct request *shared_request_find(const struct origin *origin,
                                                  const struct table *table,
                                                  const struct symbol *type) {
    SEARCH_EACH(table->world->ledger, const struct scope, scope, &table->match->shared,
                shared_key_for(origin, type)) {
        struct request *shared = scope->subject;
        if (shared->type == type && shared->origin == origin) return shared;
    }
    return NULL;
}

entry_key shared_request_key;

/* The actor must have no request for the type. It is in effect when this returns. */
davit_status plain_request_make(struct scope *scope, struct request *shared, struct row row,
                                davit_request *handle);
/* A reference to the plain request that a handle stands for, or NULL. */
struct plain_reference *plain_request_find(const struct world *world, davit_request handle);
/* `is_started` is for the new reference. */
davit_status plain_request_retain(struct scope *scope, struct plain_reference *other,
                                  bool is_started);
/* For a shared request that ends. */
void plain_requests_discard(struct request *shared);
/* Ends the shared requests that have no members, and so gives back what they keep. */
void plain_requests_trim(const struct table *table);

#endif
