#include "usage.h"

#include <malloc.h>
#include <string.h>

/* Present under a sanitizer, which has a heap of its own. */
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

struct usage usage_measure(void) {
    struct usage usage = {.host_heap = fx.bytes,
                          .descriptors = folder_count("/proc/self/fd"),
                          .files = copies_on_disk()};
    char line[1024];
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_that(maps);
    while (fgets(line, sizeof line, maps)) usage.mappings += strchr(line, '/') != NULL;
    fclose(maps);
    usage.is_sanitized = __sanitizer_get_current_allocated_bytes != NULL;
    usage.process_heap = __sanitizer_get_current_allocated_bytes
                             ? __sanitizer_get_current_allocated_bytes()
                             : mallinfo2().uordblks;
    return usage;
}

void build_stamp(FILE *library, long offset, int number) {
    assert_that(fseek(library, offset, SEEK_SET) == 0 &&
                fprintf(library, "build %05d", number) > 0);
    assert_that(fflush(library) == 0);
}
