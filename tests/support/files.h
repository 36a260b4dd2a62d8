/* Files for tests. Texts that these return last until the test ends. */
#ifndef TESTS_FILES_H
#define TESTS_FILES_H

#include "suite.h"

/* The test's own temporary folder. It is removed if the test passes. */
const char *temp_folder(void);
/* A path in it. */
const char *temp_path(const char *relative);

/* Paths that are relative are in the temporary folder. The writers make the folders on the way,
 * and return the whole path. */
const char *folder_make(const char *path);
const char *file_write(const char *path, const char *text);
const char *file_write_bytes(const char *path, const void *bytes, size_t size);
const char *file_copy(const char *from, const char *to);
/* Ends with a NUL that `size`, which may be NULL, leaves out. */
char *file_read(const char *path, size_t *size);
/* How many entries a folder has. */
int folder_count(const char *path);

/* The text with " in place of each ', so that JSON in a test needs no backslashes. */
char *json_of(const char *text);

#endif
