/* A module is what has actions: one version of a feature, one action of an experience, or a joint
 * (see pairing.h). This is its life in a host, from registering to unloading. Its life in a world
 * is in module_instance.h. */
#ifndef DAVIT_FEATURE_MODULE_H
#define DAVIT_FEATURE_MODULE_H

#include "base/names.h"
#include "feature/bind.h"
#include "feature/features.h"

enum action_stage { ACTION_UNBOUND, ACTION_BOUND, ACTION_REGISTERED, ACTION_LOADED };

struct action {
    const struct action_source *source; /* NULL in an experience's module, once registered */
    struct binding binding;
    struct partners *partners; /* a feature's action with these stays unbound: its joints run it */
    enum action_stage stage;   /* it stays unbound until a world has a role for it */
    int32_t phase;
    unsigned roles;
    bool is_stale;        /* the file that it read has changed, so it cannot be kept as it is */
    bool has_lost_actors; /* of a level: to a quarantine */
    struct origin origin; /* in no world */
    struct scope *scope;
    davit_action view; /* without a scope or state */
};

struct opener {
    davit_with_callback open;
    void *user;
};

struct module {
    struct contributor contributor;
    struct features *features;
    struct link in_features, in_quarantined, in_suspended;
    bool is_disabled;    /* quarantined by wish, and not for a fault of its script's */
    bool is_told;        /* the log has said that it is quarantined */
    uint32_t references; /* from its instances, its dependants and the change under way */
    uint32_t dependants; /* the modules that require it */
    davit_feature_state state;
    struct module *predecessor; /* the version that it replaces, until the reload ends */
    struct module *next_to_unload;

    struct manifest *manifest; /* NULL unless it is a feature */
    char *set;                 /* for an experience's action: the path of its action set, or NULL */
    davit_name title;          /* what messages and observers call it */
    VEC(davit_name) parties;   /* the features that it ends with, if it is none itself */
    uint32_t named_count;      /* of an action: so many of the first that it requires, it names */
    struct module *owner;      /* of a joint */
    struct opener opener;      /* of a joint that has no action */
    struct image *image;
    davit_plugin plugin;
    struct script *script; /* or NULL */
    struct origin origin;  /* in no world; its home is what it registers */

    uint8_t *outcomes;     /* of its manifest's requirements, in any world so far; see enum
                              requirement_outcome */
    davit_name *stand_ins; /* for each of those: the provider that met it, or zero */
    unsigned linked;       /* a bit for each set of roles that it has been linked for */

    uint32_t action_count;
    struct action **order;      /* by phase, then as listed */
    const davit_action **views; /* room to list them for observers */
    struct action actions[];    /* as listed */
};

/* NULL for the game. */
static inline struct module *module_of(const struct contributor *contributor) {
    return contributor->is_game ? NULL : CONTAINER_OF(contributor, struct module, contributor);
}

static inline const char *module_name(const struct module *module) {
    return name_text(module->features->base, module->contributor.name);
}

/* Whether the reload under way is replacing it. */
static inline bool module_is_leaving(const struct module *module) {
    return module->contributor.reload_phase == RELOAD_LEAVING;
}

/* Every feature's, oldest first. */
#define MODULES_EACH(item, features)                                                               \
    LIST_EACH(struct module, item, &(features)->modules, in_features)

/* Why its script is quarantined, or NULL. */
static inline const char *module_script_fault(const struct module *module) {
    return module->in_quarantined.next && !module->is_disabled ? module->script->why : NULL;
}

/* A new module has one reference. A feature's becomes the loaded one of its name, unless one is. */
davit_status module_create(struct features *features, struct manifest *manifest,
                           enum reload_phase reload_phase, struct module **module);
/* Takes over `binding`, whether it succeeds or not. `set` may be NULL. */
davit_status module_create_action(struct features *features, struct binding *binding,
                                  const struct action_source *source, davit_name lister,
                                  const char *set, enum reload_phase reload_phase,
                                  struct module **module);
davit_status module_create_call(struct features *features, davit_name owner, struct opener opener,
                                enum reload_phase reload_phase, struct module **module);
/* The last release unloads it, and releases what it requires. Only between frames. */
void module_release(struct module *module);
davit_status module_require(struct module *module, struct module *required);
/* Its parties are the features that `parties` requires, in that order. Adding requires them too. */
davit_status module_add_parties(struct module *module, const struct contributor *parties);
bool module_has_parties(const struct module *module, const struct contributor *parties);
/* The feature that has met its requirement of a name, or zero. */
davit_name module_meets(const struct module *module, davit_name required);
/* Takes back what it gained for a world of a new role: the actions that none of `roles` has, and
 * all but its first `required_count` requirements. */
void module_narrow(struct module *module, unsigned roles, uint32_t required_count);

/* Each does what has not been done yet for worlds of these roles. What it requires comes first.
 * Registering opens the plugin; each fault goes to `report`, and the first one's status is
 * returned. */
davit_status module_register(struct module *module, struct report *report, unsigned roles);
davit_status module_load(struct module *module, unsigned roles);

/* The hooks of its script; all are NULL if it has none. */
const davit_script *module_script_hooks(const struct module *module);

/* Call before a plugin's hook, and pass its status through the other: a failure without a message
 * gets one. */
void hook_begin(struct base *base);
davit_status hook_end(struct base *base, davit_status status, const char *hook);
/* Puts the name of the module, and of the action if that is not NULL, before the latest error. */
davit_status module_blame(const struct module *module, const struct action *action,
                          davit_status status);

#endif
