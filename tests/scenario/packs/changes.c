/* Features in packs, while a host runs. */
#include "support.h"

#include <stdio.h>
#include <time.h>

static void install(const char *folder, const char *manifest) {
    file_write(text_of("mods/%s/feature.json", folder), json_of(manifest));
}

static void open_host(void) {
    fixture_open(&fx, DAVIT_DESC(davit_host_desc, .feature_paths = DAVIT_NAMES(temp_path("mods"))));
}

static davit_feature_info info_of(const char *name) {
    davit_feature_info info = {.size = sizeof info};
    assert_ok(davit_feature_describe(fx.world, name, &info));
    return info;
}

static bool is_active(const char *name) {
    return info_of(name).state == DAVIT_FEATURE_ACTIVE;
}

static void reload(const char *name) {
    assert_ok(davit_feature_reload(fx.game, name));
    assert_ok(davit_host_settle(fx.host, FRAME_DT));
}

static void install_car_and_radio(void) {
    install("car", "{'name':'car','requires':{'name':'radio','optional':true}}");
    install("pack/radio", "{'name':'radio'}");
}

TEST_EACH(an_optional_user_never_keeps_a_nested_feature_whichever_came_first, 4) {
    install_car_and_radio();
    open_host();
    assert_ok(feature_start(fx.world, _i % 2 ? "car" : "radio"));
    if (_i == 2) reload("radio");
    assert_ok(feature_start(fx.world, _i % 2 ? "radio" : "car"));
    if (_i == 3) reload("car");
    assert_that(is_active("car") && is_active("radio"));
    assert_ok(feature_stop(fx.world, "radio"));
    assert_that(is_active("car") && !is_active("radio"));
}

TEST(a_held_nested_feature_still_notices_its_own_optional_ones) {
    install("pack/car", "{'name':'car','requires':{'name':'radio','optional':true}}");
    open_host();
    assert_ok(feature_start(fx.world, "car"));
    install("radio", "{'name':'radio'}");
    assert_ok(davit_experience_switch(fx.world, file_write("e.json", "{}")));
    assert_ok(davit_host_settle(fx.host, FRAME_DT));
    assert_that(is_active("car") && is_active("radio"));
}

TEST(moving_an_optional_feature_into_a_pack_switches_it_off) {
    install("car", "{'name':'car','requires':{'name':'radio','optional':true}}");
    install("radio", "{'name':'radio'}");
    open_host();
    assert_ok(feature_start(fx.world, "car"));
    folder_make("mods/disabled");
    assert_that(!rename(temp_path("mods/radio"), temp_path("mods/disabled/radio")));
    reload("car");
    assert_that(is_active("car") && !is_active("radio"));
}

/* A file that has only just changed is read again each time, whatever an index remembers. */
static void let_files_age(void) {
    nanosleep(&(struct timespec){.tv_nsec = 30000000}, NULL);
}

static const char *folder_when_active(const char *name) {
    assert_ok(feature_start(fx.world, name));
    const char *folder = text_of("%s", info_of(name).folder);
    assert_ok(feature_stop(fx.world, name));
    return folder;
}

TEST(each_activation_sees_the_packs_as_they_are_now) {
    install("m/lib", "{'name':'lib'}");
    let_files_age();
    open_host();
    assert_contains(folder_when_active("lib"), "mods/m/lib");
    install("z/lib", "{'name':'lib'}");
    assert_contains(folder_when_active("lib"), "mods/m/lib");
    install("m/a/lib", "{'name':'lib'}");
    assert_contains(folder_when_active("lib"), "mods/m/a/lib");
    install("m/a/lib", "{'name':'other'}");
    assert_contains(folder_when_active("lib"), "mods/m/lib");
    install("lib2", "{'name':'lib'}");
    assert_contains(folder_when_active("lib"), "mods/lib2");
}

static void install_many(int from, int to) {
    for (int i = from; i < to; i++)
        install(text_of("pack%d/folder%d", i % 4, i), text_of("{'name':'f%d'}", i));
    let_files_age();
}

static size_t allocations_to_activate(const char *name) {
    size_t before = fx.allocations;
    assert_ok(feature_start(fx.world, name));
    size_t count = fx.allocations - before;
    assert_ok(feature_stop(fx.world, name));
    return count;
}

TEST(activating_a_nested_feature_costs_the_same_among_many) {
    install_many(0, 100);
    open_host();
    allocations_to_activate("f1");
    size_t among_few = allocations_to_activate("f1");
    install_many(100, 1000);
    allocations_to_activate("f1");
    ck_assert_uint_le(allocations_to_activate("f1"), among_few);
}

TEST(an_absent_optional_feature_costs_no_search_of_the_packs) {
    install_car_and_radio();
    install_many(0, 500);
    open_host();
    ck_assert_uint_lt(allocations_to_activate("car"), 500);
}

static davit_status note_name(const davit_value *record, void *names) {
    *(char **)names = text_of("%s %s", *(char **)names, davit_values_text(record, "name", ""));
    return DAVIT_OK;
}

TEST(reflection_lists_nested_features) {
    install_car_and_radio();
    install("disabled/car", "{'name':'car'}");
    open_host();
    char *names = text_of(":");
    assert_ok(davit_reflect(fx.game, (davit_reflect_desc){.topic = DAVIT_REFLECT_FEATURES,
                                                          .visit = note_name,
                                                          .user = (void *)&names}));
    ck_assert_str_eq(names, ": car radio");
}

TEST(a_range_error_says_when_a_reload_would_mend_it) {
    install("lib", "{'name':'lib','version':'1'}");
    install("user", "{'name':'user','requires':{'name':'lib','version':'2'}}");
    open_host();
    assert_ok(feature_start(fx.world, "lib"));
    install("lib", "{'name':'lib','version':'2.1'}");
    assert_fails(feature_start(fx.world, "user"), DAVIT_WRONG_VERSION,
                 "its folder now has 2.1, which would fit after a reload");
}

TEST(any_allocation_may_fail_in_a_search_of_the_packs) {
    install("a/lib", "{'name':'lib','version':'1'}");
    install("a/b/lib2", "{'name':'lib','version':'2'}");
    install("c/user", "{'name':'user','requires':{'name':'lib','version':['2','3']}}");
    for (size_t nth = 1, refusals = 1; refusals; nth++) {
        open_host();
        memory_refuse(&fx, nth, false);
        davit_status status = feature_start(fx.world, "user");
        refusals = fx.refusals;
        memory_allow(&fx);
        assert_that(status == DAVIT_WRONG_VERSION || (refusals && status == DAVIT_NO_MEMORY));
        assert_fails(feature_start(fx.world, "user"), DAVIT_WRONG_VERSION, "lib2 would fit");
        fixture_close(&fx);
    }
}
