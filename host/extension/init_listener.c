#include "extension/init_listener.h"

#include "base/hash.h"
#include "base/names.h"
#include "scope/billing.h"

#include <stdlib.h>

struct init_hearer {
    uint64_t serial, id;
};

static void drop_listener(struct ledger *ledger, struct entry *entry) {
    (void)ledger;
    entry->scope->origin->world->init_states->listener_count--;
}

static davit_status copy_listener(const struct entry *entry, struct scope *to, davit_entry *copy) {
    const struct init_listener *old = (const struct init_listener *)entry;
    davit_init_listener_desc desc = {
        .part = old->part.key ? name_text(to->origin->world->base, old->part) : NULL,
        .changed = old->changed,
        .user = old->user};
    struct init_listener *added;
    if (!old->class) return DAVIT_OK;
    TRY(init_listener_add(to, old->class, (struct row){0}, &desc, init_listener_key, &added));
    entry_give(&added->entry, copy);
    return DAVIT_OK;
}

static const struct entry_kind listener_kind = {
    .name = "init listener", .undo = drop_listener, .copy = copy_listener};

static uint64_t key_for(const struct symbol *class, davit_name part) {
    return hash_pair(hash_pair((uintptr_t)&listener_kind, (uintptr_t) class), part.key) | 1;
}

uint64_t init_listener_key(const struct entry *entry, uint32_t n) {
    const struct init_listener *listener = (const struct init_listener *)entry;
    return n ? 0 : key_for(listener->class, listener->part);
}

davit_status init_listener_add(struct scope *scope, const struct symbol *class, struct row row,
                               const davit_init_listener_desc *desc, entry_key *key,
                               struct init_listener **added) {
    struct world *world = scope->origin->world;
    davit_name part = {0};
    if (desc->part) TRY(name_intern(world->base, desc->part, &part));
    TRY(init_states_need(world));
    TRY(dispatch_check(world->ledger));
    struct init_states *states = world->init_states;
    TRY(VEC_RESERVE(world->base, &states->hearers, states->listener_count + 1));
    struct init_listener *listener;
    if (row.page) {
        TRY(ACTOR_ENTRY_ADD(scope, &listener_kind, row, ON_ACTOR_INIT, &listener));
    } else {
        TRY(ENTRY_ADD(world->ledger, scope, &listener_kind, &listener));
        list_append(&states->class_listeners, &listener->entry.in_subject);
        listener->class = class;
    }
    listener->part = part;
    TRY(entry_index(world->ledger,
                    row.page ? row_entries(row, ON_ACTOR_INIT) : &states->class_listeners, key));
    states->listener_count++;
    listener->serial = ++world->runtime->serial;
    listener->since = states->serial;
    listener->changed = desc->changed;
    listener->user = desc->user;
    *added = listener;
    return DAVIT_OK;
}

void init_listener_call(struct init_listener *listener, struct row row, davit_name part,
                        davit_name state) {
    struct world *world = row_world(row);
    if (row_has(row, ROW_DEAD) || (listener->entry.flags & ENTRY_HELD) ||
        (listener->part.key && listener->part.key != part.key))
        return;
    listener->entry.flags |= ENTRY_USED;
    struct bill bill = bill_open(world->base, listener->entry.scope->origin, "init", state);
    WITNESS_RUN(world->base, listener->changed);
    listener->changed(scope_handle(world->ledger, listener->entry.scope), row_actor(row),
                      name_text(world->base, part), name_text(world->base, state), listener->user);
    bill_close(world->base, bill);
}

static void gather_hearers(struct world *world, const struct link *list, const struct symbol *class,
                           davit_name part) {
    struct init_states *states = world->init_states;
    SEARCH_EACH(world->ledger, const struct init_listener, listener, list, key_for(class, part)) {
        if (listener->entry.kind == &listener_kind && listener->class == class &&
            listener->part.key == part.key)
            states->hearers.items[states->hearers.count++] =
                (struct init_hearer){listener->serial, listener->entry.id};
    }
}

static int compare_hearers(const void *first, const void *second) {
    const struct init_hearer *a = first;
    const struct init_hearer *b = second;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

/* A long list is searched for the change's part, and with `class` for each class of that line. */
static void tell_listeners(const struct link *list, const struct class *class, struct row row,
                           const struct init_change *change) {
    struct world *world = row_world(row);
    struct init_states *states = world->init_states;
    states->hearers.count = 0;
    if (list_is_indexed(list)) {
        do {
            const struct symbol *symbol = class ? class->definition.symbol : NULL;
            gather_hearers(world, list, symbol, change->part);
            gather_hearers(world, list, symbol, (davit_name){0});
        } while (class && (class = class->parent) != NULL);
    } else {
        LIST_EACH(const struct init_listener, listener, list, entry.in_subject) {
            if (listener->entry.kind == &listener_kind &&
                (!class || class_is_a(class, listener->class)))
                states->hearers.items[states->hearers.count++] =
                    (struct init_hearer){listener->serial, listener->entry.id};
        }
    }
    if (states->hearers.count > 1)
        qsort(states->hearers.items, states->hearers.count, sizeof(struct init_hearer),
              compare_hearers);
    for (uint32_t i = 0; i < states->hearers.count; i++) {
        struct init_listener *listener =
            (struct init_listener *)entry_find(world->ledger, states->hearers.items[i].id);
        if (listener && listener->since < change->serial)
            init_listener_call(listener, row, change->part, change->state);
    }
}

void init_listeners_tell(struct row row, const struct init_change *change) {
    tell_listeners(row_entries(row, ON_ACTOR_INIT), NULL, row, change);
    tell_listeners(&row_world(row)->init_states->class_listeners, row.page->table->class, row,
                   change);
}
