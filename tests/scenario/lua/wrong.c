/* Every binding, with wrong and stale arguments: see fixtures/lua/wrong.lua. */
#include "../model/seeds.h"
#include "scripted.h"

#include <string.h>

enum { MOST_METHODS = 160, FRAMES = 12 };

static const davit_value *api;
static uint64_t seed;
static struct method {
    const char *name;
    int successes, failures;
} methods[MOST_METHODS];

static davit_status give_api(davit_call *call) {
    call->result = davit_value_list(NULL, api);
    return DAVIT_OK;
}

static davit_status give_seed(davit_call *call) {
    call->result = davit_value_u64(NULL, seed);
    return DAVIT_OK;
}

static davit_status note_call(davit_call *call) {
    const char *name = call->arguments[0].as.text, *error = call->arguments[2].as.text;
    struct method *method = methods;
    while (strcmp(method->name, name) != 0) method++;
    ++*(call->arguments[1].as.boolean ? &method->successes : &method->failures);
    if (!call->arguments[1].as.boolean && strncmp(error, "main.lua:", 9) != 0)
        test_fail(__FILE__, __LINE__, "seed %d: %s gave an error with no place: %s", (int)seed,
                  name, error);
    return DAVIT_OK;
}

static void play(void) {
    static const davit_function functions[] = {{"api", NULL, NULL, give_api},
                                               {"seed", NULL, NULL, give_seed},
                                               {"called", "...", NULL, note_call},
                                               {0}};
    harness_start();
    assert_ok(davit_lua_enable(fx.host, NULL));
    assert_ok(davit_functions_offer(fx.game, "host", functions, NULL, NULL));
    script_copy("mod", "'requires': ['armour']", "wrong.lua");
    assert_ok(activate("yard"));
    uint64_t entries = ledger_count(fx.world);
    /* What it asks for may fail, and so may its own activation. */
    (void)activate("mod");
    for (int i = 0; i < FRAMES; i++, log_clear(&fx)) {
        frames_run(1);
        if (i == FRAMES / 2) (void)load(save());
    }
    (void)deactivate("mod");
    assert_active("yard");
    ck_assert_int_eq(count_of("Actor"), 0);
    ck_assert_uint_le(ledger_count(fx.world),
                      entries + 1); /* an undo may have asked for the anchor */
    fixture_close(&fx);
}

TEST(no_arguments_crash_a_binding_or_leave_anything_behind) {
    struct method *next = methods;
    const struct seeds seeds = seeds_wanted(12);
    api = annotations_read();
    DAVIT_VALUE_EACH(method, davit_values_list(api, "methods"))
        (next++)->name = text_of("%s:%s", davit_values_text(method->as.items, "of", ""),
                                 davit_values_text(method->as.items, "name", ""));
    for (seed = seeds.first; seed < seeds.end; seed++) play();
    for (const struct method *method = methods; method < next && seeds.end - seeds.first > 1;
         method++)
        ck_assert_msg(method->failures, "%s was never refused, in %d calls", method->name,
                      method->successes);
}
