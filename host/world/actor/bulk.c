#include "world/actor/bulk.h"

#include "world/actor/group.h"
#include "world/component/override.h"
#include "world/storage/spawn_cache.h"

#include <string.h>

/* As actors_allocate_after(), but it leaves the bytes of their components to its caller. */
static uint32_t take_rows_after(struct scope *scope, struct row last, uint32_t most) {
    struct page *page = last.page;
    struct world *world = page->world;
    const struct spawn_cache *cache = spawn_cache_of(page, most > 1);
    struct entry *group = group_of(last);
    if (!cache || !cache->places || (group && group != group_to_extend(scope, page))) return 0;
    struct row first = {page, last.index + 1};
    uint32_t end = bits_next(page->used.words, page->words, first.index);
    uint32_t count = (end < page->rows ? end : page->rows) - first.index;
    uint32_t room = world->runtime->max_actors - world->actor_count;
    if (count > most) count = most;
    if (count > room) count = room;
    if (!count) return 0;

    page_take_rows(page, first.index, count);
    copy_repeated((unsigned char *)row_state(first), (unsigned char *)row_state(last),
                  sizeof(struct row_state), count);
    world->actor_count += count;
    if (group) group_extend(group, first, count);
    uint32_t stamp = page->sides[SIDE_MEMBERSHIP] ? membership_of(last)->stamp : 0;
    for (uint32_t i = 0; stamp && i < count; i++)
        membership_of(first)[i].stamp = start_stamp_after(world->ledger, stamp);
    for (const struct cached_copy *copy = cache->copies; copy < cache->copies_end; copy++)
        bits_set_run(copy->present, first.index, count);
    return count;
}

uint32_t actors_allocate_after(struct scope *scope, struct row last, uint32_t most) {
    uint32_t count = take_rows_after(scope, last, most);
    if (!count) return 0;
    const struct spawn_cache *cache = last.page->cache;
    for (const struct cached_copy *copy = cache->copies; copy < cache->copies_end; copy++)
        copy_repeated(copy->to + (last.index + 1) * copy->size, copy->from, copy->size, count);
    return count;
}

bool actors_start_quietly(struct row first, uint32_t count) {
    const struct spawn_cache *cache = spawn_cache_of(first.page, false);
    if (!cache || !cache->starts || cache->start != cache->stop) return false;
    const struct row_state was = *row_state(first);
    const struct row_state playing = {.stage = STAGE_PLAYING,
                                      .flags = was.flags | ROW_RECEIVER | ROW_READY};
    struct row_state *states = row_state(first);
    if (was.stage != STAGE_CONSTRUCT || (was.flags & ~ROW_PLACED) ||
        memcmp(states, states + 1, (count - 1) * sizeof *states) != 0)
        return false;
    copy_repeated((unsigned char *)states, (const unsigned char *)&playing, sizeof playing, count);
    bits_set_run(first.page->playing.words, first.index, count);
    return true;
}

struct row_run {
    struct row first;
    uint32_t count;
};

struct spawning {
    struct scope *scope;
    const struct spawn *spawn;
    const davit_array *arrays;
    VEC(struct row_run) runs;
    size_t made;
};

static bool has_array(const davit_array *array, const struct column *column) {
    for (; array && array->item_size; array++) {
        if (array->type.id == column->type->definition.symbol->id) return true;
    }
    return false;
}

/* The first of a run has been given the spawn's values. */
static void copy_first(struct row_run run, const davit_array *arrays) {
    VEC_EACH(column, &run.first.page->table->columns) {
        unsigned char *bytes = column_bytes(*column, run.first);
        if (bytes && !has_array(arrays, *column))
            copy_repeated(bytes + (*column)->stride, bytes, (*column)->stride, run.count - 1);
    }
}

static davit_status write_array(const struct spawning *spawning, const davit_array *array,
                                struct row_run run) {
    const struct origin *origin = spawning->scope->origin;
    const struct symbol *symbol =
        registry_symbol(&origin->world->runtime->registry, SYMBOL_TYPE, array->type.id);
    const struct type *type = (struct type *)symbol_view(symbol, origin->holder->reload_phase);
    const char *items = (const char *)array->items + spawning->made * type->size;
    return components_write_whole(run.first, run.count, type, items);
}

/* Whether a reload has given it both versions of a type. */
static bool has_twins(const struct table *table) {
    return table->columns.count != table->by_type.count;
}

static davit_status allocate_run(struct spawning *spawning, size_t left, davit_actor *actors) {
    const struct spawn *spawn = spawning->spawn;
    struct world *world = spawning->scope->origin->world;
    struct row_run run = {.count = 1};
    TRY(VEC_RESERVE(world->base, &spawning->runs, spawning->runs.count + 1));
    TRY(actor_allocate(spawning->scope, spawn, &run.first));
    if (!spawn->owner.page && !spawn->root.page && !spawn->object && !spawn->class->replicated &&
        !world->restorer && !has_twins(run.first.page->table))
        run.count += take_rows_after(spawning->scope, run.first,
                                     left < PAGE_ROWS ? (uint32_t)left - 1 : PAGE_ROWS);
    spawning->runs.items[spawning->runs.count++] = run;
    if (run.count > 1) copy_first(run, spawning->arrays);
    for (const davit_array *array = spawning->arrays; array && array->item_size; array++)
        TRY(write_array(spawning, array, run));
    if (actors)
        memcpy(actors + spawning->made, run.first.page->actors + run.first.index,
               run.count * sizeof *actors);
    spawning->made += run.count;
    return DAVIT_OK;
}

/* A spawn cache speaks only for rows that have had no change to their table since they were made.
 */
static void start_runs(const struct spawning *spawning) {
    const struct table *table = spawning->runs.items[0].first.page->table;
    const uint32_t revision = table->cache_revision;
    VEC_EACH(run, &spawning->runs) {
        bool is_as_made = revision == table->cache_revision && !table->world->restorer;
        if (is_as_made && actors_start_quietly(run->first, run->count)) continue;
        for (struct row row = run->first; row.index < run->first.index + run->count; row.index++)
            actor_start(revision == table->cache_revision ? spawn_cache_of(row.page, false) : NULL,
                        row);
    }
}

static void take_back(const struct spawning *spawning, davit_status status) {
    struct base *base = spawning->scope->origin->world->base;
    struct fault fault = {0};
    fault_keep(&fault, base, status);
    for (uint32_t i = spawning->runs.count; i-- > 0;) {
        struct row_run run = spawning->runs.items[i];
        while (run.count--)
            actor_end((struct row){run.first.page, run.first.index + run.count},
                      DAVIT_END_DESTROYED);
    }
    fault_raise(&fault, base);
}

davit_status actors_spawn(struct scope *scope, const struct spawn *spawn, const davit_array *arrays,
                          davit_actor *actors, size_t count) {
    struct world *world = scope->origin->world;
    struct spawning spawning = {scope, spawn, arrays, {0}, 0};
    davit_status status = DAVIT_OK;
    if (count > world->runtime->max_actors - world->actor_count)
        return fail(world->base, DAVIT_LIMIT,
                    "%zu more would take the world past its limit of %u actors", count,
                    world->runtime->max_actors);
    while (spawning.made < count && !status)
        status = allocate_run(&spawning, count - spawning.made, actors);
    dispatch_enter(world->ledger, "spawn of many", spawn->class->definition.name);
    if (status)
        take_back(&spawning, status);
    else if (count)
        start_runs(&spawning);
    VEC_FREE(world->base, &spawning.runs);
    dispatch_leave(world->ledger);
    return status;
}

/* Rows in one word of a page that have ended, but for their bits. */
struct ending {
    struct page *page; /* NULL if there are none */
    uint32_t word;
    uint64_t rows;
};

static void finish_ending(struct ending *ending) {
    struct page *page = ending->page;
    if (!page) return;
    const uint32_t word = ending->word;
    const uint64_t others = ~ending->rows;
    page->live.words[word] &= others;
    page->playing.words[word] &= others;
    page->ticking.words[word] &= others;
    for (const struct cached_step *step = page->cache->stop; step < page->cache->stop_end; step++) {
        step->mask[word] &= others;
        step->then[word] &= others;
    }
    page_end_rows(page, word, ending->rows);
    page->world->departures++;
    *ending = (struct ending){0};
}

/* Whether no one has to hear of the end of the page's plain rows, and it need not wait. */
static bool ends_quietly(struct page *page) {
    const struct spawn_cache *cache = spawn_cache_of(page, false);
    const struct world *world = page->world;
    return cache && !cache->has_stop_callbacks && !page->table->class->stages &&
           !page->table->watched && !page->table->cover_count && !page->sides[SIDE_HIERARCHY] &&
           !page->sides[SIDE_OBJECT] && !world->locks && !world->pins && !world->ledger->recording;
}

static void destroy_each(struct world *world, const davit_actor *actors, size_t count) {
    struct ending ending = {0};
    for (size_t i = 0; i < count; i++) {
        struct row row = directory_find_living(&world->runtime->directory, actors[i]);
        if (!row.page || row_world(row) != world) continue;
        if (!row_has(row, ~(uint32_t)(ROW_RECEIVER | ROW_READY | ROW_PLACED)) &&
            !row_is_spent(row) && (row.page == ending.page || ends_quietly(row.page))) {
            if (row.page != ending.page || row.index / 64 != ending.word) finish_ending(&ending);
            ending = (struct ending){row.page, row.index / 64,
                                     ending.rows | UINT64_C(1) << row.index % 64};
            *row_state(row) =
                (struct row_state){.stage = STAGE_FREE, .flags = ROW_DEAD | ROW_ENDING};
            world->actor_count--;
            if (row.page->sides[SIDE_MEMBERSHIP]) group_leave(row);
        } else {
            finish_ending(&ending);
            (void)actor_destroy(row);
        }
    }
    finish_ending(&ending);
}

davit_status actors_destroy(struct world *world, const davit_actor *actors, size_t count) {
    TRY(actor_check_constructing(world->runtime, "destroy many"));
    for (size_t i = 0; i < count; i++) {
        struct row row = directory_find_living(&world->runtime->directory, actors[i]);
        if (!row.page) continue;
        if (UNLIKELY(row_world(row) != world)) return actor_check_found(world, actors[i], row);
        TRY(actor_check_destroy(row));
    }
    dispatch_enter(world->ledger, "end of many", (davit_name){0});
    destroy_each(world, actors, count);
    dispatch_leave(world->ledger);
    return DAVIT_OK;
}
