#include "world/component/cover.h"

#include "base/store.h"

#include <string.h>

static struct world *world_of(const struct cover *cover) {
    return cover->column->table->world;
}

/* Some rows of one page, and where their field and its bases are. */
struct cells {
    struct cover *cover;
    struct page *page;
    const uint64_t *rows;
    unsigned char *fields, *bases;
    size_t stride;
};

static struct cells cells_of(struct cover *cover, struct page *page, const struct mask *rows) {
    return (struct cells){cover,
                          page,
                          rows->words,
                          column_chunk(cover->column, page)->bytes + cover->field->offset,
                          cover->pages.items[page->index]->bases,
                          cover->column->stride};
}

/* `i` is each row in turn, a run at a time so that the inner loop is a plain one. */
#define CELLS_EACH(i, cells)                                                                       \
    for (uint32_t i##_end = 0, i##_first;                                                          \
         (i##_first = bits_next((cells).rows, (cells).page->words, i##_end)) < PAGE_ROWS &&        \
         (i##_end = bits_run_end((cells).rows, (cells).page->words, i##_first)) > 0;)              \
        for (size_t i = i##_first; (i) < i##_end; (i)++)

ALWAYS_INLINE void copy_width(struct cells cells, bool to_bases, size_t width) {
    CELLS_EACH(i, cells) {
        unsigned char *field = cells.fields + i * cells.stride;
        unsigned char *base = cells.bases + i * width;
        copy_small(to_bases ? base : field, to_bases ? field : base, width);
    }
}

ALWAYS_INLINE void copy_cells(struct cells cells, bool to_bases) {
    size_t width = cells.cover->field->width;
    if (width == sizeof(float))
        copy_width(cells, to_bases, sizeof(float));
    else if (width == sizeof(double))
        copy_width(cells, to_bases, sizeof(double));
    else
        copy_width(cells, to_bases, width);
}

/* As modifier_use(), for a field that is one F32 or F64 and has no set. */
ALWAYS_INLINE void scale_cells(struct cells cells, bool is_single) {
    const double sum = total_part(&cells.cover->modifier.sum, 0);
    const double product = total_part(&cells.cover->modifier.product, 0);
    CELLS_EACH(i, cells) {
        float single;
        double number;
        void *value = is_single ? (void *)&single : &number;
        size_t width = is_single ? sizeof single : sizeof number;
        memcpy(value, cells.bases + i * width, width);
        number = ((is_single ? (double)single : number) + sum) * product;
        single = (float)number;
        memcpy(cells.fields + i * cells.stride, value, width);
    }
}

/* Whether the cover alone decides the field in all the page, and nobody hears of it. */
static bool is_alone(const struct cover *cover, const struct page *page) {
    return !page->sides[SIDE_ENTRIES + ON_ACTOR_OVERRIDES] && !cover->column->type->desc.changed &&
           !(cover->field->replicated && page->world->role == DAVIT_CLIENT);
}

/* Works the field out from its bases. */
static void show_cells(struct cells cells) {
    struct cover *cover = cells.cover;
    const struct field *field = cover->field;
    bool is_scaled =
        !cover->modifier.set && (field->kind == DAVIT_KIND_F32 || field->kind == DAVIT_KIND_F64);
    if (!is_alone(cover, cells.page)) {
        CELLS_EACH(i, cells) {
            struct component component = {cover->column,
                                          {cells.page, (uint32_t)i},
                                          cells.fields + i * cells.stride - field->offset};
            if (field_show(component, field, cells.bases + i * field->width) &&
                cover->column->type->desc.changed)
                mask_set(&cover->pages.items[cells.page->index]->changed, (uint32_t)i);
        }
    } else if (list_is_empty(&cover->overrides)) {
        copy_cells(cells, false);
    } else if (is_scaled && field->kind == DAVIT_KIND_F32) {
        scale_cells(cells, true);
    } else if (is_scaled) {
        scale_cells(cells, false);
    } else {
        CELLS_EACH(i, cells) {
            uint64_t value[2] = {0, 0};
            copy_small(value, cells.bases + i * field->width, field->width);
            modifier_use(&cover->modifier, field, value);
            copy_small(cells.fields + i * cells.stride, value, field->width);
        }
    }
}

static bool is_on_any(const struct cover_page *page) {
    return page && bits_next(page->rows.words, PAGE_WORDS, 0) < PAGE_ROWS;
}

static void show_all(struct cover *cover) {
    modifier_make(world_of(cover)->ledger, &cover->overrides, NULL, cover->field, &cover->modifier);
    for (uint32_t i = 0; i < cover->pages.count; i++) {
        if (is_on_any(cover->pages.items[i]))
            show_cells(cells_of(cover, cover->column->table->pages.items[i],
                                &cover->pages.items[i]->rows));
    }
}

/* A callback may end the cover, whose memory lasts as long as the bracket. */
void cover_announce(struct cover *cover, const struct page *only) {
    struct column *column = cover->column;
    uint32_t first = only ? only->index : 0;
    for (uint32_t i = first;
         column->type->desc.changed && i < cover->pages.count && (!only || i == first); i++) {
        struct cover_page *page = cover->pages.items[i];
        if (!page) continue;
        ROWS_EACH(index, &page->changed) {
            struct row row = {column->table->pages.items[i], index};
            struct component component = {column, row, column_bytes(column, row)};
            mask_clear(&page->changed, index);
            if (component.bytes) component_notify(component, cover->field);
        }
    }
}

void cover_refresh(struct cover *cover) {
    show_all(cover);
    cover_announce(cover, NULL);
}

static void cover_close(struct cover *cover) {
    struct ledger *ledger = world_of(cover)->ledger;
    list_remove(&cover->in_column);
    cover->column->table->cover_count--;
    VEC_EACH(page, &cover->pages) dispatch_retire(ledger, *page);
    dispatch_retire(ledger, (void *)cover->pages.items);
    dispatch_retire(ledger, cover);
}

static void undo_override(struct ledger *ledger, struct entry *entry) {
    struct override *override = (struct override *)entry;
    struct cover *cover = override->subject;
    if (override->is_piled) modifier_leave(ledger->base, override);
    if (list_is_empty(&cover->overrides)) cover_close(cover);
    cover_refresh(cover);
}

const struct entry_kind class_override_kind = {.name = "override",
                                               .flags = KIND_DERIVED | KIND_WEIGHTLESS,
                                               .undo = undo_override,
                                               .label = override_label};

static struct entry *override_of(const struct cover *cover, const struct scope *scope) {
    return entry_of_scope(world_of(cover)->ledger, &cover->overrides, scope);
}

bool cover_is_joined(const struct cover *cover, const struct scope *scope) {
    return override_of(cover, scope);
}

davit_status cover_join(struct scope *scope, struct column *column, const struct override *like,
                        struct cover **joined) {
    struct cover *cover = column_cover(column, like->field);
    if (!cover) {
        cover = mem_alloc(column->table->world->base, sizeof *cover);
        if (!cover) return DAVIT_NO_MEMORY;
        cover->column = column;
        cover->field = like->field;
        list_append(&column->covers, &cover->in_column);
        column->table->cover_count++;
        column->table->world->departures++;
    }
    struct override *override;
    davit_status status =
        modifier_add(scope, &class_override_kind, &cover->overrides, cover, like, &override);
    if (status && list_is_empty(&cover->overrides)) cover_close(cover);
    TRY(status);
    override->entry.flags |= ENTRY_CACHE;
    show_all(*joined = cover);
    return DAVIT_OK;
}

davit_status cover_extend(struct cover *cover, struct page *page, const struct mask *rows) {
    struct base *base = page->world->base;
    TRY(VEC_EXTEND(base, &cover->pages, page->index + 1));
    struct cover_page **own = &cover->pages.items[page->index];
    if (!*own) {
        *own = mem_resize(base, NULL, sizeof **own + (size_t)page->rows * cover->field->width);
        if (!*own) return DAVIT_NO_MEMORY;
        memset(*own, 0, sizeof **own);
    }
    struct mask added;
    for (uint32_t word = 0; word < PAGE_WORDS; word++)
        added.words[word] = rows->words[word] & ~(*own)->rows.words[word];
    struct cells cells = cells_of(cover, page, &added);
    if (!page->sides[SIDE_ENTRIES + ON_ACTOR_OVERRIDES]) {
        copy_cells(cells, true);
    } else {
        CELLS_EACH(i, cells) {
            struct component component =
                component_find((struct row){page, (uint32_t)i}, cover->column->type);
            memcpy(cover_base(cover, component.row), field_base(component, cover->field),
                   cover->field->width);
        }
    }
    for (uint32_t word = 0; word < PAGE_WORDS; word++)
        (*own)->rows.words[word] |= added.words[word];
    show_cells(cells);
    return DAVIT_OK;
}

/* A callback may change the column's covers, so the search starts again after each. */
void component_uncover(struct column *column, struct row row) {
    for (const struct link *at = column->covers.next; at && at != &column->covers;) {
        struct cover *cover = CONTAINER_OF(at, struct cover, in_column);
        at = at->next;
        if (!cover_has(cover, row)) continue;
        struct component component = {column, row, column_bytes(column, row)};
        mask_clear(&cover->pages.items[row.page->index]->rows, row.index);
        if (!field_show(component, cover->field, cover_base(cover, row)) ||
            !column->type->desc.changed)
            continue;
        component_notify(component, cover->field);
        at = column->covers.next;
    }
}

/* The actor is dead, so it gets no `changed` callback. */
void row_uncover(struct row row) {
    VEC_EACH(column, &row.page->table->columns) component_uncover(*column, row);
}

void column_drop_covers(struct column *column) {
    for (struct cover *cover;
         (cover = LIST_LAST(struct cover, &column->covers, in_column)) != NULL;) {
        struct ledger *ledger = world_of(cover)->ledger;
        WALK_EACH(ledger, struct override, override, &cover->overrides) {
            if (override->is_piled) modifier_leave(ledger->base, override);
            entry_discard(ledger, &override->entry);
        }
        cover_close(cover);
    }
}

static struct entry *override_in_table(const struct table *table, const struct scope *scope) {
    VEC_EACH(column, &table->columns) {
        LIST_EACH(const struct cover, cover, &(*column)->covers, in_column) {
            if (override_of(cover, scope)) return override_of(cover, scope);
        }
    }
    return NULL;
}

void table_drop_overrides(const struct table *table, const struct scope *scope) {
    for (struct entry *entry; (entry = override_in_table(table, scope)) != NULL;)
        entry_release(table->world->ledger, entry);
}

void covers_keep_stored(const struct column *column) {
    struct base *base = column->table->world->base;
    LIST_EACH(const struct cover, cover, &column->covers, in_column) {
        if (!field_is_stored(cover->field)) continue;
        LIST_EACH(const struct override, override, &cover->overrides, entry.in_subject)
            store_keep(base, &override->operand);
        VEC_EACH(page, &cover->pages) {
            if (!*page) continue;
            ROWS_EACH(index, &(*page)->rows)
                store_keep(base, (*page)->bases + (size_t)index * cover->field->width);
        }
    }
}

void covers_trim(const struct column *column) {
    LIST_EACH(const struct cover, cover, &column->covers, in_column) {
        VEC_EACH(page, &cover->pages) {
            if (is_on_any(*page)) continue;
            mem_free(column->table->world->base, *page);
            *page = NULL;
        }
    }
}
