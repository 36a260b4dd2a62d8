/* What a forked child tells its parent. */
#include "suite.h"
#include "tools/child.h"

#include <unistd.h>

static const char *const texts[] = {"", "two\nlines\r\n", "\3returned", "\x10J", "\xff\x01\\n\x1f"};

static int tell_all(void *user, FILE *to_parent) {
    (void)user;
    cJSON *item = cJSON_CreateString(texts[1]);
    for (int i = 0; i < LENGTH(texts); i++) {
        child_tell(to_parent, 't', "%s", texts[i]);
        child_pulse(to_parent);
    }
    child_tell_json(to_parent, 'j', item);
    _exit(7);
}

static void hear(void *heard, char subject, const char *text) {
    words_take(heard, text_format("%c:%s", subject, text));
}

TEST(a_report_arrives_whole_and_no_text_in_it_can_pass_for_a_return) {
    struct words heard = {0};
    const struct child_result result =
        child_run(&(struct child_desc){tell_all, hear, .user = &heard, .timeout = 60});
    ck_assert_int_eq(result.end, CHILD_EXITED);
    ck_assert_int_eq(result.code, 7);
    ck_assert_uint_eq(heard.count, LENGTH(texts) + 1);
    for (int i = 0; i < LENGTH(texts); i++)
        ck_assert_str_eq(heard.items[i], text_of("t:%s", texts[i]));
    ck_assert_str_eq(heard.items[LENGTH(texts)], "j:\"two\\nlines\\r\\n\"");
    words_free(&heard);
}
