#include "world/event.h"

#include "base/names.h"
#include "base/values.h"
#include "scope/billing.h"
#include "scope/journal.h"
#include "world/actor/scopes.h"

const char event_frame[] = "event";

static davit_name subscription_label(const struct entry *entry) {
    return ((const struct subscription *)entry)->name;
}

static davit_status copy_subscription(const struct entry *entry, struct scope *to,
                                      davit_entry *copy) {
    const struct subscription *old = (const struct subscription *)entry;
    return old->actor.id
               ? DAVIT_OK
               : event_subscribe(to, (struct row){0}, old->name, old->hear, old->user, copy);
}

const struct entry_kind subscription_kind = {
    .name = "subscription", .label = subscription_label, .copy = copy_subscription};

static uint64_t subscription_key(const struct entry *entry, uint32_t n) {
    return n ? 0 : subscription_label(entry).key;
}

void event_tell_subscribers(struct ledger *ledger, const struct link *list,
                            const davit_event *event) {
    SEARCH_WALK(ledger, struct subscription, subscription, list, event->name.key, true) {
        if (subscription->name.key != event->name.key) continue;
        struct bill bill = bill_open(ledger->base, subscription->entry.scope->origin, "subscriber",
                                     subscription->name);
        WITNESS_RUN(ledger->base, subscription->hear);
        subscription_call(ledger, subscription, event);
        bill_close(ledger->base, bill);
    }
}

davit_status event_emit_filtered(struct world *world, struct row row, davit_name name,
                                 const davit_value *payload) {
    davit_event event = event_make(world, row, name, payload);
    struct arena edits = {0};
    bool is_consumed = false;
    dispatch_enter(world->ledger, event_frame, name);
    davit_status status = event_may_be_filtered(world, name)
                              ? filters_run(world, row, &event, &edits, &is_consumed)
                              : DAVIT_OK;
    if (status) {
        error_prefix(world->base, "cannot filter the event '%s'", event.text);
    } else if (!is_consumed) {
        event_tell_handlers(world, row, &event);
        event_tell_subscribers(world->ledger, subscriptions_of(world, row), &event);
    }
    arena_free(world->base, &edits);
    dispatch_leave(world->ledger);
    return status;
}

davit_status event_subscribe(struct scope *scope, struct row row, davit_name name,
                             davit_event_callback hear, void *user, davit_entry *handle) {
    struct world *world = scope->origin->world;
    struct subscription *subscription;
    if (row.page) {
        TRY(ACTOR_ENTRY_ADD(scope, &subscription_kind, row, ON_ACTOR_LISTENERS, &subscription));
    } else {
        TRY(ENTRY_ADD(world->ledger, scope, &subscription_kind, &subscription));
        list_append(&world->listeners, &subscription->entry.in_subject);
    }
    subscription->name = name;
    subscription->hear = hear;
    subscription->user = user;
    subscription->scope_id = scope->entry.id;
    subscription->actor = row_actor(row);
    subscription->serial = ++world->runtime->serial;
    TRY(entry_index(world->ledger, subscriptions_of(world, row), subscription_key));
    entry_give(&subscription->entry, handle);
    return DAVIT_OK;
}

davit_status subscription_renew(struct subscription *subscription) {
    struct world *world = subscription->entry.scope->origin->world;
    struct row row = directory_find(&world->runtime->directory, subscription->actor);
    subscription->serial = ++world->runtime->serial;
    return entry_make_newest(world->ledger, &subscription->entry,
                             (struct link *)subscriptions_of(world, row), subscription_key);
}

static void drop_queued(struct ledger *ledger, struct entry *entry) {
    dispatch_retire(ledger, ((struct queued *)entry)->payload);
}

static davit_name queued_label(const struct entry *entry) {
    return ((const struct queued *)entry)->name;
}

const struct entry_kind queued_kind = {
    .name = "queued event", .undo = drop_queued, .label = queued_label};

davit_status event_queue(davit_scope sender, davit_actor actor, davit_name name,
                         const davit_value *payload) {
    const struct origin *origin = scope_origin(sender);
    struct world *world = origin->world;
    davit_value *copy = NULL;
    if (payload) TRY(values_copy(world->base, payload, &copy));
    struct queued *queued;
    davit_status status = ENTRY_ADD(world->ledger, origin->home, &queued_kind, &queued);
    if (status) {
        mem_free(world->base, copy);
        return status;
    }
    queued->sender = sender;
    queued->actor = actor;
    queued->name = name;
    queued->payload = copy;
    queued->serial = ++world->runtime->serial;
    list_append(&world->queued, &queued->entry.in_subject);
    return DAVIT_OK;
}

struct letter {
    struct link link;
    size_t size;
    uint32_t epoch; /* of the change whose hook posted it, or 0 */
    davit_scope scope;
    davit_actor actor;
    davit_name name;
    davit_value payload[];
};

davit_status event_post(struct runtime *runtime, davit_scope scope, davit_actor actor,
                        davit_name name, const davit_value *payload) {
    size_t size = values_measure(payload);
    if (!size) return DAVIT_LIMIT;
    struct letter *letter = mem_alloc_shared(runtime->base, sizeof *letter + size);
    if (!letter) return DAVIT_NO_MEMORY;
    *letter = (struct letter){
        .size = sizeof *letter + size, .scope = scope, .actor = actor, .name = name};
    values_pack(payload, letter->payload);
    struct link *outbox = worker_outbox(&runtime->workers, &runtime->mailbox);
    mutex_lock(&runtime->mailbox_lock);
    if (runtime->thread == thread_id()) letter->epoch = runtime->ledger.recording;
    list_append(outbox, &letter->link);
    mutex_unlock(&runtime->mailbox_lock);
    return DAVIT_OK;
}

void events_watch_thread(struct runtime *runtime) {
    mutex_lock(&runtime->mailbox_lock);
    runtime->thread = thread_id();
    mutex_unlock(&runtime->mailbox_lock);
}

void events_drop_posted(struct runtime *runtime) {
    mutex_lock(&runtime->mailbox_lock);
    for (struct letter *letter = LIST_FIRST(struct letter, &runtime->mailbox, link), *next; letter;
         letter = next) {
        next = list_step(&runtime->mailbox, &letter->link, offsetof(struct letter, link));
        if (letter->epoch != runtime->ledger.epoch) continue;
        list_remove(&letter->link);
        mem_free_shared(runtime->base, letter, letter->size);
    }
    mutex_unlock(&runtime->mailbox_lock);
}

/* Moves each letter to the queue of its world. The lock is held throughout, so that a busy sender
 * cannot keep this going; no plugin is called meanwhile. */
static void empty_mailbox(struct runtime *runtime, bool deliver) {
    mutex_lock(&runtime->mailbox_lock);
    for (struct letter *letter;
         (letter = LIST_FIRST(struct letter, &runtime->mailbox, link)) != NULL;) {
        const struct origin *origin = deliver ? scope_origin(letter->scope) : NULL;
        bool is_due = origin && origin->world && name_is_valid(runtime->base, letter->name);
        if (is_due && event_queue(letter->scope, letter->actor, letter->name, letter->payload))
            break; /* until there is memory */
        list_remove(&letter->link);
        mem_free_shared(runtime->base, letter, letter->size);
    }
    mutex_unlock(&runtime->mailbox_lock);
}

void events_deliver(struct world *world) {
    struct ledger *ledger = world->ledger;
    empty_mailbox(world->runtime, true);
    WALK_EACH(ledger, struct queued, queued, &world->queued) {
        const struct queued due = *queued;
        struct row row = directory_find_living(&world->runtime->directory, due.actor);
        dispatch_enter(ledger, "queued event", due.name);
        entry_release(ledger, &queued->entry);
        if (scope_origin(due.sender) && (!due.actor.id || (row.page && row_world(row) == world)))
            journal_fault(ledger, event_emit(world, row, due.name, due.payload), (davit_name){0});
        dispatch_leave(ledger);
    }
}

void events_free(struct runtime *runtime) {
    empty_mailbox(runtime, false);
}
