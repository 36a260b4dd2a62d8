#include "save/writer.h"

#include "base/names.h"

/* All but the columns', in the order of the file. */
#define SECTIONS(writer)                                                                           \
    {                                                                                              \
        &(writer)->names, &(writer)->blobs, &(writer)->tables, &(writer)->actor_flags,             \
            &(writer)->values, &(writer)->scopes, &(writer)->entries                               \
    }

void writer_init(struct writer *writer, struct base *base) {
    *writer = (struct writer){.state.base = base};
    struct output *sections[] = SECTIONS(writer);
    for (size_t i = 0; i < COUNT_OF(sections); i++) sections[i]->state = &writer->state;
    for (size_t i = 0; i < ACTOR_NUMBERS; i++) writer->actors[i].output.state = &writer->state;
}

void writer_free(struct writer *writer) {
    struct base *base = writer->state.base;
    struct output *sections[] = SECTIONS(writer);
    for (size_t i = 0; i < COUNT_OF(sections); i++) VEC_FREE(base, &sections[i]->bytes);
    for (size_t i = 0; i < ACTOR_NUMBERS; i++) VEC_FREE(base, &writer->actors[i].output.bytes);
    VEC_EACH(column, &writer->columns) {
        saved_column_free(base, &(*column)->column);
        VEC_FREE(base, &(*column)->records.bytes);
        VEC_FREE(base, &(*column)->loans);
        mem_free(base, *column);
    }
    VEC_FREE(base, &writer->columns);
    map_free(base, &writer->name_numbers);
    map_free(base, &writer->scope_numbers);
}

/* A raw write can leave anything in a name. */
uint32_t writer_name(struct writer *writer, davit_name name) {
    struct base *base = writer->state.base;
    if (!name_is_valid(base, name) || writer->state.status) return 0;
    uint32_t number = map_get_number(&writer->name_numbers, name.spelling);
    if (number) return number;
    number = ++writer->names.count;
    output_text(&writer->names, name_text(base, name));
    output_check(&writer->state,
                 map_put_number(base, &writer->name_numbers, name.spelling, number));
    return number;
}

uint32_t writer_blob(struct writer *writer, const void *bytes, size_t size) {
    output_number(&writer->blobs, size);
    output_bytes(&writer->blobs, bytes, size);
    return ++writer->blobs.count;
}

static void put_value(struct writer *writer, const davit_value *value, struct numbering actors) {
    struct output *output = &writer->values;
    const struct kind *kind = kind_of(value->kind);
    output_number(output, value->kind);
    output_text(output, value->key);
    if (value->kind == DAVIT_KIND_LIST) {
        uint32_t count = 0;
        DAVIT_VALUE_EACH(item, value->as.items) count++;
        output_number(output, count);
        DAVIT_VALUE_EACH(item, value->as.items) put_value(writer, item, actors);
    } else if (value->kind == DAVIT_KIND_TEXT) {
        output_text(output, value->as.text);
    } else if (value->kind == DAVIT_KIND_NAME) {
        output_number(output, writer_name(writer, value->as.name));
    } else if (value->kind == DAVIT_KIND_ACTOR) {
        output_number(output, actors.number(actors.user, value->as.actor));
    } else if (kind->encode) {
        uint8_t *room = output_extend(output, kind->width);
        if (room) kind->encode(kind, &value->as, room);
    } else if (!writer->state.status) {
        writer->state.status = fail(writer->state.base, DAVIT_WRONG_TYPE,
                                    "a value of the kind %u cannot be saved", value->kind);
    }
}

uint32_t writer_value(struct writer *writer, const davit_value *value, struct numbering actors) {
    put_value(writer, value, actors);
    return ++writer->values.count;
}

static void put_numbers(struct output *output, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) output_number(output, numbers[i]);
    output->count++;
}

uint32_t writer_scope(struct writer *writer, const struct saved_scope *scope) {
    const struct scope_step *step = &scope->step;
    uint64_t key = scope_step_hash(step, scope->parent);
    uint32_t number = map_get_number(&writer->scope_numbers, key);
    if (number || writer->state.status) return number;
    const uint64_t numbers[] = {scope->parent,
                                (scope->flags & SAVED_SCOPE_FLAGS) / ENTRY_STARTED,
                                step->sort,
                                writer_name(writer, step->label),
                                writer_name(writer, step->about),
                                step->likeness,
                                step->ordinal,
                                step->actors[0].id,
                                step->actors[1].id};
    put_numbers(&writer->scopes, numbers, COUNT_OF(numbers));
    output_check(&writer->state, map_put_number(writer->state.base, &writer->scope_numbers, key,
                                                writer->scopes.count));
    return writer->scopes.count;
}

void writer_table(struct writer *writer, const struct saved_table *table) {
    const uint64_t numbers[] = {table->sort, writer_name(writer, table->name), table->count};
    put_numbers(&writer->tables, numbers, COUNT_OF(numbers));
}

void writer_entry(struct writer *writer, const struct saved_entry *entry) {
    const uint64_t numbers[] = {
        entry->sort,  entry->scope,      entry->actor,      writer_name(writer, entry->name),
        entry->value, entry->numbers[0], entry->numbers[1], entry->numbers[2]};
    put_numbers(&writer->entries, numbers, COUNT_OF(numbers));
}

struct column_writer *writer_column(struct writer *writer, davit_name type) {
    struct base *base = writer->state.base;
    struct column_writer made = {.column.type = type, .records.state = &writer->state};
    if (writer->state.status) return NULL;
    struct column_writer *column = mem_copy(base, &made, sizeof made);
    if (column && !VEC_PUSH(base, &writer->columns, column)) return column;
    mem_free(base, column);
    writer->state.status = DAVIT_NO_MEMORY;
    return NULL;
}

static void add_run(struct column_writer *writer, uint32_t first, uint32_t count) {
    struct saved_column *column = &writer->column;
    struct output_state *state = writer->records.state;
    uint32_t last = column->runs.count - 1;
    if (column->runs.count &&
        column->runs.items[last].first + column->runs.items[last].count == first)
        column->runs.items[last].count += count;
    else if (!state->status)
        state->status = VEC_PUSH(state->base, &column->runs, (struct run){first, count, 0});
}

uint8_t *writer_records(struct column_writer *column, uint32_t first, uint32_t count) {
    add_run(column, first, count);
    return output_extend(&column->records, (size_t)count * column->column.width);
}

void writer_borrow_records(struct column_writer *column, uint32_t first, uint32_t count,
                           const void *records) {
    struct output_state *state = column->records.state;
    struct loan loan = {records, (size_t)count * column->column.width, column->records.bytes.count};
    add_run(column, first, count);
    output_check_room(state, loan.size);
    if (state->status) return;
    state->status = VEC_PUSH(state->base, &column->loans, loan);
    state->size += loan.size;
    column->lent += loan.size;
}

static void put_column(struct writer *writer, struct output *output,
                       const struct saved_column *column) {
    const uint64_t numbers[] = {writer_name(writer, column->type), column->flags, column->version,
                                column->fields.count};
    put_numbers(output, numbers, COUNT_OF(numbers));
    VEC_EACH(field, &column->fields) {
        output_number(output, writer_name(writer, field->name));
        output_number(output, field->kind);
    }
    output_number(output, column->runs.count);
    VEC_EACH(run, &column->runs) {
        output_number(output, run->first);
        output_number(output, run->count);
    }
}

static void put_section(struct output *front, const struct output *section) {
    output_number(front, section->count);
    output_bytes(front, section->bytes.items, section->bytes.count);
}

/* All that comes before the records, with room for the header. */
static void put_front(struct writer *writer, struct output *front) {
    struct output columns = {.state = &writer->state};
    VEC_EACH(column, &writer->columns) put_column(writer, &columns, &(*column)->column);
    writer->actor_flags.count = writer->actor_flags.bytes.count;
    output_extend(front, SAVE_BLOCK);
    const struct output *sections[] = SECTIONS(writer);
    for (size_t i = 0; i < COUNT_OF(sections); i++) put_section(front, sections[i]);
    output_number(front, (writer->world_flags & SAVED_SCOPE_FLAGS) / ENTRY_STARTED);
    for (struct sequence *each = writer->actors; each < writer->actors + ACTOR_NUMBERS; each++) {
        sequence_flush(each);
        output_bytes(front, each->output.bytes.items, each->output.bytes.count);
    }
    put_section(front, &columns);
    output_pad(front, 0);
    VEC_FREE(writer->state.base, &columns.bytes);
}

static davit_status write_records(const struct writer *writer, piece_writer *write, void *user) {
    VEC_EACH(column, &writer->columns) {
        const uint8_t *own = (*column)->records.bytes.items;
        size_t done = 0;
        VEC_EACH(loan, &(*column)->loans) {
            if (loan->at > done) TRY(write(user, own + done, loan->at - done));
            TRY(write(user, loan->bytes, loan->size));
            done = loan->at;
        }
        if ((*column)->records.bytes.count > done)
            TRY(write(user, own + done, (*column)->records.bytes.count - done));
    }
    return DAVIT_OK;
}

static davit_status add_to_checksum(void *checksum, const void *bytes, size_t size) {
    checksum_add(checksum, bytes, size);
    return DAVIT_OK;
}

static void put_header(const struct writer *writer, const struct output *front) {
    uint8_t *header = front->bytes.items;
    size_t size = front->bytes.count;
    struct checksum checksum = {0};
    checksum_add(&checksum, header + SAVE_BLOCK, size - SAVE_BLOCK);
    (void)write_records(writer, add_to_checksum, &checksum);
    VEC_EACH(column, &writer->columns) size += (*column)->records.bytes.count + (*column)->lent;
    memcpy(header, save_magic, SAVE_MAGIC_SIZE);
    little_endian_store(header + HEADER_FORMAT, SAVE_FORMAT, sizeof(uint64_t));
    little_endian_store(header + HEADER_SIZE, size, sizeof(uint64_t));
    little_endian_store(header + HEADER_CHECKSUM, checksum_result(&checksum), sizeof(uint64_t));
}

davit_status writer_finish(struct writer *writer, piece_writer *write, void *user) {
    struct output front = {.state = &writer->state};
    VEC_EACH(column, &writer->columns) output_pad(&(*column)->records, (*column)->lent);
    put_front(writer, &front);
    davit_status status = writer->state.status;
    if (!status) put_header(writer, &front);
    if (!status) status = write(user, front.bytes.items, front.bytes.count);
    if (!status) status = write_records(writer, write, user);
    VEC_FREE(writer->state.base, &front.bytes);
    return status;
}
