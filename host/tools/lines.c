#include "tools/lines.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 16, LINE_LIMIT = 16 << 20, SUBSTITUTE = 0x1a };

#define UTF8_SIGNATURE "\xef\xbb\xbf"

static bool make_room(struct lines *lines) {
    if (lines->start) memmove(lines->bytes, lines->bytes + lines->start, lines->end - lines->start);
    lines->end -= lines->start;
    lines->searched -= lines->start;
    lines->start = 0;
    if (lines->capacity > lines->end + READ_SIZE) return true;
    char *bytes = realloc(lines->bytes, 2 * (lines->end + READ_SIZE));
    if (!bytes) return false;
    lines->bytes = bytes;
    lines->capacity = 2 * (lines->end + READ_SIZE);
    return true;
}

void lines_fill(struct lines *lines) {
    ssize_t size =
        make_room(lines) ? read(lines->descriptor, lines->bytes + lines->end, READ_SIZE) : -1;
    if (size < 0 && (errno == EINTR || errno == EAGAIN)) return;
    if (size > 0 && lines->searched <= LINE_LIMIT) {
        lines->end += (size_t)size;
        return;
    }
    lines->ended = true;
    if (size)
        lines->error = size < 0 ? errno : EMSGSIZE;
    else if (lines->end)
        lines->bytes[lines->end++] = '\n';
}

char *lines_next(struct lines *lines) {
    while (lines->searched < lines->end) {
        char *at = &lines->bytes[lines->searched++];
        if (!*at) *at = SUBSTITUTE;
        if (*at != '\n') continue;
        *at = '\0';
        char *line = lines->bytes + lines->start;
        lines->start = lines->searched;
        const size_t skip = strlen(UTF8_SIGNATURE);
        return !lines->count++ && !strncmp(line, UTF8_SIGNATURE, skip) ? line + skip : line;
    }
    return NULL;
}

void lines_free(struct lines *lines) {
    free(lines->bytes);
}

bool descriptor_await_or(int descriptor, int other, double seconds) {
    struct pollfd wanted[] = {{.fd = descriptor, .events = POLLIN},
                              {.fd = other, .events = POLLIN}};
    return poll(wanted, 2, seconds > 0 ? (int)ceil(seconds * 1000) : 0) > 0 && wanted[0].revents;
}

bool descriptor_await(int descriptor, double seconds) {
    return descriptor_await_or(descriptor, -1, seconds);
}
