/* Storage: one table for each world and concrete class, in pages of rows, with one column for each
 * component type. Rows never move. An actor's handle is its page, its row and a generation. */
#ifndef DAVIT_WORLD_TABLE_H
#define DAVIT_WORLD_TABLE_H

#include "world/class.h"
#include "world/spares.h"

enum { ROW_BITS = 10, PAGE_ROWS = 1 << ROW_BITS, PAGE_WORDS = PAGE_ROWS / 64 };

/* One bit for each row of a page. */
struct mask {
    uint64_t words[PAGE_WORDS];
};

static inline bool mask_has(const struct mask *mask, uint32_t row) {
    return (mask->words[row / 64] >> (row % 64)) & 1;
}

static inline void mask_set(struct mask *mask, uint32_t row) {
    mask->words[row / 64] |= UINT64_C(1) << (row % 64);
}

static inline void mask_clear(struct mask *mask, uint32_t row) {
    mask->words[row / 64] &= ~(UINT64_C(1) << (row % 64));
}

/* The first set row at or after `row`, or PAGE_ROWS. */
static inline uint32_t mask_next(const struct mask *mask, uint32_t row) {
    if (row >= PAGE_ROWS) return PAGE_ROWS;
    uint64_t bits = mask->words[row / 64] >> (row % 64);
    if (bits) return row + (uint32_t)__builtin_ctzll(bits);
    for (uint32_t word = row / 64 + 1; word < PAGE_WORDS; word++) {
        if (mask->words[word]) return word * 64 + (uint32_t)__builtin_ctzll(mask->words[word]);
    }
    return PAGE_ROWS;
}

/* The first row after `row` that is not set, or PAGE_ROWS. */
static inline uint32_t mask_run_end(const struct mask *mask, uint32_t row) {
    uint64_t bits = ~mask->words[row / 64] >> (row % 64);
    if (bits) return row + (uint32_t)__builtin_ctzll(bits);
    for (uint32_t word = row / 64 + 1; word < PAGE_WORDS; word++) {
        if (~mask->words[word]) return word * 64 + (uint32_t)__builtin_ctzll(~mask->words[word]);
    }
    return PAGE_ROWS;
}

/* Each row that is set when its turn comes, so the mask may change meanwhile. */
#define ROWS_EACH(row, mask)                                                                       \
    for (uint32_t row = mask_next(mask, 0); (row) < PAGE_ROWS; (row) = mask_next(mask, (row) + 1))

enum {
    ROW_DEAD = 1,      /* destroyed, though it may not have ended yet */
    ROW_ENDING = 2,    /* its ending callbacks have begun */
    ROW_RECEIVER = 4,  /* requests with `when`, and handlers, reach it */
    ROW_READY = 8,     /* actor_ready holds */
    ROW_PLACED = 16,   /* it came from a level */
    ROW_DEFERRED = 32, /* it waits for davit_actor_finish() */
    ROW_BUSY = 64,     /* a stage is running */
    ROW_TIED = 128,    /* one of its ties has been used */
    ROW_MIRRORED = 256 /* a client's copy of a server's actor */
};

struct row_state {
    uint8_t stage;
    uint8_t reached; /* how many scripted classes have entered the stage */
    uint16_t flags;
};

/* The lists of entries that end with an actor. */
enum tie {
    TIE_SCOPES,   /* attachments, and the scopes of features and components for it */
    TIE_REQUESTS, /* requests and handlers on this one actor */
    TIE_MARKS,    /* facts and tags */
    TIE_OVERRIDES,
    TIE_LISTENERS, /* subscriptions */
    TIE_WAITS,     /* delays of its construction, and those who await it */
    TIE_INIT,      /* for init states */
    TIE_LINKS,
    TIE_COUNT
};

/* Slots are the low halves of handles, and 0 is none. */
struct kin {
    uint32_t owner, newest_child, older, newer;
};

struct membership {
    uint32_t group; /* the ledger slot of the entry that holds it, or 0 if the world does */
    uint32_t older, newer;
};

/* What few actors have is kept beside the page, and made when one of its rows first needs it. */
enum side {
    SIDE_KIN,        /* struct kin */
    SIDE_ROOT,       /* davit_actor; none if it is its own */
    SIDE_MEMBERSHIP, /* struct membership */
    SIDE_OBJECT,     /* void * */
    SIDE_TIES,       /* struct link, and one more side for each enum tie */
    SIDE_COUNT = SIDE_TIES + TIE_COUNT
};

/* Where a page's components of one type are: what davit_component_get() found there last. */
struct shortcut {
    uint32_t type; /* its symbol, or 0 */
    uint32_t stride;
    struct chunk *chunk;
};

enum { PAGE_SHORTCUTS = 8 };

struct page {
    struct table *table;
    struct world *world;
    struct plan *plan;                         /* see plan.h */
    struct shortcut shortcuts[PAGE_SHORTCUTS]; /* by symbol, modulo their number */
    uint32_t index;                            /* in its table */
    uint32_t number;                           /* in the realm */
    uint32_t used_count;
    uint32_t first_open_word; /* of `used` */
    uint32_t ended_words;     /* a bit for each word of `ended` that is not zero */
    void *sides[SIDE_COUNT];
    struct page *next_unswept;

    struct mask used;    /* not to be handed out */
    struct mask ended;   /* used only until the outermost callback returns */
    struct mask live;    /* spawned and not destroyed */
    struct mask playing; /* live, and past begin play */
    struct mask ticking; /* playing since before this frame */
    struct mask doomed;  /* see row_hold_back() */
    struct row_state states[PAGE_ROWS];
    davit_actor actors[PAGE_ROWS];
    uint8_t reasons[PAGE_ROWS]; /* why a dead row ends */
};

/* Where an actor is. `page` is NULL for none. */
struct row {
    struct page *page;
    uint32_t index;
};

/* A component as a request would make it. */
struct recipe {
    uint64_t fingerprint;
    /* During a reload: the fingerprint that the same values give in the type's old version. */
    uint64_t old_fingerprint;
    const unsigned char *bytes;
};

/* One column's part of one page. */
struct chunk {
    struct mask present;
    /* The steps that each row has reached. Where STEP_ACTIVATE is not tracked, its mask has the
     * rows that are switched off instead. */
    struct mask steps[STEP_COUNT];
    uint64_t made_from;       /* the fingerprint of the recipe behind every row... */
    uint64_t *made_from_each; /* ...unless they differ */
    struct {
        size_t size;
        struct chunk *next;
    } freed; /* while it waits for the sweep */
    _Alignas(max_align_t) unsigned char bytes[];
};

struct column {
    struct type *type;
    struct table *table;
    struct link in_type;
    struct origin *origin;      /* of the type's feature in this world */
    VEC(struct chunk *) chunks; /* by page index; NULL where it has none */
    uint32_t stride;
    uint32_t steps;    /* the type's; none for a proxy */
    bool proxy;        /* its rows hold the child actors that a re-rooting type lives on */
    bool is_switched;  /* one of its components has been switched on or off by hand */
    bool dropped;      /* no longer in its table */
    uint32_t own_rank; /* from 1 among the class's own components; UINT32_MAX for the others */

    /* Kept by the layer above. */
    const struct recipe *standing; /* what every row has from its first stage, or NULL */
    bool watched;                  /* that layer hears of each row that gains or loses it */
    struct claims *claims;
};

struct table {
    struct world *world;
    struct class *class;
    struct type *carried;         /* see table_open() */
    uint64_t key;                 /* in its world */
    VEC(struct page *) pages;     /* NULL where one was freed */
    uint32_t first_open;          /* no page before this one has a free row */
    VEC(struct column *) columns; /* in the order that components start */
    struct map by_type;
    uint32_t revision;      /* changes whenever `columns` does */
    uint32_t plan_revision; /* changes whenever anything that a plan is made from does */
    uint32_t steps;         /* of all its columns together */
    bool has_proxies;
    bool closing;
    /* In a reload: its class's new version has claimed its components; and actors have them. */
    bool has_successor, is_migrated;
    bool was_rebound; /* a reload has just given it the new version of its class */

    /* Kept by the layer above. */
    bool watched; /* that layer hears of each receiver, not only of those with ties */
    struct reach *reach;
};

/* The pages of all worlds, by number. A number's generation goes on where its last page left off.
 */
struct directory {
    VEC(struct page *) pages;
    VEC(uint32_t) generations;
    VEC(uint32_t) free_numbers;
    struct page *unswept;
    struct chunk *freed;
    struct spares spares;
};

static inline struct row_state *row_state(struct row row) {
    return &row.page->states[row.index];
}

static inline davit_actor row_actor(struct row row) {
    return row.page ? row.page->actors[row.index] : DAVIT_NO_ACTOR;
}

static inline struct world *row_world(struct row row) {
    return row.page->world;
}

static inline bool row_has(struct row row, uint32_t flags) {
    return row_state(row)->flags & flags;
}

static inline bool row_equal(struct row a, struct row b) {
    return a.page == b.page && a.index == b.index;
}

/* How many of its scripted classes have entered a stage. */
static inline uint32_t row_classes_reached(struct row row, enum stage stage) {
    const struct row_state *state = row_state(row);
    if (state->stage == stage) return state->reached;
    return state->stage > stage ? row.page->table->class->scripted_count : 0;
}

/* Alive, and constructed. */
static inline bool row_is_visible(struct row row) {
    return !row_has(row, ROW_DEAD) && row_state(row)->stage >= STAGE_PRE_INITIALIZE;
}

/* The row in a slot that is known to be in use; none for 0. */
static inline struct row directory_row(const struct directory *directory, uint32_t slot) {
    return (struct row){directory->pages.items[slot >> ROW_BITS], slot % PAGE_ROWS};
}

/* An actor that has not finished ending, or none. */
static inline struct row directory_find(const struct directory *directory, davit_actor actor) {
    uint32_t slot = (uint32_t)actor.id;
    if (slot >> ROW_BITS >= directory->pages.count) return (struct row){0};
    struct row row = directory_row(directory, slot);
    bool found = row.page && row.page->actors[row.index].id == actor.id &&
                 row_state(row)->stage != STAGE_FREE;
    return found ? row : (struct row){0};
}

/* The row's part of a side, or NULL if its page has none yet. */
#define ROW_SIDE(T, row, side)                                                                     \
    ((row).page->sides[side] ? (T *)(row).page->sides[side] + (row).index : NULL)
davit_status page_make_side(struct page *page, enum side side);

static inline davit_status row_need_side(struct row row, enum side side) {
    return row.page->sides[side] ? DAVIT_OK : page_make_side(row.page, side);
}

/* The head of one of the row's lists, or NULL. */
static inline struct link *row_ties(struct row row, enum tie tie) {
    return ROW_SIDE(struct link, row, SIDE_TIES + tie);
}

/* Adds a zeroed entry that also ends with the row, as ENTRY_ADD does. */
#define TIED_ADD(scope, kind, row, tie, result) tied_add(scope, kind, row, tie, ENTRY_OUT(result))
davit_status tied_add(struct scope *scope, const struct entry_kind *kind, struct row row,
                      enum tie tie, void *result);

/* Code may rely on the components that a class gives its actors, in the version that it sees. So in
 * a reload it meets only the tables that have those. */
static inline bool table_is_hidden_from(const struct table *table, enum era era) {
    const struct definition *class = &table->class->definition;
    if (!UNLIKELY(class->owner->era != ERA_STEADY) || class->owner->era == era) return false;
    if (class->owner->era == ERA_LEAVING) return era == ERA_ARRIVING && !table->is_migrated;
    return era == ERA_LEAVING || !definition_is_current(class);
}

static inline uint64_t column_key(const struct type *type) {
    return (uint64_t)type->definition.symbol->id * 2 + type->definition.side;
}

/* In a world, of a class's table or of that which carries a type. */
static inline uint64_t table_key(const struct definition *definition) {
    if (definition->symbol->kind == SYMBOL_CLASS) return definition->symbol->id;
    return column_key((const struct type *)definition) << 32;
}

static inline struct column *table_column(const struct table *table, const struct type *type) {
    return map_get(&table->by_type, column_key(type));
}

static inline struct chunk *column_chunk(const struct column *column, const struct page *page) {
    return page->index < column->chunks.count ? column->chunks.items[page->index] : NULL;
}

/* The row's bytes in a column, which may be NULL; NULL if it has no such component. */
static inline void *column_bytes(const struct column *column, struct row row) {
    struct chunk *chunk = column ? column_chunk(column, row.page) : NULL;
    return chunk && mask_has(&chunk->present, row.index)
               ? chunk->bytes + (size_t)row.index * column->stride
               : NULL;
}

/* The table of a class or, with `carried`, of the child actors that a re-rooting type lives on. */
davit_status table_open(struct world *world, struct class *class, struct type *carried,
                        struct table **table);
/* Its actors must have ended. */
void table_close(struct table *table);

/* Finds or makes the lowest page that has a free row. */
davit_status table_find_room(struct table *table, struct page **page);

/* Takes the lowest free row of a page that has one, and gives it a new handle. */
static inline struct row page_take_row(struct page *page) {
    while (UNLIKELY(page->used.words[page->first_open_word] == UINT64_MAX)) page->first_open_word++;
    uint64_t *word = &page->used.words[page->first_open_word];
    uint32_t index = page->first_open_word * 64 + (uint32_t)__builtin_ctzll(~*word);
    page->live.words[page->first_open_word] |= ~*word & (*word + 1);
    *word |= *word + 1;
    page->used_count++;
    page->actors[index].id += UINT64_C(1) << 32;
    return (struct row){page, index};
}

/* A row whose generation is spent stays used, so no handle can come back to life. */
static inline bool row_is_spent(struct row row) {
    return UNLIKELY(row.page->actors[row.index].id >> 32 == UINT32_MAX);
}

/* Gives back a row that has ended, when no callback is running. */
static inline void table_free_row(struct row row) {
    struct page *page = row.page;
    if (row_is_spent(row)) return;
    mask_clear(&page->used, row.index);
    page->used_count--;
    if (row.index / 64 < page->first_open_word) page->first_open_word = row.index / 64;
    if (page->index < page->table->first_open) page->table->first_open = page->index;
}

/* Forgets the shortcuts of all its pages. */
void table_forget_shortcuts(struct table *table);
/* Gives back a row that has ended; it is reused only after the outermost callback. */
void table_end_row(struct row row);
/* Frees the empty pages but the first. Only between frames. */
void table_trim(struct table *table);
void directory_sweep(struct directory *directory);
/* Only when no callback is running. */
void directory_spare_freed(struct directory *directory);
void directory_free(struct base *base, struct directory *directory);

/* The type's feature must be in the world. */
davit_status column_open(struct table *table, struct type *type, struct column **column);
/* Moves it to its place in the starting order. */
void column_rank(struct column *column, uint32_t own_rank);
/* It must have no components left. */
void column_close(struct column *column);
davit_status column_need_chunk(struct column *column, const struct page *page,
                               struct chunk **chunk);

#endif
