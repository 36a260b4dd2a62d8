#include "world/tick/tick.h"

#include "base/names.h"
#include "base/values.h"

static void remove_tick(struct ledger *ledger, struct entry *entry) {
    struct tick *tick = ((struct tick_entry *)entry)->tick;
    VEC_DROP(&tick->origin->world->ticks, tick);
    struct tick **at =
        (struct tick **)map_place(&tick->origin->world->ticks_by_name, tick->name.key);
    while (*at != tick) at = &(*at)->namesake;
    *at = tick->namesake;
    tick->origin->world->ticks_changed = true;
    tick->origin->world->departures++;
    tick->entry = NULL;
    dispatch_retire(ledger, tick);
}

static davit_name tick_label(const struct entry *entry) {
    return ((const struct tick_entry *)entry)->tick->name;
}

const struct entry_kind tick_kind = {.name = "tick", .undo = remove_tick, .label = tick_label};
static const struct entry_kind type_tick_kind = {.name = "tick",
                                                 .flags = KIND_DERIVED | KIND_WEIGHTLESS,
                                                 .undo = remove_tick,
                                                 .label = tick_label};

/* The two versions of a feature that is being reloaded are not ordered against each other, so the
 * new one may reverse the old one's order. */
static bool follows(const struct tick *tick, const struct tick *other) {
    enum reload_phase reload_phase = tick->origin->holder->reload_phase;
    enum reload_phase other_phase = other->origin->holder->reload_phase;
    return tick->after.key && tick->after.key == other->name.key && tick->group == other->group &&
           (reload_phase == other_phase || reload_phase == RELOAD_STEADY ||
            other_phase == RELOAD_STEADY);
}

/* The next tick that `tick` follows: after `other`, or with NULL the first. */
static struct tick *next_followed(const struct tick *tick, const struct tick *other) {
    struct tick *at =
        other ? other->namesake : map_get(&tick->origin->world->ticks_by_name, tick->after.key);
    while (at && !follows(tick, at)) at = at->namesake;
    return at;
}

static struct order_node *next_parent(const struct order *order, const struct order_node *node) {
    (void)order;
    struct tick *followed =
        next_followed(CONTAINER_OF(node, struct tick, in_order),
                      order_item(node->parent, offsetof(struct tick, in_order)));
    return followed ? &followed->in_order : NULL;
}

static struct order new_order(const struct world *world) {
    return (struct order){.pass = ++world->runtime->serial, .next_parent = next_parent};
}

/* Raises each tick above those that it follows, and as far if there are none. */
static void set_levels(const struct world *world) {
    struct order order = new_order(world);
    VEC_EACH(tick, &world->ticks) order_add(&order, &(*tick)->in_order);
    ORDER_EACH(struct tick, tick, &order, in_order) {
        tick->level = tick->after.key != 0;
        for (const struct tick *at = NULL; (at = next_followed(tick, at)) != NULL;) {
            if (tick->level <= at->level) tick->level = at->level + 1;
        }
    }
}

static davit_status enlist(struct scope *scope, const struct entry_kind *kind,
                           const struct tick *made, davit_entry *handle) {
    struct world *world = scope->origin->world;
    TRY(VEC_RESERVE(world->base, &world->ticks, world->ticks.count + 1));
    TRY(VEC_RESERVE(world->base, &world->tick_order, world->ticks.count + 1));
    struct tick *namesake = map_get(&world->ticks_by_name, made->name.key);
    TRY(map_put(world->base, &world->ticks_by_name, made->name.key, namesake));
    struct tick *tick = mem_copy(world->base, made, sizeof *made);
    struct tick_entry *entry;
    davit_status status = tick ? ENTRY_ADD(world->ledger, scope, kind, &entry) : DAVIT_NO_MEMORY;
    if (status) {
        mem_free(world->base, tick);
        return status;
    }
    tick->entry = &entry->entry;
    tick->origin = scope->origin;
    tick->scope_id = scope->entry.id;
    tick->serial = ++world->runtime->serial;
    entry->tick = world->ticks.items[world->ticks.count++] = tick;
    world->ticks_changed = true;
    tick->namesake = namesake;
    *map_place(&world->ticks_by_name, tick->name.key) = tick;
    struct order order = new_order(world);
    if (!order_add(&order, &tick->in_order)) {
        entry_release(world->ledger, &entry->entry);
        return fail(world->base, DAVIT_CYCLE,
                    "the tick '%s' is to run after '%s', which runs after it",
                    name_text(world->base, made->name), name_text(world->base, made->after));
    }
    entry_give(&entry->entry, handle);
    return DAVIT_OK;
}

static davit_status add_column(const struct origin *origin, struct tick *tick, const char *name) {
    struct viewer viewer = origin_viewer(origin);
    struct type *type;
    if (tick->type_count == DAVIT_TICK_COLUMNS)
        return fail(origin->world->base, DAVIT_LIMIT, "a tick has at most %d columns",
                    DAVIT_TICK_COLUMNS);
    TRY(type_find(&origin->world->runtime->registry, &viewer, name, &type));
    tick->types[tick->type_count++] = type->definition.symbol;
    return DAVIT_OK;
}

davit_status tick_add(struct scope *scope, const davit_tick_desc *desc, davit_entry *handle) {
    struct base *base = scope->origin->world->base;
    struct tick tick = {.name = scope->origin->code->name,
                        .group = desc->group,
                        .run = desc->run,
                        .user = desc->user};
    if ((unsigned)desc->group > DAVIT_POST_UPDATE)
        return fail(base, DAVIT_INVALID, "there is no tick group %u", (unsigned)desc->group);
    if (desc->name) TRY(name_intern(base, desc->name, &tick.name));
    if (desc->after) TRY(name_intern(base, desc->after, &tick.after));
    TRY(seconds_to_time(base, "a tick's interval", desc->interval, &tick.interval));
    for (const char *const *name = desc->types; name && *name; name++)
        TRY(add_column(scope->origin, &tick, *name));
    return enlist(scope, &tick_kind, &tick, handle);
}

/* The type's own tick, which has no `run` until tick_start_for_type(). */
static davit_status place_for_type(struct origin *origin, const struct type *type,
                                   struct tick **placed) {
    const struct world *world = origin->world;
    VEC_EACH(tick, &world->ticks) {
        *placed = *tick;
        if ((*tick)->of_type == type) return DAVIT_OK;
    }
    struct tick tick = {.name = type->definition.name,
                        .after = type->tick_after,
                        .group = type->desc.tick_group,
                        .of_type = type,
                        .user = type->desc.user};
    TRY(seconds_to_time(world->base, "a tick's interval", type->desc.tick_interval,
                        &tick.interval));
    TRY(enlist(origin->home, &type_tick_kind, &tick, NULL));
    *placed = world->ticks.items[world->ticks.count - 1];
    return DAVIT_OK;
}

davit_status ticks_place_types(struct origin *origin) {
    LIST_EACH(const struct definition, definition, &origin->holder->definitions, in_contributor) {
        const struct type *type = (const struct type *)definition;
        struct tick *tick;
        if (definition->symbol->kind != SYMBOL_TYPE || !type->desc.tick) continue;
        TRY(place_for_type(origin, type, &tick));
    }
    return DAVIT_OK;
}

davit_status tick_start_for_type(struct origin *origin, const struct type *type) {
    struct base *base = origin->world->base;
    struct tick *tick;
    TRY(place_for_type(origin, type, &tick));
    if (tick->run) return DAVIT_OK;
    tick->types[0] = type->definition.symbol;
    tick->type_count = 1;
    VEC_EACH(with, &type->tick_with) {
        davit_status status = add_column(origin, tick, name_text(base, *with));
        if (status) return fail_within(base, status, "the tick of %s", name_text(base, tick->name));
    }
    tick->run = type->desc.tick;
    return DAVIT_OK;
}

struct disabler {
    struct entry entry;
    davit_name name;
};

static davit_name disabler_label(const struct entry *entry) {
    return ((const struct disabler *)entry)->name;
}

static const struct entry_kind disabler_kind = {.name = "disabled tick", .label = disabler_label};

davit_status tick_disable(struct scope *scope, davit_name name, davit_entry *handle) {
    struct world *world = scope->origin->world;
    struct disabler *disabler;
    TRY(ENTRY_ADD(world->ledger, scope, &disabler_kind, &disabler));
    disabler->name = name;
    list_append(&world->tick_disablers, &disabler->entry.in_subject);
    entry_give(&disabler->entry, handle);
    return DAVIT_OK;
}

bool tick_is_disabled(const struct world *world, const struct tick *tick) {
    LIST_EACH(const struct disabler, disabler, &world->tick_disablers, entry.in_subject) {
        if (disabler->name.key == tick->name.key) return true;
    }
    return false;
}

static bool runs_before(const void *first, const void *second, const void *base) {
    const struct tick *a = first;
    const struct tick *b = second;
    if (a->level != b->level) return a->level < b->level;
    int order = name_compare(base, a->name, b->name);
    if (!order)
        order = rank_compare(base, (struct rank){.origin = a->origin},
                             (struct rank){.origin = b->origin});
    return order ? order < 0 : a->serial < b->serial;
}

void ticks_schedule(struct world *world) {
    if (!world->ticks_changed) return;
    world->ticks_changed = false;
    set_levels(world);
    sort_pointers(world->ticks.items, world->ticks.count, runs_before, world->base);
    world->tick_order.count = 0;
    VEC_EACH(tick, &world->ticks)
        world->tick_order.items[world->tick_order.count++] = (*tick)->entry->id;
}

/* A tick on its way through one table. */
struct pass {
    struct tick *tick;
    davit_batch batch;
    const struct column *columns[DAVIT_TICK_COLUMNS];
    uint32_t count; /* of columns */
    bool is_sliced; /* one of them is */
};

static bool find_columns(struct pass *pass, const struct table *table) {
    pass->is_sliced = false;
    for (uint32_t i = 0; i < pass->count; i++) {
        const struct type *type = (struct type *)symbol_view(
            pass->tick->types[i], pass->tick->origin->holder->reload_phase);
        pass->columns[i] = type ? table_column(table, type) : NULL;
        if (!pass->columns[i] || pass->columns[i]->proxy) return false;
        pass->is_sliced = pass->is_sliced || column_is_sliced(pass->columns[i]);
    }
    return true;
}

/* Leaves in `due` the rows that have every column present and active. False if one has no chunk. */
ALWAYS_INLINE bool narrow(const struct pass *pass, const struct page *page, struct mask *due,
                          size_t words) {
    for (uint32_t i = 0; i < pass->count; i++) {
        const struct chunk *chunk = column_chunk(pass->columns[i], page);
        if (!chunk) return false;
        const uint64_t *switched = chunk_steps(chunk, STEP_ACTIVATE);
        uint64_t flip = pass->columns[i]->steps & (1U << STEP_ACTIVATE) ? 0 : UINT64_MAX;
        for (size_t word = 0; word < words; word++)
            due->words[word] &= chunk->present[word] & (switched[word] ^ flip);
    }
    return true;
}

/* Points the batch at a run's components, and returns where the first of their slices ends. */
static uint32_t point_at_slices(struct pass *pass, const struct page *page, uint32_t first,
                                uint32_t end) {
    for (uint32_t i = 0; i < pass->count; i++) {
        const struct column *column = pass->columns[i];
        uint32_t rows = column_is_sliced(column) ? column_slice_rows(column) : PAGE_ROWS;
        if (end > (first / rows + 1) * rows) end = (first / rows + 1) * rows;
        pass->batch.columns[i] = chunk_bytes(column, column_chunk(column, page), first);
    }
    return end;
}

/* `count` is that of the columns, or 0 if one is sliced. */
ALWAYS_INLINE void run_batches(struct pass *pass, const struct page *page, struct mask *due,
                               uint32_t first, uint32_t count) {
    const struct world *world = page->world;
    const uint32_t words = page->words;
    unsigned char *bytes[DAVIT_TICK_COLUMNS];
    size_t strides[DAVIT_TICK_COLUMNS];
    for (uint32_t i = 0; i < count; i++) {
        bytes[i] = pass->columns[i]->chunks.items[page->index]->bytes;
        strides[i] = pass->columns[i]->stride;
    }
    for (uint32_t departures = world->departures; first < PAGE_ROWS;) {
        uint32_t end = bits_run_end(due->words, words, first);
        if (!count) end = point_at_slices(pass, page, first, end);
        pass->batch.count = end - first;
        pass->batch.actors = &page->actors[first];
        for (uint32_t i = 0; i < count; i++) pass->batch.columns[i] = bytes[i] + first * strides[i];
        pass->tick->run(&pass->batch);
        if (UNLIKELY(departures != world->departures)) {
            departures = world->departures;
            for (uint32_t word = 0; word < words; word++)
                due->words[word] &= page->ticking.words[word];
            if (!pass->tick->entry || !narrow(pass, page, due, words)) return;
        }
        first = bits_next(due->words, words, end);
    }
}

/* Most ticks have one column or two, and get a loop of their own. */
static void run_page(struct pass *pass, const struct page *page) {
    struct mask due = page->ticking;
    bool has_chunks = page->words == PAGE_WORDS ? narrow(pass, page, &due, PAGE_WORDS)
                                                : narrow(pass, page, &due, page->words);
    if (!pass->tick->entry || !has_chunks) return;
    uint32_t first = bits_next(due.words, page->words, 0);
    if (first == PAGE_ROWS) return;
    pass->tick->entry->flags |= ENTRY_USED;
    uint32_t count = pass->is_sliced ? 0 : pass->count;
    if (count == 1)
        run_batches(pass, page, &due, first, 1);
    else if (count == 2)
        run_batches(pass, page, &due, first, 2);
    else
        run_batches(pass, page, &due, first, count);
}

/* The processor cannot guess where the next page's sets are. */
static void prefetch_page(const struct pass *pass, const struct page *page) {
    prefetch(&page->ticking, sizeof page->ticking);
    for (uint32_t i = 0; i < pass->count; i++) {
        const struct chunk *chunk = column_chunk(pass->columns[i], page);
        if (!chunk) continue;
        prefetch(chunk, sizeof *chunk + sizeof(struct mask));
        prefetch(chunk->present + (size_t)(1 + STEP_ACTIVATE) * PAGE_WORDS, sizeof(struct mask));
    }
}

static void run_tick(struct world *world, struct tick *tick, uint64_t elapsed) {
    struct pass pass = {tick,
                        {.size = sizeof(davit_batch),
                         .scope = {&world->ledger->calls.table, tick->scope_id},
                         .user = tick->user,
                         .state = tick->origin->state,
                         .dt = (float)((double)elapsed * 1e-9),
                         .group = tick->group},
                        {NULL},
                        tick->type_count,
                        false};
    if (!pass.count) {
        tick->entry->flags |= ENTRY_USED;
        tick->run(&pass.batch);
        return;
    }
    for (uint32_t t = 0; t < world->tables.count; t++) {
        const struct table *table = world->tables.items[t];
        if (!find_columns(&pass, table)) continue;
        for (uint32_t p = 0; p < table->pages.count; p++) {
            if (p + 1 >= SMALL_PAGES && p + 1 < table->pages.count && table->pages.items[p + 1])
                prefetch_page(&pass, table->pages.items[p + 1]);
            if (table->pages.items[p]) run_page(&pass, table->pages.items[p]);
        }
    }
}

void ticks_run(struct world *world, davit_tick_group group) {
    for (uint32_t i = 0; i < world->tick_order.count; i++) {
        const struct tick_entry *entry =
            (struct tick_entry *)entry_find(world->ledger, world->tick_order.items[i]);
        struct tick *tick = entry ? entry->tick : NULL;
        if (!tick || tick->group != group || tick_is_disabled(world, tick)) continue;
        tick->elapsed += world->dt;
        if (tick->elapsed < tick->interval) continue;
        uint64_t elapsed = tick->elapsed;
        tick->elapsed = 0;
        if (!tick->run) continue;

        const char *name = name_text(world->base, tick->name);
        const char *holder = name_text(world->base, tick->origin->holder->name);
        base_trace(world->base, true, "tick", name, holder);
        dispatch_enter(world->ledger, "tick", tick->name);
        run_tick(world, tick, elapsed);
        dispatch_leave(world->ledger);
        base_trace(world->base, false, "tick", name, holder);
    }
}
