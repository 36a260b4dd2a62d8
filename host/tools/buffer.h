/* A stream that writes to memory. Unlike open_memstream(), it says when it has had to drop some. */
#ifndef DAVIT_TOOLS_BUFFER_H
#define DAVIT_TOOLS_BUFFER_H

#include <stdbool.h>
#include <stdio.h>

/* A zeroed one is empty. Its bytes are for free(), and have a NUL after them unless they are NULL.
 */
struct buffer {
    char *bytes;
    size_t size, capacity;
};

/* False in a shortage; see text.h. */
bool buffer_add(struct buffer *buffer, const char *bytes, size_t size);
/* What is written to it is added to the buffer, by the time that it is flushed. NULL in a shortage.
 */
FILE *buffer_open(struct buffer *buffer);

#endif
