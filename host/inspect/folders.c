/* Which folders features are in. */
#include "base/names.h"
#include "inspect/survey.h"
#include "manifest/packs.h"

davit_status davit_inspect_duplicates(davit_scope world, davit_copy_visitor visit, void *user) {
    const struct world *inside = inspect_world(world);
    if (!inside) return DAVIT_OK;
    const struct experience *running = inside->running->experience;
    struct survey survey;
    survey_begin(&survey, host_of(world), NULL, NULL);
    const struct map *copies = NULL;
    davit_status status =
        survey_open(&survey, running ? running->home : NULL, running_plugins(inside));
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
