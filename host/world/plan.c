#include "world/plan.h"

#include "world/step.h"

static struct plan_step step_of(const struct column *column, struct chunk *chunk, struct mask *mask,
                                davit_lifecycle_callback callback) {
    const struct type *type = column->type;
    return (struct plan_step){mask,
                              callback,
                              chunk->bytes,
                              column->stride,
                              type->definition.port,
                              type->desc.user,
                              column->origin->state,
                              mask,
                              {0}};
}

static void list_copies(struct plan *plan, const struct page *page) {
    plan->places = true;
    plan->copies_end = plan->copies = (struct plan_copy *)(void *)(plan + 1);
    VEC_EACH(column, &page->table->columns) {
        const struct recipe *recipe = (*column)->standing;
        struct chunk *chunk = column_chunk(*column, page);
        if (!recipe) continue;
        if (!chunk || chunk->made_from_each || chunk->made_from != recipe->fingerprint)
            plan->places = false;
        else
            *plan->copies_end++ =
                (struct plan_copy){chunk->bytes, recipe->bytes, (*column)->stride, &chunk->present};
    }
}

static void list_starts(struct plan *plan, const struct page *page) {
    const struct table *table = page->table;
    plan->starts = plan->places && !table->watched && !table->class->stages &&
                   table->class->receiver && !table->closing;
    plan->stop = plan->start = (struct plan_step *)(void *)plan->copies_end;
    for (enum step step = 0; step < STEP_COUNT && plan->starts; step++) {
        enum stage stage = step_stage(step);
        VEC_EACH(at, &table->columns) {
            const struct column *column = *at;
            bool is_manual =
                step == STEP_ACTIVATE && (column->type->desc.flags & DAVIT_COMPONENT_MANUAL);
            if (!column->standing || !(column->steps & (1U << step)) || is_manual) continue;
            struct chunk *chunk = column_chunk(column, page);
            *plan->stop = step_of(column, chunk, &chunk->steps[step], column->type->start[step]);
            plan->stop++->during = (struct row_state){
                .stage = (uint8_t)stage,
                .flags = ROW_BUSY | (stage >= STAGE_PRE_INITIALIZE ? ROW_RECEIVER : 0)};
        }
    }
}

static void list_stops(struct plan *plan, const struct page *page) {
    plan->stop_end = plan->stop;
    for (uint32_t i = page->table->columns.count; i-- > 0;) {
        const struct column *column = page->table->columns.items[i];
        struct chunk *chunk = column_chunk(column, page);
        if (!chunk) continue;
        const struct plan_step *first = plan->stop_end;
        for (unsigned step = STEP_COUNT; step-- > 0;) {
            if (column->steps & (1U << step))
                *plan->stop_end++ =
                    step_of(column, chunk, &chunk->steps[step], column->type->stop[step]);
            else if (step == STEP_ACTIVATE && column->is_switched)
                *plan->stop_end++ = step_of(column, chunk, &chunk->steps[step], NULL);
        }
        if (plan->stop_end == first)
            *plan->stop_end++ = step_of(column, chunk, &chunk->present, NULL);
        plan->stop_end[-1].then = &chunk->present;
    }
}

const struct plan *plan_make(struct page *page, bool may_allocate) {
    const struct table *table = page->table;
    size_t needed = 0;
    if (table->has_proxies) return NULL;
    VEC_EACH(column, &table->columns) {
        if ((*column)->type->definition.owner->era == ERA_ARRIVING) return NULL;
        needed += sizeof(struct plan_copy) +
                  (2 + 2 * (size_t)__builtin_popcount((*column)->steps)) * sizeof(struct plan_step);
    }
    struct plan *plan = page->plan;
    if (!plan || plan->capacity < needed) {
        /* Failing is no error: the general code does without. */
        plan = may_allocate ? mem_resize(table->world->base, plan, sizeof *plan + needed) : NULL;
        if (!plan) return NULL;
        plan->capacity = needed;
        page->plan = plan;
    }
    page->world->departures++;
    plan->revision = table->plan_revision;
    list_copies(plan, page);
    list_starts(plan, page);
    list_stops(plan, page);
    return plan;
}
