#include "experience/quarantine.h"

#include "base/names.h"
#include "feature/builtin_actions.h"
#include "snapshot/level_file.h"
#include "world/storage/table.h"

static const char *state_of(const struct module *cause) {
    return cause->is_disabled ? "disabled" : "quarantined";
}

#define QUARANTINED_EACH(item, features)                                                           \
    LIST_EACH(const struct module, item, &(features)->quarantined, in_quarantined)

void quarantine_begin(struct module *module, const char *why) {
    if (module->in_quarantined.next) return;
    module->is_disabled = !why;
    if (why) (void)snprintf(module->script->why, sizeof module->script->why, "%s", why);
    list_append(&module->features->quarantined, &module->in_quarantined);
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
    QUARANTINED_EACH(cause, module->features) {
        if (depends_on(module, &cause->contributor)) return cause;
    }
    return NULL;
}

davit_status quarantine_spoils_level(const struct module *level, struct world *world,
                                     const struct viewer *viewer, bool *spoils) {
    const char *path = builtin_level_path(&level->actions[0].binding);
    *spoils = false;
    if (list_is_empty(&level->features->quarantined) || !path) return DAVIT_OK;
    struct report report = {.base = world->base};
    struct level_file file;
    level_file_open(&file, &report, &world->runtime->registry, path, world->role);
    while (level_file_advance(&file, viewer)) continue;
    for (uint32_t i = 0; file.stage == LEVEL_READ && i < file.count && !*spoils; i++) {
        const struct module *definer = module_of(file.all[i].class->definition.contributor);
        *spoils = !file.all[i].skipped && definer && quarantine_cause(definer);
    }
    /* Loading it will report any other fault. */
    davit_status status = reader_finish(&file.reader);
    level_file_close(&file);
    return status == DAVIT_NO_MEMORY ? status : DAVIT_OK;
}

davit_status quarantine_refuse(const struct module *module) {
    const struct module *cause = quarantine_cause(module);
    const char *why = module_script_fault(cause);
    return fail(module->features->base, DAVIT_REFUSED,
                "the feature '%s' is %s until it is reloaded%s%s", module_name(cause),
                state_of(cause), why ? ": " : "", why ? why : "");
}

void quarantine_explain(const struct module *module) {
    struct base *base = module->features->base;
    const struct module *cause = quarantine_cause(module);
    if (cause == module)
        error_set(base, "%s; note that '%s' is %s", base->error, module_name(cause),
                  state_of(cause));
    else
        error_set(base, "%s; note that '%s' is out, since it requires '%s', which is %s",
                  base->error, module_name(module), module_name(cause), state_of(cause));
}

void quarantine_remark(const struct features *features, const char *feature) {
    SIDELINED_EACH(module, features) {
        if (!davit_text_equal(module_name(module), feature) || !quarantine_cause(module)->is_told)
            continue;
        quarantine_explain(module);
        return;
    }
}

struct module *quarantine_next(const struct features *features, const struct module *previous) {
    if (list_is_empty(&features->quarantined)) return NULL;
    const struct link *at = previous ? &previous->in_features : &features->modules;
    for (struct module *module;
         (module = list_step(&features->modules, at, offsetof(struct module, in_features))) != NULL;
         at = &module->in_features) {
        if (module->manifest && !module_is_leaving(module) && quarantine_cause(module))
            return module;
    }
    return NULL;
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
    if (running_lists(world, name)) return true;
    const struct link *keepers = active_set_keepers(world, name);
    LIST_EACH(const struct keeper, keeper, keepers, in_feature) {
        if (!keeper->by || !keeper->by->is_dismissed) return true;
    }
    return false;
}

bool quarantine_is_ending(const struct world *world) {
    SUSPENDED_EACH(module, world->active_set->features) {
        if (module_is_leaving(module) && quarantine_is_wanted(module, world)) return true;
    }
    return false;
}

static void tell(struct module *module, const struct module *cause) {
    struct base *base = module->features->base;
    if (!cause->is_disabled && module != cause)
        base_log(base, DAVIT_LOG_WARNING, DAVIT_REFUSED, module_name(module),
                 "the feature '%s' leaves, since it requires '%s', which is quarantined",
                 module_name(module), module_name(cause));
    else if (!cause->is_disabled && !module->is_told)
        base_log(base, DAVIT_LOG_ERROR, DAVIT_LIMIT, module_name(module),
                 "the feature '%s' is quarantined until it is reloaded: %s", module_name(module),
                 module->script->why);
    if (module == cause) module->is_told = true;
}

/* A level stays, and has to be loaded again when the classes of its actors come back. */
static void note_levels(const struct module *module, const struct world *world) {
    VEC_EACH(table, &world->tables) {
        if ((*table)->class->definition.contributor != &module->contributor) continue;
        VEC_EACH(action, &world->running->contents.actions) {
            struct action *level = &(*action)->actions[0];
            if (builtin_level_path(&level->binding) && module_holds_actors(*action, *table))
                level->has_lost_actors = true;
        }
    }
}

bool quarantine_needs(const struct module *module, const struct world *world) {
    SUSPENDED_EACH(wanted, module->features) {
        if (!module_is_leaving(wanted) &&
            contributor_requires(&wanted->contributor, &module->contributor, NULL) &&
            quarantine_is_wanted(wanted, world))
            return true;
    }
    return false;
}

void quarantine_review(struct world *world) {
    struct active_set *set = world->active_set;
    if (list_is_empty(&set->features->quarantined) && !set->has_spared) return;
    INSTANCES_EACH(instance, world) {
        struct module *module = instance->module;
        const struct module *cause = instance->is_dismissed ? NULL : quarantine_cause(module);
        if (!cause) continue;
        if (module->manifest && !module_is_leaving(module)) {
            tell(module, cause);
            note_levels(module, world);
            quarantine_suspend(module);
        }
        active_set_dismiss(instance);
    }
    set->has_spared = false;
    INSTANCES_EACH(instance, world) {
        active_set_spare(instance, !instance->is_dismissed &&
                                       quarantine_needs(instance->module, world) &&
                                       !module_is_leaving(instance->module));
        set->has_spared = set->has_spared || instance->is_spared;
    }
}

static bool is_wanted_anywhere(const struct module *module) {
    WORLDS_EACH(world, module->features->runtime) {
        if (quarantine_is_wanted(module, world) || quarantine_is_wanted(module, world->replacement))
            return true;
    }
    return false;
}

static struct module *first_unwanted(const struct features *features) {
    SUSPENDED_EACH(module, features) {
        if (!is_wanted_anywhere(module)) return module;
    }
    return NULL;
}

void quarantine_tidy(struct features *features) {
    for (struct module *module; (module = first_unwanted(features)) != NULL;)
        quarantine_release(module);
}
