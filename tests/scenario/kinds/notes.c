/* Text and lists, as soak compares them. */
#include "support.h"

#include "tools/soak/notes.h"

typedef struct {
    davit_text words;
    davit_list friends;
} card;

static davit_actor spawn_with(const char *words) {
    davit_spawn_desc desc = {.components = DAVIT_VALUES(davit_value_list(
                                 "Card", DAVIT_VALUES(davit_value_text("words", words))))};
    davit_actor actor;
    assert_ok(davit_class_find(fx.world, "Guest", &desc.of));
    assert_ok(davit_actor_spawn(fx.world, desc, &actor));
    return actor;
}

static davit_actor first_guest(void) {
    assert_ok(
        DAVIT_COMPONENT(fx.game, card, .name = "Card",
                        DAVIT_FIELDS(DAVIT_TEXT(card, words, ""),
                                     DAVIT_LIST_FIELD(card, friends, DAVIT_OF(DAVIT_KIND_ACTOR)))));
    assert_ok(davit_class_define(
        fx.game, (davit_class_desc){.name = "Guest",
                                    .components = DAVIT_VALUES(davit_value_list("Card", NULL))}));
    return spawn_with("first");
}

static void set(davit_actor actor, const char *path, davit_value value) {
    davit_field field;
    assert_ok(davit_field_find(fx.world, path, &field));
    assert_ok(davit_field_set(fx.world, actor, field, value));
}

static void befriend(davit_actor actor, davit_actor friend) {
    set(actor, "Card.friends",
        davit_value_list(NULL, DAVIT_VALUES(davit_value_actor(NULL, friend))));
}

static bool count_difference(void *count, const struct mismatch *mismatch) {
    (void)mismatch;
    ++*(int *)count;
    return false;
}

/* Frees `before`. A value that differs counts once on each side. */
static int differences_from(struct notes before) {
    struct notes now = notes_of_state(fx.world, NULL);
    int count = 0;
    notes_compare(&before, &now, count_difference, &count);
    notes_free(&before);
    notes_free(&now);
    return count;
}

WORLD_TEST(a_difference_at_the_end_of_a_long_text_is_seen) {
    davit_actor guest = first_guest();
    set(guest, "Card.words", davit_value_text(NULL, text_of("%999s\t", "")));
    ck_assert_int_eq(differences_from(notes_of_state(fx.world, NULL)), 0);
    struct notes before = notes_of_state(fx.world, NULL);
    set(guest, "Card.words", davit_value_text(NULL, text_of("%999s\n", "")));
    ck_assert_int_eq(differences_from(before), 2);
}

WORLD_TEST(an_actor_in_a_list_is_known_by_what_it_is_like) {
    davit_actor guest = first_guest(), ann = spawn_with("ann"), bob = spawn_with("bob");
    befriend(guest, ann);
    struct notes before = notes_of_state(fx.world, NULL);
    assert_ok(davit_actor_destroy(fx.world, ann));
    befriend(guest, spawn_with("ann"));
    ck_assert_int_eq(differences_from(before), 0);

    before = notes_of_state(fx.world, NULL);
    befriend(guest, bob);
    ck_assert_int_eq(differences_from(before), 2);
}
