/* All that a save holds, as a tree. Where the save's order means nothing, the tree goes by name, so
 * that two saves of one state give one tree. */
#include "base/names.h"
#include "inspect/survey.h"
#include "os/file.h"
#include "os/path.h"
#include "save/reader.h"

#include <stdlib.h>

/* A longer path of scopes is told by its end, or a deep chain would take quadratic room. */
enum { PATH_SHOWN = 1000, HEX_CHUNK = 32 };

/* These two carry their texts, for qsort(). */
struct listed_entry {
    const struct saved_entry *entry;
    const char *name, *path;
};

struct listed_run {
    const struct saved_column *column;
    const char *type;
    struct run run;
};

struct dump {
    struct base *base;
    const struct davit_tree_visitor *to;
    struct save save;
    struct arena arena;
    const char **paths;           /* by scope */
    const char **names;           /* by actor: the key of a note that is that actor, or NULL */
    struct listed_entry *entries; /* by sort, and then in the order to tell them */
    uint32_t next[SAVED_SORTS];   /* the first of each sort that is yet to be told */
    VEC(struct listed_run) runs;  /* by their first actors */
    uint32_t next_run;
    struct listed_run *held; /* the runs that the actor at hand is in, by type */
    uint32_t held_count;
};

static void open_object(const struct dump *dump, const char *key) {
    dump->to->open(dump->to->user, key, false);
}

static void open_list(const struct dump *dump, const char *key) {
    dump->to->open(dump->to->user, key, true);
}

static void close_last(const struct dump *dump) {
    dump->to->close(dump->to->user);
}

static void tell_text(const struct dump *dump, const char *key, const char *text) {
    dump->to->leaf(dump->to->user, key, text ? text : "null", text != NULL);
}

static void tell_flag(const struct dump *dump, const char *key, bool is_set) {
    if (is_set) dump->to->leaf(dump->to->user, key, "true", false);
}

static void tell_value(const struct dump *dump, const char *key, davit_value value);

static void tell_actor(const struct dump *dump, const char *key, uint64_t number) {
    if (number)
        tell_value(dump, key, davit_value_u64(NULL, number));
    else
        tell_text(dump, key, NULL);
}

/* It is an object if all its items have keys. Otherwise each that has one is. */
static void tell_items(const struct dump *dump, const char *key, const davit_value *items) {
    bool is_record = items && items->kind;
    DAVIT_VALUE_EACH(item, items) is_record = is_record && item->key;
    dump->to->open(dump->to->user, key, !is_record);
    DAVIT_VALUE_EACH(item, items) {
        if (item->key && !is_record) open_object(dump, NULL);
        tell_value(dump, item->key, *item);
        if (item->key && !is_record) close_last(dump);
    }
    close_last(dump);
}

static void tell_parts(const struct dump *dump, const char *key, const davit_value *value) {
    struct printing printing = {dump->base, kind_of(value->kind), .bytes = &value->as};
    bool is_vector = kind_is_vector(value->kind);
    if (is_vector) open_list(dump, key);
    for (; printing.part < printing.kind->parts; printing.part++) {
        const char *text = printing.kind->print(&printing);
        dump->to->leaf(dump->to->user, is_vector ? NULL : key, text, printing.is_text);
    }
    if (is_vector) close_last(dump);
}

static void tell_value(const struct dump *dump, const char *key, davit_value value) {
    if (value.kind == DAVIT_KIND_LIST)
        tell_items(dump, key, value.as.items);
    else if (value.kind == DAVIT_KIND_ACTOR)
        tell_actor(dump, key, value.as.actor.id);
    else if (kind_of(value.kind)->print)
        tell_parts(dump, key, &value);
    else
        tell_text(dump, key, NULL);
}

static void tell_count(const struct dump *dump, const char *key, uint64_t count) {
    tell_value(dump, key, davit_value_u64(NULL, count));
}

/* As a list of lines in hexadecimal. */
static void tell_blob(const struct dump *dump, const char *key, uint64_t number) {
    const struct blob *blob = &dump->save.blobs.items[number];
    open_list(dump, key);
    for (size_t at = 0; at < blob->size;) {
        char line[2 * HEX_CHUNK + 1];
        for (size_t i = 0; i < HEX_CHUNK && at < blob->size; i++)
            (void)snprintf(line + 2 * i, 3, "%02x", dump->save.bytes[blob->at + at++]);
        tell_text(dump, NULL, line);
    }
    close_last(dump);
}

enum number_form { AS_COUNT, AS_COUNT_IF_ANY, AS_FLAG, AS_I32, AS_F64, AS_BLOB, AS_CONDITION };

/* What each sort of entry, its value and its numbers are called. */
static const struct section {
    const char *title, *value;
    struct {
        const char *key;
        enum number_form form;
    } numbers[3];
} sections[] = {
    [SAVED_WORLD] = {"clock",
                     NULL,
                     {{"frame", AS_COUNT}, {"time_ns", AS_COUNT}, {"random", AS_COUNT}}},
    [SAVED_FEATURE] = {"features",
                       "version",
                       {{"has_unsaved_state", AS_FLAG},
                        {"draws", AS_COUNT_IF_ANY},
                        {"stands_in", AS_CONDITION}}},
    [SAVED_STATE] = {"states", NULL, {{"version", AS_COUNT}, {"bytes", AS_BLOB}}},
    [SAVED_SETTING] = {"settings", NULL, {{"value", AS_F64}}},
    [SAVED_NOTE] = {"notes", .value = "value"},
    [SAVED_ENDED] = {"ended", NULL, {{"stamp", AS_COUNT}}},
    [SAVED_HOLD] = {.title = "holds"},
    [SAVED_FACT] = {"facts", NULL, {{"started", AS_FLAG}}},
    [SAVED_TAG] = {"tags", NULL, {{"started", AS_FLAG}}},
    [SAVED_REQUEST] = {"requests", "request", {{"priority", AS_I32}}},
    [SAVED_PART] = {"init_parts", .value = "state"},
    [SAVED_TICK] = {"ticks", NULL, {{"elapsed_ns", AS_COUNT}}},
    [SAVED_EVENT] = {"events", .value = "payload"},
    [SAVED_TIMER] = {"timers",
                     NULL,
                     {{"left_ns", AS_COUNT}, {"period_ns", AS_COUNT}, {"stamp", AS_COUNT}}},
    [SAVED_SUBSCRIPTION] = {.title = "subscriptions"},
    [SAVED_HANDLER] = {.title = "handlers"},
    [SAVED_FILTER] = {.title = "filters"},
    [SAVED_SEED] = {"random", NULL, {{"seed", AS_COUNT}, {"draws", AS_COUNT_IF_ANY}}},
    [SAVED_SCRIPT] = {"scripts", .value = "state"},
};
_Static_assert(COUNT_OF(sections) == SAVED_SORTS, "each sort of entry has a section");

static bool is_label(enum saved_sort sort) {
    return sort == SAVED_FACT || sort == SAVED_TAG;
}

static void tell_numbers(const struct dump *dump, const struct saved_entry *entry) {
    const struct section *section = &sections[entry->sort];
    for (size_t i = 0; i < COUNT_OF(section->numbers) && section->numbers[i].key; i++) {
        const char *key = section->numbers[i].key;
        uint64_t number = entry->numbers[i];
        davit_value real = {.kind = DAVIT_KIND_F64, .as.u64 = number};
        switch (section->numbers[i].form) {
        case AS_COUNT: tell_count(dump, key, number); break;
        case AS_COUNT_IF_ANY:
            if (number) tell_count(dump, key, number);
            break;
        case AS_FLAG: tell_flag(dump, key, number); break;
        case AS_I32: tell_value(dump, key, davit_value_i32(NULL, (int32_t)number)); break;
        case AS_F64: tell_value(dump, key, real); break;
        case AS_BLOB: tell_blob(dump, key, number); break;
        case AS_CONDITION:
            if (number == FEATURE_WAS_UNLISTED_PROVIDER) tell_flag(dump, key, true);
            if (number == FEATURE_WAS_PARKED) tell_flag(dump, "parked", true);
            break;
        }
    }
}

static void tell_entry(const struct dump *dump, const struct listed_entry *listed) {
    const struct saved_entry *entry = listed->entry;
    const davit_value *value = dump->save.values.items[entry->value];
    bool is_note = entry->sort == SAVED_NOTE;
    open_object(dump, NULL);
    if (*listed->name) tell_text(dump, "name", listed->name);
    if (is_note) tell_text(dump, "kind", kind_name(value->kind));
    if (entry->actor && !is_note && !is_label(entry->sort)) tell_actor(dump, "actor", entry->actor);
    if (!is_note && entry->sort != SAVED_FEATURE && entry->sort != SAVED_SETTING)
        tell_text(dump, "scope", listed->path);
    if (sections[entry->sort].value) tell_value(dump, sections[entry->sort].value, *value);
    if (entry->sort == SAVED_SETTING && entry->value)
        tell_value(dump, "value", *value);
    else
        tell_numbers(dump, entry);
    close_last(dump);
}

/* Those of one actor or, with 0, all. */
static void tell_entries(struct dump *dump, enum saved_sort sort, uint32_t actor) {
    open_list(dump, sections[sort].title);
    for (uint32_t *at = &dump->next[sort]; *at < dump->save.entries.count; ++*at) {
        const struct listed_entry *listed = &dump->entries[*at];
        if (listed->entry->sort != sort || (actor && listed->entry->actor != actor)) break;
        tell_entry(dump, listed);
    }
    close_last(dump);
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_types(const void *left, const void *right) {
    const struct listed_run *a = left, *b = right;
    int order = text_compare(a->type, b->type);
    return order ? order : (a->column > b->column) - (a->column < b->column);
}

static int compare_firsts(const void *a, const void *b) {
    return compare_numbers(((const struct listed_run *)a)->run.first,
                           ((const struct listed_run *)b)->run.first);
}

static void hold_runs_of(struct dump *dump, uint32_t actor) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < dump->held_count; i++) {
        const struct run *run = &dump->held[i].run;
        if (actor < run->first + run->count) dump->held[kept++] = dump->held[i];
    }
    dump->held_count = kept;
    while (dump->next_run < dump->runs.count && dump->runs.items[dump->next_run].run.first == actor)
        dump->held[dump->held_count++] = dump->runs.items[dump->next_run++];
    if (dump->held_count > kept)
        qsort(dump->held, dump->held_count, sizeof *dump->held, compare_types);
}

/* No field's name has a dot, so the keys of what is no field start with one. */
static void tell_component(const struct dump *dump, const struct listed_run *held, uint32_t actor) {
    const struct saved_column *column = held->column;
    const uint8_t *record =
        saved_record(&dump->save, column, held->run.record + (actor - held->run.first));
    open_object(dump, held->type);
    VEC_EACH(field, &column->fields)
        tell_value(dump, name_text(dump->base, field->name),
                   saved_field_read(&dump->save, field, record));
    tell_flag(dump, ".switched", (column->flags & COLUMN_SWITCHES) && record[column->switch_at]);
    if (column->flags & COLUMN_STATES)
        tell_blob(dump, ".state", saved_reference(record + column->state_at));
    close_last(dump);
}

static void tell_one_actor(struct dump *dump, const struct saved_table *table, uint32_t actor) {
    uint32_t *const *numbers = dump->save.actors;
    uint8_t flags = saved_actor_flags(&dump->save, actor);
    open_object(dump, NULL);
    tell_count(dump, "id", actor);
    if (dump->names[actor]) tell_text(dump, "name", dump->names[actor]);
    tell_text(dump, table->sort == TABLE_CARRIER ? "carries" : "class",
              name_text(dump->base, table->name));
    tell_actor(dump, "owner", numbers[ACTOR_OWNER][actor]);
    tell_actor(dump, "root", numbers[ACTOR_ROOT][actor]);
    tell_text(dump, "scope", dump->paths[numbers[ACTOR_SCOPE][actor]]);
    if (numbers[ACTOR_ROW][actor]) tell_count(dump, "row", numbers[ACTOR_ROW][actor]);
    if (numbers[ACTOR_STAMP][actor]) tell_count(dump, "stamp", numbers[ACTOR_STAMP][actor]);
    if (numbers[ACTOR_OLDER][actor]) tell_actor(dump, "older_sibling", numbers[ACTOR_OLDER][actor]);
    tell_flag(dump, "deferred", flags & ACTOR_DEFERRED);
    tell_flag(dump, "delayed", flags & ACTOR_DELAYED);
    tell_flag(dump, "has_object", flags & ACTOR_HAS_OBJECT);
    tell_flag(dump, "root_ended", flags & ACTOR_ROOT_ENDED);
    tell_entries(dump, SAVED_FACT, actor);
    tell_entries(dump, SAVED_TAG, actor);
    hold_runs_of(dump, actor);
    open_object(dump, "components");
    for (uint32_t i = 0; i < dump->held_count; i++) tell_component(dump, &dump->held[i], actor);
    close_last(dump);
    close_last(dump);
}

static void tell_types(const struct dump *dump) {
    const struct save *save = &dump->save;
    for (uint32_t i = 0; i < save->columns.count; i++)
        dump->held[i] =
            (struct listed_run){.column = &save->columns.items[i],
                                .type = name_text(dump->base, save->columns.items[i].type)};
    qsort(dump->held, save->columns.count, sizeof *dump->held, compare_types);
    open_list(dump, "types");
    for (uint32_t i = 0; i < save->columns.count; i++) {
        const struct saved_column *column = dump->held[i].column;
        open_object(dump, NULL);
        tell_text(dump, "name", dump->held[i].type);
        tell_count(dump, "count", column->count);
        if (column->flags & COLUMN_STATES) tell_count(dump, "state_version", column->version);
        open_object(dump, "fields");
        VEC_EACH(field, &column->fields)
            tell_text(dump, name_text(dump->base, field->name), kind_name(field->kind));
        close_last(dump);
        close_last(dump);
    }
    close_last(dump);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(**(const char *const *const *)a, **(const char *const *const *)b);
}

static void tell_scopes(const struct dump *dump, const char ***sorted) {
    uint32_t count = dump->save.scopes.count;
    for (uint32_t i = 0; i < count; i++) sorted[i] = &dump->paths[i];
    qsort((void *)sorted, count, sizeof *sorted, compare_paths);
    open_list(dump, "scopes");
    for (uint32_t i = 0; i < count; i++) {
        uint32_t flags = dump->save.scopes.items[sorted[i] - dump->paths].flags;
        open_object(dump, NULL);
        tell_text(dump, "path", *sorted[i]);
        tell_flag(dump, "started", flags & ENTRY_STARTED);
        tell_flag(dump, "lost_actor", flags & ENTRY_LOST_ACTOR);
        tell_flag(dump, "lost_label", flags & ENTRY_LOST_LABEL);
        tell_flag(dump, "lost_timer", flags & ENTRY_LOST_TIMER);
        close_last(dump);
    }
    close_last(dump);
}

/* Labels go with their actors, and the seed by itself. Few saves have filters or scripts. */
static bool is_listed(const struct dump *dump, enum saved_sort sort) {
    if (sort != SAVED_FILTER && sort != SAVED_SCRIPT) return !is_label(sort) && sort != SAVED_SEED;
    uint32_t first = dump->next[sort];
    return first < dump->save.entries.count && dump->entries[first].entry->sort == sort;
}

static void tell_all(struct dump *dump, const char ***spare) {
    const struct save *save = &dump->save;
    open_object(dump, NULL);
    tell_count(dump, "format", little_endian_load(save->bytes + HEADER_FORMAT, sizeof(uint64_t)));
    tell_text(dump, "experience",
              save->world->name.key ? name_text(dump->base, save->world->name) : NULL);
    tell_text(dump, "experience_path", saved_text(save, save->world->value));
    open_object(dump, sections[SAVED_WORLD].title);
    tell_numbers(dump, save->world);
    close_last(dump);
    if (save->seed) {
        open_object(dump, sections[SAVED_SEED].title);
        tell_numbers(dump, save->seed);
        close_last(dump);
    }
    for (enum saved_sort sort = SAVED_FEATURE; sort < SAVED_SORTS; sort++) {
        if (is_listed(dump, sort)) tell_entries(dump, sort, 0);
    }
    tell_scopes(dump, spare);
    tell_types(dump);
    open_list(dump, "actors");
    VEC_EACH(table, &save->tables) {
        for (uint32_t i = 0; i < table->count; i++) tell_one_actor(dump, table, table->first + i);
    }
    close_last(dump);
    close_last(dump);
}

/* Such as "feature lamps/handler of yard:Cart/attachment on 7". */
static const char *make_path(struct dump *dump, const struct saved_scope *scope) {
    static const char *const sorts[] = {
        "unnamed", "feature", "listed", "action", "handler",  "attachment",  "actor", "component",
        "scope",   "link",    "level",  "tags",   "observer", "observation", "joint", "client"};
    _Static_assert(COUNT_OF(sorts) == SCOPE_SORTS, "each sort of scope has a word");
    const struct scope_step *step = &scope->step;
    const char *above = scope->parent ? dump->paths[scope->parent] : "";
    bool is_cut = strlen(above) > PATH_SHOWN;
    char path[PATH_SHOWN + 2 * QUALIFIED_LIMIT + 128];
    int end =
        snprintf(path, sizeof path, "%s%s%s%s%s%s%s%s", is_cut ? "..." : "",
                 is_cut ? above + strlen(above) - PATH_SHOWN : above, *above ? "/" : "",
                 sorts[step->sort], step->label.key ? " " : "", name_text(dump->base, step->label),
                 step->about.key ? " of " : "", name_text(dump->base, step->about));
    const struct {
        const char *before;
        uint32_t number;
    } numbers[] = {{" on ", (uint32_t)step->actors[0].id},
                   {" and ", (uint32_t)step->actors[1].id},
                   {" ~", step->likeness},
                   {" #", step->ordinal}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (numbers[i].number)
            end += snprintf(path + end, sizeof path - (size_t)end, "%s%u", numbers[i].before,
                            numbers[i].number);
    }
    return arena_copy_text(dump->base, &dump->arena, path);
}

static int compare_entries(const void *left, const void *right) {
    const struct listed_entry *a = left, *b = right;
    enum saved_sort sort = a->entry->sort;
    int order = compare_numbers(sort, b->entry->sort);
    if (!order && sort < SAVED_EVENT && sort != SAVED_NOTE) {
        order = compare_numbers(a->entry->actor, b->entry->actor);
        if (!order) order = text_compare(a->name, b->name);
        if (!order) order = strcmp(a->path, b->path);
    }
    return order ? order : (a->entry > b->entry) - (a->entry < b->entry);
}

static void list_entries(struct dump *dump) {
    const struct save *save = &dump->save;
    for (uint32_t i = 0; i < save->entries.count; i++) {
        const struct saved_entry *entry = &save->entries.items[i];
        davit_name label = save->scopes.items[entry->scope].step.label;
        const char *name =
            entry->sort == SAVED_NOTE
                ? save->values.items[entry->value]->key
                : name_text(dump->base, entry->sort == SAVED_FEATURE ? label : entry->name);
        if (entry->sort == SAVED_NOTE && !dump->names[entry->actor])
            dump->names[entry->actor] = name;
        dump->entries[i] =
            (struct listed_entry){entry, name ? name : "", dump->paths[entry->scope]};
    }
    qsort(dump->entries, save->entries.count, sizeof *dump->entries, compare_entries);
    for (uint32_t i = save->entries.count; i-- > 0;) dump->next[dump->entries[i].entry->sort] = i;
}

static davit_status list_runs(struct dump *dump) {
    VEC_EACH(column, &dump->save.columns) {
        VEC_EACH(run, &column->runs) {
            struct listed_run listed = {column, name_text(dump->base, column->type), *run};
            if (run->count) TRY(VEC_PUSH(dump->base, &dump->runs, listed));
        }
    }
    if (dump->runs.count)
        qsort(dump->runs.items, dump->runs.count, sizeof *dump->runs.items, compare_firsts);
    return DAVIT_OK;
}

static void *take(struct dump *dump, uint32_t count, size_t size) {
    return arena_alloc(dump->base, &dump->arena, (count + (size_t)1) * size);
}

/* It takes all its memory first, so that a failure leaves no half of a tree. */
static davit_status dump_save(struct dump *dump) {
    const struct save *save = &dump->save;
    const char ***spare = (const char ***)take(dump, save->scopes.count, sizeof *spare);
    dump->paths = (const char **)take(dump, save->scopes.count, sizeof *dump->paths);
    dump->names = (const char **)take(dump, save->actor_count, sizeof *dump->names);
    dump->entries = take(dump, save->entries.count, sizeof *dump->entries);
    dump->held = take(dump, save->columns.count, sizeof *dump->held);
    if (!spare || !dump->paths || !dump->names || !dump->entries || !dump->held)
        return DAVIT_NO_MEMORY;
    for (uint32_t i = 0; i < save->scopes.count; i++) {
        dump->paths[i] = i ? make_path(dump, &save->scopes.items[i]) : "world";
        if (!dump->paths[i]) return DAVIT_NO_MEMORY;
    }
    TRY(list_runs(dump));
    list_entries(dump);
    tell_all(dump, spare);
    return DAVIT_OK;
}

davit_status davit_inspect_save(davit_host *host, const char *path,
                                const struct davit_tree_visitor *visitor) {
    struct dump dump = {.base = &host->base, .to = visitor};
    davit_status status = save_read_file(dump.base, path, &dump.save);
    if (!status) status = dump_save(&dump);
    VEC_FREE(dump.base, &dump.runs);
    arena_free(dump.base, &dump.arena);
    save_free(dump.base, &dump.save);
    return status ? fail_within(dump.base, status, "cannot read '%.400s'", path) : DAVIT_OK;
}

bool davit_inspect_is_save(davit_host *host, const char *path) {
    char start[SAVE_MAGIC_SIZE] = "";
    size_t size, alike = 0;
    if (file_peek(&host->base, path, start, sizeof start, &size)) return false;
    if (size > sizeof start) size = sizeof start;
    for (size_t i = 0; i < size; i++) alike += start[i] == save_magic[i];
    return 2 * alike > size || (!start[0] && path_has_suffix(path, ".save"));
}
