/* Values to send with a declared event. They are ordinary ones, since a feature need not be ready
 * for what no sender would give it. */
#ifndef DAVIT_TOOLS_SOAK_SAMPLE_H
#define DAVIT_TOOLS_SOAK_SAMPLE_H

#include <davit/host.h>

/* " FIELD=VALUE" for each field of an event's record, with a gap for each actor. For free(). */
char *sample_payload(const davit_value *event);
/* The line with such a payload behind it, and `actor` in the gaps. For free(). */
char *sample_append(const char *line, const char *payload, const char *actor);

#endif
