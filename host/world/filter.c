/* Filters are put in order for each event, from the ranks that they have then, so nothing records
 * the order that they came in but the serial that settles a feature's own ties. */
#include "world/filter.h"

#include "base/values.h"
#include "scope/billing.h"
#include "world/actor/actor.h"

#include <math.h>

static davit_name filter_label(const struct entry *entry) {
    return ((const struct filter *)entry)->event;
}

static uint64_t filter_key(const struct entry *entry, uint32_t n) {
    return n ? 0 : filter_label(entry).key;
}

static struct world *filter_world(const struct filter *filter) {
    return filter->entry.scope->origin->world;
}

static uint32_t *count_of(const struct filter *filter) {
    return &filter_world(filter)->filter_counts[filter->event.key % EVENT_BUCKETS];
}

static const struct link *filters_of(const struct world *world, struct row row) {
    return row.page ? row_entries(row, ON_ACTOR_FILTERS) : &world->filters;
}

void filter_renew(struct filter *filter) {
    filter->serial = ++filter_world(filter)->runtime->serial;
}

static davit_status add(struct scope *scope, struct row row, struct filter made,
                        davit_entry *handle) {
    struct world *world = scope->origin->world;
    struct filter *filter;
    if (row.page) {
        TRY(ACTOR_ENTRY_ADD(scope, &filter_kind, row, ON_ACTOR_FILTERS, &filter));
    } else {
        TRY(ENTRY_ADD(world->ledger, scope, &filter_kind, &filter));
        list_append(&world->filters, &filter->entry.in_subject);
    }
    made.entry = filter->entry;
    *filter = made;
    filter_renew(filter);
    TRY(entry_index(world->ledger, filters_of(world, row), filter_key));
    ++*count_of(filter);
    entry_give(&filter->entry, handle);
    return DAVIT_OK;
}

static void undo_filter(struct ledger *ledger, struct entry *entry) {
    (void)ledger;
    --*count_of((struct filter *)entry);
}

static davit_status copy_filter(const struct entry *entry, struct scope *to, davit_entry *copy) {
    const struct filter *old = (const struct filter *)entry;
    return old->actor.id ? DAVIT_OK : add(to, (struct row){0}, *old, copy);
}

const struct entry_kind filter_kind = {
    .name = "filter", .undo = undo_filter, .label = filter_label, .copy = copy_filter};

davit_status filter_add(struct scope *scope, const davit_filter_desc *desc, davit_entry *handle) {
    struct world *world = scope->origin->world;
    struct filter filter = {
        .actor = desc->actor, .run = desc->run, .user = desc->user, .priority = desc->priority};
    struct row row = {0};
    if (desc->class_name && desc->actor.id)
        return fail(world->base, DAVIT_INVALID, "a filter names a class or an actor, not both");
    TRY(name_intern(world->base, desc->event, &filter.event));
    if (desc->actor.id) TRY(actor_find(world, desc->actor, &row));
    if (desc->class_name) {
        struct viewer viewer = origin_viewer(scope->origin);
        struct class *class;
        TRY(class_find(&world->runtime->registry, &viewer, desc->class_name, &class));
        filter.class = class->definition.symbol;
    }
    return add(scope, row, filter, handle);
}

/* Editing */

/* One event on its way through its filters. */
struct passage {
    davit_event_editor editor;
    struct base *base;
    struct arena *arena;
    davit_event *event;
    bool is_consumed;
};

/* Whoever hears the event may read the member for the kind that is sent, so a number keeps that. */
static davit_value in_kind_of(struct base *base, const davit_value *sent, davit_value value) {
    const struct kind *from = kind_of(value.kind);
    const struct kind *to = kind_of(sent->kind);
    davit_value kept = {.kind = sent->kind};
    if (!kind_is_number(value.kind) || !kind_is_number(sent->kind)) return value;
    bool is_exact = from->most && to->most && !value_convert(base, &value, sent->kind, &kept);
    if (!is_exact) to->store(kept.as.raw, 0, from->load(value.as.raw, 0));
    kept.key = value.key;
    return kept;
}

/* It makes a new list, so the sender's stays as it is, and so does what a filter has read. */
static davit_status edit_set(davit_event_editor *editor, const davit_value *given) {
    const struct passage *passage = CONTAINER_OF(editor, struct passage, editor);
    const davit_value *payload = passage->event->payload;
    if (!given->key || !*given->key)
        return fail(passage->base, DAVIT_INVALID, "a value that a filter sets needs a key");
    const davit_value *sent = davit_values_find(payload, given->key);
    if (sent && kind_of(sent->kind)->most && isnan(davit_value_number(given, 0)))
        return fail(passage->base, DAVIT_INVALID, "'%s' is a whole number, and cannot be NaN",
                    given->key);
    davit_value value = sent ? in_kind_of(passage->base, sent, *given) : *given;
    TRY(value_keep(passage->base, passage->arena, &value));

    size_t count = values_count(payload);
    davit_value *next = arena_alloc(passage->base, passage->arena, (count + 2) * sizeof *next);
    if (!next) return DAVIT_NO_MEMORY;
    passage->event->payload = next;
    DAVIT_VALUE_EACH(item, payload) {
        if (item != sent || value.kind) *next++ = item == sent ? value : *item;
    }
    if (!sent) *next = value;
    return DAVIT_OK;
}

static void edit_consume(davit_event_editor *editor) {
    CONTAINER_OF(editor, struct passage, editor)->is_consumed = true;
}

/* Running */

enum { FEW_FILTERS = 16 };

/* The filters of one event. Without room for them all, it only counts them. */
struct picked {
    struct filter **items;
    uint32_t count, room;
};

static const struct contributor *holder_of(const struct filter *filter) {
    return filter->entry.scope->origin->holder;
}

/* A filter on a class covers the actors that a handler on it would hear. */
static bool covers(struct filter *filter, struct row row) {
    filter->specificity = filter->entry.scope->specificity;
    if (!filter->class) return filter->actor.id == row_actor(row).id;
    if (!row.page || !row_has(row, ROW_RECEIVER) ||
        table_is_hidden_from(row.page->table, holder_of(filter)->reload_phase))
        return false;
    const struct class *class = class_ancestor(row.page->table->class, filter->class);
    if (class) filter->specificity = class_specificity(class->depth);
    return class;
}

static void pick_from(struct picked *picked, const struct world *world, const struct link *list,
                      struct row row, davit_name event) {
    SEARCH_EACH(world->ledger, struct filter, filter, list, event.key) {
        if (filter->event.key != event.key || !covers(filter, row)) continue;
        if (picked->count < picked->room) picked->items[picked->count] = filter;
        picked->count++;
    }
}

static void pick(struct picked *picked, const struct world *world, struct row row,
                 davit_name event) {
    picked->count = 0;
    if (row.page) pick_from(picked, world, filters_of(world, row), row, event);
    pick_from(picked, world, &world->filters, row, event);
}

static bool has_old_version(const struct picked *picked, const struct contributor *arriving) {
    for (uint32_t i = 0; i < picked->count; i++) {
        const struct contributor *holder = holder_of(picked->items[i]);
        if (holder->reload_phase == RELOAD_LEAVING && holder->name.key == arriving->name.key)
            return true;
    }
    return false;
}

/* In a reload, one version of a feature filters an event: until the commit the old one, if that
 * has a filter for it, and otherwise the new. */
static void drop_other_versions(struct picked *picked, const struct world *world) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < picked->count; i++) {
        const struct contributor *holder = holder_of(picked->items[i]);
        bool yields = world->has_reloaded ? holder->reload_phase == RELOAD_LEAVING
                                          : holder->reload_phase == RELOAD_ARRIVING &&
                                                has_old_version(picked, holder);
        if (!yields) picked->items[kept++] = picked->items[i];
    }
    picked->count = kept;
}

static struct rank rank_of(const struct filter *filter) {
    return (struct rank){filter->specificity, filter->priority, filter->entry.scope->origin};
}

static bool runs_before(const void *first, const void *second, const void *base) {
    const struct filter *a = first;
    const struct filter *b = second;
    if (a->priority != b->priority) return a->priority > b->priority;
    int order = rank_compare(base, rank_of(a), rank_of(b));
    return order ? order < 0 : a->serial < b->serial;
}

/* An earlier filter may have released it, and its slot may hold something newer by now. */
static bool is_still_there(const struct filter *filter, uint64_t serial) {
    return filter->entry.kind == &filter_kind && !(filter->entry.flags & ENTRY_CLOSING) &&
           filter->serial <= serial;
}

static void call(struct filter *filter, struct passage *passage) {
    const struct scope *scope = filter->entry.scope;
    struct bill bill = bill_open(passage->base, scope->origin, "filter", filter->event);
    WITNESS_RUN(passage->base, filter->run);
    filter->entry.flags |= ENTRY_USED;
    filter->run(scope_handle(scope->origin->world->ledger, scope), passage->event, &passage->editor,
                filter->user);
    bill_close(passage->base, bill);
}

davit_status filters_run(struct world *world, struct row row, davit_event *event,
                         struct arena *arena, bool *is_consumed) {
    struct filter *few[FEW_FILTERS];
    struct picked picked = {few, .room = FEW_FILTERS};
    pick(&picked, world, row, event->name);
    if (picked.count > picked.room) {
        picked.room = picked.count;
        picked.items =
            (struct filter **)arena_alloc(world->base, arena, picked.room * sizeof(void *));
        if (!picked.items) return DAVIT_NO_MEMORY;
        pick(&picked, world, row, event->name);
    }
    drop_other_versions(&picked, world);
    sort_pointers((void *)picked.items, picked.count, runs_before, world->base);

    struct passage passage = {
        {.size = sizeof passage.editor, .set = edit_set, .consume = edit_consume},
        world->base,
        arena,
        event,
        false};
    uint64_t serial = world->runtime->serial;
    for (uint32_t i = 0; i < picked.count && !passage.is_consumed; i++) {
        struct filter *filter = picked.items[i];
        if (is_still_there(filter, serial) && covers(filter, row)) call(filter, &passage);
    }
    *is_consumed = passage.is_consumed;
    return DAVIT_OK;
}
