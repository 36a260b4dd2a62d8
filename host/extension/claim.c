#include "extension/claim.h"

#include "extension/reach.h"
#include "extension/sync.h"
#include "scope/dispatch.h"

#include <string.h>

static bool beats(const struct claim *a, const struct claim *b) {
    if (!b) return true;
    if (!a->request) return b->request && b->request->class;
    if (!b->request) return !a->request->class;
    int order = rank_compare(a->column->table->world->base, claim_rank(a), claim_rank(b));
    return order ? order < 0 : a->request->serial < b->request->serial;
}

static void set_best(struct column *column, struct claim *best) {
    column->claims->best = best;
    column->standing = best ? &best->recipe : NULL;
    column->table->plan_revision++;
}

void claims_choose(struct column *column) {
    const struct claims *claims = column->claims;
    struct claim *best = claims->own ? claims->own : claims->next_own;
    column_rank(column, best ? best->own_rank : UINT32_MAX);
    LIST_EACH(struct claim, claim, &claims->standing, in_column) {
        if (beats(claim, best)) best = claim;
    }
    set_best(column, best);
}

static bool holds(const struct claim *claim, struct row row) {
    return !claim->request->when.count ||
           (row_has(row, ROW_RECEIVER) && !request_missing_fact(claim->request, row));
}

const struct claim *claims_winner(const struct column *column, struct row row) {
    const struct claim *winner = column->claims->best;
    LIST_EACH(const struct claim, claim, &column->claims->conditional, in_column) {
        if (holds(claim, row) && beats(claim, winner)) winner = claim;
    }
    if (list_is_empty(&column->claims->personal)) return winner;
    LIST_EACH(const struct scope, scope, row_ties(row, TIE_REQUESTS), entry.tie) {
        LIST_EACH(const struct claim, claim, &((struct request *)scope->subject)->claims,
                  in_request) {
            if (claim->column == column && holds(claim, row) && beats(claim, winner))
                winner = claim;
        }
    }
    return winner;
}

bool claims_are_empty(const struct claims *claims) {
    return !claims->best && list_is_empty(&claims->conditional) && list_is_empty(&claims->personal);
}

static const struct type *predecessor_of(const struct type *type) {
    return type->definition.owner->era == ERA_ARRIVING
               ? (struct type *)definition_twin(&type->definition)
               : NULL;
}

static void claim_write(struct claim *claim, const davit_value *values) {
    struct base *base = claim->column->table->world->base;
    const struct type *type = claim->column->type;
    const struct type *old = predecessor_of(type);
    type_write_values(base, type, values, claim->bytes);
    claim->recipe.fingerprint = type_fingerprint(type, claim->bytes);
    if (!old) return;
    type_write_values(base, old, values, claim->bytes + type->size);
    claim->recipe.old_fingerprint = type_fingerprint(old, claim->bytes + type->size);
}

/* Makes a claim with the type's defaults, and its column if that is new. It is in no list yet. */
static davit_status claim_make(struct table *table, struct type *type, struct claim **made) {
    struct world *world = table->world;
    const struct type *old = predecessor_of(type);
    struct column *column = table_column(table, type);
    struct claim *claim =
        mem_alloc(world->base, sizeof *claim + type->size + (old ? old->size : 0));
    struct claims *claims = claim && !column ? mem_alloc(world->base, sizeof *claims) : NULL;
    davit_status status =
        !claim || (!column && !claims) ? DAVIT_NO_MEMORY : column_open(table, type, &column);
    if (status) {
        mem_free(world->base, claim);
        mem_free(world->base, claims);
        return status;
    }
    if (claims) {
        claims->hold = world->manager->hold;
        column->claims = claims;
        column->watched = is_needed(world->manager, type->definition.symbol);
    }
    column->claims->revision++;
    table->world->departures++;
    claim->column = column;
    claim->recipe.bytes = memcpy(claim->bytes, type->defaults, type->size);
    if (old) memcpy(claim->bytes + type->size, old->defaults, old->size);
    *made = claim;
    return DAVIT_OK;
}

davit_status claims_stake_class(struct table *table, const struct class *class) {
    struct base *base = table->world->base;
    const struct class **line = mem_alloc(base, (class->depth + 1) * sizeof(void *));
    if (!line) return DAVIT_NO_MEMORY;
    for (const struct class *at = class; at; at = at->parent) line[at->depth] = at;

    davit_status status = DAVIT_OK;
    uint32_t rank = 0;
    if (class != table->class) table->has_successor = true;
    for (uint32_t depth = 0; depth <= class->depth && !status; depth++) {
        VEC_EACH(component, &line[depth]->components) {
            const struct column *column = table_column(table, component->type);
            struct claim *claim = !column                 ? NULL
                                  : class == table->class ? column->claims->own
                                                          : column->claims->next_own;
            if (!claim) {
                status = claim_make(table, component->type, &claim);
                if (status) break;
                claim->own_rank = ++rank;
                *(class == table->class ? &claim->column->claims->own
                                        : &claim->column->claims->next_own) = claim;
                claims_choose(claim->column);
            }
            claim_write(claim, component->values);
        }
    }
    mem_free(base, (void *)line);
    return status;
}

static struct link *list_for(const struct request *request, struct claims *claims) {
    return !request->class       ? &claims->personal
           : request->when.count ? &claims->conditional
                                 : &claims->standing;
}

static bool has_claim(const struct request *request, const struct column *column) {
    if (!column) return false;
    if (!request->class) {
        LIST_EACH(const struct claim, claim, &request->claims, in_request) {
            if (claim->column == column) return true;
        }
        return false;
    }
    LIST_EACH(const struct claim, claim, list_for(request, column->claims), in_column) {
        if (claim->request == request) return true;
    }
    return false;
}

static davit_status stake(struct request *request, struct table *table, struct type *type,
                          bool is_new) {
    if (!type || !owner_is_in(type->definition.owner, table->world->index)) {
        table->world->manager->has_dormant = true;
        return DAVIT_OK;
    }
    enum era era = type->definition.owner->era;
    if (era == ERA_STEADY) era = request->origin->holder->era;
    bool is_migrating = era == ERA_ARRIVING && table->has_successor;
    if (era != ERA_STEADY && !is_migrating && table_is_hidden_from(table, era)) return DAVIT_OK;
    if (!is_new && has_claim(request, table_column(table, type))) return DAVIT_OK;
    struct claim *claim;
    TRY(claim_make(table, type, &claim));
    claim->request = request;
    claim_write(claim, request->values);
    struct claims *claims = claim->column->claims;
    struct link *list = list_for(request, claims);
    list_append(list, &claim->in_column);
    list_append(&request->claims, &claim->in_request);
    if (list == &claims->standing && beats(claim, claims->best)) set_best(claim->column, claim);
    if (list == &claims->conditional) table->reach->conditional++;
    reach_update(table);
    return DAVIT_OK;
}

/* A request that is no part of a reload is for both versions of its type, until the commit. */
davit_status claims_stake(struct request *request, struct table *table, bool is_new) {
    enum era era = request->origin->holder->era;
    struct definition *own = symbol_view(request->type, era);
    struct definition *next = era == ERA_STEADY ? symbol_view(request->type, ERA_ARRIVING) : NULL;
    TRY(stake(request, table, (struct type *)own, is_new));
    return next && next != own ? stake(request, table, (struct type *)next, is_new) : DAVIT_OK;
}

void claim_drop(struct claim *claim) {
    struct column *column = claim->column;
    struct claims *claims = column->claims;
    if (claim->request && list_for(claim->request, claims) == &claims->conditional)
        column->table->reach->conditional--;
    if (claims->own == claim) claims->own = NULL;
    if (claims->next_own == claim) claims->next_own = NULL;
    list_remove(&claim->in_column);
    list_remove(&claim->in_request);
    claims->revision++;
    if (claims->best == claim) claims_choose(column);
    reach_update(column->table);
    dispatch_retire(column->table->world->ledger, claim);
}

void claims_drop_all(struct column *column) {
    struct claims *claims = column->claims;
    struct link *lists[] = {&claims->standing, &claims->conditional, &claims->personal};
    set_best(column, NULL);
    if (claims->own) claim_drop(claims->own);
    if (claims->next_own) claim_drop(claims->next_own);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        while (!list_is_empty(lists[i])) claim_drop(LIST_FIRST(struct claim, lists[i], in_column));
    }
}

/* Whether the claim can make a difference to any actor. */
static bool matters(const struct claim *claim) {
    return claim == claim->column->claims->best || claim->request->when.count ||
           !claim->request->class;
}

static davit_status sync_for(const struct request *request, struct column *column) {
    return request->class ? column_sync(column) : column_sync_row(column, request->row);
}

davit_status claims_apply(struct request *request) {
    if (request->class) {
        VEC_EACH(table, &node_find(request->origin->world->manager, request->class)->tables)
            TRY(claims_stake(request, *table, true));
    } else {
        TRY(claims_stake(request, request->row.page->table, true));
    }
    /* A callback may end the request, which empties this list; it cannot change it otherwise, but
     * by adding claims that are in effect already. */
    LIST_EACH(struct claim, claim, &request->claims, in_request) {
        if (matters(claim)) TRY(sync_for(request, claim->column));
        if (request->ended) break;
    }
    return DAVIT_OK;
}

void claims_withdraw(struct request *request) {
    for (struct claim *claim;
         (claim = LIST_LAST(struct claim, &request->claims, in_request)) != NULL;) {
        struct column *column = claim->column;
        bool mattered = matters(claim);
        claim_drop(claim);
        if (mattered)
            manager_fault(request->origin->world, sync_for(request, column),
                          column->type->definition.owner);
    }
}
