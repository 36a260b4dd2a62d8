#include "save/restore.h"

#include "base/names.h"
#include "experience/host.h"
#include "replication/joining.h"
#include "save/actors.h"
#include "save/entries.h"
#include "save/report.h"
#include "save/scopes.h"
#include "save/tables.h"
#include "save/values.h"
#include "save/worklist.h"
#include "schema/migration.h"
#include "world/actor/actor.h"

static void restore_seed(const struct restoration *restoration) {
    const struct saved_entry *saved = restoration->save.seed;
    restoration->world->seed = saved ? saved->seed.seed : 0;
    restoration->world->game_stream.draws.at = saved ? saved->seed.draws : 0;
}

davit_status restore_begin(struct restoration *restoration) {
    restoration->restorer.take_row = actors_take_row;
    restoration->restorer.fill = values_fill;
    restoration->restorer.restore_state = values_restore_state;
    restoration->restorer.restore_script = values_restore_script;
    restoration->restorer.hand_back = scopes_hand_back;
    restoration->fault.status = DAVIT_OK;
    restoration->refusals = restoration->base->heap.refusals;
    restoration->is_in_place = false;
    restoration->has_changed = !restoration->is_load;
    values_begin(restoration);
    TRY(actors_begin(restoration));
    TRY(scopes_begin(restoration));
    restoration->world->restorer = &restoration->restorer;
    if (!restoration->is_load) return DAVIT_OK;
    restore_seed(restoration);
    return entries_restore_world(restoration);
}

davit_status restore_check(struct restoration *restoration) {
    struct base *base = restoration->base;
    TRY(fault_raise(&restoration->fault, base));
    return base->heap.refusals == restoration->refusals
               ? DAVIT_OK
               : fail(base, DAVIT_NO_MEMORY, "out of memory");
}

/* Actors that have been made, and have yet to start. */
struct batch {
    VEC(struct run) actors;
    VEC(const struct saved_entry *) facts; /* of actors that have started, and may name these */
};

/* What waits for a fact reads the actor's fields at once. Those that name later actors are none so
 * far, and start code may have written others. */
static davit_status make_late_fact(struct restoration *restoration,
                                   const struct saved_entry *fact) {
    struct row row = restored_row(restoration, fact->actor);
    if (row.page) values_fill(&restoration->restorer, row, NULL);
    return restored_row(restoration, fact->actor).page && restored_scope(restoration, fact->scope)
               ? entries_make(restoration, fact)
               : DAVIT_OK;
}

static davit_status make_entry(struct restoration *restoration, struct batch *batch,
                               const struct saved_entry *entry) {
    struct row row = restored_row(restoration, entry->actor);
    if (entry->sort != SAVED_FACT || !row.page || row_state(row)->stage == STAGE_CONSTRUCT)
        return entries_make(restoration, entry);
    if (!batch->actors.count) return make_late_fact(restoration, entry);
    return VEC_PUSH(restoration->base, &batch->facts, entry);
}

static davit_status start_batch(struct restoration *restoration, struct batch *batch) {
    TRY(actors_prepare(restoration, batch->actors.items, batch->actors.count));
    VEC_EACH(fact, &batch->facts) TRY(make_late_fact(restoration, *fact));
    actors_start(restoration, batch->actors.items, batch->actors.count);
    batch->actors.count = batch->facts.count = 0;
    return DAVIT_OK;
}

static davit_status make_item(struct restoration *restoration, struct batch *batch, uint32_t item) {
    const struct save *save = &restoration->save;
    if (item <= save->actor_count) {
        struct run actors = {item, actors_alike(restoration, item), 0};
        TRY(actors_make(restoration, actors));
        return VEC_PUSH(restoration->base, &batch->actors, actors);
    }
    uint32_t scope = item - scope_item(restoration, 0);
    if (scope < save->scopes.count) return scopes_make(restoration, scope);
    return make_entry(restoration, batch, &save->entries.items[scope - save->scopes.count]);
}

static davit_status list_work(struct restoration *restoration) {
    scopes_catch_up(restoration);
    actors_find_classes(restoration);
    return worklist_fill(restoration);
}

/* A held feature is parked if what it requires has gone or no longer suits. One that was parked
 * already stays so whatever keeps it out, since the save was good without it. */
static bool may_park(const struct saved_entry *hold, davit_status status) {
    return hold->is_parked ? status != DAVIT_NO_MEMORY
                           : status == DAVIT_UNKNOWN_NAME || status == DAVIT_WRONG_VERSION ||
                                 status == DAVIT_BUSY;
}

static bool park_hold(struct restoration *restoration, uint64_t hold, davit_status status) {
    VEC_EACH(entry, &restoration->save.entries) {
        uint64_t *made = &restoration->made[entry_item(restoration, entry)];
        if (entry->sort != SAVED_HOLD || *made != hold) continue;
        if (!may_park(entry, status)) return false;
        *made = 0;
        restoration->flags[entry_item(restoration, entry)] |= ITEM_REFUSED;
        base_log(restoration->base, DAVIT_LOG_WARNING, status,
                 name_text(restoration->base, entry->name), "%s; it is parked",
                 restoration->base->error);
        return true;
    }
    return false;
}

/* Features that are held by hand, or that others ask for as they start. */
static davit_status activate_held(struct restoration *restoration, bool *has_any) {
    struct queue *queue = &host_of_world(restoration->world)->queue;
    *has_any = false;
    while (restoration->is_load && queue_has(queue, restoration->world, CHANGE_ACTIVATE)) {
        uint64_t untried;
        davit_status status =
            queue_make_first(queue, restoration->world, CHANGE_ACTIVATE, &untried);
        if (status && !(untried && park_hold(restoration, untried, status))) return status;
        *has_any = true;
    }
    return *has_any ? list_work(restoration) : DAVIT_OK;
}

static davit_status work(struct restoration *restoration, struct batch *batch) {
    TRY(list_work(restoration));
    for (bool has_activated = false; !restoration->fault.status;) {
        if (restoration->opened.ids.count) scopes_catch_up(restoration);
        uint32_t item = worklist_take(restoration, TURN_FIRST);
        if (!item && !batch->actors.count) TRY(activate_held(restoration, &has_activated));
        if (!item && !has_activated) item = worklist_take(restoration, TURN_PLAY);
        if (item) {
            TRY(make_item(restoration, batch, item));
        } else if (batch->actors.count) {
            TRY(start_batch(restoration, batch));
        } else if (!has_activated && !actors_finish(restoration) &&
                   !worklist_promote(restoration)) {
            bool has_rings;
            TRY(worklist_break_rings(restoration, &has_rings));
            if (!has_rings) break;
        }
        has_activated = false;
    }
    return fault_raise(&restoration->fault, restoration->base);
}

/* Makes all that the host can make now. */
static davit_status bring_back(struct restoration *restoration) {
    struct batch batch = {0};
    davit_status status = work(restoration, &batch);
    VEC_FREE(restoration->base, &batch.actors);
    VEC_FREE(restoration->base, &batch.facts);
    worklist_free(restoration);
    return status;
}

static bool lacks_a_feature(const struct restoration *restoration) {
    VEC_EACH(entry, &restoration->save.entries) {
        if (entry->sort == SAVED_FEATURE && !restored_scope(restoration, entry->scope)) return true;
    }
    return false;
}

static uint64_t arrivals(const struct restoration *restoration) {
    return (uint64_t)restoration->made_count + restoration->scope_numbers.count;
}

/* Start code can end saved things, and what ends as surplus can take some along. Those get a second
 * chance. And ending a delay runs start code, which others may be waiting for, as the scope of a
 * component may be for its request. */
static davit_status put_in_place(struct restoration *restoration) {
    enum { ROUND_LIMIT = 8 };
    for (unsigned round = 0; round < ROUND_LIMIT; round++) {
        uint64_t at_first = arrivals(restoration);
        restoration->has_missed = false;
        TRY(bring_back(restoration));
        uint64_t before = arrivals(restoration);
        bool may_find_more = restoration->has_missed && (!round || before != at_first);
        restoration->has_changed = restoration->has_changed || lacks_a_feature(restoration);
        TRY(actors_arrange(restoration));
        TRY(actors_end_extras(restoration));
        TRY(entries_prune(restoration));
        if (!may_find_more && arrivals(restoration) == before &&
            (round || !worklist_has_lost(restoration)))
            break;
    }
    if (restoration->is_load) {
        TRY(tables_restore_order(restoration));
        TRY(entries_restore_world(restoration));
    }
    values_rewrite(restoration);
    restoration->is_in_place = true;
    return fault_raise(&restoration->fault, restoration->base);
}

static davit_status run_hook(struct restoration *restoration,
                             const struct module_instance *instance, bool *has_run) {
    struct ledger *ledger = restoration->world->ledger;
    const struct module *module = instance->module;
    const struct saved_entry *saved = restoration_entry(
        restoration, SAVED_FEATURE, saved_scope_of(restoration, instance->origin.home));
    const davit_script *script = module_script_hooks(module);
    if (!(module->plugin.on_restore || script->on_restore) || !saved ||
        entry_is_settled(restoration, saved))
        return DAVIT_OK;
    *has_run = true;
    dispatch_enter(ledger, "restoring of", module->contributor.name);
    hook_begin(restoration->base);
    davit_scope home = scope_handle(ledger, instance->origin.home);
    const char *version = saved_text(&restoration->save, saved->value);
    davit_status status =
        module->plugin.on_restore ? module->plugin.on_restore(home, version) : DAVIT_OK;
    if (!status && script->on_restore) status = script->on_restore(home, version, script->user);
    restoration_check(
        restoration, module_blame(module, NULL, hook_end(restoration->base, status, "on_restore")));
    dispatch_leave(ledger);
    return fault_raise(&restoration->fault, restoration->base);
}

/* Last of all, so that what start code and hooks have drawn again does not count. */
static void restore_draws(const struct restoration *restoration) {
    VEC_EACH(entry, &restoration->save.entries) {
        const struct scope *home =
            entry->sort == SAVED_FEATURE ? restored_scope(restoration, entry->scope) : NULL;
        if (home && home->origin->stream && !entry_is_settled(restoration, entry))
            home->origin->stream->draws.at = entry->feature.draws;
    }
    if (!restoration->is_load) return;
    restore_seed(restoration);
    restoration->world->random.at = restoration->save.world->clock.random;
}

davit_status restore_finish(struct restoration *restoration) {
    struct world *world = restoration->world;
    bool has_run = false;
    TRY(put_in_place(restoration));
    INSTANCES_EACH(instance, world) {
        TRY(run_hook(restoration, instance, &has_run));
    }
    /* What the hooks acquired may have opened more of the saved scopes. */
    if (has_run) TRY(bring_back(restoration));
    TRY(entries_restore_order(restoration));
    restore_draws(restoration);
    scopes_restore_losses(restoration);
    return fault_raise(&restoration->fault, restoration->base);
}

/* The order of callbacks, and a timer that play started, mean nothing later. */
static bool is_over(const struct restoration *restoration, const struct saved_entry *entry) {
    bool is_there = restoration->made[scope_item(restoration, entry->scope)] &&
                    (!entry->actor || restoration->made[entry->actor]);
    if (entry->sort == SAVED_HOLD || entry->sort == SAVED_REQUEST)
        return restoration->made[entry_item(restoration, entry)];
    if (entry->sort == SAVED_NOTE) return is_there && restoration->is_load;
    return is_there || saved_sort_is_place(entry->sort) ||
           (entry->sort == SAVED_TIMER && !entry->timer.stamp);
}

/* What the host makes itself, and had not got to when it failed. */
static bool is_owed(const struct restoration *restoration, const struct saved_entry *entry) {
    bool is_hosts = entry->sort == SAVED_FACT || entry->sort == SAVED_TAG ||
                    entry->sort == SAVED_PART || entry->sort == SAVED_EVENT;
    return restoration->fault.status && is_hosts &&
           !restoration->made[entry_item(restoration, entry)];
}

static void settle(struct restoration *restoration) {
    const struct save *save = &restoration->save;
    VEC_EACH(entry, &save->entries) {
        if (is_over(restoration, entry) && !is_owed(restoration, entry))
            restoration->flags[entry_item(restoration, entry)] |= ITEM_SETTLED;
    }
    uint8_t *flags = restoration->flags;
    const uint64_t *made = restoration->made;
    for (uint32_t item = 1, end = scope_item(restoration, save->scopes.count); item < end; item++)
        flags[item] = (uint8_t)((flags[item] & ~(ITEM_HOST_MADE | ITEM_BEFORE_OWNER)) |
                                (made[item] ? ITEM_SETTLED : 0));
}

void restore_end(struct restoration *restoration, bool stands) {
    const struct save *save = &restoration->save;
    actors_unplace(restoration);
    if (stands) settle(restoration);
    for (uint32_t item = 1; item < restoration->item_count && !stands; item++) {
        if (!item_is_settled(restoration, item)) restoration->made[item] = 0;
    }
    for (uint32_t i = 0; i < save->columns.count; i++) {
        struct column_plan *plan = &restoration->columns[i];
        for (size_t word = 0; word < record_words(&save->columns.items[i]); word++) {
            if (stands) plan->settled[word] |= plan->filled[word];
            plan->filled[word] = 0;
        }
    }
    restoration->world->restorer = NULL;
    scopes_end(restoration);
    actors_end(restoration);
    values_end(restoration);
    joining_close_vacant(restoration->world);
}

bool restore_has_leftovers(const struct restoration *restoration) {
    const struct save *save = &restoration->save;
    if (actors_parked(restoration, 1, save->actor_count)) return true;
    for (uint32_t item = scope_item(restoration, 0); item < restoration->item_count; item++) {
        uint32_t scope = item - scope_item(restoration, 0);
        if (!item_is_settled(restoration, item) &&
            (scope >= save->scopes.count || scope_is_worth_parking(&save->scopes.items[scope])))
            return true;
    }
    for (uint32_t i = 0; i < save->columns.count; i++) {
        if (records_parked(restoration, i)) return true;
    }
    return false;
}

static bool has_parked_action(const struct restoration *restoration) {
    for (uint32_t scope = 1; scope < restoration->save.scopes.count; scope++) {
        enum scope_sort sort = restoration->save.scopes.items[scope].step.sort;
        if ((sort == SCOPE_LISTED || sort == SCOPE_JOINT) && !scope_is_settled(restoration, scope))
            return true;
    }
    return false;
}

/* The game's, for a type whose feature was not active even when it was saved. */
static bool has_parked_request(const struct restoration *restoration, davit_name feature) {
    VEC_EACH(entry, &restoration->save.entries) {
        if (entry->sort == SAVED_REQUEST && !entry_is_settled(restoration, entry) &&
            name_feature(restoration->base, entry->name).key == feature.key)
            return true;
    }
    return false;
}

static bool is_about_to_enter(const struct restoration *restoration, enum symbol_kind kind,
                              davit_name saved) {
    const struct world *world = restoration->world;
    const struct definition *now = migrate_name(&world->runtime->registry, ANY_WORLD, kind, saved);
    return now && !contributor_origin(now->contributor, world->index);
}

/* A feature may define a parked class or type again, or take one over by a rename. */
static bool has_parked_definition(const struct restoration *restoration) {
    const struct save *save = &restoration->save;
    VEC_EACH(table, &save->tables) {
        if (table->sort == TABLE_CLASS &&
            is_about_to_enter(restoration, SYMBOL_CLASS, table->name) &&
            actors_parked(restoration, table->first, table->count))
            return true;
    }
    for (uint32_t i = 0; i < save->columns.count; i++) {
        if (is_about_to_enter(restoration, SYMBOL_TYPE, save->columns.items[i].type) &&
            records_parked(restoration, i))
            return true;
    }
    return false;
}

static bool is_awaited(const struct restoration *restoration, davit_name feature) {
    if (!feature.key) return has_parked_action(restoration) || has_parked_definition(restoration);
    uint32_t scope = map_get_number(&restoration->features, feature.key);
    return scope ? !scope_is_settled(restoration, scope) : has_parked_request(restoration, feature);
}

static davit_status change_brings(struct restorer *restorer, davit_name feature) {
    struct restoration *restoration = restoration_of(restorer);
    if (restoration->world->restorer || !is_awaited(restoration, feature)) return DAVIT_OK;
    davit_status status = restore_begin(restoration);
    if (status) restore_end(restoration, false);
    return status;
}

static davit_status change_check(struct restorer *restorer) {
    struct restoration *restoration = restoration_of(restorer);
    scopes_catch_up(restoration);
    return restore_check(restoration);
}

static void free_parked(struct restorer *restorer) {
    restoration_of(restorer)->world->parked = NULL;
    restoration_free(restoration_of(restorer));
}

/* After a failure, an actor that has not started ends, and whatever has ended stays parked. */
static void park_the_rest(struct restoration *restoration) {
    for (uint32_t actor = 1; actor <= restoration->save.actor_count; actor++) {
        struct row row = restored_row(restoration, actor);
        if (row.page && !item_is_settled(restoration, actor) && row.page->table->class->receiver &&
            row_state(row)->stage == STAGE_CONSTRUCT)
            actor_end(row, DAVIT_END_REMOVED_FROM_WORLD);
    }
    if (worklist_forget_lost(restoration) || !restoration->is_in_place) values_rewrite(restoration);
}

/* The change has committed, so a failure can only be logged. What was not brought back stays. */
static void change_ended(struct restorer *restorer, bool failed) {
    struct restoration *restoration = restoration_of(restorer);
    struct base *base = restoration->base;
    davit_status status = failed ? DAVIT_OK : restore_finish(restoration);
    if (!failed && !status) status = restore_check(restoration);
    if (status) {
        base_log(base, DAVIT_LOG_ERROR, status, NULL, "cannot take up all the parked data: %s",
                 base->error);
        park_the_rest(restoration);
    }
    restoration->fault.status = status;
    restore_end(restoration, !failed);
    if (!failed) report_log_migrations(restoration);
    restoration->has_returned = true;
    if (!restore_has_leftovers(restoration)) free_parked(restorer);
}

void restore_park(struct restoration *restoration) {
    restoration->is_load = false;
    restoration->restorer.change_brings = change_brings;
    restoration->restorer.change_check = change_check;
    restoration->restorer.change_ended = change_ended;
    restoration->restorer.free = free_parked;
    restoration->world->parked = &restoration->restorer;
}

bool restore_has_parked(const struct world *world, davit_name feature) {
    const struct restoration *restoration = world->parked ? restoration_of(world->parked) : NULL;
    const uint32_t scope = restoration ? map_get_number(&restoration->features, feature.key) : 0;
    return scope && !scope_is_settled(restoration, scope);
}

void restore_take_notes(struct world *world, void (*visit)(void *user, const davit_value *note),
                        void *user) {
    struct restoration *restoration = world->parked ? restoration_of(world->parked) : NULL;
    if (!restoration || !restoration->has_returned || world->restorer) return;
    restoration->has_returned = false;
    VEC_EACH(entry, &restoration->save.entries) {
        uint32_t item = entry_item(restoration, entry);
        if (entry->sort != SAVED_NOTE || !entry->actor || item_is_settled(restoration, item) ||
            !item_is_settled(restoration, entry->actor))
            continue;
        restoration->flags[item] |= ITEM_SETTLED;
        davit_value note = davit_value_actor(restoration->save.values.items[entry->value]->key,
                                             (davit_actor){restoration->made[entry->actor]});
        visit(user, &note);
    }
    if (!restore_has_leftovers(restoration)) free_parked(world->parked);
}
