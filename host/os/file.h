/* Listing folders, and reading and writing files. */
#ifndef DAVIT_OS_FILE_H
#define DAVIT_OS_FILE_H

#include "base/memory.h"
#include "base/vec.h"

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
