#include "experience/settings.h"

#include "scope/journal.h"
#include "scope/start.h"
#include "world/setting.h"

static bool brings_experience(const struct job *job) {
    return job->has_contents && job->experience != job->world->running->experience;
}

/* The new ones first, so that a watcher hears nothing of a value that both give. */
static davit_status list_settings(struct world *world, const struct experience *old,
                                  const struct experience *next) {
    for (uint32_t i = 0; next && i < next->settings.count; i++)
        TRY(setting_list(world, next->settings.items[i].name, next->settings.items[i].node->text));
    for (uint32_t i = 0; old && i < old->settings.count; i++) {
        davit_name name = old->settings.items[i].name;
        if (!experience_setting(next, name)) TRY(setting_list(world, name, NULL));
    }
    return DAVIT_OK;
}

davit_status job_list_settings(const struct job *job) {
    struct ledger *ledger = job->world->ledger;
    if (!brings_experience(job)) return DAVIT_OK;
    journal_record(ledger);
    struct start outer = start_begin(ledger, ON_ACTIVATE);
    davit_status status =
        list_settings(job->world, job->world->running->experience, job->experience);
    start_end(ledger, outer);
    return journal_stop(ledger, status);
}

struct review {
    const struct job *job;
    const struct load_list *load_list;
    const struct experience *experience; /* that the world is to run, or NULL */

    /* What will be in the world after the change. It is worked out only if that matters. */
    bool knows_staying;
    struct map staying; /* by contributor */
    VEC(const struct module_instance *) to_follow;
};

static davit_status keep(struct review *review, const struct module *module) {
    struct world *world = review->job->world;
    struct module_instance *instance = instance_in(module, world);
    if (!instance || module->contributor.reload_phase == RELOAD_LEAVING ||
        map_get(&review->staying, (uintptr_t)&module->contributor))
        return DAVIT_OK;
    TRY(map_put(world->base, &review->staying, (uintptr_t)&module->contributor, instance));
    return VEC_PUSH(world->base, &review->to_follow, instance);
}

static davit_status keep_feature(struct review *review, davit_name name) {
    const struct module *module = map_get(&review->load_list->modules, name.key);
    return keep(review, module ? module : features_find(review->load_list->features, name));
}

/* All that a path of keepers leads to, from the experience or the game, as the sweep will find. */
static davit_status find_staying(struct review *review) {
    const struct job *job = review->job;
    const struct experience_contents *contents =
        job->has_contents ? &job->contents : &job->world->running->contents;
    review->knows_staying = true;
    VEC_EACH(feature, &contents->features) TRY(keep_feature(review, *feature));
    VEC_EACH(action, &contents->actions) TRY(keep(review, *action));
    LIST_EACH(const struct hold, hold, &job->world->active_set->holds, entry.in_subject) {
        if (!hold->keeper.by && !entry_is_released(&hold->entry))
            TRY(keep_feature(review, hold->keeper.feature));
    }
    while (review->to_follow.count) {
        const struct module_instance *instance = review->to_follow.items[--review->to_follow.count];
        LIST_EACH(const struct keeper, keeper, &instance->keeping, in_keeping)
            TRY(keep_feature(review, keeper->feature));
    }
    return DAVIT_OK;
}

/* Gives the type that the setting will have after the change, or NULL. */
static davit_status find_final(struct review *review, const struct setting *setting,
                               const struct setting_type **final) {
    *final = NULL;
    if (!review->knows_staying) TRY(find_staying(review));
    DECLARATIONS_EACH(declaration, setting) {
        const struct contributor *definer = declaration->type->definition.contributor;
        if (!definer->is_game && !map_get(&review->staying, (uintptr_t)definer)) continue;
        if (*final) TRY(setting_types_check(setting->world->base, *final, declaration->type));
        *final = declaration->type;
    }
    return DAVIT_OK;
}

static davit_status check_listed(struct review *review, const struct setting *setting) {
    const struct node *node = experience_setting(review->experience, setting->name);
    const struct setting_type *type = setting_type_of(setting);
    struct report report = {.base = setting->world->base};
    if (!node || !type || !experience_check_setting(&report, review->experience, node, type))
        return DAVIT_OK;
    TRY(find_final(review, setting, &type));
    report = (struct report){.base = report.base};
    return type ? experience_check_setting(&report, review->experience, node, type) : DAVIT_OK;
}

/* All that were there agreed. So they still do, if each new one agrees with the one before it. */
static davit_status check_new(struct review *review, const struct declaration *declaration) {
    const struct setting *setting = declaration->setting;
    const struct declaration *before =
        list_step_back(&setting->declarations, &declaration->entry.in_subject,
                       offsetof(struct declaration, entry.in_subject));
    const struct setting_type *type = declaration->type;
    if (before && !setting_types_clash(before->type, type)) return DAVIT_OK;
    if (before) TRY(find_final(review, setting, &type));
    if (!type) return DAVIT_OK;
    TRY(check_listed(review, setting));
    return setting_review(setting, type);
}

static davit_status check_all(struct review *review) {
    const struct world *world = review->job->world;
    NEW_INSTANCES_EACH(instance, world) {
        LIST_EACH(const struct entry, entry, &instance->origin.home->entries, in_scope) {
            if (entry->kind == &declaration_kind)
                TRY(check_new(review, (const struct declaration *)entry));
        }
    }
    if (!review->experience || !brings_experience(review->job)) return DAVIT_OK;
    VEC_EACH(listed, &review->experience->settings)
        TRY(check_listed(review, setting_find(world, listed->name)));
    return DAVIT_OK;
}

davit_status job_check_settings(const struct job *job, const struct load_list *load_list) {
    struct review review = {.job = job,
                            .load_list = load_list,
                            .experience = job->has_contents ? job->experience
                                                            : job->world->running->experience};
    davit_status status = check_all(&review);
    map_free(job->world->base, &review.staying);
    VEC_FREE(job->world->base, &review.to_follow);
    return status;
}
