#include "feature/module.h"

#include "base/names.h"
#include "feature/observer.h"
#include "world/component/reload.h"

static const struct entry_kind module_kind = {.name = "registration", .flags = KIND_SCOPE};
static const struct entry_kind action_kind = {.name = "action", .flags = KIND_SCOPE};

void hook_begin(struct base *base) {
    base->error[0] = '\0';
}

davit_status hook_end(struct base *base, davit_status status, const char *hook) {
    if (status && !base->error[0])
        error_set(base, "%s returned '%s' and gave no reason", hook, davit_status_name(status));
    return status;
}

davit_status module_blame(const struct module *module, const struct action *action,
                          davit_status status) {
    struct base *base = module->features->base;
    if (!status) return DAVIT_OK;
    if (action)
        error_prefix(base, "action '%s'", name_text(base, action->binding.type->definition.name));
    return fail_within(base, status, module->manifest ? "feature '%s'" : "'%s'",
                       name_text(base, module->title));
}

static bool runs_before(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const struct action *)a)->phase < ((const struct action *)b)->phase;
}

static davit_status allocate(struct features *features, davit_name name,
                             enum reload_phase reload_phase, const struct action_source *sources,
                             uint32_t count, uint32_t outcome_count, struct module **made) {
    struct ledger *ledger = &features->runtime->ledger;
    struct module *module = mem_alloc(
        features->base, sizeof *module + count * (sizeof(struct action) + 2 * sizeof(void *)) +
                            outcome_count * (sizeof(davit_name) + 1));
    if (!module || scope_open(ledger, ledger->root, &module_kind, &module->origin.home)) {
        mem_free(features->base, module);
        return DAVIT_NO_MEMORY;
    }
    module->contributor = (struct contributor){
        .name = name, .reload_phase = reload_phase, .links.id = module->origin.home->entry.id};
    module->features = features;
    module->title = name;
    module->references = 1;
    module->origin.holder = module->origin.code = &module->contributor;
    module->origin.home->origin = &module->origin;
    module->origin.home->label = name;
    module->action_count = count;
    module->order = (struct action **)(void *)&module->actions[count];
    module->views = (const davit_action **)(void *)&module->order[count];
    module->stand_ins = (davit_name *)(void *)&module->views[count];
    module->outcomes = (uint8_t *)&module->stand_ins[outcome_count];
    for (uint32_t i = 0; i < count; i++) {
        module->actions[i] = (struct action){.source = &sources[i],
                                             .phase = sources[i].phase,
                                             .roles = sources[i].roles,
                                             .origin = {.holder = &module->contributor,
                                                        .home = module->origin.home,
                                                        .listed = i + 1}};
        module->order[i] = &module->actions[i];
    }
    sort_pointers(module->order, count, runs_before, NULL);
    *made = module;
    return DAVIT_OK;
}

davit_status module_create(struct features *features, struct manifest *manifest,
                           enum reload_phase reload_phase, struct module **module) {
    TRY(allocate(features, manifest->name, reload_phase, manifest->actions, manifest->action_count,
                 manifest->required_count, module));
    manifest->references++;
    (*module)->manifest = manifest;
    (*module)->contributor.is_saveable = manifest->is_saveable;
    (*module)->contributor.keeps_actors = manifest->keeps_actors;
    (*module)->contributor.renames = &manifest->renames;
    (*module)->contributor.names = manifest->names;
    (*module)->contributor.name_count = manifest->name_count;
    (*module)->predecessor = features_find(features, manifest->name);
    list_append(&features->modules, &(*module)->in_features);
    davit_status status = (*module)->predecessor ? DAVIT_OK
                                                 : map_put(features->base, &features->loaded,
                                                           manifest->name.key, *module);
    /* What it requires registers before it does, and may define what it renames to. */
    if (!status)
        status = rename_index_add(&features->runtime->ledger, &features->runtime->registry.renames,
                                  (*module)->origin.home);
    if (status) module_release(*module);
    return status;
}

static void set_bound(struct module *module, struct action *action) {
    const struct action_type *type = action->binding.type;
    const struct base *base = module->features->base;
    action->stage = ACTION_BOUND;
    action->origin.code = type->definition.contributor;
    action->view = (davit_action){.size = sizeof(davit_action),
                                  .type = name_text(base, type->definition.qualified),
                                  .source = module_name(module),
                                  .params = action->binding.params,
                                  .user = type->desc.user};
}

davit_status module_create_action(struct features *features, struct binding *binding,
                                  const struct action_source *source, davit_name lister,
                                  const char *set, enum reload_phase reload_phase,
                                  struct module **module) {
    davit_status status = allocate(features, lister, reload_phase, source, 1, 0, module);
    if (status) {
        binding_free(features->base, binding);
        return status;
    }
    struct action *action = &(*module)->actions[0];
    action->binding = *binding;
    set_bound(*module, action);
    VEC_EACH(contributor, &binding->mentions) {
        if (!status && !(*contributor)->is_game)
            status = module_require(*module, module_of(*contributor));
    }
    (*module)->named_count = (*module)->contributor.links.required.count;
    (*module)->set = set ? mem_copy_text(features->base, set) : NULL;
    if (set && !(*module)->set) status = DAVIT_NO_MEMORY;
    if (status) module_release(*module);
    return status;
}

davit_status module_create_call(struct features *features, davit_name owner, struct opener opener,
                                enum reload_phase reload_phase, struct module **module) {
    TRY(allocate(features, owner, reload_phase, NULL, 0, 0, module));
    (*module)->opener = opener;
    return DAVIT_OK;
}

davit_status module_add_parties(struct module *module, const struct contributor *parties) {
    VEC_EACH(party, &parties->links.required) {
        TRY(module_require(module, module_of(*party)));
        TRY(VEC_PUSH(module->features->base, &module->parties, (*party)->name));
    }
    return DAVIT_OK;
}

bool module_has_parties(const struct module *module, const struct contributor *parties) {
    bool is_same = module->parties.count == parties->links.required.count;
    for (uint32_t i = 0; is_same && i < module->parties.count; i++)
        is_same = module->parties.items[i].key == parties->links.required.items[i]->name.key;
    return is_same;
}

davit_status module_require(struct module *module, struct module *required) {
    TRY(VEC_PUSH(module->features->base, &module->contributor.links.required,
                 &required->contributor));
    required->references++;
    required->dependants++;
    return DAVIT_OK;
}

davit_name module_meets(const struct module *module, davit_name required) {
    const char *text = name_text(module->features->base, required);
    for (uint32_t i = 0; module->manifest && i < module->manifest->required_count; i++) {
        if (module->outcomes[i] == OUTCOME_MET &&
            davit_text_equal(module->manifest->required[i].name, text))
            return module->stand_ins[i].key ? module->stand_ins[i] : required;
    }
    return (davit_name){0};
}

static void set_state(struct module *module, davit_feature_state state) {
    davit_feature_state from = module->state;
    module->state = state;
    if (module->manifest && from != state) observers_tell_state(module, from);
}

const davit_script *module_script_hooks(const struct module *module) {
    static const davit_script none;
    return module->script ? &module->script->hooks : &none;
}

static davit_status run_hooks(struct module *module, davit_status (*hook)(davit_scope feature),
                              davit_status (*script_hook)(davit_scope feature, void *user),
                              const char *name) {
    struct ledger *ledger = &module->features->runtime->ledger;
    davit_scope home = scope_handle(ledger, module->origin.home);
    hook_begin(ledger->base);
    davit_status status = hook ? hook(home) : DAVIT_OK;
    if (!status && script_hook) status = script_hook(home, module->script->hooks.user);
    return module_blame(module, NULL, hook_end(ledger->base, status, name));
}

static davit_action action_view(const struct module *module, const struct action *action) {
    davit_action view = action->view;
    view.scope = scope_handle(&module->features->runtime->ledger, action->scope);
    return view;
}

static davit_status run_action_hook(struct module *module, struct action *action,
                                    davit_status (*hook)(const davit_action *action),
                                    const char *name) {
    davit_action view = action_view(module, action);
    hook_begin(module->features->base);
    TRY(module_blame(module, action,
                     hook_end(module->features->base, hook ? hook(&view) : DAVIT_OK, name)));
    action->stage++;
    return DAVIT_OK;
}

static bool requires_image(void *user, const struct image *image) {
    struct module *module = user;
    if (!module->contributor.links.required.count) return false;
    VEC_EACH(other, &module->features->with_images) {
        if ((*other)->image == image)
            return contributor_requires(&module->contributor, &(*other)->contributor, NULL);
    }
    return false;
}

static davit_status open_plugin(struct module *module) {
    struct features *features = module->features;
    const struct manifest *manifest = module->manifest;
    if (manifest->script)
        TRY(script_open(features->base, &features->scripts, manifest, &module->contributor,
                        scope_handle(&features->runtime->ledger, module->origin.home),
                        &module->script));
    if (manifest->linked) {
        module->plugin = *manifest->linked;
    } else if (manifest->library) {
        const struct image *running = module->predecessor ? module->predecessor->image : NULL;
        struct image_desc desc = {
            .path = manifest->library,
            .feature = name_text(features->base, manifest->name),
            .folder = manifest->folder,
            .keep_mapped = manifest->keep_mapped,
            .is_required = requires_image,
            .user = module,
            .try_library = running && image_is_proven(running) ? NULL : features->try_library};
        TRY(VEC_RESERVE(features->base, &features->with_images, features->with_images.count + 1));
        TRY(image_open(features->loader, &desc, &module->image));
        features->with_images.items[features->with_images.count++] = module;
        module->plugin = *image_plugin(module->image);
    }
    if (!module->plugin.host_state.size) return DAVIT_OK;
    module->contributor.host_state = mem_alloc(features->base, module->plugin.host_state.size);
    if (!module->contributor.host_state) return DAVIT_NO_MEMORY;
    const struct module *old = module->predecessor;
    return old ? state_carry(&features->runtime->ledger, module->origin.home,
                             &old->plugin.host_state, old->contributor.host_state,
                             &module->plugin.host_state, module->contributor.host_state)
               : DAVIT_OK;
}

static bool is_due(const struct action *action, unsigned roles, enum action_stage stage) {
    return (action->roles & roles) && action->stage == stage;
}

static davit_status bind_or_put_off(struct module *module, struct report *report,
                                    struct action *action) {
    struct registry *registry = &module->features->runtime->registry;
    struct viewer viewer = origin_viewer(&module->origin);
    if (!action->partners)
        TRY(action_read_partners(report, registry, &viewer, action->source, &action->partners));
    if (action->partners) return DAVIT_OK;
    TRY(action_bind(report, registry, &viewer, action->source, &action->binding));
    set_bound(module, action);
    return DAVIT_OK;
}

/* Faults in its own types and classes do not stop it, so that `check` can report them all. */
static davit_status define_and_bind(struct module *module, struct report *report, unsigned roles) {
    struct registry *registry = &module->features->runtime->registry;
    const struct manifest *manifest = module->manifest;
    davit_status first = DAVIT_OK;
    if (manifest && module->state == DAVIT_FEATURE_INSTALLED) {
        TRY(report_error(report, module_blame(module, NULL, open_plugin(module)), manifest->file));
        first = manifest_define_types(report, manifest, registry, module->origin.home);
        if (first && !report->hear) return first;
        davit_status status =
            manifest_define_events(report, manifest, registry, module->origin.home);
        first = first ? first : status;
        if (first && !report->hear) return first;
        TRY(report_error(report,
                         run_hooks(module, module->plugin.on_register,
                                   module_script_hooks(module)->on_register, "on_register"),
                         manifest->file));
        status = manifest_define_classes(report, manifest, registry, module->origin.home);
        first = first ? first : status;
        status = manifest_define_settings(report, manifest, registry, module->origin.home);
        first = first ? first : status;
    }
    for (uint32_t i = 0; i < module->action_count && (!first || report->hear); i++) {
        struct action *action = &module->actions[i];
        if (!is_due(action, roles, ACTION_UNBOUND)) continue;
        davit_status status = bind_or_put_off(module, report, action);
        first = first ? first : status;
    }
    return first;
}

static davit_status register_action(struct module *module, struct action *action) {
    struct ledger *ledger = &module->features->runtime->ledger;
    const struct action_type *type = action->binding.type;
    TRY(scope_open(ledger, module->origin.home, &action_kind, &action->scope));
    action->scope->origin = &action->origin;
    action->scope->label = type->definition.name;
    davit_status status = run_action_hook(module, action, type->desc.registering, "registering");
    if (status) {
        struct fault fault = {0};
        fault_keep(&fault, ledger->base, status);
        entry_release(ledger, &action->scope->entry);
        fault_raise(&fault, ledger->base);
    }
    return status;
}

davit_status module_register(struct module *module, struct report *report, unsigned roles) {
    struct ledger *ledger = &module->features->runtime->ledger;
    dispatch_enter(ledger, "registration of", module->contributor.name);
    report->feature = module->manifest ? module_name(module) : NULL;
    davit_status status = define_and_bind(module, report, roles);
    for (uint32_t i = 0; i < module->action_count && !status; i++) {
        struct action *action = module->order[i];
        if (!is_due(action, roles, ACTION_BOUND)) continue;
        struct reader reader;
        reader_init(&reader, report, action->source->document);
        reader_check(&reader, action->source->node, register_action(module, action));
        status = reader_finish(&reader);
        if (!module->manifest) action->source = NULL;
    }
    if (!status && module->state == DAVIT_FEATURE_INSTALLED)
        set_state(module, DAVIT_FEATURE_REGISTERED);
    dispatch_leave(ledger);
    return status;
}

davit_status module_load(struct module *module, unsigned roles) {
    struct ledger *ledger = &module->features->runtime->ledger;
    dispatch_enter(ledger, "loading of", module->contributor.name);
    davit_status status = module->state == DAVIT_FEATURE_REGISTERED
                              ? run_hooks(module, module->plugin.on_load,
                                          module_script_hooks(module)->on_load, "on_load")
                              : DAVIT_OK;
    for (uint32_t i = 0; i < module->action_count && !status; i++) {
        struct action *action = module->order[i];
        if (is_due(action, roles, ACTION_REGISTERED))
            status = run_action_hook(module, action, action->binding.type->desc.loading, "loading");
    }
    if (!status) set_state(module, DAVIT_FEATURE_LOADED);
    dispatch_leave(ledger);
    return status;
}

static void unwind_actions(struct module *module, enum action_stage stage, unsigned kept_roles) {
    for (uint32_t i = module->action_count; i-- > 0;) {
        struct action *action = module->order[i];
        if (action->stage != stage || (action->roles & kept_roles)) continue;
        const davit_action_desc *desc = &action->binding.type->desc;
        void (*hook)(const davit_action *action) =
            stage == ACTION_LOADED ? desc->unloading : desc->unregistering;
        davit_action view = action_view(module, action);
        if (hook) hook(&view);
        if (--action->stage == ACTION_BOUND)
            entry_release(&module->features->runtime->ledger, &action->scope->entry);
    }
}

void module_narrow(struct module *module, unsigned roles, uint32_t required_count) {
    struct features *features = module->features;
    dispatch_enter(&features->runtime->ledger, "unloading of", module->contributor.name);
    unwind_actions(module, ACTION_LOADED, roles);
    unwind_actions(module, ACTION_REGISTERED, roles);
    dispatch_leave(&features->runtime->ledger);
    for (uint32_t i = 0; i < module->action_count; i++) {
        if (module->actions[i].roles & roles) continue;
        binding_free(features->base, &module->actions[i].binding);
        module->actions[i].stage = ACTION_UNBOUND;
    }
    struct links *links = &module->contributor.links;
    while (links->required.count > required_count) {
        struct module *required = module_of(links->required.items[--links->required.count]);
        required->dependants--;
        module_release(required);
    }
}

static void unload(struct module *module) {
    struct features *features = module->features;
    struct ledger *ledger = &features->runtime->ledger;
    dispatch_enter(ledger, "unloading of", module->contributor.name);
    unwind_actions(module, ACTION_LOADED, 0);
    if (module->state == DAVIT_FEATURE_LOADED) set_state(module, DAVIT_FEATURE_REGISTERED);
    unwind_actions(module, ACTION_REGISTERED, 0);
    entry_release(ledger, &module->origin.home->entry);
    if (features_find(features, module->contributor.name) == module)
        map_remove(&features->loaded, module->contributor.name.key);
    list_remove(&module->in_features);
    set_state(module, DAVIT_FEATURE_INSTALLED);
    dispatch_leave(ledger);

    for (uint32_t i = 0; i < module->action_count; i++) {
        binding_free(features->base, &module->actions[i].binding);
        mem_free(features->base, module->actions[i].partners);
    }
    VEC_FREE(features->base, &module->parties);
    if (module->image) {
        VEC_DROP(&features->with_images, module);
        image_release(module->image);
    }
    list_remove(&module->in_quarantined);
    script_free(features->base, &features->scripts, module->script);
    manifest_release(features->base, module->manifest);
    mem_free(features->base, module->contributor.host_state);
    mem_free(features->base, module->set);
}

/* A list in place of recursion, for long chains of requirements. */
void module_release(struct module *module) {
    if (--module->references) return;
    struct base *base = module->features->base;
    while (module) {
        struct module *next = module->next_to_unload;
        unload(module);
        VEC_EACH(contributor, &module->contributor.links.required) {
            struct module *required = CONTAINER_OF(*contributor, struct module, contributor);
            required->dependants--;
            if (--required->references) continue;
            required->next_to_unload = next;
            next = required;
        }
        contributor_free(base, &module->contributor);
        mem_free(base, module);
        module = next;
    }
}
