/* Storage: one table for each world and concrete class, in pages of rows, with one column for each
 * component type. */
#ifndef DAVIT_WORLD_STORAGE_TABLE_H
#define DAVIT_WORLD_STORAGE_TABLE_H

#include "world/world.h"

/* A component as a request would make it. */
struct recipe {
    uint64_t fingerprint;
    /* During a reload: the fingerprint that the same values give in the type's old version. */
    uint64_t old_fingerprint;
    const unsigned char *bytes;
};

/* One column's part of one page. */
struct chunk {
    union {
        struct {
            uint64_t made_from;       /* the fingerprint of the recipe behind every row... */
            uint64_t *made_from_each; /* ...unless they differ */
        };
        struct {
            size_t size;
            struct chunk *next;
        } idle; /* while it is in reserve, or waits for callbacks to return */
    };
    union {
        unsigned char *bytes;   /* its components */
        unsigned char **slices; /* in place of that; see column_is_sliced() */
    };
    uint32_t words;     /* in each of its sets */
    uint64_t present[]; /* followed by the sets of chunk_steps(), and then by the components */
};

struct column {
    struct type *type;
    struct table *table;
    struct column *twin;        /* in a reload: that of the type's other version, or NULL */
    struct origin *origin;      /* of the type's feature in this world */
    VEC(struct chunk *) chunks; /* by page index; NULL where it has none */
    struct chunk *reserve;      /* for the pages to come; see fill_reserve() */
    struct chunk *first;        /* `chunks` needs no memory until there is a second */
    uint32_t stride;
    uint8_t steps;     /* the type's; none for a proxy */
    bool proxy;        /* its rows hold the child actors that a re-rooting type lives on */
    bool is_switched;  /* one of its components has been switched on or off by hand */
    bool dropped;      /* no longer in its table */
    uint32_t own_rank; /* from 1 among the class's own components; UINT32_MAX for the others */

    /* Kept by the layer above. */
    bool watched;                  /* that layer hears of each row that gains or loses it */
    const struct recipe *standing; /* what every row has from its first stage, or NULL */
    struct column_requests *requests;
    struct link covers; /* see world/component/cover.h */
};

struct table {
    struct world *world;
    struct class *class;
    struct type *carried;         /* see table_open() */
    uint64_t key;                 /* in its world */
    uint64_t serial;              /* the order of the tables */
    VEC(struct page *) pages;     /* NULL where one was freed */
    uint32_t first_open;          /* no page before this one has a free row */
    VEC(struct column *) columns; /* in the order that components start */
    struct map by_type;           /* by symbol */
    uint32_t revision;            /* changes whenever `columns` does */
    uint32_t cache_revision; /* changes whenever anything that a spawn cache is made from does */
    uint32_t steps;          /* of all its columns together */
    uint32_t step_counts[STEP_COUNT], proxy_count; /* of the columns that have or are each */
    uint32_t cover_count;                          /* of all its columns together */
    bool has_spawned; /* a table with one actor is not worth a spawn cache */
    bool closing;
    /* In a reload: its class's new version has claimed its components; and actors have them. */
    bool has_successor, is_migrated;
    bool spawns_successor; /* before either: new actors get those already */
    bool was_rebound;      /* a reload has just given it the new version of its class */
    bool is_chosen;        /* these two are for table_search.h */
    struct table *next_chosen;

    /* Kept by the layer above. */
    bool watched; /* that layer hears of each receiver, not only of those with entries */
    struct table_match *match;
};

/* The actor's stage in which components take each step. */
static inline enum stage step_stage(enum step step) {
    static const uint8_t stages[STEP_COUNT] = {STAGE_CREATE_COMPONENTS, STAGE_REGISTER_COMPONENTS,
                                               STAGE_INITIALIZE_COMPONENTS,
                                               STAGE_ACTIVATE_COMPONENTS, STAGE_PLAY_COMPONENTS};
    return stages[step];
}

/* How many of its scripted classes have entered a stage. */
static inline uint32_t row_classes_reached(struct row row, enum stage stage) {
    const struct row_state *state = row_state(row);
    if (state->stage == stage) return state->reached;
    return state->stage > stage ? row.page->table->class->scripted_count : 0;
}

/* Code may rely on the components that a class gives its actors, in the version that it sees. So in
 * a reload it meets only the tables that have those. */
static inline bool table_is_hidden_from(const struct table *table, enum reload_phase reload_phase) {
    const struct definition *class = &table->class->definition;
    if (!UNLIKELY(class->contributor->reload_phase != RELOAD_STEADY) ||
        class->contributor->reload_phase == reload_phase)
        return false;
    if (class->contributor->reload_phase == RELOAD_LEAVING)
        return reload_phase == RELOAD_ARRIVING && !table->is_migrated;
    return reload_phase == RELOAD_LEAVING || !definition_is_current(class);
}

/* The class that a reload is about to give it, or NULL. That may be of a feature that is not in
 * this world, and then the actors go with the old. */
static inline struct class *table_successor(const struct table *table) {
    const struct definition *class = &table->class->definition;
    struct definition *twin =
        class->contributor->reload_phase == RELOAD_LEAVING ? definition_twin(class) : NULL;
    return twin && contributor_is_in(twin->contributor, table->world->index) ? (struct class *)twin
                                                                             : NULL;
}

static inline uint64_t column_key(const struct type *type) {
    return (uint64_t)type->definition.symbol->id * 2 + type->definition.version;
}

/* In a world, of a class's table or of that which carries a type. */
static inline uint64_t table_key(const struct definition *definition) {
    if (definition->symbol->kind == SYMBOL_CLASS) return definition->symbol->id;
    return column_key((const struct type *)definition) << 32;
}

static inline struct column *table_column(const struct table *table, const struct type *type) {
    struct column *column = map_get(&table->by_type, type->definition.symbol->id);
    return column && UNLIKELY(column->type != type) ? column->twin : column;
}

/* The columns of one type in one world, in the order of their tables. */
struct column_list {
    VEC(struct column *) all;
    uint64_t revision; /* the world's `column_revision` when one of them last came or went */
};

/* NULL if there have been none. It lasts as long as the world. */
static inline struct column_list *world_columns(const struct world *world,
                                                const struct type *type) {
    return map_get(&world->columns_by_type, column_key(type));
}

/* The place of the first column whose table comes after this one. */
uint32_t column_list_after(const struct column_list *list, const struct table *table);
void world_free_columns(struct world *world);

static inline struct chunk *column_chunk(const struct column *column, const struct page *page) {
    return page->index < column->chunks.count ? column->chunks.items[page->index] : NULL;
}

/* The rows that have reached a step. Where STEP_ACTIVATE is not tracked, its set has the rows that
 * are switched off instead. */
static inline uint64_t *chunk_steps(const struct chunk *chunk, enum step step) {
    return (uint64_t *)chunk->present + (size_t)(1 + step) * chunk->words;
}

/* The steps that a new component takes by itself. */
static inline uint32_t column_starting_steps(const struct column *column) {
    return column->steps & ~(type_starts_active(column->type) ? 0 : 1U << STEP_ACTIVATE);
}

enum { SLICED_ABOVE = 1024, ALONE_ABOVE = 32 * 1024, SLICE_SIZE = 128 * 1024 };

/* Few actors of a class may have a large component. So such a column takes memory for a slice of a
 * page at a time, when a row there first needs it. The largest have a slice each. */
static inline bool column_is_sliced(const struct column *column) {
    return UNLIKELY(column->stride > SLICED_ABOVE);
}

static inline uint32_t column_slice_rows(const struct column *column) {
    return column->stride <= ALONE_ABOVE ? SLICE_SIZE / column->stride : 1;
}

/* Where a row's component is, or would be. */
static inline unsigned char *chunk_bytes(const struct column *column, const struct chunk *chunk,
                                         uint32_t row) {
    unsigned char *bytes = chunk->bytes;
    if (column_is_sliced(column)) {
        bytes = chunk->slices[row / column_slice_rows(column)];
        row %= column_slice_rows(column);
    }
    bytes += (size_t)row * column->stride;
    if (!bytes)
        __builtin_unreachable(); /* so that asking only whether it is there costs none of this */
    return bytes;
}

/* The row's bytes in a column, which may be NULL; NULL if it has no such component. */
static inline void *column_bytes(const struct column *column, struct row row) {
    struct chunk *chunk = column ? column_chunk(column, row.page) : NULL;
    return chunk && bits_has(chunk->present, row.index) ? chunk_bytes(column, chunk, row.index)
                                                        : NULL;
}

/* Adds a zeroed entry that also ends with the row, as ENTRY_ADD does. */
#define ACTOR_ENTRY_ADD(scope, kind, row, list, result)                                            \
    actor_entry_add(scope, kind, row, list, ENTRY_OUT(result))

ALWAYS_INLINE davit_status actor_entry_add(struct scope *scope, const struct entry_kind *kind,
                                           struct row row, enum actor_list list, void *result) {
    struct entry *entry;
    TRY(row_need_side(row, SIDE_ENTRIES + list));
    struct link *head = (struct link *)row.page->sides[SIDE_ENTRIES + list] + row.index;
    struct row_state *state = row_state(row);
    /* A spawn cache leaves the rest of such a row's start or end to the general code. */
    if (UNLIKELY(state->flags & (ROW_BUSY | ROW_ENDING))) row_world(row)->departures++;
    TRY(entry_add(row_world(row)->ledger, scope, kind, &entry));
    list_append(head, &entry->in_subject);
    state->flags |= ROW_HAS_ENTRIES;
    memcpy(result, &entry, sizeof(void *));
    return DAVIT_OK;
}

/* With no scope, component, user or state yet. It is filled in a member at a time, since a compiler
 * would clear a struct of this size with an instruction that is slow to start. */
ALWAYS_INLINE void event_begin(davit_lifecycle *event, struct row row, davit_end_reason reason) {
    event->size = sizeof *event;
    event->reason = reason;
    event->scope.id = event->actor.id = row.page->actors[row.index].id;
    event->field.id = 0;
    event->actors = NULL;
    event->count = 0;
}

/* Turns the event for a component into that for a run that starts with it. */
static inline void event_make_batch(davit_lifecycle *event, const struct origin *origin,
                                    const davit_actor *actors, size_t count) {
    event->scope = scope_handle(origin->world->ledger, origin->home);
    event->actors = actors;
    event->count = count;
}

static inline struct page *table_page_from(const struct table *table, uint32_t index) {
    while (index < table->pages.count && !table->pages.items[index]) index++;
    return index < table->pages.count ? table->pages.items[index] : NULL;
}

/* Each page that it has when its turn comes, so callbacks may add more. */
#define PAGES_EACH(item, table)                                                                    \
    for (struct page *item = table_page_from(table, 0); item;                                      \
         item = table_page_from(table, (item)->index + 1))

/* Forgets the shortcuts of all its pages. */
void table_forget_shortcuts(struct table *table);

/* The table of a class or, with `carried`, of the child actors that a re-rooting type lives on. */
davit_status table_open(struct world *world, struct class *class, struct type *carried,
                        struct table **table);
/* Its actors must have ended. */
void table_close(struct table *table);

/* Finds or makes the lowest page that has a free row. */
davit_status table_find_room(struct table *table, struct page **page);

/* As page_take_row(), for the row that has `position` rows of the table before it. None if that is
 * in use. */
davit_status table_take_row_at(struct table *table, uint32_t position, struct row *row);

/* Gives back a row that has ended, when no callback is running. */
static inline void table_free_row(struct row row) {
    struct page *page = row.page;
    if (row_is_spent(row)) return;
    mask_clear(&page->used, row.index);
    page->used_count--;
    if (row.index / 64 < page->first_open_word) page->first_open_word = row.index / 64;
    if (page->index < page->table->first_open) page->table->first_open = page->index;
}

/* Gives back rows of one word that have ended; they are reused only after the outermost callback.
 */
void page_end_rows(struct page *page, uint32_t word, uint64_t rows);

static inline void table_end_row(struct row row) {
    if (!row_is_spent(row)) page_end_rows(row.page, row.index / 64, UINT64_C(1) << row.index % 64);
}

/* Frees the empty pages, but for the first `kept`. Only between frames. */
void table_trim(struct table *table, uint32_t kept);

/* The type's feature must be in the world. */
davit_status column_open(struct table *table, struct type *type, struct column **column);
/* The class's own first; then by feature dependency; then by name; then old before new. */
bool column_starts_before(const struct column *a, const struct column *b);
/* Moves it to its place in the starting order. */
void column_rank(struct column *column, uint32_t own_rank);
/* It must have no components left. */
void column_close(struct column *column);
davit_status column_need_chunk(struct column *column, const struct page *page,
                               struct chunk **chunk);
/* For a sliced column, before a row of the chunk gets a component. */
davit_status column_need_slice(const struct column *column, struct chunk *chunk, struct row row);
/* A callback further up may still read it, so it lasts until that returns. With `as_spare`, it is
 * then kept for another column. */
void column_free_chunk(struct column *column, uint32_t page_index, bool as_spare);
void column_free_reserve(struct column *column);

#endif
