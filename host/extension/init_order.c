#include "extension/init_order.h"

#include "base/names.h"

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

static davit_status copy_insertion(const struct entry *entry, struct scope *to, davit_entry *copy) {
    const struct init_state *state = ((const struct insertion *)entry)->state;
    const struct base *base = to->origin->world->base;
    return init_state_insert(to, name_text(base, state->name), name_text(base, state->after->name),
                             copy);
}

static const struct entry_kind insertion_kind = {
    .name = "init state", .undo = drop_insertion, .label = insertion_label, .copy = copy_insertion};

static davit_status state_place(struct world *world, struct init_state state,
                                struct init_state **placed) {
    struct init_states *states = world->init_states;
    TRY(VEC_RESERVE(world->base, &states->order, states->order.count + 1));
    state.number = states->order.count;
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
    VEC_FREE(world->base, &states->hearers);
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
    struct init_state state = {
        .name = name, .after = after, .depth = after->depth + 1, .position = after->position + 1};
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
