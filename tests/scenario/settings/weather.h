/* The feature that these tests share, and ways to look at settings. */
#ifndef TESTS_SETTINGS_WEATHER_H
#define TESTS_SETTINGS_WEATHER_H

#include "support.h"

#define DAY_LENGTH "'day_length': {'type': 'f64', 'default': 600, 'min': 1, 'max': 86400}"
#define WEATHER                                                                                    \
    "'settings': {" DAY_LENGTH ", 'clouds': {'type': 'i32', 'min': 2, 'max': 9},"                  \
    " 'climate': {'type': 'name', 'choices': ['mild', 'wet', 'arid']},"                            \
    " 'thunder': {'type': 'bool', 'description': 'Whether it is loud'},"                           \
    " 'forecast': {'type': 'text', 'default': 'Fair'}, 'seed': {'type': 'u64'}}"

/* Write plugins/NAME/feature.json and experiences/NAME.json, with these keys. */
void feature_write(const char *name, const char *keys);
const char *experience_write(const char *name, const char *keys);
/* Opens `fx` on those folders, with the feature `weather` in them. */
void weather_open(void);
#define WEATHER_TEST(name) TEST_DEFINE(name, 1, weather_open)
#define WEATHER_TEST_EACH(name, count) TEST_DEFINE(name, count, weather_open)

/* Each settles the change. */
davit_status switch_to(const char *name, const char *keys);
davit_status reload(const char *feature, const char *keys);

davit_status write_text(const char *setting, const char *text);
/* Records the setting's value at each change. */
void watch(const char *setting);
/* Its kind and its value, as "i32 4"; or "absent". */
const char *shown(davit_scope scope, const char *setting);
#define assert_setting(setting, wanted) ck_assert_str_eq(shown(fx.world, setting), wanted)

#endif
