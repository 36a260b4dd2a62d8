/* The state hash sees which actor a reference names, and never its handle. */
#include "support.h"

enum { MOST = 40 };
enum way { BY_FIELD, BY_OWNER, BY_ROOT, WAYS };

typedef struct {
    davit_actor target;
    int32_t health;
} hunter;

/* Actor `i` refers to `targets[i] - 1`, or with 0 to none. Only `odd_one - 1` has other health. */
struct shape {
    int count;
    int targets[MOST];
    int odd_one;
};

static uint64_t hash_of(struct shape shape, enum way way, bool backwards) {
    davit_scope world;
    davit_type type;
    davit_spawn_desc desc = {0};
    davit_actor actors[MOST];
    if (davit_type_find(fx.game, "Hunter", 0, &type))
        assert_ok(DAVIT_COMPONENT(
            fx.game, hunter, .name = "Hunter",
            DAVIT_FIELDS(DAVIT_ACTOR(hunter, target, 0), DAVIT_I32(hunter, health, 0))));
    assert_ok(davit_world_create(fx.host, DAVIT_DESC(davit_world_desc, .name = "field"), &world));
    assert_ok(davit_type_find(world, "Hunter", 0, &type));
    assert_ok(davit_class_find(world, "Actor", &desc.of));
    assert_ok(davit_component_request(
        world, (davit_request_desc){.class_name = "Actor", .type = "Hunter"}, NULL));
    for (int i = 0; i < shape.count; i++)
        assert_ok(davit_actor_spawn(world, desc, &actors[backwards ? shape.count - 1 - i : i]));
    for (int i = 0; i < shape.count; i++) {
        davit_actor target = shape.targets[i] ? actors[shape.targets[i] - 1] : DAVIT_NO_ACTOR;
        *(hunter *)davit_component_get(world, actors[i], type) =
            (hunter){way == BY_FIELD ? target : DAVIT_NO_ACTOR, i + 1 == shape.odd_one};
        if (way == BY_OWNER) assert_ok(davit_owner_set(world, actors[i], target));
        if (way == BY_ROOT) assert_ok(davit_root_set(world, actors[i], target));
    }
    uint64_t hash = state_hash(world);
    assert_ok(davit_world_destroy(world));
    return hash;
}

static void assert_differ(struct shape a, struct shape b, enum way way) {
    ck_assert_uint_ne(hash_of(a, way, false), hash_of(b, way, false));
    ck_assert_uint_eq(hash_of(a, way, false), hash_of(a, way, true));
    ck_assert_uint_eq(hash_of(b, way, false), hash_of(b, way, true));
}

WORLD_TEST_EACH(another_target_of_the_same_class_changes_the_hash, WAYS) {
    assert_differ((struct shape){3, {2}, 3}, (struct shape){3, {3}, 3}, _i);
}

WORLD_TEST_EACH(a_target_that_is_just_like_the_old_one_does_not, WAYS) {
    ck_assert_uint_eq(hash_of((struct shape){3, {2}, 0}, _i, false),
                      hash_of((struct shape){3, {3}, 0}, _i, false));
}

WORLD_TEST_EACH(two_on_one_target_are_not_one_on_each, WAYS) {
    assert_differ((struct shape){4, {3, 3}, 0}, (struct shape){4, {3, 4}, 0}, _i);
}

/* Two lines of 12, of which one ends in the odd one. The last actor joins the head of either. */
WORLD_TEST_EACH(targets_that_differ_only_far_down_a_line_are_told_apart, WAYS) {
    struct shape a = {25, {0}, 12};
    for (int i = 0; i < 24; i++) a.targets[i] = i % 12 == 11 ? 0 : i + 2;
    struct shape b = a;
    a.targets[24] = 1;
    b.targets[24] = 13;
    assert_differ(a, b, _i);
}

WORLD_TEST(two_rings_are_not_one) {
    assert_differ((struct shape){6, {2, 3, 1, 5, 6, 4}, 0},
                  (struct shape){6, {2, 3, 4, 5, 6, 1}, 0}, BY_FIELD);
    assert_differ((struct shape){2, {1, 2}, 0}, (struct shape){2, {2, 1}, 0}, BY_FIELD);
}

WORLD_TEST(the_hash_of_references_fails_cleanly_without_memory) {
    davit_spawn_desc desc = {0};
    assert_ok(davit_class_find(fx.world, "Actor", &desc.of));
    for (int i = 0; i < MOST; i++) assert_ok(davit_actor_spawn(fx.world, desc, &desc.owner));
    uint64_t wanted = state_hash(fx.world);
    uint64_t hash;
    size_t nth = 1;
    for (size_t bytes = fx.bytes; memory_refuse(&fx, nth, true), davit_world_hash(fx.world, &hash);
         nth++) {
        assert_contains(davit_error(fx.world), "out of memory");
        ck_assert_uint_eq(hash, 0);
        ck_assert_uint_eq(fx.bytes, bytes);
    }
    memory_allow(&fx);
    ck_assert_uint_gt(nth, 1);
    ck_assert_uint_eq(hash, wanted);
}
