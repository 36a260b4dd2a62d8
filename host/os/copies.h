/* Where private copies of libraries go: a temporary folder of one host in one process.
 * Errors give only the cause.
 *
 * The folder is locked for as long as it is in use, and the system drops the lock of a process that
 * dies. So any host can tell the folders of killed ones, and removes them. */
#ifndef DAVIT_OS_COPIES_H
#define DAVIT_OS_COPIES_H

#include "base/memory.h"

/* How the name of the folder starts. */
#define COPIES_PREFIX "davit-images-"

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

/* The part of that folder which one load has, under a name that was never used. Code finds files
 * from where it was loaded, so a site can be a mirror: the folders from some root down to each
 * original, with the copies in their places and links to all else. */
struct site {
    struct copies *copies;
    const char *path;
    long process;
    bool is_mirror;
    size_t root; /* how much of each original's absolute path the site stands for */
};

/* After a site's path, the folder that site_name() fills. */
#define SITE_NAMES ".names"

davit_status site_open(struct site *site, struct copies *copies, struct arena *arena,
                       bool is_mirror, size_t root);
/* The path that the copy of a file will have. NULL if memory runs out. */
char *site_place(const struct site *site, struct arena *arena, const char *original);
davit_status site_write(const struct site *site, const char *original, const char *place,
                        const void *bytes, size_t size);
/* These make links to a copy: in the place of another file of a mirror, and by a bare name. */
davit_status site_link(const struct site *site, const char *original, const char *place,
                       const char *target);
davit_status site_name(const struct site *site, const char *name, const char *target);
/* These remove one copy, and all of a mirror. They need no memory, and a zeroed site is fine. */
void site_erase(const struct site *site, const char *place);
void site_close(const struct site *site);

#endif
