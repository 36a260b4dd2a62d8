/* Component requests and handlers, and the references that keep them.
 *
 * A request has a scope of its own, in the outermost scope of its maker, so that it can outlive the
 * scope that made it but not the feature. A handler's attachments are that scope's children. */
#ifndef DAVIT_EXTENSION_REQUEST_H
#define DAVIT_EXTENSION_REQUEST_H

#include "extension/records.h"

/* A request's scope has it as its subject, and ENTRY_USED once it has reached an actor. */
extern const struct entry_kind request_kind, reference_kind;

davit_status request_component(struct scope *scope, const davit_request_desc *desc,
                               davit_request *handle);
/* For a type's defaults on one actor. `is_first` says that the actor has no request for the type.
 */
davit_status request_defaults(struct scope *scope, struct row row, const struct symbol *type,
                              bool is_first, davit_request *handle);
/* As davit_override_add(), on a class. The operand has been checked against the field. With
 * `when`, it is on an actor only while those facts hold. */
davit_status request_override(struct scope *scope, const davit_override_desc *desc,
                              const char *const *when, davit_entry *entry);
davit_status request_handler(struct scope *scope, const davit_handler_desc *desc,
                             davit_request *handle);
/* Makes it the newest handler of its class or actor; see entry_make_newest(). */
davit_status handler_renew(struct request *handler);
davit_status request_retain(struct scope *scope, davit_request handle);
/* One that has a scope of its own, and has not ended; or an error. */
davit_status request_find(const struct world *world, davit_request handle,
                          struct request **request);

/* The actor's requests for a type, but for a plain one. */
#define ACTOR_REQUESTS_EACH(item, row, symbol)                                                     \
    SEARCH_EACH(row_world(row)->ledger, const struct scope, item,                                  \
                row_entries(row, ON_ACTOR_REQUESTS),                                               \
                request_key_for(COMPONENTS_BY_TYPE, (symbol)->id))                                 \
    if (((const struct request *)(item)->subject)->type == (symbol))

ALWAYS_INLINE bool actor_has_request(struct row row, const struct symbol *type) {
    ACTOR_REQUESTS_EACH(scope, row, type) return true;
    return plain_reference_find(NULL, row, type);
}

#endif
