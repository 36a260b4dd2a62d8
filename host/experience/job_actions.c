#include "experience/job_actions.h"

#include "base/names.h"
#include "experience/quarantine.h"
#include "experience/selection.h"
#include "extension/manager.h"
#include "feature/action_pool.h"
#include "feature/builtin_actions.h"
#include "world/actor/hierarchy.h"

#include <string.h>

/* The experience as a contributor that requires its features, for the sake of finding names. */
static davit_status list_features(struct job *job, const struct load_list *load_list,
                                  struct contributor *contributor) {
    struct base *base = job->world->base;
    for (uint32_t i = 0; i < job->listed_count; i++) {
        if (job->resolution.outcomes.items[i] != OUTCOME_MET) continue;
        davit_name name = job->resolution.stand_ins.items[i];
        if (!name.key) name = name_lookup(base, job->roots.items[i].name);
        struct module *module = load_list_find(load_list, name);
        TRY(VEC_PUSH(base, &job->contents.features, module->contributor.name));
        TRY(VEC_PUSH(base, &contributor->links.required, &module->contributor));
    }
    return DAVIT_OK;
}

/* A level's names are in its file, so only its actors show that they have come to mean others. */
static bool loses_actors(const struct module *module, const struct world *world,
                         const struct viewer *viewer) {
    if (viewer->code->reload_phase != RELOAD_STEADY ||
        !builtin_level_path(&module->actions[0].binding))
        return false;
    VEC_EACH(table, &world->tables) {
        const struct contributor *definer = (*table)->class->definition.contributor;
        if (!contributor_requires(viewer->code, definer, NULL) &&
            !contributor_requires(viewer->holder, definer, NULL) &&
            module_holds_actors(module, *table))
            return true;
    }
    return false;
}

/* In a reload, an action starts again if its type is reloaded, or a field that it depends on. */
static bool can_stay(const struct module *running, const struct module *module) {
    const struct binding *binding = &module->actions[0].binding;
    if (running->actions[0].binding.type != binding->type) return false;
    VEC_EACH(contributor, &binding->mentions) {
        if ((*contributor)->reload_phase == RELOAD_ARRIVING && builtin_overrides(binding))
            return false;
    }
    return true;
}

/* Lets the action see, and keep loaded, all that the experience does. */
static davit_status require_all(struct module *module, const struct contributor *experience) {
    VEC_EACH(feature, &experience->links.required) TRY(module_require(module, module_of(*feature)));
    return DAVIT_OK;
}

static davit_status list_action(struct job *job, struct load_list *load_list, struct module *module,
                                struct module *match) {
    struct base *base = job->world->base;
    bool is_kept = match && can_stay(match, module);
    if (is_kept) {
        davit_status status = VEC_PUSH(base, &job->kept, (struct kept){match, module});
        if (status) module_release(module);
        TRY(status);
    } else {
        module->predecessor = match;
        TRY(load_list_push(load_list, module, role_mask(job->world->role)));
        TRY(VEC_PUSH(base, &job->actions, module));
    }
    return VEC_PUSH(base, &job->contents.actions, is_kept ? match : module);
}

/* Has `parties` require the features that an action has in "with", and says whether it is to run.
 */
static davit_status find_parties(struct job *job, const struct viewer *viewer,
                                 const struct action_source *source, struct contributor *parties,
                                 bool *runs) {
    struct base *base = job->world->base;
    struct report report = {.base = base};
    struct partners *partners;
    enum attendance attendance = ALL_THERE;
    if (action_read_partners(&report, &job->world->runtime->registry, viewer, source, &partners))
        return fault_raise(&report.first, base);
    davit_status status =
        partners ? outlook_find_partners(&job->outlook, partners, parties, &attendance) : DAVIT_OK;
    for (uint32_t i = 0; partners && !status && i < partners->count; i++)
        status = map_put_number(base, &job->contents.awaited, partners->names[i].key, 1);
    mem_free(base, partners);
    job->contents.is_doubted = job->contents.is_doubted || attendance == ONE_LEAVES;
    *runs = attendance == ALL_THERE;
    return status;
}

static bool keeps_experience(const struct job *job) {
    const struct experience *running = job->world->running->experience;
    return running && strcmp(running->path, job->experience->path) == 0;
}

/* For a running action that has the same parameters as one that is listed. */
static bool must_start_afresh(const struct job *job, const struct viewer *viewer,
                              const struct module *running, bool is_spoilt) {
    const struct world *world = job->world;
    const struct action *action = &running->actions[0];
    return !module_has_parties(running, viewer->holder) || loses_actors(running, world, viewer) ||
           builtin_is_outdated(world, viewer, &action->binding) ||
           (action->is_stale && job->experience != world->running->experience) ||
           (action->has_lost_actors && !is_spoilt);
}

static davit_status bind_action(struct job *job, struct load_list *load_list,
                                const struct viewer *viewer, const struct listed_action *listed,
                                struct action_pool *running) {
    struct world *world = job->world;
    struct report report = {.base = world->base};
    struct binding binding = {0};
    struct module *module;
    if (action_bind(&report, &world->runtime->registry, viewer, &listed->source, &binding))
        return selection_excuses(job->experience, &report)
                   ? DAVIT_OK
                   : fault_raise(&report.first, world->base);
    TRY(module_create_action(load_list->features, &binding, &listed->source, listed->lister,
                             listed->set, load_list->reload_phase, &module));
    /* A level waits for its classes, lest it hold up the reloads that bring them back. */
    bool waits = quarantine_cause(module), is_spoilt = false;
    davit_status status =
        waits ? DAVIT_OK : quarantine_spoils_level(module, world, viewer, &is_spoilt);
    struct module *match =
        waits ? NULL : action_pool_take(running, &module->actions[0].binding, module->set);
    if (status || waits || (is_spoilt && !match && keeps_experience(job))) {
        module_release(module);
        return status;
    }
    module->contributor.listed = (uint32_t)(listed - job->experience->actions.items) + 1;
    if (match && must_start_afresh(job, viewer, match, is_spoilt)) match = NULL;
    TRY(list_action(job, load_list, module, match));
    TRY(module_add_parties(module, viewer->holder));
    return builtin_level_path(&module->actions[0].binding) ? require_all(module, viewer->code)
                                                           : DAVIT_OK;
}

static davit_status bind_actions(struct job *job, struct load_list *load_list,
                                 struct contributor *experience, struct action_pool *running) {
    struct world *world = job->world;
    struct report report = {.base = world->base};
    struct contributor parties = {.name = experience->name,
                                  .reload_phase = experience->reload_phase};
    const struct viewer viewer = {.code = experience, .holder = &parties};
    if (experience_find_pawn(&report, job->experience, &world->runtime->registry, &viewer,
                             &job->contents.default_pawn) &&
        !selection_excuses(job->experience, &report))
        return fault_raise(&report.first, world->base);
    VEC_EACH(listed, &job->experience->actions) {
        if (!(listed->source.roles & role_mask(world->role))) continue;
        bool runs = false;
        davit_status status = find_parties(job, &viewer, &listed->source, &parties, &runs);
        if (!status && runs) status = bind_action(job, load_list, &viewer, listed, running);
        contributor_free(world->base, &parties);
        links_forget(&parties.links);
        TRY(status);
    }
    return DAVIT_OK;
}

static bool runs_before(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const struct module *)a)->actions[0].phase <
           ((const struct module *)b)->actions[0].phase;
}

davit_status job_bind(struct job *job, struct load_list *load_list) {
    struct base *base = job->world->base;
    if (!job->experience) return DAVIT_OK;
    const struct experience_contents *present = &job->world->running->contents;
    struct action_pool running = {.base = base, .by_params = true};
    struct contributor contributor = {.name = job->experience->name,
                                      .reload_phase = load_list->reload_phase};
    davit_status status = list_features(job, load_list, &contributor);
    for (uint32_t i = present->actions.count; !status && i-- > 0;) {
        struct module *module = present->actions.items[i];
        status = action_pool_add(&running, &module->actions[0].binding, module->set, module);
    }
    if (!status) status = bind_actions(job, load_list, &contributor, &running);
    sort_pointers((void *)job->actions.items, job->actions.count, runs_before, NULL);
    contributor_free(base, &contributor);
    action_pool_free(&running);
    return status;
}

/* It takes the name and place that a fresh load would give it, and the versions that it now names.
 */
static void renew(const struct world *world, struct kept kept) {
    struct contributor *contributor = &kept.module->contributor;
    struct contributor *twin = &kept.twin->contributor;
    const struct links before = contributor->links;
    kept.module->title = contributor->name = twin->name;
    contributor->listed = twin->listed;
    contributor->links = twin->links;
    twin->links = before;
    kept.module->named_count = kept.twin->named_count;
    kept.module->actions[0].view.source = kept.twin->actions[0].view.source;
    struct module_instance *instance = instance_in(kept.module, world);
    instance->origin.home->label = kept.module->origin.home->label = contributor->name;
}

void job_renew_kept(struct job *job) {
    VEC_EACH(kept, &job->kept) renew(job->world, *kept);
    VEC_EACH(kept, &job->kept) manager_rerank(&instance_in(kept->module, job->world)->origin);
    while (job->kept.count) module_release(job->kept.items[--job->kept.count].twin);
}
