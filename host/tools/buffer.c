#include "tools/buffer.h"

#include "tools/text.h"

#include <stdlib.h>
#include <string.h>

bool buffer_add(struct buffer *buffer, const char *bytes, size_t size) {
    const size_t needed = buffer->size + size + 1;
    if (needed > buffer->capacity) {
        char *grown = should_have(realloc(buffer->bytes, 2 * needed));
        if (!grown) return false;
        buffer->bytes = grown;
        buffer->capacity = 2 * needed;
    }
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
    buffer->bytes[buffer->size] = '\0';
    return true;
}

static ssize_t write_bytes(void *buffer, const char *bytes, size_t size) {
    return buffer_add(buffer, bytes, size) ? (ssize_t)size : 0;
}

FILE *buffer_open(struct buffer *buffer) {
    return should_have(fopencookie(buffer, "w", (cookie_io_functions_t){.write = write_bytes}));
}
