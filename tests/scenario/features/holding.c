/* What stays active, against a model that works it out from nothing after each step. */
#include "harness.h"

#include <string.h>

enum { COUNT = 9, STEPS = 300 };

static struct {
    bool requires[COUNT], holds[COUNT];
    bool is_held, is_active;
    davit_scope scope;
} model[COUNT];

static const char *name_of(int index) {
    return text_of("f%d", index);
}

static davit_status scope_keep(davit_scope scope) {
    davit_feature_info info = {0};
    assert_ok(davit_feature_describe(scope, NULL, &info));
    model[info.name[1] - '0'].scope = scope;
    return DAVIT_OK;
}

static void features_add(void) {
    for (int i = 0; i < COUNT; i++) {
        const char *required = "";
        for (int j = 0; j < i; j++) {
            model[i].requires[j] = random_below(5) == 0;
            if (model[i].requires[j]) required = text_of("%s'f%d',", required, j);
        }
        assert_ok(davit_host_add_feature(
            fx.host, json_of(text_of("{'name': 'f%d', 'requires': [%s]}", i, required)),
            DAVIT_DESC(davit_plugin, .abi = DAVIT_ABI, .on_activate = scope_keep)));
    }
}

static const char *model_settle(void) {
    for (int i = 0; i < COUNT; i++) model[i].is_active = model[i].is_held;
    for (int pass = 0; pass < COUNT * COUNT * COUNT; pass++) {
        int from = pass / COUNT % COUNT, to = pass % COUNT;
        if (model[from].is_active && (model[from].requires[to] || model[from].holds[to]))
            model[to].is_active = true;
    }
    const char *active = "";
    for (int i = 0; i < COUNT; i++) {
        if (model[i].is_active)
            active = text_of("%s%sf%d", active, *active ? " " : "", i);
        else
            memset(model[i].holds, 0, sizeof model[i].holds);
    }
    return active;
}

CHANGE_TEST_EACH(what_stays_active_is_what_the_game_keeps_by_some_path, 10) {
    random_seed(_i);
    features_add();

    for (int step = 0; step < STEPS; step++) {
        int by = random_below(COUNT), feature = random_below(COUNT);
        bool by_feature = model[by].is_active && random_below(2);
        bool *holds = by_feature ? &model[by].holds[feature] : &model[feature].is_held;
        davit_scope scope = by_feature ? model[by].scope : fx.world;
        if (!*holds && random_below(by_feature ? 2 : 4)) continue;
        assert_ok(
            (*holds ? davit_feature_deactivate : davit_feature_activate)(scope, name_of(feature)));
        *holds = !*holds;

        assert_ok(settle());
        assert_active(model_settle());
    }
}
