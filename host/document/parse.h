/* From bytes to a document's tree. This is the only part that sees cJSON. */
#ifndef DAVIT_DOCUMENT_PARSE_H
#define DAVIT_DOCUMENT_PARSE_H

#include "document/document.h"

/* Fills in the root, which may be of any type. The error gives only the cause, and `*fault` its
 * place, which is zero if it has none. */
davit_status document_parse(struct base *base, struct document *document, const void *bytes,
                            size_t size, struct place *fault);

#endif
