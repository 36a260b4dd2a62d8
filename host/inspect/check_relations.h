/* What `davit check` finds between features, beyond what a change would. */
#ifndef DAVIT_INSPECT_CHECK_RELATIONS_H
#define DAVIT_INSPECT_CHECK_RELATIONS_H

#include "inspect/survey.h"

/* A misspelt partner would otherwise only show as an action that never runs. A feature's should be
 * in its "uses". An experience's may be activated by hand, and so has only to be installed. */
void check_partners(struct survey *survey, const struct manifest *manifest,
                    const struct action *action);
void check_listed_partners(struct survey *survey, const struct action_source *source,
                           const struct partners *partners);
/* For a feature that is checked by itself: its conflicts and uses, against what it requires. */
void check_needed(struct survey *survey, struct module *module, unsigned roles);
/* Warns of each item whose range takes in the installed feature only as "<2.0.0" takes in
 * 2.0.0-beta. Those that `roles` leave out are passed over. */
void check_ranges(struct survey *survey, const struct requirement *list, uint32_t count,
                  unsigned roles);
/* Warns of a feature that was found in a pack, and is in another folder too. */
davit_status check_copies(struct survey *survey);

#endif
