#include "extension/class_override.h"

#include "extension/table_match.h"
#include "world/component/cover.h"
#include "world/component/lifecycle.h"

static const struct type *type_of(const struct request *handler) {
    return (struct type *)symbol_view(handler->needs.items[0],
                                      handler->origin->holder->reload_phase);
}

static davit_override_desc desc_of(const struct request *handler) {
    return (davit_override_desc){
        .op = handler->op, .value = handler->values[0], .priority = handler->priority};
}

/* It was checked against one version of its type, and does nothing to a later that it does not
 * suit.
 */
static davit_status unless_unsuited(davit_status status) {
    return status == DAVIT_NO_MEMORY || status == DAVIT_RECURSION ? status : DAVIT_OK;
}

bool class_override_is_due(const struct request *handler, const struct table *table) {
    enum reload_phase reload_phase = handler->origin->holder->reload_phase;
    return !handler->ended && reload_phase != RELOAD_LEAVING &&
           !table_is_hidden_from(table, reload_phase);
}

struct column *class_override_column(const struct request *handler, const struct table *table) {
    const struct type *type = handler->field.id && !handler->when.count ? type_of(handler) : NULL;
    struct column *column = type ? table_column(table, type) : NULL;
    return column && !column->proxy && !column_is_sliced(column) ? column : NULL;
}

/* `cover` is NULL if it does not suit. */
static davit_status join(struct request *handler, struct column *column, struct cover **cover,
                         bool *is_new) {
    const struct field *field = type_field_of(column->type, handler->field);
    *cover = field ? column_cover(column, field) : NULL;
    *is_new = !*cover || !cover_is_joined(*cover, handler->scope);
    if (!field || !*is_new) return DAVIT_OK;
    struct override like = {
        .field = field, .priority = handler->priority, .op = (uint8_t)handler->op};
    *cover = NULL;
    davit_status status = override_operand(column->table->world->base, field, handler->op,
                                           handler->values, &like.operand);
    return status ? unless_unsuited(status) : cover_join(handler->scope, column, &like, cover);
}

struct gathering {
    struct cover *cover;
    davit_status status;
};

static void join_if_due(struct request *handler, struct row row, void *context) {
    struct gathering *gathering = context;
    struct column *column = gathering->cover->column;
    struct cover *joined;
    bool is_new;
    if (!gathering->status && class_override_is_due(handler, row.page->table) &&
        class_override_column(handler, row.page->table) == column &&
        type_field_of(column->type, handler->field) == gathering->cover->field)
        gathering->status = join(handler, column, &joined, &is_new);
}

/* An override joins a cover only when it first has to, which depends on what has been. An actor
 * must not see that in how often its field changes, so all that are due join before the cover is on
 * it. */
static davit_status join_the_others(struct cover *cover, struct row row) {
    struct gathering gathering = {cover, DAVIT_OK};
    requests_visit(row,
                   request_key_for(HANDLERS_BY_NEED, cover->column->type->definition.symbol->id),
                   true, join_if_due, &gathering);
    if (!gathering.status) cover->joined_as_of = row_world(row)->manager->newest_override;
    return gathering.status;
}

davit_status class_override_cover_row(struct request *handler, struct column *column,
                                      struct row row) {
    struct cover *cover;
    bool is_new;
    TRY(join(handler, column, &cover, &is_new));
    if (!cover) return DAVIT_OK;
    handler->scope->entry.flags |= ENTRY_USED;
    struct mask rows = {0};
    mask_set(&rows, row.index);
    bool is_whole = cover->joined_as_of == row_world(row)->manager->newest_override;
    davit_status status = is_whole ? DAVIT_OK : join_the_others(cover, row);
    if (!status && !cover_has(cover, row)) status = cover_extend(cover, row.page, &rows);
    cover_announce(cover, is_new || !is_whole ? NULL : row.page);
    return status;
}

davit_status class_override_cover_playing(struct request *handler, struct column *column) {
    struct cover *cover;
    bool is_new;
    davit_status status = join(handler, column, &cover, &is_new);
    if (status || !cover) return status;
    PAGES_EACH(page, column->table) {
        struct mask rows;
        if (status || !column_list_constructed(column, page, &rows)) continue;
        handler->scope->entry.flags |= ENTRY_USED;
        status = cover_extend(cover, page, &rows);
    }
    cover_announce(cover, NULL);
    return status;
}

davit_status class_override_attach(const struct request *handler, struct scope *attachment,
                                   struct row row) {
    const struct type *type = type_of(handler);
    const struct field *field = type_field_of(type, handler->field);
    const struct component component = component_find(row, type);
    const davit_override_desc desc = desc_of(handler);
    return field && component.bytes
               ? unless_unsuited(override_field(attachment, &component, field, &desc, NULL))
               : DAVIT_OK;
}
