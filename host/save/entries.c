#include "save/entries.h"

#include "base/hash.h"
#include "base/names.h"
#include "experience/host.h"
#include "extension/init_state.h"
#include "extension/request.h"
#include "save/entry_record.h"
#include "save/scopes.h"
#include "world/event.h"
#include "world/setting.h"
#include "world/tick/tick.h"
#include "world/tick/timer.h"

static davit_status make_hold(const struct restoration *restoration, struct scope *scope,
                              const struct saved_entry *saved, uint64_t *made) {
    const struct world *world = restoration->world;
    davit_host *host = host_of_world(world);
    const davit_name feature = saved->name;
    const char *name = name_text(world->base, feature);
    if (!active_set_find(world, feature)) {
        if (!restoration->is_load ||
            (restoration->flags[entry_item(restoration, saved)] & ITEM_REFUSED) ||
            features_describe(&host->features, world, running_nearby(world), name,
                              &(davit_feature_info){0}) == DAVIT_UNKNOWN_NAME)
            return DAVIT_OK;
    }
    TRY(queue_activate(&host->queue, scope, name));
    *made = hold_find(scope, feature)->entry.id;
    return DAVIT_OK;
}

/* Its values are only those that the component starts from, so one that no longer suits is left
 * out. */
static davit_status ask_for(struct scope *scope, struct row row, const struct saved_entry *saved,
                            const struct type *type, const davit_value *lists, uint64_t *made) {
    struct base *base = scope->origin->world->base;
    VEC(const char *) when = {0};
    davit_status status = DAVIT_OK;
    DAVIT_VALUE_EACH(fact, davit_values_list(lists, "when")) {
        if (!status && fact->kind == DAVIT_KIND_NAME)
            status = VEC_PUSH(base, &when, name_text(base, fact->as.name));
    }
    if (!status) status = VEC_PUSH(base, &when, NULL);
    davit_request request = {0};
    davit_request_desc desc = {.priority = (int32_t)(uint32_t)saved->priority,
                               .actor = row_actor(row),
                               .type = name_text(base, type->definition.qualified),
                               .values = davit_values_list(lists, "values"),
                               .when = when.items};
    if (!status) status = request_component(scope, &desc, &request);
    desc.values = NULL;
    if (status && status != DAVIT_NO_MEMORY) status = request_component(scope, &desc, &request);
    VEC_FREE(base, &when);
    *made = request.id;
    return status == DAVIT_NO_MEMORY ? status : DAVIT_OK;
}

static davit_status make_request(const struct restoration *restoration, struct scope *scope,
                                 struct row row, const struct saved_entry *saved, uint64_t *made) {
    const struct definition *type = restoration_find(restoration, SYMBOL_TYPE, saved->name);
    davit_value *lists;
    if (!type) return DAVIT_OK;
    TRY(restoration_value(restoration, restoration->save.values.items[saved->value], &lists));
    davit_status status =
        ask_for(scope, row, saved, (const struct type *)type, lists->as.items, made);
    mem_free(restoration->base, lists);
    return status;
}

static davit_status make_label(struct scope *scope, struct row row, const struct saved_entry *saved,
                               uint64_t *made) {
    const struct entry_kind *kind = saved->sort == SAVED_FACT ? &fact_kind : &tag_kind;
    davit_entry label = {0};
    davit_status status = label_add(scope, kind, row, saved->name, &label);
    struct entry *entry = entry_find(scope->origin->world->ledger, *made = label.id);
    if (entry && saved->is_started) entry->flags |= ENTRY_STARTED;
    return status;
}

davit_status entries_make(struct restoration *restoration, const struct saved_entry *entry) {
    struct base *base = restoration->base;
    struct scope *scope = restored_scope(restoration, entry->scope);
    struct row row = restored_row(restoration, entry->actor);
    uint64_t *made = &restoration->made[entry_item(restoration, entry)];
    if (entry->sort == SAVED_HOLD) return make_hold(restoration, scope, entry, made);
    if (entry->sort == SAVED_REQUEST) return make_request(restoration, scope, row, entry, made);
    if (entry->sort != SAVED_PART) return make_label(scope, row, entry, made);
    /* The part, or its state, may be no more. */
    davit_status status =
        init_advance(row, name_text(base, entry->name),
                     name_text(base, restoration->save.values.items[entry->value]->as.name));
    return status == DAVIT_NO_MEMORY ? status : DAVIT_OK;
}

static bool is_matched_sort(enum saved_sort sort) {
    return sort == SAVED_FACT || sort == SAVED_TAG ||
           (sort >= SAVED_TICK && sort <= SAVED_FILTER && sort != SAVED_EVENT);
}

/* A timer that start code did not make has only its period to go by. */
static uint64_t key_for(const struct saved_entry *entry) {
    uint64_t key = hash_pair((uint64_t)entry->sort << 32 | entry->scope,
                             (uint64_t)entry->actor << 32 | entry->name.key);
    if (entry->sort == SAVED_TIMER)
        key = hash_pair(hash_pair(key, entry->timer.stamp),
                        entry->timer.stamp ? 0 : entry->timer.period);
    return key | 1;
}

struct matching {
    struct restoration *restoration;
    struct map by_key; /* from 1, the first saved entry that has yet to be matched */
    uint32_t *next_alike;
    VEC(struct entry *) others; /* that a save would have records of, and that this one has not */
};

static davit_status match_entry(struct matching *matching, struct entry *entry) {
    struct restoration *restoration = matching->restoration;
    struct entry_record record;
    if (!entry_record_of(entry, &record)) return DAVIT_OK;
    record.saved.scope = saved_scope_of(restoration, record.scope);
    record.saved.actor = saved_actor_of_handle(restoration, record.actor);
    uint64_t key = key_for(&record.saved);
    uint32_t number = map_get_number(&matching->by_key, key);
    if (!number || (record.actor.id && !record.saved.actor))
        return VEC_PUSH(restoration->base, &matching->others, entry);
    restoration->made[entry_item(restoration, &restoration->save.entries.items[number - 1])] =
        entry->id;
    return map_put_number(restoration->base, &matching->by_key, key,
                          matching->next_alike[number - 1]);
}

static davit_status match_all(struct matching *matching) {
    struct restoration *restoration = matching->restoration;
    const struct save *save = &restoration->save;
    const struct scope *home = restoration->world->origin.home;
    matching->next_alike =
        mem_resize(restoration->base, NULL, save->entries.count * sizeof(uint32_t));
    if (!matching->next_alike) return DAVIT_NO_MEMORY;
    for (uint32_t i = save->entries.count; i-- > 0;) {
        const struct saved_entry *entry = &save->entries.items[i];
        if (!is_matched_sort(entry->sort) || entry_is_settled(restoration, entry)) continue;
        matching->next_alike[i] = map_get_number(&matching->by_key, key_for(entry));
        TRY(map_put_number(restoration->base, &matching->by_key, key_for(entry), i + 1));
    }
    scopes_catch_up(restoration);
    for (struct entry *at = scope_next(home, &home->entry, NULL); at;
         at = scope_next(home, at, NULL))
        TRY(match_entry(matching, at));
    return DAVIT_OK;
}

static davit_status with_matching(struct restoration *restoration,
                                  davit_status (*use)(struct matching *matching)) {
    struct matching matching = {.restoration = restoration};
    davit_status status = match_all(&matching);
    if (!status) status = use(&matching);
    map_free(restoration->base, &matching.by_key);
    mem_free(restoration->base, matching.next_alike);
    VEC_FREE(restoration->base, &matching.others);
    return status;
}

static bool is_surplus(const struct restoration *restoration, const struct entry *entry) {
    struct entry_record record;
    entry_record_of(entry, &record);
    if ((record.actor.id && !saved_actor_of_handle(restoration, record.actor)) ||
        (!restoration->is_load && !(entry->flags & ENTRY_STARTED)))
        return false;
    switch (record.saved.sort) {
    case SAVED_FACT:
    case SAVED_TAG: return !is_new_in(restoration, entry->scope, ENTRY_LOST_LABEL);
    case SAVED_TIMER:
        if (record.saved.timer.stamp)
            return !is_new_in(restoration, entry->scope, ENTRY_LOST_TIMER);
        return !entry->scope->origin->holder->is_game && !is_new_in(restoration, entry->scope, 0);
    case SAVED_EVENT: return !is_new_in(restoration, entry->scope, 0);
    default: return false;
    }
}

/* Withdrawing a fact runs callbacks, which may end the others. */
static davit_status prune(struct matching *matching) {
    struct restoration *restoration = matching->restoration;
    struct entry_ids surplus = {0};
    TRY(VEC_RESERVE(restoration->base, &surplus, matching->others.count));
    VEC_EACH(entry, &matching->others) {
        if (is_surplus(restoration, *entry)) surplus.items[surplus.count++] = (*entry)->id;
    }
    VEC_EACH(id, &surplus) {
        struct entry *entry = entry_find(restoration->world->ledger, *id);
        if (entry) entry_release(restoration->world->ledger, entry);
    }
    VEC_FREE(restoration->base, &surplus);
    return DAVIT_OK;
}

davit_status entries_prune(struct restoration *restoration) {
    return with_matching(restoration, prune);
}

davit_status entries_restore_world(const struct restoration *restoration) {
    struct world *world = restoration->world;
    TRY(settings_inherit_presets(world));
    VEC_EACH(entry, &restoration->save.entries) {
        if (entry->sort != SAVED_SETTING) continue;
        davit_value number = {.kind = DAVIT_KIND_F64, .as.u64 = entry->f64_bits};
        TRY(setting_restore(world, entry->name,
                            entry->value ? restoration->save.values.items[entry->value] : &number));
    }
    world->frame = restoration->save.world->clock.frame;
    world->now = restoration->save.world->clock.now;
    world->random.at = restoration->save.world->clock.random;
    return DAVIT_OK;
}

static davit_status queue_event(const struct restoration *restoration,
                                const struct saved_entry *saved) {
    const struct scope *scope = restored_scope(restoration, saved->scope);
    struct row row = restored_row(restoration, saved->actor);
    davit_value *payload;
    if (!scope || (saved->actor && !row.page)) return DAVIT_OK;
    TRY(restoration_value(restoration, restoration->save.values.items[saved->value], &payload));
    davit_status status =
        event_queue(scope_handle(restoration->world->ledger, scope), row_actor(row), saved->name,
                    payload->count ? payload->as.items : NULL);
    mem_free(restoration->base, payload);
    if (!status) restoration->flags[entry_item(restoration, saved)] |= ITEM_SETTLED;
    return status;
}

static davit_status make_last(struct entry *entry) {
    if (entry->kind == &filter_kind) filter_renew((struct filter *)entry);
    if (entry->kind == &subscription_kind) return subscription_renew((struct subscription *)entry);
    return entry->kind == &request_kind ? handler_renew(((struct scope *)entry)->subject)
                                        : DAVIT_OK;
}

static uint64_t serial_of(const struct entry *entry) {
    struct entry_record record;
    entry_record_of(entry, &record);
    return record.serial;
}

static bool is_older(const void *a, const void *b, const void *context) {
    (void)context;
    return serial_of(a) < serial_of(b);
}

/* Each is made the last in its turn, and then each that is new. */
static davit_status restore_order(struct matching *matching) {
    struct restoration *restoration = matching->restoration;
    VEC_EACH(saved, &restoration->save.entries) {
        uint32_t item = entry_item(restoration, saved);
        struct entry *entry = entry_find(restoration->world->ledger, restoration->made[item]);
        if (item_is_settled(restoration, item)) continue;
        if (saved->sort == SAVED_EVENT) TRY(queue_event(restoration, saved));
        if (!entry) continue;
        if (saved->sort == SAVED_TICK) ((struct tick_entry *)entry)->tick->elapsed = saved->elapsed;
        if (saved->sort == SAVED_TIMER) timer_reset((struct timer *)entry, saved->timer.left);
        if (saved_sort_is_place(saved->sort) && restoration->is_load) TRY(make_last(entry));
    }
    if (!restoration->is_load) return DAVIT_OK;
    sort_pointers((void *)matching->others.items, matching->others.count, is_older, NULL);
    VEC_EACH(entry, &matching->others) TRY(make_last(*entry));
    return DAVIT_OK;
}

davit_status entries_restore_order(struct restoration *restoration) {
    return with_matching(restoration, restore_order);
}
