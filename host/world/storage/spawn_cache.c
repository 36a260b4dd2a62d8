#include "world/storage/spawn_cache.h"

static struct cached_step step_of(const struct column *column, struct chunk *chunk, uint64_t *mask,
                                  davit_lifecycle_callback callback) {
    const struct type *type = column->type;
    return (struct cached_step){mask,
                                callback,
                                chunk->bytes,
                                column->stride,
                                type->definition.calls,
                                type->desc.user,
                                column->origin->state,
                                type->is_batched ? column->origin : NULL,
                                mask,
                                {0}};
}

static void list_copies(struct spawn_cache *cache, const struct page *page) {
    cache->places = true;
    cache->copies_end = cache->copies = (struct cached_copy *)(void *)(cache + 1);
    VEC_EACH(column, &page->table->columns) {
        const struct recipe *recipe = (*column)->standing;
        struct chunk *chunk = column_chunk(*column, page);
        if (!recipe) continue;
        if (!chunk || chunk->made_from_each || chunk->made_from != recipe->fingerprint)
            cache->places = false;
        else
            *cache->copies_end++ = (struct cached_copy){chunk->bytes, recipe->bytes,
                                                        (*column)->stride, chunk->present};
    }
}

static void list_starts(struct spawn_cache *cache, const struct page *page) {
    const struct table *table = page->table;
    cache->starts = cache->places && !table->watched && !table->class->stages &&
                    table->class->receiver && !table->closing;
    cache->stop = cache->start = (struct cached_step *)(void *)cache->copies_end;
    for (enum step step = 0; step < STEP_COUNT && cache->starts; step++) {
        enum stage stage = step_stage(step);
        VEC_EACH(at, &table->columns) {
            const struct column *column = *at;
            if (!column->standing || !(column_starting_steps(column) & (1U << step))) continue;
            struct chunk *chunk = column_chunk(column, page);
            *cache->stop =
                step_of(column, chunk, chunk_steps(chunk, step), column->type->start[step]);
            cache->stop++->during = (struct row_state){
                .stage = (uint8_t)stage,
                .flags = ROW_BUSY | (stage >= STAGE_PRE_INITIALIZE ? ROW_RECEIVER : 0)};
        }
    }
}

static void list_stops(struct spawn_cache *cache, const struct page *page) {
    cache->stop_end = cache->stop;
    cache->has_stop_callbacks = false;
    for (uint32_t i = page->table->columns.count; i-- > 0;) {
        const struct column *column = page->table->columns.items[i];
        struct chunk *chunk = column_chunk(column, page);
        if (!chunk) continue;
        const struct cached_step *first = cache->stop_end;
        for (unsigned step = STEP_COUNT; step-- > 0;) {
            if (column->steps & (1U << step))
                *cache->stop_end++ =
                    step_of(column, chunk, chunk_steps(chunk, step), column->type->stop[step]);
            else if (step == STEP_ACTIVATE && column->is_switched)
                *cache->stop_end++ = step_of(column, chunk, chunk_steps(chunk, step), NULL);
        }
        if (cache->stop_end == first)
            *cache->stop_end++ = step_of(column, chunk, chunk->present, NULL);
        cache->stop_end[-1].then = chunk->present;
        for (; first < cache->stop_end; first++)
            cache->has_stop_callbacks |= first->callback != NULL;
    }
}

const struct spawn_cache *spawn_cache_make(struct page *page, bool may_allocate) {
    const struct table *table = page->table;
    size_t needed = 0;
    if (table->proxy_count || (!page->cache && !may_allocate)) return NULL;
    VEC_EACH(column, &table->columns) {
        if ((*column)->type->definition.contributor->reload_phase == RELOAD_ARRIVING ||
            column_is_sliced(*column))
            return NULL;
        needed +=
            sizeof(struct cached_copy) +
            (2 + 2 * (size_t)__builtin_popcount((*column)->steps)) * sizeof(struct cached_step);
    }
    struct spawn_cache *cache = page->cache;
    if (!cache || cache->capacity < needed) {
        /* Failing is no error: the general code does without. */
        cache = may_allocate ? mem_resize(table->world->base, cache, sizeof *cache + needed) : NULL;
        if (!cache) return NULL;
        cache->capacity = needed;
        page->cache = cache;
    }
    page->world->departures++;
    cache->revision = table->cache_revision;
    list_copies(cache, page);
    list_starts(cache, page);
    list_stops(cache, page);
    return cache;
}
