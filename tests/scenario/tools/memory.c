/* A game is never ended because its tools lack memory. */
#include "../cli/refuse.h"
#include "tooled.h"

static davit_status open_again(void) {
    return davit_tools_open(fx.host, NULL, &tools);
}

static davit_status watch_and_poll(void) {
    DAVIT_TRY(davit_tools_watch(tools));
    return davit_tools_poll(tools);
}

static davit_status trace_a_frame(void) {
    DAVIT_TRY(davit_tools_trace(tools, "/dev/null"));
    return command("tick");
}

static davit_status answer(davit_call *call) {
    call->result = call->arguments[1];
    return DAVIT_OK;
}

static davit_status run_offered(void) {
    return command("echo cart hello");
}

static davit_status list_commands(void) {
    return command("help");
}

static davit_status serve(void) {
    const char *address;
    davit_status status = davit_tools_inspect(tools, 0, &address);
    return status == DAVIT_ABSENT ? DAVIT_OK : status;
}

static davit_status (*const attempts[])(void) = {open_again,  watch_and_poll, trace_a_frame,
                                                 run_offered, list_commands,  serve};

TOOLS_TEST(a_list_is_not_misread_when_the_host_lacks_memory_to_look_its_field_up) {
    feature_add("{'name': 'post', 'events': {'mail': {'fields': {'bag': {'type': 'list', 'of': "
                "{'to': 'text'}}}}}}",
                NULL);
    say("activate post");
    for (size_t nth = 1; nth == 1 || fx.refusals; nth++) {
        memory_refuse(&fx, nth, false);
        const davit_status status = command("emit world mail bag=[{\"to\": \"Ada\"}]");

        ck_assert_msg(status == DAVIT_OK || status == DAVIT_NO_MEMORY, "%s", reply.text);
        assert_that(nth > 1 || fx.refusals);
    }
    memory_allow(&fx);
}

TEST_EACH(each_call_succeeds_or_says_that_it_lacks_memory, 2 * LENGTH(attempts)) {
    static const davit_function echo = {"echo", "ACTOR WORD", NULL, answer};
    for (int nth = 1, was_refused = true; was_refused; nth += 1 + nth / 20) {
        tooled_start();
        assert_ok(davit_command_add(fx.game, &echo, NULL, NULL));
        say("activate armour\nspawn Cart name=cart");
        if (attempts[_i / 2] == open_again) assert_ok(davit_tools_close(tools));

        refuse_begin(nth, _i % 2);
        davit_status status = attempts[_i / 2]();
        was_refused = refuse_end();

        assert_that(status == DAVIT_OK || (status == DAVIT_NO_MEMORY && was_refused));
        assert_that(nth > 1 || was_refused);
        if (!tools) assert_ok(open_again());
        assert_contains(say("world"), "main");
        fixture_close(&fx);
    }
}
