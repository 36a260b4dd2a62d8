#include "tools/soak/notes.h"

#include "tools/child.h"
#include "tools/json.h"
#include "tools/records.h"
#include "tools/soak/sample.h"
#include "tools/track/site.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NOTE_TEXTS = 4, SHOWN_LIMIT = 280, VALUE_SIZE = 320 };

/* Tabs and line ends become spaces, since all but paths go into scripts and messages. */
static void add_note(struct notes *notes, struct note note, const char *const texts[NOTE_TEXTS]) {
    const bool is_path = note.kind == DAVIT_PROBE_SCRIPT || note.kind == DAVIT_PROBE_FOLDER;
    size_t size = 0;
    for (size_t i = 0; i < NOTE_TEXTS; i++) size += strlen(texts[i]) + 1;
    char *at = must_have(malloc(size));
    char **members[NOTE_TEXTS] = {&note.feature, &note.name, &note.actor, &note.value};
    for (size_t i = 0; i < NOTE_TEXTS; i++) {
        *members[i] = at;
        for (const char *from = texts[i]; *from; from++)
            *at++ = !is_path && strchr("\t\n", *from) ? ' ' : *from;
        *at++ = '\0';
    }
    *ARRAY_ADD(notes->items, notes->count) = note;
}

struct taking {
    struct notes *notes;
    davit_scope world;
    const struct cast *cast;
};

static const char *name_of(const struct cast *cast, davit_actor actor) {
    for (size_t i = 0; cast && actor.id && i < cast->names.count; i++) {
        if (davit_actor_equal(cast->actors[i], actor)) return cast->names.items[i];
    }
    return NULL;
}

/* A value that is too long for a note ends with a hash of it all. */
struct spelled {
    char text[VALUE_SIZE];
    size_t length;
    uint64_t hash;
    uint32_t parts; /* of the number or vector at hand */
    bool has_name;  /* from the script */
};

static void spell(struct spelled *spelled, const char *text) {
    spelled->hash = hash_text(spelled->hash, text);
    for (; *text; text++, spelled->length++) {
        if (spelled->length < SHOWN_LIMIT) spelled->text[spelled->length] = *text;
    }
}

static void spell_part(void *user, const char *part, bool is_text) {
    struct spelled *spelled = user;
    (void)is_text;
    if (spelled->parts++) spell(spelled, ",");
    spell(spelled, part);
}

/* Every byte counts, tabs and line ends too. */
static void spell_text(struct spelled *spelled, const char *text) {
    cJSON *string = must_have(cJSON_CreateStringReference(text));
    char *quoted = must_have(cJSON_PrintUnformatted(string));
    spell(spelled, quoted);
    cJSON_free(quoted);
    cJSON_Delete(string);
}

/* A handle differs from host to host, so an actor goes by its name in the script, or else by its
 * class and, in a reference, by what it is like. */
static void spell_actor(const struct taking *taking, davit_actor actor, uint64_t likeness,
                        struct spelled *spelled) {
    const char *name = name_of(taking->cast, actor);
    char text[VALUE_SIZE] = "none";
    spelled->has_name = spelled->has_name || name;
    if (name && davit_actor_is_alive(taking->world, actor))
        snprintf(text, sizeof text, "%s", name);
    else if (davit_actor_is_alive(taking->world, actor))
        snprintf(text, sizeof text, likeness ? "a %s with the hash %016" PRIx64 : "a %s",
                 davit_actor_class_name(taking->world, actor), likeness);
    spell(spelled, text);
}

static void spell_value(const struct taking *taking, const davit_value *value, uint64_t likeness,
                        struct spelled *spelled) {
    spelled->parts = 0;
    if (value->kind == DAVIT_KIND_NAME) {
        spell(spelled, "'");
        spell(spelled, davit_name_text(taking->world, value->as.name));
        spell(spelled, "'");
    } else if (value->kind == DAVIT_KIND_TEXT) {
        spell_text(spelled, value->as.text);
    } else if (value->kind == DAVIT_KIND_ACTOR) {
        spell_actor(taking, value->as.actor, likeness, spelled);
    } else if (value->kind == DAVIT_KIND_LIST) {
        spell(spelled, "[");
        DAVIT_VALUE_EACH(item, value->as.items) {
            spell(spelled, item == value->as.items ? "" : "; ");
            spell(spelled, item->key ? item->key : "");
            spell(spelled, item->key ? " " : "");
            spell_value(taking, item, 0, spelled);
        }
        spell(spelled, "]");
    } else {
        davit_inspect_print(taking->world, value, spell_part, spelled);
    }
}

static void take_item(void *user, const davit_probe_item *item) {
    const struct taking *taking = user;
    const char *name = name_of(taking->cast, item->actor);
    const char *actor = name ? name : item->class_name;
    struct spelled value = {0};
    spell_value(taking, &item->value, item->likeness, &value);
    if (value.length > SHOWN_LIMIT)
        snprintf(value.text + SHOWN_LIMIT, VALUE_SIZE - SHOWN_LIMIT,
                 "... with the hash %016" PRIx64, value.hash);
    char frame[STACK_SIZE];
    stack_of_function(frame, item->code);
    struct note note = {.kind = item->kind,
                        .named = name != NULL,
                        .flag = item->flag || value.has_name,
                        .count = item->count};
    add_note(taking->notes, note,
             (const char *[]){item->feature, item->name, actor ? actor : "",
                              *frame ? frame : value.text});
}

struct notes notes_of_state(davit_scope world, const struct cast *cast) {
    struct notes notes = {0};
    davit_probe_state(world, take_item, &(struct taking){&notes, world, cast});
    notes_sort(&notes);
    return notes;
}

static davit_status take_declaration(const davit_value *event, void *notes) {
    char *payload = sample_payload(event);
    add_note(
        notes, (struct note){.kind = DAVIT_PROBE_DECLARED, .count = 1},
        (const char *[]){record_text(event, "feature"), record_text(event, "name"), "", payload});
    free(payload);
    return DAVIT_OK;
}

static void take_initial(void *user, const davit_probe_item *item) {
    const struct taking *taking = user;
    if (item->kind != DAVIT_PROBE_FIELD || !name_of(taking->cast, item->actor)) return;
    davit_probe_item initial = *item;
    initial.kind = DAVIT_PROBE_INITIAL;
    initial.count = item->value.kind;
    take_item(user, &initial);
}

struct notes notes_of_interests(davit_scope world, const struct cast *cast) {
    struct notes notes = {0};
    davit_probe_state(world, take_initial, &(struct taking){&notes, world, cast});
    davit_probe_interests(world, take_item, &(struct taking){&notes, world, NULL});
    davit_reflect(world, (davit_reflect_desc){.topic = DAVIT_REFLECT_EVENTS,
                                              .visit = take_declaration,
                                              .user = &notes});
    return notes;
}

static void take_change(void *user, const davit_probe_item *item) {
    const struct notes *notes = ((const struct taking *)user)->notes;
    if (item->kind != DAVIT_PROBE_CHANGES) return;
    for (size_t i = 0; i < notes->count; i++) {
        const struct note *note = &notes->items[i];
        if (!strcmp(note->name, item->name) && !strcmp(note->feature, item->feature)) return;
    }
    take_item(user, item);
}

void notes_add_changes(struct notes *notes, davit_scope world) {
    davit_probe_manifests(world, take_change, &(struct taking){notes, world, NULL});
}

void notes_add_copy(struct notes *notes, const struct note *note) {
    add_note(notes, *note, (const char *[]){note->feature, note->name, note->actor, note->value});
}

void notes_free(struct notes *notes) {
    for (size_t i = 0; i < notes->count; i++) free(notes->items[i].feature);
    free(notes->items);
    *notes = (struct notes){0};
}

/* All at once, since a stream may write each line by itself. */
void notes_print(const struct notes *notes, FILE *to) {
    struct buffer text = {0};
    FILE *out = buffer_open(&text);
    for (size_t i = 0; i < notes->count; i++) {
        const struct note *note = &notes->items[i];
        const char *texts[NOTE_TEXTS] = {note->feature, note->name, note->actor, note->value};
        fprintf(out, "%d %d %d %" PRIu64, (int)note->kind, note->named, note->flag, note->count);
        for (size_t j = 0; j < NOTE_TEXTS; j++) {
            fputc('\t', out);
            child_escape(out, texts[j]);
        }
        fputc('\n', out);
    }
    fclose(out);
    if (text.size) fwrite(text.bytes, 1, text.size, to);
    free(text.bytes);
}

void note_print(FILE *out, davit_probe_kind kind, const char *feature, const char *name,
                const char *value, uint64_t count) {
    struct notes notes = {0};
    add_note(&notes, (struct note){.kind = kind, .count = count},
             (const char *[]){feature, name, "", value});
    notes_print(&notes, out);
    notes_free(&notes);
}

void notes_scan(struct notes *notes, char *line) {
    struct note note = {.kind = (davit_probe_kind)strtoul(line, &line, 10)};
    note.named = strtoul(line, &line, 10);
    note.flag = strtoul(line, &line, 10);
    note.count = strtoull(line, &line, 10);
    strsep(&line, "\t");
    const char *texts[NOTE_TEXTS];
    for (size_t i = 0; i < NOTE_TEXTS; i++) {
        if (!line) return;
        texts[i] = child_unescape(strsep(&line, "\t"));
    }
    add_note(notes, note, texts);
}

/* Orders by what a note is about, with named actors first: they make the clearest messages. */
static int compare_subjects(const void *left, const void *right) {
    const struct note *a = left;
    const struct note *b = right;
    int order = (int)a->kind - (int)b->kind;
    if (!order) order = b->named - a->named;
    if (!order) order = strcmp(a->feature, b->feature);
    if (!order) order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->actor, b->actor);
}

static int compare_notes(const void *a, const void *b) {
    int order = compare_subjects(a, b);
    return order ? order : strcmp(((const struct note *)a)->value, ((const struct note *)b)->value);
}

void notes_sort(struct notes *notes) {
    if (!notes->count) return;
    qsort(notes->items, notes->count, sizeof *notes->items, compare_notes);
    struct note *last = notes->items;
    for (struct note *note = last + 1; note < notes->items + notes->count; note++) {
        if (compare_notes(last, note)) {
            *++last = *note;
            continue;
        }
        last->count += note->count;
        last->flag |= note->flag;
        free(note->feature);
    }
    notes->count = (size_t)(last - notes->items) + 1;
}

void notes_compare(const struct notes *a, const struct notes *b,
                   bool (*visit)(void *user, const struct mismatch *), void *user) {
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        int order = i == a->count   ? 1
                    : j == b->count ? -1
                                    : compare_notes(a->items + i, b->items + j);
        struct mismatch mismatch = {order <= 0 ? a->items + i : b->items + j, a, b, 0, 0};
        if (order <= 0) mismatch.in_a = a->items[i++].count;
        if (order >= 0) mismatch.in_b = b->items[j++].count;
        if (mismatch.in_a != mismatch.in_b && visit(user, &mismatch)) return;
    }
}

const struct note *notes_counterpart(const struct notes *notes, const struct note *note) {
    if (!notes->count) return NULL;
    return bsearch(note, notes->items, notes->count, sizeof *note, compare_subjects);
}

static char *value_text(const struct mismatch *mismatch, const char *otherwise) {
    const struct note *note = mismatch->note;
    if (note->kind != DAVIT_PROBE_SETTING && !note->named)
        return text_format("%s is %s on %" PRIu64 " of class %s, and on %" PRIu64 " %s", note->name,
                           note->value, mismatch->in_a, note->actor, mismatch->in_b, otherwise);
    const struct note *a = notes_counterpart(mismatch->a, note);
    const struct note *b = notes_counterpart(mismatch->b, note);
    const char *lacking = note_is_of_hierarchy(note) ? "none" : "absent";
    return text_format("%s%s%s%s is %s, and %s %s", note->named ? "" : "the setting ", note->name,
                       note->named ? " of " : "", note->actor, a ? a->value : lacking,
                       b ? b->value : lacking, otherwise);
}

char *mismatch_text(const struct mismatch *mismatch, const char *otherwise) {
    const struct note *note = mismatch->note;
    uint64_t a = mismatch->in_a;
    uint64_t b = mismatch->in_b;
    switch (note->kind) {
    case DAVIT_PROBE_FIELD:
    case DAVIT_PROBE_REFERENCE:
    case DAVIT_PROBE_SETTING: return value_text(mismatch, otherwise);
    case DAVIT_PROBE_FEATURE:
        return text_format("%s is %sactive, unlike %s", note->name, a ? "" : "not ", otherwise);
    case DAVIT_PROBE_ENTRY:
        return text_format("%s holds %" PRIu64 " of the ledger's entries for %s, and %" PRIu64
                           " %s",
                           note->feature, a, note->name, b, otherwise);
    case DAVIT_PROBE_ACTOR:
        if (note->named)
            return text_format("%s is %s, unlike %s", note->actor, a ? "alive" : "gone", otherwise);
        return text_format("the class %s has %" PRIu64 " unnamed actor%s, and %" PRIu64 " %s",
                           note->name, a, plural(a), b, otherwise);
    default:
        if (note->named)
            return text_format("%s %s %s, unlike %s", note->actor, a ? "has" : "lacks", note->name,
                               otherwise);
        return text_format("%s is on %" PRIu64 " of class %s, and on %" PRIu64 " %s", note->name, a,
                           note->actor, b, otherwise);
    }
}

const char *name_without_feature(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

/* `listed` is "Type.field" or "Type.*", with or without its feature. */
static bool names_field(const char *listed, const struct note *note) {
    const char *bare = name_without_feature(listed);
    size_t feature = (size_t)(bare - listed);
    if (feature &&
        (strlen(note->feature) != feature - 1 || strncasecmp(listed, note->feature, feature - 1)))
        return false;
    const char *field = name_without_feature(note->name);
    if (text_has_suffix(bare, ".*")) return !strncasecmp(bare, field, strlen(bare) - 1);
    return !word_compare(bare, field);
}

bool changes_excuse(const struct notes *changes, const struct note *note, const char *feature) {
    bool is_field = note->kind == DAVIT_PROBE_FIELD || note->kind == DAVIT_PROBE_REFERENCE;
    for (size_t i = 0; is_field && i < changes->count; i++) {
        const struct note *listed = &changes->items[i];
        if ((!feature || !word_compare(listed->feature, feature)) &&
            names_field(listed->name, note))
            return true;
    }
    return false;
}
