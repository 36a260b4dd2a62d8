// The SDK's macros work in C++20. This file only has to compile.
#define N 64 // a user's macros, which the headers must leave alone
#define keep(a, b) (a)
#include <davit/cli.h>

namespace {

struct sample {
    bool on;
    int32_t count;
    uint64_t id;
    float mass;
    double age;
    davit_vec2 heading;
    davit_vec3 place;
    davit_name kind;
    davit_actor target;
    int64_t debt, owed;
    davit_vec4 tint, glow;
    davit_text words;
    davit_list rows, stock;
};

davit_status describe(davit_scope scope) {
    DAVIT_TRY(DAVIT_COMPONENT(
        scope, sample, .name = "Sample", .tick_with = DAVIT_NAMES("Other"),
        DAVIT_FIELDS(
            DAVIT_BOOL(sample, on, true), DAVIT_I32(sample, count, 1), DAVIT_U64(sample, id, 2),
            DAVIT_F64(sample, age, 4), DAVIT_F32(sample, mass, 3, .flags = DAVIT_FIELD_TRANSIENT),
            DAVIT_VEC2(sample, heading, 0, 1), DAVIT_VEC3(sample, place, 1, 2, 3),
            DAVIT_NAME(sample, kind, "plain"), DAVIT_ACTOR(sample, target, 0),
            DAVIT_I64(sample, debt, -1), DAVIT_I64(sample, owed, 2, .flags = DAVIT_FIELD_TRANSIENT),
            DAVIT_VEC4(sample, tint, 1, 2, 3, 4),
            DAVIT_VEC4(sample, glow, 1, 2, 3, 4, .flags = DAVIT_FIELD_TRANSIENT),
            DAVIT_TEXT(sample, words, "Closed", .flags = DAVIT_FIELD_REPLICATED),
            DAVIT_LIST_FIELD(sample, rows, DAVIT_OF(DAVIT_KIND_LIST, DAVIT_OF(DAVIT_KIND_TEXT))),
            DAVIT_LIST_FIELD(sample, stock, .flags = DAVIT_FIELD_REPLICATED,
                             DAVIT_OF_RECORDS(DAVIT_MEMBER(DAVIT_KIND_NAME, "item"),
                                              DAVIT_MEMBER(DAVIT_KIND_I32, "count", .initial = 1)),
                             .initial_items = DAVIT_VALUES(davit_value_list(
                                 nullptr, DAVIT_VALUES(davit_value_text("item", "rope"))))))));
    DAVIT_TRY(davit_action_define(
        scope, {.name = "act",
                DAVIT_PARAMS(DAVIT_PARAM("count", I32, DAVIT_PARAM_REQUIRED),
                             DAVIT_RECORD("part", 0, DAVIT_PARAM("name", TEXT, 0)))}));
    return davit_event_emit(scope, DAVIT_NO_ACTOR, davit_name_intern(scope, "news"),
                            DAVIT_VALUES(davit_value_f64("amount", 5)));
}

} // namespace

DAVIT_PLUGIN(.on_register = describe)

int sample_main(int argc, char **argv) {
    return davit_cli_main(argc, argv,
                          DAVIT_DESC(davit_cli_desc, DAVIT_GAUGES(DAVIT_GAUGE("bodies", nullptr))));
}
