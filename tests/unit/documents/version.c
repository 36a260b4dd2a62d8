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

DESK_TEST(malformed_versions_and_ranges_are_refused) {
    const char *const bad[] = {"",   "one", "1.",    "1.2.3.4", "1.x.2", "1.2-beta",
                               ">=", "=>1", "1 | 2", "1 ||",    "1 - 2", "99999999999999999999"};
    for (int i = 0; i < LENGTH(bad); i++) {
        assert_refused(range_check(BASE, bad[i]), DAVIT_INVALID, "is not a range");
        assert_refused(version_check(BASE, bad[i]), DAVIT_INVALID, "is not a version");
    }
    assert_refused(version_check(BASE, "1.x"), DAVIT_INVALID, "'1.x'");
}
