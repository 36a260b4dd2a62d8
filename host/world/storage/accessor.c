#include "world/storage/accessor.h"

#include <string.h>

_Static_assert(ROW_BITS == 10, "davit_accessor_get() has this in the plugins that are out there");

/* A page's place in `pages` is its number, modulo their count. */
struct accessor {
    struct entry entry; /* in its type's list */
    struct accessor_view view;
    struct accessor_pages *known;
    const struct symbol *type;
};

struct accessor_pages {
    uint64_t revision;          /* the directory's, as of which they are right */
    uint32_t count, collisions; /* the count is a power of two */
    struct davit_accessor_page pages[];
};

static void drop_pages(struct ledger *ledger, struct entry *entry) {
    struct accessor *accessor = (struct accessor *)entry;
    accessor_suspend(&accessor->view);
    mem_free(ledger->base, accessor->known);
    accessor->known = NULL;
}

static const struct entry_kind accessor_kind = {.name = "accessor",
                                                .flags =
                                                    KIND_DERIVED | KIND_WEIGHTLESS | KIND_PORTABLE,
                                                .undo = drop_pages};

void accessors_trim(struct runtime *runtime) {
    VEC_EACH(symbol, &runtime->registry.symbols) {
        LIST_EACH(struct entry, entry, &(*symbol)->accessors, in_subject)
            drop_pages(&runtime->ledger, entry);
    }
}

static davit_status open_in(struct scope *home, struct symbol *type, struct accessor **accessor) {
    struct ledger *ledger = home->origin->world->ledger;
    *accessor = (struct accessor *)entry_of_scope(ledger, &type->accessors, home);
    if (*accessor) return DAVIT_OK;
    TRY(ENTRY_ADD(ledger, home, &accessor_kind, accessor));
    accessor_suspend(&(*accessor)->view);
    (*accessor)->entry.flags |= ENTRY_CACHE;
    (*accessor)->type = type;
    list_append(&type->accessors, &(*accessor)->entry.in_subject);
    return entry_index(ledger, &type->accessors, entry_scope_key);
}

davit_status accessor_find(struct scope *home, struct symbol *type, davit_accessor *handle) {
    struct accessor *accessor;
    TRY(open_in(home, type, &accessor));
    *handle = (davit_accessor){.scope = scope_handle(home->origin->world->ledger, home),
                               .type = {type->id},
                               .entry = {accessor->entry.id},
                               .entry_now = &accessor->entry.id,
                               .cache = &accessor->view.cache};
    return DAVIT_OK;
}

/* It doubles once it has had as many collisions as places, so its size follows its use. */
static uint32_t count_wanted(const struct accessor_pages *known,
                             const struct directory *directory) {
    enum { LEAST = 8 };
    if (!known) return LEAST;
    bool is_crowded = known->collisions >= known->count && known->count < directory->pages.count;
    return known->count << is_crowded;
}

/* Getting no memory is no error: the host answers, as it would anyway. */
static struct accessor_pages *resume(struct runtime *runtime, struct accessor *accessor) {
    struct directory *directory = &runtime->directory;
    struct accessor_pages *known = accessor->known;
    uint32_t count = count_wanted(known, directory);
    if (!known || count != known->count) {
        drop_pages(&runtime->ledger, &accessor->entry);
        known = accessor->known =
            mem_alloc(runtime->base, sizeof *known + count * sizeof *known->pages);
        if (!known) return NULL;
        known->count = count;
    } else if (known->revision != directory->revision) {
        memset(known->pages, 0, count * sizeof *known->pages);
    }
    known->revision = directory->revision;
    accessor->view.cache = (struct davit_accessor_cache){known->pages, count - 1};
    if (!accessor->view.in_directory.next)
        list_append(&directory->accessors, &accessor->view.in_directory);
    return known;
}

void accessor_learn(struct runtime *runtime, davit_entry entry, const struct page *page) {
    static const struct mask no_rows;
    struct accessor *accessor = (struct accessor *)entry_find(&runtime->ledger, entry.id);
    if (!accessor || accessor->entry.kind != &accessor_kind || runtime->constructing) return;
    const struct origin *origin = accessor->entry.scope->origin;
    const struct symbol *type = accessor->type;
    const struct column *column = map_get(&page->table->by_type, type->id);
    bool is_reloading =
        type->versions[!type->current] || origin->holder->reload_phase != RELOAD_STEADY;
    if (origin->world != page->world || is_reloading ||
        (column && (column->proxy || column_is_sliced(column))))
        return;

    struct accessor_pages *known = resume(runtime, accessor);
    if (!known) return;
    struct davit_accessor_page *place = &known->pages[page->number & (known->count - 1)];
    const struct chunk *chunk = column ? column_chunk(column, page) : NULL;
    known->collisions += place->rows && place->actors != page->actors;
    *place = chunk ? (struct davit_accessor_page){page->actors, chunk->present, chunk->bytes,
                                                  page->rows, column->stride}
                   : (struct davit_accessor_page){page->actors, no_rows.words, NULL, page->rows, 0};
}
