#include "feature/load_list.h"

davit_status load_list_push(struct load_list *load_list, struct module *module, unsigned roles) {
    davit_status status =
        VEC_PUSH(load_list->features->base, &load_list->items,
                 (struct load_list_item){module, roles, module->linked,
                                         module->contributor.links.required.count});
    if (status) module_release(module);
    return status;
}

struct module *load_list_find(const struct load_list *load_list, davit_name feature) {
    struct module *module = map_get(&load_list->modules, feature.key);
    return module ? module : features_find(load_list->features, feature);
}

static struct module *existing_module(const struct load_list *load_list,
                                      const struct manifest *manifest) {
    struct module *module = load_list_find(load_list, manifest->name);
    return module && !module_is_leaving(module) ? module : NULL;
}

static bool is_present(const struct module *module, const struct world *world) {
    return module && world && contributor_origin(&module->contributor, world->index);
}

static davit_status take_in(struct load_list *load_list, struct manifest *manifest, unsigned roles,
                            struct module **module) {
    struct base *base = load_list->features->base;
    if (*module)
        (*module)->references++;
    else
        TRY(module_create(load_list->features, manifest, load_list->reload_phase, module));
    TRY(load_list_push(load_list, *module, roles));
    TRY(map_put(base, &load_list->manifests, manifest->name.key, manifest));
    return map_put(base, &load_list->modules, manifest->name.key, *module);
}

/* Adds the requirements that worlds of other roles have not given it already. */
static davit_status link_module(struct module *module, unsigned roles,
                                struct module *const *modules, const struct resolution *resolution,
                                const struct resolved *resolved) {
    const struct links *links = &module->contributor.links;
    davit_status status = DAVIT_OK;
    module->linked |= 1U << roles;
    VEC_EACH(required, &links->required) (*required)->links.visited = true;
    for (uint32_t i = 0; i < resolved->edge_count && !status; i++) {
        struct module *required = modules[resolution->edges.items[resolved->first_edge + i]];
        if (!required->contributor.links.visited) status = module_require(module, required);
    }
    VEC_EACH(required, &links->required) (*required)->links.visited = false;
    return status;
}

static davit_status take_in_needed(struct load_list *load_list, const struct resolution *resolution,
                                   const struct world *world, unsigned roles, const bool *needed,
                                   struct module **modules) {
    for (uint32_t i = 0; i < resolution->features.count; i++) {
        const struct resolved *resolved = &resolution->features.items[i];
        modules[i] = needed[i] ? existing_module(load_list, resolved->manifest) : NULL;
        if (!needed[i] || is_present(modules[i], world)) continue;
        TRY(take_in(load_list, resolved->manifest, roles, &modules[i]));
        TRY(link_module(modules[i], roles, modules, resolution, resolved));
    }
    return DAVIT_OK;
}

davit_status load_list_add(struct load_list *load_list, const struct resolution *resolution,
                           const struct world *world, unsigned roles, struct module **modules) {
    struct base *base = load_list->features->base;
    bool *needed = mem_alloc(base, resolution->features.count * sizeof *needed);
    if (!needed) return DAVIT_NO_MEMORY;
    for (uint32_t i = resolution->features.count; i-- > 0;) {
        const struct resolved *resolved = &resolution->features.items[i];
        needed[i] = needed[i] || resolved->is_root;
        if (!needed[i] || is_present(existing_module(load_list, resolved->manifest), world))
            continue;
        for (uint32_t edge = 0; edge < resolved->edge_count; edge++)
            needed[resolution->edges.items[resolved->first_edge + edge]] = true;
    }
    davit_status status = take_in_needed(load_list, resolution, world, roles, needed, modules);
    mem_free(base, needed);
    return status;
}

static unsigned roles_of(unsigned linked) {
    unsigned roles = 0;
    for (unsigned each = ROLE_SERVER; each <= ROLE_ANY; each++)
        roles |= linked >> each & 1 ? each : 0;
    return roles;
}

void load_list_unlink(struct load_list *load_list) {
    bool has_narrowed = false;
    for (uint32_t i = load_list->items.count; i-- > 0;) {
        const struct load_list_item *item = &load_list->items.items[i];
        if (!item->linked ||
            (item->linked == item->module->linked &&
             item->required_count == item->module->contributor.links.required.count))
            continue;
        item->module->linked = item->linked;
        module_narrow(item->module, roles_of(item->linked), item->required_count);
        has_narrowed = true;
    }
    LIST_EACH(struct module, module, has_narrowed ? &load_list->features->modules : NULL,
              in_features)
        links_forget(&module->contributor.links);
}

void load_list_free(struct load_list *load_list) {
    struct base *base = load_list->features->base;
    while (load_list->items.count)
        module_release(load_list->items.items[--load_list->items.count].module);
    VEC_FREE(base, &load_list->items);
    map_free(base, &load_list->manifests);
    map_free(base, &load_list->modules);
}
