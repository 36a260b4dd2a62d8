/* Paths, and what they lead to. Those that are given back are for mem_free(). */
#ifndef DAVIT_OS_PATH_H
#define DAVIT_OS_PATH_H

#include "base/memory.h"

#define MANIFEST_FILE "feature.json"

/* What follows the last '/'. */
const char *path_leaf(const char *path);
bool path_has_suffix(const char *path, const char *suffix);
bool path_is_folder(const char *path);
bool path_exists(const char *path);
/* Stays the same only while the file, or the folder's list of names, does. 0 if that was changed so
 * lately that another change could go unnoticed. */
uint64_t path_stamp(const char *path);
/* The same for every path that leads to one folder. 0 if it leads to none. */
uint64_t folder_identity(const char *path);

/* These give NULL only when memory runs out. */
char *path_join(struct base *base, const char *folder, const char *leaf);
char *path_folder(struct base *base, const char *path);
/* Makes it absolute and resolves nothing, so that it follows a link that is retargeted later. */
char *path_anchor(struct base *base, const char *path);
/* Resolves links and dots in the folder, where that exists. The leaf may stay a link. */
char *path_absolute(struct base *base, const char *path);
/* Resolves a link in the leaf too, so that one file has one path. */
char *path_real(struct base *base, const char *path);
/* Reads a path that was written in `file`, or with NULL in no file. It may come from Windows:
 * backslashes separate, and a part that does not exist may be in another ASCII case. */
char *path_as_written(struct base *base, const char *file, const char *written);
/* The same, and then as path_absolute(), which `file` has been through. */
char *path_resolve(struct base *base, const char *file, const char *written);

#endif
