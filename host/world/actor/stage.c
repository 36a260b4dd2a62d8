/* Taking an actor through its stages, and waiting between them. */
#include "scope/billing.h"
#include "scope/journal.h"
#include "scope/start.h"
#include "world/actor/actor.h"
#include "world/actor/hierarchy.h"
#include "world/component/lifecycle.h"

_Static_assert(STAGE_PLAYING == ON_COMMIT - 1, "saves have the numbers of the stages");

struct wait {
    struct entry entry;
    struct row row;
    davit_actor_callback constructed;
    void *user;
};

/* Whether a scope that holds the actor is closing, so that it is about to be destroyed. */
static bool is_being_undone(const struct ledger *ledger, struct row row) {
    const struct entry *at = group_of(row);
    while (at && at != &ledger->root->entry && !(at->flags & ENTRY_CLOSING)) at = &at->scope->entry;
    return at && (at->flags & ENTRY_CLOSING);
}

/* A carrier goes only as far as its bearer has. */
static void end_delay(struct ledger *ledger, struct entry *entry) {
    struct row row = ((struct wait *)entry)->row;
    if (row_state(row)->stage != STAGE_ON_CONSTRUCTION || is_being_undone(ledger, row)) return;
    struct row bearer = actor_bearer(row);
    if (row_equal(bearer, row))
        actor_advance(row, row_has(row, ROW_MIRRORED) ? STAGE_POST_INITIALIZE : STAGE_PLAYING);
    else if (bearer.page)
        actor_advance(row, row_state(bearer)->stage);
}

static const struct entry_kind delay_kind = {.name = "construction delay", .undo = end_delay};
static const struct entry_kind await_kind = {.name = "construction listener"};

static bool is_delayed(struct row row) {
    LIST_EACH(struct entry, entry, row_entries(row, ON_ACTOR_WAITS), in_subject) {
        if (entry->kind == &delay_kind) return true;
    }
    return false;
}

davit_status actor_delay(struct scope *scope, struct row row, davit_entry *handle) {
    if (row_is_visible(row))
        return fail(row_world(row)->base, DAVIT_WRONG_STAGE,
                    "construction cannot be delayed at the stage %s",
                    stage_name(row_state(row)->stage));
    struct wait *wait;
    TRY(ACTOR_ENTRY_ADD(scope, &delay_kind, row, ON_ACTOR_WAITS, &wait));
    wait->row = row;
    entry_give(&wait->entry, handle);
    return DAVIT_OK;
}

void actor_end_delays(struct row row) {
    WALK_EACH(row_world(row)->ledger, struct entry, entry, row_entries(row, ON_ACTOR_WAITS)) {
        if (entry->kind == &delay_kind) entry_release(row_world(row)->ledger, entry);
    }
}

static void tell_constructed(struct ledger *ledger, const struct scope *scope, struct wait wait) {
    dispatch_enter(ledger, "construction listener", (davit_name){0});
    WITNESS_RUN(ledger->base, wait.constructed);
    const struct bill bill = bill_open(ledger->base, scope->origin, "await", (davit_name){0});
    wait.constructed(scope_handle(ledger, scope), row_actor(wait.row), wait.user);
    bill_close(ledger->base, bill);
    dispatch_leave(ledger);
}

davit_status actor_await(struct scope *scope, struct row row, davit_actor_callback constructed,
                         void *user, davit_entry *handle) {
    struct ledger *ledger = row_world(row)->ledger;
    if (row_is_visible(row)) {
        TRY(dispatch_check(ledger));
        tell_constructed(ledger, scope,
                         (struct wait){.row = row, .constructed = constructed, .user = user});
        return DAVIT_OK;
    }
    struct wait *wait;
    TRY(ACTOR_ENTRY_ADD(scope, &await_kind, row, ON_ACTOR_WAITS, &wait));
    wait->row = row;
    wait->constructed = constructed;
    wait->user = user;
    entry_give(&wait->entry, handle);
    return DAVIT_OK;
}

static inline void become_visible(struct row row) {
    struct runtime *runtime = row_world(row)->runtime;
    if (row_has(row, ROW_RECEIVER)) runtime->hooks->receiver_added(row);
    WALK_EACH(&runtime->ledger, struct wait, wait, row_entries(row, ON_ACTOR_WAITS)) {
        struct wait fired = *wait;
        entry_discard(&runtime->ledger, &wait->entry);
        if (!row_has(row, ROW_DEAD) && !(fired.entry.flags & ENTRY_HELD))
            tell_constructed(&runtime->ledger, fired.entry.scope, fired);
    }
}

static void run_classes(struct row row, enum stage stage) {
    struct runtime *runtime = row_world(row)->runtime;
    const struct class *class = row.page->table->class;
    uint32_t outer_depth = runtime->constructing;
    davit_actor outer_actor = runtime->constructed;
    if (stage == STAGE_CONSTRUCT) {
        runtime->constructing = runtime->ledger.depth;
        runtime->constructed = row_actor(row);
        if (class->stages & 1U << STAGE_CONSTRUCT) accessors_suspend(&runtime->directory);
    }
    while (row_state(row)->reached < class->scripted_count && !row_has(row, ROW_DEAD)) {
        const struct class *level = class->scripted[row_state(row)->reached++];
        if (level->on[stage]) class_call(level, level->on[stage], row, DAVIT_END_NONE);
    }
    runtime->constructing = outer_depth;
    runtime->constructed = outer_actor;
}

static void run_carriers(struct row row) {
    const struct table *table = row.page->table;
    for (uint32_t i = 0; i < table->columns.count && !row_has(row, ROW_DEAD); i++) {
        if (table->columns.items[i]->proxy) component_catch_up(table->columns.items[i], row);
    }
}

static inline void run_stage(struct row row, enum stage stage) {
    const struct table *table = row.page->table;
    table->world->ledger->start.occasion = stage_occasion(stage);
    switch (stage) {
    case STAGE_CREATE_COMPONENTS: components_step(row, STEP_CREATE); break;
    case STAGE_REGISTER_COMPONENTS: components_step(row, STEP_REGISTER); break;
    case STAGE_INITIALIZE_COMPONENTS: components_step(row, STEP_INITIALIZE); break;
    case STAGE_ACTIVATE_COMPONENTS: components_step(row, STEP_ACTIVATE); break;
    case STAGE_PLAY_COMPONENTS: components_step(row, STEP_PLAY); break;
    case STAGE_PLAYING:
        if (row_has(row, ROW_RECEIVER))
            table->world->runtime->hooks->fact_changed(row, table->world->runtime->actor_ready,
                                                       true);
        break;
    case STAGE_PRE_INITIALIZE:
        become_visible(row);
        if (table->class->scripted_count) run_classes(row, stage);
        break;
    default:
        if (stage != (row_has(row, ROW_PLACED) ? STAGE_POST_CREATED : STAGE_POST_LOAD))
            run_classes(row, stage);
    }
    if (UNLIKELY(table->proxy_count)) run_carriers(row);
}

/* A bit for each stage in which anything would happen. The others are skipped. */
static inline uint32_t stages_in_use(struct row row) {
    const struct table *table = row.page->table;
    uint32_t stages = table->class->stages;
    for (uint32_t steps = table->steps; steps; steps &= steps - 1)
        stages |= 1U << step_stage((enum step)__builtin_ctz(steps));
    if (table->watched || row_has(row, ROW_HAS_ENTRIES))
        stages |= 1U << STAGE_PRE_INITIALIZE | 1U << STAGE_PLAYING;
    return UNLIKELY(table->proxy_count) ? UINT32_MAX : stages;
}

static inline enum stage stop_for(struct row row, enum stage last) {
    if (!UNLIKELY(row_has(row, ROW_DEFERRED | ROW_HAS_ENTRIES))) return last;
    enum stage stop = row_has(row, ROW_DEFERRED) ? STAGE_POST_CREATED
                      : is_delayed(row)          ? STAGE_ON_CONSTRUCTION
                                                 : last;
    return stop < last ? stop : last;
}

static inline void enter_stage(struct row row, enum stage stage) {
    struct row_state *state = row_state(row);
    state->stage = (uint8_t)stage;
    state->reached = 0;
    if (stage >= STAGE_PRE_INITIALIZE && row.page->table->class->receiver)
        state->flags |= ROW_RECEIVER;
    if (stage < STAGE_PLAYING) return;
    state->flags |= ROW_READY;
    mask_set(&row.page->playing, row.index);
}

const char spawn_frame[] = "spawn of";

void actor_run_stages(struct row row, enum stage first, enum stage last) {
    struct row_state *state = row_state(row);
    state->flags |= ROW_BUSY;
    for (uint32_t next = first; !(state->flags & ROW_DEAD);) {
        enum stage stop = stop_for(row, last);
        if (next > stop) break;
        uint32_t stage =
            (uint32_t)__builtin_ctz((stages_in_use(row) | 1U << STAGE_COUNT) >> next << next);
        enter_stage(row, stage < stop ? stage : stop);
        if (stage > stop) break;
        run_stage(row, stage);
        next = stage + 1;
    }
    state->flags &= (uint16_t)~ROW_BUSY;
}

/* Saved values come first, and again before it plays, whatever its construction wrote. */
COLD static void run_restored_stages(struct row row, enum stage first, enum stage last) {
    struct restorer *restorer = row_world(row)->restorer;
    if (first <= STAGE_POST_INITIALIZE) {
        restorer->fill(restorer, row, NULL);
        actor_run_stages(row, first, last < STAGE_POST_INITIALIZE ? last : STAGE_POST_INITIALIZE);
    }
    if (last <= STAGE_POST_INITIALIZE || row_state(row)->stage < STAGE_POST_INITIALIZE) return;
    restorer->fill(restorer, row, NULL);
    actor_run_stages(row, row_state(row)->stage + 1U, last);
}

void actor_advance(struct row row, enum stage last) {
    struct ledger *ledger = row_world(row)->ledger;
    const struct row_state *state = row_state(row);
    if (state->flags & (ROW_BUSY | ROW_DEAD)) return;
    bool is_new = state->stage == STAGE_CONSTRUCT && !state->reached;
    dispatch_enter(ledger, spawn_frame, row.page->table->class->definition.name);
    struct start outer = start_begin(ledger, STAGE_CONSTRUCT);
    enum stage first = is_new ? STAGE_CONSTRUCT : state->stage + 1U;
    if (UNLIKELY(row_world(row)->restorer))
        run_restored_stages(row, first, last);
    else
        actor_run_stages(row, first, last);
    start_end(ledger, outer);
    dispatch_leave(ledger);
}

static void finish(struct row row) {
    row_state(row)->flags &= (uint16_t)~ROW_DEFERRED;
    actor_advance(row, STAGE_PLAYING);
}

static void finish_noted(struct ledger *ledger, const struct note *note) {
    struct row row = directory_find_living(&runtime_of(ledger)->directory, (davit_actor){note->id});
    if (row.page && row_has(row, ROW_DEFERRED)) finish(row);
}

davit_status actor_finish(struct row row) {
    struct world *world = row_world(row);
    if (!row_has(row, ROW_DEFERRED))
        return fail(world->base, DAVIT_WRONG_STAGE,
                    "this %s is not a deferred spawn: it is at the stage %s", row_class_name(row),
                    stage_name(row_state(row)->stage));
    TRY(dispatch_check(world->ledger));
    if (world->ledger->recording && actor_is_older(row))
        return journal_note(world->ledger,
                            (struct note){.commit = finish_noted, .id = row_actor(row).id});
    finish(row);
    return DAVIT_OK;
}
