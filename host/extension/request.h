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
/* As davit_component_add() and davit_component_remove(). The second takes a `scope` of NULL too. */
davit_status request_add_type(struct scope *scope, struct row row, const struct type *type);
davit_status request_remove_type(const struct scope *scope, struct row row,
                                 const struct symbol *type);
/* As davit_override_add(), on a class. The operand has been checked against the field. With
 * `when`, it is on an actor only while those facts hold. */
davit_status request_override(struct scope *scope, const davit_override_desc *desc,
                              const char *const *when, davit_entry *entry);
davit_status request_handler(struct scope *scope, const davit_handler_desc *desc,
                             davit_request *handle);
/* Makes it the newest handler of its class or actor; see entry_make_newest(). */
davit_status handler_renew(struct request *handler);
davit_status request_retain(struct scope *scope, davit_request handle);
/* `scope` may be NULL. */
davit_status request_release(struct world *world, const struct scope *scope, davit_request handle);

#endif
