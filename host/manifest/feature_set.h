/* Features that are to be active together, and whether they can be. A feature *answers to* its own
 * name and to each that it provides. */
#ifndef DAVIT_MANIFEST_FEATURE_SET_H
#define DAVIT_MANIFEST_FEATURE_SET_H

#include "manifest/catalogue.h"

/* An item of an experience's "allow_conflicts". */
struct waiver {
    davit_name names[2];
};

struct waivers {
    struct waiver *items;
    uint32_t count, capacity;
};

/* A list of pairs, or one pair alone. */
void waivers_read(struct reader *reader, const struct node *list, struct waivers *waivers);

/* Zeroed, but for `base`. The manifests must outlast it. */
struct feature_set {
    struct base *base;
    VEC(const struct manifest *) members;
    struct map by_name;   /* each member, by its own name */
    struct map answering; /* chains, by each name that a member answers to */
    struct arena arena;
};

/* One that is there already is passed over. */
davit_status feature_set_add(struct feature_set *set, const struct manifest *manifest);
davit_status feature_set_add_resolved(struct feature_set *set, const struct resolution *resolution);
void feature_set_free(struct feature_set *set);

/* The member that answers to a name, or that provides it; or NULL. Two are an error, but of a
 * feature and a provider that requires it, the first answers. */
davit_status feature_set_find(const struct feature_set *set, davit_name name, bool only_providers,
                              const struct manifest **found);

/* Reports each conflict that is not waived, and each feature of another version than one that uses
 * it asks for, where that was written. `waivers` may be NULL. */
davit_status feature_set_check(const struct feature_set *set, struct report *report, unsigned roles,
                               const struct waivers *waivers);
/* The same, for just the features of a resolution. */
davit_status feature_set_check_resolved(const struct resolution *resolution, struct report *report,
                                        unsigned roles, const struct waivers *waivers);

#endif
