/* The command line: the options that all commands share, and a parser for each command's own. */
#ifndef DAVIT_TOOLS_OPTIONS_H
#define DAVIT_TOOLS_OPTIONS_H

#include "tools/scripting.h"
#include "tools/text.h"

#include <davit/cli.h>

enum { EXIT_GOOD, EXIT_FOUND, EXIT_USAGE };
#define VERSION_LINE "davit " DAVIT_VERSION "\n"

/* One run of the program. davit_cli_main() makes and frees it. */
struct invocation {
    const char *program, *command;
    struct words arguments; /* all but those two */
    davit_cli_desc game;
    FILE *out; /* for results. Under --json all else that writes to stdout goes to stderr. */

    /* Filled in by options_parse(). */
    struct words operands;
    struct words paths; /* each --path, then DAVIT_PATH */
    uint64_t seed;
    bool json, verbose;
    struct script_limits limits;
    struct words limit_options; /* that give those again: "--lua-bytes=4096" */
};

/* One of the four targets is set, and says what kind of option it is. */
struct option {
    const char *name;     /* "--frames" */
    const char *argument; /* "N"; NULL for a flag */
    const char *help;
    bool *flag; /* may also go with `count`, to tell that it was given */
    uint64_t *count;
    const char **text;
    struct words *list; /* repeatable; the caller frees it */
};

struct usage {
    const char *operands; /* "PATH..." */
    const char *summary;
    size_t least, most;           /* operands */
    const struct option *options; /* ends with a zeroed one; may be NULL */
    bool runs_scripts;            /* so it takes the options for their limits */
};

/* True if the command should go on. Otherwise it has printed the help, the version or what is
 * wrong, and `*status` is the exit status. */
bool options_parse(struct invocation *call, const struct usage *usage, int *status);
/* Undoes what --json has done to stdout. */
void options_restore_stdout(struct invocation *call);
/* Does that, and frees its lists. */
void options_free(struct invocation *call);
/* Whether a shared option is followed by a value. */
bool option_takes_value(const char *word);
void options_print_shared(FILE *out);
/* Prints a complaint and where to find help. Returns EXIT_USAGE. */
DAVIT_PRINTF(2, 3) int usage_fail(const struct invocation *call, const char *format, ...);
/* The same, for a word that is not among `known`, which it frees. */
int usage_unknown(const struct invocation *call, const char *what, const char *word,
                  struct words *known);
/* Prints what could not be done to a file, and errno's cause. Returns EXIT_FOUND. */
int file_fail(const char *verb, const char *path);

/* Reads "standalone", "server" or "client". */
bool role_parse(const char *text, davit_role *role);
const char *role_name(davit_role role);

#endif
