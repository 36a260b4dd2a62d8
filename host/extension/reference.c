#include "extension/reference.h"

#include "extension/plain_request.h"
#include "extension/request.h"
#include "extension/winner.h"
#include "world/actor/actor.h"

/* Of a scope's references, one that it has not released; or else one whose release waits. */
ALWAYS_INLINE bool choose_reference(const struct scope *scope, struct entry *reference,
                                    struct entry **chosen) {
    if (reference->scope != scope) return false;
    if (!*chosen || !(reference->flags & ENTRY_HELD)) *chosen = reference;
    return !entry_is_released(reference);
}

static bool choose_among(const struct scope *scope, const struct request *request,
                         struct entry **chosen) {
    SEARCH_EACH(request->origin->world->ledger, struct entry, reference, &request->references,
                (uintptr_t)scope) {
        if (choose_reference(scope, reference, chosen)) return true;
    }
    return false;
}

ALWAYS_INLINE bool choose_plain(const struct scope *scope, struct row row,
                                const struct symbol *type, struct entry **chosen) {
    SEARCH_EACH(row_world(row)->ledger, struct request_reference, reference,
                row_entries(row, ON_ACTOR_PLAIN_REQUESTS), plain_reference_key(scope, type)) {
        if (reference->request->type == type && choose_reference(scope, &reference->entry, chosen))
            return true;
    }
    return false;
}

static bool is_for_defaults(const struct request *request) {
    return !request->priority && !request->when.count &&
           !(request->values && request->values->kind != DAVIT_KIND_NONE);
}

/* `but` is a request to pass over, or NULL. */
ALWAYS_INLINE struct entry *reference_for_type(const struct scope *scope, struct row row,
                                               const struct symbol *type, bool only_for_defaults,
                                               const struct request *but) {
    struct entry *chosen = NULL;
    if (!(but && but->is_shared) && choose_plain(scope, row, type, &chosen)) return chosen;
    ACTOR_REQUESTS_EACH(request, row, type) {
        if (request->subject != but && (!only_for_defaults || is_for_defaults(request->subject)) &&
            choose_among(scope, request->subject, &chosen))
            return chosen;
    }
    return chosen;
}

NO_INLINE static uint32_t count_references(const struct scope *scope, struct row row,
                                           const struct symbol *type) {
    const struct ledger *ledger = row_world(row)->ledger;
    uint32_t count = 0;
    SEARCH_EACH(ledger, struct request_reference, plain, row_entries(row, ON_ACTOR_PLAIN_REQUESTS),
                plain_reference_key(scope, type))
    count += plain->request->type == type && plain->entry.scope == scope;
    ACTOR_REQUESTS_EACH(request, row, type) {
        SEARCH_EACH(ledger, struct entry, reference,
                    &((struct request *)request->subject)->references, (uintptr_t)scope)
        count += reference->scope == scope;
    }
    return count;
}

static inline bool can_release(const struct ledger *ledger, const struct entry *reference) {
    return reference && entry_can_be_released(ledger, reference);
}

/* Scopes of one origin share a plain request while it has no rival, so that many stay cheap. */
NO_INLINE static davit_status add_beside_others(struct scope *scope, struct row row,
                                                const struct symbol *type) {
    struct ledger *ledger = row_world(row)->ledger;
    struct entry *held = reference_for_type(scope, row, type, true, NULL);
    if (held) {
        entry_keep(ledger, held, NULL);
        return DAVIT_OK;
    }
    struct plain_reference *plain = plain_reference_find(NULL, row, type);
    if (!plain || plain->reference.request->origin != scope->origin || row_has_requests(row))
        return request_defaults(scope, row, type, false, NULL);
    return plain_request_retain(scope, plain, ledger->start.flags);
}

davit_status request_add_type(struct scope *scope, struct row row, const struct type *type) {
    struct world *world = row_world(row);
    const struct definition *definition = &type->definition;
    if (UNLIKELY(!contributor_origin(definition->contributor, world->index)))
        return registry_refuse_inactive(
            &world->runtime->registry, SYMBOL_TYPE, name_text(world->base, definition->name),
            name_text(world->base, definition->contributor->name), " in this world");
    return actor_has_request(row, definition->symbol)
               ? add_beside_others(scope, row, definition->symbol)
               : request_defaults(scope, row, definition->symbol, true, NULL);
}

static const struct request *winning_request(const struct scope *scope, struct row row,
                                             const struct symbol *type) {
    const struct type *seen = (struct type *)symbol_view(type, scope->origin->holder->reload_phase);
    const struct column *column = seen ? table_column(row.page->table, seen) : NULL;
    const struct column_request *winner = column ? column_winner(column, row) : NULL;
    return winner ? winner->request : NULL;
}

/* No more than there were at first, since the callbacks of a removal may add again. The winner goes
 * last, or each of the others would have the component made afresh for a moment. */
NO_INLINE static davit_status release_all(const struct scope *scope, struct row row,
                                          const struct symbol *type) {
    struct ledger *ledger = row_world(row)->ledger;
    const uint64_t id = scope->entry.id;
    const struct request *last = winning_request(scope, row, type);
    dispatch_enter(ledger, "removal of", type->name);
    for (uint32_t left = count_references(scope, row, type); left && scope->entry.id == id;
         left--) {
        struct entry *reference = reference_for_type(scope, row, type, false, last);
        if (last && !can_release(ledger, reference)) {
            last = NULL;
            reference = reference_for_type(scope, row, type, false, NULL);
        }
        if (can_release(ledger, reference)) (void)world_release(ledger, reference);
    }
    dispatch_leave(ledger);
    return DAVIT_OK;
}

davit_status request_remove_type(const struct scope *scope, struct row row,
                                 const struct symbol *type) {
    struct world *world = row_world(row);
    struct entry *reference = reference_for_type(scope, row, type, false, NULL);
    if (!can_release(world->ledger, reference))
        return fail(world->base, DAVIT_ABSENT, "this scope has not asked for a %s on this %s",
                    name_text(world->base, type->name), row_class_name(row));
    bool is_only = !row_has_requests(row) && !((struct plain_reference *)reference)->is_retained;
    return is_only ? world_release(world->ledger, reference) : release_all(scope, row, type);
}

davit_status request_release(struct world *world, const struct scope *scope, davit_request handle) {
    struct plain_reference *plain = plain_request_find(world, handle);
    struct entry *reference = NULL;
    struct request *request;
    if (plain) {
        if (!choose_reference(scope, &plain->reference.entry, &reference))
            choose_plain(scope, plain->row, plain->reference.request->type, &reference);
    } else {
        TRY(request_find(world, handle, &request));
        choose_among(scope, request, &reference);
    }
    return can_release(world->ledger, reference)
               ? world_release(world->ledger, reference)
               : fail(world->base, DAVIT_ABSENT, "this scope holds no reference to the request");
}
