/* Sends events that nobody has declared, and learns what their payloads should hold. In the child.
 *
 * A plugin reads a payload with inline code, so the host never hears which keys it wants. But it
 * compares a key letter by letter, and looks at a value only if it likes the kind. So an event is
 * sent, in a forked process, with keys that run into a page that cannot be read. Where that faults
 * gives the next letter. A value that lies on such a page gives the kind. */
#ifndef DAVIT_TOOLS_SOAK_PAYLOADS_H
#define DAVIT_TOOLS_SOAK_PAYLOADS_H

#include "tools/soak/test_host.h"

#define LEARN_WITH "+"

/* For each of the events whose payload is read, it prints a DAVIT_PROBE_READ note, whose payload
 * has " KEY:KIND=VALUE" for each key. After the events may come LEARN_WITH and texts to try in
 * payloads. The words end with NULL. */
void payloads_learn(struct test_host *tested, char *const *events, FILE *to_parent);

/* Sends an event to the world and then to each actor. Its words are such "KEY:KIND=VALUE", and end
 * with NULL. DAVIT_SYNTAX if one is not. */
davit_status payload_send(struct test_host *tested, const char *event, char *const *words);

#endif
