/* Functions that C offers, with declared arguments. */
#include "scripted.h"

static davit_status describe(davit_call *call) {
    const davit_value *given = call->arguments;
    assert_that(given[1].kind == DAVIT_KIND_F32 && given[2].kind == DAVIT_KIND_I32);
    record("%d %g %g %s %g %d",
           davit_actor_is_alive(call->scope, davit_values_actor(given, "ACTOR")),
           davit_values_number(given, "RADIUS", 0), davit_values_number(given, "COUNT", 0),
           davit_name_text(call->scope, davit_values_name(given, "SORT")),
           (double)davit_values_vec2(given, "AT").y, (int)davit_values_number(given, "SOLID", -1));
    return DAVIT_OK;
}

static void record_end(void *data) {
    (void)data;
    record("ended");
}

static davit_status acquire(davit_call *call) {
    return davit_undo_add(call->scope, "thing", record_end, NULL, NULL);
}

static davit_status run_with_import(const char *body) {
    static const davit_function functions[] = {
        {"describe", "ACTOR RADIUS:f32 COUNT:i32 SORT:name [AT:vec2] [SOLID:bool]", NULL, describe},
        {"acquire", NULL, NULL, acquire},
        {0}};
    assert_ok(davit_functions_offer(fx.game, "engine", functions, NULL, NULL));
    activate_write(
        "mod", "",
        text_of("local engine, it = feature:import('engine'), feature:spawn('Actor') %s", body));
    return activate("mod");
}

LUA_TEST(arguments_arrive_by_their_words_and_of_their_kinds) {
    assert_ok(run_with_import("engine.describe(it, 2, 3.0, 'ore', davit.vec(4, 5), true) "
                              "engine.describe(nil, 0.5, -1, 'gem', nil)"));

    assert_recorded("1 2 3 ore 5 1 0 0.5 -1 gem 0 -1");
}

static const char *const wrong_calls[][2] = {
    {"describe(it, 1, 2)", "describe: SORT is missing"},
    {"describe(7, 1, 2, 'a')", "ACTOR"},
    {"describe(it, 1e300, 2, 'a')", "does not fit an f32"},
    {"describe(it, 1, 2, ('a'):rep(129))", "SORT: "},
    {"describe(it, '1', 2, 'a')", "RADIUS"},
    {"describe(it, 1, 2.5, 'a')", "COUNT"},
    {"describe(it, 1, 1 << 31, 'a')", "COUNT"},
    {"describe(it, 1, 2, 'a', davit.vec(1, 2, 3))", "a vector of 2 numbers"},
    {"describe(it, 1, 2, 'a', davit.vec(1, 2), 0)", "a boolean"},
    {"acquire(1)", "acquire takes 0 arguments at most"}};

LUA_TEST_EACH(a_wrong_argument_is_named_and_the_function_does_not_run, LENGTH(wrong_calls)) {
    assert_that(run_with_import(text_of("engine.%s", wrong_calls[_i][0])) != DAVIT_OK);

    assert_contains(davit_error(fx.world), wrong_calls[_i][1]);
    assert_recorded("");
}

LUA_TEST(a_function_acquires_through_a_scope_that_is_given_first) {
    assert_ok(run_with_import(
        "local inner = feature:open('inner') engine.acquire(inner) engine.acquire() "
        "inner:close() record('closed')"));
    assert_recorded("ended closed");

    assert_ok(deactivate("mod"));

    assert_recorded("ended");
}

LUA_TEST(an_offer_with_a_bad_declaration_is_refused) {
    static const davit_function functions[] = {{"dig", "DEPTH:fathoms", NULL, acquire}, {0}};

    assert_fails(davit_functions_offer(fx.game, "engine", functions, NULL, NULL), DAVIT_INVALID,
                 "'DEPTH:fathoms' of 'dig'");
    assert_fails(davit_functions_offer(fx.game, "engine",
                                       DAVIT_LIST(davit_function, {.name = "idle"}), NULL, NULL),
                 DAVIT_INVALID, "'idle' has no `run`");
}
