#include "weather.h"

#include "base/kind.h"

#include <inttypes.h>

void feature_write(const char *name, const char *keys) {
    file_write(text_of("plugins/%s/feature.json", name),
               json_of(text_of("{'name': '%s', %s}", name, keys)));
}

const char *experience_write(const char *name, const char *keys) {
    return file_write(text_of("experiences/%s.json", name), json_of(text_of("{%s}", keys)));
}

void weather_open(void) {
    feature_write("weather", WEATHER);
    fixture_open(&fx,
                 DAVIT_DESC(davit_host_desc, .feature_paths = DAVIT_NAMES(temp_path("plugins"))));
}

davit_status switch_to(const char *name, const char *keys) {
    DAVIT_TRY(davit_experience_switch(fx.world, experience_write(name, keys)));
    return davit_host_settle(fx.host, FRAME_DT);
}

davit_status reload(const char *feature, const char *keys) {
    feature_write(feature, keys);
    DAVIT_TRY(davit_feature_reload(fx.world, feature));
    return davit_host_settle(fx.host, FRAME_DT);
}

davit_status write_text(const char *setting, const char *text) {
    return davit_setting_write(fx.world, setting, davit_value_text(NULL, text));
}

const char *shown(davit_scope scope, const char *setting) {
    davit_value value;
    if (davit_setting_read(scope, setting, &value) != DAVIT_OK) return "absent";
    const char *kind = kind_name(value.kind);
    const char *text = davit_setting_text(scope, setting, NULL);
    if (value.kind == DAVIT_KIND_U64) return text_of("%s %" PRIu64, kind, value.as.u64);
    return text ? text_of("%s %s", kind, text)
                : text_of("%s %g", kind, davit_value_number(&value, -1));
}

static void record_value(davit_scope scope, void *setting) {
    const char *value = strchr(shown(scope, setting), ' ');
    record("%s", value ? value + 1 : "absent");
}

void watch(const char *setting) {
    assert_ok(davit_setting_watch(fx.world, setting, record_value, (void *)setting, NULL));
}
