/* Line editing, history and completion on a terminal, with libedit. */
#ifndef DAVIT_TOOLS_CLI_EDITOR_H
#define DAVIT_TOOLS_CLI_EDITOR_H

#include "tools/console/console.h"

struct editor;

enum wait_result { WAIT_AGAIN, WAIT_READABLE, WAIT_STOP };
/* Lets the world go on for a moment, while input is awaited. */
typedef enum wait_result (*input_wait)(void *user, int descriptor);

/* NULL if davit was built without libedit. It keeps the session's log off the line being typed. */
struct editor *editor_open(struct session *session, struct console *console, input_wait wait,
                           void *user);
/* NULL is fine. */
void editor_close(struct editor *editor);

/* The next line, good until the next call; NULL at the end of input, or when told to stop. */
const char *editor_read(struct editor *editor, const char *prompt);

#endif
