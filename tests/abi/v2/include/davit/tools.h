/* The console, the file watcher, the trace and the inspector, for a game that has its own loop.
 * They are in the library davit::cli.
 *
 *     davit_tools_open(host, DAVIT_DESC(davit_tools_desc, .run_frame = run_frame), &tools);
 *     davit_tools_inspect(tools, 0, &address);
 *     while (!davit_host_should_quit(host)) {
 *         davit_tools_poll(tools);
 *         if (!davit_tools_is_paused(tools)) run_frame(NULL);
 *     }
 *
 * Call these on the host's thread, between frames. They are refused inside a frame, a callback or
 * `run_frame`, and while a world is locked. The cause of a failure is in davit_error(), and what
 * they have to say otherwise goes to the host's log. Their memory comes from malloc(). */
#ifndef DAVIT_TOOLS_H
#define DAVIT_TOOLS_H

#include <davit/host.h>

typedef struct davit_tools davit_tools;

typedef struct davit_tools_desc {
    uint32_t size;
    uint32_t reserved;
    void *user;
    /* One frame of the game, davit_host_update() included. It is run by the command `tick`, and
     * while a command waits for a change that has paused. By default it is davit_host_tick() for
     * 1/60 s. It cannot destroy the host. If it fails, the command stops waiting and fails, and the
     * change goes on in later frames. */
    davit_status (*run_frame)(void *user);
} davit_tools_desc;

/* A host can have one set of tools, which ends with it. `desc` may be NULL. */
DAVIT_EXPORT davit_status davit_tools_open(davit_host *host, const davit_tools_desc *desc,
                                           davit_tools **tools);
/* Ends them sooner, with the holds, facts, tags and levels of their console. NULL is fine. */
DAVIT_EXPORT davit_status davit_tools_close(davit_tools *tools);

/* Both last until the next command or poll. This struct never grows. */
typedef struct davit_reply {
    const char *text; /* for a person: whole lines, or "" */
    const char *json; /* one line, with its "ok" */
} davit_reply;

/* Runs one console line, and waits for the changes that it asks for. It gives the line's status,
 * and a reply for a failure too. `reply` may be NULL. `quit` makes davit_host_should_quit() true.
 */
DAVIT_EXPORT davit_status davit_tools_command(davit_tools *tools, const char *line,
                                              davit_reply *reply);

/* From now on, polling runs each whole line that has come from the descriptor `input`, and prints
 * its reply to `output`: give 0 and stdout for the terminal. That is an ordinary write, so a pipe
 * can block or raise SIGPIPE. The end of the input, or a line over 16 MiB, only ends the reading.
 * Neither is closed. */
DAVIT_EXPORT davit_status davit_tools_read(davit_tools *tools, int input, FILE *output);

/* From now on, polling reloads the features and experiences whose files have changed. */
DAVIT_EXPORT davit_status davit_tools_watch(davit_tools *tools);

/* Finishes the trace that is being written, if there is one. Then it starts one at `path`, unless
 * that is NULL. */
DAVIT_EXPORT davit_status davit_tools_trace(davit_tools *tools, const char *path);

/* From now on, polling serves the inspector on the loopback. Port 0 picks a free one. `address` is
 * what to open in a browser, and lasts as long as the tools. Whoever has it can do all that the
 * console can. */
DAVIT_EXPORT davit_status davit_tools_inspect(davit_tools *tools, uint16_t port,
                                              const char **address);

/* Does what the calls above have asked for. It waits for no input, no file and no client. */
DAVIT_EXPORT davit_status davit_tools_poll(davit_tools *tools);

/* Whether the command `pause` is in force. The game should then go on polling, and run no frames
 * of its own accord. */
DAVIT_EXPORT bool davit_tools_is_paused(const davit_tools *tools);

#endif
