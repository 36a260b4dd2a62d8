/* The calls of fact.h, request.h and init_state.h. */
#include "api/checks.h"
#include "base/names.h"
#include "extension/init_state.h"
#include "extension/reference.h"
#include "extension/request.h"
#include "world/actor/actor.h"
#include "world/actor/label.h"

static davit_status add_label(davit_scope handle, const struct entry_kind *kind, davit_actor actor,
                              const char *text, davit_entry *entry) {
    struct scope *scope;
    struct row row;
    davit_name name;
    TRY(take_with_actor(handle, actor, entry, &scope, &row));
    TRY(name_intern(base_of(handle), text, &name));
    return label_add(scope, kind, row, name, entry);
}

static davit_status remove_label(davit_scope handle, const struct entry_kind *kind,
                                 davit_actor actor, const char *text) {
    struct row row;
    NEED(handle, text);
    TRY(need_any_actor(handle, actor, &row));
    const struct scope *scope = scope_find(handle);
    struct label *label =
        scope ? label_find(scope, kind, row, name_lookup(base_of(handle), text)) : NULL;
    if (!label || !entry_can_be_released(callback_table_of(handle)->ledger, &label->entry))
        return fail(base_of(handle), DAVIT_ABSENT, "the %s '%s' was not put on this %s from here",
                    kind->name, text, row_class_name(row));
    return world_release(callback_table_of(handle)->ledger, &label->entry);
}

static davit_status call_fact_state(davit_scope scope, davit_actor actor, const char *fact,
                                    davit_entry *entry) {
    witness_word(scope, DAVIT_STATES_FACT, fact);
    return add_label(scope, &fact_kind, actor, fact, entry);
}

static davit_status call_fact_withdraw(davit_scope scope, davit_actor actor, const char *fact) {
    return remove_label(scope, &fact_kind, actor, fact);
}

static bool call_fact_holds(davit_scope scope, davit_actor actor, const char *fact) {
    struct row row;
    witness_word(scope, DAVIT_ASKS_FACT, fact);
    return !need_any_actor(scope, actor, &row) &&
           fact_holds(row, name_lookup(base_of(scope), fact));
}

static davit_status call_tag_add(davit_scope scope, davit_actor actor, const char *tag,
                                 davit_entry *entry) {
    return add_label(scope, &tag_kind, actor, tag, entry);
}

static davit_status call_tag_remove(davit_scope scope, davit_actor actor, const char *tag) {
    return remove_label(scope, &tag_kind, actor, tag);
}

static bool call_tag_holds(davit_scope scope, davit_actor actor, const char *tag) {
    struct row row;
    witness_word(scope, DAVIT_ASKS_TAG, tag);
    return !need_any_actor(scope, actor, &row) && tag_holds(row, name_lookup(base_of(scope), tag));
}

static davit_status call_component_request(davit_scope handle, const davit_request_desc *desc,
                                           davit_request *request) {
    READ_DESC(davit_request_desc, desc);
    struct scope *scope;
    if (request) *request = (davit_request){0};
    TRY(take_in_world(handle, NULL, &scope));
    return host_tidy(host_of(handle), request_component(scope, desc, request));
}

static davit_status call_handler_add(davit_scope handle, const davit_handler_desc *desc,
                                     davit_request *request) {
    READ_DESC(davit_handler_desc, desc);
    struct scope *scope;
    davit_request made;
    if (request) *request = (davit_request){0};
    TRY(take_in_world(handle, NULL, &scope));
    WITNESS_GIVEN(base_of(handle), "attach", desc->attach);
    WITNESS_GIVEN(base_of(handle), "detach", desc->detach);
    WITNESS_GIVEN(base_of(handle), "event", desc->event);
    TRY(request_handler(scope, desc, &made));
    uintptr_t code = desc->attach   ? (uintptr_t)desc->attach
                     : desc->detach ? (uintptr_t)desc->detach
                                    : (uintptr_t)desc->event;
    TRY(hand_over(handle, code, (davit_entry){made.id}, NULL));
    if (request) *request = made;
    return DAVIT_OK;
}

static davit_status call_request_retain(davit_scope handle, davit_request request) {
    struct scope *scope;
    TRY(take_in_world(handle, NULL, &scope));
    return request_retain(scope, request);
}

static davit_status call_request_release(davit_scope scope, davit_request request) {
    struct origin *origin;
    TRY(need_world(scope, &origin));
    return request_release(origin->world, scope_find(scope), request);
}

static davit_status call_component_add(davit_scope handle, davit_actor actor, davit_type type) {
    struct scope *scope;
    struct row row;
    struct definition *definition;
    TRY(take_in_world(handle, NULL, &scope));
    TRY(actor_find(scope->origin->world, actor, &row));
    TRY(need_definition(handle, scope->origin, SYMBOL_TYPE, type.id, &definition));
    return request_add_type(scope, row, (struct type *)definition);
}

static davit_status call_component_remove(davit_scope scope, davit_actor actor, davit_type type) {
    const struct symbol *symbol =
        registry_symbol(&runtime_of_scope(scope)->registry, SYMBOL_TYPE, type.id);
    struct origin *origin;
    struct row row;
    TRY(need_world(scope, &origin));
    TRY(actor_find_any(origin->world, actor, &row));
    if (symbol) return request_remove_type(scope_find(scope), row, symbol);
    refuse_definition(base_of(scope), SYMBOL_TYPE, NULL);
    return DAVIT_INVALID;
}

static davit_status call_init_state_insert(davit_scope handle, const char *state, const char *after,
                                           davit_entry *entry) {
    struct scope *scope;
    TRY(take_in_world(handle, entry, &scope));
    NEED(handle, state);
    NEED(handle, after);
    return init_state_insert(scope, state, after, entry);
}

static davit_status call_init_join(davit_scope handle, davit_actor actor, const char *part,
                                   davit_entry *entry) {
    struct scope *scope;
    struct row row;
    TRY(take_with_actor(handle, actor, entry, &scope, &row));
    NEED(handle, part);
    return init_join(scope, row, part, entry);
}

static davit_status call_init_advance(davit_scope scope, davit_actor actor, const char *part,
                                      const char *state) {
    struct row row;
    NEED(scope, part);
    NEED(scope, state);
    TRY(need_actor(scope, actor, &row));
    return init_advance(row, part, state);
}

static bool call_init_reached(davit_scope scope, davit_actor actor, const char *part,
                              const char *state) {
    struct row row;
    return state && !need_any_actor(scope, actor, &row) && init_reached(row, part, state);
}

static davit_status call_init_wait(davit_scope handle, davit_actor actor, const char *part,
                                   const char *state, davit_actor_callback reached, void *user,
                                   davit_entry *entry) {
    struct scope *scope;
    struct row row;
    davit_entry made = {0};
    TRY(take_with_actor(handle, actor, entry, &scope, &row));
    NEED(handle, state);
    NEED(handle, reached);
    TRY(init_wait(scope, row, part, state, reached, user, &made));
    return hand_over(handle, (uintptr_t)reached, made, entry);
}

static davit_status call_init_listen(davit_scope handle, const davit_init_listener_desc *desc,
                                     davit_entry *entry) {
    READ_DESC(davit_init_listener_desc, desc);
    struct scope *scope;
    struct class *class = NULL;
    struct row row = {0};
    davit_entry made = {0};
    TRY(take_in_world(handle, entry, &scope));
    NEED(handle, desc->changed);
    if (!desc->class_name == !desc->actor.id)
        return fail(base_of(handle), DAVIT_INVALID, "a listener names either a class or an actor");
    struct viewer viewer = origin_viewer(scope->origin);
    TRY(desc->class_name
            ? class_find(&runtime_of_scope(handle)->registry, &viewer, desc->class_name, &class)
            : need_actor(handle, desc->actor, &row));
    TRY(init_listen(scope, class ? class->definition.symbol : NULL, row, desc, &made));
    return hand_over(handle, (uintptr_t)desc->changed, made, entry);
}

void install_extension_calls(davit_table *table) {
    table->fact_state = call_fact_state;
    table->fact_withdraw = call_fact_withdraw;
    table->fact_holds = call_fact_holds;
    table->tag_add = call_tag_add;
    table->tag_remove = call_tag_remove;
    table->tag_holds = call_tag_holds;
    table->component_request = call_component_request;
    table->component_add = call_component_add;
    table->component_remove = call_component_remove;
    table->handler_add = call_handler_add;
    table->request_retain = call_request_retain;
    table->request_release = call_request_release;
    table->init_state_insert = call_init_state_insert;
    table->init_join = call_init_join;
    table->init_advance = call_init_advance;
    table->init_reached = call_init_reached;
    table->init_wait = call_init_wait;
    table->init_listen = call_init_listen;
}
