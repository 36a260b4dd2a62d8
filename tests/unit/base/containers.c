#include "bare.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/vec.h"

#include <stdalign.h>
#include <string.h>

BASE_TEST(a_map_agrees_with_an_array_through_random_puts_and_removals) {
    enum { KEYS = 300 };
    static char values[KEYS];
    void *expected[KEYS] = {0};
    struct map map = {0};
    uint64_t random = 1;

    for (int step = 0; step < 3000; step++) {
        uint64_t key = random_next(&random) % KEYS;
        expected[key] = random_next(&random) % 2 ? &values[step % KEYS] : NULL;
        if (expected[key])
            assert_ok(map_put(&base, &map, key + 1, expected[key]));
        else
            map_remove(&map, key + 1);
        for (uint64_t i = 0; i < KEYS; i++) assert_that(map_get(&map, i + 1) == expected[i]);
    }
    map_free(&base, &map);
}

BASE_TEST(a_map_that_cannot_grow_keeps_what_it_has_and_can_still_replace) {
    struct map map = {0};
    uint64_t key = 1;
    assert_ok(map_put(&base, &map, key, "old"));
    memory_refuse(&fx, 1, true);

    while (map_put(&base, &map, key + 1, "old") == DAVIT_OK) key++;

    assert_that(map.count == key && !map_get(&map, key + 1));
    assert_ok(map_put(&base, &map, key, "new"));
    ck_assert_str_eq(map_get(&map, key), "new");
    map_free(&base, &map);
}

BASE_TEST(a_map_opens_one_block_for_a_key_and_walks_only_the_keys_that_have_one) {
    struct map map = {0};
    int sum = 0;
    assert_ok(map_reserve(&base, &map, 100));
    for (uint64_t i = 0; i < 60; i++) ++*(int *)map_open(&base, &map, 1 + i % 20, sizeof(int));
    assert_ok(map_reserve(&base, &map, 1));
    memory_refuse(&fx, 1, true);

    assert_that(!map_open(&base, &map, 21, sizeof(int)));
    MAP_EACH(const int, count, &map) sum += *count * *count;

    assert_that(map.count == 21 && sum == 20 * 3 * 3);
    map_free_blocks(&base, &map);
}

BASE_TEST(a_vec_keeps_its_order_and_is_unchanged_by_a_failure) {
    VEC(char) vec = {0};
    assert_ok(VEC_PUSH(&base, &vec, 'a'));
    assert_ok(VEC_PUSH(&base, &vec, 'x'));
    assert_ok(VEC_PUSH(&base, &vec, 'c'));

    assert_ok(VEC_INSERT(&base, &vec, 1, 'b'));
    VEC_REMOVE(&vec, 2);
    assert_ok(VEC_EXTEND(&base, &vec, 4));
    memory_refuse(&fx, 1, true);
    assert_status(VEC_RESERVE(&base, &vec, 100), DAVIT_NO_MEMORY);
    assert_status(VEC_RESERVE(&base, &vec, UINT32_MAX), DAVIT_NO_MEMORY);

    ck_assert_str_eq(vec.items, "abc");
    VEC_FREE(&base, &vec);
}

static bool first_letter_before(const void *a, const void *b, const void *context) {
    (void)context;
    return *(const char *)a < *(const char *)b;
}

TEST(sorting_pointers_is_stable) {
    const char *words[] = {"c1", "a1", "b1", "a2", "c2", "b2", "a3"};

    sort_pointers(words, COUNT_OF(words), first_letter_before, NULL);

    for (int i = 0; i < LENGTH(words); i++) record("%s", words[i]);
    assert_recorded("a1 a2 a3 b1 b2 c1 c2");
}

BASE_TEST(an_arena_gives_zeroed_aligned_memory_of_any_size) {
    struct arena arena = {0};
    const char *kept = arena_copy_text(&base, &arena, "kept");

    for (size_t size = 1; size < 4 << 20; size *= 3) {
        char *memory = arena_alloc(&base, &arena, size);
        assert_that((uintptr_t)memory % alignof(max_align_t) == 0 && !memory[0] &&
                    !memory[size - 1]);
        memset(memory, 1, size);
    }

    ck_assert_str_eq(kept, "kept");
    arena_free(&base, &arena);
}

BASE_TEST(retired_memory_stays_readable_until_it_is_collected) {
    char *text = mem_copy_text(&base, "retired");

    mem_retire(&base, text);
    ck_assert_str_eq(text, "retired");
    mem_collect(&base);

    ck_assert_uint_eq(fx.bytes, 0);
}

TEST(a_desc_is_copied_whether_it_is_older_or_newer) {
    const uint32_t older[] = {8, 1, 99};
    const uint32_t newer[] = {16, 1, 2, 3};
    uint32_t copy[4] = {7, 7, 7, 7};

    desc_copy(copy, 12, older);
    assert_that(copy[1] == 1 && copy[2] == 0);
    desc_copy(copy, 12, newer);
    assert_that(copy[2] == 2 && copy[3] == 7);
}

static bool thousands_before(const void *a, const void *b, const void *context) {
    (void)context;
    return *(const int *)a / 1000 < *(const int *)b / 1000;
}

TEST(sorting_many_pointers_is_stable_too) {
    enum { COUNT = 5003 };
    static int numbers[COUNT];
    static const int *items[COUNT];
    for (int i = 0; i < COUNT; i++) {
        numbers[i] = i * 7919 % COUNT * 20;
        items[i] = &numbers[i];
    }

    sort_pointers((void *)items, COUNT, thousands_before, NULL);

    for (int i = 1; i < COUNT; i++)
        assert_that(thousands_before(items[i - 1], items[i], NULL) ||
                    (!thousands_before(items[i], items[i - 1], NULL) && items[i - 1] < items[i]));
}
