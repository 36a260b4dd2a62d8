#include "extension/winner.h"

/* The requests that hold for one actor and not for all, with some that have ceased to. It is only a
 * shortcut, so it is dropped whenever it cannot be kept up. */
struct shortlist {
    struct tree *contenders; /* by serial */
    davit_actor actor;
    bool is_receiver;
};

static struct rank rank_of(const struct column_request *item) {
    return (struct rank){item->specificity, item->request->priority, item->request->origin};
}

static bool beats(const void *first, const void *second) {
    const struct column_request *a = first;
    const struct column_request *b = second;
    if (!b) return true;
    if (!a->request) return b->request && b->request->class;
    if (!b->request) return !a->request->class;
    int order = rank_compare(a->column->table->world->base, rank_of(a), rank_of(b));
    return order ? order < 0 : a->request->serial < b->request->serial;
}

static const struct column_request *better(const struct column_request *a,
                                           const struct column_request *b) {
    return a && (!b || beats(a, b)) ? a : b;
}

static void choose(struct tree *node) {
    contender_choose(node, beats);
}

static bool is_standing(const struct request *request) {
    return request->class && !request->when.count;
}

static bool holds(const struct column_request *column_request, struct row row) {
    return !column_request->request->when.count ||
           (row_has(row, ROW_RECEIVER) && request_has_facts(column_request->request, row));
}

void column_set_best(struct column *column, struct column_request *best) {
    column->requests->best = best;
    column->standing = best ? &best->recipe : NULL;
    column->table->cache_revision++;
}

void column_choose(struct column *column) {
    const struct column_requests *requests = column->requests;
    struct column_request *own = requests->own ? requests->own : requests->next_own;
    struct column_request *standing = contender_best(requests->on_classes);
    column_rank(column, own ? own->own_rank : UINT32_MAX);
    column_set_best(column, standing && beats(standing, own) ? standing : own);
}

/* The key of an actor's shortlist, which is never 0. */
static uint64_t slot_key(davit_actor actor) {
    return (uint64_t)(uint32_t)actor.id + 1;
}

static void shortlist_drop(const struct column *column, struct shortlist *list) {
    struct base *base = column->table->world->base;
    struct map *lists = &column->requests->shortlists;
    map_remove(lists, slot_key(list->actor));
    tree_free(base, list->contenders);
    mem_free(base, list);
    if (!lists->count) map_free(base, lists);
}

static struct shortlist *shortlist_find(const struct column *column, struct row row) {
    struct shortlist *list = map_get(&column->requests->shortlists, slot_key(row_actor(row)));
    if (!list ||
        (list->actor.id == row_actor(row).id && list->is_receiver == row_has(row, ROW_RECEIVER)))
        return list;
    shortlist_drop(column, list);
    return NULL;
}

static struct tree *find_contender(const struct shortlist *list,
                                   const struct column_request *item) {
    return tree_find(list->contenders, (uint64_t[2]){item->request->serial});
}

/* The three things that can happen to an item of a shortlist. False if the list is to be dropped.
 */
static bool shortlist_add(struct shortlist *list, struct column_request *item) {
    struct world *world = item->column->table->world;
    struct row row = directory_find(&world->runtime->directory, list->actor);
    if (!row.page) return false;
    if (!holds(item, row) || find_contender(list, item)) return true;
    struct contender *contender = mem_alloc(world->base, sizeof *contender);
    if (!contender) return false;
    *contender = (struct contender){.node.key = {item->request->serial}, .item = item};
    list->contenders = tree_insert(list->contenders, &contender->node, choose);
    return true;
}

static bool shortlist_remove(struct shortlist *list, struct column_request *item) {
    struct tree *node = find_contender(list, item);
    if (node) list->contenders = tree_remove(list->contenders, node, choose);
    mem_free(item->column->table->world->base, node);
    return true;
}

static bool shortlist_update(struct shortlist *list, struct column_request *item) {
    const struct tree *node = find_contender(list, item);
    if (node) tree_update(list->contenders, node, choose);
    return true;
}

static void shortlists_change(struct column_request *item,
                              bool (*change)(struct shortlist *, struct column_request *)) {
    const struct map *lists = &item->column->requests->shortlists;
    if (item->request->is_shared) return;
    if (!item->request->class) {
        struct shortlist *list = shortlist_find(item->column, item->request->row);
        if (list && !change(list, item)) shortlist_drop(item->column, list);
        return;
    }
    /* Dropping one moves others back, so some are met twice, which does no harm. */
    for (uint32_t i = 0; i < lists->capacity;) {
        struct shortlist *list = lists->slots[i].value;
        if (list && !change(list, item))
            shortlist_drop(item->column, list);
        else
            i++;
    }
}

void contest_enter(struct column_request *column_request) {
    const struct request *request = column_request->request;
    struct column_requests *requests = column_request->column->requests;
    column_request->contender = (struct contender){
        .node.key = {request->serial}, .item = is_standing(request) ? column_request : NULL};
    if (request->class)
        requests->on_classes =
            tree_insert(requests->on_classes, &column_request->contender.node, choose);
    if (!is_standing(request))
        shortlists_change(column_request, shortlist_add);
    else if (beats(column_request, requests->best))
        column_set_best(column_request->column, column_request);
}

void contest_leave(struct column_request *column_request) {
    const struct column *column = column_request->column;
    struct column_requests *requests = column->requests;
    if (column_request->request->class)
        requests->on_classes =
            tree_remove(requests->on_classes, &column_request->contender.node, choose);
    if (is_standing(column_request->request)) return;
    shortlists_change(column_request, shortlist_remove);
    if (!list_is_empty(&requests->conditional) || !list_is_empty(&requests->personal)) return;
    for (uint32_t i = 0; i < requests->shortlists.capacity;) {
        if (requests->shortlists.slots[i].value)
            shortlist_drop(column, requests->shortlists.slots[i].value);
        else
            i++;
    }
}

void contest_rerank(struct column_request *column_request) {
    struct column *column = column_request->column;
    if (is_standing(column_request->request))
        tree_update(column->requests->on_classes, &column_request->contender.node, choose);
    else
        shortlists_change(column_request, shortlist_update);
    column_choose(column);
}

void contest_offer(struct column_request *column_request, struct row row) {
    struct shortlist *list = shortlist_find(column_request->column, row);
    if (list && !shortlist_add(list, column_request)) shortlist_drop(column_request->column, list);
}

/* A search of all the requests that may hold for one actor and not for another. */
struct poll {
    const struct column_request *winner;
    uint32_t count;
    struct shortlist *list; /* to fill, if not NULL */
    bool has_failed;
};

static void poll_one(struct poll *poll, struct column_request *item, struct row row) {
    poll->count++;
    if (holds(item, row)) poll->winner = better(item, poll->winner);
    if (poll->list && !poll->has_failed) poll->has_failed = !shortlist_add(poll->list, item);
}

static struct poll poll_all(const struct column *column, struct row row, struct shortlist *list) {
    struct poll poll = {.winner = column->requests->best, .list = list};
    LIST_EACH(struct column_request, item, &column->requests->conditional, in_column)
        poll_one(&poll, item, row);
    if (list_is_empty(&column->requests->personal)) return poll;
    SEARCH_EACH(row_world(row)->ledger, const struct scope, scope,
                row_entries(row, ON_ACTOR_REQUESTS),
                request_key_for(COMPONENTS_BY_TYPE, column->type->definition.symbol->id)) {
        LIST_EACH(struct column_request, item, &((struct request *)scope->subject)->columns,
                  in_request) {
            if (item->column == column) poll_one(&poll, item, row);
        }
    }
    return poll;
}

const struct column_request *plain_request_on(const struct column *column, struct row row) {
    const struct plain_reference *plain =
        list_is_empty(&column->requests->shared)
            ? NULL
            : plain_reference_find(NULL, row, column->type->definition.symbol);
    LIST_EACH(const struct column_request, item, plain ? &plain->reference.request->columns : NULL,
              in_request) {
        if (item->column == column) return item;
    }
    return NULL;
}

const struct column_request *column_winner(const struct column *column, struct row row) {
    return better(plain_request_on(column, row), poll_all(column, row, NULL).winner);
}

static void shortlist_make(const struct column *column, struct row row) {
    struct shortlist *list = map_open(row_world(row)->base, &column->requests->shortlists,
                                      slot_key(row_actor(row)), sizeof *list);
    if (!list) return;
    *list = (struct shortlist){.actor = row_actor(row), .is_receiver = row_has(row, ROW_RECEIVER)};
    if (poll_all(column, row, list).has_failed) shortlist_drop(column, list);
}

NO_INLINE static const struct column_request *winner_but_for_plain(const struct column *column,
                                                                   struct row row) {
    struct shortlist *list = shortlist_find(column, row);
    if (!list) {
        struct poll poll = poll_all(column, row, NULL);
        if (poll.count > SHORT_LIST) shortlist_make(column, row);
        return poll.winner;
    }
    struct column_request *first;
    while ((first = contender_best(list->contenders)) != NULL && !holds(first, row))
        shortlist_remove(list, first);
    return better(first, column->requests->best);
}

const struct column_request *column_winner_kept(const struct column *column, struct row row) {
    const struct column_requests *requests = column->requests;
    bool has_rivals = !list_is_empty(&requests->conditional) || !list_is_empty(&requests->personal);
    return better(plain_request_on(column, row),
                  has_rivals ? winner_but_for_plain(column, row) : requests->best);
}
