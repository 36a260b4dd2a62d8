/* The private copies that plugins run from, in a temporary folder of one host in one process.
 *
 * The folder is locked for as long as it is in use, and the system drops the lock of a process that
 * dies. So any host can tell the folders of killed ones, and removes them. */
#ifndef DAVIT_OS_COPIES_H
#define DAVIT_OS_COPIES_H

#include "os/elf.h"

#include <sys/types.h>

/* Zeroed, but for `base` and `temp_path`. */
struct copies {
    struct base *base;
    const char *temp_path;
    char *folder;   /* NULL until the first copy */
    int descriptor; /* of the folder; it holds the lock */
    pid_t process;  /* that made the folder: a forked child leaves it alone, and makes its own */
    uint64_t made;
};

struct copy {
    char *path;
    uint64_t number;
    pid_t process;
    bool has_neighbours;
};

/* Writes `bytes`, which were read from `original`, under a name that was never used. */
davit_status copy_make(struct copies *copies, const char *original, const void *bytes, size_t size,
                       const struct elf_facts *facts, struct copy *copy);
/* Removes its files, and leaves `path` for the caller to free. These two need no memory. */
void copy_remove(const struct copies *copies, const struct copy *copy);
void copies_free(struct copies *copies);

#endif
