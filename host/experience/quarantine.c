#include "experience/quarantine.h"

#include "base/names.h"

static const char *name_of(const struct module *module) {
    return name_text(module->features->base, module->contributor.name);
}

void quarantine_begin(struct module *module, const char *why) {
    struct script *script = module->script;
    if (script_is_quarantined(script)) return;
    (void)snprintf(script->why, sizeof script->why, "%s", why);
    list_append(&module->features->scripts.quarantined, &script->in_quarantined);
    VEC_EACH(origin, &module->contributor.origins) {
        if (*origin) active_set_ask_sweep((*origin)->world->active_set);
    }
}

static bool depends_on(const struct module *module, const struct contributor *feature) {
    if (module->manifest || module->owner)
        return contributor_requires((struct contributor *)&module->contributor, feature, NULL);
    for (uint32_t i = 0; i < module->named_count; i++) {
        if (contributor_requires(module->contributor.links.required.items[i], feature, NULL))
            return true;
    }
    return false;
}

const struct module *quarantine_cause(const struct module *module) {
    LIST_EACH(const struct script, script, &module->features->scripts.quarantined, in_quarantined) {
        if (depends_on(module, script->contributor)) return module_of(script->contributor);
    }
    return NULL;
}

davit_status quarantine_refuse(const struct module *module) {
    const struct module *cause = quarantine_cause(module);
    return fail(module->features->base, DAVIT_REFUSED,
                "the feature '%s' is quarantined until it is reloaded: %s", name_of(cause),
                cause->script->why);
}

void quarantine_remark(const struct features *features) {
    const struct script *script =
        LIST_FIRST(struct script, &features->scripts.quarantined, in_quarantined);
    if (script && script->is_told)
        error_set(features->base, "%s; note that '%s' is quarantined", features->base->error,
                  name_of(module_of(script->contributor)));
}

void quarantine_suspend(struct module *module) {
    if (module->in_suspended.next) return;
    module->references++;
    list_append(&module->features->suspended, &module->in_suspended);
}

void quarantine_release(struct module *module) {
    if (!module->in_suspended.next) return;
    list_remove(&module->in_suspended);
    module_release(module);
}

bool quarantine_is_wanted(const struct module *module, const struct world *world) {
    davit_name name = module->contributor.name;
    if (!world || world->ending || !world->running) return false;
    VEC_EACH(listed, &world->running->contents.features) {
        if (listed->key == name.key) return true;
    }
    const struct link *keepers = map_get(&world->active_set->keepers, name.key);
    LIST_EACH(const struct keeper, keeper, keepers, in_feature) {
        if (!keeper->by || !keeper->by->is_dismissed) return true;
    }
    return false;
}

bool quarantine_is_ending(const struct world *world) {
    SUSPENDED_EACH(module, world->active_set->features) {
        if (module->contributor.reload_phase == RELOAD_LEAVING &&
            quarantine_is_wanted(module, world))
            return true;
    }
    return false;
}

static void tell(const struct module *module, const struct module *cause) {
    struct base *base = module->features->base;
    if (module != cause)
        base_log(base, DAVIT_LOG_WARNING, DAVIT_REFUSED, name_of(module),
                 "the feature '%s' leaves, since it requires '%s', which is quarantined",
                 name_of(module), name_of(cause));
    else if (!module->script->is_told)
        base_log(base, DAVIT_LOG_ERROR, DAVIT_LIMIT, name_of(module),
                 "the feature '%s' is quarantined until it is reloaded: %s", name_of(module),
                 module->script->why);
    if (module == cause) module->script->is_told = true;
}

static bool is_required_by_suspended(const struct module_instance *instance) {
    SUSPENDED_EACH(module, instance->module->features) {
        if (contributor_requires(&module->contributor, &instance->module->contributor, NULL) &&
            quarantine_is_wanted(module, instance->world))
            return true;
    }
    return false;
}

void quarantine_review(struct world *world) {
    struct active_set *set = world->active_set;
    if (list_is_empty(&set->features->scripts.quarantined) && !set->has_spared) return;
    LIST_EACH(struct module_instance, instance, &set->present, in_active_set) {
        struct module *module = instance->module;
        const struct module *cause = instance->is_dismissed ? NULL : quarantine_cause(module);
        if (!cause) continue;
        if (module->manifest && module->contributor.reload_phase != RELOAD_LEAVING) {
            tell(module, cause);
            quarantine_suspend(module);
        }
        active_set_dismiss(instance);
    }
    set->has_spared = false;
    LIST_EACH(struct module_instance, instance, &set->present, in_active_set) {
        active_set_spare(instance,
                         !instance->is_dismissed && is_required_by_suspended(instance) &&
                             instance->module->contributor.reload_phase != RELOAD_LEAVING);
        set->has_spared = set->has_spared || instance->is_spared;
    }
}

static struct module *first_unwanted(const struct features *features) {
    SUSPENDED_EACH(module, features) {
        bool is_wanted = false;
        WORLDS_EACH(world, features->runtime) {
            is_wanted = is_wanted || quarantine_is_wanted(module, world) ||
                        quarantine_is_wanted(module, world->replacement);
        }
        if (!is_wanted) return module;
    }
    return NULL;
}

void quarantine_tidy(struct features *features) {
    for (struct module *module; (module = first_unwanted(features)) != NULL;)
        quarantine_release(module);
}
