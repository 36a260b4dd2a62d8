#include "tools/soak/process.h"

#include <dirent.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A sanitizer replaces malloc, and this is there only if one is linked in. */
__attribute__((weak, visibility("default"))) size_t __sanitizer_get_current_allocated_bytes(void);

enum { CACHE_CLASSES = 64, CACHE_DEPTH = 7, CHUNK_STEP = 16, SMALLEST_REQUEST = 24 };

/* glibc counts the freed blocks in a thread's cache as in use. Full, it always counts the same. */
static void fill_thread_cache(void) {
    for (size_t class = 0; class < CACHE_CLASSES; class ++) {
        void *volatile blocks[2 * CACHE_DEPTH];
        size_t count = sizeof blocks / sizeof *blocks;
        for (size_t i = 0; i < count; i++)
            blocks[i] = malloc(SMALLEST_REQUEST + class * CHUNK_STEP);
        for (size_t i = 0; i < count; i++) free(blocks[i]);
    }
}

int64_t process_heap(void) {
    if (__sanitizer_get_current_allocated_bytes)
        return (int64_t)__sanitizer_get_current_allocated_bytes();
    fill_thread_cache();
    struct mallinfo2 info = mallinfo2();
    return (int64_t)(info.uordblks + info.hblkhd);
}

int64_t process_heap_grain(void) {
    return __sanitizer_get_current_allocated_bytes ? 1 : 2 * CHUNK_STEP;
}

static int64_t count_entries(const char *path) {
    DIR *folder = opendir(path);
    if (!folder) return 0;
    int64_t count = 0;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

int64_t process_descriptors(void) {
    return count_entries("/proc/self/fd");
}

int64_t process_threads(void) {
    return count_entries("/proc/self/task");
}

/* A sanitizer maps plain memory for its notes on each library that is ever opened, and never gives
 * it back. Valgrind's own memory is executable too. Pages that cannot be touched are only
 * addresses, such as those of an unloaded plugin. */
static bool is_counted(const char *line) {
    if (strstr(line, "[heap]") || strstr(line, "[stack]") || strstr(line, " ---p ")) return false;
    bool is_plain = !strchr(line, '/');
    if (is_plain && strstr(line, " rwxp ")) return false;
    return !__sanitizer_get_current_allocated_bytes || !is_plain || !strstr(line, " rw-p ");
}

int64_t process_mapped_pages(void) {
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps) return 0;
    uint64_t bytes = 0;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, maps) > 0;) {
        char *dash;
        uint64_t start = strtoull(line, &dash, 16);
        if (is_counted(line)) bytes += strtoull(dash + 1, NULL, 16) - start;
    }
    free(line);
    fclose(maps);
    return (int64_t)(bytes / (uint64_t)sysconf(_SC_PAGESIZE));
}
