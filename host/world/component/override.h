/* The value of a field: its base, and the overrides on top. */
#ifndef DAVIT_WORLD_COMPONENT_OVERRIDE_H
#define DAVIT_WORLD_COMPONENT_OVERRIDE_H

#include "world/actor/hierarchy.h"
#include "world/component/component.h"
#include "world/component/modifier.h"

struct cover_page {
    struct mask rows;
    struct mask changed; /* whose `changed` callback is due */
    unsigned char bases[];
};

/* The overrides on a class for one field of one column. It knows the rows that it is on, and keeps
 * their bases in an array, so an actor needs no entry for them. See cover.h. */
struct cover {
    struct link in_column;
    struct column *column;
    const struct field *field;
    struct link overrides;          /* it lasts while it has any */
    uint64_t joined_as_of;          /* for the layer above */
    struct modifier modifier;       /* what they come to */
    VEC(struct cover_page *) pages; /* by page index; NULL where it has none */
};

static inline bool cover_has(const struct cover *cover, struct row row) {
    const struct cover_page *page =
        row.page->index < cover->pages.count ? cover->pages.items[row.page->index] : NULL;
    return page && mask_has(&page->rows, row.index);
}

static inline struct cover *column_cover(const struct column *column, const struct field *field) {
    LIST_EACH(struct cover, cover, &column->covers, in_column) {
        if (cover->field == field) return cover;
    }
    return NULL;
}

/* The one that is on a component's field, or NULL. */
static inline struct cover *cover_on(struct component component, const struct field *field) {
    struct cover *cover = column_cover(component.column, field);
    return cover && cover_has(cover, component.row) ? cover : NULL;
}

/* For a row that it is on. */
static inline void *cover_base(const struct cover *cover, struct row row) {
    return cover->pages.items[row.page->index]->bases + (size_t)row.index * cover->field->width;
}

extern const struct entry_kind override_kind;
davit_name override_label(const struct entry *entry);

/* As override_operand(), with an error that names the field. */
davit_status override_check(struct base *base, const struct type *type, const struct field *field,
                            const davit_override_desc *desc, union operand *operand);

davit_status override_field(struct scope *scope, const struct component *component,
                            const struct field *field, const davit_override_desc *desc,
                            davit_entry *handle);
/* What its overrides hide or, if it has none, the field itself. */
const void *field_base(struct component component, const struct field *field);

static inline bool component_may_be_overridden(struct component component) {
    return row_has(component.row, ROW_HAS_ENTRIES) || !list_is_empty(&component.column->covers);
}

/* The same, for any of a column's components in a page. */
static inline bool page_may_be_overridden(const struct page *page, const struct column *column) {
    return page->sides[SIDE_ENTRIES + ON_ACTOR_OVERRIDES] || !list_is_empty(&column->covers);
}

/* Works a field out from its base, and says whether that changed it. */
bool field_show(struct component component, const struct field *field, const void *base);

/* What the server sends has its overrides in it already, so a client's own do not apply. */
ALWAYS_INLINE bool field_is_mirrored(struct component component, const struct field *field) {
    struct row bearer = field->replicated ? actor_bearer(component.row) : (struct row){0};
    return bearer.page && row_has(bearer, ROW_MIRRORED);
}

/* The component was made afresh, or is going. */
void overrides_rebase(struct component component);
void overrides_drop(struct component component);
/* Commits a reload: overrides that outlive it move to the new version of their type. */
void overrides_migrate(struct world *world, struct table *chosen);
/* Works its field out again. */
void override_refresh(struct override *override);

/* Spawns, levels, reloads and replication all write values through these three. They set bases, and
 * run no callback. The first says whether the field now reads differently. */
bool field_write(struct component component, const struct field *field, const void *value);
/* `components` is as in davit_spawn_desc. In a reload, both versions of a type get the values. */
davit_status components_write(struct row row, const struct viewer *viewer,
                              const davit_value *components);
/* The same from structs, for new actors from `row` on. If they are several, their components lie
 * side by side, and the table has one version of the type. */
davit_status components_write_whole(struct row row, uint32_t count, const struct type *type,
                                    const void *bytes);

/* Sets the base of a field for a caller, from what field_store() gave. Does not ask whether a
 * client may. */
davit_status field_set(struct component component, const struct field *field,
                       const uint64_t bytes[2]);

/* As files and reflection spell it. */
static inline const char *override_op_name(davit_override_op op) {
    return op == DAVIT_OVERRIDE_SET ? "set" : op == DAVIT_OVERRIDE_ADD ? "add" : "multiply";
}

#endif
