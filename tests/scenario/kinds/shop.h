/* A feature `shop`, whose class Stall has a Sign with text and lists. JSON is written with '. */
#ifndef TESTS_SHOP_H
#define TESTS_SHOP_H

#include "harness.h"

#define SHOP_TEST(name) TEST_DEFINE(name, 1, shop_start)
#define SHOP_TEST_EACH(name, count) TEST_DEFINE(name, count, shop_start)

typedef struct {
    davit_text words;
    davit_list marks, rows, stock;
} sign;

#define STOCK_MEMBERS "'item': 'name', 'count': {'type': 'i32', 'default': 1}, 'for': 'actor'"

extern davit_actor stall;

/* Writes the manifest, with these members in the records of Sign.stock. */
void shop_write(const char *stock_members);
/* Has the experience `market` run in an open harness, and spawns `stall`. */
void shop_open(void);
void shop_start(void);

sign *sign_of(davit_actor actor);
davit_field field_named(const char *path);
davit_status text_set(davit_actor actor, const char *words);
/* Reads the JSON as the console does. An actor is named by its tag. */
davit_status list_set(davit_actor actor, const char *path, const char *json);
/* A list without spaces, as [{item:rope,count:1}]. An actor shows as its first mark, if it lives.
 */
const char *list_in(davit_scope world, davit_actor actor, const char *path);
#define assert_list(actor, path, wanted) ck_assert_str_eq(list_in(fx.world, actor, path), wanted)
#define assert_words(actor, wanted)                                                                \
    ck_assert_str_eq(field_in(fx.world, actor, "Sign.words").as.text, wanted)
/* A stall with that tag, whose Sign.marks is [mark]. */
davit_actor stall_named(const char *tag, int mark);
davit_scope client_connect(davit_scope server);
/* Frees what nothing holds, whether or not that is due. */
void collect_now(void);

#endif
