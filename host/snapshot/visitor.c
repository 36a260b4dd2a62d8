#include "snapshot/visitor.h"

#include "world/actor/hierarchy.h"
#include "world/stream.h"

/* While a reload is under way a type has two versions, and the state is that of the running one. */
static bool is_wanted(const struct type *type, const struct visitor *visitor) {
    return definition_is_current(&type->definition) &&
           (type->replicated || !visitor->only_replicated);
}

static void visit_fields(const struct component *component, const struct visitor *visitor) {
    const struct world *world = row_world(component->row);
    const struct type *type = component->column->type;
    VEC_EACH(field, &type->fields) {
        if (visitor->only_replicated ? !field->replicated : field->transient) continue;
        struct field_state state = {
            .type = type, .field = field, .value = (const char *)component->bytes + field->offset};
        if (!visitor->only_replicated) state.base = field_base(*component, field);
        if (!visitor->only_replicated && field->kind == DAVIT_KIND_ACTOR)
            state.target = directory_find_living(
                &world->runtime->directory, field_load(world->base, field, state.value).as.actor);
        visitor->field(visitor->user, &state);
    }
}

void visit_actor(struct row row, const struct visitor *visitor) {
    struct row root = actor_root(row);
    if (visitor->actor)
        visitor->actor(visitor->user, row, actor_owner(row),
                       row_equal(root, row) ? (struct row){0} : root);
    VEC_EACH(column, &row.page->table->columns) {
        if (!is_wanted((*column)->type, visitor)) continue;
        struct component component = component_find(row, (*column)->type);
        if (component.bytes && visitor->component)
            visitor->component(visitor->user, (*column)->type);
        if (component.bytes && visitor->field) visit_fields(&component, visitor);
    }
    LIST_EACH(const struct label, label, row_entries(row, ON_ACTOR_LABELS), entry.in_subject) {
        if (visitor->label && label_find(NULL, label->entry.kind, row, label->name) == label)
            visitor->label(visitor->user, label);
    }
    if (visitor->actor_done) visitor->actor_done(visitor->user);
}

static void visit_columns(const struct page *page, const struct visitor *visitor) {
    const struct mask *rows = &page->live;
    visitor->column(visitor->user, page, NULL, rows);
    VEC_EACH(column, &page->table->columns) {
        const struct chunk *chunk = column_chunk(*column, page);
        if (!chunk || !is_wanted((*column)->type, visitor)) continue;
        struct mask present = *rows;
        for (size_t word = 0; word < page->words; word++)
            present.words[word] &= chunk->present[word];
        visitor->column(visitor->user, page, *column, &present);
    }
}

static void visit_page(struct page *page, const struct visitor *visitor) {
    if (visitor->column) visit_columns(page, visitor);
    if (!visitor->actor) return;
    ROWS_EACH(index, &page->live) visit_actor((struct row){page, index}, visitor);
}

void visit_world(const struct world *world, const struct visitor *visitor) {
    VEC_EACH(table, &world->tables) {
        const struct class *class = (*table)->class;
        if ((!class->receiver && !visitor->with_helpers) ||
            (visitor->only_replicated && !class->replicated))
            continue;
        PAGES_EACH(page, *table) visit_page(page, visitor);
    }
    if (visitor->setting) settings_visit(world, visitor->setting, visitor->user);
    for (uint32_t i = 0; visitor->timer && i < world->timers.count; i++)
        visitor->timer(visitor->user, world->timers.items[i]);
    LIST_EACH(const struct stream, stream, visitor->stream ? &world->streams : NULL, in_world) {
        if (stream->draws.at)
            visitor->stream(visitor->user, stream->name, stream_state(world, stream));
    }
    if (visitor->clock) visitor->clock(visitor->user, world->frame, world->now, world->random.at);
}
