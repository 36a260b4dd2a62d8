/* What a process has one of, and any code may change: signal handlers, the environment, the working
 * folder, the locale, the floating-point mode and so on. A topic names one: "the umask". */
#ifndef DAVIT_TOOLS_TRACK_PROCESS_STATE_H
#define DAVIT_TOOLS_TRACK_PROCESS_STATE_H

#include "tools/text.h"
#include "tools/track/site.h"

/* "TOPIC\nVALUE" for each, sorted. A topic that has its usual value may be left out. */
struct words process_state_read(void);

/* `was` and `is` are "unset" where the topic is left out. */
typedef void (*state_visitor)(void *user, const char *topic, const char *was, const char *is);
void process_state_compare(const struct words *before, const struct words *after,
                           state_visitor visit, void *user);

/* Watches the calls that make such changes. */
void process_state_track(void);
/* Whether a library that is no plugin's made the last change to a topic. Otherwise `site` gets the
 * plugin's call that did, or NULL if that was not seen. */
bool process_state_is_librarys(const char *topic, const struct site **site);

#endif
