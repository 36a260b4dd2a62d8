/* Holding the features that were found against the ranges that were written for them. */
#ifndef DAVIT_MANIFEST_RANGES_H
#define DAVIT_MANIFEST_RANGES_H

#include "manifest/catalogue.h"

/* DAVIT_WRONG_VERSION unless `found` is in the range. The error names a copy that would fit. */
davit_status range_require(struct base *base, struct catalogue *catalogue,
                           const struct requirement *wanted, const struct manifest *found);

/* Warns of each item whose range takes in the installed feature only as "<2.0.0" takes in
 * 2.0.0-beta. It suits any list that a file has. Those that `roles` leave out are passed over. */
void ranges_review(struct catalogue *catalogue, struct report *report,
                   const struct requirement *list, uint32_t count, unsigned roles);

#endif
