/* Writing a file in place of another. Whatever happens meanwhile, a kill or a full disk too, the
 * path has all of the old file or all of the new. */
#ifndef DAVIT_OS_REPLACE_H
#define DAVIT_OS_REPLACE_H

#include "base/base.h"

struct replacement {
    struct base *base;
    char *path, *folder, *part;
    int descriptor;
};

/* The errors give only the cause. Call replacement_finish() whatever the others answer. */
davit_status replacement_begin(struct base *base, const char *path, struct replacement *file);
davit_status replacement_write(struct replacement *file, const void *bytes, size_t size);
/* Puts the new file in place if `status` is OK, and otherwise removes it and gives that back. */
davit_status replacement_finish(struct replacement *file, davit_status status);

#endif
