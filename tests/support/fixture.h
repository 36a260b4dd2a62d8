/* A host with one world, whose allocator counts and can refuse, and whose log is kept. */
#ifndef TESTS_FIXTURE_H
#define TESTS_FIXTURE_H

#include "suite.h"

#include <stdatomic.h>

struct fixture {
    davit_host *host;
    davit_scope game;  /* in no world */
    davit_scope world; /* "main", standalone */

    atomic_size_t bytes;       /* that the host holds now */
    atomic_size_t allocations; /* that it has asked for so far */
    atomic_size_t refusals;
    size_t refuse_from, refuse_to; /* the allocations that fail */

    char log[1 << 16];    /* a line a message: "LEVEL CODE FEATURE: TEXT" */
    int errors, warnings; /* in the log */
};

/* Tests that start with `fx` open. */
extern struct fixture fx;
#define WORLD_TEST(name) TEST_DEFINE(name, 1, fixture_start)
#define WORLD_TEST_EACH(name, count) TEST_DEFINE(name, count, fixture_start)
void fixture_start(void);

/* `desc` may be NULL; its `user`, `allocate` and `log` are replaced. The fixture must be static,
 * since the end of the test closes it. */
void fixture_open(struct fixture *fixture, const davit_host_desc *desc);
/* Destroys the host, and asserts that it gave all its memory back. Twice is harmless. */
void fixture_close(struct fixture *fixture);
/* `desc` with the fixture's allocator and log, for a test that makes the host by itself. */
davit_host_desc fixture_desc(struct fixture *fixture, const davit_host_desc *desc);

/* Fails the `nth` allocation from now, counting from 1, and with `for_good` all that follow. */
void memory_refuse(struct fixture *fixture, size_t nth, bool for_good);
void memory_allow(struct fixture *fixture);
void log_clear(struct fixture *fixture);

/* These act on `fx`. Manifests may be written with ' in place of ". */
void feature_add(const char *manifest, const davit_plugin *plugin);
/* Each asks for the change and settles it. */
davit_status feature_start(davit_scope holder, const char *name);
davit_status feature_stop(davit_scope holder, const char *name);
/* Runs whole frames of 1/64 second, which is exact in binary. */
void frames_run(int count);
#define FRAME_DT (1.0 / 64)

/* A descriptor for a linked feature. */
#define PLUGIN(...) (&(const davit_plugin){DAVIT_PLUGIN_HEADER, __VA_ARGS__})

davit_actor spawn_in(davit_scope world, const char *class_name);

/* How many things an open scope holds, at any depth. */
uint64_t ledger_count(davit_scope scope);
uint64_t state_hash(davit_scope world);

#endif
