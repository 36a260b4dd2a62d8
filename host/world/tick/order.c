/* The order of ticks: by how long a chain of `after` and `before` leads to each, and then by name.
 */
#include "base/names.h"
#include "world/tick/tick.h"

/* Which ticks a walk sees: those of one group. The two versions of a feature that is being reloaded
 * are not ordered against each other, so the new one may reverse the old one's order. Nor are
 * the ticks that a switch brings and those that it takes away. */
struct view {
    davit_tick_group group;
    enum reload_phase hidden;
};

static struct view view_of(const struct tick *tick) {
    bool is_leaving = tick->origin->holder->reload_phase == RELOAD_LEAVING;
    return (struct view){tick->group, is_leaving ? RELOAD_ARRIVING : RELOAD_LEAVING};
}

static bool sees(const struct view *view, const struct tick *tick) {
    const struct world *world = tick->origin->world;
    return tick->group == view->group && tick->origin->holder->reload_phase != view->hidden &&
           (!world->will_stay || view->hidden != RELOAD_LEAVING ||
            world->will_stay(world->outlook, tick->origin));
}

static struct tick_name *name_of(const struct tick_node *node) {
    return node->step == STEP_END ? CONTAINER_OF(node, struct tick_name, end)
                                  : CONTAINER_OF(node, struct tick_name, start);
}

static struct tick_node *next_for_tick(struct tick *tick, const struct tick_node *previous) {
    struct tick_node *own = &tick->qualified->start;
    if (!previous) return own;
    if (previous == own) return &tick->qualified->bare->start;
    uint32_t i = previous->step == STEP_END
                     ? (uint32_t)(tick->node.followed - tick->references.items) + 1
                     : 0;
    for (; i < tick->references.count; i++) {
        const struct tick_reference *reference = tick->node.followed = &tick->references.items[i];
        if (reference->use == USE_AFTER) return &reference->name->end;
    }
    return NULL;
}

static struct tick_node *next_for_start(const struct view *view, struct tick_name *name,
                                        const struct tick_node *previous) {
    const struct link *at = previous ? &name->start.followed->in_name : &name->leaders;
    for (const struct tick_reference *leader;
         (leader = list_step(&name->leaders, at, offsetof(struct tick_reference, in_name))) != NULL;
         at = &leader->in_name) {
        name->start.followed = leader;
        if (sees(view, leader->tick)) return &leader->tick->node;
    }
    return NULL;
}

static struct tick_node *next_for_end(const struct view *view, const struct tick_name *name,
                                      const struct tick_node *previous) {
    bool is_past_ticks = previous && previous->step == STEP_END;
    if (!is_past_ticks) {
        const struct link *at = previous ? &((const struct tick *)previous)->in_name : &name->ticks;
        for (struct tick *tick;
             (tick = list_step(&name->ticks, at, offsetof(struct tick, in_name))) != NULL;
             at = &tick->in_name) {
            if (sees(view, tick)) return &tick->node;
        }
    }
    struct tick_name *next =
        list_step(&name->qualified, is_past_ticks ? &name_of(previous)->in_bare : &name->qualified,
                  offsetof(struct tick_name, in_bare));
    return next ? &next->end : NULL;
}

/* What a node waits for: the next after `previous`, which was the latest answer for this node, or
 * with NULL the first. */
static struct tick_node *next_awaited(const struct view *view, struct tick_node *node,
                                      const struct tick_node *previous) {
    if (node->step == STEP_TICK) return next_for_tick((struct tick *)node, previous);
    return node->step == STEP_START ? next_for_start(view, name_of(node), previous)
                                    : next_for_end(view, name_of(node), previous);
}

/* Breadth first from a tick, queued through the nodes themselves. */
struct search {
    struct view view;
    struct tick_node *start, *last;
    struct tick_node *at; /* the node that it steps from, which is the `parent` of what it finds */
    uint64_t pass;
    size_t steps_left;
    bool has_returned;
};

/* False if the search is over. */
static bool search_step(struct search *search, struct tick_node *node) {
    search->has_returned = node == search->start;
    if (node && node->in_order.pass != search->pass) {
        node->in_order = (struct order_node){.parent = &search->at->in_order, .pass = search->pass};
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

static bool step_to_tick(struct search *search, struct tick *tick) {
    return search_step(search, tick && sees(&search->view, tick) ? &tick->node : NULL);
}

static bool step_to_ticks(struct search *search, const struct tick_name *name) {
    LIST_EACH(struct tick, tick, &name->ticks, in_name) {
        if (!step_to_tick(search, tick)) return false;
    }
    return true;
}

/* To all that wait for a node. */
static bool step_on(struct search *search, struct tick_node *node) {
    if (node->step == STEP_TICK) {
        const struct tick *tick = (struct tick *)node;
        VEC_EACH(reference, &tick->references) {
            if (reference->use == USE_BEFORE && !search_step(search, &reference->name->start))
                return false;
        }
        return search_step(search, &tick->qualified->end) &&
               search_step(search, &tick->qualified->bare->end);
    }
    const struct tick_name *name = name_of(node);
    if (node->step == STEP_START) {
        LIST_EACH(const struct tick_name, qualified, &name->qualified, in_bare) {
            if (!step_to_ticks(search, qualified)) return false;
        }
        return step_to_ticks(search, name);
    }
    LIST_EACH(const struct tick_reference, use, &name->uses, in_name) {
        if (!step_to_tick(search, use->use == USE_AFTER ? use->tick : NULL)) return false;
    }
    return true;
}

static struct search search_from(struct tick *tick, size_t steps,
                                 bool (*step)(struct search *search, struct tick_node *node)) {
    struct search search = {.view = view_of(tick),
                            .start = &tick->node,
                            .last = &tick->node,
                            .at = &tick->node,
                            .pass = ++tick->origin->world->runtime->serial,
                            .steps_left = steps};
    tick->node.in_order = (struct order_node){.pass = search.pass};
    while (search.at && step(&search, search.at))
        search.at = (struct tick_node *)search.at->in_order.next;
    return search;
}

static bool refer_alike(const struct tick *a, const struct tick *b) {
    if (a->references.count != b->references.count) return false;
    for (uint32_t i = 0; i < a->references.count; i++) {
        const struct tick_reference *first = &a->references.items[i];
        const struct tick_reference *second = &b->references.items[i];
        if (first->name != second->name || first->use != second->use) return false;
    }
    return true;
}

/* Many ticks are alike, such as one for each actor, and one more of them closes no new cycle. */
static bool has_recent_twin(const struct tick *tick) {
    enum { RECENT = 16 };
    uint32_t left = RECENT;
    LIST_EACH_BACK(const struct tick, other, &tick->qualified->ticks, in_name) {
        if (other != tick && other->group == tick->group && refer_alike(other, tick) &&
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
        if (other != tick && sees(&view, other) && refer_alike(other, tick))
            return list_is_empty(&tick->qualified->uses) &&
                   list_is_empty(&tick->qualified->leaders);
        if (!--left) break;
    }
    return false;
}

static bool may_wait(const struct tick *tick) {
    VEC_EACH(reference, &tick->references) {
        if (reference->use == USE_AFTER) return true;
    }
    return !list_is_empty(&tick->qualified->leaders) ||
           !list_is_empty(&tick->qualified->bare->leaders);
}

/* Names the first step of a search that went back from a tick, and returned to it. */
static davit_status refuse_cycle(const struct search *back) {
    const struct tick *tick = (struct tick *)back->start;
    struct base *base = tick->origin->world->base;
    const struct tick_node *first = back->at;
    const struct tick_node *second = back->start;
    while (first->in_order.parent != &back->start->in_order) {
        second = first;
        first = (struct tick_node *)first->in_order.parent;
    }
    const char *name = name_text(base, name_of(first)->name);
    if (first->step == STEP_END)
        return fail(base, DAVIT_CYCLE, "the tick '%s' is to run after '%s', which runs after it",
                    name_text(base, tick->name), name);
    return fail(base, DAVIT_CYCLE, "the tick '%s' is to run before '%s', which runs before it",
                name_text(base, ((const struct tick *)second)->qualified->name), name);
}

/* It looks both ways in turn, further each time, so that joining two chains costs only the length
 * of the shorter. Looking ahead can rule a cycle out, and only looking back can prove one. */
davit_status tick_check_cycle(struct tick *tick) {
    if (!may_wait(tick) || has_recent_twin(tick) || has_recent_namesake(tick)) return DAVIT_OK;
    for (size_t steps = 8;; steps *= 4) {
        struct search ahead = search_from(tick, steps, step_on);
        if (ahead.steps_left && !ahead.has_returned) return DAVIT_OK;
        struct search back = search_from(tick, steps, step_back);
        if (back.steps_left) return back.has_returned ? refuse_cycle(&back) : DAVIT_OK;
    }
}

static struct order_node *next_parent(const struct order *order, const struct order_node *node) {
    return (struct order_node *)next_awaited(order->user, (struct tick_node *)node,
                                             (const struct tick_node *)node->parent);
}

static void raise_to(struct tick_node *node, uint32_t level) {
    if (node->level < level) node->level = level;
}

static void set_level(const struct view *view, struct tick_node *node) {
    for (const struct tick_node *at = NULL; (at = next_awaited(view, node, at)) != NULL;) {
        raise_to(node, at->level + (at->step == STEP_TICK));
        if (node->step == STEP_TICK && at->step == STEP_END) raise_to(node, 1);
    }
}

/* Raises each tick above those that it follows, and as far if there are none. Gives the first
 * tick that leads to a cycle, or NULL. */
static const struct tick *set_levels(const struct world *world, davit_tick_group group) {
    struct view view = {group, RELOAD_ARRIVING};
    struct order order = {
        .pass = ++world->runtime->serial, .next_parent = next_parent, .user = &view};
    const struct tick *stuck = NULL;
    VEC_EACH(tick, &world->ticks) {
        if ((*tick)->group == group && !order_add(&order, &(*tick)->node.in_order) && !stuck)
            stuck = *tick;
    }
    ORDER_EACH(struct tick_node, node, &order, in_order) node->level = 0;
    ORDER_EACH(struct tick_node, node, &order, in_order) set_level(&view, node);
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
