#include "world/component/batch.h"

#include "scope/start.h"
#include "world/component/lifecycle.h"
#include "world/component/override.h"

/* Adjacent rows, which go through all their steps before the next do. */
struct run {
    struct column *column;
    struct chunk *chunk;
    struct page *page;
    uint32_t first, end;
};

/* Moves on to the next run of a set, and says whether there is one. */
static bool run_next(struct run *run, const uint64_t *rows) {
    run->first = bits_next(rows, run->page->words, run->end);
    if (run->first == PAGE_ROWS) return false;
    run->end = bits_run_end(rows, run->page->words, run->first);
    return true;
}

/* The lock keeps an actor from ending before the callback has come to it. */
static void call(const struct run *batch, enum step step, bool starts) {
    const struct type *type = batch->column->type;
    const davit_lifecycle_callback callback = (starts ? type->start : type->stop)[step];
    const struct row first = {batch->page, batch->first};
    struct world *world = row_world(first);
    if (!callback) return;
    struct removal starting = {batch->column, first, batch->end - batch->first,
                               step <= STEP_REGISTER ? REMOVAL_CONSTRUCTS : REMOVAL_STARTS,
                               world->runtime->removals};
    davit_lifecycle event = component_event(batch->column, batch->chunk, first,
                                            starts ? DAVIT_END_NONE : removal_reason(world));
    event.count = starting.count;
    if (starts) {
        world->ledger->start.occasion = (uint16_t)step_stage(step);
        world->runtime->removals = &starting;
    }
    WITNESS_RUN(world->base, callback);
    world->locks++;
    callback(&event);
    world->runtime->removals = starting.outer;
    world_unlock_in_callback(world);
}

/* Takes one step, or undoes it, for those of a run's rows that it is due in. */
static void take_step(const struct run *run, enum step step, bool starts) {
    const uint64_t always = !starts && column_always_undoes(run->column, step) ? UINT64_MAX : 0;
    uint64_t *taken = chunk_steps(run->chunk, step);
    struct run batch = *run;
    for (batch.end = run->first; batch.end < run->end;) {
        struct mask due;
        for (uint32_t word = 0; word < run->page->words; word++)
            due.words[word] =
                run->chunk->present[word] &
                (starts ? run->page->live.words[word] & ~taken[word] : taken[word] | always);
        if (!run_next(&batch, due.words) || batch.first >= run->end) return;
        if (batch.end > run->end) batch.end = run->end;
        (starts ? bits_set_run : bits_clear_run)(taken, batch.first, batch.end - batch.first);
        call(&batch, step, starts);
    }
}

void batches_start(struct column *column, struct chunk *chunk, struct page *page) {
    const struct mask rows = page->playing;
    struct start outer = start_begin(page->world->ledger, STAGE_CREATE_COMPONENTS);
    for (struct run run = {column, chunk, page, 0, 0}; run_next(&run, rows.words);) {
        for (uint32_t steps = column_starting_steps(column); steps; steps &= steps - 1)
            take_step(&run, (enum step)__builtin_ctz(steps), true);
        /* A callback has added a handler that needs the type. */
        for (uint32_t index = run.first; column->watched && index < run.end; index++)
            component_start(column, chunk, (struct row){page, index}, 0);
    }
    start_end(page->world->ledger, outer);
}

static void take_off(const struct run *run) {
    if (!run->page->sides[SIDE_ENTRIES + ON_ACTOR_SCOPES] &&
        !page_may_be_overridden(run->page, run->column)) {
        bits_clear_run(chunk_steps(run->chunk, STEP_ACTIVATE), run->first, run->end - run->first);
        bits_clear_run(run->chunk->present, run->first, run->end - run->first);
        return;
    }
    for (uint32_t index = run->first; index < run->end; index++) {
        if (bits_has(run->chunk->present, index))
            component_take_off(run->column, run->chunk, (struct row){run->page, index});
    }
}

void batches_stop(struct column *column, struct chunk *chunk, struct page *page) {
    const struct recipe *standing = column->standing;
    struct runtime *runtime = page->world->runtime;
    for (struct run run = {column, chunk, page, 0, 0};
         column->standing == standing && !column->watched && list_is_empty(&column->covers) &&
         run_next(&run, chunk->present);) {
        struct removal removal = {
            column, {page, run.first}, run.end - run.first, REMOVAL_ENDS, runtime->removals};
        runtime->removals = &removal;
        for (unsigned step = STEP_COUNT; step-- > 0;) {
            if (column->steps & (1U << step)) take_step(&run, step, false);
        }
        take_off(&run);
        page->world->departures++;
        runtime->removals = removal.outer;
    }
}
