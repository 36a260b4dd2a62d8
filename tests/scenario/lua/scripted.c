#include "scripted.h"

#include <string.h>

static davit_status record_text_of(davit_call *call) {
    record("%s", call->arguments->as.text);
    return DAVIT_OK;
}

void scripted_enable(void) {
    static const davit_function functions[] = {{"record", "...", NULL, record_text_of}, {0}};
    assert_ok(davit_lua_enable(fx.host, DAVIT_DESC(davit_lua_desc, .max_failures = TEST_FAILURES,
                                                   .max_instructions = TEST_INSTRUCTIONS,
                                                   .max_bytes = TEST_BYTES)));
    assert_ok(davit_functions_offer(fx.game, "test", functions, NULL, NULL));
}

void scripted_start(void) {
    harness_start();
    scripted_enable();
}

void script_write(const char *feature, const char *members, const char *text) {
    manifest_write(feature, text_of("'script': 'main.lua'%s%s%s",
                                    strstr(members, "'requires'") ? "" : ", 'requires': ['yard']",
                                    *members ? ", " : "", members));
    file_write(text_of("plugins/%s/main.lua", feature), text);
}

void activate_write(const char *feature, const char *members, const char *body) {
    script_write(
        feature, members,
        text_of(
            "local record return { register = function(scope) local test = scope:import('test') "
            "record = function(text) test.record(tostring(text)) end end, activate = "
            "function(feature)\n%s\nend }",
            body));
}

void script_copy(const char *feature, const char *members, const char *file) {
    script_write(feature, members,
                 file_read(text_of("%s/lua/%s", DAVIT_TEST_FIXTURES, file), NULL));
    file_copy(DAVIT_TEST_FIXTURES "/lua/expect.lua",
              temp_path(text_of("plugins/%s/expect.lua", feature)));
}

void emit(const char *event) {
    assert_ok(davit_event_emit(fx.world, DAVIT_NO_ACTOR, davit_name_intern(fx.world, event), NULL));
}

int log_count(const char *part) {
    int count = 0;
    for (const char *at = fx.log; (at = strstr(at, part)) != NULL; at++) count++;
    return count;
}
