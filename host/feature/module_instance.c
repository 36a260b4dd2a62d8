#include "feature/module_instance.h"

#include "base/names.h"
#include "extension/manager.h"
#include "feature/action_pool.h"
#include "feature/active_set.h"
#include "feature/observer.h"
#include "scope/journal.h"
#include "scope/start.h"
#include "world/component/reload.h"
#include "world/setting.h"
#include "world/stream.h"
#include "world/tick/tick.h"

const struct entry_kind instance_kind = {.name = "feature", .flags = KIND_SCOPE};
const struct entry_kind activation_kind = {.name = "activation", .flags = KIND_SCOPE};

/* Makes zeroed state, and fills it from the old version's if there is one, or from a save. */
static davit_status make_state(const struct scope *scope, const davit_state_desc *desc,
                               const davit_state_desc *old_desc, const void *old_state,
                               void **state) {
    struct base *base = scope->origin->world->base;
    struct restorer *restorer = scope->origin->world->restorer;
    if (!desc->size) return DAVIT_OK;
    *state = mem_alloc(base, desc->size);
    if (!*state) return DAVIT_NO_MEMORY;
    if (old_state)
        return state_carry(scope->origin->world->ledger, scope, old_desc, old_state, desc, *state);
    return restorer ? restorer->restore_state(restorer, scope, desc, *state) : DAVIT_OK;
}

static davit_status make_script_state(const struct module_instance *instance,
                                      const struct module_instance *old) {
    struct world *world = instance->world;
    const struct script *script = instance->module->script;
    const davit_value *state;
    if (!script) return DAVIT_OK;
    if (!old)
        return world->restorer
                   ? world->restorer->restore_script(world->restorer, instance->origin.home)
                   : DAVIT_OK;
    dispatch_enter(world->ledger, "reload of", instance->module->contributor.name);
    davit_status status = script_save(world->base, old->module->script,
                                      scope_handle(world->ledger, old->origin.home), &state);
    if (!status)
        status = script_restore(world->base, script,
                                scope_handle(world->ledger, instance->origin.home), state);
    dispatch_leave(world->ledger);
    return status;
}

/* Pairs the actions that are left with old versions that are: unchanged ones, or any of their type.
 */
static davit_status pair_actions(struct module_instance *instance, struct module_instance *old,
                                 bool unchanged) {
    struct action_pool pool = {.base = instance->world->base, .by_params = unchanged};
    davit_status status = DAVIT_OK;
    for (uint32_t i = old->count; !status && i-- > 0;) {
        struct activation *each = &old->activations[i];
        const struct binding *binding = &each->action->binding;
        if (unchanged) each->has_successor = false;
        if (unchanged && each->action->is_stale) continue;
        if (unchanged && binding->type->keeps_actors)
            status = binding_migrate(&instance->world->runtime->registry, &pool.arena, binding,
                                     &binding);
        if (!status && !each->has_successor) status = action_pool_add(&pool, binding, NULL, each);
    }
    for (uint32_t i = 0; !status && i < instance->count; i++) {
        struct activation *successor = &instance->activations[i];
        if (successor->predecessor) continue;
        successor->predecessor = action_pool_take(&pool, &successor->action->binding, NULL);
        if (!successor->predecessor) continue;
        successor->predecessor->has_successor = true;
        successor->inherits_actors = unchanged && successor->action->binding.type->keeps_actors;
    }
    action_pool_free(&pool);
    return status;
}

static davit_status link_instance(struct module_instance *instance, struct module *const *modules,
                                  const uint32_t *required, uint32_t count) {
    const struct manifest *manifest = instance->module->manifest;
    instance->origin.depth = 1;
    VEC_EACH(party, &instance->module->parties)
        TRY(active_set_relate(instance, RELATION_ENDS_WITH, *party, instance));
    if (!manifest) return DAVIT_OK;
    instance->origin.links = &instance->links;
    instance->links.id = instance->origin.home->entry.id;
    for (uint32_t i = 0; i < manifest->required_count; i++)
        instance->has_options = instance->has_options || manifest->required[i].optional;
    for (uint32_t i = 0; i < count; i++) {
        struct module *module = modules[required[i]];
        const struct module_instance *below = instance_in(module, instance->world);
        TRY(VEC_PUSH(instance->world->base, &instance->links.required, &module->contributor));
        instance->has_options = instance->has_options || below->has_options;
        if (instance->origin.depth <= below->origin.depth)
            instance->origin.depth = below->origin.depth + 1;
    }
    return DAVIT_OK;
}

davit_status instance_open(struct module *module, struct world *world,
                           struct module *const *modules, const uint32_t *required, uint32_t count,
                           struct module_instance **made) {
    struct base *base = world->base;
    if (instance_in(module, world))
        return module_blame(module, NULL,
                            fail(base, DAVIT_DUPLICATE, "it has state in this world already"));
    TRY(contributor_reserve_origin(base, &module->contributor, world->index));
    TRY(active_set_reserve(world));
    struct module_instance *instance =
        mem_alloc(base, sizeof *instance +
                            module->action_count * (sizeof(struct activation) + sizeof(void *)));
    const struct origin *above =
        module->owner ? &instance_in(module->owner, world)->origin : &world->origin;
    if (!instance ||
        scope_open(world->ledger, above->home, &instance_kind, &instance->origin.home)) {
        mem_free(base, instance);
        return DAVIT_NO_MEMORY;
    }
    instance->module = module;
    instance->world = world;
    instance->origin.holder = instance->origin.code = &module->contributor;
    if (module->owner) {
        instance->origin.code = above->code;
        instance->origin.state = above->state;
        instance->origin.listed = module->origin.listed;
    }
    instance->origin.world = world;
    instance->origin.home->origin = &instance->origin;
    instance->origin.home->label = module->title;
    instance->origin.home->entry.epoch = world->ledger->epoch;
    instance->views = (const davit_action **)(void *)&instance->activations[module->action_count];
    for (uint32_t i = 0; i < module->action_count; i++) {
        if (!(module->order[i]->roles & role_mask(world->role)) || module->order[i]->partners)
            continue;
        instance->views[instance->count] = &module->order[i]->view;
        instance->activations[instance->count++].action = module->order[i];
    }
    module->references++;
    contributor_set_origin(&module->contributor, world->index, &instance->origin);
    active_set_add(instance);
    *made = instance;
    TRY(link_instance(instance, modules, required, count));
    TRY(active_set_keep_required(instance));
    if (instance->has_options) active_set_note_unsure(instance);

    struct module_instance *old = instance_in(module->predecessor, world);
    if (module->manifest) TRY(stream_open(&instance->origin, old ? &old->origin : NULL));
    if (module->owner) TRY(stream_open(&instance->origin, above));
    if (old) TRY(pair_actions(instance, old, true));
    if (old) TRY(pair_actions(instance, old, false));
    TRY(module_blame(module, NULL, make_script_state(instance, old)));
    return module_blame(module, NULL,
                        make_state(instance->origin.home, &module->plugin.world_state,
                                   old ? &old->module->plugin.world_state : NULL,
                                   old ? old->origin.state : NULL, &instance->origin.state));
}

static davit_status begin_pausable_hook(struct features *features) {
    if (fuse_blows(&features->action_fuse))
        return fail(features->base, DAVIT_FAILED, "it was made to fail, as a test");
    features->pauses.are_allowed = true;
    hook_begin(features->base);
    return DAVIT_OK;
}

static davit_status end_pausable_hook(struct features *features, davit_status status,
                                      const char *name) {
    features->pauses.are_allowed = false;
    return hook_end(features->base, status, name);
}

static davit_status enter(struct module_instance *instance) {
    struct module *module = instance->module;
    instance->has_entered = true;
    davit_scope home = scope_handle(instance->world->ledger, instance->origin.home);
    if (module->opener.open) {
        TRY(begin_pausable_hook(module->features));
        return end_pausable_hook(module->features, module->opener.open(home, module->opener.user),
                                 "the callback of davit_feature_with");
    }
    if (!module->manifest) return DAVIT_OK;
    TRY(settings_declare(&instance->origin));
    TRY(ticks_place_types(&instance->origin));
    const davit_script *script = module_script_hooks(module);
    if (module->plugin.on_activate || script->on_activate) {
        TRY(begin_pausable_hook(module->features));
        instance->is_entering = true;
        davit_status status =
            module->plugin.on_activate ? module->plugin.on_activate(home) : DAVIT_OK;
        if (!status && script->on_activate) status = script->on_activate(home, script->user);
        instance->is_entering = false;
        TRY(end_pausable_hook(module->features, status, "on_activate"));
    }
    return manager_enter(instance->world, &module->contributor);
}

static davit_action view_of(const struct activation *activation) {
    davit_action view = activation->action->view;
    view.scope = scope_handle(activation->origin.world->ledger, activation->scope);
    view.state = activation->state;
    return view;
}

/* An action is bound once for all worlds, perhaps for one whose role gave it more features. */
static davit_status check_mentions(const struct action *action, const struct world *world) {
    VEC_EACH(contributor, &action->binding.mentions) {
        if (!contributor_is_in(*contributor, world->index))
            return fail(world->base, DAVIT_MISSING_REQUIRES,
                        "it uses '%s', which is not in the world '%s': give the action \"roles\"",
                        name_text(world->base, (*contributor)->name),
                        name_text(world->base, world->name));
    }
    return DAVIT_OK;
}

static davit_status activate(struct module_instance *instance, struct activation *activation) {
    struct world *world = instance->world;
    const struct action *action = activation->action;
    const struct action_type *type = action->binding.type;
    TRY(check_mentions(action, world));
    TRY(scope_open(world->ledger, instance->origin.home, &activation_kind, &activation->scope));
    instance->started++;
    activation->origin = instance->origin;
    activation->origin.code = type->definition.contributor;
    activation->origin.state =
        contributor_origin(type->definition.contributor, world->index)->state;
    activation->origin.listed = action->origin.listed;
    activation->scope->origin = &activation->origin;
    activation->scope->label = type->definition.name;

    const struct activation *old = activation->predecessor;
    TRY(make_state(activation->scope, &type->desc.state,
                   old ? &old->action->binding.type->desc.state : NULL, old ? old->state : NULL,
                   &activation->state));
    TRY(begin_pausable_hook(instance->module->features));
    davit_action view = view_of(activation);
    WITNESS_RUN(world->base, type->desc.activating);
    bool runs = type->desc.activating && !activation->inherits_actors;
    TRY(end_pausable_hook(instance->module->features,
                          runs ? type->desc.activating(&view) : DAVIT_OK, "activating"));
    activation->is_active = true;
    return DAVIT_OK;
}

davit_status instance_advance(struct module_instance *instance) {
    struct ledger *ledger = instance->world->ledger;
    const struct action *action = NULL;
    davit_status status = DAVIT_OK;
    journal_record(ledger);
    struct start outer = start_begin(ledger, ON_ACTIVATE);
    if (!instance->has_entered) {
        status = enter(instance);
    } else if (instance->started < instance->count) {
        action = instance->activations[instance->started].action;
        status = activate(instance, &instance->activations[instance->started]);
    } else {
        instance->is_announced = true;
        observers_tell_instance(instance, true);
    }
    start_end(ledger, outer);
    return module_blame(instance->module, action, journal_stop(ledger, status));
}

static void inherit_actors(struct activation *activation) {
    struct scope *from = activation->predecessor->scope;
    for (struct entry *at = &from->entry; (at = scope_next(from, at, NULL)) != NULL;) {
        struct scope *scope = entry_as_scope(at);
        if (scope) scope->origin = &activation->origin;
    }
    activation->scope->entry.flags |= from->entry.flags & ENTRY_LOST;
    while (!list_is_empty(&from->entries))
        entry_move(LIST_FIRST(struct entry, &from->entries, in_scope), activation->scope);
}

void instance_commit(struct module_instance *instance) {
    instance->is_committed = true;
    if (instance->module->script) instance->module->script->has_run = true;
    for (uint32_t i = 0; i < instance->count; i++) {
        struct activation *activation = &instance->activations[i];
        if (activation->inherits_actors) inherit_actors(activation);
        activation->predecessor = NULL;
    }
}

void instance_run_committed_hooks(struct module_instance *instance) {
    struct ledger *ledger = instance->world->ledger;
    instance->is_settled = true;
    dispatch_enter(ledger, "commit of", instance->module->contributor.name);
    struct start outer = start_begin(ledger, ON_COMMIT);
    if (instance->module->plugin.on_commit)
        instance->module->plugin.on_commit(scope_handle(ledger, instance->origin.home));
    const davit_script *script = module_script_hooks(instance->module);
    if (script->on_commit)
        script->on_commit(scope_handle(ledger, instance->origin.home), script->user);
    for (uint32_t i = 0; i < instance->count; i++) {
        void (*committed)(const davit_action *action) =
            instance->activations[i].action->binding.type->desc.committed;
        davit_action view = view_of(&instance->activations[i]);
        WITNESS_RUN(ledger->base, committed);
        if (committed) committed(&view);
    }
    start_end(ledger, outer);
    dispatch_leave(ledger);
}

/* First its hook, which may pause; at the next step, its scope. */
static void deactivate(struct module_instance *instance, struct activation *activation) {
    struct ledger *ledger = instance->world->ledger;
    void (*deactivating)(const davit_action *action) =
        activation->action->binding.type->desc.deactivating;
    if (!activation->is_active || !deactivating) {
        instance->started--;
        entry_release(ledger, &activation->scope->entry);
        return;
    }
    davit_action view = view_of(activation);
    activation->is_active = false;
    dispatch_enter(ledger, "deactivation of", instance->module->contributor.name);
    instance->module->features->pauses.are_allowed = true;
    WITNESS_RUN(ledger->base, deactivating);
    deactivating(&view);
    instance->module->features->pauses.are_allowed = false;
    dispatch_leave(ledger);
}

/* Its actors and components end before its scope closes, since their callbacks may use what that
 * holds. */
static void leave(struct module_instance *instance) {
    struct world *world = instance->world;
    struct module *module = instance->module;
    instance->origin.closing = true;
    if (module->manifest) world_remove_classes(world, &module->contributor);
    manager_leave(world, &module->contributor);
    if (module->manifest) world_remove_carriers(world, &module->contributor);
    entry_release(world->ledger, &instance->origin.home->entry);
    contributor_set_origin(&module->contributor, world->index, NULL);
    stream_close(&instance->origin);
    active_set_remove(instance);
    if (instance->is_announced) observers_tell_instance(instance, false);

    for (uint32_t i = 0; i < instance->count; i++) {
        struct activation *activation = &instance->activations[i];
        mem_free(world->base, activation->state);
    }
    if (!module->owner) mem_free(world->base, instance->origin.state);
    VEC_FREE(world->base, &instance->links.required);
    mem_free(world->base, instance);
    module_release(module);
}

void instance_retreat(struct module_instance *instance) {
    struct world *world = instance->world;
    davit_end_reason outer = world->reason;
    if (!world->ending)
        world->reason =
            module_is_leaving(instance->module) ? DAVIT_END_RELOADED : DAVIT_END_FEATURE_REMOVED;
    if (instance->started)
        deactivate(instance, &instance->activations[instance->started - 1]);
    else
        leave(instance);
    world->reason = outer;
}

bool module_holds_actors(const struct module *module, const struct table *table) {
    VEC_EACH(page, &table->pages) {
        if (!*page) continue;
        ROWS_EACH(index, &(*page)->live) {
            const struct entry *group = group_of((struct row){*page, index});
            if (group && group->scope->origin->holder == &module->contributor) return true;
        }
    }
    return false;
}
