/* What `check` finds in settings: declarations that disagree, values that do not fit, and names
 * that nobody declares. */
#ifndef DAVIT_INSPECT_CHECK_SETTINGS_H
#define DAVIT_INSPECT_CHECK_SETTINGS_H

#include "inspect/survey.h"

/* The load list's features have registered. Without an `experience`, they are known to run together
 * only if one requires the other. With `is_blind`, some could not be read. */
davit_status check_settings(struct survey *survey, const struct load_list *load_list,
                            const struct experience *experience, unsigned roles, bool is_blind);

#endif
