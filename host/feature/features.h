/* What one host knows of features: which are built in or loaded, and where to look for others. */
#ifndef DAVIT_FEATURE_FEATURES_H
#define DAVIT_FEATURE_FEATURES_H

#include "feature/loader.h"
#include "feature/pause.h"
#include "feature/script.h"
#include "manifest/catalogue.h"
#include "world/world.h"

struct module;

struct features {
    struct runtime *runtime;
    struct base *base;
    struct loader *loader;

    struct map built_in;  /* by name: manifests */
    struct map described; /* by name: manifests that were read only to be described */
    struct map loaded;    /* by name: modules; during a reload, the old ones until it commits */
    struct map failures;  /* by name: the text of the latest failure */
    struct link modules;  /* every feature's, oldest first */
    VEC(struct module *) with_images;
    struct scripts scripts;
    struct link quarantined, suspended; /* modules; see experience/quarantine.h */
    struct link observers;
    struct link watchers; /* of the observers that are in no world */
    struct link to_sweep; /* the active sets in which a hold has ended */
    struct map missed;    /* by name: optional features that were ever found absent */
    struct folder_indexes indexes;
    struct manifest_cache read_ahead; /* by the change under way, until it has its plan */

    VEC(const char *) paths;
    const char *stock_plugins;
    const char **experience_paths; /* all that a name is looked for in, in order; ends with NULL */
    struct arena path_arena;
    const char *(*policy)(void *user, const davit_feature_info *feature);
    const char *(*try_library)(void *user, const char *path);
    struct fuse action_fuse;
    const struct selection *selection; /* or NULL; see experience/selection.h */

    struct pauses pauses;
};

davit_status features_init(struct features *features, struct runtime *runtime,
                           const davit_host_desc *desc);
/* All modules must have been released. */
void features_free(struct features *features);

davit_status features_add_built_in(struct features *features, const char *text,
                                   const davit_plugin *plugin);

static inline struct module *features_find(const struct features *features, davit_name name) {
    return name.key ? map_get(&features->loaded, name.key) : NULL;
}

/* The manifest of a loaded or built-in feature, or NULL. */
struct manifest *features_known(const struct features *features, davit_name name);

/* What a catalogue asks first. It must outlive the catalogue. */
struct search {
    struct features *features;
    const struct map *preferred; /* by name: manifests that come before all others; optional */
    /* For adding one feature to a world, at a cost that does not grow with those there. Optional.
     */
    const struct world *adds_to;
    /* The world whose providers can stand in; optional. In a switch, only the game's holds count.
     */
    const struct world *world;
    bool is_switch;
    bool reads_ahead; /* see struct catalogue_desc */
};

/* The folders that an experience adds to the host's, as in struct experience. Either may be NULL.
 */
struct nearby {
    const char *home, *plugins;
};

davit_status features_open_catalogue(struct search *search, struct nearby nearby,
                                     struct catalogue **catalogue);

/* Keeps the latest error as the reason why a feature failed, and tells the observers. */
void features_note_failure(struct features *features, davit_name name);
void features_clear_failure(struct features *features, davit_name name);

/* `world` may be NULL. */
davit_status features_describe(struct features *features, const struct world *world,
                               struct nearby nearby, const char *name, davit_feature_info *info);
/* In no world. */
davit_feature_info features_describe_manifest(const struct features *features,
                                              const struct manifest *manifest);
/* One version of a feature, which during a reload may not be the one that its name finds. */
davit_feature_info features_describe_module(const struct module *module, const struct world *world);
void features_forget_described(struct features *features);

/* The loaded feature whose plugin holds an address, or NULL. */
struct module *features_find_code(const struct features *features, uintptr_t address);

#endif
