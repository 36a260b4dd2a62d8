/* Ending actors. None of it can fail, needs memory, or recurses with the depth of ownership. */
#include "base/names.h"
#include "scope/journal.h"
#include "world/actor/actor.h"
#include "world/actor/group.h"
#include "world/actor/hierarchy.h"
#include "world/component/cover.h"
#include "world/component/lifecycle.h"
#include "world/storage/spawn_cache.h"

ALWAYS_INLINE void set_dead(struct row row, davit_end_reason reason) {
    struct page *page = row.page;
    struct world *world = page->world;
    row_state(row)->flags |= (uint16_t)(ROW_DEAD | reason << ROW_REASON_BIT);
    mask_clear(&page->live, row.index);
    mask_clear(&page->playing, row.index);
    mask_clear(&page->ticking, row.index);
    world->actor_count -= page->table->class->receiver;
    world->departures++;
    if (page->sides[SIDE_MEMBERSHIP]) group_leave(row);
    const struct hierarchy *hierarchy = ROW_SIDE(struct hierarchy, row, SIDE_HIERARCHY);
    if (hierarchy && (hierarchy->newest_child || hierarchy->members)) hierarchy_note_death(row);
}

static davit_end_reason end_reason(struct row row) {
    return row_state(row)->flags >> ROW_REASON_BIT;
}

static void forget_object(struct row row) {
    void **object = ROW_SIDE(void *, row, SIDE_OBJECT);
    if (object) *object = NULL;
}

static void destroy_noted(struct ledger *ledger, const struct note *note) {
    struct row row = directory_find(&runtime_of(ledger)->directory, (davit_actor){note->id});
    if (row.page) actor_end(row, DAVIT_END_DESTROYED);
}

static void restore_object(struct ledger *ledger, const struct note *note) {
    struct row row = directory_find_living(&runtime_of(ledger)->directory, (davit_actor){note->id});
    if (row.page && note->subject) *ROW_SIDE(void *, row, SIDE_OBJECT) = note->subject;
}

COLD static void destroy_at_commit(struct row row) {
    void **object = ROW_SIDE(void *, row, SIDE_OBJECT);
    struct note note = {.commit = destroy_noted,
                        .rollback = restore_object,
                        .subject = object ? *object : NULL,
                        .id = row_actor(row).id};
    if (journal_note_removal(row_world(row)->ledger, note)) forget_object(row);
}

COLD static bool is_spared_by_change(struct row child) {
    const struct ledger *ledger = row_world(child)->ledger;
    if (!child.page->table->class->receiver || row_has(child, ROW_DEAD)) return false;
    if (ledger->recording) return actor_is_older(child);
    const struct entry *group = group_of(child);
    return (!group || group->epoch != ledger->epoch) && actor_owner_note(child);
}

/* A change may give an older actor to a new owner, which it or play in a pause then ends. */
static inline bool outlives_owner(struct row child) {
    const struct ledger *ledger = row_world(child)->ledger;
    return UNLIKELY(ledger->recording | ledger->places.count) && is_spared_by_change(child);
}

COLD static void spare(struct row child) {
    const struct ledger *ledger = row_world(child)->ledger;
    actor_leave_owner(child);
    if (ledger->recording)
        destroy_at_commit(child);
    else if (!ledger->is_undoing)
        actor_owner_note(child)->commit = destroy_noted;
}

static void end_classes(struct row row, enum stage undone, davit_end_reason reason) {
    const struct class *class = row.page->table->class;
    for (uint32_t i = row_classes_reached(row, undone); i-- > 0;) {
        const struct class *level = class->scripted[i];
        davit_lifecycle_callback callback =
            undone == STAGE_CONSTRUCT ? level->destroyed : level->end_play;
        if (callback) class_call(level, callback, row, reason);
    }
}

static void release_entries(struct ledger *ledger, struct row row, enum actor_list list) {
    for (struct entry *entry;
         (entry = LIST_LAST(struct entry, row_entries(row, list), in_subject)) != NULL;)
        entry_release(ledger, entry);
}

NO_INLINE static void release_all_entries(struct row row) {
    for (uint32_t lists = row.page->entry_lists; lists; lists &= lists - 1)
        release_entries(row_world(row)->ledger, row, (enum actor_list)__builtin_ctz(lists));
}

/* Closes its links, and says whether it has any entry left that its components' end could concern.
 */
NO_INLINE static bool close_links(struct row row) {
    release_entries(row_world(row)->ledger, row, ON_ACTOR_LINKS);
    return LIST_FIRST(struct entry, row_entries(row, ON_ACTOR_SCOPES), in_subject) ||
           LIST_FIRST(struct entry, row_entries(row, ON_ACTOR_OVERRIDES), in_subject);
}

/* Its caller gives the row back. */
ALWAYS_INLINE void end_row(struct row row) {
    const struct table *table = row.page->table;
    struct world *world = table->world;
    struct row_state *state = row_state(row);
    davit_end_reason reason = end_reason(row);
    davit_end_reason outer_reason = world->reason;
    world->reason = reason;
    state->flags |= ROW_ENDING;

    if (table->class->stages) end_classes(row, STAGE_BEGIN_PLAY, reason);
    bool was_receiver = state->flags & ROW_RECEIVER;
    state->flags &= (uint16_t)~ROW_RECEIVER;
    if (was_receiver && (table->watched || (state->flags & ROW_HAS_ENTRIES)))
        world->runtime->hooks->receiver_removed(row);
    if (UNLIKELY(table->cover_count)) row_uncover(row);
    const struct spawn_cache *cache = (state->flags & ROW_HAS_ENTRIES) && close_links(row)
                                          ? NULL
                                          : spawn_cache_of(row.page, false);
    if (!cache || !spawn_cache_stop(cache, row, reason)) components_end(row, reason);
    if (table->class->stages) end_classes(row, STAGE_CONSTRUCT, reason);

    /* From here no handle finds it, so it can get no more entries. */
    state->stage = STAGE_FREE;
    if (state->flags & ROW_HAS_ENTRIES) release_all_entries(row);
    if (row.page->sides[SIDE_HIERARCHY]) hierarchy_leave(row);
    forget_object(row);
    world->reason = outer_reason;
}

static inline bool is_carrier(struct row row) {
    return UNLIKELY(row.page->table->carried);
}

/* A carrier ends in its component's turn, so only what it owns is among the children. */
static inline struct row child_to_end(struct row row) {
    struct row child = actor_newest_child(row);
    while (child.page && is_carrier(child) && !actor_newest_child(child).page)
        child = actor_older_sibling(child);
    return child;
}

/* Children first. A callback may end an owner above, and with it the rest of this tree. */
static void end_tree(struct row top) {
    struct row at = top;
    while (!row_has(top, ROW_ENDING)) {
        struct row child = child_to_end(at);
        if (!child.page) {
            struct row owner = actor_owner(at);
            if (!is_carrier(at) || row_equal(at, top)) {
                end_row(at);
                table_end_row(at);
            }
            at = owner.page && !row_has(owner, ROW_ENDING) ? owner : top;
        } else if (row_has(child, ROW_ENDING)) {
            actor_leave_owner(child);
        } else if (outlives_owner(child)) {
            spare(child);
        } else {
            if (!row_has(child, ROW_DEAD) && !is_carrier(child)) set_dead(child, end_reason(top));
            at = child;
        }
    }
}

void row_hold_back(struct row row) {
    struct world *world = row_world(row);
    bits_set(row.page->doomed, row.index);
    world->has_doomed = true;
    world_ask_clean_up(world);
}

/* All that it owns reads as dead at once. What was dead already has had this done. */
static void doom_tree(struct row top, davit_end_reason reason) {
    forget_object(top);
    for (struct row at = hierarchy_next(top, top, true), next; at.page; at = next) {
        bool is_spared = outlives_owner(at);
        bool descend = !is_spared && !row_has(at, ROW_DEAD);
        next = hierarchy_next(top, at, descend);
        if (descend && !is_carrier(at)) set_dead(at, reason);
        if (is_spared)
            spare(at);
        else
            forget_object(at);
    }
    row_hold_back(top);
}

/* Has the outermost pin on the actor, or on one that it owns, end it afterwards. */
COLD static bool is_pinned(struct row row) {
    struct pin *outermost = NULL;
    for (struct pin *pin = row_world(row)->pins; pin; pin = pin->outer) {
        if (actor_owns(row, pin->row)) outermost = pin;
    }
    if (outermost) outermost->doomed = row;
    return outermost;
}

void actor_pin(struct pin *pin, struct row row) {
    *pin = (struct pin){.row = row, .outer = row_world(row)->pins};
    row_world(row)->pins = pin;
}

void actor_unpin(const struct pin *pin) {
    struct world *world = row_world(pin->row);
    struct row doomed = pin->doomed;
    world->pins = pin->outer;
    if (!doomed.page || world->locks || dispatch_is_too_deep(world->ledger)) return;
    bits_clear(doomed.page->doomed, doomed.index);
    end_tree(doomed);
}

ALWAYS_INLINE void end_actor(struct row row, davit_end_reason reason) {
    struct world *world = row_world(row);
    struct ledger *ledger = world->ledger;
    set_dead(row, reason);
    /* Actors can also hold each other through scopes, in a chain too long for the stack. */
    if (UNLIKELY(world->locks) || dispatch_is_too_deep(ledger) ||
        (UNLIKELY(world->pins) && is_pinned(row))) {
        doom_tree(row, reason);
        return;
    }
    dispatch_enter(ledger, "end of", row.page->table->class->definition.name);
    if (row.page->sides[SIDE_HIERARCHY]) {
        end_tree(row);
    } else {
        end_row(row);
        if (ledger->depth == 1 && !ledger->needs_cleanup)
            table_free_row(row);
        else
            table_end_row(row);
    }
    dispatch_leave(ledger);
}

void actor_end(struct row row, davit_end_reason reason) {
    if (!row_has(row, ROW_DEAD)) end_actor(row, reason);
}

static void take_up(struct row row) {
    if (row_has(row, ROW_DEAD))
        end_tree(row);
    else if (row_has(row, ROW_RECEIVER))
        row_world(row)->runtime->hooks->fact_changed(row, (davit_name){0}, false);
}

void world_end_doomed(struct world *world) {
    dispatch_enter(world->ledger, "held endings", (davit_name){0});
    while (world->has_doomed) {
        world->has_doomed = false;
        for (uint32_t t = 0; t < world->tables.count; t++) {
            const struct table *table = world->tables.items[t];
            PAGES_EACH(page, table) {
                BITS_EACH(index, page->doomed, page->words) {
                    bits_clear(page->doomed, index);
                    take_up((struct row){page, index});
                }
            }
        }
    }
    dispatch_leave(world->ledger);
}

davit_status actor_refuse_destroy(struct row row) {
    if (row.page->table->class->receiver) return actor_check_authority(row, "destroy it");
    return fail(row_world(row)->base, DAVIT_INVALID, "%s",
                row.page->table->carried
                    ? "this actor carries a component of its owner, and ends with that"
                    : "the world's anchor cannot be destroyed");
}

davit_status actor_destroy(struct row row) {
    struct world *world = row_world(row);
    TRY(actor_check_destroy(row));
    if (UNLIKELY(world->ledger->recording) && actor_is_older(row))
        destroy_at_commit(row);
    else
        end_actor(row, DAVIT_END_DESTROYED);
    return DAVIT_OK;
}

void table_end_actors(struct table *table, davit_end_reason reason) {
    struct world *world = table->world;
    table->closing = true;
    table->cache_revision++;
    for (uint32_t p = table->pages.count; p-- > 0;) {
        struct page *page = table->pages.items[p];
        for (uint32_t index = page_rows(p); page && page->used_count && index-- > 0;) {
            if (mask_has(&page->live, index)) actor_end((struct row){page, index}, reason);
        }
    }
    world_end_doomed(world);
}
