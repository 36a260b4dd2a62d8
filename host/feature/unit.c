#include "feature/unit.h"

#include "base/names.h"
#include "feature/observer.h"
#include "scope/dispatch.h"
#include "world/carry.h"

static const struct entry_kind unit_kind = {.name = "registration", .flags = KIND_SCOPE};
static const struct entry_kind action_kind = {.name = "action", .flags = KIND_SCOPE};

void hook_begin(struct base *base) {
    base->error[0] = '\0';
}

davit_status hook_end(struct base *base, davit_status status, const char *hook) {
    if (status && !base->error[0])
        error_set(base, "%s returned '%s' and gave no reason", hook, davit_status_name(status));
    return status;
}

davit_status unit_blame(const struct unit *unit, const struct action *action, davit_status status) {
    struct base *base = unit->features->base;
    if (!status) return DAVIT_OK;
    if (action)
        error_prefix(base, "action '%s'", name_text(base, action->binding.type->definition.name));
    return fail_within(base, status, unit->manifest ? "feature '%s'" : "'%s'",
                       name_text(base, unit->owner.name));
}

static bool runs_before(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const struct action *)a)->phase < ((const struct action *)b)->phase;
}

static davit_status allocate(struct features *features, davit_name name, enum era era,
                             const struct action_source *sources, uint32_t count,
                             struct unit **made) {
    struct ledger *ledger = &features->realm->ledger;
    struct unit *unit = mem_alloc(
        features->base, sizeof *unit + count * (sizeof(struct action) + 2 * sizeof(void *)));
    if (!unit || scope_open(ledger, ledger->root, &unit_kind, &unit->origin.home)) {
        mem_free(features->base, unit);
        return DAVIT_NO_MEMORY;
    }
    unit->owner = (struct owner){.name = name, .era = era, .depth = 1};
    unit->features = features;
    unit->references = 1;
    unit->origin.holder = unit->origin.code = &unit->owner;
    unit->origin.home->origin = &unit->origin;
    unit->origin.home->label = name;
    unit->action_count = count;
    unit->order = (struct action **)(void *)&unit->actions[count];
    unit->views = (const davit_action **)(void *)&unit->order[count];
    for (uint32_t i = 0; i < count; i++) {
        unit->actions[i] = (struct action){
            .source = &sources[i],
            .phase = sources[i].phase,
            .roles = sources[i].roles,
            .origin = {.holder = &unit->owner, .home = unit->origin.home, .listed = i + 1}};
        unit->order[i] = &unit->actions[i];
    }
    sort_pointers(unit->order, count, runs_before, NULL);
    *made = unit;
    return DAVIT_OK;
}

davit_status unit_create(struct features *features, struct manifest *manifest, enum era era,
                         struct unit **unit) {
    TRY(allocate(features, manifest->name, era, manifest->actions, manifest->action_count, unit));
    manifest->references++;
    (*unit)->manifest = manifest;
    (*unit)->predecessor = features_find(features, manifest->name);
    list_append(&features->units, &(*unit)->in_features);
    davit_status status = (*unit)->predecessor ? DAVIT_OK
                                               : map_put(features->base, &features->loaded,
                                                         manifest->name.key, *unit);
    if (status) unit_release(*unit);
    return status;
}

static void set_bound(struct unit *unit, struct action *action) {
    const struct action_type *type = action->binding.type;
    const struct base *base = unit->features->base;
    action->stage = ACTION_BOUND;
    action->origin.code = type->definition.owner;
    action->view = (davit_action){.size = sizeof(davit_action),
                                  .type = name_text(base, type->definition.qualified),
                                  .source = name_text(base, unit->owner.name),
                                  .params = action->binding.params,
                                  .user = type->desc.user};
}

davit_status unit_create_action(struct features *features, struct binding *binding,
                                const struct action_source *source, davit_name lister,
                                const char *set, enum era era, struct unit **unit) {
    davit_status status = allocate(features, lister, era, source, 1, unit);
    if (status) {
        binding_free(features->base, binding);
        return status;
    }
    struct action *action = &(*unit)->actions[0];
    action->source = NULL;
    action->binding = *binding;
    set_bound(*unit, action);
    VEC_EACH(owner, &binding->mentions) {
        if (!status && !(*owner)->is_game) status = unit_require(*unit, unit_of(*owner));
    }
    (*unit)->set = set ? mem_copy_text(features->base, set) : NULL;
    if (set && !(*unit)->set) status = DAVIT_NO_MEMORY;
    if (status) unit_release(*unit);
    return status;
}

davit_status unit_require(struct unit *unit, struct unit *required) {
    /* Only one that is registered can have it already, through a world of another role. */
    for (uint32_t i = 0; unit->state != DAVIT_FEATURE_INSTALLED && i < unit->owner.required.count;
         i++) {
        if (unit->owner.required.items[i] == &required->owner) return DAVIT_OK;
    }
    TRY(VEC_PUSH(unit->features->base, &unit->owner.required, &required->owner));
    required->references++;
    if (unit->state == DAVIT_FEATURE_INSTALLED && unit->owner.depth <= required->owner.depth)
        unit->owner.depth = required->owner.depth + 1;
    return DAVIT_OK;
}

static void set_state(struct unit *unit, davit_feature_state state) {
    davit_feature_state from = unit->state;
    unit->state = state;
    if (unit->manifest && from != state) observers_tell_state(unit, from);
}

static davit_status run_hook(struct unit *unit, davit_status (*hook)(davit_scope feature),
                             const char *name) {
    struct ledger *ledger = &unit->features->realm->ledger;
    if (!hook) return DAVIT_OK;
    hook_begin(ledger->base);
    return unit_blame(unit, NULL,
                      hook_end(ledger->base, hook(scope_handle(ledger, unit->origin.home)), name));
}

static davit_action action_view(const struct unit *unit, const struct action *action) {
    davit_action view = action->view;
    view.scope = scope_handle(&unit->features->realm->ledger, action->scope);
    return view;
}

static davit_status run_action_hook(struct unit *unit, struct action *action,
                                    davit_status (*hook)(const davit_action *action),
                                    const char *name) {
    davit_action view = action_view(unit, action);
    hook_begin(unit->features->base);
    TRY(unit_blame(unit, action,
                   hook_end(unit->features->base, hook ? hook(&view) : DAVIT_OK, name)));
    action->stage++;
    return DAVIT_OK;
}

static davit_status open_plugin(struct unit *unit) {
    struct features *features = unit->features;
    const struct manifest *manifest = unit->manifest;
    if (manifest->linked) {
        unit->plugin = *manifest->linked;
    } else if (manifest->library) {
        const struct image *running = unit->predecessor ? unit->predecessor->image : NULL;
        struct image_desc desc = {
            .path = manifest->library,
            .feature = name_text(features->base, manifest->name),
            .keep_mapped = manifest->keep_mapped,
            .try_library = running && !image_is_outdated(running) ? NULL : features->try_library};
        TRY(VEC_RESERVE(features->base, &features->with_images, features->with_images.count + 1));
        TRY(image_open(features->loader, &desc, &unit->image));
        features->with_images.items[features->with_images.count++] = unit;
        unit->plugin = *image_plugin(unit->image);
    }
    if (!unit->plugin.host_state.size) return DAVIT_OK;
    unit->owner.host_state = mem_alloc(features->base, unit->plugin.host_state.size);
    if (!unit->owner.host_state) return DAVIT_NO_MEMORY;
    const struct unit *old = unit->predecessor;
    return old ? state_carry(features->base, &old->plugin.host_state, old->owner.host_state,
                             &unit->plugin.host_state, unit->owner.host_state)
               : DAVIT_OK;
}

static bool is_due(const struct action *action, unsigned roles, enum action_stage stage) {
    return (action->roles & roles) && action->stage == stage;
}

/* Faults in its own types and classes do not stop it, so that `check` can report them all. */
static davit_status define_and_bind(struct unit *unit, struct report *report, unsigned roles) {
    struct registry *registry = &unit->features->realm->registry;
    const struct manifest *manifest = unit->manifest;
    davit_status first = DAVIT_OK;
    if (manifest && unit->state == DAVIT_FEATURE_INSTALLED) {
        TRY(report_error(report, unit_blame(unit, NULL, open_plugin(unit)), manifest->file));
        first = manifest_define_types(report, manifest, registry, unit->origin.home);
        if (first && !report->hear) return first;
        TRY(report_error(report, run_hook(unit, unit->plugin.on_register, "on_register"),
                         manifest->file));
        davit_status status =
            manifest_define_classes(report, manifest, registry, unit->origin.home);
        first = first ? first : status;
    }
    struct viewer viewer = origin_viewer(&unit->origin);
    for (uint32_t i = 0; i < unit->action_count && (!first || report->hear); i++) {
        struct action *action = &unit->actions[i];
        if (!is_due(action, roles, ACTION_UNBOUND)) continue;
        davit_status status =
            action_bind(report, registry, &viewer, action->source, &action->binding);
        if (status) binding_free(report->base, &action->binding);
        if (status)
            action->binding = (struct binding){0};
        else
            set_bound(unit, action);
        first = first ? first : status;
    }
    return first;
}

static davit_status register_action(struct unit *unit, struct action *action) {
    struct ledger *ledger = &unit->features->realm->ledger;
    const struct action_type *type = action->binding.type;
    TRY(scope_open(ledger, unit->origin.home, &action_kind, &action->scope));
    action->scope->origin = &action->origin;
    action->scope->label = type->definition.name;
    davit_status status = run_action_hook(unit, action, type->desc.registering, "registering");
    if (status) {
        struct fault fault = {0};
        fault_keep(&fault, ledger->base, status);
        entry_release(ledger, &action->scope->entry);
        fault_raise(&fault, ledger->base);
    }
    return status;
}

davit_status unit_register(struct unit *unit, struct report *report, unsigned roles) {
    struct ledger *ledger = &unit->features->realm->ledger;
    dispatch_enter(ledger, "registration of", unit->owner.name);
    report->feature = unit->manifest ? name_text(ledger->base, unit->owner.name) : NULL;
    davit_status status = define_and_bind(unit, report, roles);
    for (uint32_t i = 0; i < unit->action_count && !status; i++) {
        if (is_due(unit->order[i], roles, ACTION_BOUND))
            status = report_error(report, register_action(unit, unit->order[i]),
                                  unit->manifest ? unit->manifest->file : NULL);
    }
    if (!status && unit->state == DAVIT_FEATURE_INSTALLED)
        set_state(unit, DAVIT_FEATURE_REGISTERED);
    dispatch_leave(ledger);
    return status;
}

davit_status unit_load(struct unit *unit, unsigned roles) {
    struct ledger *ledger = &unit->features->realm->ledger;
    dispatch_enter(ledger, "loading of", unit->owner.name);
    davit_status status = unit->state == DAVIT_FEATURE_REGISTERED
                              ? run_hook(unit, unit->plugin.on_load, "on_load")
                              : DAVIT_OK;
    for (uint32_t i = 0; i < unit->action_count && !status; i++) {
        struct action *action = unit->order[i];
        if (is_due(action, roles, ACTION_REGISTERED))
            status = run_action_hook(unit, action, action->binding.type->desc.loading, "loading");
    }
    if (!status) set_state(unit, DAVIT_FEATURE_LOADED);
    dispatch_leave(ledger);
    return status;
}

static void unwind_actions(struct unit *unit, enum action_stage stage) {
    for (uint32_t i = unit->action_count; i-- > 0;) {
        struct action *action = unit->order[i];
        if (action->stage != stage) continue;
        const davit_action_desc *desc = &action->binding.type->desc;
        void (*hook)(const davit_action *action) =
            stage == ACTION_LOADED ? desc->unloading : desc->unregistering;
        davit_action view = action_view(unit, action);
        if (hook) hook(&view);
        if (--action->stage == ACTION_BOUND)
            entry_release(&unit->features->realm->ledger, &action->scope->entry);
    }
}

static void unload(struct unit *unit) {
    struct features *features = unit->features;
    struct ledger *ledger = &features->realm->ledger;
    dispatch_enter(ledger, "unloading of", unit->owner.name);
    unwind_actions(unit, ACTION_LOADED);
    if (unit->state == DAVIT_FEATURE_LOADED) set_state(unit, DAVIT_FEATURE_REGISTERED);
    unwind_actions(unit, ACTION_REGISTERED);
    entry_release(ledger, &unit->origin.home->entry);
    if (features_find(features, unit->owner.name) == unit)
        map_remove(&features->loaded, unit->owner.name.key);
    list_remove(&unit->in_features);
    set_state(unit, DAVIT_FEATURE_INSTALLED);
    dispatch_leave(ledger);

    for (uint32_t i = 0; i < unit->action_count; i++)
        binding_free(features->base, &unit->actions[i].binding);
    if (unit->image) {
        VEC_DROP(&features->with_images, unit);
        image_release(unit->image);
    }
    if (unit->manifest) manifest_release(features->base, unit->manifest);
    mem_free(features->base, unit->owner.host_state);
    mem_free(features->base, unit->set);
}

/* A list in place of recursion, for long chains of requirements. */
void unit_release(struct unit *unit) {
    if (--unit->references) return;
    struct base *base = unit->features->base;
    while (unit) {
        struct unit *next = unit->next_to_unload;
        unload(unit);
        VEC_EACH(owner, &unit->owner.required) {
            struct unit *required = CONTAINER_OF(*owner, struct unit, owner);
            if (--required->references) continue;
            required->next_to_unload = next;
            next = required;
        }
        owner_free(base, &unit->owner);
        mem_free(base, unit);
        unit = next;
    }
}
