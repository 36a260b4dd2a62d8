/* Work that may crash or hang, done in a forked copy of this process. */
#ifndef DAVIT_TOOLS_CHILD_H
#define DAVIT_TOOLS_CHILD_H

#include "tools/json.h"

struct child_desc {
    /* Runs in the child, and gives its exit status. `to_parent` is line buffered. */
    int (*work)(void *user, FILE *to_parent);
    /* Runs in the parent for each report: see child_tell(). Optional. */
    void (*hear)(void *user, char subject, const char *text);
    /* In its place, for work that writes lines of its own. They come without their newlines. */
    void (*hear_line)(void *user, char *line);
    void *user;
    double timeout; /* the child is killed after this many seconds without a line */
    bool quiet;     /* drops what it writes to stdout and stderr */
    /* It has a process group of its own, all of which is killed when it ends, and no stdin. It is
     * also killed when interrupt_has_come(). */
    bool is_apart;
    bool exits;      /* the exit handlers that `work` has added run when it returns */
    int last_signal; /* if not 0, one that hangs gets this, and a moment, before it is killed */
    /* A coverage build does not count its lines, since writing the counts takes longer than most
     * work. */
    bool is_uncounted;
};

enum child_end {
    CHILD_RETURNED, /* from `work`; `code` is what that gave */
    CHILD_EXITED,   /* before `work` returned, as a sanitizer does; `code` is its status */
    CHILD_CRASHED,  /* `code` is the signal */
    CHILD_HUNG,
    CHILD_INTERRUPTED, /* only one that is apart */
    CHILD_NOT_STARTED  /* `code` is the errno */
};

struct child_result {
    enum child_end end;
    int code;
    char text[96]; /* completes "it ...": "crashed (Segmentation fault)", "hung for 10 s" */
};

/* The child has the default signal handlers, dumps no core, runs none of its parent's exit
 * handlers, and does not outlive its parent. */
struct child_result child_run(const struct child_desc *desc);

/* In the child: sends a *report*, which is a letter for its subject, and a text of any bytes. */
DAVIT_PRINTF(3, 4) void child_tell(FILE *to_parent, char subject, const char *format, ...);
/* The same, for a text that is JSON. */
void child_tell_json(FILE *to_parent, char subject, const cJSON *item);
/* In the child: shows that it has not hung. `hear_line` gets an empty line. */
void child_pulse(FILE *to_parent);
/* For a text inside a line of one's own: writes it with no control character but their escape, and
 * takes that back in place. */
void child_escape(FILE *out, const char *text);
char *child_unescape(char *text);

/* Ends a forked process without its parent's exit handlers. */
_Noreturn void child_exit(int status);

/* For a child that is to be quiet only from some point on. */
void child_silence(void);

/* Monotonic seconds. */
double clock_seconds(void);

#endif
