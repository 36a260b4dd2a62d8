/* The folders that features are in, and the files that a world runs from. Those are for watching,
 * so each is named by its route, with the links still in it, which is what a reload reads. */
#include "base/names.h"
#include "experience/quarantine.h"
#include "feature/builtin_actions.h"
#include "inspect/survey.h"
#include "manifest/packs.h"
#include "os/path.h"

#include <string.h>

struct listener {
    struct base *base;
    davit_file_visitor visit;
    void *user;
    const struct features *features;
};

static void tell_written(const struct listener *listener, const struct document *document,
                         const char *written, const char *feature) {
    char *path = written ? path_as_written(listener->base, document->route, written) : NULL;
    if (path) listener->visit(listener->user, path, feature);
    mem_free(listener->base, path);
}

static void tell_level(const struct listener *listener, const struct action_source *action,
                       const char *feature) {
    const struct node *path = node_get(action->node, "path");
    if (path && action_source_is(action, "load_level"))
        tell_written(listener, action->document, path->text, feature);
}

static void tell_scripts(const struct listener *listener, const struct script_files *files,
                         const char *feature) {
    if (!files) return;
    VEC_EACH(path, &files->paths) listener->visit(listener->user, *path, feature);
}

static void tell_feature(const struct listener *listener, const struct manifest *manifest) {
    if (!manifest || !manifest->file) return;
    const char *name = name_text(listener->base, manifest->name);
    listener->visit(listener->user, manifest->document->route, name);
    tell_written(listener, manifest->document, manifest->library_as_written, name);
    tell_written(listener, manifest->document, manifest->script, name);
    tell_scripts(listener, map_get(&listener->features->scripts.sought, manifest->name.key), name);
    for (uint32_t i = 0; loader_sought(listener->features->loader, name, i); i++)
        listener->visit(listener->user, loader_sought(listener->features->loader, name, i), name);
    for (uint32_t i = 0; i < manifest->action_count; i++)
        tell_level(listener, &manifest->actions[i], name);
}

static void tell_experience(const struct listener *listener, const struct experience *experience) {
    if (!experience) return;
    const struct document *own = experience->documents.items[0];
    listener->visit(listener->user, own->route, NULL);
    const struct node *sets = node_get(&own->root, "action_sets");
    for (uint32_t i = 0; i < node_list_count(sets); i++)
        tell_written(listener, own, node_list_at(sets, i)->text, NULL);
    VEC_EACH(action, &experience->actions) tell_level(listener, &action->source, NULL);
}

static void tell_module(const struct listener *listener, const struct module *module) {
    const char *name = module_name(module);
    tell_feature(listener, module->manifest);
    /* The manifest has named the first, which is the plugin. */
    for (uint32_t i = 1; module->image && image_file(module->image, i); i++)
        listener->visit(listener->user, image_file(module->image, i), name);
    tell_scripts(listener, module->script ? &module->script->files : NULL, name);
}

void davit_inspect_files(davit_scope world, davit_file_visitor visit, void *user) {
    const struct world *inside = inspect_world(world);
    if (!inside) return;
    const struct listener listener = {inside->base, visit, user, &host_of(world)->features};
    INSTANCES_EACH(instance, inside) {
        tell_module(&listener, instance->module);
    }
    MODULES_EACH(module, listener.features) {
        if (quarantine_cause(module)) tell_module(&listener, module);
    }
    tell_experience(&listener, inside->running->experience);
}

static void tell_faulty_file(void *user, const struct davit_finding *finding) {
    const struct listener *listener = user;
    if (finding->file) listener->visit(listener->user, finding->file, NULL);
}

void davit_inspect_needs(davit_scope world, const char *experience, davit_file_visitor visit,
                         void *user) {
    const struct world *inside = inspect_world(world);
    if (!inside) return;
    const char *running = experience_path_now(inside->running->experience);
    struct listener listener = {inside->base, visit, user, &host_of(world)->features};
    struct survey survey;
    survey_begin(&survey, host_of(world), tell_faulty_file, &listener);
    struct experience *read =
        survey_experience(&survey, running ? running : experience, NULL, inside->role);
    tell_experience(&listener, read);
    VEC_EACH(resolved, &survey.resolution.features) tell_feature(&listener, resolved->manifest);
    survey_end(&survey);
    experience_free(inside->base, read);
}

void davit_inspect_file_changed(davit_scope world, const char *path) {
    const struct world *inside = inspect_world(world);
    char *file = inside ? path_absolute(inside->base, path) : NULL;
    if (!file) return;
    INSTANCES_EACH(instance, inside) {
        for (uint32_t i = 0; i < instance->count; i++) {
            struct action *action = instance->activations[i].action;
            const char *level = builtin_level_path(&action->binding);
            if (level && strcmp(level, file) == 0) action->is_stale = true;
        }
    }
    mem_free(inside->base, file);
}

davit_status davit_inspect_duplicates(davit_scope world, davit_copy_visitor visit, void *user) {
    const struct world *inside = inspect_world(world);
    if (!inside) return DAVIT_OK;
    struct survey survey;
    survey_begin(&survey, host_of(world), NULL, NULL);
    const struct map *copies = NULL;
    davit_status status = survey_open(&survey, running_nearby(inside));
    if (!status) status = catalogue_copies(survey.catalogue, &copies);
    for (uint32_t i = 0; !status && i < copies->capacity; i++) {
        const struct feature_copy *copy = copies->slots[i].value;
        if (!copy || !copy->next) continue;
        for (; copy; copy = copy->next)
            visit(user, name_text(inside->base, copy->name), copy->folder, copy->version);
    }
    survey_end(&survey);
    return status;
}

void davit_inspect_origin(davit_scope world, const char *feature, davit_copy_visitor visit,
                          void *user) {
    const struct world *inside = inspect_world(world);
    if (!inside) return;
    const struct module *module =
        features_find(&host_of(world)->features, name_lookup(inside->base, feature));
    if (instance_in(module, inside) && module->manifest->folder)
        visit(user, feature, module->manifest->folder, module->manifest->version);
}

davit_status davit_inspect_nested(davit_host *host, const char *folder, davit_word_visitor visit,
                                  void *user) {
    struct packs packs = {0};
    TRY(packs_search(&host->base, folder, PACK_LIMIT, &packs));
    VEC_EACH(path, &packs.features.names) visit(user, *path);
    packs_free(&host->base, &packs);
    return DAVIT_OK;
}
