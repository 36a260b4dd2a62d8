#include "experience/queue.h"

#include "base/hash.h"
#include "base/names.h"
#include "base/values.h"
#include "experience/quarantine.h"
#include "scope/journal.h"

enum { CHAIN_LIMIT = 10000 };
static const char *const categories[] = {"switch", "activate", "reload", "deactivate",
                                         "save or load"};

davit_status queue_init(struct queue *queue, struct features *features,
                        const davit_host_desc *desc) {
    *queue =
        (struct queue){.features = features, .load_delay = desc->load_delay, .random = desc->seed};
    TRY(seconds_to_time(features->base, "pause_timeout",
                        desc->pause_timeout != 0 ? desc->pause_timeout : 10,
                        &queue->pause_timeout));
    return seconds_to_time(features->base, "load_budget", desc->load_budget, &queue->load_budget);
}

static const char *name_of(const struct queue *queue, const struct change *change) {
    return change->experience    ? change->experience
           : change->feature.key ? name_text(queue->features->base, change->feature)
                                 : categories[change->kind];
}

static void change_free(struct change *change) {
    struct base *base = change->load_list.features->base;
    if (change->kind == CHANGE_SWEEP) return;
    mem_free(base, change->experience);
    mem_free(base, change->file);
    mem_free(base, change);
}

static void stop_waiting(struct change *change) {
    list_remove(&change->in_queue);
    list_remove(&change->in_switches);
}

static void withdraw(struct change *change) {
    stop_waiting(change);
    change_free(change);
}

static void withdraw_noted(struct ledger *ledger, const struct note *note) {
    struct queue *queue = note->subject;
    (void)ledger;
    LIST_EACH_BACK(struct change, change, &queue->waiting, in_queue) {
        if (change->serial > note->id) continue;
        if (change->serial == note->id) withdraw(change);
        return;
    }
}

/* What a change asks for while it activates is taken back if it fails. */
static davit_status add(struct queue *queue, enum change_kind kind, struct world *world,
                        davit_name feature, struct change **change) {
    struct runtime *runtime = queue->features->runtime;
    struct base *base = runtime->base;
    if (world && world->ending) return fail(base, DAVIT_WRONG_STAGE, "the world is ending");
    if (queue->is_running && ++queue->chained > CHAIN_LIMIT)
        return fail(base, DAVIT_RECURSION,
                    "changes keep asking for more changes; the latest is %s '%s'",
                    categories[queue->current->kind], name_of(queue, queue->current));
    uint64_t serial = ++runtime->serial;
    TRY(journal_note(&runtime->ledger,
                     (struct note){.rollback = withdraw_noted, .subject = queue, .id = serial}));
    *change = mem_alloc(base, sizeof **change);
    if (!*change) return DAVIT_NO_MEMORY;
    (*change)->kind = kind;
    (*change)->world = world;
    (*change)->feature = feature;
    (*change)->serial = serial;
    (*change)->load_list.features = queue->features;
    list_append(&queue->waiting, &(*change)->in_queue);
    return DAVIT_OK;
}

davit_status queue_switch(struct queue *queue, struct world *world, const char *experience) {
    struct change *change;
    TRY(add(queue, CHANGE_SWITCH, world, (davit_name){0}, &change));
    list_append(&world->running->switches, &change->in_switches);
    change->delay = (uint32_t)(random_next(&queue->random) % (queue->load_delay + UINT64_C(1)));
    change->experience = experience ? mem_copy_text(world->base, experience) : NULL;
    if (!experience || change->experience) return DAVIT_OK;
    withdraw(change);
    return DAVIT_NO_MEMORY;
}

/* A holder that asks again needs a change only if optional features may have come or gone, or if
 * it first asked inside a change that has paused, and may yet take that back. */
static davit_status activate_again(struct queue *queue, struct hold *hold) {
    struct world *world = hold->entry.scope->origin->world;
    const struct ledger *ledger = world->ledger;
    const struct module_instance *instance = active_set_find(world, hold->keeper.feature);
    bool is_in_doubt = ledger->journal.count && !ledger->recording &&
                       hold->entry.epoch == ledger->epoch && !(hold->entry.flags & ENTRY_RESTATED);
    const struct module *module = features_find(queue->features, hold->keeper.feature);
    if (is_in_doubt || (!instance && module && quarantine_cause(module)) ||
        (instance && instance->has_options && !world->ending)) {
        struct change *change;
        TRY(add(queue, CHANGE_ACTIVATE, world, hold->keeper.feature, &change));
        change->hold = hold->entry.id;
        change->is_repeat = true;
    }
    entry_keep(ledger, &hold->entry, NULL);
    return DAVIT_OK;
}

davit_status queue_activate(struct queue *queue, struct scope *scope, const char *feature) {
    davit_name name;
    TRY(name_intern(queue->features->base, feature, &name));
    struct hold *hold = hold_find(scope, name);
    if (hold) return activate_again(queue, hold);
    struct change *change;
    TRY(add(queue, CHANGE_ACTIVATE, scope->origin->world, name, &change));
    davit_status status = hold_add(scope, name, &hold);
    if (status)
        withdraw(change);
    else
        change->hold = hold->entry.id;
    return status;
}

davit_status queue_reload(struct queue *queue, const char *feature) {
    davit_name name;
    struct change *change;
    TRY(name_intern(queue->features->base, feature, &name));
    return add(queue, CHANGE_RELOAD, NULL, name, &change);
}

davit_status queue_errand(struct queue *queue, struct world *world,
                          davit_status (*errand)(struct world *world, const char *file),
                          const char *file) {
    struct change *change;
    TRY(add(queue, CHANGE_ERRAND, world, (davit_name){0}, &change));
    change->errand = errand;
    change->file = mem_copy_text(world->base, file);
    if (change->file) return DAVIT_OK;
    withdraw(change);
    return DAVIT_NO_MEMORY;
}

void queue_hand_over(struct queue *queue, const struct world *old) {
    LIST_EACH(struct change, change, &queue->waiting, in_queue) {
        if (change->world != old || change->kind == CHANGE_ACTIVATE) continue;
        change->world = old->replacement;
        if (change->kind != CHANGE_SWITCH) continue;
        list_remove(&change->in_switches);
        list_append(&change->world->running->switches, &change->in_switches);
    }
}

void queue_withdraw_since(struct queue *queue, uint64_t serial) {
    for (struct change *change;
         (change = LIST_LAST(struct change, &queue->waiting, in_queue)) != NULL &&
         change->serial > serial;)
        withdraw(change);
}

static bool is_meant(const struct change *change, const struct world *world, bool all) {
    return change->kind != CHANGE_SWEEP &&
           (!world || (change->world == world && (all || change->kind == CHANGE_SWITCH)));
}

static bool cancel_current(struct queue *queue, const struct world *world, bool all) {
    struct change *current = queue->current;
    bool found = current && current->phase < PHASE_DEACTIVATE && is_meant(current, world, all);
    if (found) current->is_cancelled = true;
    return found;
}

void queue_cancel(struct queue *queue, const struct world *world) {
    cancel_current(queue, world, true);
    for (struct change *change = LIST_FIRST(struct change, &queue->waiting, in_queue), *next;
         change; change = next) {
        next = list_step(&queue->waiting, &change->in_queue, offsetof(struct change, in_queue));
        if (is_meant(change, world, true)) withdraw(change);
    }
}

/* Those of the world in `subject`, up to the serial in `id`. */
static void withdraw_switches(struct ledger *ledger, const struct note *note) {
    const struct world *world = note->subject;
    (void)ledger;
    for (struct change *change;
         (change = LIST_FIRST(struct change, &world->running->switches, in_switches)) != NULL &&
         change->serial <= note->id;)
        withdraw(change);
}

davit_status queue_cancel_switches(struct queue *queue, struct world *world) {
    struct note note = {
        .commit = withdraw_switches, .subject = world, .id = world->runtime->serial};
    bool any_waits = !list_is_empty(&world->running->switches);
    TRY(journal_note(world->ledger, note));
    if (!world->ledger->recording) withdraw_switches(world->ledger, &note);
    return cancel_current(queue, world, false) || any_waits
               ? DAVIT_OK
               : fail(world->base, DAVIT_ABSENT, "there is no switch to cancel");
}

/* The callbacks of a change see the state of that change, whatever waits behind it. */
davit_experience_info queue_describe(const struct queue *queue, const struct world *world) {
    davit_experience_info info = running_describe(world);
    if (queue->is_running || (queue->current && is_meant(queue->current, world, false)) ||
        list_is_empty(&world->running->switches))
        return info;
    info.state = DAVIT_EXPERIENCE_LOADING;
    info.progress = 0;
    return info;
}

static struct world *world_to_sweep(const struct queue *queue) {
    const struct active_set *set =
        LIST_FIRST(struct active_set, &queue->features->to_sweep, in_to_sweep);
    return set ? set->world : NULL;
}

bool queue_is_busy(const struct queue *queue) {
    return queue->current || !list_is_empty(&queue->waiting) || world_to_sweep(queue);
}

static struct change *take_next(struct queue *queue) {
    struct world *world = world_to_sweep(queue);
    if (world) {
        queue->sweep = (struct change){
            .kind = CHANGE_SWEEP, .world = world, .load_list.features = queue->features};
        return &queue->sweep;
    }
    struct change *change = LIST_FIRST(struct change, &queue->waiting, in_queue);
    if (!change) return NULL;
    stop_waiting(change);
    queue->read_date = clock_date();
    return change;
}

/* A change that has taken a while to get ready will take a while over its next step too, which
 * would come on top of all the rest. So that one waits for an update of its own. */
static bool goes_on(const struct queue *queue, enum change_step step, uint64_t began,
                    uint64_t deadline) {
    if (step != STEP_LOADED && step != STEP_READY) return step == STEP_TAKEN;
    if (!deadline) return true;
    uint64_t now = clock_now(queue->features->base);
    return now < deadline && (step == STEP_LOADED || now - began <= queue->load_budget / 4);
}

static enum change_step run_current(struct queue *queue, uint64_t deadline) {
    struct base *base = queue->features->base;
    struct change *change = queue->current;
    const char *name = name_of(queue, change);
    uint64_t began = deadline ? clock_now(base) : 0;
    enum change_step step;
    base_trace(base, true, categories[change->kind], name, NULL);
    queue->is_running = true;
    do {
        step = change_step(change, queue->pause_timeout, deadline);
    } while (goes_on(queue, step, began, deadline));
    queue->is_running = false;
    queue->ended += step == STEP_DONE;
    base_trace(base, false, categories[change->kind], name, NULL);
    return step;
}

static void make_now(struct queue *queue, struct change *change) {
    struct change *outer = queue->current;
    bool was_running = queue->is_running;
    queue->current = change;
    for (enum change_step step; (step = run_current(queue, 0)) != STEP_DONE;) {
        if (step != STEP_PAUSED) continue;
        system_sleep(PAUSE_NAP);
        (void)world_frame_begin(change->world, pause_dt);
        world_frame_end(change->world);
    }
    queue->current = outer;
    queue->is_running = was_running;
}

static struct change *first_of(const struct queue *queue, const struct world *world,
                               enum change_kind kind) {
    LIST_EACH(struct change, change, &queue->waiting, in_queue) {
        if (change->world == world && change->kind == kind) return change;
    }
    return NULL;
}

bool queue_has(const struct queue *queue, const struct world *world, enum change_kind kind) {
    return first_of(queue, world, kind);
}

davit_status queue_make_first(struct queue *queue, struct world *world, enum change_kind kind,
                              uint64_t *untried) {
    struct change sweep = {.kind = kind, .world = world, .load_list.features = queue->features};
    struct change *change = first_of(queue, world, kind);
    if (!change) change = &sweep;
    stop_waiting(change);
    change->is_of_load = true;
    make_now(queue, change);
    if (untried) *untried = change->is_recorded ? 0 : change->hold;
    const davit_status status = fault_raise(&change->fault, queue->features->base);
    change_free(change);
    return status;
}

enum change_step queue_run(struct queue *queue, bool keeps_budget) {
    /* Callbacks that ask for a change whenever one ends must not keep the frame from running. */
    enum { CHANGES_AT_ONCE = 64 };
    struct base *base = queue->features->base;
    uint64_t deadline =
        keeps_budget && queue->load_budget ? clock_now(base) + queue->load_budget : 0;
    pauses_poll(&queue->features->pauses);
    queue->chained = 0;
    for (unsigned made = 0; !keeps_budget || made < CHANGES_AT_ONCE; made++) {
        if (!queue->current) queue->current = take_next(queue);
        if (!queue->current) return STEP_DONE;
        enum change_step step = run_current(queue, deadline);
        if (step != STEP_DONE) return step;
        if (!queue->first_failure.status && queue->current->fault.status)
            queue->first_failure = queue->current->fault;
        change_free(queue->current);
        queue->current = NULL;
    }
    return STEP_LOADED;
}
