/* The calls of log.h, name.h, scope.h and state.h. */
#include "api/checks.h"
#include "base/names.h"
#include "scope/holdings.h"
#include "world/component/component.h"

static const char *call_error_get(davit_scope scope) {
    return base_of(scope)->error;
}

static davit_status call_error_set(davit_scope scope, const char *text) {
    WITNESS(base_of(scope), fails, text ? text : "");
    return fail(base_of(scope), DAVIT_FAILED, "%s", text ? text : "");
}

/* The game's sink is a callback like any other, and may log in its turn. */
static void call_log_write(davit_scope scope, uint32_t level, const char *text) {
    struct ledger *ledger = callback_table_of(scope)->ledger;
    const struct origin *origin = scope_origin(scope);
    if (dispatch_is_too_deep(ledger)) return;
    dispatch_enter(ledger, "log", (davit_name){0});
    base_log(ledger->base, level < DAVIT_LOG_ERROR ? level : DAVIT_LOG_ERROR, DAVIT_OK,
             origin ? name_text(ledger->base, origin->code->name) : NULL, "%s", text ? text : "");
    dispatch_leave(ledger);
}

static davit_name call_name_intern(davit_scope scope, const char *text) {
    davit_name name;
    witness_word(scope, DAVIT_ASKS_NAME, text);
    (void)name_intern(base_of(scope), text, &name);
    return name;
}

static const char *call_name_text(davit_scope scope, davit_name name) {
    return name_text(base_of(scope), name);
}

static davit_status give_scope(davit_scope caller, davit_status status, struct scope *const *scope,
                               davit_scope *result) {
    *result = status ? (davit_scope){0} : scope_handle(callback_table_of(caller)->ledger, *scope);
    return status;
}

static struct scope *hand_back(const struct scope *parent, const char *label, davit_actor a,
                               davit_actor b) {
    struct restorer *restorer = parent->origin->world ? parent->origin->world->restorer : NULL;
    return UNLIKELY(restorer) ? restorer->hand_back(restorer, parent, label, a, b) : NULL;
}

static davit_status call_scope_open(davit_scope handle, const char *label, davit_scope *child) {
    struct scope *scope;
    NEED(handle, child);
    davit_status status = scope_take(handle, &scope);
    struct scope *restored =
        status ? NULL : hand_back(scope, label, DAVIT_NO_ACTOR, DAVIT_NO_ACTOR);
    if (restored) return give_scope(handle, status, &restored, child);
    if (!status) status = child_scope_open(callback_table_of(handle)->ledger, scope, label, &scope);
    return give_scope(handle, status, &scope, child);
}

static davit_status call_scope_close(davit_scope handle) {
    struct origin *origin;
    TRY(need_origin(handle, &origin));
    struct scope *scope = scope_find(handle);
    if (!scope || (scope->entry.kind != &child_scope_kind && scope->entry.kind != &link_kind))
        return fail(base_of(handle), DAVIT_INVALID,
                    "the host closes this scope; only one from davit_scope_open() or "
                    "davit_link_open() is yours to close");
    return world_release(callback_table_of(handle)->ledger, &scope->entry);
}

static bool call_scope_is_open(davit_scope scope) {
    return scope_origin(scope);
}

static davit_status call_entry_release(davit_scope scope, davit_entry handle) {
    struct ledger *ledger = callback_table_of(scope)->ledger;
    struct origin *origin;
    TRY(need_origin(scope, &origin));
    struct entry *entry = runtime_find_entry(runtime_of(ledger), origin->world, handle.id);
    if (!entry)
        return fail(ledger->base, DAVIT_STALE,
                    "the entry has been released, or its subject has ended");

    return world_release(ledger, entry);
}

static davit_status call_undo_add(davit_scope handle, const char *label, void (*undo)(void *),
                                  void *data, davit_entry *entry) {
    struct scope *scope;
    davit_entry made;
    if (entry) *entry = (davit_entry){0};
    NEED(handle, undo);
    davit_status status = scope_take(handle, &scope);
    if (!status)
        status = undo_add(callback_table_of(handle)->ledger, scope, label, undo, data, &made);
    return status ? undo_run_now(callback_table_of(handle)->ledger, status, undo, data)
                  : hand_over(handle, (uintptr_t)undo, made, entry);
}

static void *call_memory_alloc(davit_scope handle, size_t size, davit_entry *entry) {
    struct scope *scope;
    if (entry) *entry = (davit_entry){0};
    return scope_take(handle, &scope)
               ? NULL
               : scoped_alloc(callback_table_of(handle)->ledger, scope, size, entry);
}

static davit_status call_feature_scope(davit_scope scope, davit_scope *feature) {
    struct origin *origin;
    NEED(scope, feature);
    davit_status status = need_origin(scope, &origin);
    return give_scope(scope, status, status ? NULL : &origin->home, feature);
}

static davit_status call_scope_describe(davit_scope scope, davit_scope_info *info) {
    struct origin *origin;
    NEED(scope, info);
    info_copy(info, &(davit_scope_info){0}, sizeof *info);
    TRY(need_origin(scope, &origin));
    const struct contributor *holder = origin->holder;
    davit_scope_info found = {.listed = holder->listed ? holder->listed : origin->listed,
                              .holder = name_text(base_of(scope), holder->name),
                              .flags = holder->listed ? DAVIT_SCOPE_EXPERIENCE : 0};
    if (holder->reload_phase == RELOAD_LEAVING) found.flags |= DAVIT_SCOPE_LEAVING;
    info_copy(info, &found, sizeof *info);
    return DAVIT_OK;
}

static davit_status call_actor_scope(davit_scope handle, davit_actor actor, davit_scope *result) {
    struct scope *scope;
    struct row row;
    NEED(handle, result);
    davit_status status = need_actor(handle, actor, &row);
    if (!status) status = actor_scope(scope_origin(handle), row, &scope);
    return give_scope(handle, status, &scope, result);
}

static davit_status call_component_scope(davit_scope scope, davit_actor actor, davit_type type,
                                         davit_scope *result) {
    struct row row;
    struct definition *definition;
    struct component component;
    NEED(scope, result);
    *result = (davit_scope){0};
    TRY(need_actor(scope, actor, &row));
    const struct origin *origin = scope_origin(scope);
    TRY(need_definition(scope, origin, SYMBOL_TYPE, type.id, &definition));
    if (definition->contributor != origin->code)
        return fail(base_of(scope), DAVIT_INVALID,
                    "the scope of a %s is its own feature's; add a handler that `needs` it",
                    name_text(base_of(scope), definition->qualified));
    TRY(component_need(row, (struct type *)definition, &component));
    TRY(registry_need_callback_table(&runtime_of_scope(scope)->registry, definition));
    *result = (davit_scope){definition->calls, row_actor(component.row).id};
    return DAVIT_OK;
}

static davit_status call_link_open(davit_scope handle, davit_actor a, davit_actor b,
                                   davit_scope *link) {
    struct scope *scope;
    struct row first;
    struct row second;
    NEED(handle, link);
    *link = (davit_scope){0};
    TRY(need_actor(handle, a, &first));
    TRY(need_actor(handle, b, &second));
    TRY(scope_take(handle, &scope));
    struct scope *restored = hand_back(scope, NULL, a, b);
    if (restored) return give_scope(handle, DAVIT_OK, &restored, link);
    return give_scope(handle, link_open(scope, first, second, &scope), &scope, link);
}

static void *call_host_state(davit_scope scope) {
    const struct origin *origin = scope_origin(scope);
    return origin ? origin->code->host_state : NULL;
}

static void *call_world_state(davit_scope scope) {
    const struct origin *origin = scope_origin(scope);
    return origin ? origin->state : NULL;
}

void install_scope_calls(davit_table *table) {
    table->error_get = call_error_get;
    table->error_set = call_error_set;
    table->log_write = call_log_write;
    table->name_intern = call_name_intern;
    table->name_text = call_name_text;
    table->scope_open = call_scope_open;
    table->scope_close = call_scope_close;
    table->scope_is_open = call_scope_is_open;
    table->scope_describe = call_scope_describe;
    table->entry_release = call_entry_release;
    table->undo_add = call_undo_add;
    table->memory_alloc = call_memory_alloc;
    table->feature_scope = call_feature_scope;
    table->actor_scope = call_actor_scope;
    table->component_scope = call_component_scope;
    table->link_open = call_link_open;
    table->host_state = call_host_state;
    table->world_state = call_world_state;
}
