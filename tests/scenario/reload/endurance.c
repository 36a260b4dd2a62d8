/* Reloading for ever. */
#include "usage.h"

#include <string.h>

/* The name of a copy has its number in it, so both measures are taken at four digits. */
enum { RELOADS = 2000, WARM_UP = 1000 };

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
