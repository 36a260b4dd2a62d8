/* The one reader of JSON files. It goes on after a fault, so that `check` can show them all.
 *
 * Each call adds its faults to the report, as "file:line:column: key.path: cause", and remembers
 * the first. So a caller may ignore results that it does not depend on, and end with
 * reader_finish(). Every `node` may be NULL, for a key that is absent: that is no fault, and gives
 * the fallback, NULL or false. */
#ifndef DAVIT_JSON_READER_H
#define DAVIT_JSON_READER_H

#include "base/error.h"
#include "json/parser.h"

struct reader {
    struct report *report;
    struct base *base;
    const struct document *document; /* NULL if what is being checked was not written in one */
    uint32_t faults;
    bool lacked_memory; /* in any of them */
    struct fault first;
};

/* Starts on a document that was read earlier. */
void reader_init(struct reader *reader, struct report *report, const struct document *document);
/* Each starts a reader, and gives a document for document_free(), or NULL if there is no tree to go
 * on with: it cannot be read, is not a JSON object, or has a newer "format". */
struct document *reader_open(struct reader *reader, struct report *report, const char *path);
struct document *reader_parse(struct reader *reader, struct report *report, const char *label,
                              const void *bytes, size_t size);
/* reader_open() in two halves, with parser_advance() between them. Whoever gives up there frees
 * both members. They are NULL if it has failed already. */
struct opening_file {
    struct document *document;
    struct parser *parser;
};
struct opening_file reader_begin_open(struct reader *reader, struct report *report,
                                      const char *path);
struct document *reader_end_open(struct reader *reader, struct opening_file opening);
/* As reader_parse(), for a value of any type, which has no format. */
struct document *reader_parse_value(struct reader *reader, struct report *report, const char *label,
                                    const char *text);
/* Reads what an earlier document's route leads to now or, if that is nothing, its file. */
struct document *reader_reopen(struct reader *reader, struct report *report,
                               const struct document *old);
/* The path that that reads. */
const char *document_path_now(const struct document *document);
/* The status of the first fault, whose message becomes the latest error again; or DAVIT_OK. */
davit_status reader_finish(const struct reader *reader);
/* Whether further faults would go unheard, so that searching for them is wasted. */
bool reader_is_spent(const struct reader *reader);

/* Reports the latest error as a fault at `node`, unless `status` is OK. True if it is OK. */
bool reader_check(struct reader *reader, const struct node *node, davit_status status);
/* The same, at the node's key. */
bool reader_check_key(struct reader *reader, const struct node *node, davit_status status);
#define reader_fail(reader, node, status, ...)                                                     \
    ((void)reader_check(reader, node, fail((reader)->base, status, __VA_ARGS__)))
/* Adds the latest error to a report as a warning, with its place. */
void report_warning_at(struct report *report, const struct document *document,
                       const struct node *node, davit_status code);
/* Takes on the outcome of another reader, whose faults have been reported already. */
bool reader_absorb(struct reader *reader, davit_status status);
/* Zeroed items; running out of memory is a fault like any other. */
void *reader_alloc(struct reader *reader, struct arena *arena, size_t count, size_t size);

/* Whether it is an object. `keys` ends with NULL; any other key is a fault, which leaves the result
 * true. With NULL any key will do. The root may also have "format" and "$schema". */
bool read_object(struct reader *reader, const struct node *node, const char *const *keys);
/* Checks one member's key in that way. */
void read_key(struct reader *reader, const struct node *member, const char *const *keys);
/* As node_get(), but absence is a fault. */
const struct node *read_required(struct reader *reader, const struct node *object, const char *key);

/* Texts are good for as long as the document. */
const char *read_text(struct reader *reader, const struct node *node, const char *fallback);
bool read_bool(struct reader *reader, const struct node *node, bool fallback);
int32_t read_i32(struct reader *reader, const struct node *node, int32_t fallback);
/* Text that passes name_check(). */
const char *read_name(struct reader *reader, const struct node *node, const char *forbidden);
/* The same, for the node's key. */
const char *read_key_name(struct reader *reader, const struct node *node, const char *forbidden);
#define NOT_IN_FEATURE_NAME ":/\\"
#define NOT_IN_DEFINED_NAME ":."
/* The index of the text among `choices`, which ends with NULL; -1 if it is not one. */
int read_choice(struct reader *reader, const struct node *node, const char *what,
                const char *const *choices);
/* Resolved against the document's folder; see path_resolve(). The file need not exist. */
const char *read_path(struct reader *reader, const struct node *node, struct arena *arena);

/* Reads a value of a field's kind, but for a list, or an ANY. It has no key, and its unused bytes
 * are zero. The only ACTOR that a file can name is "none". Only ANY needs `arena`, for its lists.
 */
bool read_value(struct reader *reader, const struct node *node, davit_kind kind,
                struct arena *arena, davit_value *value);

#endif
