/* The order of ticks: by how long a chain of `after` leads to each, and then by name. */
#include "base/names.h"
#include "world/tick/tick.h"

/* Which ticks a walk sees: those of one group. The two versions of a feature that is being reloaded
 * are not ordered against each other, so the new one may reverse the old one's order. */
struct view {
    davit_tick_group group;
    enum reload_phase hidden;
    bool is_wide; /* a bare name means all the ticks that have it */
};

static struct view view_of(const struct tick *tick) {
    bool is_leaving = tick->origin->holder->reload_phase == RELOAD_LEAVING;
    return (struct view){tick->group, is_leaving ? RELOAD_ARRIVING : RELOAD_LEAVING, true};
}

static bool sees(const struct view *view, const struct tick *tick) {
    return tick->group == view->group && tick->origin->holder->reload_phase != view->hidden;
}

/* What a node waits for: the next after `previous`, or with NULL the first. */
static struct tick_node *next_awaited(const struct view *view, const struct tick_node *node,
                                      const struct tick_node *previous) {
    if (!node->is_name && view->is_wide)
        return previous ? NULL : (struct tick_node *)((const struct tick *)node)->after.name;
    if (!node->is_name)
        return (struct tick_node *)tick_reference_next(
            &((const struct tick *)node)->after, view->group, (const struct tick_name *)previous);
    const struct tick_name *name = (const struct tick_name *)node;
    if (previous && previous->is_name)
        return list_step(&name->qualified, &((const struct tick_name *)previous)->in_bare,
                         offsetof(struct tick_name, in_bare));
    const struct link *at = previous ? &((const struct tick *)previous)->in_name : &name->ticks;
    for (struct tick *tick;
         (tick = list_step(&name->ticks, at, offsetof(struct tick, in_name))) != NULL;
         at = &tick->in_name) {
        if (sees(view, tick)) return &tick->node;
    }
    return (struct tick_node *)LIST_FIRST(struct tick_name, &name->qualified, in_bare);
}

/* Breadth first from a tick, queued through the nodes themselves. */
struct search {
    struct view view;
    struct tick_node *start, *last;
    uint64_t pass;
    size_t steps_left;
    bool has_returned;
};

/* False if the search is over. */
static bool search_step(struct search *search, struct tick_node *node) {
    search->has_returned = node == search->start;
    if (node && node->in_order.pass != search->pass) {
        node->in_order = (struct order_node){.pass = search->pass};
        search->last->in_order.next = &node->in_order;
        search->last = node;
    }
    return !search->has_returned && --search->steps_left;
}

static bool step_back(struct search *search, struct tick_node *node) {
    for (struct tick_node *at = NULL; (at = next_awaited(&search->view, node, at)) != NULL;) {
        if (!search_step(search, at)) return false;
    }
    return true;
}

/* To all that use a tick's names. */
static bool step_on(struct search *search, struct tick_node *node) {
    if (!node->is_name) {
        struct tick_name *name = ((struct tick *)node)->qualified;
        return search_step(search, &name->node) && search_step(search, &name->bare->node);
    }
    LIST_EACH(struct tick_reference, use, &((struct tick_name *)node)->uses, in_name) {
        struct tick *tick = use->is_after ? CONTAINER_OF(use, struct tick, after) : NULL;
        if (!search_step(search, tick && sees(&search->view, tick) ? &tick->node : NULL))
            return false;
    }
    return true;
}

static struct search search_from(struct tick *tick, size_t steps,
                                 bool (*step)(struct search *search, struct tick_node *node)) {
    struct search search = {view_of(tick), &tick->node,
                            &tick->node,   ++tick->origin->world->runtime->serial,
                            steps,         false};
    struct order_node *at = &tick->node.in_order;
    *at = (struct order_node){.pass = search.pass};
    while (at && step(&search, (struct tick_node *)at)) at = at->next;
    return search;
}

/* Many ticks are alike, such as one for each actor, and one more of them closes no new cycle. */
static bool has_recent_twin(const struct tick *tick) {
    enum { RECENT = 16 };
    uint32_t left = RECENT;
    LIST_EACH_BACK(const struct tick, other, &tick->qualified->ticks, in_name) {
        if (other != tick && other->group == tick->group && other->after.name == tick->after.name &&
            other->origin->holder == tick->origin->holder)
            return true;
        if (!--left) break;
    }
    return false;
}

/* The same across features, unless somebody tells this one's tick from the others by name. */
static bool has_recent_namesake(const struct tick *tick) {
    enum { RECENT = 16 };
    const struct view view = view_of(tick);
    uint32_t left = RECENT;
    LIST_EACH_BACK(const struct tick_name, name, &tick->qualified->bare->qualified, in_bare) {
        const struct tick *other = LIST_LAST(struct tick, &name->ticks, in_name);
        if (other != tick && sees(&view, other) && other->after.name == tick->after.name)
            return list_is_empty(&tick->qualified->uses);
        if (!--left) break;
    }
    return false;
}

/* It looks both ways in turn, further each time, so that joining two chains costs only the length
 * of the shorter. Looking ahead can rule a cycle out, and only looking back can prove one. */
bool tick_is_in_cycle(struct tick *tick) {
    if (!tick->after.name || has_recent_twin(tick) || has_recent_namesake(tick)) return false;
    for (size_t steps = 8;; steps *= 4) {
        struct search ahead = search_from(tick, steps, step_on);
        if (ahead.steps_left && !ahead.has_returned) return false;
        struct search back = search_from(tick, steps, step_back);
        if (back.steps_left) return back.has_returned;
    }
}

static struct order_node *next_parent(const struct order *order, const struct order_node *node) {
    return (struct order_node *)next_awaited(order->user, (const struct tick_node *)node,
                                             (const struct tick_node *)node->parent);
}

/* Raises each tick above those that it follows, and as far if there are none. Gives the first
 * tick that leads to a cycle, or NULL. */
static const struct tick *set_levels(const struct world *world, davit_tick_group group) {
    struct view view = {group, RELOAD_ARRIVING, false};
    struct order order = {
        .pass = ++world->runtime->serial, .next_parent = next_parent, .user = &view};
    const struct tick *stuck = NULL;
    VEC_EACH(tick, &world->ticks) {
        if ((*tick)->group == group && !order_add(&order, &(*tick)->node.in_order) && !stuck)
            stuck = *tick;
    }
    ORDER_EACH(struct tick_node, node, &order, in_order) node->level = 0;
    ORDER_EACH(struct tick_node, node, &order, in_order) {
        uint32_t level = !node->is_name && ((struct tick *)node)->after.name;
        for (const struct tick_node *at = NULL; (at = next_awaited(&view, node, at)) != NULL;) {
            if (level < at->level + !at->is_name) level = at->level + !at->is_name;
        }
        node->level = level;
    }
    return stuck;
}

static bool is_named_before(const void *first, const void *second, const void *base) {
    const struct tick *a = first;
    const struct tick *b = second;
    int order = name_compare(base, a->name, b->name);
    if (!order)
        order = rank_compare(base, (struct rank){.origin = a->origin},
                             (struct rank){.origin = b->origin});
    return order ? order < 0 : a->serial < b->serial;
}

static bool runs_before(const void *first, const void *second, const void *base) {
    const struct tick *a = first;
    const struct tick *b = second;
    if (a->group != b->group) return a->group < b->group;
    if (a->node.level != b->node.level) return a->node.level < b->node.level;
    return is_named_before(a, b, base);
}

/* A tick that is added during a reload is checked against the new version, so it can close a cycle
 * with the old. The names then decide where that is cut. */
void ticks_sort(struct world *world) {
    uint32_t groups = 0;
    VEC_EACH(tick, &world->ticks) groups |= 1U << (*tick)->group;
    for (davit_tick_group group = 0; groups >> group; group++) {
        if (!(groups >> group & 1) || !set_levels(world, group)) continue;
        sort_pointers(world->ticks.items, world->ticks.count, is_named_before, world->base);
        const struct tick *stuck = set_levels(world, group);
        if (stuck)
            base_log(world->base, DAVIT_LOG_WARNING, DAVIT_CYCLE, NULL,
                     "the ticks that '%s' is to run after form a cycle, so one of them runs early",
                     name_text(world->base, stuck->qualified->name));
    }
    sort_pointers(world->ticks.items, world->ticks.count, runs_before, world->base);
}
