#ifndef TESTS_CROWD_H
#define TESTS_CROWD_H

#include "yard.h"

#include <stdlib.h>

/* More than the small pages hold, and no whole number of words. */
enum { CROWD = 2100 };

/* The handles last until the test ends. */
static inline davit_actor *spawn_crowd(davit_scope scope, const char *class_name, size_t count) {
    davit_actor *actors = test_keep(calloc(count, sizeof *actors));
    assert_ok(davit_actor_spawn_many(scope, (davit_spawn_desc){.of = class_named(class_name)}, NULL,
                                     actors, count));
    return actors;
}

static inline size_t count_with(const char *type) {
    size_t count;
    assert_ok(
        davit_actor_query(fx.world, (davit_query_desc){.with = type_named(type)}, NULL, 0, &count));
    return count;
}

#endif
