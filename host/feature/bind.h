/* Checks an action as it was written against its type, and resolves the names in it. */
#ifndef DAVIT_FEATURE_BIND_H
#define DAVIT_FEATURE_BIND_H

#include "manifest/manifest.h"
#include "schema/action_type.h"

struct binding {
    struct action_type *type;
    /* As davit_action.params, in one allocation. The same meaning gives equal values, whatever the
     * order of keys, the case of names or the spelling of numbers. */
    davit_value *params;
    VEC(struct contributor *)
    mentions; /* the contributors of its type and of all that it names, once each */
};

/* The features that some work is done "with". */
struct partners {
    uint32_t count;
    davit_name names[];
};

/* With room for `count`; for mem_free(). Adding passes over the host, which is always there. */
struct partners *partners_create(struct base *base, uint32_t count);
davit_status partners_add(struct base *base, struct partners *partners, const char *name);
/* Reads an action's "with". It gives NULL if that is absent or empty, or if the action's type, as
 * `viewer` sees it, has a parameter of that name. */
davit_status action_read_partners(struct report *report, struct registry *registry,
                                  const struct viewer *viewer, const struct action_source *source,
                                  struct partners **partners);

/* Fills a zeroed binding. Each fault goes to `report`, with its place in the file. */
davit_status action_bind(struct report *report, struct registry *registry,
                         const struct viewer *viewer, const struct action_source *source,
                         struct binding *binding);
/* A binding of a version that is leaving, with the class and components among its parameters as the
 * arriving one would spell them. It is only for comparing, and lasts as long as both arguments. */
davit_status binding_migrate(const struct registry *registry, struct arena *arena,
                             const struct binding *old, const struct binding **migrated);
void binding_free(struct base *base, struct binding *binding);

#endif
