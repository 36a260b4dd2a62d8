#include "replication/shadow.h"

#include "snapshot/visitor.h"
#include "world/component/component.h"

#include <string.h>

/* Replicated fields that lie side by side. Nothing else is copied, so writing it is no change. */
struct span {
    uint32_t offset, width;
    unsigned char *copies; /* `width` bytes for each row of the page */
};

/* One allocation: this, its spans, and their copies. */
struct chunk_shadow {
    struct chunk_shadow *next;
    uint64_t type;
    struct mask present;
    uint32_t span_count;
    struct span spans[];
};

struct page_shadow {
    struct link in_shadow;
    struct page *page; /* good only from a comparison until the world changes */
    uint64_t class;
    uint32_t number, rows;
    struct chunk_shadow *chunks; /* in the order of the columns */
    struct mask live, playing, touched;
    davit_actor actors[];
};

struct comparison {
    struct shadow *shadow;
    const struct world *world;
    void (*moved)(void *user, davit_actor actor);
    void *user;
    davit_status status;
    struct page_shadow *page;     /* at hand; NULL for want of memory */
    struct chunk_shadow **unseen; /* its chunks from this one on have not been met yet */
};

/* Unlike its address, this is never that of another definition or version. */
static uint64_t identity_of(const struct definition *definition) {
    return definition->entry->id;
}

static struct page_shadow *page_shadow_of(const struct shadow *shadow, const struct page *page) {
    struct page_shadow *found = map_get(&shadow->by_number, page->number + 1);
    bool is_same = found && found->rows == page->rows &&
                   found->class == identity_of(&page->table->class->definition);
    return is_same ? found : NULL;
}

ALWAYS_INLINE uint64_t word_difference(const unsigned char *a, const unsigned char *b, size_t at,
                                       size_t size) {
    uint64_t first = 0;
    uint64_t second = 0;
    memcpy(&first, a + at, size);
    memcpy(&second, b + at, size);
    return first ^ second;
}

/* As memcmp, without its call. Words may overlap. */
ALWAYS_INLINE bool differ(const unsigned char *a, const unsigned char *b, size_t size) {
    uint64_t bits = 0;
    if (size >= 8) {
        for (size_t at = 0; at + 8 < size; at += 8) bits |= word_difference(a, b, at, 8);
        return bits | word_difference(a, b, size - 8, 8);
    }
    if (size >= 4) return word_difference(a, b, 0, 4) | word_difference(a, b, size - 4, 4);
    for (size_t at = 0; at < size; at++) bits |= word_difference(a, b, at, 1);
    return bits;
}

enum { BLOCK_ROWS = 8 };

/* For a size that is a multiple of 16. It has no branch, so a compiler makes it vector code. */
ALWAYS_INLINE bool blocks_differ(const void *a, const void *b, size_t size) {
    typedef uint64_t pair __attribute__((vector_size(16)));
    pair bits = {0, 0};
    for (size_t at = 0; at < size; at += sizeof bits) {
        pair first, second;
        memcpy(&first, (const char *)a + at, sizeof first);
        memcpy(&second, (const char *)b + at, sizeof second);
        bits |= first ^ second;
    }
    return bits[0] | bits[1];
}

/* For the rows from `row` to `end`, whose components are `stride` apart from `bytes` on. */
ALWAYS_INLINE void compare_run(const struct span *span, size_t width, const unsigned char *bytes,
                               size_t stride, uint32_t row, uint32_t end, struct mask *touched) {
    unsigned char *copy = span->copies + row * width;
    bytes += span->offset;
    for (; width == stride && width % 2 == 0 && row + BLOCK_ROWS <= end;
         row += BLOCK_ROWS, bytes += BLOCK_ROWS * width, copy += BLOCK_ROWS * width) {
        if (!UNLIKELY(blocks_differ(bytes, copy, BLOCK_ROWS * width))) continue;
        uint64_t rows = 0;
        for (size_t i = 0; i < BLOCK_ROWS; i++)
            rows |= (uint64_t)differ(bytes + i * width, copy + i * width, width) << i;
        memcpy(copy, bytes, BLOCK_ROWS * width);
        for (; rows; rows &= rows - 1) mask_set(touched, row + (uint32_t)__builtin_ctzll(rows));
    }
    for (; row < end; row++, bytes += stride, copy += width) {
        if (!UNLIKELY(differ(bytes, copy, width))) continue;
        memcpy(copy, bytes, width);
        mask_set(touched, row);
    }
}

/* The usual widths get a loop each, which is several times as fast. */
static void compare_spans(const struct chunk_shadow *chunk, const unsigned char *bytes,
                          size_t stride, uint32_t row, uint32_t end, struct mask *touched) {
    for (const struct span *span = chunk->spans; span < chunk->spans + chunk->span_count; span++) {
        switch (span->width) {
        case 4: compare_run(span, 4, bytes, stride, row, end, touched); break;
        case 8: compare_run(span, 8, bytes, stride, row, end, touched); break;
        case 12: compare_run(span, 12, bytes, stride, row, end, touched); break;
        case 16: compare_run(span, 16, bytes, stride, row, end, touched); break;
        default: compare_run(span, span->width, bytes, stride, row, end, touched);
        }
    }
}

static void compare_chunk(struct page_shadow *known, struct chunk_shadow *chunk,
                          const struct column *column, struct mask present) {
    struct page *page = known->page;
    bool is_array = !column->proxy && !column_is_sliced(column);
    for (uint32_t row = 0, end; (row = bits_next(present.words, page->words, row)) < PAGE_ROWS;
         row = end) {
        end = is_array ? bits_run_end(present.words, page->words, row) : row + 1;
        const unsigned char *bytes =
            column->proxy ? component_find((struct row){page, row}, column->type).bytes
                          : chunk_bytes(column, column_chunk(column, page), row);
        if (bytes)
            compare_spans(chunk, bytes, column->stride, row, end, &known->touched);
        else
            mask_clear(&present, row);
    }
    for (uint32_t word = 0; word < page->words; word++)
        known->touched.words[word] |= chunk->present.words[word] ^ present.words[word];
    chunk->present = present;
}

static struct chunk_shadow *make_chunk(struct base *base, const struct type *type, size_t rows) {
    size_t head = sizeof(struct chunk_shadow);
    size_t width = 0;
    VEC_EACH(field, &type->fields) {
        head += field->replicated ? sizeof(struct span) : 0;
        width += field->replicated ? field->width : 0;
    }
    struct chunk_shadow *chunk = mem_alloc(base, head + rows * width);
    if (!chunk) return NULL;
    chunk->type = identity_of(&type->definition);
    unsigned char *copies = (unsigned char *)chunk + head;
    struct span *span = NULL;
    VEC_EACH(field, &type->fields) {
        if (!field->replicated) continue;
        if (!span || span->offset + span->width != field->offset) {
            span = &chunk->spans[chunk->span_count++];
            *span = (struct span){field->offset, 0, copies};
        }
        span->width += field->width;
        copies += rows * field->width;
    }
    return chunk;
}

static void meet_column(struct comparison *comparison, const struct column *column,
                        const struct mask *present) {
    struct chunk_shadow **place = comparison->unseen;
    while (*place && (*place)->type != identity_of(&column->type->definition))
        place = &(*place)->next;
    struct chunk_shadow *chunk = *place;
    if (chunk)
        *place = chunk->next;
    else
        chunk = make_chunk(comparison->world->base, column->type, comparison->page->rows);
    if (!chunk) {
        comparison->status = DAVIT_NO_MEMORY;
        return;
    }
    chunk->next = *comparison->unseen;
    *comparison->unseen = chunk;
    comparison->unseen = &chunk->next;
    compare_chunk(comparison->page, chunk, column, *present);
}

static void drop_chunks(struct base *base, struct page_shadow *page, struct chunk_shadow **first) {
    for (struct chunk_shadow *chunk; (chunk = *first) != NULL; mem_free(base, chunk)) {
        *first = chunk->next;
        for (uint32_t word = 0; word < PAGE_WORDS; word++)
            page->touched.words[word] |= chunk->present.words[word];
    }
}

static void free_page(struct base *base, struct shadow *shadow, struct page_shadow *page) {
    drop_chunks(base, page, &page->chunks);
    map_remove(&shadow->by_number, page->number + 1);
    list_remove(&page->in_shadow);
    mem_free(base, page);
}

static void drop_page(const struct comparison *comparison, struct page_shadow *page) {
    ROWS_EACH(row, &page->live) comparison->moved(comparison->user, page->actors[row]);
    free_page(comparison->world->base, comparison->shadow, page);
}

static struct page_shadow *make_page(const struct comparison *comparison, const struct page *page) {
    struct base *base = comparison->world->base;
    struct map *by_number = &comparison->shadow->by_number;
    struct page_shadow *outdated = map_get(by_number, page->number + 1);
    if (outdated) drop_page(comparison, outdated);
    struct page_shadow *made = mem_alloc(base, sizeof *made + page->rows * sizeof(davit_actor));
    if (!made || map_put(base, by_number, page->number + 1, made)) {
        mem_free(base, made);
        return NULL;
    }
    made->class = identity_of(&page->table->class->definition);
    made->number = page->number;
    made->rows = page->rows;
    return made;
}

/* A row can have passed to another actor only if one has died. */
static void compare_actors(const struct comparison *comparison, struct page_shadow *known) {
    const struct page *page = known->page;
    struct mask moved = {0};
    if (comparison->shadow->departures != comparison->world->departures) {
        for (uint32_t row = 0; row < page->rows; row++) {
            if (row % BLOCK_ROWS == 0 && row + BLOCK_ROWS <= page->rows &&
                !blocks_differ(&known->actors[row], &page->actors[row],
                               BLOCK_ROWS * sizeof(davit_actor)))
                row += BLOCK_ROWS - 1;
            else if (known->actors[row].id != page->actors[row].id)
                mask_set(&moved, row);
        }
    }
    for (uint32_t word = 0; word < page->words; word++) {
        moved.words[word] |= known->live.words[word] ^ page->live.words[word];
        known->touched.words[word] |=
            moved.words[word] | (known->playing.words[word] ^ page->playing.words[word]);
    }
    BITS_EACH(row, moved.words, page->words) {
        if (mask_has(&known->live, row)) comparison->moved(comparison->user, known->actors[row]);
        known->actors[row] = page->actors[row];
        if (mask_has(&page->live, row)) comparison->moved(comparison->user, known->actors[row]);
    }
    known->live = page->live;
    known->playing = page->playing;
}

static void leave_page(const struct comparison *comparison) {
    if (comparison->page)
        drop_chunks(comparison->world->base, comparison->page, comparison->unseen);
}

static void meet_page(struct comparison *comparison, const struct page *page) {
    leave_page(comparison);
    struct page_shadow *known = page_shadow_of(comparison->shadow, page);
    if (!known) known = make_page(comparison, page);
    comparison->page = known;
    if (!known) {
        comparison->status = DAVIT_NO_MEMORY;
        return;
    }
    list_remove(&known->in_shadow);
    list_append(&comparison->shadow->pages, &known->in_shadow);
    known->page = page->table->pages.items[page->index];
    comparison->unseen = &known->chunks;
    compare_actors(comparison, known);
}

static void meet(void *user, const struct page *page, const struct column *column,
                 const struct mask *rows) {
    struct comparison *comparison = user;
    if (!column)
        meet_page(comparison, page);
    else if (comparison->page)
        meet_column(comparison, column, rows);
}

davit_status shadow_compare(struct shadow *shadow, const struct world *world,
                            void (*moved)(void *user, davit_actor actor), void *user) {
    struct comparison comparison = {shadow, world, moved, user, .status = DAVIT_OK};
    LIST_EACH(struct page_shadow, page, &shadow->pages, in_shadow) page->page = NULL;
    visit_world(world,
                &(struct visitor){.user = &comparison, .only_replicated = true, .column = meet});
    leave_page(&comparison);
    /* Each page that was met has moved to the end. */
    for (struct page_shadow *page;
         (page = LIST_FIRST(struct page_shadow, &shadow->pages, in_shadow)) && !page->page;)
        drop_page(&comparison, page);
    shadow->departures = world->departures;
    return comparison.status;
}

void shadow_take_touched(struct shadow *shadow, void (*visit)(void *user, struct row row),
                         void *user) {
    LIST_EACH(struct page_shadow, known, &shadow->pages, in_shadow) {
        for (uint32_t word = 0; word < known->page->words; word++) {
            uint64_t rows = known->touched.words[word] & known->live.words[word];
            known->touched.words[word] = 0;
            for (; rows; rows &= rows - 1)
                visit(user, (struct row){known->page, word * 64 + (uint32_t)__builtin_ctzll(rows)});
        }
    }
}

bool shadow_touch(struct shadow *shadow, struct row row) {
    struct page_shadow *page = page_shadow_of(shadow, row.page);
    if (page) mask_set(&page->touched, row.index);
    return page;
}

void shadow_accept(struct shadow *shadow, struct row row, const struct type *type,
                   const struct field *field, const void *component) {
    const struct page_shadow *page = page_shadow_of(shadow, row.page);
    const struct chunk_shadow *chunk = page ? page->chunks : NULL;
    while (chunk && chunk->type != identity_of(&type->definition)) chunk = chunk->next;
    if (!chunk) return;
    const struct span *span = chunk->spans;
    while (field->offset - span->offset >= span->width) span++;
    copy_small(span->copies + (size_t)row.index * span->width + (field->offset - span->offset),
               (const char *)component + field->offset, field->width);
}

void shadow_clear(struct base *base, struct shadow *shadow) {
    while (!list_is_empty(&shadow->pages))
        free_page(base, shadow, LIST_FIRST(struct page_shadow, &shadow->pages, in_shadow));
    map_free(base, &shadow->by_number);
}
