#include "save/values.h"

#include "base/hash.h"
#include "base/names.h"
#include "feature/module_instance.h"
#include "save/scopes.h"
#include "schema/migration.h"
#include "world/component/override.h"
#include "world/component/reload.h"

/* A text or a list, as a field takes it. Many actors can share one, so it is converted once. */
struct converted_value {
    uint64_t id;
    davit_status status;
    uint32_t made_count; /* when it was converted, if it has actors; or else 0 */
};

/* One record, on its way into a component. */
struct filling {
    struct restoration *restoration;
    struct column_plan *plan;
    const struct saved_column *column;
    const uint8_t *record;
    struct component component;
};

const struct type *restored_type(const struct restoration *restoration,
                                 const struct saved_column *column) {
    return (const struct type *)restoration_find(restoration, SYMBOL_TYPE, column->type);
}

static bool has_field(const struct saved_column *column, davit_name name) {
    VEC_EACH(field, &column->fields) {
        if (field->name.key == name.key) return true;
    }
    return false;
}

static davit_status plan_fields(struct base *base, struct column_plan *plan,
                                const struct saved_column *column, const struct type *type) {
    plan->type = NULL;
    plan->fields.count = plan->spans.count = 0;
    plan->is_all_spans = !(column->flags & COLUMN_STATES);
    VEC_EACH(from, &column->fields) {
        const struct field *to =
            from->name.key ? migrate_field(type, column->type, from->name) : NULL;
        bool is_displaced = to && to->name.key != from->name.key && has_field(column, to->name);
        if (is_displaced || (to && to->transient)) to = NULL;
        bool is_plain = to && to->kind == from->kind && kind_is_plain(to->kind);
        TRY(VEC_PUSH(base, &plan->fields, (struct carried_field){from, to, .is_plain = is_plain}));
        if (is_plain)
            TRY(spans_add(base, &plan->spans, (struct span){to->offset, from->at, to->width}));
        plan->is_all_spans = plan->is_all_spans && (is_plain || !to);
    }
    plan->type = type;
    return DAVIT_OK;
}

/* `before` is the saved list, with handles for its actors. All its records have the same members.
 */
static void note_reshaping(struct carried_field *field, const davit_value *saved,
                           const davit_value *before, const davit_value *after) {
    if (values_equal(before, after)) return;
    field->is_reshaped = true;
    if (saved->kind != DAVIT_KIND_LIST || after->kind != DAVIT_KIND_LIST) return;
    DAVIT_VALUE_EACH(member, saved->as.items) {
        if (member->key && !davit_values_find(after->as.items, member->key))
            field->lost_member = member->key;
    }
}

static davit_actor note_actor(void *has_actors, davit_actor actor) {
    *(bool *)has_actors = true;
    return actor;
}

static davit_status convert_stored(const struct filling *filling, struct carried_field *field,
                                   uint64_t *id) {
    struct restoration *restoration = filling->restoration;
    uint64_t key =
        hash_pair(saved_reference(filling->record + field->from->at), (uintptr_t)field) | 1;
    uint32_t number = map_get_number(&restoration->converted, key);
    if (!number) {
        TRY(VEC_PUSH(restoration->base, &restoration->converted_values,
                     (struct converted_value){.made_count = UINT32_MAX}));
        number = restoration->converted_values.count;
        TRY(map_put_number(restoration->base, &restoration->converted, key, number));
    }
    struct converted_value *converted = &restoration->converted_values.items[number - 1];
    if (converted->made_count && converted->made_count != restoration->made_count) {
        davit_value saved = saved_field_read(&restoration->save, field->from, filling->record);
        davit_value *copy;
        bool has_actors = false;
        TRY(restoration_value(restoration, &saved, &copy));
        values_map_actors(copy, note_actor, &has_actors);
        converted->status = migrate_convert(restoration->base, copy, field->to, &converted->id);
        if (!converted->status && saved.kind == DAVIT_KIND_LIST && field->to->kind == saved.kind)
            note_reshaping(field, saved.as.items, copy->as.items,
                           field_load(restoration->base, field->to, &converted->id).as.items);
        converted->made_count = has_actors ? restoration->made_count : 0;
        mem_free(restoration->base, copy);
    }
    *id = converted->id;
    return converted->status;
}

static void fill_field(const struct filling *filling, struct carried_field *field) {
    struct restoration *restoration = filling->restoration;
    const struct field *to = field->to;
    uint64_t bytes[2] = {0, 0};
    davit_status status = DAVIT_OK;
    if (kind_of(field->from->kind)->is_stored && field_is_stored(to)) {
        status = convert_stored(filling, field, bytes);
    } else {
        davit_value value = saved_field_read(&restoration->save, field->from, filling->record);
        if (value.kind == DAVIT_KIND_ACTOR)
            value.as.actor.id = restoration->made[value.as.actor.id];
        bool is_same = value.kind == to->kind;
        copy_small(bytes,
                   is_same ? (const void *)&value.as : filling->plan->type->defaults + to->offset,
                   to->width);
        if (!is_same) status = migrate_convert(restoration->base, &value, to, bytes);
    }
    if (status == DAVIT_NO_MEMORY) restoration_check(restoration, status);
    if (status)
        field->losses++;
    else
        field_write(filling->component, to, bytes);
}

/* Unless it is fresh, it has been restored before, and that is repeated only if it has changed. */
static davit_status restore(const struct restoration *restoration, const struct scope *home,
                            const davit_state_desc *desc, void *state, uint32_t version,
                            uint32_t blob, bool is_fresh) {
    struct base *base = restoration->base;
    const struct blob *saved = &restoration->save.blobs.items[blob];
    if (!desc->restore || !state || (!is_fresh && (!desc->save || version != desc->version)))
        return DAVIT_OK;
    /* A hook may count on the alignment of an allocation. */
    void *bytes = state_buffer(base, saved->size);
    void *now = NULL;
    size_t size = 0;
    if (!bytes) return DAVIT_NO_MEMORY;
    memcpy(bytes, restoration->save.bytes + saved->at, saved->size);
    struct ledger *ledger = restoration->world->ledger;
    dispatch_enter(ledger, "restore", (davit_name){0});
    davit_status status = is_fresh ? DAVIT_OK : state_save(ledger, desc, state, &now, &size);
    if (!status && (is_fresh || size != saved->size || memcmp(now, bytes, size) != 0))
        status = state_restore(ledger, home, desc, state, version, bytes, saved->size);
    dispatch_leave(ledger);
    mem_free(base, now);
    mem_free(base, bytes);
    return status;
}

static void restore_component(const struct filling *filling, bool is_fresh) {
    struct restoration *restoration = filling->restoration;
    const struct type *type = filling->plan->type;
    davit_state_desc desc = type_state_desc(type);
    davit_status status =
        restore(restoration, NULL, &desc, filling->component.bytes, filling->column->version,
                saved_reference(filling->record + filling->column->state_at), is_fresh);
    if (status)
        restoration_check(restoration,
                          fail_within(restoration->base, status, "component %s",
                                      name_text(restoration->base, type->definition.qualified)));
}

/* A hook that has migrated a component is not overruled, but for the actors that came after it. */
NO_INLINE static void fill_the_rest(const struct filling *filling, bool is_fresh, bool spans_suit) {
    const struct saved_column *column = filling->column;
    const struct type *type = filling->plan->type;
    bool has_state = column->flags & COLUMN_STATES;
    bool is_migrated =
        !is_fresh && has_state && type->desc.restore && column->version != type->desc.version;
    VEC_EACH(field, &filling->plan->fields) {
        if (field->to && !(field->is_plain && spans_suit) &&
            (!is_migrated || field->from->kind == DAVIT_KIND_ACTOR))
            fill_field(filling, field);
    }
    if (has_state) restore_component(filling, is_fresh);
}

static inline void fill(struct filling *filling, uint32_t record, bool is_fresh) {
    struct restoration *restoration = filling->restoration;
    struct column_plan *plan = filling->plan;
    const struct type *type = filling->component.column->type;
    if (bits_has(plan->settled, record)) return;
    if (UNLIKELY(plan->type != type)) {
        restoration_check(restoration, plan_fields(restoration->base, plan, filling->column, type));
        if (!plan->type) return;
    }
    bits_set(plan->filled, record);
    filling->record = saved_record(&restoration->save, filling->column, record);
    bool spans_suit = !component_may_be_overridden(filling->component) &&
                      !(filling->column->flags & COLUMN_STATES);
    for (uint32_t i = 0; spans_suit && i < plan->spans.count; i++) {
        const struct span *span = &plan->spans.items[i];
        copy_small((char *)filling->component.bytes + span->offset, filling->record + span->at,
                   span->width);
    }
    if (!spans_suit || !plan->is_all_spans) fill_the_rest(filling, is_fresh, spans_suit);
}

static inline bool find_record(const struct saved_column *column, struct column_plan *plan,
                               uint32_t actor, uint32_t *record) {
    const struct run *runs = column->runs.items;
    if (!column->runs.count) return false;
    if (actor - runs[plan->run].first >= runs[plan->run].count) {
        plan->run = 0;
        for (uint32_t high = column->runs.count; high - plan->run > 1;) {
            uint32_t middle = plan->run + (high - plan->run) / 2;
            *(runs[middle].first <= actor ? &plan->run : &high) = middle;
        }
    }
    *record = runs[plan->run].record + (actor - runs[plan->run].first);
    return actor - runs[plan->run].first < runs[plan->run].count;
}

static inline void fill_component(struct restoration *restoration, uint32_t actor, struct row row,
                                  const struct column *column, bool is_fresh) {
    struct filling filling = {
        restoration, .component = {(struct column *)column, row, column_bytes(column, row)}};
    if (!filling.component.bytes || column->proxy) return;
    for (uint32_t number =
             map_get_number(&restoration->columns_by_name, column->type->definition.qualified.key);
         number; number = filling.plan->named.next) {
        uint32_t record;
        filling.plan = &restoration->columns[number - 1];
        filling.column = &restoration->save.columns.items[number - 1];
        if (!find_record(filling.column, filling.plan, actor, &record)) continue;
        fill(&filling, record, is_fresh);
        return;
    }
}

void values_fill(struct restorer *restorer, struct row row, const struct column *column) {
    struct restoration *restoration = restoration_of(restorer);
    const struct table *table = row.page->table;
    uint32_t actor = saved_actor_of(restoration, row);
    bool is_fresh = !(restoration->flags[actor] & ITEM_FILLED);
    if (!actor) return;
    if (restoration->opened.ids.count) scopes_catch_up(restoration); /* for a feature's renames */
    if (column) {
        fill_component(restoration, actor, row, column, true);
        return;
    }
    if (!is_fresh && !table->class->stages && !table->steps && !table->watched) return;
    restoration->flags[actor] |= ITEM_FILLED;
    for (uint32_t i = 0; i < table->columns.count; i++)
        fill_component(restoration, actor, row, table->columns.items[i], is_fresh);
}

/* If spans are all that it takes, fills a stretch from records in a row. */
static bool copy_records(struct restoration *restoration, uint32_t index, uint32_t record,
                         const struct column *column, struct stretch stretch) {
    struct column_plan *plan = &restoration->columns[index];
    const struct saved_column *saved = &restoration->save.columns.items[index];
    const struct page *page = stretch.row.page;
    const struct chunk *chunk = column_chunk(column, page);
    if (!restoration->is_load || plan->type != column->type || !plan->is_all_spans || !chunk ||
        column->proxy || column_is_sliced(column) || page_may_be_overridden(page, column) ||
        !bits_have_run(chunk->present, chunk->words, stretch.row.index, stretch.count))
        return false;
    unsigned char *bytes = chunk_bytes(column, chunk, stretch.row.index);
    const uint8_t *records = saved_record(&restoration->save, saved, record);
    VEC_EACH(span, &plan->spans) {
        bool is_whole = span->width == saved->width && span->width == column->stride;
        if (is_whole) memcpy(bytes, records, (size_t)stretch.count * span->width);
        for (size_t i = 0; i < stretch.count && !is_whole; i++)
            copy_small(bytes + i * column->stride + span->offset,
                       records + i * saved->width + span->at, span->width);
    }
    bits_set_run(plan->filled, record, stretch.count);
    return true;
}

static bool copy_column(struct restoration *restoration, const struct column *column,
                        struct stretch stretch) {
    uint32_t number =
        map_get_number(&restoration->columns_by_name, column->type->definition.qualified.key);
    uint32_t first;
    uint32_t last;
    if (!number) return true;
    const struct saved_column *saved = &restoration->save.columns.items[number - 1];
    struct column_plan *plan = &restoration->columns[number - 1];
    if (!find_record(saved, plan, stretch.first, &first)) return false;
    uint32_t run = plan->run;
    return find_record(saved, plan, stretch.first + stretch.count - 1, &last) && run == plan->run &&
           copy_records(restoration, number - 1, first, column, stretch);
}

void values_fill_stretch(struct restoration *restoration, struct stretch stretch) {
    const struct table *table = stretch.row.page->table;
    for (uint32_t c = 0; c < table->columns.count; c++) {
        if (copy_column(restoration, table->columns.items[c], stretch)) continue;
        for (uint32_t i = 0; i < stretch.count && c < table->columns.count; i++) {
            struct row row = restored_row(restoration, stretch.first + i);
            if (row.page)
                fill_component(restoration, stretch.first + i, row, table->columns.items[c], true);
        }
    }
    uint8_t *flags = restoration->flags + stretch.first;
    for (uint32_t i = 0; i < stretch.count; i++) flags[i] |= ITEM_FILLED;
}

static void restore_switch(const struct filling *filling) {
    const struct saved_column *column = filling->column;
    struct component component = filling->component;
    bool is_switched = (column->flags & COLUMN_SWITCHES) && filling->record[column->switch_at];
    if (row_state(component.row)->stage < STAGE_ACTIVATE_COMPONENTS) return;
    if (component_activate(component, type_starts_active(component.column->type) != is_switched) ==
        DAVIT_NO_MEMORY)
        restoration_check(filling->restoration, DAVIT_NO_MEMORY);
}

static void visit_to_fill(struct filling *filling, uint32_t record) {
    fill(filling, record, false);
}

/* Calls `visit` for each record that is not settled, and whose component is there. */
static void visit_records(struct restoration *restoration, uint32_t index,
                          void (*visit)(struct filling *filling, uint32_t record)) {
    struct filling filling = {restoration, &restoration->columns[index],
                              &restoration->save.columns.items[index], .record = NULL};
    const struct type *type = restored_type(restoration, filling.column);
    if (!type) return;
    VEC_EACH(run, &filling.column->runs) {
        STRETCHES_EACH(stretch, restoration, run->first, run->first + run->count) {
            uint32_t record = run->record + (stretch.first - run->first);
            const struct column *column = table_column(stretch.row.page->table, type);
            if (!column || (visit == visit_to_fill &&
                            copy_records(restoration, index, record, column, stretch)))
                continue;
            for (uint32_t i = 0; i < stretch.count; i++) {
                struct row row = restored_row(restoration, stretch.first + i);
                if (!row.page || bits_has(filling.plan->settled, record + i)) continue;
                filling.component = component_find(row, type);
                if (filling.component.bytes) visit(&filling, record + i);
            }
        }
    }
}

static void visit_to_settle(struct filling *filling, uint32_t record) {
    bits_set(filling->plan->settled, record);
}

static void visit_to_switch(struct filling *filling, uint32_t record) {
    filling->record = saved_record(&filling->restoration->save, filling->column, record);
    restore_switch(filling);
}

void values_begin(struct restoration *restoration) {
    for (uint32_t i = 0; i < restoration->save.columns.count; i++) {
        restoration->columns[i].type = NULL;
        if (!restoration->is_load) visit_records(restoration, i, visit_to_settle);
    }
}

void values_end(struct restoration *restoration) {
    map_free(restoration->base, &restoration->converted);
    VEC_FREE(restoration->base, &restoration->converted_values);
}

static davit_status restore_scope(const struct restoration *restoration, uint32_t scope,
                                  const davit_state_desc *desc, void *state, bool is_fresh) {
    const struct saved_entry *saved = restoration_entry(restoration, SAVED_STATE, scope);
    if (!saved || entry_is_settled(restoration, saved)) return DAVIT_OK;
    return restore(restoration, restored_scope(restoration, scope), desc, state,
                   (uint32_t)saved->state.version, (uint32_t)saved->state.blob, is_fresh);
}

davit_status values_restore_state(struct restorer *restorer, const struct scope *scope,
                                  const davit_state_desc *desc, void *state) {
    struct restoration *restoration = restoration_of(restorer);
    scopes_catch_up(restoration);
    return restore_scope(restoration, saved_scope_of(restoration, scope), desc, state, true);
}

static davit_status restore_script(const struct restoration *restoration, uint32_t number) {
    const struct saved_entry *saved = restoration_entry(restoration, SAVED_SCRIPT, number);
    const struct scope *scope = restored_scope(restoration, number);
    struct ledger *ledger = restoration->world->ledger;
    davit_value *state;
    if (!saved || !scope || entry_is_settled(restoration, saved)) return DAVIT_OK;
    TRY(restoration_value(restoration, restoration->save.values.items[saved->value], &state));
    dispatch_enter(ledger, "restore", (davit_name){0});
    davit_status status =
        script_restore(restoration->base, module_of(scope->origin->holder)->script,
                       scope_handle(ledger, scope), state->as.items);
    dispatch_leave(ledger);
    mem_free(restoration->base, state);
    return status;
}

davit_status values_restore_script(struct restorer *restorer, const struct scope *scope) {
    struct restoration *restoration = restoration_of(restorer);
    scopes_catch_up(restoration);
    return restore_script(restoration, saved_scope_of(restoration, scope));
}

static davit_status restore_again(const struct restoration *restoration, uint32_t number) {
    const struct scope *scope = restored_scope(restoration, number);
    if (!scope || (scope->entry.kind != &instance_kind && scope->entry.kind != &activation_kind))
        return DAVIT_OK;
    const struct module *module = module_of(scope->origin->holder);
    if (scope->entry.kind == &instance_kind)
        return module_blame(module, NULL,
                            restore_scope(restoration, number, &module->plugin.world_state,
                                          scope->origin->state, false));
    const struct activation *activation = CONTAINER_OF(scope->origin, struct activation, origin);
    return module_blame(module, activation->action,
                        restore_scope(restoration, number,
                                      &activation->action->binding.type->desc.state,
                                      activation->state, false));
}

static bool may_be_switched(const struct restoration *restoration,
                            const struct saved_column *saved) {
    const struct type *type = restored_type(restoration, saved);
    const struct column_list *list = type ? world_columns(restoration->world, type) : NULL;
    for (uint32_t i = 0; list && i < list->all.count; i++) {
        if (list->all.items[i]->is_switched) return true;
    }
    return saved->flags & COLUMN_SWITCHES;
}

/* Switching runs callbacks, so it comes first. */
void values_rewrite(struct restoration *restoration) {
    const struct save *save = &restoration->save;
    for (uint32_t i = 0; i < save->columns.count; i++) {
        if (may_be_switched(restoration, &save->columns.items[i]))
            visit_records(restoration, i, visit_to_switch);
    }
    for (uint32_t i = 0; i < save->columns.count; i++) {
        struct column_plan *plan = &restoration->columns[i];
        memset(plan->filled, 0, record_words(&save->columns.items[i]) * sizeof(uint64_t));
        VEC_EACH(field, &plan->fields) field->losses = 0;
        visit_records(restoration, i, visit_to_fill);
    }
    VEC_EACH(entry, &save->entries) {
        if (entry->sort == SAVED_STATE)
            restoration_check(restoration, restore_again(restoration, entry->scope));
        if (entry->sort == SAVED_SCRIPT)
            restoration_check(restoration, restore_script(restoration, entry->scope));
    }
}
