#include "crowd.h"

#include "base/hash.h"

davit_actor crowd[CROWD_LIMIT];

void crowd_spawn(const char *class_name, int count) {
    davit_spawn_desc desc = {.of = class_named(class_name)};
    for (int i = 0; i < count; i++) assert_ok(davit_actor_spawn(fx.world, desc, &crowd[i]));
}

int crowd_thin(int count, int percent) {
    uint64_t random = 1;
    int left = count;
    for (int i = 0; i < count; i++) {
        if (random_next(&random) % 100 >= (uint64_t)percent) continue;
        destroy(crowd[i]);
        crowd[i] = DAVIT_NO_ACTOR;
        left--;
    }
    return left;
}

davit_entry tick_with(davit_tick_desc desc) {
    davit_entry entry;
    assert_ok(davit_tick_add(fx.world, desc, &entry));
    return entry;
}
