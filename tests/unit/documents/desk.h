/* What the readers need and no more: a base, a registry, and a report that keeps its findings.
 * JSON is written with ' in place of ". */
#ifndef TESTS_DESK_H
#define TESTS_DESK_H

#include "support.h"

#include "experience/experience.h"
#include "feature/bind.h"
#include "manifest/catalogue.h"

struct desk {
    struct base base;
    struct report report;
    char findings[1 << 16]; /* a line each: "FEATURE: TEXT" */
    char log[MESSAGE_SIZE]; /* the latest message */
    struct ledger ledger;
    struct registry registry;
    /* All definitions are the game's, so their qualified names start with "host:". */
    struct contributor game;
    struct origin origin;
    struct viewer viewer;
};

extern struct desk desk;
#define BASE (&desk.base)

/* The end of the test checks that all memory was given back. */
#define DESK_TEST(name) TEST_DEFINE(name, 1, desk_open)
#define DESK_TEST_EACH(name, count) TEST_DEFINE(name, count, desk_open)
void desk_open(void);
/* Its two halves, for a test that needs several desks in turn. */
void desk_start(void);
void desk_close(void);

/* The call gives `status`, and the desk's latest error has `part` in it. */
#define assert_refused(call, status, part) desk_check(__FILE__, __LINE__, call, status, part)
#define assert_good(call) assert_refused(call, DAVIT_OK, "")
void desk_check(const char *file, int line, davit_status got, davit_status wanted,
                const char *part);

const char *json_write(const char *path, const char *json);
/* Reads a manifest, which lasts until the test ends. */
davit_status manifest_of(const char *json, struct manifest **manifest);
/* Reads a manifest, and defines its types and classes. */
davit_status define_all(const char *json);
/* Resolves in a catalogue of its own, and gives the names in order, with spaces between. */
davit_status resolve_names(const struct catalogue_desc *desc, const struct requirement *roots,
                           uint32_t count, unsigned roles, const char **names);

/* For long texts. What builder_text() gives lasts until the test ends. */
struct builder {
    FILE *stream;
    char *text;
    size_t size;
};

FILE *builder_open(struct builder *builder);
char *builder_text(struct builder *builder);

#endif
