#include "world/event.h"

#include "base/names.h"
#include "base/values.h"
#include "scope/journal.h"
#include "world/actor/scopes.h"
#include "world/payload.h"

const char event_frame[] = "event";

/* Filters and handlers read keyed values, so `keyed` is the event for them. Subscribers get it as
 * it was sent, unless a filter has changed it. */
static davit_status pass_on(struct world *world, struct row row, const davit_event *sent,
                            const struct event_layout *layout, struct payload *payload) {
    davit_event keyed = *sent;
    bool is_consumed = false;
    TRY(payload_give(payload, NULL, &keyed));
    if (event_may_be_filtered(world, sent->name))
        TRY(filters_run(world, row, &keyed, &payload->arena, &is_consumed));
    const struct tracer *tracer = &world->base->tracer;
    if (tracer->event)
        tracer->event(tracer->event_user, name_text(world->base, world->name), &keyed, is_consumed);
    if (is_consumed) return DAVIT_OK;
    if (event_may_have_handlers(row)) world->runtime->hooks->event(row, &keyed);
    /* A text that is NULL becomes "" on the way through keyed values. */
    if (layout && (keyed.payload != payload->values ||
                   (layout->has_text && event_layout_has_null_text(layout, sent->data))))
        layout = NULL;
    subscriptions_tell(world->runtime, world, row, layout ? sent : &keyed, layout,
                       world->base->tracer.span);
    return DAVIT_OK;
}

davit_status event_send_in_full(struct world *world, struct row row, const davit_event *event,
                                const struct event_layout *layout) {
    struct payload payload;
    payload_open(&payload, world->base, event, layout);
    dispatch_enter(world->ledger, event_frame, event->name);
    davit_status status = pass_on(world, row, event, layout, &payload);
    if (status)
        error_prefix(world->base, "cannot %s the event '%s'",
                     layout && !payload.values ? "send" : "filter", event->text);
    payload_close(&payload);
    dispatch_leave(world->ledger);
    return status;
}

davit_status event_emit(struct world *world, struct row row, davit_name name,
                        const davit_value *payload) {
    const davit_event event = event_of_values(world->base, row_actor(row), name, payload);
    return event_send(world->runtime, world, row, &event, NULL);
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

davit_status event_queue_struct(davit_scope sender, davit_actor actor,
                                const struct event_layout *layout, const void *data) {
    davit_event event = {.data = data};
    struct payload payload;
    payload_open(&payload, scope_origin(sender)->world->base, &event, layout);
    davit_status status = payload_give(&payload, NULL, &event);
    if (!status) status = event_queue(sender, actor, layout->event, event.payload);
    payload_close(&payload);
    return status;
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
    event_layouts_free(runtime->base, &runtime->event_layouts);
}
