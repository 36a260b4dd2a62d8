/* Completing the command `setting`. */
#include "support.h"
#include "tools/console/console.h"

static const char *completed(struct console *console, const char *line) {
    struct words words = {0};
    console_complete(console, line, &words);
    const char *joined = test_keep(words_join(&words, " "));
    words_free(&words);
    return joined;
}

TEST(the_names_of_settings_and_their_choices_are_completed) {
    struct session *session = session_open(&(struct invocation){0}, NULL);
    assert_ok(session_add_world(session, DAVIT_DESC(davit_world_desc, .name = "main")));
    davit_scope game = davit_host_scope(session->host);
    assert_ok(davit_setting_define(
        game, (davit_setting_desc){.name = "climate",
                                   .kind = DAVIT_KIND_NAME,
                                   .choices = DAVIT_NAMES("wet", "warm", "arid")}));
    assert_ok(davit_setting_define(
        game, (davit_setting_desc){.name = "clouds", .kind = DAVIT_KIND_BOOL}));
    struct console *console = console_open(session, &(struct console_desc){.out = stdout});

    ck_assert_str_eq(completed(console, "setting cl"), "climate clouds");
    ck_assert_str_eq(completed(console, "setting climate w"), "warm wet");
    ck_assert_str_eq(completed(console, "setting clouds "), "false true");
    ck_assert_str_eq(completed(console, "setting other "), "");
    console_close(console);
    session_close(session);
}
