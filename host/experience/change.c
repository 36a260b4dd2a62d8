#include "experience/change.h"

#include "base/names.h"
#include "experience/job_actions.h"
#include "experience/quarantine.h"
#include "experience/selection.h"
#include "experience/settings.h"
#include "extension/manager.h"
#include "scope/journal.h"
#include "world/event.h"
#include "world/tick/tick.h"

static struct runtime *runtime_of_change(const struct change *change) {
    return change->load_list.features->runtime;
}

static void set_state(const struct change *change, davit_experience_state state, double progress) {
    if (change->kind != CHANGE_SWITCH) return;
    struct running_experience *running = change->world->running;
    running->state = state;
    if (progress > running->progress || change->phase == PHASE_DELAY) running->progress = progress;
}

static davit_status plan_switch(struct change *change, struct job *job) {
    struct base *base = job->world->base;
    const struct experience *running = job->world->running->experience;
    struct experience *experience = NULL;
    struct report report = {.base = base};
    if (change->experience &&
        experience_open(&report, change->experience, experience_path_now(running),
                        change->load_list.features->experience_paths, &experience))
        return fault_raise(&report.first, base);
    job->experience = experience; /* which the job frees */
    TRY(selection_apply(base, change->load_list.features->selection, experience));
    TRY(job_set_experience(job, experience));
    TRY(job_keep_held(job));
    return job_resolve(job, &change->load_list);
}

static davit_status plan_activation(struct change *change, struct job *job) {
    struct base *base = job->world->base;
    const struct entry *hold = entry_find(job->world->ledger, change->hold);
    if (!hold) return DAVIT_OK;
    const struct module *loaded = features_find(change->load_list.features, change->feature);
    if (!active_set_find(job->world, change->feature) && !(loaded && quarantine_cause(loaded)))
        change->is_repeat = false;
    if (change->is_thorough) TRY(job_keep_all(job));
    TRY(job_add_root(job, change->feature));
    TRY(job_resolve(job, &change->load_list));
    /* A load only takes hold of it again. So does a feature, which would otherwise lack its hold
     * for having come after the quarantine. */
    loaded = load_list_find(&change->load_list, change->feature);
    if (loaded && quarantine_cause(loaded) && !job->world->restorer &&
        !((const struct hold *)hold)->keeper.by)
        return quarantine_refuse(loaded);
    if (job->resolution.outcomes.items[job->roots.count - 1]) return DAVIT_OK;
    return fail(base, DAVIT_WRONG_ROLE, "its \"roles\" leave out the world '%s'",
                name_text(base, job->world->name));
}

static bool reloads(const struct change *change) {
    return change->load_list.reload_phase == RELOAD_ARRIVING;
}

static davit_status plan_jobs(struct change *change) {
    struct runtime *runtime = runtime_of_change(change);
    struct jobs *jobs = &change->jobs;
    TRY(reload_widen(&change->reload, &change->load_list));
    TRY(VEC_RESERVE(runtime->base, jobs, reloads(change) ? runtime->world_count : 1));
    if (change->world) {
        struct job *job = job_add(jobs, change->world, &change->load_list);
        TRY(change->kind == CHANGE_SWITCH ? plan_switch(change, job)
                                          : plan_activation(change, job));
    }
    return reloads(change) ? reload_plan(&change->load_list, jobs, change->world) : DAVIT_OK;
}

/* A plan can show that more has to be looked at, or reloaded. Then it is made again. */
static davit_status plan(struct change *change) {
    struct features *features = change->load_list.features;
    struct reload *reload = &change->reload;
    features_forget_described(features);
    change->phase = PHASE_REGISTER;
    if (change->kind == CHANGE_RELOAD)
        TRY(reload_retire_feature(reload, features, change->feature));
    for (;;) {
        TRY(plan_jobs(change));
        VEC_EACH(job, &change->jobs) TRY(reload_retire_outdated(reload, job));
        bool is_hasty = change->kind == CHANGE_ACTIVATE && !change->is_thorough &&
                        job_brings_missed(change->jobs.items);
        if (!is_hasty && reload->read == reload->leaving.count) break;
        change->is_thorough = true;
        while (change->jobs.count) job_free(&change->jobs.items[--change->jobs.count]);
        load_list_unlink(&change->load_list);
        load_list_free(&change->load_list);
    }
    read_ahead_free(&change->read_ahead, features, change->world);
    VEC_EACH(job, &change->jobs) TRY(job_check(job));
    set_state(change, DAVIT_EXPERIENCE_LOADING_FEATURES, 0.1);
    return DAVIT_OK;
}

static const char *find_definer(void *user, enum symbol_kind kind, const char *name) {
    const struct change *change = user;
    struct catalogue *catalogue = change->jobs.count ? change->jobs.items[0].catalogue : NULL;
    return catalogue ? catalogue_definer(catalogue, kind, name) : NULL;
}

static davit_status prepare_module(struct change *change, struct load_list_item item) {
    struct base *base = change->load_list.features->base;
    const char *name = name_text(base, item.module->contributor.name);
    struct report report = {.base = base};
    davit_status status;
    base_trace(base, true, "load", name, name);
    if (change->phase == PHASE_LOAD)
        status = module_load(item.module, item.roles);
    else
        status = module_register(item.module, &report, item.roles)
                     ? fault_raise(&report.first, base)
                     : DAVIT_OK;
    base_trace(base, false, "load", name, name);
    if (status && item.module->manifest) change->culprit = item.module->contributor.name;
    return status;
}

/* The world may have parked data for what is about to enter it. */
static davit_status tell_parked(const struct job *job) {
    struct restorer *parked = job->world->parked;
    bool brings_any = job->actions.count;
    for (uint32_t i = 0; i < job->resolution.features.count; i++) {
        const struct module *module = job->modules[i];
        if (!module || instance_in(module, job->world)) continue;
        TRY(parked->change_brings(parked, module->contributor.name));
        brings_any = true;
    }
    return brings_any ? parked->change_brings(parked, (davit_name){0}) : DAVIT_OK;
}

/* NULL unless the change is taking some up. */
static struct restorer *parked_of(const struct job *job) {
    return job->world->parked == job->world->restorer ? job->world->parked : NULL;
}

/* Whoever stays, such as the game, must still be able to use the types that the change brings. */
static davit_status check_layouts(struct change *change) {
    VEC_EACH(item, &change->load_list.items) {
        const struct contributor *owner = &item->module->contributor;
        LIST_EACH(const struct definition, definition, &owner->definitions, in_contributor) {
            if (definition->symbol->kind == SYMBOL_TYPE)
                TRY(ticks_check_users(runtime_of_change(change), (const struct type *)definition));
        }
    }
    return DAVIT_OK;
}

static davit_status begin_activating(struct change *change) {
    TRY(check_layouts(change));
    change->phase = PHASE_ACTIVATE;
    journal_begin(&runtime_of_change(change)->ledger);
    change->is_recorded = true;
    events_watch_thread(runtime_of_change(change));
    VEC_EACH(job, &change->jobs) {
        job->world->running->is_changing = true;
        world_join_change(job->world);
    }
    VEC_EACH(job, &change->jobs) TRY(job_list_settings(job));
    VEC_EACH(job, &change->jobs) {
        if (job->world->parked) TRY(tell_parked(job));
    }
    return DAVIT_OK;
}

/* It has no job, and nothing to commit. */
static void begin_sweeping(struct change *change) {
    journal_begin(&runtime_of_change(change)->ledger);
    world_join_change(change->world);
    quarantine_review(change->world);
    running_sweep(change->world);
    change->phase = PHASE_DEACTIVATE;
}

/* Registers one module or, once all are registered, loads one. */
static davit_status prepare(struct change *change) {
    struct load_list *load_list = &change->load_list;
    if (change->next < load_list->items.count) {
        double done =
            (double)(change->next + (change->phase == PHASE_LOAD ? load_list->items.count : 0));
        set_state(change, DAVIT_EXPERIENCE_LOADING_FEATURES,
                  0.1 + 0.35 * done / load_list->items.count);
        return prepare_module(change, load_list->items.items[change->next++]);
    }
    if (!change->is_bound) {
        change->is_bound = true;
        VEC_EACH(job, &change->jobs) TRY(job_bind(job, load_list));
        return reloads(change) ? reload_retire_actions(&change->reload, &change->jobs) : DAVIT_OK;
    }
    change->next = 0;
    change->phase++;
    return DAVIT_OK;
}

static void read_manifests(struct change *change, bool has_budget) {
    struct read_ahead *ahead = &change->read_ahead;
    if (has_budget && change->world &&
        read_ahead_manifests(ahead, change->load_list.features, change->world, change->experience,
                             change->feature))
        set_state(change, DAVIT_EXPERIENCE_LOADING, 0.1 * read_ahead_progress(ahead));
    else
        change->phase = PHASE_PLAN;
}

static void read_levels(struct change *change, bool has_budget) {
    if (!has_budget || reloads(change) ||
        !read_ahead_levels(&change->read_ahead, &change->load_list, change->world))
        change->phase = PHASE_BEGIN;
}

static void commit(struct change *change) {
    struct runtime *runtime = runtime_of_change(change);
    journal_commit(&runtime->ledger);
    keep_commit(&change->reload.kept, &runtime->ledger);
    VEC_EACH(job, &change->jobs) {
        NEW_INSTANCES_EACH(instance, job->world) instance_commit(instance);
        if (reloads(change)) reload_end_actors(job->world);
    }
    if (reloads(change)) reload_swap(&change->reload, &change->load_list);
    VEC_EACH(job, &change->jobs) {
        job_commit(job);
        job_renew_kept(job);
        if (reloads(change)) reload_rebind(&change->reload, &change->load_list, job->world);
        quarantine_review(job->world);
        running_sweep(job->world);
    }
    change->phase = PHASE_DEACTIVATE;
    set_state(change, DAVIT_EXPERIENCE_DEACTIVATING, 0.95);
}

/* One may have gone wrong in a callback that has no way to fail. */
static davit_status check_scripts(struct change *change) {
    VEC_EACH(item, &change->load_list.items) {
        const char *why = module_script_fault(item->module);
        if (!why || item->module->script->has_run) continue;
        change->culprit = item->module->contributor.name;
        return module_blame(item->module, NULL,
                            fail(runtime_of_change(change)->base, DAVIT_LIMIT, "%s", why));
    }
    return DAVIT_OK;
}

static davit_status activate(struct change *change) {
    if (change->next == change->jobs.count) {
        TRY(check_scripts(change));
        VEC_EACH(job, &change->jobs) {
            outlook_forget(&job->outlook);
            if (job->outlook.has_seen_leaving) TRY(job_check(job));
            TRY(job_check_settings(job));
        }
        VEC_EACH(job, &change->jobs) {
            if (parked_of(job)) TRY(parked_of(job)->change_check(parked_of(job)));
        }
        if (reloads(change)) TRY(check_layouts(change)); /* callbacks may have stated more */
        VEC_EACH(job, &change->jobs) TRY(keep_plan(&change->reload.kept, job->world));
        commit(change);
        return DAVIT_OK;
    }
    struct job *job = &change->jobs.items[change->next];
    if (job_has_entered(job)) {
        change->next++;
        return DAVIT_OK;
    }
    set_state(change, DAVIT_EXPERIENCE_EXECUTING_ACTIONS,
              0.8 + 0.15 * job->next / (job_step_count(job) + 1));
    return job_advance(job, &change->load_list);
}

static void take_back(const struct change *change, bool goes_on_recording) {
    journal_rollback(&runtime_of_change(change)->ledger, goes_on_recording);
    if (change->is_recorded) events_drop_posted(runtime_of_change(change));
}

static void roll_back(struct change *change, davit_status status) {
    struct features *features = change->load_list.features;
    struct ledger *ledger = &features->runtime->ledger;
    fault_keep(&change->fault, features->base, status);
    const struct module_instance *entering =
        change->phase == PHASE_ACTIVATE && change->next < change->jobs.count
            ? change->jobs.items[change->next].entering
            : NULL;
    if (entering && entering->module->manifest)
        change->culprit = entering->module->contributor.name;

    struct entry *hold = entry_find(ledger, change->hold);
    if (hold && !change->is_repeat) entry_release(ledger, hold);
    pauses_give_up(&features->pauses, false);
    take_back(change, change->is_recorded && !change->has_paused);
    VEC_EACH(job, &change->jobs) active_set_abandon(job->world);
    change->phase = PHASE_DEACTIVATE;
    change->deadline = 0;
    set_state(change, DAVIT_EXPERIENCE_DEACTIVATING, 0);
}

/* Takes one step of the first instance that is to leave a world; false if there is none. */
static bool deactivate_in(const struct world *world) {
    struct module_instance *instance =
        LIST_FIRST(struct module_instance, &world->active_set->leaving, in_active_set);
    if (!instance) return false;
    const char *name = module_name(instance->module);
    base_trace(world->base, true, "deactivate", name, name);
    instance_retreat(instance);
    base_trace(world->base, false, "deactivate", name, name);
    return true;
}

static bool deactivate(struct change *change) {
    if (change->kind == CHANGE_SWEEP) return deactivate_in(change->world);
    for (; change->emptied < change->jobs.count; change->emptied++) {
        if (deactivate_in(change->jobs.items[change->jobs.count - 1 - change->emptied].world))
            return true;
    }
    return false;
}

static void report_failure(struct change *change) {
    struct base *base = change->load_list.features->base;
    davit_status status = fault_raise(&change->fault, base);
    davit_name culprit = change->culprit.key ? change->culprit : change->feature;
    if (culprit.key && status != DAVIT_CANCELLED)
        features_note_failure(change->load_list.features, culprit);
    fault_raise(&change->fault, base);
    if (change->kind == CHANGE_SWITCH)
        error_prefix(base, "cannot switch to '%s'",
                     change->experience ? change->experience : "no experience");
    else
        error_prefix(base, "cannot %s '%s'", change->kind == CHANGE_RELOAD ? "reload" : "activate",
                     name_text(base, change->feature));
    change->fault.status = DAVIT_OK;
    fault_keep(&change->fault, base, status);
    if (change->is_of_load) return;
    base_log(base, status == DAVIT_CANCELLED ? DAVIT_LOG_INFO : DAVIT_LOG_ERROR, status,
             culprit.key ? name_text(base, culprit) : NULL, "%s", change->fault.text);
}

static void conclude_switch(const struct change *change) {
    struct running_experience *running = change->world->running;
    davit_status status = change->fault.status;
    running->failure = change->fault;
    running->loads += !status;
    running->has_news = running->has_news || !status;
    running->progress = running->experience ? 1 : 0;
    running->state = running->experience                   ? DAVIT_EXPERIENCE_LOADED
                     : status && status != DAVIT_CANCELLED ? DAVIT_EXPERIENCE_FAILED
                                                           : DAVIT_EXPERIENCE_UNLOADED;
}

static void conclude_world(struct world *world) {
    NEW_INSTANCES_EACH(instance, world) instance_run_committed_hooks(instance);
    world->running->is_changing = false;
    running_announce(world);
}

static void finish(struct change *change) {
    struct features *features = change->load_list.features;
    bool failed = change->fault.status;
    if (failed) take_back(change, false);
    for (struct world *world; (world = LIST_FIRST(struct world, &features->runtime->changing,
                                                  before.in_changing)) != NULL;) {
        list_remove(&world->before.in_changing);
        manager_resume(world, failed);
        if (failed) world_take_back(world, !change->has_paused);
    }
    registry_end_change(&features->runtime->registry, failed && !change->has_paused);
    read_ahead_free(&change->read_ahead, features, change->world);
    VEC_EACH(job, &change->jobs) job_free(job);
    VEC_EACH(item, &change->load_list.items) {
        if (!failed && item->module->manifest)
            features_clear_failure(features, item->module->contributor.name);
    }
    reload_finish(&change->reload, &change->load_list, failed);
    quarantine_tidy(features);
    if (failed) report_failure(change);
    if (change->kind == CHANGE_SWITCH) conclude_switch(change);
    VEC_EACH(job, &change->jobs) conclude_world(job->world);
    VEC_EACH(job, &change->jobs) {
        if (parked_of(job)) parked_of(job)->change_ended(parked_of(job), failed);
    }
    VEC_FREE(features->base, &change->jobs);
    change->phase = PHASE_DONE;
}

/* Whether the change must go on waiting. At the time-out it stops, and an activation fails. */
static bool is_paused(struct change *change, uint64_t timeout) {
    struct features *features = change->load_list.features;
    struct base *base = features->base;
    const struct pause *pause = pauses_poll(&features->pauses);
    uint64_t now = pause ? clock_now(base) : 0;
    if (pause && !change->deadline) change->deadline = now + timeout;
    if (pause && now < change->deadline) return true;
    change->deadline = 0;
    if (!pause) return false;

    const char *holder = name_text(base, pause->holder);
    error_set(base, "'%s' paused for '%s', and did not resume within %g s", holder, pause->reason,
              (double)timeout * 1e-9);
    if (change->phase == PHASE_ACTIVATE) {
        roll_back(change, DAVIT_TIMED_OUT);
        return false;
    }
    base_log(base, DAVIT_LOG_WARNING, DAVIT_TIMED_OUT, holder,
             "%s; it is deactivated while still busy, and its plugin stays mapped until it resumes",
             base->error);
    pauses_give_up(&features->pauses, true);
    return false;
}

static davit_status go_forwards(struct change *change, bool has_budget) {
    struct registry *registry = &runtime_of_change(change)->registry;
    switch (change->phase) {
    case PHASE_READ_MANIFESTS: read_manifests(change, has_budget); return DAVIT_OK;
    case PHASE_READ_LEVELS: read_levels(change, has_budget); return DAVIT_OK;
    case PHASE_BEGIN: return begin_activating(change);
    case PHASE_ACTIVATE: return activate(change);
    default: break;
    }
    registry->definer = find_definer;
    registry->user = change;
    davit_status status = change->phase == PHASE_PLAN ? plan(change) : prepare(change);
    registry->definer = NULL;
    return status;
}

static void run_errand(struct change *change) {
    struct base *base = change->load_list.features->base;
    davit_status status = change->errand(change->world, change->file);
    fault_keep(&change->fault, base, status);
    if (status) base_log(base, DAVIT_LOG_ERROR, status, NULL, "%s", change->fault.text);
}

enum change_step change_step(struct change *change, uint64_t pause_timeout, bool has_budget) {
    if (change->errand) {
        run_errand(change);
        return STEP_DONE;
    }
    if (change->is_cancelled && change->phase < PHASE_DEACTIVATE)
        roll_back(change,
                  fail(change->load_list.features->base, DAVIT_CANCELLED, "it was cancelled"));
    if (change->phase == PHASE_DELAY) {
        set_state(change, DAVIT_EXPERIENCE_LOADING, 0);
        if (change->delay) {
            change->delay--;
            return STEP_DELAYED;
        }
        change->phase = PHASE_READ_MANIFESTS;
        if (change->kind == CHANGE_SWEEP) begin_sweeping(change);
    }
    if (change->phase >= PHASE_ACTIVATE && is_paused(change, pause_timeout)) {
        if (change->fault.status && !change->has_paused) take_back(change, false);
        change->has_paused = true;
        journal_pause(&runtime_of_change(change)->ledger);
        return STEP_PAUSED;
    }
    if (change->phase == PHASE_DEACTIVATE) {
        if (deactivate(change)) return STEP_TAKEN;
        finish(change);
        return STEP_DONE;
    }
    davit_status status = go_forwards(change, has_budget);
    if (status) roll_back(change, status);
    /* A reload saves state as it registers, and a frame after that would leave the copy behind. */
    if (change->phase >= PHASE_ACTIVATE || reloads(change) || change->kind == CHANGE_RELOAD)
        return STEP_TAKEN;
    return change->phase == PHASE_PLAN || change->phase == PHASE_BEGIN ? STEP_READY : STEP_LOADED;
}
