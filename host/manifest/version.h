/* Versions, ordered as in Semantic Versioning, and ranges of them, written as for npm. */
#ifndef DAVIT_MANIFEST_VERSION_H
#define DAVIT_MANIFEST_VERSION_H

#include "base/base.h"

/* One to four numbers, then perhaps a pre-release and a build: "1.2", "1.2.3-beta.1+build". */
davit_status version_check(struct base *base, const char *version);
/* "1.2", "1.x", "*", ">=1.1 <2", "^1.2", "~1.2.3", or several of those with "||" between. */
davit_status range_check(struct base *base, const char *range);

enum fit {
    FIT_NONE,
    /* Only as "<2.0.0" takes in 2.0.0-beta, which whoever wrote it is unlikely to have meant. */
    FIT_AS_PRE_RELEASE,
    FIT_WITHIN
};

/* Both must have passed their check. */
enum fit range_fit(const char *range, const char *version);

static inline bool range_allows(const char *range, const char *version) {
    return range_fit(range, version) != FIT_NONE;
}

#endif
