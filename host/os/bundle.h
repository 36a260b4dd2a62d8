/* A bundle is a plugin and the libraries that it links from its feature's folder, at any depth.
 * Finding them follows the search of the system's loader, and maps nothing. */
#ifndef DAVIT_OS_BUNDLE_H
#define DAVIT_OS_BUNDLE_H

#include "base/vec.h"
#include "os/elf.h"

enum { BUNDLE_LIMIT = 1024 };

struct file_version {
    int64_t parts[7];
};

/* All zero if there is no such file. */
struct file_version file_version_of(const char *path);

/* What one DT_NEEDED entry comes to. With neither of the first two, it is the system's to load. */
struct need {
    struct member *member;
    const char *borrowed; /* the path of another feature's copy */
    const char *found;    /* where the search found it, or NULL */
};

struct member {
    const char *path;   /* absolute; the leaf may be a link */
    const char *real;   /* with no link in it */
    const char *origin; /* its $ORIGIN */
    struct file_version version;
    struct elf_file file;        /* its bytes go with bundle_trim() */
    const struct member *loader; /* the first that needed it */
    struct need *needs;          /* for each entry of its dynamic section */
    bool is_late;                /* nothing links it, but it links a member and may be opened */
    const char *held_by;         /* a library from outside that links it, so it is not copied */
    const char *copy;
    uintptr_t address; /* where the copy is loaded */
};

/* A name that a member goes by, and the file of that name, if there is one. */
struct alias {
    const char *name, *path;
    struct member *member;
};

struct bundle_desc {
    const char *plugin;
    const char *folder; /* of the feature; by default, that of the plugin */
    /* Gives the path of a copy to share, or NULL. It is asked by `path`, or if that is NULL, by
     * `name`. See bundle_lend(). */
    const char *(*borrow)(void *user, const char *name, const char *path);
    void *user;
};

/* Zeroed at first. */
struct bundle {
    VEC(struct member *) members; /* the plugin first */
    VEC(struct alias) aliases;
    VEC(const char *) loose; /* if it opens late, the libraries in the folder that are no members */
    VEC(const char *) sought; /* each path at which a library was looked for, found or not */
    bool opens_late;          /* some member does */
    struct arena arena;
};

/* Reads and checks each member. An error about a library names it. */
davit_status bundle_find(struct bundle *bundle, struct base *base, const struct bundle_desc *desc);
/* The copied member that is the very file at `path`; or if that is NULL, the one of this name. */
const struct member *bundle_lend(const struct bundle *bundle, const char *name, const char *path);
/* The library of the folder that goes by a name, or NULL. */
const char *bundle_file_named(const struct bundle *bundle, const char *name);
/* Frees the bytes of the files. */
void bundle_trim(struct bundle *bundle, struct base *base);
void bundle_free(struct bundle *bundle, struct base *base);

/* Writes `length` bytes of `text` with `origin` for each $ORIGIN, as snprintf() does. */
size_t origin_expand(char *to, size_t room, const char *text, size_t length, const char *origin);

#endif
