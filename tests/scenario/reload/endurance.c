/* Reloading for ever. */
#include "harness.h"

#include <malloc.h>
#include <string.h>

/* The name of a copy has its number in it, so both measures are taken at four digits. */
enum { RELOADS = 2000, WARM_UP = 1000 };

/* Present under a sanitizer, which has a heap of its own. */
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

struct usage {
    size_t host_heap, process_heap;
    int descriptors, mappings, files;
};

static struct usage usage_measure(void) {
    struct usage usage = {.host_heap = fx.bytes,
                          .descriptors = folder_count("/proc/self/fd"),
                          .files = copies_on_disk()};
    char line[1024];
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_that(maps);
    while (fgets(line, sizeof line, maps)) usage.mappings += strchr(line, '/') != NULL;
    fclose(maps);
    usage.process_heap = __sanitizer_get_current_allocated_bytes
                             ? __sanitizer_get_current_allocated_bytes()
                             : mallinfo2().uordblks;
    return usage;
}

/* Writes the digits of the next build into the library. */
static void build_stamp(FILE *library, long offset, int number) {
    assert_that(fseek(library, offset, SEEK_SET) == 0 &&
                fprintf(library, "build %05d", number) > 0);
    assert_that(fflush(library) == 0);
}

CHANGE_TEST(two_thousand_reloads_each_run_the_new_code_and_leave_nothing) {
    size_t size;
    plugin_write("stamp", "stamp",
                 "'requires': ['yard'], 'actions': [{'type': 'add_components',"
                 " 'class': 'Cart', 'components': {'Stamp': {}}}]");
    const char *bytes = file_read(library_path("stamp"), &size);
    const char *mark = memmem(bytes, size, "build 00000", strlen("build 00000"));
    FILE *library = fopen(library_path("stamp"), "r+b");
    assert_that(mark && library);
    assert_ok(activate("stamp"));
    davit_actor cart = spawn("Cart");
    struct usage warm = {0};

    for (int build = 1; build <= RELOADS; build++) {
        build_stamp(library, mark - bytes, build);
        assert_ok(reload("stamp"));
        frames_run(1);
        assert_that(value_of(cart, "Stamp.build") == build &&
                    value_of(cart, "Stamp.ticks") == build);
        if (build == WARM_UP) warm = usage_measure();
    }

    struct usage last = usage_measure();
    fclose(library);
    ck_assert_uint_eq(last.host_heap, warm.host_heap);
    ck_assert_int_eq(last.descriptors, warm.descriptors);
    ck_assert_int_eq(last.mappings, warm.mappings);
    ck_assert_int_eq(last.files, 1);
    /* The test itself keeps a few texts, while a leak is 8 bytes a reload at the least. */
    ck_assert_uint_lt(last.process_heap, warm.process_heap + 8 * (size_t)(RELOADS - WARM_UP));
}
