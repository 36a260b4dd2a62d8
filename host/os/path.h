/* Paths, folders and whole files. Paths that are given back are for mem_free(). */
#ifndef DAVIT_OS_PATH_H
#define DAVIT_OS_PATH_H

#include "base/memory.h"
#include "base/vec.h"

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

struct listing {
    VEC(char *) names; /* sorted, without "." and ".." */
    struct arena arena;
};

/* Fills a zeroed listing. A folder that cannot be read is empty. */
davit_status folder_list(struct base *base, const char *folder, struct listing *listing);
/* The same, but it leaves out what is known, at no cost, to be neither a folder nor a link. */
davit_status folder_list_subfolders(struct base *base, const char *folder, struct listing *listing);
void listing_sort(struct listing *listing);
void listing_free(struct base *base, struct listing *listing);

/* DAVIT_UNKNOWN_NAME if nothing is there; the error names the nearest file in its folder. */
davit_status file_check_exists(struct base *base, const char *what, const char *path);

struct stat;
/* Opens a regular file to read. It refuses folders, pipes and devices, and never waits for one. The
 * error gives only the cause. */
davit_status file_open(struct base *base, const char *path, int *descriptor, struct stat *facts);
/* Reads up to `*size` bytes, for mem_free(), and sets `*size` to how many there were. */
davit_status descriptor_read(struct base *base, int descriptor, char **bytes, size_t *size);
/* Writes them all, or leaves the cause in errno. */
bool descriptor_write(int descriptor, const void *bytes, size_t size);
/* Reads up to `room` bytes from the start of a regular file, and gives the size of it all. */
davit_status file_peek(struct base *base, const char *path, void *start, size_t room, size_t *size);
/* Reads a regular file of at most `limit` bytes, for mem_free(). The error gives only the cause. */
davit_status file_load(struct base *base, const char *path, size_t limit, char **bytes,
                       size_t *size);
/* Records "cannot ACTION: " and the system's words for `number`, an errno. */
davit_status system_fail(struct base *base, int number, const char *action);

#endif
