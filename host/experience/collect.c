#include "experience/collect.h"

#include "base/store.h"
#include "extension/records.h"
#include "replication/replicator.h"
#include "world/component/cover.h"
#include "world/setting.h"

static void keep_fields(struct base *base, const struct type *type, const unsigned char *bytes) {
    VEC_EACH(field, &type->fields) {
        if (field_is_stored(field)) store_keep(base, bytes + field->offset);
    }
}

static void keep_defaults(struct base *base, const struct symbol *symbol) {
    for (size_t i = 0; symbol->kind == SYMBOL_TYPE && i < COUNT_OF(symbol->versions); i++) {
        const struct type *type = (const struct type *)symbol->versions[i];
        if (type && type->has_stored) keep_fields(base, type, type->defaults);
    }
}

static void keep_recipes(struct base *base, const struct column *column) {
    const struct column_requests *requests = column->requests;
    if (!requests) return;
    if (requests->own) keep_fields(base, column->type, requests->own->recipe.bytes);
    const struct link *lists[] = COLUMN_REQUEST_LISTS(requests);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        LIST_EACH(const struct column_request, request, lists[i], in_column)
            keep_fields(base, column->type, request->recipe.bytes);
    }
}

static void keep_overrides(struct base *base, const struct column *column, struct row row) {
    const struct ledger *ledger = row_world(row)->ledger;
    SEARCH_EACH(ledger, struct override, override, row_entries(row, ON_ACTOR_OVERRIDES),
                (uintptr_t)column) {
        if (override->subject != column || !field_is_stored(override->field)) continue;
        store_keep(base, &override->operand);
        store_keep(base, override_base(override));
    }
}

static void keep_column(struct base *base, const struct column *column) {
    keep_recipes(base, column);
    if (column->proxy) return;
    covers_keep_stored(column);
    VEC_EACH(page, &column->table->pages) {
        const struct chunk *chunk = *page ? column_chunk(column, *page) : NULL;
        if (!chunk) continue;
        BITS_EACH(index, chunk->present, chunk->words) {
            keep_fields(base, column->type, chunk_bytes(column, chunk, index));
            keep_overrides(base, column, (struct row){*page, index});
        }
    }
}

static void keep_snapshot(struct base *base, const struct snapshot *snapshot) {
    ACTORS_EACH(actor, snapshot) {
        VEC_EACH(property, &actor->properties) {
            if (kinds[property->kind].is_stored) store_keep(base, &property->value);
        }
    }
    for (enum term_group group = 0; group < TERM_GROUPS; group++) {
        TERMS_EACH(term, snapshot, group) {
            if (kinds[term->kind].is_stored) store_keep(base, &term->value);
        }
    }
    VEC_EACH(event, &snapshot->events) store_keep(base, &event->payload);
}

void runtime_collect(struct runtime *runtime, uint64_t also) {
    struct base *base = runtime->base;
    store_keep(base, &also);
    VEC_EACH(symbol, &runtime->registry.symbols) keep_defaults(base, *symbol);
    WORLDS_EACH(world, runtime) {
        settings_keep_texts(world);
        if (world->replicator) keep_snapshot(base, &world->replicator->snapshot);
        VEC_EACH(table, &world->tables) {
            VEC_EACH(column, &(*table)->columns) {
                if ((*column)->type->has_stored) keep_column(base, *column);
            }
        }
    }
    store_free_unkept(base);
}
