/* The parts of actors, their changes of state, and those who wait for them. */
#include "extension/init_state.h"

#include "base/hash.h"
#include "base/names.h"
#include "extension/init_listener.h"
#include "scope/billing.h"
#include "scope/journal.h"
#include "world/storage/table_search.h"

/* Some parts: how many, and which if there is just one. */
struct count {
    uint32_t parts;
    uint32_t names; /* the exclusive or of their keys */
};

/* What the parts of one actor share. */
struct tally {
    VEC(struct count) by_state; /* by its number */
    uint32_t holders;
};

struct part {
    struct entry entry;
    struct row row;
    davit_name name;
    struct init_state *state;
    struct tally *tally;
    uint64_t serial; /* of its latest change */
    bool is_counted; /* it is the newest of its name */
};

struct init_wait {
    struct entry entry;
    davit_name part;
    const struct init_state *state;
    davit_actor_callback reached;
    void *user;
    uint64_t serial;
};

static davit_name part_label(const struct entry *entry) {
    return ((const struct part *)entry)->name;
}

static davit_name wait_label(const struct entry *entry) {
    return ((const struct init_wait *)entry)->state->name;
}

static void drop_part(struct ledger *ledger, struct entry *entry);

static const struct entry_kind part_kind = {
    .name = "init part", .undo = drop_part, .label = part_label};
static const struct entry_kind wait_kind = {.name = "init wait", .label = wait_label};

/* `about` is the state of a wait. */
static uint64_t key_for(const struct entry_kind *kind, const void *about, davit_name part) {
    return hash_pair(hash_pair((uintptr_t)kind, (uintptr_t)about), part.key) | 1;
}

/* Parts and waits can be found with the name of a part, or without. */
static uint64_t init_key(const struct entry *entry, uint32_t n) {
    const struct init_wait *wait = (const struct init_wait *)entry;
    if (entry->kind != &wait_kind && entry->kind != &part_kind) return init_listener_key(entry, n);
    if (n > 1) return 0;
    return entry->kind == &wait_kind
               ? key_for(&wait_kind, wait->state, n ? wait->part : (davit_name){0})
               : key_for(&part_kind, NULL, n ? part_label(entry) : (davit_name){0});
}

/* The newest of that name. There are two while a change replaces one part by another. */
static struct part *part_find(struct row row, davit_name name) {
    struct part *found = NULL;
    SEARCH_EACH(row_world(row)->ledger, struct part, part,
                name.key ? row_entries(row, ON_ACTOR_INIT) : NULL,
                key_for(&part_kind, NULL, name)) {
        if (part->entry.kind == &part_kind && part->name.key == name.key) found = part;
    }
    return found;
}

static struct tally *tally_of(struct row row) {
    SEARCH_EACH(row_world(row)->ledger, const struct part, part, row_entries(row, ON_ACTOR_INIT),
                key_for(&part_kind, NULL, (davit_name){0})) {
        if (part->entry.kind == &part_kind) return part->tally;
    }
    return NULL;
}

static void tally_release(struct base *base, struct tally *tally) {
    if (--tally->holders) return;
    VEC_FREE(base, &tally->by_state);
    mem_free(base, tally);
}

/* `part` may be NULL. */
static void part_count(struct part *part, bool is_counted) {
    if (!part || part->is_counted == is_counted) return;
    struct count *count = &part->tally->by_state.items[part->state->number];
    count->parts += is_counted ? 1 : UINT32_MAX;
    count->names ^= part->name.key;
    part->is_counted = is_counted;
}

static void count_in(struct count *count, const struct tally *tally,
                     const struct init_state *state) {
    if (!tally || state->number >= tally->by_state.count) return;
    count->parts += tally->by_state.items[state->number].parts;
    count->names ^= tally->by_state.items[state->number].names;
}

static bool is_none_but(struct count behind, davit_name except) {
    return behind.parts == 0 || (behind.parts == 1 && behind.names == except.key);
}

static bool others_reached(struct row row, davit_name except, const struct init_state *state) {
    const struct tally *tally = tally_of(row);
    struct count behind = {0};
    for (uint32_t position = 0; position < state->position; position++)
        count_in(&behind, tally, row_world(row)->init_states->order.items[position]);
    return is_none_but(behind, except);
}

static void call_waiter(struct row row, const struct scope *scope, struct init_wait wait) {
    struct ledger *ledger = row_world(row)->ledger;
    dispatch_enter(ledger, "wait for", wait.state->name);
    struct bill bill = bill_open(ledger->base, scope->origin, "init", wait.state->name);
    WITNESS_RUN(ledger->base, wait.reached);
    wait.reached(scope_handle(ledger, scope), row_actor(row), wait.user);
    bill_close(ledger->base, bill);
    dispatch_leave(ledger);
}

/* The oldest wait for one state, of those that came after `done`, which `behind` does not hold up.
 */
static struct init_wait *first_due(struct row row, const struct init_state *state,
                                   struct count behind, uint64_t done) {
    SEARCH_EACH(row_world(row)->ledger, struct init_wait, wait, row_entries(row, ON_ACTOR_INIT),
                key_for(&wait_kind, state, (davit_name){.key = behind.names})) {
        if (wait->entry.kind == &wait_kind && wait->state == state && wait->serial > done &&
            !(wait->entry.flags & ENTRY_HELD) &&
            !(wait->entry.scope->entry.flags & ENTRY_CLOSING) && is_none_but(behind, wait->part))
            return wait;
    }
    return NULL;
}

/* The same, for any state. */
static struct init_wait *next_due(struct row row, uint64_t done) {
    const struct tally *tally = tally_of(row);
    struct init_wait *oldest = NULL;
    struct count behind = {0};
    VEC_EACH(state, &row_world(row)->init_states->order) {
        struct init_wait *wait = first_due(row, *state, behind, done);
        if (wait && (!oldest || wait->serial < oldest->serial)) oldest = wait;
        count_in(&behind, tally, *state);
        if (behind.parts > 1) break;
    }
    return oldest;
}

static void end_waits(struct row row);

static void end_noted_waits(struct ledger *ledger, const struct note *note) {
    struct row row = directory_find(&runtime_of(ledger)->directory, (davit_actor){note->id});
    if (row.page) end_waits(row);
}

/* A wait is used up, so one from before a change is looked at again when that commits. Those come
 * first, and the change's own follow them. */
static void end_waits(struct row row) {
    struct ledger *ledger = row_world(row)->ledger;
    uint64_t newest = row_world(row)->runtime->serial;
    for (uint64_t done = 0; !row_has(row, ROW_DEAD);) {
        struct init_wait *wait = next_due(row, done);
        if (!wait || wait->serial > newest) return;
        done = wait->serial;
        if (entry_is_older(ledger, &wait->entry)) {
            journal_note_removal(ledger,
                                 (struct note){.commit = end_noted_waits, .id = row_actor(row).id});
            return;
        }
        struct init_wait ended = *wait;
        entry_discard(ledger, &wait->entry);
        call_waiter(row, ended.entry.scope, ended);
    }
}

static void drop_part(struct ledger *ledger, struct entry *entry) {
    struct part *part = (struct part *)entry;
    part_count(part, false);
    part_count(part_find(part->row, part->name), true);
    tally_release(ledger->base, part->tally);
    end_waits(part->row);
}

/* A change made by a callback waits its turn, so that everyone hears the same order. */
static void tell_changes(struct world *world) {
    struct init_states *states = world->init_states;
    if (states->telling) return;
    states->telling = true;
    dispatch_enter(world->ledger, "init state change", (davit_name){0});
    for (uint32_t i = 0; i < states->untold.count; i++) {
        struct init_change change = states->untold.items[i];
        struct row row = directory_find(&world->runtime->directory, change.actor);
        if (!row.page) continue;
        states->causes = change.causes + 1;
        init_listeners_tell(row, &change);
        end_waits(row);
    }
    states->untold.count = states->causes = 0;
    states->telling = false;
    dispatch_leave(world->ledger);
}

static davit_status change_reserve(struct world *world, const char *part) {
    struct init_states *states = world->init_states;
    /* A chain that branches is too wide long before it is too long. */
    enum { WIDTH_LIMIT = 10000, WIDTH_FOR_EACH_ENTRY = 16 };
    if (states->untold.count > WIDTH_LIMIT + (uint64_t)WIDTH_FOR_EACH_ENTRY * world->ledger->slots)
        return fail(world->base, DAVIT_RECURSION,
                    "init state callbacks keep causing more changes, the last of the part '%s'",
                    part);
    if (states->causes >= DEPTH_LIMIT)
        return fail(world->base, DAVIT_RECURSION,
                    "init state callbacks caused %d changes in a chain, the last of the part '%s'",
                    DEPTH_LIMIT, part);
    TRY(dispatch_check(world->ledger));
    return VEC_RESERVE(world->base, &states->untold, states->untold.count + 1);
}

static void part_place(struct part *part, struct init_state *state) {
    bool is_counted = part->is_counted;
    part_count(part, false);
    part->state = state;
    part_count(part, is_counted);
}

/* After change_reserve(). */
static void part_move(struct part *part, struct init_state *state) {
    struct world *world = row_world(part->row);
    struct init_states *states = world->init_states;
    part_place(part, state);
    part->serial = ++states->serial;
    states->untold.items[states->untold.count++] = (struct init_change){
        row_actor(part->row), part->name, state->name, part->serial, states->causes};
    tell_changes(world);
}

static davit_status part_add(struct scope *scope, struct row row, davit_name name,
                             struct tally *tally, struct part **part) {
    struct world *world = row_world(row);
    TRY(VEC_EXTEND(world->base, &tally->by_state, world->init_states->order.count));
    TRY(ACTOR_ENTRY_ADD(scope, &part_kind, row, ON_ACTOR_INIT, part));
    (*part)->row = row;
    (*part)->name = name;
    (*part)->state = world->init_states->order.items[0];
    (*part)->tally = tally;
    return entry_index(world->ledger, row_entries(row, ON_ACTOR_INIT), init_key);
}

davit_status init_join(struct scope *scope, struct row row, const char *part, davit_entry *handle) {
    struct world *world = row_world(row);
    davit_name name;
    TRY(name_intern(world->base, part, &name));
    TRY(init_states_need(world));
    struct part *replaced = part_find(row, name);
    if (replaced && !entry_is_older(world->ledger, &replaced->entry) &&
        !entry_is_released(&replaced->entry))
        return fail(world->base, DAVIT_DUPLICATE, "this actor has a part '%s' already", part);
    TRY(change_reserve(world, part));
    struct tally *tally = tally_of(row);
    if (!tally) tally = mem_alloc(world->base, sizeof *tally);
    if (!tally) return DAVIT_NO_MEMORY;
    tally->holders++;
    struct part *joined;
    davit_status status = part_add(scope, row, name, tally, &joined);
    if (status) {
        tally_release(world->base, tally);
        return status;
    }
    part_count(replaced, false);
    part_count(joined, true);
    entry_give(&joined->entry, handle);
    part_move(joined, joined->state);
    return DAVIT_OK;
}

static void restore_state(struct ledger *ledger, const struct note *note) {
    struct part *part = (struct part *)entry_find(ledger, note->id);
    if (part) part_place(part, note->subject);
}

/* Play has made a paused change's move its own, so the waits need not wait for the commit. */
static void end_held_waits(struct row row) {
    struct ledger *ledger = row_world(row)->ledger;
    dispatch_enter(ledger, "init state change", (davit_name){0});
    end_waits(row);
    dispatch_leave(ledger);
}

davit_status init_advance(struct row row, const char *part, const char *state) {
    struct world *world = row_world(row);
    struct init_state *wanted;
    TRY(init_state_need(world, state, &wanted));
    struct part *moved = part_find(row, name_lookup(world->base, part));
    if (!moved) return fail(world->base, DAVIT_ABSENT, "this actor has no part '%s'", part);
    struct note note = {.rollback = restore_state,
                        .subject = moved->state,
                        .id = moved->entry.id,
                        .place = journal_place(restore_state, moved->entry.id, 0)};
    if (wanted == moved->state) {
        if (journal_overrule(world->ledger, note.place)) end_held_waits(row);
        return DAVIT_OK;
    }
    if (wanted->position < moved->state->position)
        return fail(world->base, DAVIT_WRONG_STAGE,
                    "the part '%s' has reached '%s', and cannot go back to '%s'", part,
                    name_text(world->base, moved->state->name), state);
    TRY(change_reserve(world, part));
    TRY(VEC_EXTEND(world->base, &moved->tally->by_state, world->init_states->order.count));
    TRY(journal_note(world->ledger, note));
    journal_overrule(world->ledger, note.place);
    part_move(moved, wanted);
    return DAVIT_OK;
}

bool init_part_read(const struct entry *entry, struct row *row, davit_name *state) {
    if (entry->kind != &part_kind) return false;
    *row = ((const struct part *)entry)->row;
    *state = ((const struct part *)entry)->state->name;
    return true;
}

bool init_wait_read(const struct entry *entry, davit_name *part) {
    if (entry->kind != &wait_kind) return false;
    *part = ((const struct init_wait *)entry)->part;
    return true;
}

bool init_part_delays(const struct entry *entry, const struct entry *wait) {
    const struct part *part = (const struct part *)entry;
    const struct init_wait *waiter = (const struct init_wait *)wait;
    return entry->kind == &part_kind && part->is_counted && part->name.key != waiter->part.key &&
           part->state->position < waiter->state->position;
}

bool init_reached(struct row row, const char *part, const char *state) {
    const struct world *world = row_world(row);
    const struct init_state *wanted = init_state_find(world, state);
    /* The list is made on first use, and until then no actor has parts. */
    if (!wanted) return !part && init_state_is_built_in(state);
    if (!part) return others_reached(row, (davit_name){0}, wanted);
    const struct part *found = part_find(row, name_lookup(world->base, part));
    return found && found->state->position >= wanted->position;
}

davit_status init_wait(struct scope *scope, struct row row, const char *part, const char *state,
                       davit_actor_callback reached, void *user, davit_entry *handle) {
    struct world *world = row_world(row);
    struct init_wait wait = {.reached = reached, .user = user};
    struct init_state *wanted;
    if (part) TRY(name_intern(world->base, part, &wait.part));
    TRY(init_state_need(world, state, &wanted));
    wait.state = wanted;
    if (others_reached(row, wait.part, wanted)) {
        TRY(dispatch_check(world->ledger));
        call_waiter(row, scope, wait);
        return DAVIT_OK;
    }
    struct init_wait *added;
    TRY(ACTOR_ENTRY_ADD(scope, &wait_kind, row, ON_ACTOR_INIT, &added));
    wait.entry = added->entry;
    wait.serial = ++world->runtime->serial;
    *added = wait;
    TRY(entry_index(world->ledger, row_entries(row, ON_ACTOR_INIT), init_key));
    entry_give(&added->entry, handle);
    return DAVIT_OK;
}

/* A part that has changed since the listener came is left to tell_changes(). */
static void tell_present(uint64_t listener_id, davit_name name, struct row row) {
    struct ledger *ledger = row_world(row)->ledger;
    SEARCH_WALK(ledger, const struct part, part, row_entries(row, ON_ACTOR_INIT),
                key_for(&part_kind, NULL, name), true) {
        struct init_listener *listener = (struct init_listener *)entry_find(ledger, listener_id);
        if (!listener || part->entry.kind != &part_kind || !part->is_counted ||
            part->serial > listener->since)
            continue;
        struct init_state *const *order = row_world(row)->init_states->order.items;
        uint32_t position = part->state->position;
        while (!order[position]->holders) position--;
        init_listener_call(listener, row, part->name, order[position]->name);
    }
}

static void tell_present_in(uint64_t listener_id, davit_name name, const struct table *table) {
    PAGES_EACH(page, table) {
        if (!page->sides[SIDE_ENTRIES + ON_ACTOR_INIT]) continue;
        ROWS_EACH(index, &page->live) tell_present(listener_id, name, (struct row){page, index});
    }
}

/* With the parts of `row`, or else of the tables. */
static void catch_up(const struct init_listener *listener, struct world *world, struct row row,
                     struct table *const *tables, uint32_t table_count) {
    struct init_states *states = world->init_states;
    bool was_telling = states->telling;
    uint64_t id = listener->entry.id;
    davit_name part = listener->part;
    states->telling = true;
    dispatch_enter(world->ledger, "init listener", part);
    if (row.page) tell_present(id, part, row);
    for (uint32_t i = 0; i < table_count; i++) tell_present_in(id, part, tables[i]);
    states->telling = was_telling;
    tell_changes(world);
    dispatch_leave(world->ledger);
}

davit_status init_listen(struct scope *scope, const struct symbol *class, struct row row,
                         const davit_init_listener_desc *desc, davit_entry *handle) {
    struct world *world = scope->origin->world;
    bool catches_up = desc->flags & DAVIT_INIT_PRESENT;
    uint32_t count = 0;
    if (catches_up && !row.page) {
        tables_find_by_class(world, class);
        count = world->found.count;
    }
    struct table **tables =
        count ? mem_copy(world->base, (void *)world->found.items, count * sizeof(void *)) : NULL;
    if (count && !tables) return DAVIT_NO_MEMORY;
    struct init_listener *listener;
    davit_status status = init_listener_add(scope, class, row, desc, init_key, &listener);
    if (!status) entry_give(&listener->entry, handle);
    if (!status && catches_up) catch_up(listener, world, row, tables, count);
    mem_free(world->base, (void *)tables);
    return status;
}
