#include "save/restoration.h"

#include "schema/migration.h"
#include "scope/start.h"

static uint64_t entry_key_for(enum saved_sort sort, uint32_t scope) {
    return (uint64_t)sort << 32 | scope;
}

const struct saved_entry *restoration_entry(const struct restoration *restoration,
                                            enum saved_sort sort, uint32_t scope) {
    uint32_t number = map_get_number(&restoration->entries_by_scope, entry_key_for(sort, scope));
    return number ? &restoration->save.entries.items[number - 1] : NULL;
}

static uint64_t ended_key(uint32_t scope, uint64_t stamp) {
    return (uint64_t)scope << 32 | (uint32_t)stamp | STAMP_NAMED;
}

bool restoration_had_ended(const struct restoration *restoration, uint32_t level, uint32_t stamp) {
    return map_get(&restoration->ended, ended_key(level, stamp));
}

static davit_status link_name(struct base *base, struct map *map, uint64_t key, struct named *named,
                              uint32_t number) {
    named->next = map_get_number(map, key);
    return map_put_number(base, map, key, number);
}

/* The first in the save comes first. */
static davit_status link_names(struct restoration *restoration) {
    struct base *base = restoration->base;
    map_free(base, &restoration->tables_by_name);
    map_free(base, &restoration->columns_by_name);
    for (uint32_t i = restoration->save.tables.count; i > 0; i--) {
        struct named *named = &restoration->tables[i - 1].named;
        TRY(link_name(base, &restoration->tables_by_name,
                      table_name_key(restoration->save.tables.items[i - 1].sort, named->now), named,
                      i));
    }
    for (uint32_t i = restoration->save.columns.count; i > 0; i--) {
        struct named *named = &restoration->columns[i - 1].named;
        if (named->now.key)
            TRY(link_name(base, &restoration->columns_by_name, named->now.key, named, i));
    }
    return DAVIT_OK;
}

struct definition *restoration_find(const struct restoration *restoration, enum symbol_kind kind,
                                    davit_name saved) {
    const struct world *world = restoration->world;
    return migrate_name(&world->runtime->registry, world->index, kind, saved);
}

davit_name restoration_name_now(const struct restoration *restoration, enum symbol_kind kind,
                                davit_name saved) {
    const struct definition *definition = restoration_find(restoration, kind, saved);
    return definition ? definition->qualified : saved;
}

davit_status restoration_follow_renames(struct restoration *restoration) {
    const struct save *save = &restoration->save;
    for (uint32_t i = 0; i < save->tables.count; i++) {
        const struct saved_table *table = &save->tables.items[i];
        restoration->tables[i].named.now = restoration_name_now(
            restoration, table->sort == TABLE_CARRIER ? SYMBOL_TYPE : SYMBOL_CLASS, table->name);
    }
    for (uint32_t i = 0; i < save->columns.count; i++)
        restoration->columns[i].named.now =
            restoration_name_now(restoration, SYMBOL_TYPE, save->columns.items[i].type);
    return link_names(restoration);
}

static davit_status plan_tables(struct restoration *restoration) {
    const struct save *save = &restoration->save;
    restoration->tables =
        mem_alloc(restoration->base, save->tables.count * sizeof(struct table_plan));
    if (!restoration->tables) return DAVIT_NO_MEMORY;
    VEC_EACH(table, &save->tables) {
        const uint32_t *rows = save->actors[ACTOR_ROW] + table->first;
        uint32_t most = 0;
        for (uint32_t i = 0; i < table->count;) {
            i += numbers_run(rows + i, table->count - i, 1);
            if (rows[i - 1] > most) most = rows[i - 1];
        }
        restoration->tables[table - save->tables.items] =
            (struct table_plan){.named.now = table->name, .rows = most};
    }
    return DAVIT_OK;
}

static davit_status plan_columns(struct restoration *restoration) {
    const struct save *save = &restoration->save;
    restoration->columns =
        mem_alloc(restoration->base, save->columns.count * sizeof(struct column_plan));
    if (!restoration->columns) return DAVIT_NO_MEMORY;
    VEC_EACH(column, &save->columns) {
        struct column_plan *plan = &restoration->columns[column - save->columns.items];
        plan->named.now = column->type;
        plan->filled = mem_alloc(restoration->base, 2 * record_words(column) * sizeof(uint64_t));
        if (!plan->filled) return DAVIT_NO_MEMORY;
        plan->settled = plan->filled + record_words(column);
    }
    return DAVIT_OK;
}

static void flag_needed(struct restoration *restoration) {
    const struct save *save = &restoration->save;
    uint8_t *flags = restoration->flags + scope_item(restoration, 0);
    const uint32_t *scopes = save->actors[ACTOR_SCOPE];
    for (uint32_t actor = 1, end = save->actor_count + 1; actor < end;
         actor += numbers_run(scopes + actor, end - actor, 0))
        flags[scopes[actor]] = ITEM_NEEDED;
    VEC_EACH(entry, &save->entries) {
        if (entry->sort >= SAVED_HOLD && entry->sort <= SAVED_REQUEST)
            flags[entry->scope] = ITEM_NEEDED;
    }
    for (uint32_t scope = save->scopes.count; --scope > 0;) {
        const struct saved_scope *saved = &save->scopes.items[scope];
        /* A level that play streamed in is still in, though all its actors have ended. */
        if (saved->step.sort == SCOPE_LEVEL && !(saved->flags & ENTRY_STARTED))
            flags[scope] = ITEM_NEEDED;
        flags[saved->parent] |= flags[scope];
    }
}

static davit_status plan(struct restoration *restoration) {
    struct base *base = restoration->base;
    const struct save *save = &restoration->save;
    restoration->item_count = scope_item(restoration, save->scopes.count) + save->entries.count;
    restoration->made = mem_alloc(base, restoration->item_count * sizeof(uint64_t));
    restoration->flags = mem_alloc(base, restoration->item_count);
    if (!restoration->made || !restoration->flags) return DAVIT_NO_MEMORY;
    flag_needed(restoration);
    VEC_EACH(entry, &save->entries) {
        davit_name feature = save->scopes.items[entry->scope].step.label;
        if (entry->sort == SAVED_FEATURE || entry->sort == SAVED_STATE ||
            entry->sort == SAVED_SCRIPT)
            TRY(map_put_number(base, &restoration->entries_by_scope,
                               entry_key_for(entry->sort, entry->scope),
                               (uint32_t)(entry - save->entries.items) + 1));
        if (entry->sort == SAVED_ENDED)
            TRY(map_put(base, &restoration->ended, ended_key(entry->scope, entry->ended_stamp),
                        entry));
        if (entry->sort == SAVED_FEATURE)
            TRY(map_put_number(base, &restoration->features, feature.key, entry->scope));
    }
    TRY(plan_tables(restoration));
    TRY(plan_columns(restoration));
    return link_names(restoration);
}

davit_status restoration_create(struct world *world, struct save *save,
                                struct restoration **restoration) {
    *restoration = mem_alloc(world->base, sizeof **restoration);
    if (!*restoration) return DAVIT_NO_MEMORY;
    (*restoration)->world = world;
    (*restoration)->base = world->base;
    (*restoration)->save = *save;
    *save = (struct save){0};
    return plan(*restoration);
}

void restoration_free(struct restoration *restoration) {
    if (!restoration) return;
    struct base *base = restoration->base;
    for (uint32_t i = 0; restoration->columns && i < restoration->save.columns.count; i++) {
        VEC_FREE(base, &restoration->columns[i].fields);
        VEC_FREE(base, &restoration->columns[i].spans);
        mem_free(base, restoration->columns[i].filled);
    }
    mem_free(base, restoration->columns);
    mem_free(base, restoration->tables);
    mem_free(base, restoration->made);
    mem_free(base, restoration->flags);
    map_free(base, &restoration->tables_by_name);
    map_free(base, &restoration->columns_by_name);
    map_free(base, &restoration->entries_by_scope);
    map_free(base, &restoration->features);
    map_free(base, &restoration->ended);
    save_free(base, &restoration->save);
    mem_free(base, restoration);
}

uint32_t actors_parked(const struct restoration *restoration, uint32_t first, uint32_t count) {
    const uint8_t *flags = restoration->flags + first;
    uint32_t settled = 0;
    for (size_t i = 0; i < count; i++) settled += (flags[i] & ITEM_SETTLED) != 0;
    return count - settled;
}

uint32_t records_parked(const struct restoration *restoration, uint32_t column) {
    const struct saved_column *saved = &restoration->save.columns.items[column];
    uint32_t count = saved->count;
    for (size_t word = 0; word < record_words(saved); word++)
        count -= (uint32_t)__builtin_popcountll(restoration->columns[column].settled[word]);
    return count;
}

struct stretch stretch_next(const struct restoration *restoration, uint32_t first, uint32_t end) {
    struct row row = {0};
    while (first < end && !(row = restored_row(restoration, first)).page) first++;
    if (!row.page) return (struct stretch){0};
    uint32_t most = bits_run_end(row.page->live.words, row.page->words, row.index) - row.index;
    if (most > end - first) most = end - first;
    const davit_actor *actors = row.page->actors + row.index;
    uint32_t count = 1;
    if (most > 1 && actors[1].id == restoration->made[first + 1] &&
        memcmp(actors, restoration->made + first, most * sizeof *actors) == 0)
        count = most;
    while (count < most && actors[count].id == restoration->made[first + count]) count++;
    return (struct stretch){first, count, row};
}

static davit_actor handle_for(void *user, davit_actor number) {
    const struct restoration *restoration = user;
    return (davit_actor){restoration->made[number.id]};
}

davit_status restoration_value(const struct restoration *restoration, const davit_value *saved,
                               davit_value **copy) {
    TRY(values_copy(restoration->base, DAVIT_VALUES(*saved), copy));
    values_map_actors(*copy, handle_for, (void *)restoration);
    return DAVIT_OK;
}
