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

/* Gives the type that the setting will have after the change, or NULL. */
static davit_status find_final(struct job *job, const struct setting *setting,
                               const struct setting_type **final) {
    *final = NULL;
    DECLARATIONS_EACH(declaration, setting) {
        const struct contributor *definer = declaration->type->definition.contributor;
        if (!definer->is_game &&
            !outlook_keeps(&job->outlook, instance_in(module_of(definer), job->world)))
            continue;
        if (*final) TRY(setting_types_check(setting->world->base, *final, declaration->type));
        *final = declaration->type;
    }
    return DAVIT_OK;
}

static davit_status check_listed(struct job *job, const struct setting *setting) {
    const struct node *node = experience_setting(job_experience(job), setting->name);
    const struct setting_type *type = setting_type_of(setting);
    struct report report = {.base = setting->world->base};
    if (!node || !type || !experience_check_setting(&report, job_experience(job), node, type))
        return DAVIT_OK;
    TRY(find_final(job, setting, &type));
    report = (struct report){.base = report.base};
    return type ? experience_check_setting(&report, job_experience(job), node, type) : DAVIT_OK;
}

/* All that were there agreed. So they still do, if each new one agrees with the one before it. */
static davit_status check_new(struct job *job, const struct declaration *declaration) {
    const struct setting *setting = declaration->setting;
    const struct declaration *before =
        list_step_back(&setting->declarations, &declaration->entry.in_subject,
                       offsetof(struct declaration, entry.in_subject));
    const struct setting_type *type = declaration->type;
    if (before && !setting_types_clash(before->type, type)) return DAVIT_OK;
    if (before) TRY(find_final(job, setting, &type));
    if (!type) return DAVIT_OK;
    TRY(check_listed(job, setting));
    return setting_review(setting, type);
}

davit_status job_check_settings(struct job *job) {
    const struct world *world = job->world;
    NEW_INSTANCES_EACH(instance, world) {
        LIST_EACH(const struct entry, entry, &instance->origin.home->entries, in_scope) {
            if (entry->kind == &declaration_kind)
                TRY(check_new(job, (const struct declaration *)entry));
        }
    }
    if (!job_experience(job) || !brings_experience(job)) return DAVIT_OK;
    VEC_EACH(listed, &job_experience(job)->settings)
        TRY(check_listed(job, setting_find(world, listed->name)));
    return DAVIT_OK;
}
