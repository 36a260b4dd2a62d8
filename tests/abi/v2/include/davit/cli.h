/* The davit program as a library. A game that calls it from main() gets run, check, plan and soak
 * with its own classes and services present.
 *
 * Unlike the rest of davit this is a program: it prints, forks, handles signals while it runs, and
 * exits if its own memory runs out, except in a console command of `run`, which then fails alone.
 * Call it from the main thread, before starting others. */
#ifndef DAVIT_CLI_H
#define DAVIT_CLI_H

#include <davit/host.h>

/* A count of the game's own, such as live physics bodies, that soak expects back at its baseline.
 */
typedef struct davit_gauge_desc {
    uint32_t size;
    uint32_t reserved;
    const char *name;
    int64_t (*read)(davit_host *host, void *user);
} davit_gauge_desc;

#define DAVIT_GAUGE(name, read)                                                                    \
    { sizeof(davit_gauge_desc), 0, name, read }
#define DAVIT_GAUGES(...) .gauges = DAVIT_LIST(davit_gauge_desc, __VA_ARGS__)

/* A command may make many hosts and worlds, some in child processes. So keep what belongs to one
 * in its scope, with davit_memory_alloc() and davit_undo_add(). Every member is optional. */
typedef struct davit_cli_desc {
    uint32_t size;
    uint32_t reserved;
    void *user; /* passed to each callback */
    /* For each new host, before it has a world: define classes, publish services, add features. */
    davit_status (*setup_host)(davit_host *host, void *user);
    /* For each new world, with the game's scope there, before any feature enters it. */
    davit_status (*setup_world)(davit_scope world, void *user);
    /* As in davit_host_desc. By default it is looked for relative to the running program. */
    const char *stock_path;
    const davit_gauge_desc *gauges;
} davit_cli_desc;

/* Runs the command in `argv`. Returns the exit status: 0 if all is well, 1 if something failed or
 * was found, 2 for wrong usage. `desc` may be NULL. */
DAVIT_EXPORT int davit_cli_main(int argc, char **argv, const davit_cli_desc *desc);

/* Not for direct use: tells the command `new` which installed davit the game was built with. */
extern const char davit_detail_cli_header[] __attribute__((weak));
#ifndef DAVIT_BUILDING_CLI
const char davit_detail_cli_header[] = __FILE__; /* NOLINT(misc-definitions-in-headers) */
#endif

#endif
