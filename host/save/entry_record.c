#include "save/entry_record.h"

#include "extension/init_state.h"
#include "extension/plain_request.h"
#include "extension/request.h"
#include "feature/active_set.h"
#include "world/event.h"
#include "world/tick/tick.h"
#include "world/tick/timer.h"

static bool is_started(const struct entry *entry) {
    return entry->flags & ENTRY_STARTED;
}

static bool read_label(const struct label *label, struct entry_record *record) {
    record->saved.sort = label->entry.kind == &fact_kind ? SAVED_FACT : SAVED_TAG;
    record->saved.is_started = is_started(&label->entry);
    record->actor = row_actor(label->row);
    return true;
}

static bool read_timer(const struct timer *timer, struct entry_record *record) {
    record->saved = (struct saved_entry){.sort = SAVED_TIMER,
                                         .timer = {timer_left(timer), timer->period, timer->stamp}};
    record->serial = timer->serial;
    return true;
}

static bool read_tick(const struct tick *tick, struct entry_record *record) {
    record->saved.sort = SAVED_TICK;
    record->saved.elapsed = tick->elapsed;
    return tick->interval;
}

/* Order matters only where there are several. */
static bool read_subscription(const struct subscription *subscription,
                              struct entry_record *record) {
    record->saved.sort = SAVED_SUBSCRIPTION;
    record->actor = subscription->actor;
    record->serial = subscription->serial;
    return !list_is_alone(&subscription->entry.in_subject);
}

static bool read_filter(const struct filter *filter, struct entry_record *record) {
    record->saved.sort = SAVED_FILTER;
    record->actor = filter->actor;
    record->serial = filter->serial;
    return true;
}

static bool read_handler(const struct scope *scope, struct entry_record *record) {
    const struct request *request = scope->subject;
    *record = (struct entry_record){{.sort = SAVED_HANDLER}, scope, .serial = request->serial};
    return request->is_handler && !list_is_alone(&scope->entry.in_subject);
}

/* A component that play gave to one actor is state, and would otherwise be lost with its values. */
static bool read_request(const struct request *request, struct row row,
                         struct entry_record *record) {
    record->saved.sort = SAVED_REQUEST;
    record->saved.name = request->type->qualified;
    record->saved.priority = (uint32_t)request->priority;
    record->actor = row_actor(row);
    return true;
}

/* A load makes a request for each saved reference, as of that one's scope. So those of its maker's
 * feature are saved, and otherwise only the first. */
static bool is_makers(const struct request_reference *reference) {
    return reference->entry.scope->origin->holder == reference->request->origin->holder;
}

static bool read_reference(const struct request_reference *reference, struct entry_record *record) {
    const struct request *request = reference->request;
    return !request->is_handler && !request->class && !is_started(&request->scope->entry) &&
           (is_makers(reference) || request->references.next == &reference->entry.in_subject) &&
           read_request(request, request->row, record);
}

static bool read_plain_reference(const struct plain_reference *plain, struct entry_record *record) {
    const struct request *shared = plain->reference.request;
    return !plain->is_started &&
           (is_makers(&plain->reference) ||
            plain_reference_find(NULL, plain->row, shared->type) == plain) &&
           read_request(shared, plain->row, record);
}

bool entry_record_of(const struct entry *entry, struct entry_record *record) {
    const struct entry_kind *kind = entry->kind;
    struct row row;
    *record = (struct entry_record){.saved.name = entry_label(entry), .scope = entry->scope};
    if (kind == &fact_kind || kind == &tag_kind)
        return read_label((const struct label *)entry, record);
    if (kind == &timer_kind) return read_timer((const struct timer *)entry, record);
    if (kind == &tick_kind || kind == &type_tick_kind)
        return read_tick(((const struct tick_entry *)entry)->tick, record);
    if (kind == &subscription_kind)
        return read_subscription((const struct subscription *)entry, record);
    if (kind == &filter_kind) return read_filter((const struct filter *)entry, record);
    if (kind == &request_kind) return read_handler((const struct scope *)entry, record);
    if (kind == &reference_kind)
        return read_reference((const struct request_reference *)entry, record);
    if (kind == &plain_reference_kind)
        return read_plain_reference((const struct plain_reference *)entry, record);
    if (kind == &queued_kind) {
        const struct queued *queued = (const struct queued *)entry;
        record->saved.sort = SAVED_EVENT;
        record->actor = queued->actor;
        record->serial = queued->serial;
        return true;
    }
    if (init_part_read(entry, &row, &(davit_name){0})) {
        record->saved.sort = SAVED_PART;
        record->actor = row_actor(row);
        return is_started(entry);
    }
    record->saved.sort = SAVED_HOLD;
    if (kind != &hold_kind || is_started(entry)) return false;
    const struct world *world = entry->scope->origin->world;
    const struct module *held = features_find(world->active_set->features, record->saved.name);
    return instance_in(held, world) || (held && held->in_suspended.next);
}
