#include "desk.h"

#include "manifest/version.h"

static const struct {
    const char *range, *allowed, *refused;
} ranges[] = {
    {">=1.1 <2", "1.10.0", "1.0.9"},
    {">= 1.1, < 2", "1.1", "2.0.0"},
    {"<2", "1.99.0", "2.0.0-beta"},
    {"1.2.3", "v1.2.3+build.5", "1.2.4"},
    {"==1.2", "1.2.9", "1.3.0"},
    {"1.x", "1.9.9", "2"},
    {">1.2", "1.3.0", "1.2.9"},
    {"<=1.2", "1.2.9", "1.3.0"},
    {"^1.2.3", "1.9.0", "2.0.0"},
    {"^1.2.3", "1.2.3", "1.2.2"},
    {"^0.2.3", "0.2.9", "0.3.0"},
    {"^0.0.3", "0.0.3", "0.0.4"},
    {"~1.2.3", "1.2.9", "1.3.0"},
    {"~1", "1.5.0", "2.0.0"},
    {"1 || >=3", "3.1.0", "2.0.0"},
    {">=1.0.0", "1.0.0", "1.0.0-rc.1"},
    {">1.0.0-rc.9", "1.0.0-rc.10", "1.0.0-rc"},
    {">1.0.0-alpha.1", "1.0.0-alpha.beta", "1.0.0-9"},
    {">=0.154+26.2", "0.154+26.3", "0.153+27"},
    {"1.19", "1.19-alpha.22.24.a", "1.18.2"},
    {">= 1.9.5", "1.10.0", "1.9.4.9"},
    {">=1.1.0 <2.0.0", "2.0.0-beta.4", "2.0.0"},
    {"<2.0.0-0", "1.99.99.99", "2.0.0-alpha"},
    {"^1.2.3", "1.2.3.4", "2.0.0-beta.4"},
    {"^3.7.5", "3.7.5.1-build101", "3.7.5-build101"},
    {">=0.46", "0.46.5+1.19_experimental", "0.45-pre_1"},
    {"1.2.3", "1.2.3.4", "1.2.3.0-rc"},
    {"1.2.3.x", "1.2.3-rc", "1.2.4"},
    {">1.2.3", "1.2.4", "1.2.3.4"},
    {">1.2.3.4", "1.2.3.10", "1.2.3.4+later"},
    {">=1.2.3.4", "1.2.3.4", "1.2.3.4-rc"},
    {"1.2-beta", "1.2.0.0-beta", "1.2.1-beta"},
    {">1-beta.2", "1.0.1-alpha", "1.0.0-beta.2"},
    {"^0.0.0.4", "0.0.0.4", "0.0.0.5"},
};

DESK_TEST(ranges_allow_what_they_say) {
    for (int i = 0; i < LENGTH(ranges); i++) {
        assert_good(range_check(BASE, ranges[i].range));
        assert_good(version_check(BASE, ranges[i].refused));
        ck_assert_msg(range_allows(ranges[i].range, ranges[i].allowed), "%s", ranges[i].range);
        ck_assert_msg(!range_allows(ranges[i].range, ranges[i].refused), "%s", ranges[i].range);
    }
    assert_that(range_allows("*", "0.0.0"));
}

DESK_TEST(a_pre_release_that_is_let_in_only_by_its_own_release_is_told_apart) {
    ck_assert_int_eq(range_fit(">=1.1.0 <2.0.0", "2.0.0-beta.4"), FIT_AS_PRE_RELEASE);
    ck_assert_int_eq(range_fit("<2.0.0 || 3", "2-rc"), FIT_AS_PRE_RELEASE);
    ck_assert_int_eq(range_fit("<2.0.0", "1.9.0-beta"), FIT_WITHIN);
    ck_assert_int_eq(range_fit("<=2.0.0", "2.0.0-beta"), FIT_WITHIN);
    ck_assert_int_eq(range_fit("<2.0.0-rc", "2.0.0-beta"), FIT_WITHIN);
    ck_assert_int_eq(range_fit(">=2.0.0-alpha <2.0.0", "2.0.0-beta"), FIT_WITHIN);
    ck_assert_int_eq(range_fit("2 || <2.0.0", "2.0.0-beta"), FIT_WITHIN);
    ck_assert_int_eq(range_fit("<2.0.0 || 2", "2.0.0-beta"), FIT_WITHIN);
}

DESK_TEST(a_list_of_ranges_means_any_of_them) {
    struct manifest *manifest = NULL;
    assert_good(manifest_of("{'name':'x','requires':{'name':'y','version':['1.18',1.20,'>=3 <4']}}",
                            &manifest));
    ck_assert_str_eq(manifest->required[0].range, "1.18 || 1.20 || >=3 <4");
    assert_refused(manifest_of("{'name':'x','requires':{'name':'y','version':[]}}", &manifest),
                   DAVIT_INVALID, "requires.version: an empty list of ranges");
    assert_refused(
        manifest_of("{'name':'x','requires':{'name':'y','version':['1','new']}}", &manifest),
        DAVIT_INVALID, "version[1]: 'new' is not a range");
    assert_refused(
        manifest_of("{'name':'x','requires':{'name':'y','version':[['1'],null]}}", &manifest),
        DAVIT_WRONG_TYPE, "version[0]: expected");
}

DESK_TEST(malformed_versions_and_ranges_are_refused) {
    const char *const bad[] = {
        "",   "one", "1.",  "1.2.3.4.5", "1.x.2", "1.x-beta", "1-",
        "1+", ">=",  "=>1", "1 | 2",     "1 ||",  "1 - 2",    "99999999999999999999"};
    for (int i = 0; i < LENGTH(bad); i++) {
        assert_refused(range_check(BASE, bad[i]), DAVIT_INVALID, "is not a range");
        assert_refused(version_check(BASE, bad[i]), DAVIT_INVALID, "is not a version");
    }
    assert_refused(version_check(BASE, "1.x"), DAVIT_INVALID, "'1.x'");
}
