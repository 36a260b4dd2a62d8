/* Part of a query's answer, against the whole. */
#include "inspect/inspect.h"
#include "tooled.h"

#include <string.h>

enum { CROWD = 3000, PAGE = 25 };
static davit_actor crowd[CROWD], all[CROWD];

static void gather_crowd(void) {
    assert_ok(activate("lamps"));
    for (int i = 0; i < CROWD; i++) crowd[i] = spawn(i % 7 ? "Cart" : "Crate");
    for (int i = 1; i < CROWD; i++) {
        if (!random_below(3)) assert_ok(davit_fact_state(fx.world, crowd[i], "crewed", NULL));
        if (i % 7 == 0 && i % 2) assert_ok(davit_owner_set(fx.world, crowd[i], crowd[0]));
        if (!random_below(5)) assert_ok(davit_actor_destroy(fx.world, crowd[i]));
    }
    davit_spawn_desc unfinished = {.flags = DAVIT_SPAWN_DEFERRED};
    assert_ok(davit_class_find(fx.world, "Cart", &unfinished.of));
    assert_ok(davit_actor_spawn(fx.world, unfinished, NULL));
}

static void assert_part(const davit_actor *part, size_t skip, size_t count) {
    const size_t left = count > skip ? count - skip : 0;
    assert_that(!left || !memcmp(part, all + skip, (left < PAGE ? left : PAGE) * sizeof *all));
}

CHANGE_TEST_EACH(a_page_of_actors_is_that_part_of_them_all, 4) {
    random_seed(1);
    gather_crowd();
    davit_query_desc query = {0};
    if (_i % 2) assert_ok(davit_type_find(fx.world, "Lamp", 0, &query.with));
    size_t found, count = 0;
    assert_ok(davit_actor_query(fx.world, query, all, CROWD, &found));
    for (size_t i = 0; i < found; i++) {
        if (_i < 2 || davit_owner_get(fx.world, all[i]).id != crowd[0].id) all[count++] = all[i];
    }
    assert_that(count > 500);

    for (size_t skip = 0; skip < count + PAGE; skip++) {
        davit_actor part[PAGE];
        assert_ok(davit_inspect_query(fx.world, &query, (struct davit_query_part){skip, _i >= 2},
                                      part, PAGE, &found));
        assert_that(found == count);
        assert_part(part, skip, count);
    }
}

CHANGE_TEST(so_is_a_page_of_what_one_owns) {
    random_seed(1);
    gather_crowd();
    size_t count = 0;
    for (int i = 1; i < CROWD; i++) {
        if (davit_owner_get(fx.world, crowd[i]).id == crowd[0].id) all[count++] = crowd[i];
    }
    assert_that(count > 100);
    for (size_t skip = 0; skip < count + PAGE; skip++) {
        davit_actor part[PAGE];
        assert_that(davit_inspect_children(fx.world, crowd[0], skip, part, PAGE) == count);
        assert_part(part, skip, count);
    }
}
