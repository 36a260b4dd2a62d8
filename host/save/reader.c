#include "save/reader.h"

#include "base/names.h"
#include "os/file.h"
#include "schema/setting_type.h"

#include <stdlib.h>

enum { NESTING_LIMIT = 66, FIELDS_LIMIT = 1 << 20, ROWS_LIMIT = 1 << 30 };

struct reader {
    struct base *base;
    struct save *save;
    struct input input;
};

/* So that a file which is no save is refused before the rest of it is read. */
static davit_status check_header(struct base *base, const uint8_t *header, size_t size) {
    if (!size) return fail(base, DAVIT_BAD_SAVE, "it is empty");
    if (memcmp(header, save_magic, size < SAVE_MAGIC_SIZE ? size : SAVE_MAGIC_SIZE) != 0)
        return fail(base, DAVIT_BAD_SAVE, "it is not a save");
    if (size < SAVE_BLOCK)
        return fail(base, DAVIT_BAD_SAVE, "it is truncated: it has only %zu bytes", size);
    unsigned long long format = little_endian_load(header + HEADER_FORMAT, sizeof(uint64_t));
    unsigned long long whole = little_endian_load(header + HEADER_SIZE, sizeof(uint64_t));
    if (format > SAVE_FORMAT)
        return fail(base, DAVIT_NEWER_FORMAT,
                    "it is in format %llu, from a newer davit; this one reads format %d", format,
                    SAVE_FORMAT);
    if (!format || whole % SAVE_BLOCK || whole > save_limit)
        return fail(base, DAVIT_BAD_SAVE, "it is damaged: its header makes no sense");
    if (size != whole)
        return fail(base, DAVIT_BAD_SAVE, "it is %s: it has %zu bytes, and should have %llu",
                    size < whole ? "truncated" : "damaged", size, whole);
    return DAVIT_OK;
}

static uint32_t read_below(struct reader *reader, uint32_t count) {
    return (uint32_t)input_number(&reader->input, count - 1);
}

static davit_name read_name(struct reader *reader) {
    return reader->save->names.items[read_below(reader, reader->save->names.count)];
}

static uint32_t read_actor(struct reader *reader) {
    return read_below(reader, reader->save->actor_count + 1);
}

static davit_status intern(struct base *base, char *text, davit_name *name) {
    char *colon = strlen(text) > NAME_LIMIT ? strchr(text, ':') : NULL;
    davit_name feature;
    if (!colon) return name_intern(base, text, name);
    *colon = '\0';
    TRY(name_intern(base, text, &feature));
    TRY(name_intern(base, colon + 1, name));
    return name_qualify(base, feature, *name, name);
}

static davit_status read_names(struct reader *reader) {
    struct save *save = reader->save;
    uint32_t count = input_count(&reader->input, 2) + 1;
    TRY(VEC_EXTEND(reader->base, &save->names, count));
    for (uint32_t i = 1; i < save->names.count && !reader->input.fault; i++) {
        char text[QUALIFIED_LIMIT + 1] = "";
        size_t length;
        const char *bytes = input_text(&reader->input, &length);
        if (bytes && length < sizeof text) memcpy(text, bytes, length);
        davit_status status = intern(reader->base, text, &save->names.items[i]);
        if (status == DAVIT_NO_MEMORY) return status;
        if (status) input_refuse(&reader->input, "a name is empty or too long");
    }
    return DAVIT_OK;
}

static davit_status read_blobs(struct reader *reader) {
    struct save *save = reader->save;
    uint32_t count = input_count(&reader->input, 1) + 1;
    TRY(VEC_EXTEND(reader->base, &save->blobs, count));
    for (uint32_t i = 1; i < save->blobs.count; i++) {
        size_t size = input_count(&reader->input, 1);
        save->blobs.items[i] = (struct blob){(size_t)(reader->input.at - save->bytes), size};
        input_bytes(&reader->input, size);
    }
    return DAVIT_OK;
}

/* And the actors' flags, which have to be there before memory is taken for that many actors. */
static davit_status read_tables(struct reader *reader) {
    struct save *save = reader->save;
    uint32_t total = 0;
    uint32_t count = input_count(&reader->input, 3);
    TRY(VEC_EXTEND(reader->base, &save->tables, count));
    VEC_EACH(table, &save->tables) {
        table->sort = read_below(reader, TABLE_SORTS);
        table->name = read_name(reader);
        table->first = total + 1;
        table->count = (uint32_t)input_number(&reader->input, save_limit - total);
        total += table->count;
        if (table->sort == TABLE_ANCHOR && table->count > 1)
            input_refuse(&reader->input, "its world has several anchors");
    }
    save->actor_count = input_count(&reader->input, 1);
    save->actor_flags = (size_t)(reader->input.at - save->bytes) - 1;
    input_bytes(&reader->input, save->actor_count);
    if (total != save->actor_count) input_refuse(&reader->input, "its actors do not add up");
    return DAVIT_OK;
}

static davit_status read_text(struct reader *reader, const char **text) {
    size_t length;
    const char *bytes = input_text(&reader->input, &length);
    if (!bytes) return DAVIT_OK;
    char *copy = arena_alloc(reader->base, &reader->save->arena, length + 1);
    if (!copy) return DAVIT_NO_MEMORY;
    *text = memcpy(copy, bytes, length);
    return DAVIT_OK;
}

/* `spare` is how many more values the bytes that are left could hold. */
static davit_status read_items(struct reader *reader, uint32_t count, unsigned depth, size_t *spare,
                               const davit_value **items);

static davit_status read_value(struct reader *reader, unsigned depth, size_t *spare,
                               davit_value *value) {
    struct input *input = &reader->input;
    value->kind = read_below(reader, KIND_COUNT);
    const struct kind *kind = kind_of(value->kind);
    TRY(read_text(reader, &value->key));
    if (value->kind == DAVIT_KIND_TEXT) return read_text(reader, &value->as.text);
    if (value->kind == DAVIT_KIND_LIST) {
        value->count = input_count(input, 3);
        return read_items(reader, value->count, depth + 1, spare, &value->as.items);
    }
    const uint8_t *bytes = kind->encode ? input_bytes(input, kind->width) : NULL;
    if (value->kind == DAVIT_KIND_NAME)
        value->as.name = read_name(reader);
    else if (value->kind == DAVIT_KIND_ACTOR)
        value->as.actor.id = read_actor(reader);
    else if (!bytes || kind->decode(kind, bytes, &value->as))
        input_refuse(input, "a value makes no sense");
    return DAVIT_OK;
}

static davit_status read_items(struct reader *reader, uint32_t count, unsigned depth, size_t *spare,
                               const davit_value **items) {
    if (depth > NESTING_LIMIT || count > *spare)
        input_refuse(&reader->input, "a list is too deep or too long");
    if (reader->input.fault) return DAVIT_OK;
    *spare -= count;
    davit_value *made =
        arena_alloc(reader->base, &reader->save->arena, (count + (size_t)1) * sizeof *made);
    if (!made) return DAVIT_NO_MEMORY;
    *items = made;
    for (uint32_t i = 0; i < count; i++) TRY(read_value(reader, depth, spare, &made[i]));
    return DAVIT_OK;
}

static davit_status read_values(struct reader *reader) {
    static const davit_value none = {0};
    struct save *save = reader->save;
    size_t spare = save->size / 3;
    uint32_t count = input_count(&reader->input, 3) + 1;
    TRY(VEC_EXTEND(reader->base, &save->values, count));
    save->values.items[0] = &none;
    for (uint32_t i = 1; i < save->values.count; i++)
        TRY(read_items(reader, 1, 0, &spare, &save->values.items[i]));
    return DAVIT_OK;
}

static uint32_t read_scope_flags(struct reader *reader) {
    return read_below(reader, SAVED_SCOPE_FLAGS / ENTRY_STARTED + 1) * ENTRY_STARTED;
}

static davit_status read_scopes(struct reader *reader) {
    struct save *save = reader->save;
    uint32_t count = input_count(&reader->input, 9) + 1;
    TRY(VEC_EXTEND(reader->base, &save->scopes, count));
    for (uint32_t i = 1; i < save->scopes.count; i++) {
        struct saved_scope *scope = &save->scopes.items[i];
        scope->parent = read_below(reader, i);
        scope->flags = read_scope_flags(reader);
        scope->step.sort = read_below(reader, SCOPE_SORTS);
        scope->step.label = read_name(reader);
        scope->step.about = read_name(reader);
        scope->step.likeness = (uint32_t)input_number(&reader->input, UINT32_MAX);
        scope->step.ordinal = (uint32_t)input_number(&reader->input, UINT32_MAX);
        scope->step.actors[0].id = read_actor(reader);
        scope->step.actors[1].id = read_actor(reader);
    }
    return DAVIT_OK;
}

static bool makes_sense(const struct save *save, const struct saved_entry *entry) {
    const davit_value *value = save->values.items[entry->value];
    switch (entry->sort) {
    case SAVED_WORLD:
        return !save->world && !entry->scope && !entry->actor && entry->clock.now <= INT64_MAX;
    case SAVED_SEED: return !save->seed && !entry->scope && !entry->actor;
    case SAVED_FEATURE:
        return save->scopes.items[entry->scope].step.sort == SCOPE_FEATURE &&
               save->scopes.items[entry->scope].step.label.key && saved_text(save, entry->value);
    case SAVED_STATE:
        return entry->state.version <= UINT32_MAX && entry->state.blob < save->blobs.count;
    case SAVED_SETTING:
        return entry->name.key && (!entry->value || setting_kind_is_value(value->kind));
    case SAVED_NOTE: return entry->value;
    case SAVED_FACT:
    case SAVED_TAG: return entry->actor && entry->name.key;
    case SAVED_REQUEST: return entry->actor && value->kind == DAVIT_KIND_LIST;
    case SAVED_PART: return entry->actor && value->kind == DAVIT_KIND_NAME;
    case SAVED_EVENT: return entry->name.key && value->kind == DAVIT_KIND_LIST;
    case SAVED_SCRIPT:
        return save->scopes.items[entry->scope].step.sort == SCOPE_FEATURE &&
               value->kind == DAVIT_KIND_LIST;
    case SAVED_TIMER: return entry->timer.left <= INT64_MAX;
    case SAVED_ENDED:
    case SAVED_HANDLER: return true;
    default: return entry->name.key;
    }
}

static davit_status read_entries(struct reader *reader) {
    struct save *save = reader->save;
    uint32_t count = input_count(&reader->input, 8);
    TRY(VEC_EXTEND(reader->base, &save->entries, count));
    VEC_EACH(entry, &save->entries) {
        entry->sort = read_below(reader, SAVED_SORTS);
        entry->scope = read_below(reader, save->scopes.count);
        entry->actor = read_actor(reader);
        entry->name = read_name(reader);
        entry->value = read_below(reader, save->values.count);
        for (size_t i = 0; i < COUNT_OF(entry->numbers); i++)
            entry->numbers[i] = input_number(&reader->input, UINT64_MAX);
        if (!makes_sense(save, entry)) input_refuse(&reader->input, "an entry makes no sense");
        if (entry->sort == SAVED_WORLD) save->world = entry;
        if (entry->sort == SAVED_SEED) save->seed = entry;
    }
    if (!save->world) input_refuse(&reader->input, "it has no world");
    save->scopes.items[0].flags = read_scope_flags(reader);
    return DAVIT_OK;
}

/* Each walk up marks its way with where it began, and stops at an earlier one's. */
static davit_status check_owners(struct reader *reader) {
    const struct save *save = reader->save;
    const uint32_t *owners = save->actors[ACTOR_OWNER];
    uint32_t *starts = NULL;
    for (uint32_t actor = 1; actor <= save->actor_count; actor++) {
        if (owners[actor] < actor) continue; /* a cycle has one that leads up */
        if (!starts)
            starts = mem_alloc(reader->base, (save->actor_count + (size_t)1) * sizeof *starts);
        if (!starts) return DAVIT_NO_MEMORY;
        uint32_t at = actor;
        for (; at && !starts[at]; at = owners[at]) starts[at] = actor;
        if (at && starts[at] == actor) input_refuse(&reader->input, "an actor owns itself");
    }
    mem_free(reader->base, starts);
    return DAVIT_OK;
}

static davit_status read_numbers(struct reader *reader, uint32_t most, uint32_t **result) {
    struct save *save = reader->save;
    size_t size = (save->actor_count + (size_t)1) * sizeof(uint32_t);
    if (input_zeroes(&reader->input, save->actor_count)) {
        if (!save->zeroes) save->zeroes = mem_alloc(reader->base, size);
        *result = save->zeroes;
        return *result ? DAVIT_OK : DAVIT_NO_MEMORY;
    }
    uint32_t *numbers = mem_resize(reader->base, NULL, size);
    if (!numbers) return DAVIT_NO_MEMORY;
    numbers[0] = 0;
    input_sequence(&reader->input, numbers + 1, save->actor_count, most);
    *result = numbers;
    return DAVIT_OK;
}

static davit_status read_actors(struct reader *reader) {
    struct save *save = reader->save;
    uint32_t count = save->actor_count;
    const uint32_t most[ACTOR_NUMBERS] = {
        ROWS_LIMIT, save->scopes.count - 1, UINT32_MAX, count, count, count};
    for (size_t i = 0; i < ACTOR_NUMBERS && !reader->input.fault; i++)
        TRY(read_numbers(reader, most[i], &save->actors[i]));
    return reader->input.fault || !save_may_have(save, ACTOR_OWNER) ? DAVIT_OK
                                                                    : check_owners(reader);
}

static int compare_runs(const void *a, const void *b) {
    uint32_t first = ((const struct run *)a)->first;
    uint32_t second = ((const struct run *)b)->first;
    return (first > second) - (first < second);
}

static davit_status read_runs(struct reader *reader, struct saved_column *column) {
    uint32_t actors = reader->save->actor_count;
    uint32_t count = input_count(&reader->input, 2);
    TRY(VEC_EXTEND(reader->base, &column->runs, count));
    VEC_EACH(run, &column->runs) {
        run->first = read_actor(reader);
        run->count = (uint32_t)input_number(&reader->input, actors + 1 - run->first);
        run->record = column->count;
        column->count += run->count;
    }
    if (column->runs.count)
        qsort(column->runs.items, column->runs.count, sizeof(struct run), compare_runs);
    uint32_t next = 1;
    VEC_EACH(run, &column->runs) {
        if (run->first < next) input_refuse(&reader->input, "an actor has a component twice");
        next = run->first + run->count;
    }
    return DAVIT_OK;
}

static davit_status read_columns(struct reader *reader) {
    struct save *save = reader->save;
    uint32_t count = input_count(&reader->input, 5);
    TRY(VEC_EXTEND(reader->base, &save->columns, count));
    VEC_EACH(column, &save->columns) {
        column->type = read_name(reader);
        column->flags = read_below(reader, (COLUMN_SWITCHES | COLUMN_STATES) + 1);
        column->version = (uint32_t)input_number(&reader->input, UINT32_MAX);
        uint32_t fields = input_count(&reader->input, 2);
        if (fields > FIELDS_LIMIT) input_refuse(&reader->input, "a type has too many fields");
        TRY(VEC_EXTEND(reader->base, &column->fields, reader->input.fault ? 0 : fields));
        VEC_EACH(field, &column->fields) {
            field->name = read_name(reader);
            field->kind = read_below(reader, KIND_COUNT);
            if (!kind_of(field->kind)->width) input_refuse(&reader->input, "a field has no kind");
        }
        saved_column_lay_out(column);
        TRY(read_runs(reader, column));
        if (!column->width) input_refuse(&reader->input, "a column's records are empty");
    }
    return DAVIT_OK;
}

static bool is_sound(const struct save *save, davit_kind kind, const uint8_t *bytes) {
    if (kind == DAVIT_KIND_BOOL) return *bytes <= 1;
    uint32_t number = saved_reference(bytes);
    if (kind == DAVIT_KIND_NAME) return number < save->names.count;
    if (kind == DAVIT_KIND_ACTOR) return number <= save->actor_count;
    return !number || (number < save->values.count && save->values.items[number]->kind == kind);
}

static bool records_are_sound(const struct save *save, const struct saved_column *column) {
    bool are_sound = true;
    VEC_EACH(field, &column->fields) {
        if (kind_of(field->kind)->encode && field->kind != DAVIT_KIND_BOOL) continue;
        for (uint32_t i = 0; i < column->count; i++)
            are_sound &= is_sound(save, field->kind, saved_record(save, column, i) + field->at);
    }
    for (uint32_t i = 0; i < column->count && (column->flags & COLUMN_STATES); i++)
        are_sound &=
            saved_reference(saved_record(save, column, i) + column->state_at) < save->blobs.count;
    return are_sound;
}

static davit_status read_records(struct reader *reader) {
    struct save *save = reader->save;
    struct input *input = &reader->input;
    VEC_EACH(column, &save->columns) {
        input_bytes(input, (size_t)(input->end - input->at) % SAVE_BLOCK);
        TRY(VEC_PUSH(reader->base, &save->records, (size_t)(input->at - save->bytes)));
        if (input_bytes(input, (uint64_t)column->count * column->width) &&
            !records_are_sound(save, column))
            input_refuse(input, "a field makes no sense");
    }
    if (input->end - input->at >= SAVE_BLOCK) input_refuse(input, "it has bytes left over");
    return DAVIT_OK;
}

davit_status save_read(struct base *base, const void *bytes, size_t size, struct save *save) {
    static davit_status (*const parts[])(struct reader * reader) = {
        read_names,   read_blobs,  read_tables,  read_values, read_scopes,
        read_entries, read_actors, read_columns, read_records};
    TRY(check_header(base, bytes, size));
    save->bytes = bytes;
    save->size = size;
    struct checksum checksum = {0};
    checksum_add(&checksum, save->bytes + SAVE_BLOCK, size - SAVE_BLOCK);
    if (checksum_result(&checksum) !=
        little_endian_load(save->bytes + HEADER_CHECKSUM, sizeof(uint64_t)))
        return fail(base, DAVIT_BAD_SAVE, "it is damaged: its checksum is wrong");

    struct reader reader = {base, save, {save->bytes + SAVE_BLOCK, save->bytes + size, NULL}};
    for (size_t i = 0; i < COUNT_OF(parts) && !reader.input.fault; i++) TRY(parts[i](&reader));
    return reader.input.fault ? fail(base, DAVIT_BAD_SAVE, "it is damaged: %s", reader.input.fault)
                              : DAVIT_OK;
}

davit_status save_read_file(struct base *base, const char *path, struct save *save) {
    uint8_t header[SAVE_BLOCK];
    char *bytes;
    size_t size;
    TRY(file_peek(base, path, header, sizeof header, &size));
    TRY(check_header(base, header, size));
    TRY(file_load(base, path, save_limit, &bytes, &size));
    save->memory = bytes;
    return save_read(base, bytes, size, save);
}

davit_status save_own_bytes(struct base *base, struct save *save) {
    if (!save->memory) save->memory = mem_copy(base, save->bytes, save->size);
    if (!save->memory) return DAVIT_NO_MEMORY;
    save->bytes = save->memory;
    return DAVIT_OK;
}

void save_free(struct base *base, struct save *save) {
    VEC_EACH(column, &save->columns) saved_column_free(base, column);
    for (enum actor_number i = 0; i < ACTOR_NUMBERS; i++) {
        if (save_may_have(save, i)) mem_free(base, save->actors[i]);
    }
    mem_free(base, save->zeroes);
    VEC_FREE(base, &save->names);
    VEC_FREE(base, &save->blobs);
    VEC_FREE(base, &save->values);
    VEC_FREE(base, &save->tables);
    VEC_FREE(base, &save->scopes);
    VEC_FREE(base, &save->entries);
    VEC_FREE(base, &save->columns);
    VEC_FREE(base, &save->records);
    arena_free(base, &save->arena);
    mem_free(base, save->memory);
    *save = (struct save){0};
}

const struct saved_table *saved_table_of(const struct save *save, uint32_t actor) {
    uint32_t low = 0;
    for (uint32_t high = save->tables.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(save->tables.items[middle].first <= actor ? &low : &high) = middle;
    }
    return &save->tables.items[low];
}

const char *saved_text(const struct save *save, uint32_t value) {
    const davit_value *found = save->values.items[value];
    return found->kind == DAVIT_KIND_TEXT ? found->as.text : NULL;
}

davit_value saved_field_read(const struct save *save, const struct saved_field *field,
                             const uint8_t *record) {
    const struct kind *kind = kind_of(field->kind);
    davit_value value = {.kind = field->kind};
    if (kind->decode) {
        (void)kind->decode(kind, record + field->at, &value.as);
        return value;
    }
    uint32_t number = saved_reference(record + field->at);
    if (field->kind == DAVIT_KIND_NAME) return davit_value_name(NULL, save->names.items[number]);
    if (field->kind == DAVIT_KIND_ACTOR) return davit_value_actor(NULL, (davit_actor){number});
    if (number) value = *save->values.items[number];
    if (field->kind == DAVIT_KIND_TEXT && !value.as.text) value.as.text = "";
    value.key = NULL;
    return number || field->kind == DAVIT_KIND_TEXT ? value
                                                    : davit_value_list(NULL, save->values.items[0]);
}
