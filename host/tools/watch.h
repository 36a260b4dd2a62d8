/* Reloads features and experiences when their files change. */
#ifndef DAVIT_TOOLS_WATCH_H
#define DAVIT_TOOLS_WATCH_H

#include "tools/session.h"

struct watch;

/* `experience` is what a world that has failed to load any keeps trying. It is not copied, and may
 * be NULL. On failure session_error() has the cause. */
davit_status watch_open(struct session *session, const char *experience, struct watch **result);
/* NULL is fine, here and below. */
void watch_close(struct watch *watch);

/* Whether a failed load has left files to watch, whose mending would get it tried again. */
bool watch_has_hope(const struct watch *watch);
/* Follows the files that the worlds run from now. Call it after a change. */
void watch_refresh(struct watch *watch);
/* Takes up files that have been written and then left alone for a moment. With `patient` it waits
 * out that moment, so that nothing written before the call is still pending after it. */
void watch_poll(struct watch *watch, bool patient);

#endif
