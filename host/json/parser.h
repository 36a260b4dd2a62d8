/* From text to the tree of a document, all at once or a slice at a time. */
#ifndef DAVIT_JSON_PARSER_H
#define DAVIT_JSON_PARSER_H

#include "json/document.h"

/* Fills in the root, which may be of any type. The error gives only the cause, and `*fault` its
 * place, which is zero if it has none. */
davit_status document_parse(struct base *base, struct document *document, const void *bytes,
                            size_t size, struct place *fault);

/* The same in parts, for a caller with a budget. Opening copies the bytes. Advancing takes a short
 * time, and says whether there is more of that to do. Finishing does the rest, and has to follow at
 * once when there is not: a fault's message is the latest error until then. */
struct parser;
davit_status parser_open(struct base *base, struct document *document, const void *bytes,
                         size_t size, struct parser **result);
bool parser_advance(struct parser *parser);
davit_status parser_finish(struct parser *parser, struct place *fault);
/* NULL is fine. */
void parser_free(struct parser *parser);

#endif
