/* Which features a world will have when a change is over.
 *
 * Old and new features run side by side until the commit, so who is there says little. Conflicts
 * and joints go by the outlook instead. It takes in only the features that it is asked about. */
#ifndef DAVIT_EXPERIENCE_OUTLOOK_H
#define DAVIT_EXPERIENCE_OUTLOOK_H

#include "experience/running.h"
#include "feature/load_list.h"

struct outlook {
    struct world *world;
    const struct load_list *load_list;
    const struct resolution *resolution;
    /* What the world is to run; or NULL if the change only adds, so that all will stay. */
    const struct experience_contents *contents;
    struct feature_set features; /* the resolution's, and those that it has taken in */
    uint64_t stamp;              /* of the instances that will stay; 0 until that is worked out */
    bool has_seen_leaving; /* it has said of one that it will not, which a hook may yet change */
};

/* Hooks have run, and may have taken hold of features that were to leave. */
static inline void outlook_forget(struct outlook *outlook) {
    outlook->stamp = 0;
}

/* Lets the layers below ask it, through their world; or stops that. */
void outlook_show(struct outlook *outlook, bool is_shown);
/* Whether one that is there will stay. */
bool outlook_keeps(struct outlook *outlook, const struct module_instance *instance);

/* Fails for a conflict, a used feature of the wrong version, or a feature that stays and would have
 * a requirement met by another than now. `experience` is the one that the
 * world is to run, or NULL. */
davit_status outlook_check(struct outlook *outlook, const struct experience *experience);

enum attendance { ALL_THERE, ONE_LEAVES, ONE_ABSENT };

/* Adds the module of each partner to what `user` requires. That is whole only with ALL_THERE. */
davit_status outlook_find_partners(struct outlook *outlook, const struct partners *partners,
                                   struct contributor *user, enum attendance *attendance);

#endif
