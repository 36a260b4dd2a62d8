/* Where actors are: the rows of pages. Rows never move. An actor's handle is its page, its row and
 * a generation.
 *
 * A table starts with small pages, so that a class with a few actors takes little memory. Together
 * they have PAGE_ROWS rows, as each page after them does. */
#ifndef DAVIT_WORLD_STORAGE_PAGE_H
#define DAVIT_WORLD_STORAGE_PAGE_H

#include "schema/class.h"
#include "world/storage/mask.h"
#include "world/storage/spares.h"

enum {
    ROW_DEAD = 1,          /* destroyed, though it may not have ended yet */
    ROW_ENDING = 2,        /* its ending callbacks have begun */
    ROW_RECEIVER = 4,      /* requests with `when`, and handlers, reach it */
    ROW_READY = 8,         /* actor_ready holds */
    ROW_PLACED = 16,       /* it came from a level */
    ROW_DEFERRED = 32,     /* it waits for davit_actor_finish() */
    ROW_BUSY = 64,         /* a stage is running */
    ROW_HAS_ENTRIES = 128, /* one of its lists of entries has been used */
    ROW_MIRRORED = 256     /* a client's copy of a server's actor */
};

/* The flags of a dead row say from this bit up why it ends. */
enum { ROW_REASON_BIT = 12 };

struct row_state {
    uint8_t stage;
    uint8_t reached; /* how many scripted classes have entered the stage */
    uint16_t flags;
};

/* The lists of entries that end with an actor. */
enum actor_list {
    ON_ACTOR_SCOPES,         /* attachments, and the scopes of features and components for it */
    ON_ACTOR_REQUESTS,       /* requests and handlers on this one actor */
    ON_ACTOR_PLAIN_REQUESTS, /* see extension/plain_request.h */
    ON_ACTOR_LABELS,         /* facts and tags */
    ON_ACTOR_OVERRIDES,
    ON_ACTOR_LISTENERS, /* subscriptions */
    ON_ACTOR_FILTERS,   /* of its events */
    ON_ACTOR_WAITS,     /* delays of its construction, and those who await it */
    ON_ACTOR_INIT,      /* for init states */
    ON_ACTOR_LINKS,
    ON_ACTOR_LISTS
};

/* Slots are the low halves of handles, and 0 is none. */
struct hierarchy {
    uint32_t owner, newest_child, older, newer;
    davit_actor root; /* none if it is its own */

    /* For finding actors by root; see hierarchy.c. */
    uint32_t members, heirs; /* the first of each list */
    uint32_t next;           /* in the one list that it is in */
    bool is_heir;
    uint32_t *listed_at; /* what holds its slot there, or NULL */

    /* If its root has died: a far owner that it inherits from, as of a world's `root_revision`. */
    uint64_t forebear_revision;
    uint32_t forebear;
};

struct membership {
    uint32_t group; /* the ledger slot of the entry that holds it, or 0 if the world does */
    uint32_t older, newer;
    uint32_t stamp; /* see scope/start.h */
};

/* What few actors have is kept beside the page, and made when one of its rows first needs it. */
enum side {
    SIDE_HIERARCHY,  /* struct hierarchy */
    SIDE_MEMBERSHIP, /* struct membership */
    SIDE_OBJECT,     /* void * */
    SIDE_ENTRIES,    /* struct link, and one more side for each enum actor_list */
    SIDE_COUNT = SIDE_ENTRIES + ON_ACTOR_LISTS
};

/* Where a page's components of one type are: what davit_component_get() found there last. */
struct shortcut {
    uint32_t type; /* its symbol, or 0 */
    uint32_t stride;
    const struct chunk *chunk; /* NULL if no row has one */
};

enum { PAGE_SHORTCUTS = 8, SMALL_PAGES = 7 };

struct page {
    struct table *table;
    struct world *world;
    struct spawn_cache *cache;                 /* see spawn_cache.h */
    struct shortcut shortcuts[PAGE_SHORTCUTS]; /* by symbol, modulo their number */
    uint32_t index;                            /* in its table */
    uint32_t number;                           /* in the runtime */
    uint32_t rows, words;                      /* that it has, and that a set of them takes */
    uint32_t used_count;
    uint32_t first_open_word; /* of `used` */
    uint32_t ended_words;     /* a bit for each word of `ended` that is not zero */
    uint32_t entry_lists;     /* a bit for each enum actor_list whose side it has */
    void *sides[SIDE_COUNT];
    struct page *next_to_reclaim;

    struct mask used;    /* not to be handed out */
    struct mask live;    /* spawned and not destroyed */
    struct mask playing; /* live, and past begin play */
    struct mask ticking; /* playing since before this frame */

    /* These are only as long as its rows need, and follow it in one allocation. */
    uint64_t *ended;  /* used only until the outermost callback returns */
    uint64_t *doomed; /* see row_hold_back() */
    uint64_t *found;  /* empty except in a query */
    struct row_state *states;
    davit_actor actors[];
};

static inline uint32_t page_rows(uint32_t index) {
    static const uint16_t small[SMALL_PAGES] = {3, 5, 24, 96, 128, 256, 512};
    return index < SMALL_PAGES ? small[index] : PAGE_ROWS;
}

/* How many rows the pages before this one have. */
static inline uint32_t page_position(uint32_t index) {
    uint32_t position = index < SMALL_PAGES ? 0 : (index - SMALL_PAGES + 1) * PAGE_ROWS;
    for (uint32_t i = 0; index < SMALL_PAGES && i < index; i++) position += page_rows(i);
    return position;
}

/* Where an actor is. `page` is NULL for none. */
struct row {
    struct page *page;
    uint32_t index;
};

/* The pages of all worlds, by number. A number's generation goes on where its last page left off.
 */
struct directory {
    VEC(struct page *) pages;
    VEC(uint32_t) generations;
    VEC(uint32_t) free_numbers;
    VEC(struct page *) found; /* for a query; it has room for all */
    struct page *needs_cleanup;
    struct chunk *freed;
    struct spares spares;

    struct link accessors; /* the views that are not suspended */
    uint64_t revision;     /* changes whenever what they hold may be wrong */
};

/* The part of an accessor that plugins read; see accessor.h. */
struct accessor_view {
    struct link in_directory; /* unless it is suspended */
    struct davit_accessor_cache cache;
};

static inline void accessor_suspend(struct accessor_view *view) {
    static const struct davit_accessor_page no_page;
    list_remove(&view->in_directory);
    view->cache = (struct davit_accessor_cache){&no_page, 0};
}

/* Each accessor asks the host the next time that it is used. */
static inline void accessors_suspend(struct directory *directory) {
    while (!list_is_empty(&directory->accessors))
        accessor_suspend(LIST_FIRST(struct accessor_view, &directory->accessors, in_directory));
}

/* The same, and what they have learnt is dropped then. */
static inline void accessors_forget(struct directory *directory) {
    directory->revision++;
    accessors_suspend(directory);
}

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

/* Alive, and constructed. */
static inline bool row_is_visible(struct row row) {
    return !row_has(row, ROW_DEAD) && row_state(row)->stage >= STAGE_PRE_INITIALIZE;
}

/* The row in a slot that is known to be in use; none for 0. */
static inline struct row directory_row(const struct directory *directory, uint32_t slot) {
    return (struct row){directory->pages.items[slot >> ROW_BITS], slot % PAGE_ROWS};
}

/* The page that a handle points into, whether or not its actor is still there; or NULL. */
static inline struct page *directory_page(const struct directory *directory, davit_actor actor) {
    uint32_t number = (uint32_t)actor.id >> ROW_BITS;
    return number < directory->pages.count ? directory->pages.items[number] : NULL;
}

/* An actor that has not finished ending, or none. */
static inline struct row directory_find(const struct directory *directory, davit_actor actor) {
    struct row row = {directory_page(directory, actor), actor.id % PAGE_ROWS};
    bool found = row.page && row.index < row.page->rows &&
                 row.page->actors[row.index].id == actor.id && row_state(row)->stage != STAGE_FREE;
    return found ? row : (struct row){0};
}

static inline struct row directory_find_living(const struct directory *directory,
                                               davit_actor actor) {
    struct row row = directory_find(directory, actor);
    return row.page && !row_has(row, ROW_DEAD) ? row : (struct row){0};
}

/* The row's part of a side, or NULL if its page has none yet. */
#define ROW_SIDE(T, row, side)                                                                     \
    ((row).page->sides[side] ? (T *)(row).page->sides[side] + (row).index : NULL)
davit_status page_make_side(struct page *page, enum side side);

static inline davit_status row_need_side(struct row row, enum side side) {
    return row.page->sides[side] ? DAVIT_OK : page_make_side(row.page, side);
}

/* The head of one of the row's lists, or NULL. */
static inline struct link *row_entries(struct row row, enum actor_list list) {
    return ROW_SIDE(struct link, row, SIDE_ENTRIES + list);
}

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

/* The same, for given rows that are free. */
static inline void page_take_rows(struct page *page, uint32_t first, uint32_t count) {
    bits_set_run(page->used.words, first, count);
    bits_set_run(page->live.words, first, count);
    page->used_count += count;
    for (davit_actor *at = page->actors + first, *end = at + count; at < end; at++)
        at->id += UINT64_C(1) << 32;
}

/* A row whose generation is spent stays used, so no handle can come back to life. */
static inline bool row_is_spent(struct row row) {
    return UNLIKELY(row.page->actors[row.index].id >> 32 == UINT32_MAX);
}

void directory_reclaim(struct directory *directory);
/* Only when no callback is running. */
void directory_spare_freed(struct directory *directory);
void directory_free(struct base *base, struct directory *directory);

#endif
