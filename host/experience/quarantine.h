/* Keeping out of the worlds a feature whose script has gone wrong, or that the console has
 * disabled.
 *
 * That feature, and each that requires it, is *sidelined*. Changes resolve it as ever, so it keeps
 * its holders, its conflicts and what it requires, but it enters no world. One that a world wants
 * is *suspended*: it stays loaded, so that a reload finds it and brings a new version in. */
#ifndef DAVIT_EXPERIENCE_QUARANTINE_H
#define DAVIT_EXPERIENCE_QUARANTINE_H

#include "experience/running.h"

/* Asks for the sweeps that take it out. `why` is NULL for one that is disabled. None of these needs
 * memory. */
void quarantine_begin(struct module *module, const char *why);

/* The quarantined feature that it is or requires, or NULL. For an action of an experience, what its
 * parameters name counts. */
const struct module *quarantine_cause(const struct module *module);
/* Whether an experience's action loads a level that names a class of a sidelined feature. It reads
 * the file, and fails only for want of memory. */
davit_status quarantine_spoils_level(const struct module *level, struct world *world,
                                     const struct viewer *viewer, bool *spoils);
/* The error for one who wants such a module in a world. */
davit_status quarantine_refuse(const struct module *module);
/* Adds to the latest error why a sidelined feature is out. */
void quarantine_explain(const struct module *module);
/* The same for the feature of that name, if it is sidelined. */
void quarantine_remark(const struct features *features, const char *feature);

/* Whether the world lists or holds a suspended module. */
bool quarantine_is_wanted(const struct module *module, const struct world *world);
void quarantine_suspend(struct module *module);
/* Lets go of a module if it is suspended. */
void quarantine_release(struct module *module);
/* Whether it is, or is required by, a suspended module that the world lists or holds. */
bool quarantine_needs(const struct module *module, const struct world *world);
/* Whether a reload is replacing a suspended module that the world lists or holds. */
bool quarantine_is_ending(const struct world *world);
/* The sidelined feature after `previous`, or with NULL the first; NULL after the last. */
struct module *quarantine_next(const struct features *features, const struct module *previous);
#define SIDELINED_EACH(item, features)                                                             \
    for (struct module *item = NULL; ((item) = quarantine_next(features, item)) != NULL;)
#define SUSPENDED_EACH(item, features)                                                             \
    LIST_EACH(struct module, item, &(features)->suspended, in_suspended)

/* Before a sweep: dismisses what is sidelined, and spares what suspended features require. */
void quarantine_review(struct world *world);
/* After a change: lets go of those that no world wants any more. */
void quarantine_tidy(struct features *features);

#endif
