/* The calls of event.h. */
#include "api/checks.h"
#include "world/actor/actor.h"
#include "world/event.h"

static davit_status call_event_define(davit_scope handle, const davit_event_desc *desc) {
    READ_DESC(davit_event_desc, desc);
    struct scope *scope;
    TRY(scope_take(handle, &scope));
    return event_type_define(&runtime_of_scope(handle)->registry, scope, desc);
}

static davit_status subscribe(davit_scope handle, davit_actor actor, const char *text,
                              const struct event_layout *layout, davit_event_callback hear,
                              void *user, davit_entry *entry) {
    struct scope *scope;
    struct row row = {0};
    davit_name name;
    davit_entry made;
    TRY(actor.id ? take_with_actor(handle, actor, entry, &scope, &row)
                 : take_in_world(handle, entry, &scope));
    TRY(name_intern(base_of(handle), text, &name));
    TRY(subscription_add(scope, row, name, layout, hear, user, &made));
    return hand_over(handle, (uintptr_t)hear, made, entry);
}

static davit_status call_event_subscribe(davit_scope scope, davit_actor actor, const char *text,
                                         davit_event_callback hear, void *user,
                                         davit_entry *entry) {
    if (entry) *entry = (davit_entry){0};
    NEED(scope, hear);
    return subscribe(scope, actor, text, NULL, hear, user, entry);
}

static davit_status call_event_filter(davit_scope handle, const davit_filter_desc *desc,
                                      davit_entry *entry) {
    READ_DESC(davit_filter_desc, desc);
    struct scope *scope;
    davit_entry made;
    TRY(take_in_world(handle, entry, &scope));
    NEED(handle, desc->event);
    NEED(handle, desc->run);
    TRY(filter_add(scope, desc, &made));
    return hand_over(handle, (uintptr_t)desc->run, made, entry);
}

/* A closed scope gives no names, so that is the cause to tell of first. */
COLD static davit_status refuse_name(davit_scope scope) {
    struct origin *origin;
    TRY(need_world(scope, &origin));
    return fail(base_of(scope), DAVIT_INVALID, "an event needs a name, from davit_name_intern()");
}

ALWAYS_INLINE davit_status emit(davit_scope scope, const davit_event *event,
                                const struct event_layout *layout) {
    struct runtime *runtime = runtime_of_scope(scope);
    struct origin *origin;
    TRY(need_world(scope, &origin));
    /* The world's events and an actor's each get a copy without the other's tests. */
    if (!event->actor.id) {
        TRY(dispatch_check(&runtime->ledger));
        return event_send(runtime, origin->world, (struct row){0}, event, layout);
    }
    /* actor_find_any() would reach the directory by way of the scope, and wait for that. */
    struct row row = directory_find(&runtime->directory, event->actor);
    if (UNLIKELY(!row.page || row_world(row) != origin->world || runtime->constructing)) {
        TRY(actor_check_found(origin->world, event->actor, row));
        if (!row.page) return DAVIT_STALE;
    }
    TRY(dispatch_check(&runtime->ledger));
    return event_send(runtime, origin->world, row, event, layout);
}

static davit_status call_event_emit(davit_scope scope, davit_actor actor, davit_name name,
                                    const davit_value *payload) {
    if (UNLIKELY(!name_is_valid(base_of(scope), name))) return refuse_name(scope);
    const davit_event event = event_of_values(base_of(scope), actor, name, payload);
    return emit(scope, &event, NULL);
}

/* Gives the scope that a queued event lasts with. */
static davit_status need_sender(davit_scope scope, davit_actor actor, davit_scope *sender) {
    struct origin *origin;
    struct row row;
    TRY(need_world(scope, &origin));
    *sender = scope_handle(origin->world->ledger, origin->home);
    return actor.id ? actor_find_any(origin->world, actor, &row) : DAVIT_OK;
}

static davit_status call_event_queue(davit_scope scope, davit_actor actor, davit_name name,
                                     const davit_value *payload) {
    davit_scope sender;
    if (!name_is_valid(base_of(scope), name)) return refuse_name(scope);
    TRY(need_sender(scope, actor, &sender));
    return event_queue(sender, actor, name, payload);
}

static davit_status call_event_post(davit_scope scope, davit_actor actor, davit_name name,
                                    const davit_value *payload) {
    return name.key ? event_post(runtime_of_scope(scope), scope, actor, name, payload)
                    : DAVIT_INVALID;
}

static davit_status call_event_expect(davit_scope scope, const char *name, size_t size,
                                      const davit_field_desc *fields, davit_event_type *type) {
    struct runtime *runtime = runtime_of_scope(scope);
    struct origin *origin;
    struct definition *declared;
    const struct event_layout *layout;
    if (type) *type = (davit_event_type){0};
    NEED(scope, name);
    TRY(need_origin(scope, &origin));
    struct viewer viewer = origin_viewer(origin);
    TRY(registry_find(&runtime->registry, &viewer, SYMBOL_EVENT, name, &declared));
    TRY(event_layout_open(runtime->base, &runtime->event_layouts, (struct event_type *)declared,
                          origin->code, size, fields, &layout));
    if (type) type->id = layout->id;
    return DAVIT_OK;
}

ALWAYS_INLINE davit_status need_layout(davit_scope scope, davit_event_type type,
                                       const struct event_layout **layout) {
    *layout = event_layout_find(&runtime_of_scope(scope)->event_layouts, type);
    return *layout ? DAVIT_OK
                   : fail(base_of(scope), DAVIT_INVALID,
                          "an event's struct needs a type, from davit_event_expect()");
}

static davit_status call_event_subscribe_struct(davit_scope scope, davit_actor actor,
                                                davit_event_type type, davit_event_callback hear,
                                                void *user, davit_entry *entry) {
    const struct event_layout *layout;
    if (entry) *entry = (davit_entry){0};
    TRY(need_layout(scope, type, &layout));
    NEED(scope, hear);
    return subscribe(scope, actor, layout->text, layout, hear, user, entry);
}

static davit_status call_event_emit_struct(davit_scope scope, davit_actor actor,
                                           davit_event_type type, const void *data) {
    const struct event_layout *layout;
    TRY(need_layout(scope, type, &layout));
    NEED(scope, data);
    const davit_event event = event_of_struct(actor, layout, data);
    return emit(scope, &event, layout);
}

static davit_status call_event_queue_struct(davit_scope scope, davit_actor actor,
                                            davit_event_type type, const void *data) {
    const struct event_layout *layout;
    davit_scope sender;
    TRY(need_layout(scope, type, &layout));
    NEED(scope, data);
    TRY(need_sender(scope, actor, &sender));
    return event_queue_struct(sender, actor, layout, data);
}

void install_event_calls(davit_table *table) {
    table->event_define = call_event_define;
    table->event_subscribe = call_event_subscribe;
    table->event_filter = call_event_filter;
    table->event_emit = call_event_emit;
    table->event_queue = call_event_queue;
    table->event_post = call_event_post;
    table->event_expect = call_event_expect;
    table->event_subscribe_struct = call_event_subscribe_struct;
    table->event_emit_struct = call_event_emit_struct;
    table->event_queue_struct = call_event_queue_struct;
}
