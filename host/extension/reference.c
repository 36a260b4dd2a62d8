#include "extension/reference.h"

#include "extension/plain_request.h"
#include "extension/request.h"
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

ALWAYS_INLINE struct entry *reference_for_type(const struct scope *scope, struct row row,
                                               const struct symbol *type) {
    struct entry *chosen = NULL;
    if (choose_plain(scope, row, type, &chosen)) return chosen;
    ACTOR_REQUESTS_EACH(request, row, type) {
        if (choose_among(scope, request->subject, &chosen)) return chosen;
    }
    return chosen;
}

/* Play may release what a paused change has, since that may yet fail. */
static inline bool can_release(const struct ledger *ledger, const struct entry *reference) {
    return reference && !(reference->flags & ENTRY_HELD) &&
           !(ledger->recording && entry_is_released(reference));
}

davit_status request_add_type(struct scope *scope, struct row row, const struct type *type) {
    struct world *world = row_world(row);
    const struct definition *definition = &type->definition;
    if (UNLIKELY(!contributor_origin(definition->contributor, world->index)))
        return fail(world->base, DAVIT_ABSENT,
                    "the component type '%s' belongs to the feature '%s', which is not active",
                    name_text(world->base, definition->name),
                    name_text(world->base, definition->contributor->name));
    bool is_first = !actor_has_request(row, definition->symbol);
    struct entry *held = is_first ? NULL : reference_for_type(scope, row, definition->symbol);
    if (!held) return request_defaults(scope, row, definition->symbol, is_first, NULL);
    entry_keep(world->ledger, held, NULL);
    return DAVIT_OK;
}

davit_status request_remove_type(const struct scope *scope, struct row row,
                                 const struct symbol *type) {
    struct world *world = row_world(row);
    struct entry *reference = reference_for_type(scope, row, type);
    if (can_release(world->ledger, reference)) return world_release(world->ledger, reference);
    return fail(world->base, DAVIT_ABSENT, "this scope has not asked for a %s on this %s",
                name_text(world->base, type->name), row_class_name(row));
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
