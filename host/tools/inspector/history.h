/* What has happened lately: lines of the log, events, and the times of frames. Each is kept in a
 * ring, so that noting one takes no memory. */
#ifndef DAVIT_TOOLS_INSPECTOR_HISTORY_H
#define DAVIT_TOOLS_INSPECTOR_HISTORY_H

#include "tools/console/console.h"
#include "tools/profile.h"

struct history;

/* NULL in a shortage. It is for free(). */
struct history *history_make(void);

/* These fit session.overhear, davit_inspect_events() and profile_hear_frames(), with a history as
 * `user`. */
void history_note_message(void *user, const davit_message *message);
void history_note_event(void *user, const char *world, const davit_event *event, bool is_consumed);
void history_note_frame(void *user, const struct frame_times *frame);
/* Only the first few events of each name are kept, from one of these to the next.
 */
void history_begin_step(struct history *history);

/* How many warnings and errors there have been. */
uint64_t history_trouble(const struct history *history);

/* Each adds "items", with those from the one numbered `first` that it still has, and "next", the
 * number to ask for next. Events and frames are those of the console's world. */
void history_add_messages(const struct history *history, uint64_t first, cJSON *json);
void history_add_events(const struct history *history, struct console *console, uint64_t first,
                        cJSON *json);
void history_add_frames(const struct history *history, struct console *console, uint64_t first,
                        cJSON *json);

#endif
