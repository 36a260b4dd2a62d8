/* Versions, ordered as in Semantic Versioning, and ranges of them, written as for npm. */
#ifndef DAVIT_MANIFEST_VERSION_H
#define DAVIT_MANIFEST_VERSION_H

#include "base/base.h"

/* "1", "1.2", "1.2.3" or "1.2.3-beta.1+build". */
davit_status version_check(struct base *base, const char *version);
/* "1.2", "1.x", "*", ">=1.1 <2", "^1.2", "~1.2.3", or several of those with "||" between. */
davit_status range_check(struct base *base, const char *range);
/* Both must have passed their check. */
bool range_allows(const char *range, const char *version);

#endif
