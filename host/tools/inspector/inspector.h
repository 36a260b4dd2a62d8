/* The inspector: a page in the browser, which gives lines to a console. */
#ifndef DAVIT_TOOLS_INSPECTOR_INSPECTOR_H
#define DAVIT_TOOLS_INSPECTOR_INSPECTOR_H

#include "tools/console/console.h"
#include "tools/profile.h"

struct inspector;

/* It hears the session's log from now on, and holds the profile while a page is open. On failure
 * session_error() has the cause. */
davit_status inspector_open(struct session *session, struct console *console,
                            struct profile *profile, uint16_t port, struct inspector **result);
/* Before any of those three. NULL is fine, here and in the last two below. */
void inspector_close(struct inspector *inspector);

const char *inspector_address(const struct inspector *inspector);
/* It is readable when polling has something to do. */
int inspector_descriptor(const struct inspector *inspector);
/* Between frames, and not during a line of the console's. */
void inspector_poll(struct inspector *inspector);

#endif
