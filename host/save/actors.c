#include "save/actors.h"

#include "base/hash.h"
#include "experience/host.h"
#include "save/scopes.h"
#include "save/tables.h"
#include "save/values.h"
#include "save/worklist.h"
#include "scope/start.h"
#include "world/actor/actor.h"
#include "world/actor/bulk.h"
#include "world/actor/hierarchy.h"
#include "world/storage/table_search.h"

/* A carrier goes by its owner alone, and the anchor by its table. */
static uint64_t key_for(uint32_t table, uint32_t scope, uint32_t stamp, uint32_t owner) {
    return hash_pair((uint64_t)table << 32 | scope, (uint64_t)stamp << 32 | owner) | 1;
}

static davit_status index_table(struct restoration *restoration, uint32_t number) {
    const struct save *save = &restoration->save;
    const struct saved_table *table = &save->tables.items[number - 1];
    if (table->sort == TABLE_CLASS && !save_may_have(save, ACTOR_STAMP)) return DAVIT_OK;
    for (uint32_t actor = table->first + table->count; actor-- > table->first;) {
        uint32_t stamp = save->actors[ACTOR_STAMP][actor];
        if ((!stamp && table->sort == TABLE_CLASS) || item_is_settled(restoration, actor)) continue;
        bool by_owner = table->sort == TABLE_CARRIER || (stamp & STAMP_OWNED);
        uint64_t key = key_for(number, save->actors[ACTOR_SCOPE][actor], stamp,
                               by_owner ? save->actors[ACTOR_OWNER][actor] : 0);
        restoration->next_alike[actor] = map_get_number(&restoration->actors_by_key, key);
        TRY(map_put_number(restoration->base, &restoration->actors_by_key, key, actor));
    }
    return DAVIT_OK;
}

static davit_status note_number(struct restoration *restoration, struct row row, uint32_t actor) {
    TRY(VEC_EXTEND(restoration->base, &restoration->actor_numbers, row.page->number + 1));
    struct page_actors *page = &restoration->actor_numbers.items[row.page->number];
    if (page->rows < row.page->rows) {
        mem_free(restoration->base, page->numbers);
        page->numbers = mem_alloc(restoration->base, row.page->rows * sizeof(uint32_t));
        page->rows = page->numbers ? row.page->rows : 0;
    }
    if (!page->numbers) return DAVIT_NO_MEMORY;
    page->numbers[row.index] = actor;
    return DAVIT_OK;
}

davit_status actors_begin(struct restoration *restoration) {
    const struct save *save = &restoration->save;
    restoration->next_alike =
        mem_resize(restoration->base, NULL, (save->actor_count + (size_t)1) * sizeof(uint32_t));
    if (!restoration->next_alike) return DAVIT_NO_MEMORY;
    for (uint32_t table = 1; table <= save->tables.count; table++)
        TRY(index_table(restoration, table));
    for (uint32_t actor = 1; actor <= save->actor_count && !restoration->is_load; actor++) {
        struct row row = restored_row(restoration, actor);
        if (row.page) TRY(note_number(restoration, row, actor));
    }
    return DAVIT_OK;
}

void actors_end(struct restoration *restoration) {
    struct base *base = restoration->base;
    VEC_EACH(page, &restoration->actor_numbers) mem_free(base, page->numbers);
    VEC_FREE(base, &restoration->actor_numbers);
    VEC_FREE(base, &restoration->extras);
    VEC_FREE(base, &restoration->unfinished);
    map_free(base, &restoration->actors_by_key);
    map_free(base, &restoration->spare_rows);
    mem_free(base, restoration->next_alike);
    restoration->next_alike = NULL;
}

/* Those with one key are taken in turn. The last stays, in case it ends and is made once more. */
static uint32_t take_alike(struct restoration *restoration, uint64_t key) {
    uint32_t actor = map_get_number(&restoration->actors_by_key, key);
    while (actor && restored_row(restoration, actor).page && restoration->next_alike[actor]) {
        actor = restoration->next_alike[actor];
        (void)map_put_number(restoration->base, &restoration->actors_by_key, key, actor);
    }
    return actor && !restored_row(restoration, actor).page ? actor : 0;
}

static uint32_t find_alike(struct restoration *restoration, const struct making *making,
                           uint32_t scope, uint32_t stamp, uint32_t owner) {
    for (uint32_t table = first_saved_table(restoration, making->table); table;
         table = restoration->tables[table - 1].named.next) {
        uint32_t actor = take_alike(restoration, key_for(table, scope, stamp, owner));
        if (actor) return actor;
    }
    return 0;
}

static uint32_t find_saved(struct restoration *restoration, const struct making *making) {
    bool by_owner = making->table->carried || (making->stamp & STAMP_OWNED);
    uint32_t owner = by_owner ? saved_actor_of(restoration, making->owner) : 0;
    scopes_catch_up(restoration);
    uint32_t scope = making->scope ? saved_scope_of(restoration, making->scope) : 0;
    if (scope == no_scope || (making->scope && !making->stamp)) return 0;
    uint32_t actor =
        by_owner && !owner ? 0 : find_alike(restoration, making, scope, making->stamp, owner);
    if (actor || !(making->stamp & STAMP_OWNED)) return actor;
    return find_alike(restoration, making, scope, stamp_after_move(making->stamp), 0);
}

/* In a load, that is one beyond all the saved rows of the table. */
static davit_status take_spare_row(struct restoration *restoration, struct table *table,
                                   struct row *row) {
    struct page *page;
    if (!restoration->is_load) {
        TRY(table_find_room(table, &page));
        *row = page_take_row(page);
        return DAVIT_OK;
    }
    uint32_t next = map_get_number(&restoration->spare_rows, table->key);
    uint32_t saved = first_saved_table(restoration, table);
    if (!next && saved) next = restoration->tables[saved - 1].rows;
    do {
        TRY(map_put_number(restoration->base, &restoration->spare_rows, table->key, next + 1));
        TRY(table_take_row_at(table, next++, row));
    } while (!row->page);
    return DAVIT_OK;
}

/* Once it has its row, a failure is the restoration's and not the spawn's. */
davit_status actors_take_row(struct restorer *restorer, const struct making *making,
                             struct row *row, uint16_t *flags) {
    struct restoration *restoration = restoration_of(restorer);
    uint32_t actor = restoration->making ? restoration->making : find_saved(restoration, making);
    uint32_t place = restoration->is_load ? restoration->save.actors[ACTOR_ROW][actor] : 0;
    restoration->making = 0;
    *row = (struct row){0};
    if (place) TRY(table_take_row_at(making->table, place - 1, row));
    if (!row->page) TRY(take_spare_row(restoration, making->table, row));
    if (actor) {
        davit_status status = note_number(restoration, *row, actor);
        if (UNLIKELY(*flags & ROW_DEFERRED) && !status &&
            !(saved_actor_flags(&restoration->save, actor) & ACTOR_DEFERRED))
            status = VEC_PUSH(restoration->base, &restoration->unfinished, actor);
        if (status) restoration_check(restoration, status);
        restoration->flags[actor] &= (uint8_t)~ITEM_FILLED;
        restoration->made_count++;
        *flags |= ROW_PLACED;
        *row_state(*row) = (struct row_state){.stage = STAGE_CONSTRUCT}; /* so that it is found */
        item_made(restoration, actor, row_actor(*row).id);
    } else if (making->scope && !restoration->is_in_place) {
        restoration_check(restoration,
                          VEC_PUSH(restoration->base, &restoration->extras, row_actor(*row)));
    }
    return DAVIT_OK;
}

void actors_find_classes(struct restoration *restoration) {
    VEC_EACH(table, &restoration->save.tables) {
        struct definition *class = table->sort == TABLE_CLASS
                                       ? restoration_find(restoration, SYMBOL_CLASS, table->name)
                                       : NULL;
        restoration->tables[table - restoration->save.tables.items].class = (struct class *)class;
    }
}

static davit_status make_one(struct restoration *restoration, uint32_t actor) {
    const struct save *save = &restoration->save;
    struct world *world = restoration->world;
    const struct saved_table *table = saved_table_of(save, actor);
    uint32_t scope = save->actors[ACTOR_SCOPE][actor];
    struct row row;
    struct spawn spawn = {.class = restoration->tables[table - save->tables.items].class,
                          .owner = restored_row(restoration, save->actors[ACTOR_OWNER][actor]),
                          .flags =
                              saved_actor_flags(save, actor) & ACTOR_DEFERRED ? ROW_DEFERRED : 0,
                          .own_root = true,
                          .stamp = save->actors[ACTOR_STAMP][actor]};
    if (table->sort == TABLE_ANCHOR) {
        TRY(world_anchor(world, &row));
        item_made(restoration, actor, world->anchor.id);
    }
    if (!spawn.class) return DAVIT_OK;
    if (spawn.owner.page && hierarchy_check_replication(spawn.class, spawn.owner))
        spawn.owner = (struct row){0};
    if (spawn.stamp && !(spawn.stamp & STAMP_NAMED))
        restoration->flags[scope_item(restoration, scope)] |= ITEM_OUT_OF_STEP;
    restoration->making = actor;
    /* A level names its actors whether start code or play has loaded it. */
    bool is_started =
        spawn.stamp & STAMP_NAMED ? save->scopes.items[scope].flags & ENTRY_STARTED : spawn.stamp;
    world->ledger->start.flags = is_started ? ENTRY_STARTED : 0;
    davit_status status = actor_allocate(restored_scope(restoration, scope), &spawn, &row);
    world->ledger->start.flags = 0;
    restoration->making = 0;
    return status;
}

/* Those that follow one that has just been made, for as long as their rows do. */
static davit_status make_after(struct restoration *restoration, uint32_t last, uint32_t end,
                               uint32_t *count) {
    const struct save *save = &restoration->save;
    const uint32_t *rows = save->actors[ACTOR_ROW] + last;
    struct row row = restored_row(restoration, last);
    if (!row.page || !row.page->table->class->receiver) return DAVIT_OK;
    uint32_t room = row.page->rows - row.index;
    uint32_t most = numbers_run(rows, room < end - last ? room : end - last, 1) - 1;
    struct row owner = actor_owner(row);
    uint32_t *numbers = restoration->actor_numbers.items[row.page->number].numbers;
    *count = most && restoration->is_load
                 ? actors_allocate_after(
                       restored_scope(restoration, save->actors[ACTOR_SCOPE][last]), row, most)
                 : 0;
    restoration->made_count += *count;
    row.index++;
    for (uint32_t i = 0, made = *count; i < made; i++) numbers[row.index + i] = last + 1 + i;
    if (!owner.page) actors_made(restoration, last + 1, row.page->actors + row.index, *count);
    for (uint32_t actor = last + 1; owner.page && actor <= last + *count; actor++, row.index++) {
        TRY(actor_adopt(owner, row));
        item_made(restoration, actor, row_actor(row).id);
    }
    return DAVIT_OK;
}

davit_status actors_make(struct restoration *restoration, struct run actors) {
    for (uint32_t actor = actors.first, more; actor < actors.first + actors.count;
         actor += 1 + more) {
        more = 0;
        TRY(make_one(restoration, actor));
        if (restoration->fault.status || !restoration->made[actor]) break;
        TRY(make_after(restoration, actor, actors.first + actors.count, &more));
    }
    return DAVIT_OK;
}

static davit_status restore_object(const struct restoration *restoration, struct row row) {
    const struct world *world = restoration->world;
    const davit_host *host = host_of_world(world);
    if (!host->restore_object) return DAVIT_OK;
    TRY(row_need_side(row, SIDE_OBJECT));
    dispatch_enter(world->ledger, "restore_object", (davit_name){0});
    void *object = host->restore_object(
        world->base->user, scope_handle(world->ledger, world->origin.home), row_actor(row));
    if (!row_has(row, ROW_DEAD)) ((void **)row.page->sides[SIDE_OBJECT])[row.index] = object;
    dispatch_leave(world->ledger);
    return DAVIT_OK;
}

static davit_status restore_root(const struct restoration *restoration, uint32_t actor,
                                 struct row row) {
    uint32_t root = restoration->save.actors[ACTOR_ROOT][actor];
    if (saved_actor_flags(&restoration->save, actor) & ACTOR_ROOT_ENDED) return actor_end_root(row);
    return root || row.page->sides[SIDE_HIERARCHY]
               ? actor_place_root(row, restored_row(restoration, root))
               : DAVIT_OK;
}

static bool may_have_relatives(const struct save *save, struct stretch stretch) {
    return save_may_have(save, ACTOR_OWNER) || save_may_have(save, ACTOR_ROOT) ||
           stretch.row.page->sides[SIDE_HIERARCHY];
}

/* Its actors all have the same flags. */
static davit_status prepare_run(struct restoration *restoration, struct run run) {
    const struct save *save = &restoration->save;
    STRETCHES_EACH(stretch, restoration, run.first, run.first + run.count) {
        bool has_roots = may_have_relatives(save, stretch) ||
                         (saved_actor_flags(save, run.first) & ACTOR_ROOT_ENDED);
        for (uint32_t i = 0; has_roots && i < stretch.count; i++)
            TRY(restore_root(restoration, stretch.first + i,
                             (struct row){stretch.row.page, stretch.row.index + i}));
        values_fill_stretch(restoration, stretch);
    }
    return DAVIT_OK;
}

static davit_status restore_objects(const struct restoration *restoration, struct run run) {
    if (!(saved_actor_flags(&restoration->save, run.first) & ACTOR_HAS_OBJECT)) return DAVIT_OK;
    for (uint32_t actor = run.first; actor < run.first + run.count; actor++) {
        struct row row = restored_row(restoration, actor);
        if (row.page) TRY(restore_object(restoration, row));
    }
    return DAVIT_OK;
}

static bool is_playing(struct stretch stretch) {
    const struct page *page = stretch.row.page;
    return bits_have_run(page->playing.words, page->words, stretch.row.index, stretch.count);
}

static void advance_run(const struct restoration *restoration, struct run run, enum stage last) {
    STRETCHES_EACH(stretch, restoration, run.first, run.first + run.count) {
        if (is_playing(stretch) || actors_start_quietly(stretch.row, stretch.count)) continue;
        for (uint32_t i = 0; i < stretch.count; i++) {
            struct row row = restored_row(restoration, stretch.first + i);
            if (row.page) actor_advance(row, last);
        }
    }
}

davit_status actors_prepare(struct restoration *restoration, const struct run *runs,
                            uint32_t count) {
    for (uint32_t i = 0; i < count; i++) TRY(prepare_run(restoration, runs[i]));
    for (uint32_t i = 0; i < count; i++) TRY(restore_objects(restoration, runs[i]));
    return DAVIT_OK;
}

void actors_start(struct restoration *restoration, const struct run *runs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) advance_run(restoration, runs[i], STAGE_POST_INITIALIZE);
    for (uint32_t i = 0; i < count; i++) advance_run(restoration, runs[i], STAGE_PLAYING);
}

/* Each actor of a stretch that was not there before. The body may run no callback. */
#define RESTORED_EACH(restoration, stretch, actor, at)                                             \
    for (uint32_t actor = (stretch).first; (actor) < (stretch).first + (stretch).count; (actor)++) \
        for (struct row at = {(stretch).row.page,                                                  \
                              (stretch).row.index + (actor) - (stretch).first};                    \
             (at).page && !item_is_settled(restoration, actor); (at).page = NULL)

static struct row saved_relative(const struct restoration *restoration, enum actor_number which,
                                 uint32_t actor) {
    uint32_t relative = restoration->save.actors[which][actor];
    return relative ? restored_row(restoration, relative) : (struct row){0};
}

/* Each family is adopted again, from its oldest. */
static davit_status order_siblings(struct restoration *restoration) {
    const struct save *save = &restoration->save;
    uint32_t *newer = mem_alloc(restoration->base, (save->actor_count + (size_t)1) * sizeof *newer);
    if (!newer) return DAVIT_NO_MEMORY;
    for (uint32_t actor = 1; actor <= save->actor_count; actor++)
        newer[save->actors[ACTOR_OLDER][actor]] = actor;
    for (uint32_t oldest = 1; oldest <= save->actor_count; oldest++) {
        for (uint32_t at = save->actors[ACTOR_OLDER][oldest] ? 0 : oldest; at; at = newer[at]) {
            struct row row = restored_row(restoration, at);
            if (row.page && !item_is_settled(restoration, at) && actor_owner(row).page)
                (void)actor_adopt(actor_owner(row), row); /* both have the side */
        }
    }
    mem_free(restoration->base, newer);
    return DAVIT_OK;
}

static void restore_stage(const struct restoration *restoration, uint32_t actor, struct row row) {
    uint8_t flags = saved_actor_flags(&restoration->save, actor);
    if (flags & ACTOR_DEFERRED) return;
    dispatch_enter(row_world(row)->ledger, "load", (davit_name){0});
    if (row_has(row, ROW_DEFERRED)) (void)actor_finish(row);
    if (!(flags & ACTOR_DELAYED)) actor_end_delays(row);
    dispatch_leave(row_world(row)->ledger);
}

bool actors_finish(struct restoration *restoration) {
    uint32_t count = 0;
    for (; count < restoration->unfinished.count; count++) {
        uint32_t actor = restoration->unfinished.items[count];
        struct row row = restored_row(restoration, actor);
        if (row.page) restore_stage(restoration, actor, row);
    }
    restoration->unfinished.count = 0;
    return count;
}

static davit_status restore_families(struct restoration *restoration, struct stretch stretch) {
    RESTORED_EACH(restoration, stretch, actor, row) {
        struct row owner = saved_relative(restoration, ACTOR_OWNER, actor);
        davit_status status = actor_owner(row).page ? DAVIT_OK : actor_set_owner(row, owner);
        if (status && status != DAVIT_NO_MEMORY) status = actor_set_owner(row, (struct row){0});
        if (status == DAVIT_NO_MEMORY) return status;
        TRY(restore_root(restoration, actor, row));
    }
    return DAVIT_OK;
}

/* Gives whether any of them has, or is to have, an owner or a root. */
static bool leave_wrong_owners(const struct restoration *restoration, struct stretch stretch) {
    const struct save *save = &restoration->save;
    bool has_families = false;
    RESTORED_EACH(restoration, stretch, actor, row) {
        if (!save->actors[ACTOR_OWNER][actor] && !save->actors[ACTOR_ROOT][actor] &&
            !row.page->sides[SIDE_HIERARCHY])
            continue;
        has_families = true;
        if (row.page->table->class->receiver &&
            !row_equal(actor_owner(row), saved_relative(restoration, ACTOR_OWNER, actor)))
            actor_leave_owner(row);
    }
    return has_families;
}

davit_status actors_arrange(struct restoration *restoration) {
    uint32_t end = restoration->save.actor_count + 1;
    bool has_families = false;
    bool has_waiting = false;
    /* All leave their owners before any gets its own, since half way they could form a cycle. */
    STRETCHES_EACH(stretch, restoration, 1, end) {
        has_waiting = has_waiting || !is_playing(stretch);
        if (may_have_relatives(&restoration->save, stretch) &&
            leave_wrong_owners(restoration, stretch))
            has_families = true;
    }
    STRETCHES_EACH(stretch, restoration, 1, has_families ? end : 1) {
        TRY(restore_families(restoration, stretch));
    }
    if (has_families) TRY(order_siblings(restoration));
    for (uint32_t actor = 1; has_waiting && actor <= restoration->save.actor_count; actor++) {
        struct row row = restored_row(restoration, actor);
        if (row.page && !item_is_settled(restoration, actor) &&
            row_state(row)->stage != STAGE_PLAYING)
            restore_stage(restoration, actor, row);
    }
    return DAVIT_OK;
}

/* One whose owner is not in the save either goes the way of that. */
static bool is_new(const struct restoration *restoration, struct row row) {
    const struct entry *group = group_of(row);
    const struct membership *membership = ROW_SIDE(struct membership, row, SIDE_MEMBERSHIP);
    struct row owner = actor_owner(row);
    if (owner.page && owner.page->table->class->receiver && !saved_actor_of(restoration, owner))
        return true;
    bool is_started = membership && membership->stamp;
    uint32_t scope = group ? saved_scope_of(restoration, group->scope) : 0;
    if (!is_started && !restoration->is_load) return true;
    if (is_started && (membership->stamp & STAMP_NAMED) && scope != no_scope)
        return scope_is_settled(restoration, scope) ||
               !restoration_had_ended(restoration, scope, membership->stamp);
    return is_new_in(restoration, group ? group->scope : restoration->world->origin.home,
                     is_started ? ENTRY_LOST_ACTOR : 0);
}

davit_status actors_end_extras(struct restoration *restoration) {
    enum { ECHO_LIMIT = 1000 };
    uint64_t limit = (uint64_t)restoration->extras.count * DEPTH_LIMIT + ECHO_LIMIT;
    scopes_catch_up(restoration);
    for (uint32_t i = 0; i < restoration->extras.count; i++) {
        if (i == limit)
            return fail(restoration->base, DAVIT_RECURSION,
                        "actors that are not in the save keep spawning others as they end");
        struct row row = directory_find_living(&restoration->world->runtime->directory,
                                               restoration->extras.items[i]);
        if (!row.page || is_new(restoration, row)) continue;
        actor_end(row, DAVIT_END_REMOVED_FROM_WORLD); /* it has had its death */
        scopes_catch_up(restoration);
    }
    restoration->extras.count = 0;
    return DAVIT_OK;
}

void actors_unplace(const struct restoration *restoration) {
    const struct save *save = &restoration->save;
    STRETCHES_EACH(stretch, restoration, 1, save->actor_count + 1) {
        const uint32_t *scopes = save->actors[ACTOR_SCOPE] + stretch.first;
        const uint8_t *flags = restoration->flags + stretch.first;
        struct row_state *states = row_state(stretch.row);
        for (uint32_t at = 0, end; at < stretch.count; at = end) {
            end = at + numbers_run(scopes + at, stretch.count - at, 0);
            if (save->scopes.items[scopes[at]].step.sort == SCOPE_LEVEL) continue;
            for (uint32_t i = at; i < end; i++)
                states[i].flags &= flags[i] & ITEM_SETTLED ? UINT16_MAX : (uint16_t)~ROW_PLACED;
        }
    }
}
