/* Bringing a save back into a world, while that world's features start.
 *
 * The save's actors, scopes and entries are its *items*. Start code (see scope/start.h) makes many
 * of them again, and is *matched* with them as it does. The host makes the others, as soon as what
 * they need is there. What start code makes beyond the save ends, unless it is new.
 *
 * What can be neither matched nor made is parked. The restoration then stays with its world, for
 * later saves to copy from, and goes on from where it was when a parked feature returns. */
#ifndef DAVIT_SAVE_RESTORATION_H
#define DAVIT_SAVE_RESTORATION_H

#include "save/reader.h"
#include "world/component/component.h"

enum {
    ITEM_SETTLED = 1,       /* it was brought back before, and is the world's own now */
    ITEM_FILLED = 2,        /* an actor that has had its values since it was made */
    ITEM_NEEDED = 4,        /* a scope with something in it for the host to make */
    ITEM_HOST_MADE = 8,     /* a scope that no plugin has a handle to yet */
    ITEM_OUT_OF_STEP = 16,  /* a scope whose start code has not made one of its actors */
    ITEM_BEFORE_OWNER = 32, /* an actor that does not wait for its owner, which may wait for it */
    ITEM_REFUSED = 64       /* a hold whose feature the load could not activate */
};

/* A saved table or column has a name that may have changed since, so several can come to one. */
struct named {
    davit_name now;
    uint32_t next; /* from 1, the next of that name */
};

struct table_plan {
    struct named named;
    struct class *class; /* if the host can spawn its actors now */
    uint32_t rows;       /* up to its last actor's */
};

struct carried_field {
    const struct saved_field *from;
    const struct field *to; /* NULL if the type has no such field now */
    bool is_plain;
    bool is_reshaped;        /* a list whose items are not as they were saved */
    const char *lost_member; /* one that its records have no more, or NULL */
    uint32_t losses;         /* values that it could not take */
};

struct column_plan {
    struct named named;
    const struct type *type; /* that the rest is for; NULL until a component is filled */
    VEC(struct carried_field) fields;
    struct spans spans;
    bool is_all_spans;
    uint32_t run;               /* where the last record was found */
    uint64_t *filled, *settled; /* a bit for each record */
};

/* The saved actors in the rows of one page. A number counts only while it is that actor's. */
struct page_actors {
    uint32_t *numbers;
    uint32_t rows;
};

struct restoration {
    struct restorer restorer;
    struct world *world;
    struct base *base;
    struct save save;
    struct fault fault; /* for what fails where no caller can be told */
    uint64_t refusals;  /* of memory, as the heap had counted them at the beginning */
    bool is_load;       /* and not the return of a parked feature */
    bool has_changed;   /* the features, or their versions, are not those that were saved */
    bool has_returned;  /* something parked has, since its notes were last taken */
    bool has_missed;    /* a component whose scope is wanted was not there yet */
    bool is_in_place;   /* all has its saved values, and what is made from now on stays */

    /* By item. An actor's is its number; see scope_item() and entry_item() for the others. */
    uint32_t item_count;
    uint64_t *made; /* the id of its actor or its entry, or 0 */
    uint8_t *flags;
    struct worklist *worklist;

    struct table_plan *tables;
    struct column_plan *columns;
    struct map tables_by_name, columns_by_name; /* the first of each name, from 1 */
    struct map entries_by_scope;                /* for restoration_entry(), from 1 */
    struct map features;                        /* by name, their scopes */
    struct map ended;                           /* its SAVED_ENDED, by scope and stamp */

    /* These last only while it is the world's `restorer`. */
    struct scope_log opened;
    struct map scopes_by_step;
    struct map scope_numbers; /* by id, plus 1 */
    struct map step_counts;
    struct edits *edits;
    struct map actors_by_key; /* the first that start code has yet to make */
    uint32_t *next_alike;
    VEC(struct page_actors) actor_numbers; /* by the number of the page */
    struct map spare_rows;    /* by a table's key: the next row for one that is not saved */
    uint32_t making;          /* the actor that the host is spawning */
    uint32_t made_count;      /* of saved actors, in all */
    VEC(davit_actor) extras;  /* that match none in the save */
    VEC(uint32_t) unfinished; /* that start code has deferred, and play had finished */
    struct map converted;     /* by value and field, from 1 */
    VEC(struct converted_value) converted_values;
};

static inline uint32_t scope_item(const struct restoration *restoration, uint32_t scope) {
    return restoration->save.actor_count + 1 + scope;
}

static inline uint32_t entry_item(const struct restoration *restoration,
                                  const struct saved_entry *entry) {
    const struct save *save = &restoration->save;
    return scope_item(restoration, save->scopes.count) + (uint32_t)(entry - save->entries.items);
}

static inline bool item_is_settled(const struct restoration *restoration, uint32_t item) {
    return restoration->flags[item] & ITEM_SETTLED;
}

static inline bool scope_is_settled(const struct restoration *restoration, uint32_t scope) {
    return item_is_settled(restoration, scope_item(restoration, scope));
}

static inline bool entry_is_settled(const struct restoration *restoration,
                                    const struct saved_entry *entry) {
    return item_is_settled(restoration, entry_item(restoration, entry));
}

/* None, or NULL, unless it is there now. */
static inline struct row restored_row(const struct restoration *restoration, uint32_t actor) {
    return directory_find_living(&restoration->world->runtime->directory,
                                 (davit_actor){restoration->made[actor]});
}

/* Saved actors with numbers in a row, which are there and in the rows of one page in turn. */
struct stretch {
    uint32_t first, count;
    struct row row;
};

/* The first stretch from `first` on, and before `end`. At the end it has a `count` of 0. */
struct stretch stretch_next(const struct restoration *restoration, uint32_t first, uint32_t end);
#define STRETCHES_EACH(item, restoration, from, end)                                               \
    for (struct stretch item = stretch_next(restoration, from, end); (item).count;                 \
         (item) = stretch_next(restoration, (item).first + (item).count, end))

static inline struct scope *restored_scope(const struct restoration *restoration, uint32_t scope) {
    return entry_as_scope(
        entry_find(restoration->world->ledger, restoration->made[scope_item(restoration, scope)]));
}

/* The saved actor that a row has been matched with, or 0. */
static inline uint32_t saved_actor_of(const struct restoration *restoration, struct row row) {
    if (!row.page || row.page->number >= restoration->actor_numbers.count) return 0;
    const struct page_actors *page = &restoration->actor_numbers.items[row.page->number];
    uint32_t actor = row.index < page->rows ? page->numbers[row.index] : 0;
    return restoration->made[actor] == row_actor(row).id ? actor : 0;
}

static inline uint32_t saved_actor_of_handle(const struct restoration *restoration,
                                             davit_actor actor) {
    return saved_actor_of(restoration,
                          directory_find(&restoration->world->runtime->directory, actor));
}

static inline uint64_t table_name_key(enum table_sort sort, davit_name name) {
    return (uint64_t)(sort + 1) << 32 | (sort == TABLE_ANCHOR ? 0 : name.key);
}

static inline size_t record_words(const struct saved_column *column) {
    return column->count / 64 + 1;
}

/* Even with nothing in it, it says that what its start code makes had ended. */
static inline bool scope_is_worth_parking(const struct saved_scope *scope) {
    return scope->step.sort == SCOPE_ACTION || (scope->flags & ENTRY_LOST);
}

static inline struct restoration *restoration_of(struct restorer *restorer) {
    return CONTAINER_OF(restorer, struct restoration, restorer);
}

static inline void restoration_check(struct restoration *restoration, davit_status status) {
    fault_keep(&restoration->fault, restoration->base, status);
}

/* Takes over the save, whatever the result. */
davit_status restoration_create(struct world *world, struct save *save,
                                struct restoration **restoration);
void restoration_free(struct restoration *restoration);
/* A scope's SAVED_FEATURE, SAVED_STATE or SAVED_SCRIPT, or NULL. */
const struct saved_entry *restoration_entry(const struct restoration *restoration,
                                            enum saved_sort sort, uint32_t scope);
/* Whether the actor that a level names had ended. */
bool restoration_had_ended(const struct restoration *restoration, uint32_t level, uint32_t stamp);
/* How many of `count` actors from `first` on are not settled. */
uint32_t actors_parked(const struct restoration *restoration, uint32_t first, uint32_t count);
/* How many of a column's records are not settled. */
uint32_t records_parked(const struct restoration *restoration, uint32_t column);
/* The class or type that a qualified name has become in the world, or NULL. */
struct definition *restoration_find(const struct restoration *restoration, enum symbol_kind kind,
                                    davit_name saved);
/* The name of that; or with none, the saved one. */
davit_name restoration_name_now(const struct restoration *restoration, enum symbol_kind kind,
                                davit_name saved);
/* Finds out what the saved names mean now that a feature with "renames" has come. */
davit_status restoration_follow_renames(struct restoration *restoration);
/* A copy of a value, as a list of one for mem_free(), with handles for its actors. */
davit_status restoration_value(const struct restoration *restoration, const davit_value *saved,
                               davit_value **copy);

#endif
