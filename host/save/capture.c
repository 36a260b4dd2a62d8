#include "save/capture.h"

#include "base/names.h"
#include "base/store.h"
#include "snapshot/visitor.h"
#include "world/actor/hierarchy.h"
#include "world/component/reload.h"

enum { LEAST_LOAN = 4096 }; /* bytes that are worth a write of their own */

/* Living actors are numbered as they are visited. */
struct page_numbers {
    uint32_t first;
    uint16_t before[PAGE_WORDS]; /* how many live in the words before each */
};

/* How the components of one type become records. */
struct type_plan {
    const struct type *type;
    struct column_writer *writer;
    size_t count;
    struct spans spans;
    VEC(const struct field *) fields; /* for each of its column's */
    bool is_all_spans;
    bool is_record; /* a component is its own record, byte for byte */
};

struct actor_capture {
    struct capture capture;
    struct saved_table table; /* that is being counted */
    const struct table *counting;
    VEC(struct type_plan) plans;
    struct map plan_numbers;  /* by type */
    struct map value_numbers; /* by the id of a stored value */
};

static uint32_t number_of_row(const struct capture *capture, struct row row) {
    if (!row.page || row.page->world != capture->world || row_has(row, ROW_DEAD)) return 0;
    const struct page_numbers *numbers = &capture->pages[row.page->number];
    uint64_t below = row.page->live.words[row.index / 64] & ((UINT64_C(1) << row.index % 64) - 1);
    return numbers->first + numbers->before[row.index / 64] + (uint32_t)__builtin_popcountll(below);
}

uint32_t capture_number(const struct capture *capture, davit_actor actor) {
    return number_of_row(capture, directory_find(&capture->world->runtime->directory, actor));
}

static uint32_t number_in_value(const void *capture, davit_actor actor) {
    return capture_number(capture, actor);
}

uint32_t capture_value(const struct capture *capture, const davit_value *value) {
    return writer_value(capture->writer, value, (struct numbering){number_in_value, capture});
}

uint32_t capture_state(const struct capture *capture, const davit_state_desc *desc,
                       const void *state, davit_name whose) {
    struct output_state *output = &capture->writer->state;
    void *bytes;
    size_t size;
    if (output->status) return 0;
    davit_status status = state_save(capture->world->ledger, desc, state, &bytes, &size);
    if (status)
        output->status =
            fail_within(capture->base, status, "the state of %s", name_text(capture->base, whose));
    uint32_t number = writer_blob(capture->writer, bytes, status ? 0 : size);
    mem_free(capture->base, bytes);
    return number;
}

static uint32_t count_rows(const struct page *page, const struct mask *rows, uint16_t *before) {
    uint32_t count = 0;
    for (uint32_t word = 0; word < page->words; word++) {
        before[word] = (uint16_t)count;
        count += (uint32_t)__builtin_popcountll(rows->words[word]);
    }
    return count;
}

static void begin_table(struct actor_capture *actors, const struct table *table) {
    if (actors->counting) writer_table(actors->capture.writer, &actors->table);
    actors->counting = table;
    if (table)
        actors->table = (struct saved_table){table_sort_of(table), table_name_of(table), 0, 0};
}

/* NULL on failure. */
static struct type_plan *plan_for(struct actor_capture *actors, const struct type *type) {
    struct writer *writer = actors->capture.writer;
    struct base *base = actors->capture.base;
    uint32_t number = map_get_number(&actors->plan_numbers, column_key(type));
    if (!number) {
        struct type_plan plan = {type, writer_column(writer, type->definition.qualified),
                                 .count = 0};
        if (!plan.writer) return NULL;
        output_check(&writer->state, VEC_PUSH(base, &actors->plans, plan));
        number = actors->plans.count;
        output_check(&writer->state,
                     map_put_number(base, &actors->plan_numbers, column_key(type), number));
    }
    return writer->state.status ? NULL : &actors->plans.items[number - 1];
}

static void count_page(void *user, const struct page *page, const struct column *column,
                       const struct mask *rows) {
    struct actor_capture *actors = user;
    if (!column) {
        struct page_numbers *numbers = &actors->capture.pages[page->number];
        uint32_t count = count_rows(page, rows, numbers->before);
        if (page->table != actors->counting) begin_table(actors, page->table);
        numbers->first = actors->capture.actor_count + 1;
        actors->capture.actor_count += count;
        actors->table.count += count;
        return;
    }
    uint32_t count = column->proxy ? 0 : count_rows(page, rows, (uint16_t[PAGE_WORDS]){0});
    struct type_plan *plan = count ? plan_for(actors, column->type) : NULL;
    if (!plan) return;
    plan->count += count;
    if (column->is_switched) plan->writer->column.flags |= COLUMN_SWITCHES;
}

static davit_status lay_out(struct base *base, struct type_plan *plan) {
    const struct type *type = plan->type;
    struct saved_column *column = &plan->writer->column;
    VEC_EACH(field, &type->fields) {
        if (field->transient) continue;
        TRY(VEC_PUSH(base, &plan->fields, field));
        TRY(VEC_PUSH(base, &column->fields, (struct saved_field){field->name, field->kind, 0}));
    }
    if (type->desc.save && type->definition.contributor->is_saveable) {
        column->flags |= COLUMN_STATES;
        column->version = type->desc.version;
    }
    if (!column->fields.count) column->flags |= COLUMN_SWITCHES; /* so that a record has a byte */
    saved_column_lay_out(column);
    plan->is_all_spans = !column->flags;
    for (uint32_t i = 0; i < plan->fields.count; i++) {
        const struct field *field = plan->fields.items[i];
        if (kind_is_plain(field->kind))
            TRY(spans_add(base, &plan->spans,
                          (struct span){field->offset, column->fields.items[i].at, field->width}));
        else
            plan->is_all_spans = false;
    }
    plan->is_record = plan->is_all_spans && plan->spans.count == 1 && column->width == type->size;
    if (!plan->is_record)
        output_reserve(&plan->writer->records, plan->count * column->width + SAVE_BLOCK);
    return DAVIT_OK;
}

static uint32_t number_stored(struct actor_capture *actors, davit_kind kind, const void *bytes) {
    struct capture *capture = &actors->capture;
    const struct stored *stored = store_find_in(capture->base, kind, bytes);
    uint32_t number = stored ? map_get_number(&actors->value_numbers, stored->id) : 0;
    if (number || !stored || capture->writer->state.status) return number;
    number = capture_value(capture, stored->value);
    output_check(&capture->writer->state,
                 map_put_number(capture->base, &actors->value_numbers, stored->id, number));
    return number;
}

static void put_field(struct actor_capture *actors, const struct field *field, const void *bytes,
                      uint8_t *record) {
    const struct kind *kind = kind_of(field->kind);
    davit_value value;
    if (kind->encode) {
        kind->encode(kind, bytes, record);
        return;
    }
    memcpy(&value.as, bytes, sizeof(uint64_t));
    little_endian_store(record,
                        kind->is_stored ? number_stored(actors, field->kind, bytes)
                        : field->kind == DAVIT_KIND_NAME
                            ? writer_name(actors->capture.writer, value.as.name)
                            : capture_number(&actors->capture, value.as.actor),
                        REFERENCE_WIDTH);
}

/* What the spans leave out, and the bases of fields that are overridden. */
static void finish_record(struct actor_capture *actors, const struct type_plan *plan,
                          struct component component, uint8_t *record) {
    const struct saved_column *column = &plan->writer->column;
    const struct type *type = plan->type;
    bool has_overrides = component_may_be_overridden(component);
    for (uint32_t i = 0; i < plan->fields.count; i++) {
        const struct field *field = plan->fields.items[i];
        if (has_overrides || !kind_is_plain(field->kind))
            put_field(actors, field, field_base(component, field),
                      record + column->fields.items[i].at);
    }
    if (column->flags & COLUMN_SWITCHES)
        record[column->switch_at] = row_state(component.row)->stage >= STAGE_ACTIVATE_COMPONENTS &&
                                    component_is_active(component) != type_starts_active(type);
    if (!(column->flags & COLUMN_STATES)) return;
    davit_state_desc desc = type_state_desc(type);
    little_endian_store(
        record + column->state_at,
        capture_state(&actors->capture, &desc, component.bytes, type->definition.qualified),
        REFERENCE_WIDTH);
}

static void put_run(struct actor_capture *actors, const struct type_plan *plan,
                    struct column *column, struct row first, uint32_t count) {
    const size_t width = plan->writer->column.width;
    const struct chunk *chunk = column_chunk(column, first.page);
    const unsigned char *bytes = chunk_bytes(column, chunk, first.index);
    uint32_t number = number_of_row(&actors->capture, first);
    bool has_overrides = page_may_be_overridden(first.page, column);
    if (plan->is_record && !has_overrides && count * width >= LEAST_LOAN) {
        writer_borrow_records(plan->writer, number, count, bytes);
        return;
    }
    uint8_t *records = writer_records(plan->writer, number, count);
    if (!records) return;
    VEC_EACH(span, &plan->spans) {
        for (size_t i = 0; i < count; i++)
            copy_small(records + i * width + span->at, bytes + i * column->stride + span->offset,
                       span->width);
    }
    if (plan->is_all_spans && !has_overrides) return;
    for (struct row row = first; count--; row.index++, records += width)
        finish_record(actors, plan,
                      (struct component){column, row, chunk_bytes(column, chunk, row.index)},
                      records);
}

static void put_memberships(const struct capture *capture, const struct membership *at,
                            uint32_t count) {
    struct sequence *numbers = capture->writer->actors;
    for (uint32_t alike; count; count -= alike, at += alike) {
        for (alike = 1;
             alike < count && at[alike].group == at->group && at[alike].stamp == at->stamp;)
            alike++;
        sequence_add_run(&numbers[ACTOR_SCOPE],
                         at->group ? map_get_number(&capture->group_scopes, at->group) : 0, 0,
                         alike);
        sequence_add_run(&numbers[ACTOR_STAMP], at->stamp, 0, alike);
    }
}

static void put_family(const struct capture *capture, struct row row) {
    struct sequence *numbers = capture->writer->actors;
    struct row root = actor_root(row);
    sequence_add(&numbers[ACTOR_OWNER], number_of_row(capture, actor_owner(row)));
    sequence_add(&numbers[ACTOR_ROOT], row_equal(root, row) ? 0 : number_of_row(capture, root));
    sequence_add(&numbers[ACTOR_OLDER], number_of_row(capture, actor_older_sibling(row)));
}

static uint8_t flags_of(struct row row) {
    void *const *object = ROW_SIDE(void *, row, SIDE_OBJECT);
    uint8_t flags = object && *object ? ACTOR_HAS_OBJECT : 0;
    if (actor_root_has_ended(row)) flags |= ACTOR_ROOT_ENDED;
    if (row_state(row)->stage == STAGE_PLAYING) return flags;
    return flags | (row_has(row, ROW_DEFERRED) ? ACTOR_DEFERRED : ACTOR_DELAYED);
}

static void put_actors(struct actor_capture *actors, struct row first, uint32_t count) {
    struct writer *writer = actors->capture.writer;
    void *const *sides = first.page->sides;
    uint8_t *flags = output_extend(&writer->actor_flags, count);
    if (!flags) return;
    sequence_add_run(&writer->actors[ACTOR_ROW], page_position(first.page->index) + first.index + 1,
                     1, count);
    for (enum actor_number i = ACTOR_SCOPE; i < ACTOR_NUMBERS; i++) {
        if (!sides[i < ACTOR_OWNER ? SIDE_MEMBERSHIP : SIDE_HIERARCHY])
            sequence_add_run(&writer->actors[i], 0, 0, count);
    }
    if (sides[SIDE_MEMBERSHIP])
        put_memberships(&actors->capture, ROW_SIDE(struct membership, first, SIDE_MEMBERSHIP),
                        count);
    memset(flags, 0, count);
    if (!sides[SIDE_HIERARCHY] && !sides[SIDE_OBJECT] &&
        bits_have_run(first.page->playing.words, first.page->words, first.index, count))
        return;
    for (struct row row = first; count--; row.index++) {
        *flags++ = flags_of(row);
        if (sides[SIDE_HIERARCHY]) put_family(&actors->capture, row);
    }
}

static void put_page(void *user, const struct page *page, const struct column *column,
                     const struct mask *rows) {
    struct actor_capture *actors = user;
    if (column && column->proxy) return;
    for (uint32_t first = bits_next(rows->words, page->words, 0), end; first < PAGE_ROWS;
         first = bits_next(rows->words, page->words, end)) {
        struct row row = {(struct page *)page, first};
        end = column && column_is_sliced(column) ? first + 1
                                                 : bits_run_end(rows->words, page->words, first);
        const struct type_plan *plan = column ? plan_for(actors, column->type) : NULL;
        if (plan) put_run(actors, plan, (struct column *)column, row, end - first);
        if (!column) put_actors(actors, row, end - first);
    }
}

static void put_setting(void *user, const struct setting_state *setting) {
    struct saved_entry entry = {.sort = SAVED_SETTING, .name = setting->name};
    const struct capture *capture = &((struct actor_capture *)user)->capture;
    if (!setting->given.kind) return;
    if (setting->given.kind == DAVIT_KIND_F64)
        entry.f64_bits = setting->given.as.u64;
    else
        entry.value = capture_value(capture, &setting->given);
    writer_entry(capture->writer, &entry);
}

static void put_notes(const struct capture *capture, const davit_value *notes) {
    DAVIT_VALUE_EACH(note, notes) {
        uint32_t actor =
            note->kind == DAVIT_KIND_ACTOR ? capture_number(capture, note->as.actor) : 0;
        writer_entry(capture->writer, &(struct saved_entry){.sort = SAVED_NOTE,
                                                            .actor = actor,
                                                            .value = capture_value(capture, note)});
    }
}

static void put_world(struct actor_capture *actors, const davit_value *notes) {
    struct capture *capture = &actors->capture;
    struct output_state *state = &capture->writer->state;
    struct visitor visitor = {.user = actors, .with_helpers = true, .column = count_page};
    visit_world(capture->world, &visitor);
    begin_table(actors, NULL);
    VEC_EACH(plan, &actors->plans) output_check(state, lay_out(capture->base, plan));
    output_reserve(&capture->writer->actor_flags, capture->actor_count);
    if (state->status) return;
    capture_ledger(capture);
    visitor.column = put_page;
    visitor.setting = put_setting;
    visit_world(capture->world, &visitor);
    put_notes(capture, notes);
    if (capture->world->parked && !state->status) capture_parked(capture);
}

void capture_world(struct writer *writer, const struct world *world, const davit_value *notes) {
    struct base *base = world->base;
    struct actor_capture actors = {.capture = {world, base, writer, .actor_count = 0}};
    actors.capture.pages =
        mem_alloc(base, world->runtime->directory.pages.count * sizeof(struct page_numbers));
    if (actors.capture.pages)
        put_world(&actors, notes);
    else
        writer->state.status = DAVIT_NO_MEMORY;
    VEC_EACH(plan, &actors.plans) {
        VEC_FREE(base, &plan->spans);
        VEC_FREE(base, &plan->fields);
    }
    VEC_FREE(base, &actors.plans);
    map_free(base, &actors.plan_numbers);
    map_free(base, &actors.value_numbers);
    map_free(base, &actors.capture.group_scopes);
    mem_free(base, actors.capture.pages);
}
