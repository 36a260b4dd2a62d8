/* Tables of many pages, which take memory ahead of their need. */
#include "yard.h"

/* The page after these takes four chunks at once. */
enum { PAGE = 1024, FULL = 33 * PAGE };
static davit_actor carts[FULL + 2 * PAGE];

static void spawn_carts(int first, int end) {
    for (int i = first; i < end; i++) carts[i] = spawn("Cart", NULL);
}

static void destroy_carts(int first, int end) {
    for (int i = first; i < end; i++) destroy(carts[i]);
}

YARD_TEST(a_crowd_that_has_gone_gives_back_what_was_taken_ahead) {
    spawn_carts(0, 1);
    size_t before = fx.bytes;
    spawn_carts(1, FULL + 1);

    destroy_carts(1, FULL + 1);
    frames_run(1);

    /* The lists of pages keep their capacity, which is far less than one page of Fuel. */
    ck_assert_uint_lt(fx.bytes - before, PAGE * sizeof(struct amount));
}

YARD_TEST_EACH(a_crowd_grows_on_whichever_allocation_of_a_new_page_fails, 6) {
    spawn_carts(0, FULL);
    memory_refuse(&fx, (size_t)_i + 1, false);
    davit_status status =
        davit_actor_spawn(fx.world, (davit_spawn_desc){.of = class_named("Cart")}, &carts[FULL]);
    ck_assert(status == DAVIT_OK || status == DAVIT_NO_MEMORY);
    ck_assert_uint_eq(fx.refusals, 1);
    memory_allow(&fx);

    spawn_carts(status ? FULL : FULL + 1, FULL + 2 * PAGE);

    for (int i = 0; i < FULL + 2 * PAGE; i += PAGE) number_set(carts[i], "Fuel.litres", i);
    for (int i = 0; i < FULL + 2 * PAGE; i += PAGE) {
        ck_assert_double_eq(number_of(carts[i], "Fuel.litres"), i);
        ck_assert_double_eq(number_of(carts[i + 1], "Fuel.litres"), 10);
    }
}
