/* Shared libraries, each run from a checked, private copy in a temporary folder of one host in one
 * process. Errors give only the cause.
 *
 * The folder is locked for as long as it is in use, and the system drops the lock of a process that
 * dies. So any host can tell the folders of killed ones, and removes them. */
#ifndef DAVIT_OS_LIBRARY_H
#define DAVIT_OS_LIBRARY_H

#include "os/elf.h"

struct copies {
    struct base *base;
    char *temp_path;
    char *folder;   /* NULL until the first copy */
    int descriptor; /* of the folder; it holds the lock */
    long process;   /* that made the folder: a forked child leaves it alone, and makes its own */
    uint64_t made;
};

/* `temp_path` may be NULL or empty, for the system's. */
davit_status copies_init(struct copies *copies, struct base *base, const char *temp_path);
/* Needs no memory. */
void copies_free(struct copies *copies);

struct copy {
    char *path;
    uint64_t number;
    long process;
    bool has_neighbours;
};

/* Zeroed at first. */
struct library {
    struct file_version {
        int64_t parts[6];
    } source; /* of the original, when it was copied */
    struct copy copy;
    struct elf_facts facts;
    void *handle;
    uintptr_t address; /* where it is loaded */
};

/* What is checked is what is copied, whatever happens to the original meanwhile. */
davit_status library_copy(struct library *library, struct copies *copies, const char *original);
davit_status library_map(struct library *library, struct base *base);
/* Undoes both but for freeing `copy.path`. True if it stays mapped though it was not asked to. */
bool library_close(struct library *library, const struct copies *copies, bool keep_mapped);
/* A function that it exports itself, or NULL. */
void *library_function(const struct library *library, const char *name);
bool library_is_outdated(const struct library *library, const char *original);

#endif
