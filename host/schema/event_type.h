/* Declared events. An event's name is a shared word, so several features may each declare it. */
#ifndef DAVIT_SCHEMA_EVENT_TYPE_H
#define DAVIT_SCHEMA_EVENT_TYPE_H

#include "schema/registry.h"
#include "schema/shape.h"

#define NOT_IN_EVENT_NAME ":"
#define NOT_IN_EVENT_FIELD ":.= \"#[]" /* the console writes FIELD=VALUE as one plain word */

struct event_type {
    struct definition definition;
    davit_role from;
    const struct shape *payload; /* a record, which may have no members */
};

davit_status event_type_define(struct registry *registry, struct scope *scope,
                               const davit_event_desc *desc);
/* The name of the first field that both have, but of different kinds; or NULL. */
const char *event_types_clash(const struct event_type *a, const struct event_type *b);

#endif
