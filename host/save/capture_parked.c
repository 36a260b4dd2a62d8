/* Copies what is parked in a world into its next save, unread. It follows the world's own actors,
 * so what belonged to one that has ended since is left out. */
#include "save/capture.h"
#include "save/restoration.h"
#include "save/values.h"
#include "save/worklist.h"

struct parking {
    const struct capture *capture;
    const struct restoration *from;
    const struct save *save;
    struct writer *writer;
    /* By item, for actors and scopes: its number in the new save. Until the parked ones get theirs,
     * nonzero only says that it is still there. */
    uint32_t *numbers;
    uint32_t *values; /* by their old numbers; 0 until one is copied */
};

static uint32_t *scope_number(const struct parking *parking, uint32_t scope) {
    return &parking->numbers[scope_item(parking->from, scope)];
}

static bool has_actor(const struct parking *parking, uint64_t actor) {
    return !actor || parking->numbers[actor];
}

static bool has_scope(const struct parking *parking, uint32_t scope) {
    return !scope || *scope_number(parking, scope);
}

static bool is_parked(const struct parking *parking, uint32_t actor) {
    return parking->numbers[actor] && !item_is_settled(parking->from, actor);
}

static davit_status find_living(const struct parking *parking) {
    const struct restoration *from = parking->from;
    uint32_t actors = parking->save->actor_count;
    bool *is_lost = mem_alloc(from->base, from->item_count * sizeof *is_lost);
    if (!is_lost) return DAVIT_NO_MEMORY;
    for (uint32_t item = 1; item < scope_item(from, parking->save->scopes.count); item++) {
        parking->numbers[item] =
            item <= actors && item_is_settled(from, item)
                ? capture_number(parking->capture, (davit_actor){from->made[item]})
                : 1;
        is_lost[item] = !parking->numbers[item];
    }
    davit_status status = items_spread(from, is_lost);
    for (uint32_t item = 1; item < from->item_count; item++) {
        if (is_lost[item]) parking->numbers[item] = 0;
    }
    mem_free(from->base, is_lost);
    return status;
}

static void number_actors(const struct parking *parking) {
    uint32_t count = parking->capture->actor_count;
    VEC_EACH(saved, &parking->save->tables) {
        struct saved_table table = {.sort = saved->sort, .name = saved->name};
        for (uint32_t actor = saved->first; actor < saved->first + saved->count; actor++) {
            if (is_parked(parking, actor)) parking->numbers[actor] = count + ++table.count;
        }
        count += table.count;
        if (table.count) writer_table(parking->writer, &table);
    }
}

static bool is_parked_entry(const struct parking *parking, const struct saved_entry *entry) {
    return !entry_is_settled(parking->from, entry) && has_scope(parking, entry->scope) &&
           has_actor(parking, entry->actor);
}

/* Only those that hold something. The writer knows the ones that the world has too. */
static void put_scopes(const struct parking *parking) {
    enum { WANTED = 2 };
    const struct save *save = parking->save;
    for (uint32_t actor = 1; actor <= save->actor_count; actor++) {
        if (is_parked(parking, actor))
            *scope_number(parking, save->actors[ACTOR_SCOPE][actor]) = WANTED;
    }
    VEC_EACH(entry, &save->entries) {
        if (is_parked_entry(parking, entry)) *scope_number(parking, entry->scope) = WANTED;
    }
    for (uint32_t scope = save->scopes.count; --scope > 0;) {
        uint32_t *number = scope_number(parking, scope);
        if (*number && !scope_is_settled(parking->from, scope) &&
            scope_is_worth_parking(&save->scopes.items[scope]))
            *number = WANTED;
        if (*number == WANTED) *scope_number(parking, save->scopes.items[scope].parent) = WANTED;
    }
    *scope_number(parking, 0) = 0;
    for (uint32_t scope = 1; scope < save->scopes.count; scope++) {
        struct saved_scope saved = save->scopes.items[scope];
        if (*scope_number(parking, scope) != WANTED) continue;
        /* One that came back and has closed since is only the way to what is parked below it. */
        if (scope_is_settled(parking->from, scope)) saved.flags &= (uint32_t)~ENTRY_LOST;
        saved.parent = *scope_number(parking, saved.parent);
        for (size_t i = 0; i < COUNT_OF(saved.step.actors); i++)
            saved.step.actors[i].id = parking->numbers[saved.step.actors[i].id];
        *scope_number(parking, scope) = writer_scope(parking->writer, &saved);
    }
}

static void put_actor(const struct parking *parking, uint32_t actor) {
    const struct save *save = parking->save;
    struct sequence *numbers = parking->writer->actors;
    uint32_t older = save->actors[ACTOR_OLDER][actor];
    output_bytes(&parking->writer->actor_flags, &(uint8_t){saved_actor_flags(save, actor)}, 1);
    sequence_add(&numbers[ACTOR_ROW], 0);
    sequence_add(&numbers[ACTOR_SCOPE], *scope_number(parking, save->actors[ACTOR_SCOPE][actor]));
    sequence_add(&numbers[ACTOR_STAMP], save->actors[ACTOR_STAMP][actor]);
    sequence_add(&numbers[ACTOR_OWNER], parking->numbers[save->actors[ACTOR_OWNER][actor]]);
    sequence_add(&numbers[ACTOR_ROOT], parking->numbers[save->actors[ACTOR_ROOT][actor]]);
    sequence_add(&numbers[ACTOR_OLDER], is_parked(parking, older) ? parking->numbers[older] : 0);
}

static uint32_t number_in_value(const void *parking, davit_actor actor) {
    return ((const struct parking *)parking)->numbers[actor.id];
}

static uint32_t copy_value(const struct parking *parking, uint32_t value) {
    if (value && !parking->values[value])
        parking->values[value] = writer_value(parking->writer, parking->save->values.items[value],
                                              (struct numbering){number_in_value, parking});
    return parking->values[value];
}

static uint32_t copy_blob(const struct parking *parking, uint64_t number) {
    const struct blob *blob = &parking->save->blobs.items[number];
    return writer_blob(parking->writer, parking->save->bytes + blob->at, blob->size);
}

static void put_entry(const struct parking *parking, struct saved_entry entry) {
    entry.scope = *scope_number(parking, entry.scope);
    entry.actor = parking->numbers[entry.actor];
    entry.value = copy_value(parking, entry.value);
    if (entry.sort == SAVED_FEATURE) entry.feature.condition = FEATURE_WAS_PARKED;
    if (entry.sort == SAVED_HOLD) entry.is_parked = true;
    if (entry.sort == SAVED_STATE) entry.state.blob = copy_blob(parking, entry.state.blob);
    writer_entry(parking->writer, &entry);
}

static void renumber(const struct parking *parking, const struct saved_column *column,
                     uint8_t *record) {
    VEC_EACH(field, &column->fields) {
        if (kind_of(field->kind)->encode) continue;
        uint32_t old = saved_reference(record + field->at);
        uint32_t number = field->kind == DAVIT_KIND_ACTOR ? parking->numbers[old]
                          : field->kind == DAVIT_KIND_NAME
                              ? writer_name(parking->writer, parking->save->names.items[old])
                              : copy_value(parking, old);
        little_endian_store(record + field->at, number, REFERENCE_WIDTH);
    }
    if (column->flags & COLUMN_STATES)
        little_endian_store(record + column->state_at,
                            copy_blob(parking, saved_reference(record + column->state_at)),
                            REFERENCE_WIDTH);
}

static struct column_writer *open_column(struct writer *writer, const struct saved_column *saved) {
    struct column_writer *opened = writer_column(writer, saved->type);
    if (!opened) return NULL;
    opened->column.flags = saved->flags;
    opened->column.version = saved->version;
    VEC_EACH(field, &saved->fields)
        output_check(&writer->state, VEC_PUSH(writer->state.base, &opened->column.fields, *field));
    saved_column_lay_out(&opened->column);
    return opened;
}

/* Where the world has made the component for itself meanwhile, that one counts. */
static void put_column(const struct parking *parking, uint32_t index) {
    const struct saved_column *saved = &parking->save->columns.items[index];
    const struct type *type = restored_type(parking->from, saved);
    struct column_writer *column = NULL;
    VEC_EACH(run, &saved->runs) {
        for (uint32_t i = 0; i < run->count; i++) {
            uint32_t number = parking->numbers[run->first + i];
            if (!number || bits_has(parking->from->columns[index].settled, run->record + i))
                continue;
            struct row row = restored_row(parking->from, run->first + i);
            if (type && row.page && component_find(row, type).bytes) continue;
            if (!column) column = open_column(parking->writer, saved);
            uint8_t *record = column ? writer_records(column, number, 1) : NULL;
            if (!record) return;
            memcpy(record, saved_record(parking->save, saved, run->record + i), saved->width);
            renumber(parking, saved, record);
        }
    }
}

static void put_all(const struct parking *parking) {
    const struct save *save = parking->save;
    number_actors(parking);
    put_scopes(parking);
    for (uint32_t actor = 1; actor <= save->actor_count; actor++) {
        if (is_parked(parking, actor)) put_actor(parking, actor);
    }
    VEC_EACH(entry, &save->entries) {
        if (is_parked_entry(parking, entry)) put_entry(parking, *entry);
    }
    for (uint32_t i = 0; i < save->columns.count; i++) put_column(parking, i);
}

void capture_parked(const struct capture *capture) {
    const struct restoration *from = restoration_of(capture->world->parked);
    struct parking parking = {capture,
                              from,
                              &from->save,
                              capture->writer,
                              mem_alloc(capture->base, from->item_count * sizeof(uint32_t)),
                              mem_alloc(capture->base, from->save.values.count * sizeof(uint32_t))};
    if (parking.numbers && parking.values && !find_living(&parking))
        put_all(&parking);
    else
        capture->writer->state.status = DAVIT_NO_MEMORY;
    mem_free(capture->base, parking.numbers);
    mem_free(capture->base, parking.values);
}
