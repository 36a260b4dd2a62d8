/* Finding a value by a key that is a literal. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

/* The key is on the heap, where a read past its end is seen. */
#define assert_finds_as_any_key(spelled, literal)                                                  \
    do {                                                                                           \
        char *copy = strdup(spelled);                                                              \
        const davit_value list[] = {davit_value_i32(NULL, 1), davit_value_i32(copy, 2), {0}};      \
        const davit_value *wanted = davit_text_equal(copy, literal) ? &list[1] : NULL;             \
        assert_that(davit_values_find(list, literal) == wanted);                                   \
        free(copy);                                                                                \
    } while (0)

TEST(a_literal_key_finds_what_any_other_would) {
    static const char *const keys[] = {
        "",      "h",      "hit_",   "hit_2",    "HIT_2",
        "hiT_2", "hit_2x", "hit_2 ", "hit\1772", "hit_\022",
        "Hit_3", " ",      "größe",  "GRößE",    "A_key_of_more_than_24_bytes"};
    for (int i = 0; i < LENGTH(keys); i++) {
        assert_finds_as_any_key(keys[i], "hit_2");
        assert_finds_as_any_key(keys[i], "HIT_2");
        assert_finds_as_any_key(keys[i], "");
        assert_finds_as_any_key(keys[i], "größe");
        assert_finds_as_any_key(keys[i], "a_key_of_more_than_24_bytes");
    }
}

TEST(the_first_value_with_a_key_is_found_however_it_is_spelled) {
    const davit_value *list =
        DAVIT_VALUES(davit_value_i32("Amount", 1), davit_value_i32("amount", 2));

    ck_assert_double_eq(davit_values_number(list, "amount", 0), 1);
}
