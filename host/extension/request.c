#include "extension/request.h"

#include "base/names.h"
#include "base/values.h"
#include "extension/column_request.h"
#include "extension/handler.h"
#include "extension/plain_request.h"
#include "extension/table_match.h"
#include "extension/wake.h"
#include "world/actor/actor.h"
#include "world/actor/label.h"

static void request_free(struct ledger *ledger, struct request *request) {
    dispatch_retire(ledger, request->when.items);
    dispatch_retire(ledger, (void *)request->needs.items);
    dispatch_retire(ledger, request->values);
    dispatch_retire(ledger, request);
}

static void end_request(struct ledger *ledger, struct entry *entry) {
    struct request *request = ((struct scope *)entry)->subject;
    request->ended = true;
    list_remove(&request->in_manager);
    request->origin->world->manager->request_count--;
    list_remove(&request->in_type);
    WALK_EACH(ledger, struct entry, reference, &request->references)
        entry_discard(ledger, reference);
    if (request->is_shared) plain_requests_discard(request);
    if (request->is_handler)
        handler_withdraw(request);
    else
        component_request_withdraw(request);
}

static void undo_request(struct ledger *ledger, struct entry *entry) {
    request_free(ledger, ((struct scope *)entry)->subject);
}

const struct entry_kind request_kind = {.name = "request",
                                        .flags = KIND_SCOPE | KIND_DERIVED | KIND_WEIGHTLESS,
                                        .closing = end_request,
                                        .undo = undo_request};

static void drop_reference(struct ledger *ledger, struct entry *entry) {
    struct request *request = ((struct request_reference *)entry)->request;
    if (!list_is_empty(&request->references)) return;
    /* Attachments can hold each other's requests, in a chain too long for the stack. */
    if (dispatch_is_too_deep(ledger))
        world_hold_back(request->origin->world, &request->scope->entry);
    else
        entry_release(ledger, &request->scope->entry);
}

static davit_name reference_label(const struct entry *entry) {
    return ((const struct request_reference *)entry)->request->scope->label;
}

static davit_status copy_reference(const struct entry *entry, struct scope *to, davit_entry *copy);

const struct entry_kind reference_kind = {.name = "request reference",
                                          .flags = KIND_LINGERS,
                                          .undo = drop_reference,
                                          .label = reference_label,
                                          .copy = copy_reference};

static davit_status add_reference(struct scope *scope, struct request *request) {
    struct request_reference *reference;
    TRY(ENTRY_ADD(request->origin->world->ledger, scope, &reference_kind, &reference));
    reference->request = request;
    list_append(&request->references, &reference->entry.in_subject);
    return entry_index(request->origin->world->ledger, &request->references, entry_scope_key);
}

static inline davit_status check_receiver(struct row row) {
    return row.page->table->class->receiver ? DAVIT_OK
                                            : fail(row_world(row)->base, DAVIT_INVALID,
                                                   "the host's own actors receive no requests");
}

static davit_status set_target(struct request *request, const char *class_name, davit_actor actor,
                               const char *const *when) {
    struct world *world = request->origin->world;
    if (!class_name == !actor.id)
        return fail(world->base, DAVIT_INVALID, "a request names either a class or an actor");
    if (class_name) {
        struct viewer viewer = origin_viewer(request->origin);
        struct class *class;
        TRY(class_find(&world->runtime->registry, &viewer, class_name, &class));
        request->class = class->definition.symbol;
        request->specificity = class_specificity(class->depth);
    } else {
        TRY(actor_find(world, actor, &request->row));
        TRY(check_receiver(request->row));
        request->table = request->row.page->table;
    }
    for (; when && *when; when++) {
        davit_name fact;
        TRY(name_intern(world->base, *when, &fact));
        TRY(VEC_PUSH(world->base, &request->when, fact));
    }
    return dispatch_check(world->ledger);
}

static davit_status open_scope(struct request *request) {
    struct world *world = request->origin->world;
    struct scope *home = request->origin->home;
    struct link *list;
    TRY(wake_reserve(world->manager));
    struct link *of_type = NULL;
    if (request->type)
        TRY(map_list_open(world->base, &world->manager->by_type, request->type->id, &of_type));
    if (request->class || request->is_shared) {
        struct class_node *node = NULL;
        if (request->class) TRY(node_open(world->manager, request->class, &node));
        list = request->is_shared ? &request->table->match->shared : &node->requests;
        TRY(ENTRY_ADD(world->ledger, home, &request_kind, &request->scope));
        list_append(list, &request->scope->entry.in_subject);
    } else {
        TRY(ACTOR_ENTRY_ADD(home, &request_kind, request->row, ON_ACTOR_REQUESTS, &request->scope));
        list = row_entries(request->row, ON_ACTOR_REQUESTS);
    }
    const struct symbol *about = request->type ? request->type : request->class;
    request->scope->origin = request->origin;
    request->scope->actor = row_actor(request->row);
    request->scope->subject = request;
    request->scope->label = about ? about->name : (davit_name){0};
    request->scope->specificity = request->field.id ? request->specificity : SPECIFIC_TO_ACTOR;
    TRY(entry_index(world->ledger, list, request->is_shared ? shared_request_key : request_key));
    world->manager->request_count++;
    request->serial = ++world->runtime->serial;
    if (request->field.id) world->manager->newest_override = request->serial;
    list_append(&world->manager->requests, &request->in_manager);
    if (of_type) list_append(of_type, &request->in_type);
    return DAVIT_OK;
}

/* Takes a request that is filled in as far as `status` says, and puts it into effect or frees it.
 */
static davit_status launch(struct scope *scope, struct request *request, davit_status status,
                           davit_request *handle) {
    struct ledger *ledger = scope->origin->world->ledger;
    if (!status) status = open_scope(request);
    if (status) {
        request_free(ledger, request);
        return status;
    }
    davit_request made = {request->scope->entry.id};
    dispatch_enter(ledger, request->is_handler ? "handler on" : "request for",
                   request->scope->label);
    status = add_reference(scope, request);
    if (!status)
        status = request->is_handler ? handler_apply(request) : component_request_apply(request);
    if (status && !request->ended) entry_abandon(ledger, &request->scope->entry, status);
    dispatch_leave(ledger);
    if (handle && !status) *handle = made;
    return status;
}

COLD static davit_status share(struct origin *origin, struct table *table,
                               const struct symbol *type, struct request **shared) {
    struct request *request = *shared = mem_alloc(origin->world->base, sizeof *request);
    if (!request) return DAVIT_NO_MEMORY;
    *request = (struct request){.origin = origin, .table = table, .type = type, .is_shared = true};
    world_touch(origin->world);
    davit_status status = open_scope(request);
    if (status)
        request_free(origin->world->ledger, request);
    else
        request->scope->entry.flags |= ENTRY_CACHE;
    return status;
}

NO_INLINE static davit_status request_beside_others(struct scope *scope, struct row row,
                                                    const struct symbol *type,
                                                    davit_request *handle) {
    struct request *request = mem_alloc(row_world(row)->base, sizeof *request);
    if (!request) return DAVIT_NO_MEMORY;
    *request = (struct request){
        .origin = scope->origin, .table = row.page->table, .row = row, .type = type};
    return launch(scope, request, DAVIT_OK, handle);
}

davit_status request_defaults(struct scope *scope, struct row row, const struct symbol *type,
                              bool is_first, davit_request *handle) {
    TRY(check_receiver(row));
    TRY(dispatch_check(row_world(row)->ledger));
    if (!is_first) return request_beside_others(scope, row, type, handle);
    struct request *shared = shared_request_find(scope->origin, row.page->table, type);
    if (UNLIKELY(!shared)) TRY(share(scope->origin, row.page->table, type, &shared));
    return plain_request_make(scope, shared, row, handle);
}

static davit_status fill_component(struct request *request, const davit_request_desc *desc) {
    struct world *world = request->origin->world;
    struct viewer viewer = origin_viewer(request->origin);
    struct type *type;
    TRY(set_target(request, desc->class_name, desc->actor, desc->when));
    TRY(type_find(&world->runtime->registry, &viewer, desc->type, &type));
    request->type = type->definition.symbol;
    request->priority = desc->priority;
    return type_check_values(world->base, type, desc->values, &request->values);
}

davit_status request_component(struct scope *scope, const davit_request_desc *desc,
                               davit_request *handle) {
    struct world *world = scope->origin->world;
    if (desc->actor.id && !desc->class_name && !desc->priority && !(desc->when && *desc->when) &&
        !(desc->values && desc->values->kind != DAVIT_KIND_NONE)) {
        struct viewer viewer = origin_viewer(scope->origin);
        struct row row;
        struct type *type;
        TRY(actor_find(world, desc->actor, &row));
        TRY(type_find(&world->runtime->registry, &viewer, desc->type, &type));
        const struct symbol *symbol = type->definition.symbol;
        return request_defaults(scope, row, symbol, !actor_has_request(row, symbol), handle);
    }
    struct request *request = mem_alloc(world->base, sizeof *request);
    if (!request) return DAVIT_NO_MEMORY;
    request->origin = scope->origin;
    return launch(scope, request, fill_component(request, desc), handle);
}

static davit_status fill_handler(struct request *request, const davit_handler_desc *desc) {
    struct world *world = request->origin->world;
    struct viewer viewer = origin_viewer(request->origin);
    if (!desc->attach && !desc->detach && !desc->event)
        return fail(world->base, DAVIT_INVALID, "a handler needs a callback");
    TRY(set_target(request, desc->class_name, desc->actor, desc->when));
    for (const char *const *name = desc->needs; name && *name; name++) {
        struct type *type;
        TRY(type_find(&world->runtime->registry, &viewer, *name, &type));
        TRY(VEC_PUSH(world->base, &request->needs, type->definition.symbol));
        TRY(needed_reserve(world->manager, type->definition.symbol));
    }
    return DAVIT_OK;
}

davit_status request_handler(struct scope *scope, const davit_handler_desc *desc,
                             davit_request *handle) {
    struct request *request = mem_alloc(scope->origin->world->base, sizeof *request);
    if (!request) return DAVIT_NO_MEMORY;
    *request = (struct request){.origin = scope->origin,
                                .is_handler = true,
                                .keeps_pointers = desc->flags & DAVIT_HANDLER_KEEPS_POINTERS,
                                .attach = desc->attach,
                                .detach = desc->detach,
                                .event = desc->event,
                                .user = desc->user};
    return launch(scope, request, fill_handler(request, desc), handle);
}

static davit_status fill_override(struct request *request, const davit_override_desc *desc,
                                  const char *const *when) {
    struct world *world = request->origin->world;
    const struct symbol *type =
        registry_symbol(&world->runtime->registry, SYMBOL_TYPE, desc->field.id >> 32);
    const davit_value operand[2] = {{.kind = desc->value.kind, .as = desc->value.as}};
    TRY(set_target(request, desc->class_name, DAVIT_NO_ACTOR, when));
    TRY(VEC_PUSH(world->base, &request->needs, type));
    TRY(needed_reserve(world->manager, type));
    return values_copy(world->base, operand, &request->values);
}

/* The first reference of a request that is still there, or none. */
static davit_entry first_reference(const struct ledger *ledger, davit_request handle) {
    const struct scope *scope = entry_as_scope(entry_find(ledger, handle.id));
    const struct request *request = scope ? scope->subject : NULL;
    const struct entry *first =
        LIST_FIRST(struct entry, request ? &request->references : NULL, in_subject);
    return (davit_entry){first ? first->id : 0};
}

davit_status request_override(struct scope *scope, const davit_override_desc *desc,
                              const char *const *when, davit_entry *entry) {
    const struct world *world = scope->origin->world;
    struct request *request = mem_alloc(world->base, sizeof *request);
    davit_request made;
    if (!request) return DAVIT_NO_MEMORY;
    *request = (struct request){.origin = scope->origin,
                                .is_handler = true,
                                .keeps_pointers = true,
                                .priority = desc->priority,
                                .field = desc->field,
                                .op = desc->op};
    TRY(launch(scope, request, fill_override(request, desc, when), &made));
    if (entry) *entry = first_reference(world->ledger, made);
    return DAVIT_OK;
}

static davit_status fill_copy(struct request *request, const struct request *old) {
    struct world *world = request->origin->world;
    VEC_EACH(fact, &old->when) TRY(VEC_PUSH(world->base, &request->when, *fact));
    VEC_EACH(need, &old->needs) {
        TRY(VEC_PUSH(world->base, &request->needs, *need));
        TRY(needed_reserve(world->manager, *need));
    }
    return old->values ? values_copy(world->base, old->values, &request->values) : DAVIT_OK;
}

/* The game's first reference to a request copies that, and a handle stands for the request. */
static davit_status copy_reference(const struct entry *entry, struct scope *to, davit_entry *copy) {
    const struct request *old = ((const struct request_reference *)entry)->request;
    struct world *world = to->origin->world;
    uint64_t id = old->scope->entry.id;
    if (!old->class || !old->origin->holder->is_game || (old->scope->entry.flags & ENTRY_BOUND))
        return DAVIT_OK;
    if (world_find_copy(world, id)) return request_retain(to, (davit_request){id});
    struct request *request = mem_alloc(world->base, sizeof *request);
    if (!request) return DAVIT_NO_MEMORY;
    *request = (struct request){.origin = to->origin,
                                .specificity = old->specificity,
                                .is_handler = old->is_handler,
                                .class = old->class,
                                .type = old->type,
                                .priority = old->priority,
                                .keeps_pointers = old->keeps_pointers,
                                .attach = old->attach,
                                .detach = old->detach,
                                .event = old->event,
                                .user = old->user,
                                .field = old->field,
                                .op = old->op};
    davit_request made;
    TRY(launch(to, request, fill_copy(request, old), &made));
    if (old->field.id) *copy = first_reference(world->ledger, made);
    return world_note_copy(world, id, made.id);
}

davit_status handler_renew(struct request *handler) {
    struct world *world = handler->origin->world;
    handler->serial = ++world->runtime->serial;
    list_remove(&handler->in_manager);
    list_append(&world->manager->requests, &handler->in_manager);
    return entry_make_newest(world->ledger, &handler->scope->entry,
                             handler->class ? &node_find(world->manager, handler->class)->requests
                                            : row_entries(handler->row, ON_ACTOR_REQUESTS),
                             request_key);
}

davit_status request_find(const struct world *world, davit_request handle,
                          struct request **request) {
    const struct entry *entry = runtime_find_entry(world->runtime, world, handle.id);
    *request =
        entry && entry->kind == &request_kind ? ((const struct scope *)entry)->subject : NULL;
    return *request && !(*request)->ended && !(*request)->is_shared
               ? DAVIT_OK
               : fail(world->base, DAVIT_STALE, "the request has ended");
}

davit_status request_retain(struct scope *scope, davit_request handle) {
    struct world *world = scope->origin->world;
    struct plain_reference *plain = plain_request_find(world, handle);
    struct request *request = plain ? plain->reference.request : NULL;
    if (!plain) TRY(request_find(world, handle, &request));
    if (request->origin->world != world)
        return fail(world->base, DAVIT_INVALID, "the request is in another world");
    return plain ? plain_request_retain(scope, plain, plain->is_started)
                 : add_reference(scope, request);
}
