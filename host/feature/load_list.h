/* The modules that one change brings in or needs more of, each after all that it requires. */
#ifndef DAVIT_FEATURE_LOAD_LIST_H
#define DAVIT_FEATURE_LOAD_LIST_H

#include "feature/module.h"

struct load_list_item {
    struct module *module; /* the load list holds a reference */
    unsigned roles;        /* of the worlds that it is to enter */
    /* What the module had before, for a change that fails. */
    unsigned linked;
    uint32_t required_count;
};

struct load_list {
    struct features *features;
    enum reload_phase reload_phase; /* of the modules that it makes */
    VEC(struct load_list_item) items;
    struct map manifests; /* by name: those of its features, for struct search */
    struct map modules;   /* by name */
};

/* Sets `modules[i]` for each feature of a resolution: to the loaded module, or to a new one if
 * there is none or that is leaving. Those that are in `world` already are not taken in, and neither
 * is what only they require, which is left NULL. `world` may be NULL. */
davit_status load_list_add(struct load_list *load_list, const struct resolution *resolution,
                           const struct world *world, unsigned roles, struct module **modules);
/* The version of a feature that the change brings or, without one, the loaded version. */
struct module *load_list_find(const struct load_list *load_list, davit_name feature);
/* Takes over the caller's reference, whether it succeeds or not. */
davit_status load_list_push(struct load_list *load_list, struct module *module, unsigned roles);
/* For a change that failed: leaves the modules that were loaded already as they were. */
void load_list_unlink(struct load_list *load_list);
/* Releases its modules, newest first. */
void load_list_free(struct load_list *load_list);

#endif
