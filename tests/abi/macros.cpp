// The SDK's macros work in C++20. This file only has to compile.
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
};

davit_status describe(davit_scope scope) {
    DAVIT_TRY(DAVIT_COMPONENT(
        scope, sample, .name = "Sample", .tick_with = DAVIT_NAMES("Other"),
        DAVIT_FIELDS(DAVIT_BOOL(sample, on, true), DAVIT_I32(sample, count, 1),
                     DAVIT_U64(sample, id, 2), DAVIT_F64(sample, age, 4),
                     DAVIT_F32(sample, mass, 3, .flags = DAVIT_FIELD_TRANSIENT),
                     DAVIT_VEC2(sample, heading, 0, 1), DAVIT_VEC3(sample, place, 1, 2, 3),
                     DAVIT_NAME(sample, kind, "plain"), DAVIT_ACTOR(sample, target, 0))));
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
