#include "feature/features.h"

#include "base/names.h"
#include "feature/active_set.h"
#include "feature/builtin_actions.h"
#include "feature/observer.h"
#include "json/document.h"

#include <string.h>

static size_t count_paths(const char *const *paths) {
    size_t count = 0;
    while (paths && paths[count]) count++;
    return count;
}

static davit_status keep_path(struct features *features, const char *folder, const char *suffix,
                              const char **kept) {
    size_t size = strlen(folder) + strlen(suffix) + 1;
    char *path = arena_alloc(features->base, &features->path_arena, size);
    if (!path) return DAVIT_NO_MEMORY;
    (void)snprintf(path, size, "%s%s", folder, suffix);
    *kept = path;
    return DAVIT_OK;
}

static davit_status copy_experience_paths(struct features *features, const davit_host_desc *desc) {
    size_t count = count_paths(desc->experience_paths);
    const char **next = features->experience_paths =
        mem_alloc(features->base, (count + 3) * sizeof *next);
    if (!next) return DAVIT_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        if (*desc->experience_paths[i])
            TRY(keep_path(features, desc->experience_paths[i], "", next++));
    }
    *next++ = "experiences";
    return desc->stock_path ? keep_path(features, desc->stock_path, "/experiences", next)
                            : DAVIT_OK;
}

static davit_status copy_paths(struct features *features, const davit_host_desc *desc) {
    for (const char *const *path = desc->feature_paths; path && *path; path++) {
        const char *copy;
        TRY(keep_path(features, *path, "", &copy));
        TRY(VEC_PUSH(features->base, &features->paths, copy));
    }
    if (desc->stock_path)
        TRY(keep_path(features, desc->stock_path, "/plugins", &features->stock_plugins));
    return copy_experience_paths(features, desc);
}

davit_status features_init(struct features *features, struct runtime *runtime,
                           const davit_host_desc *desc) {
    *features = (struct features){.runtime = runtime,
                                  .base = runtime->base,
                                  .pauses.base = runtime->base,
                                  .policy = desc->policy,
                                  .try_library = desc->try_library};
    features->pauses.lock = (struct mutex){MUTEX_UNLOCKED};
    TRY(copy_paths(features, desc));
    TRY(loader_create(features->base, desc->temp_path, &features->loader));
    return builtin_actions_define(runtime);
}

void features_forget_described(struct features *features) {
    manifests_release(features->base, &features->described);
}

void features_free(struct features *features) {
    struct base *base = features->base;
    pauses_free(&features->pauses);
    loader_destroy(features->loader);
    scripts_free(base, &features->scripts);
    manifests_release(base, &features->built_in);
    features_forget_described(features);
    map_free_blocks(base, &features->failures);
    map_free(base, &features->loaded);
    map_free(base, &features->missed);
    folder_indexes_free(base, &features->indexes);
    VEC_FREE(base, &features->with_images);
    VEC_FREE(base, &features->paths);
    mem_free(base, (void *)features->experience_paths);
    arena_free(base, &features->path_arena);
}

static davit_status adopt_built_in(struct features *features, struct manifest *manifest,
                                   const davit_plugin *plugin) {
    struct base *base = features->base;
    const char *name = name_text(base, manifest->name);
    davit_plugin checked;
    if (features_known(features, manifest->name))
        return fail(base, DAVIT_DUPLICATE, "there is a feature named '%s' already", name);
    davit_status status = plugin ? plugin_check(base, plugin, &checked) : DAVIT_OK;
    if (status) return fail_within(base, status, "feature '%s'", name);
    if (plugin) {
        davit_plugin *copy = arena_alloc(base, &manifest->document->arena, sizeof *copy);
        if (!copy) return DAVIT_NO_MEMORY;
        *copy = checked;
        manifest->linked = copy;
    }
    return map_put(base, &features->built_in, manifest->name.key, manifest);
}

davit_status features_add_built_in(struct features *features, const char *text,
                                   const davit_plugin *plugin) {
    struct report report = {.base = features->base};
    struct manifest *manifest;
    if (manifest_parse(&report, text, &manifest)) return fault_raise(&report.first, features->base);
    davit_status status = adopt_built_in(features, manifest, plugin);
    if (status) manifest_release(features->base, manifest);
    return status;
}

struct manifest *features_known(const struct features *features, davit_name name) {
    const struct module *module = features_find(features, name);
    return module ? module->manifest : name.key ? map_get(&features->built_in, name.key) : NULL;
}

static struct manifest *known(void *user, const char *text) {
    const struct search *search = user;
    davit_name name = name_lookup(search->features->base, text);
    struct manifest *preferred =
        search->preferred && name.key ? map_get(search->preferred, name.key) : NULL;
    return preferred ? preferred : features_known(search->features, name);
}

static void offer_known(void *user, struct nearest *nearest) {
    const struct features *features = ((const struct search *)user)->features;
    for (uint32_t i = 0; i < features->built_in.capacity; i++) {
        const struct manifest *manifest = features->built_in.slots[i].value;
        if (manifest) nearest_offer(nearest, name_text(features->base, manifest->name));
    }
}

davit_feature_info features_describe_manifest(const struct features *features,
                                              const struct manifest *manifest) {
    const struct module *module = features_find(features, manifest->name);
    const char *error = map_get(&features->failures, manifest->name.key);
    return (davit_feature_info){.size = sizeof(davit_feature_info),
                                .state = module  ? module->state
                                         : error ? DAVIT_FEATURE_FAILED
                                                 : DAVIT_FEATURE_INSTALLED,
                                .name = name_text(features->base, manifest->name),
                                .version = manifest->version,
                                .description = manifest->description,
                                .folder = manifest->folder,
                                .error = error};
}

static const char *refuse(void *user, const struct manifest *manifest) {
    const struct features *features = ((const struct search *)user)->features;
    davit_feature_info info = features_describe_manifest(features, manifest);
    return features->policy(features->base->user, &info);
}

/* Only optional requirements can come out otherwise than when a feature entered the world. */
static bool is_final(void *user, const struct manifest *manifest) {
    const struct search *search = user;
    const struct module_instance *instance =
        instance_in(features_find(search->features, manifest->name), search->adds_to);
    return instance && !instance->has_options;
}

/* One that a quarantine keeps out still counts while the game holds it. */
static const char *held_provider(void *user, davit_name name, uint32_t nth) {
    const struct search *search = user;
    const struct active_set *set = search->world->active_set;
    if (nth < set->expected.count)
        return name_text(search->features->base, set->expected.items[nth]);
    nth -= set->expected.count;
    RELATIONS_EACH(relation, search->world, RELATION_PROVIDES, name) {
        const struct module_instance *provider = relation->subject;
        bool counts = search->is_switch ? active_set_is_held(provider, true)
                                        : provider->is_listed || active_set_offers(provider);
        if (counts && !nth--) return module_name(provider->module);
    }
    LIST_EACH(const struct module, module, &search->features->suspended, in_suspended) {
        const davit_name own = module->contributor.name;
        if (active_set_game_holds(search->world, own) && own.key != name.key &&
            contributor_provides(&module->contributor, name) && !nth--)
            return module_name(module);
    }
    return NULL;
}

davit_status features_open_catalogue(struct search *search, struct nearby nearby,
                                     struct catalogue **catalogue) {
    struct features *features = search->features;
    const char **paths = mem_alloc(features->base, (features->paths.count + 4) * sizeof(char *));
    if (!paths) return DAVIT_NO_MEMORY;
    size_t count = 0;
    VEC_EACH(path, &features->paths) paths[count++] = *path;
    if (nearby.home) paths[count++] = nearby.home;
    if (nearby.plugins) paths[count++] = nearby.plugins;
    paths[count] = features->stock_plugins;
    struct catalogue_desc desc = {.known = known,
                                  .offer_known = offer_known,
                                  .user = search,
                                  .paths = paths,
                                  .refuse = features->policy ? refuse : NULL,
                                  .is_final = search->adds_to ? is_final : NULL,
                                  .held_provider = search->world ? held_provider : NULL,
                                  .indexes = &features->indexes,
                                  .is_quick = search->adds_to,
                                  .cache = &features->read_ahead,
                                  .reads_ahead = search->reads_ahead};
    davit_status status = catalogue_open(features->base, &desc, catalogue);
    mem_free(features->base, (void *)paths);
    return status;
}

void features_clear_failure(struct features *features, davit_name name) {
    mem_free(features->base, map_get(&features->failures, name.key));
    map_remove(&features->failures, name.key);
}

/* Without memory the reason is not kept; it has been logged all the same. */
void features_note_failure(struct features *features, davit_name name) {
    struct fault fault = {0};
    fault_keep(&fault, features->base, DAVIT_FAILED);
    features_clear_failure(features, name);
    char *text = mem_copy_text(features->base, fault.text);
    if (text && map_put(features->base, &features->failures, name.key, text))
        mem_free(features->base, text);
    observers_tell_failure(features, name, fault.text);
}

static davit_status read_to_describe(struct features *features, struct nearby nearby,
                                     const char *name, struct manifest **manifest) {
    struct search search = {.features = features, .preferred = &features->described};
    struct report report = {.base = features->base};
    struct catalogue *catalogue;
    TRY(features_open_catalogue(&search, nearby, &catalogue));
    davit_status status = catalogue_find(catalogue, &report, name, manifest);
    if (!status && !map_get(&features->described, (*manifest)->name.key)) {
        status = map_put(features->base, &features->described, (*manifest)->name.key, *manifest);
        if (!status) (*manifest)->references++;
    }
    catalogue_close(catalogue);
    return report.first.status ? fault_raise(&report.first, features->base) : status;
}

davit_feature_info features_describe_module(const struct module *module,
                                            const struct world *world) {
    davit_feature_info info = features_describe_manifest(module->features, module->manifest);
    const struct module_instance *instance = world ? instance_in(module, world) : NULL;
    info.state = instance && instance->is_announced ? DAVIT_FEATURE_ACTIVE : module->state;
    if (!instance && module_script_fault(module)) {
        info.state = DAVIT_FEATURE_FAILED;
        if (!info.error) info.error = module_script_fault(module);
    }
    info.entries = instance ? 1 + scope_count(instance->origin.home) : 0;
    return info;
}

davit_status features_describe(struct features *features, const struct world *world,
                               struct nearby nearby, const char *name, davit_feature_info *info) {
    davit_name key = name_lookup(features->base, name);
    const struct module *module = features_find(features, key);
    struct manifest *manifest = features_known(features, key);
    if (!manifest) TRY(read_to_describe(features, nearby, name, &manifest));
    *info = module ? features_describe_module(module, world)
                   : features_describe_manifest(features, manifest);
    return DAVIT_OK;
}

struct module *features_find_code(const struct features *features, uintptr_t address) {
    VEC_EACH(module, &features->with_images) {
        if (image_contains((*module)->image, address)) return *module;
    }
    return NULL;
}
