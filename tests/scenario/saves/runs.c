/* A load makes actors that are alike in runs, and compares long ones a block at a time. */
#include "saving.h"

#include <string.h>

enum difference { OTHER_SCOPE, OWNED, DEFERRED, DESTROYED, DIFFERENCES };
enum { CARTS = 900 };
static const int places[] = {1, 64, 65, 255, 256, 257, 511, 512, CARTS - 1};

static void carts_spawn(enum difference difference, int place) {
    davit_scope usual = scope_in(fx.world, "usual");
    davit_scope other = scope_in(fx.world, "other");
    assert_ok(activate("yard"));
    davit_actor crate = spawn("Crate"), odd = DAVIT_NO_ACTOR;
    for (int i = 0; i < CARTS; i++) {
        davit_spawn_desc desc = {0};
        if (i == place && difference == OWNED) desc.owner = crate;
        if (i == place && difference == DEFERRED) desc.flags = DAVIT_SPAWN_DEFERRED;
        davit_actor cart =
            spawn_with(i == place && difference == OTHER_SCOPE ? other : usual, "Cart", desc);
        value_set(cart, "Fuel.litres", i);
        if (i == place) odd = cart;
    }
    if (difference == DESTROYED) assert_ok(davit_actor_destroy(fx.world, odd));
}

CHANGE_TEST_EACH(one_actor_that_differs_in_a_long_run_comes_back_as_it_was, DIFFERENCES) {
    for (int i = 0; i < LENGTH(places); i++) {
        restart(NULL);
        carts_spawn((enum difference)_i, places[i]);
        struct saved first = save();

        assert_ok(load(first));

        struct saved second = save();
        ck_assert_uint_eq(second.size, first.size);
        assert_that(memcmp(first.bytes, second.bytes, first.size) == 0);
    }
}
