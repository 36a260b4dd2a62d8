/* A world's ordered list of init states. */
#include "extension/init_state.h"

#include "base/names.h"
#include "scope/journal.h"

/* A state keeps its place after its last holder has gone, so parts and waits may point at it. */
struct init_state {
    davit_name name;
    const struct init_state *after; /* NULL if it is built in */
    uint32_t depth;                 /* of the chain of `after` */
    uint32_t position;
    uint32_t holders;
};

struct init_states {
    VEC(struct init_state *) order;
    struct link class_listeners;
    VEC(struct init_change) untold; /* oldest first */
    uint64_t serial;                /* of the latest change */
    uint32_t causes;                /* for a change made now */
    bool telling;
};

/* Makes the list, with the built-in states, on first use. */
davit_status init_states_need(struct world *world);
/* NULL unless someone holds it. */
struct init_state *init_state_find(const struct world *world, const char *text);
/* The same, with an error that names the nearest. */
davit_status init_state_need(struct world *world, const char *text, struct init_state **found);
bool init_state_is_built_in(const char *state);

static const char *const built_in_states[] = {"spawned", "data_available", "data_initialized",
                                              "gameplay_ready"};

struct insertion {
    struct entry entry;
    struct init_state *state;
};

static void drop_insertion(struct ledger *ledger, struct entry *entry) {
    (void)ledger;
    ((struct insertion *)entry)->state->holders--;
}

static davit_name insertion_label(const struct entry *entry) {
    return ((const struct insertion *)entry)->state->name;
}

static const struct entry_kind insertion_kind = {
    .name = "init state", .undo = drop_insertion, .label = insertion_label};

static davit_status state_place(struct world *world, struct init_state state,
                                struct init_state **placed) {
    struct init_states *states = world->init_states;
    TRY(VEC_RESERVE(world->base, &states->order, states->order.count + 1));
    *placed = mem_copy(world->base, &state, sizeof state);
    if (!*placed) return DAVIT_NO_MEMORY;
    TRY(VEC_INSERT(world->base, &states->order, state.position, *placed));
    for (uint32_t i = state.position; i < states->order.count; i++)
        states->order.items[i]->position = i;
    return DAVIT_OK;
}

davit_status init_states_need(struct world *world) {
    if (!world->init_states)
        world->init_states = mem_alloc(world->base, sizeof *world->init_states);
    if (!world->init_states) return DAVIT_NO_MEMORY;
    for (uint32_t i = world->init_states->order.count; i < COUNT_OF(built_in_states); i++) {
        struct init_state state = {.position = i, .holders = 1};
        struct init_state *placed;
        TRY(name_intern(world->base, built_in_states[i], &state.name));
        TRY(state_place(world, state, &placed));
    }
    return DAVIT_OK;
}

void init_states_free(struct world *world) {
    struct init_states *states = world->init_states;
    if (!states) return;
    VEC_EACH(state, &states->order) mem_free(world->base, *state);
    VEC_FREE(world->base, &states->order);
    VEC_FREE(world->base, &states->untold);
    mem_free(world->base, states);
    world->init_states = NULL;
}

struct init_state *init_state_find(const struct world *world, const char *text) {
    davit_name name = name_lookup(world->base, text);
    if (!world->init_states) return NULL;
    VEC_EACH(state, &world->init_states->order) {
        if ((*state)->holders && (*state)->name.key == name.key) return *state;
    }
    return NULL;
}

davit_status init_state_need(struct world *world, const char *text, struct init_state **found) {
    if (!text) return fail(world->base, DAVIT_INVALID, "no init state was named");
    TRY(init_states_need(world));
    *found = init_state_find(world, text);
    if (*found) return DAVIT_OK;
    struct nearest nearest = {.wanted = text};
    VEC_EACH(state, &world->init_states->order) {
        if ((*state)->holders) nearest_offer(&nearest, name_text(world->base, (*state)->name));
    }
    return fail(world->base, DAVIT_UNKNOWN_NAME, "unknown init state '%s'%s", text,
                nearest_hint(&nearest));
}

/* Each state is followed by those inserted after it, by name, each with its own followers. */
static davit_status state_open(struct world *world, davit_name name, const struct init_state *after,
                               struct init_state **opened) {
    const struct init_states *states = world->init_states;
    struct init_state state = {name, after, after->depth + 1, after->position + 1, 0};
    for (; state.position < states->order.count; state.position++) {
        *opened = states->order.items[state.position];
        if ((*opened)->depth > state.depth) continue;
        int order =
            (*opened)->after == after ? name_compare(world->base, (*opened)->name, name) : 1;
        if (order == 0) return DAVIT_OK;
        if (order > 0) break;
    }
    return state_place(world, state, opened);
}

davit_status init_state_insert(struct scope *scope, const char *state, const char *after,
                               davit_entry *handle) {
    struct world *world = scope->origin->world;
    struct init_state *previous;
    davit_name name;
    TRY(name_intern(world->base, state, &name));
    TRY(init_state_need(world, after, &previous));
    struct init_state *inserted = init_state_find(world, state);
    if (inserted && inserted->after != previous)
        return fail(world->base, DAVIT_DUPLICATE, "the init state '%s' has another place already",
                    state);
    if (!inserted) TRY(state_open(world, name, previous, &inserted));

    struct insertion *insertion;
    TRY(ENTRY_ADD(world->ledger, scope, &insertion_kind, &insertion));
    insertion->state = inserted;
    inserted->holders++;
    entry_give(&insertion->entry, handle);
    return DAVIT_OK;
}

bool init_state_is_built_in(const char *state) {
    for (size_t i = 0; i < COUNT_OF(built_in_states); i++) {
        if (davit_text_equal(built_in_states[i], state)) return true;
    }
    return false;
}

struct init_change {
    davit_actor actor;
    davit_name part, state;
    uint64_t serial;
    uint32_t causes; /* how many changes led to this one, each through a callback */
};

struct part {
    struct entry entry;
    struct row row;
    davit_name name;
    struct init_state *state;
    uint64_t serial; /* of its latest change */
};

struct init_wait {
    struct entry entry;
    davit_name part;
    const struct init_state *state;
    davit_actor_callback reached;
    void *user;
};

struct init_listener {
    struct entry entry;
    const struct symbol *class;
    davit_name part;
    uint64_t since; /* it hears the changes that come after this one */
    void (*changed)(davit_scope, davit_actor, const char *, const char *, void *);
    void *user;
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
static const struct entry_kind listener_kind = {.name = "init listener"};

/* The newest of that name. There are two while a change replaces one part by another. */
static struct part *part_find(struct row row, davit_name name) {
    struct part *found = NULL;
    LIST_EACH(struct part, part, row_entries(row, ON_ACTOR_INIT), entry.in_subject) {
        if (part->entry.kind == &part_kind && part->name.key == name.key) found = part;
    }
    return found;
}

static bool is_part(const struct part *part) {
    return part->entry.kind == &part_kind && part_find(part->row, part->name) == part;
}

static bool others_reached(struct row row, davit_name except, const struct init_state *state) {
    LIST_EACH(const struct part, part, row_entries(row, ON_ACTOR_INIT), entry.in_subject) {
        if (is_part(part) && part->name.key != except.key &&
            part->state->position < state->position)
            return false;
    }
    return true;
}

static void call_waiter(struct row row, const struct scope *scope, struct init_wait wait) {
    struct ledger *ledger = row_world(row)->ledger;
    dispatch_enter(ledger, "wait for", wait.state->name);
    wait.reached(scope_handle(ledger, scope), row_actor(row), wait.user);
    dispatch_leave(ledger);
}

static void end_waits(struct row row) {
    struct ledger *ledger = row_world(row)->ledger;
    WALK_EACH(ledger, struct init_wait, wait, row_entries(row, ON_ACTOR_INIT)) {
        if (wait->entry.kind != &wait_kind || row_has(row, ROW_DEAD) ||
            (wait->entry.flags & ENTRY_HELD) || (wait->entry.scope->entry.flags & ENTRY_CLOSING) ||
            !others_reached(row, wait->part, wait->state))
            continue;
        struct init_wait ended = *wait;
        entry_discard(ledger, &wait->entry);
        call_waiter(row, ended.entry.scope, ended);
    }
}

static void drop_part(struct ledger *ledger, struct entry *entry) {
    (void)ledger;
    end_waits(((struct part *)entry)->row);
}

static void call_listener(struct init_listener *listener, struct row row, davit_name part,
                          davit_name state) {
    struct world *world = row_world(row);
    if (row_has(row, ROW_DEAD) || (listener->entry.flags & ENTRY_HELD) ||
        (listener->part.key && listener->part.key != part.key))
        return;
    listener->entry.flags |= ENTRY_USED;
    listener->changed(scope_handle(world->ledger, listener->entry.scope), row_actor(row),
                      name_text(world->base, part), name_text(world->base, state), listener->user);
}

static void tell_listeners(const struct link *list, struct row row,
                           const struct init_change *change) {
    WALK_EACH(row_world(row)->ledger, struct init_listener, listener, list) {
        if (listener->entry.kind == &listener_kind && listener->since < change->serial &&
            (!listener->class || class_is_a(row.page->table->class, listener->class)))
            call_listener(listener, row, change->part, change->state);
    }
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
        tell_listeners(row_entries(row, ON_ACTOR_INIT), row, &change);
        tell_listeners(&states->class_listeners, row, &change);
        end_waits(row);
    }
    states->untold.count = states->causes = 0;
    states->telling = false;
    dispatch_leave(world->ledger);
}

static davit_status change_reserve(struct world *world, const char *part) {
    struct init_states *states = world->init_states;
    if (states->causes >= DEPTH_LIMIT)
        return fail(world->base, DAVIT_RECURSION,
                    "init state callbacks caused %d changes in a chain, the last of the part '%s'",
                    DEPTH_LIMIT, part);
    TRY(dispatch_check(world->ledger));
    return VEC_RESERVE(world->base, &states->untold, states->untold.count + 1);
}

/* After change_reserve(). */
static void part_move(struct part *part, struct init_state *state) {
    struct world *world = row_world(part->row);
    struct init_states *states = world->init_states;
    part->state = state;
    part->serial = ++states->serial;
    states->untold.items[states->untold.count++] = (struct init_change){
        row_actor(part->row), part->name, state->name, part->serial, states->causes};
    tell_changes(world);
}

davit_status init_join(struct scope *scope, struct row row, const char *part, davit_entry *handle) {
    struct world *world = row_world(row);
    davit_name name;
    TRY(name_intern(world->base, part, &name));
    TRY(init_states_need(world));
    struct part *joined = part_find(row, name);
    if (joined && !entry_is_older(world->ledger, &joined->entry))
        return fail(world->base, DAVIT_DUPLICATE, "this actor has a part '%s' already", part);
    TRY(change_reserve(world, part));
    TRY(ACTOR_ENTRY_ADD(scope, &part_kind, row, ON_ACTOR_INIT, &joined));
    joined->row = row;
    joined->name = name;
    entry_give(&joined->entry, handle);
    part_move(joined, world->init_states->order.items[0]);
    return DAVIT_OK;
}

static void restore_state(struct ledger *ledger, const struct note *note) {
    struct part *part = (struct part *)entry_find(ledger, note->id);
    if (part) part->state = note->subject;
}

davit_status init_advance(struct row row, const char *part, const char *state) {
    struct world *world = row_world(row);
    struct init_state *wanted;
    if (!part) return fail(world->base, DAVIT_INVALID, "no part was named");
    TRY(init_state_need(world, state, &wanted));
    struct part *moved = part_find(row, name_lookup(world->base, part));
    if (!moved) return fail(world->base, DAVIT_ABSENT, "this actor has no part '%s'", part);
    if (wanted == moved->state) return DAVIT_OK;
    if (wanted->position < moved->state->position)
        return fail(world->base, DAVIT_WRONG_STAGE,
                    "the part '%s' has reached '%s', and cannot go back to '%s'", part,
                    name_text(world->base, moved->state->name), state);
    TRY(change_reserve(world, part));
    TRY(journal_note(
        world->ledger,
        (struct note){.rollback = restore_state, .subject = moved->state, .id = moved->entry.id}));
    part_move(moved, wanted);
    return DAVIT_OK;
}

bool init_reached(struct row row, const char *part, const char *state) {
    const struct world *world = row_world(row);
    if (!state) return false;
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
    *added = wait;
    entry_give(&added->entry, handle);
    return DAVIT_OK;
}

/* A part that has changed since the listener came is left to tell_changes(). */
static void tell_present(uint64_t listener_id, struct row row) {
    struct ledger *ledger = row_world(row)->ledger;
    WALK_EACH(ledger, const struct part, part, row_entries(row, ON_ACTOR_INIT)) {
        struct init_listener *listener = (struct init_listener *)entry_find(ledger, listener_id);
        if (!listener || !is_part(part) || part->serial > listener->since) continue;
        struct init_state *const *order = row_world(row)->init_states->order.items;
        uint32_t position = part->state->position;
        while (!order[position]->holders) position--;
        call_listener(listener, row, part->name, order[position]->name);
    }
}

static void tell_present_of_class(uint64_t listener_id, const struct world *world,
                                  const struct symbol *class) {
    for (uint32_t t = 0; t < world->tables.count; t++) {
        const struct table *table = world->tables.items[t];
        if (!class_is_a(table->class, class)) continue;
        for (uint32_t p = 0; p < table->pages.count; p++) {
            struct page *page = table->pages.items[p];
            if (!page || !page->sides[SIDE_ENTRIES + ON_ACTOR_INIT]) continue;
            ROWS_EACH(index, &page->live) tell_present(listener_id, (struct row){page, index});
        }
    }
}

static void catch_up(const struct init_listener *listener, struct world *world, struct row row) {
    struct init_states *states = world->init_states;
    bool was_telling = states->telling;
    states->telling = true;
    dispatch_enter(world->ledger, "init listener", listener->part);
    if (row.page)
        tell_present(listener->entry.id, row);
    else
        tell_present_of_class(listener->entry.id, world, listener->class);
    states->telling = was_telling;
    tell_changes(world);
    dispatch_leave(world->ledger);
}

davit_status init_listen(struct scope *scope, const struct symbol *class, struct row row,
                         const davit_init_listener_desc *desc, davit_entry *handle) {
    struct world *world = scope->origin->world;
    davit_name part = {0};
    if (desc->part) TRY(name_intern(world->base, desc->part, &part));
    TRY(init_states_need(world));
    TRY(dispatch_check(world->ledger));
    struct init_listener *listener;
    if (row.page) {
        TRY(ACTOR_ENTRY_ADD(scope, &listener_kind, row, ON_ACTOR_INIT, &listener));
    } else {
        TRY(ENTRY_ADD(world->ledger, scope, &listener_kind, &listener));
        list_append(&world->init_states->class_listeners, &listener->entry.in_subject);
        listener->class = class;
    }
    listener->part = part;
    listener->since = world->init_states->serial;
    listener->changed = desc->changed;
    listener->user = desc->user;
    entry_give(&listener->entry, handle);
    if (desc->flags & DAVIT_INIT_PRESENT) catch_up(listener, world, row);
    return DAVIT_OK;
}
