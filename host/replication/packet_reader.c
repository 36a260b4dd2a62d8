/* Checking packets, and applying them to a snapshot. */
#include "replication/packet.h"

#include "base/error.h"
#include "base/names.h"
#include "base/values.h"
#include "base/varint.h"

#include <string.h>

/* One parser serves both to check a packet and to apply it. Each sound record has a meaning in any
 * snapshot, so a packet that has passed the check cannot turn out to be bad half way. */
struct cursor {
    const uint8_t *bytes;
    size_t at, size;
    uint32_t word_count;
    const davit_name *words; /* NULL while checking */
    const char *fault;       /* the first; reading goes on harmlessly after it */
    struct base *base;
    struct arena *arena; /* for a text or a list; NULL while checking */
    size_t text, items;  /* of the value at hand, so far */
    char *spelled;       /* in a client's message, where names are so: room for the latest */
};

struct record {
    enum record_code code;
    size_t end; /* in its packet */
    char text[NAME_LIMIT + 1];
    uint64_t id;
    davit_name class, feature;
    struct property property;
    davit_value value; /* for the property, if it has yet to be stored */
};

static void expect(struct cursor *cursor, bool condition, const char *fault) {
    if (!condition && !cursor->fault) cursor->fault = fault;
}

static uint8_t take_byte(struct cursor *cursor) {
    expect(cursor, cursor->at < cursor->size, "a record is cut short");
    return cursor->fault ? 0 : cursor->bytes[cursor->at++];
}

NO_INLINE static uint64_t take_long_number(struct cursor *cursor) {
    uint64_t number;
    size_t length;
    expect(cursor, cursor->at < cursor->size, "a record is cut short");
    if (cursor->fault) return 0;
    enum varint_fault fault =
        varint_take(cursor->bytes + cursor->at, cursor->size - cursor->at, &number, &length);
    cursor->at += length;
    expect(cursor, fault != VARINT_CUT_SHORT, "a record is cut short");
    expect(cursor, fault != VARINT_TOO_LARGE, "a number is too large");
    return fault ? 0 : number;
}

ALWAYS_INLINE uint64_t take_number(struct cursor *cursor) {
    bool is_byte =
        cursor->at < cursor->size && cursor->bytes[cursor->at] < VARINT_MORE && !cursor->fault;
    return is_byte ? cursor->bytes[cursor->at++] : take_long_number(cursor);
}

static void take_text(struct cursor *cursor, char text[NAME_LIMIT + 1]) {
    uint8_t length = take_byte(cursor);
    uint8_t at = 0;
    expect(cursor, length <= NAME_LIMIT, "a name is too long");
    for (; at < length && !cursor->fault; at++) {
        text[at] = (char)take_byte(cursor);
        expect(cursor, text[at], "a name has a zero byte in it");
    }
    text[at] = '\0';
}

ALWAYS_INLINE davit_name take_word(struct cursor *cursor, bool required) {
    uint64_t number = take_number(cursor);
    expect(cursor, number <= cursor->word_count && (number || !required),
           "a word has not been spelled out");
    return cursor->words && number && !cursor->fault ? cursor->words[number - 1] : (davit_name){0};
}

static const char no_memory[] = "memory ran out", unknown_name[] = "a name is unknown";

/* One that is a value, or the key of one. */
static davit_name take_name(struct cursor *cursor) {
    if (!cursor->spelled) return take_word(cursor, false);
    if (cursor->fault) return (davit_name){0};
    take_text(cursor, cursor->spelled);
    const davit_name name = name_lookup(cursor->base, cursor->spelled);
    expect(cursor, name.key || !*cursor->spelled, unknown_name);
    return name;
}

static uint64_t take_actor(struct cursor *cursor) {
    uint64_t id = take_number(cursor);
    expect(cursor, id > ANCHOR_ID, "an actor has a reserved number");
    return id;
}

/* NULL while checking, and for want of memory. */
static void *take_room(struct cursor *cursor, size_t size) {
    if (!cursor->arena || cursor->fault) return NULL;
    void *room = arena_alloc(cursor->base, cursor->arena, size);
    expect(cursor, room, no_memory);
    return room;
}

/* How many of something follow, each of a byte at least. */
static size_t take_count(struct cursor *cursor, size_t *total, size_t limit, const char *fault) {
    uint64_t count = take_number(cursor);
    expect(cursor, count <= cursor->size - cursor->at, "a record is cut short");
    expect(cursor, count <= limit - *total, fault);
    if (cursor->fault) return 0;
    *total += count;
    return count;
}

static const char *take_long_text(struct cursor *cursor) {
    size_t length = take_count(cursor, &cursor->text, TEXT_LIMIT, "a text is too long");
    const char *text = (const char *)cursor->bytes + cursor->at;
    expect(cursor, utf8_span(text, length) == length, "a text is not UTF-8");
    cursor->at += length;
    char *copy = take_room(cursor, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

static davit_kind take_kind(struct cursor *cursor) {
    davit_kind kind = take_byte(cursor);
    expect(cursor, kind_of(kind)->width, "a field is of no known kind");
    return cursor->fault ? DAVIT_KIND_NONE : kind;
}

static void take_value(struct cursor *cursor, davit_value *value, unsigned depth);

/* A record is a list too, so there may be two levels for each that a field declares. */
static const davit_value *take_items(struct cursor *cursor, unsigned depth) {
    expect(cursor, depth < 2 * LIST_DEPTH_LIMIT, "lists nest too deep");
    size_t count = take_count(cursor, &cursor->items, ITEMS_LIMIT, "a list is too long");
    davit_value *items = take_room(cursor, (count + 1) * sizeof *items);
    for (size_t i = 0; i < count && !cursor->fault; i++) {
        davit_name key = take_name(cursor);
        davit_value item = {.key = key.key ? name_text(cursor->base, key) : NULL,
                            .kind = take_kind(cursor)};
        take_value(cursor, &item, depth + 1);
        if (items) items[i] = item;
    }
    return items;
}

static void take_value(struct cursor *cursor, davit_value *value, unsigned depth) {
    const struct kind *kind = kind_of(value->kind);
    if (kind->decode) {
        const uint8_t *encoded = cursor->bytes + cursor->at;
        expect(cursor, kind->width <= cursor->size - cursor->at, "a record is cut short");
        if (!cursor->fault) cursor->at += kind->width;
        const char *fault = cursor->fault ? NULL : kind->decode(kind, encoded, &value->as);
        expect(cursor, !fault, fault);
    } else if (value->kind == DAVIT_KIND_NAME) {
        value->as.name = take_name(cursor);
    } else if (value->kind == DAVIT_KIND_ACTOR) {
        value->as.actor.id = take_number(cursor);
    } else if (value->kind == DAVIT_KIND_TEXT) {
        value->as.text = take_long_text(cursor);
    } else if (value->kind == DAVIT_KIND_LIST) {
        value->as.items = take_items(cursor, depth);
    }
}

static void take_property(struct cursor *cursor, struct record *record) {
    struct property *property = &record->property;
    davit_name *names[] = {&property->name, &property->type, &property->feature};
    *property = (struct property){.sort = take_byte(cursor), .is_news = true};
    expect(cursor, property->sort < PROPERTY_SORTS, "a property is of no known sort");
    for (unsigned i = 0; i < property_name_count(property->sort); i++)
        *names[i] = take_word(cursor, true);
    if (record->code == RECORD_DROP) return;
    if (property->sort >= PROPERTY_FIELD) property->kind = take_kind(cursor);
    if (property->sort == PROPERTY_OWNER || property->sort == PROPERTY_ROOT)
        property->kind = DAVIT_KIND_ACTOR;
    record->value = (davit_value){.kind = property->kind};
    cursor->text = cursor->items = 0;
    take_value(cursor, &record->value, 0);
    if (!kinds[property->kind].is_stored)
        property_load(property, &record->value.as, kinds[property->kind].width);
}

static void take_payload(struct cursor *cursor, davit_value *payload) {
    *payload = (davit_value){.kind = DAVIT_KIND_LIST};
    cursor->text = cursor->items = 0;
    take_value(cursor, payload, 0);
}

static void take_record(struct cursor *cursor, struct record *record) {
    record->code = take_byte(cursor);
    switch (record->code) {
    case RECORD_WORD:
        take_text(cursor, record->text);
        expect(cursor, *record->text, "a word is empty");
        expect(cursor, ++cursor->word_count, "there are too many words");
        break;
    case RECORD_EXPERIENCE:
        take_text(cursor, record->text);
        expect(cursor, !strpbrk(record->text, "/\\"), "an experience is named by a path");
        break;
    case RECORD_ACTOR:
        record->id = take_actor(cursor);
        record->class = take_word(cursor, true);
        record->feature = take_word(cursor, true);
        break;
    case RECORD_GONE:
    case RECORD_HIDDEN: record->id = take_actor(cursor); break;
    case RECORD_EVENT:
        record->property.name = take_word(cursor, true);
        record->id = take_number(cursor);
        take_payload(cursor, &record->value);
        break;
    case RECORD_SET:
    case RECORD_DROP: take_property(cursor, record); break;
    default: expect(cursor, false, "a record is of no known sort");
    }
}

static bool is_of_actor(const struct record *record) {
    return (record->code == RECORD_SET || record->code == RECORD_DROP) &&
           record->property.sort <= PROPERTY_FIELD;
}

static uint32_t header_number(const uint8_t *bytes, size_t at) {
    return (uint32_t)little_endian_load(bytes + at, sizeof(uint32_t));
}

static davit_status check_header(struct base *base, const uint8_t *bytes, size_t size) {
    if (size < PACKET_HEADER || bytes[0] != 'd' || bytes[1] != 'v')
        return fail(base, DAVIT_BAD_PACKET, "these %zu bytes do not start as a packet does", size);
    if (bytes[2] != PACKET_FORMAT)
        return fail(base, DAVIT_BAD_PACKET, "the packet is of format %u, and this host reads %d",
                    bytes[2], PACKET_FORMAT);
    if (header_number(bytes, PACKET_SIZE_AT) != size)
        return fail(base, DAVIT_BAD_PACKET, "the packet should have %u bytes, and has %zu",
                    header_number(bytes, PACKET_SIZE_AT), size);
    return DAVIT_OK;
}

davit_status packet_check(struct base *base, const uint8_t *bytes, size_t size,
                          struct packet_turn *turn) {
    TRY(check_header(base, bytes, size));
    uint32_t sequence = header_number(bytes, PACKET_SEQUENCE_AT);
    if (sequence && sequence != turn->sequence)
        return fail(base, DAVIT_BAD_PACKET, "packet %u is out of turn: %u is due", sequence,
                    turn->sequence);

    struct cursor cursor = {bytes, PACKET_HEADER, size, .word_count = sequence ? turn->words : 0};
    bool has_actor = false;
    while (cursor.at < size) {
        size_t start = cursor.at;
        struct record record;
        take_record(&cursor, &record);
        has_actor = has_actor || record.code == RECORD_ACTOR;
        expect(&cursor, has_actor || !is_of_actor(&record), "a property belongs to no actor");
        if (cursor.fault)
            return fail(base, DAVIT_BAD_PACKET, "at byte %zu of the packet, %s", start,
                        cursor.fault);
    }
    *turn = (struct packet_turn){sequence + 1, cursor.word_count};
    return DAVIT_OK;
}

static void blank_actor(struct snapshot *snapshot, struct actor_snapshot *actor, bool is_hidden) {
    if (!actor) return;
    actor->gone = true;
    actor->is_hidden = is_hidden;
    actor->properties.count = 0;
    snapshot_make_due(snapshot, actor, DUE_ALL);
}

static void name_actor(struct snapshot *snapshot, struct actor_snapshot *actor,
                       const struct record *record) {
    if (actor->class.key != record->class.key || actor->feature.key != record->feature.key)
        snapshot_make_due(snapshot, actor, DUE_ALL);
    actor->class = record->class;
    actor->feature = record->feature;
    actor->gone = actor->is_hidden = false;
}

static davit_status set_property(struct base *base, struct snapshot *snapshot,
                                 struct actor_snapshot *actor, struct record *record) {
    struct property *property = &record->property;
    if (kinds[property->kind].is_stored)
        TRY(value_store(base, &record->value, &property->value.id));
    if (!is_of_actor(record)) return term_set(base, snapshot, property);
    bool is_plain = property->sort == PROPERTY_FIELD && property->kind != DAVIT_KIND_ACTOR &&
                    property->kind != DAVIT_KIND_LIST;
    snapshot_make_due(snapshot, actor, is_plain ? DUE_NEWS : DUE_ALL);
    return property_set(base, actor, property);
}

static davit_status apply_record(struct base *base, struct packet_reader *reader,
                                 struct record *record, struct snapshot *snapshot) {
    davit_name word;
    uint64_t payload;
    switch (record->code) {
    case RECORD_WORD:
        TRY(name_intern(base, record->text, &word));
        return VEC_PUSH(base, &reader->words, word);
    case RECORD_EXPERIENCE:
        memcpy(snapshot->experience, record->text, strlen(record->text) + 1);
        break;
    case RECORD_ACTOR:
        TRY(snapshot_need(base, snapshot, record->id, &reader->actor));
        name_actor(snapshot, reader->actor, record);
        break;
    case RECORD_GONE:
    case RECORD_HIDDEN:
        blank_actor(snapshot, map_get(&snapshot->by_id, record->id), record->code == RECORD_HIDDEN);
        break;
    case RECORD_EVENT:
        TRY(value_store(base, &record->value, &payload));
        return VEC_PUSH(base, &snapshot->events,
                        (struct arrived_event){record->property.name, record->id, payload});
    case RECORD_SET: return set_property(base, snapshot, reader->actor, record);
    case RECORD_DROP:
        if (!is_of_actor(record)) {
            term_drop(base, snapshot, &record->property);
            break;
        }
        property_drop(reader->actor, &record->property);
        snapshot_make_due(snapshot, reader->actor, DUE_ALL);
        break;
    }
    return DAVIT_OK;
}

/* Reads some records before it applies any, so that their actors can be fetched together. A batch
 * ends at a word, which the next record may need. */
static davit_status apply_batch(struct packet_reader *reader, struct cursor *cursor,
                                struct snapshot *snapshot) {
    struct record records[2 * SNAPSHOT_BATCH];
    uint64_t ids[SNAPSHOT_BATCH];
    size_t count = 0;
    size_t id_count = 0;
    do {
        struct record *record = &records[count++];
        take_record(cursor, record);
        if (cursor->fault) return DAVIT_NO_MEMORY;
        record->end = cursor->at;
        if (record->code == RECORD_ACTOR || record->code == RECORD_GONE)
            ids[id_count++] = record->id;
    } while (count < COUNT_OF(records) && id_count < COUNT_OF(ids) && cursor->at < cursor->size &&
             records[count - 1].code != RECORD_WORD);
    if (id_count) snapshot_prefetch(snapshot, ids, id_count);
    for (size_t i = 0; i < count; i++) {
        TRY(apply_record(cursor->base, reader, &records[i], snapshot));
        reader->at = records[i].end;
    }
    return DAVIT_OK;
}

davit_status packet_apply(struct base *base, struct packet_reader *reader, const uint8_t *bytes,
                          size_t size, struct snapshot *snapshot) {
    if (!reader->at && header_number(bytes, PACKET_SEQUENCE_AT) == 0) {
        reader->words.count = 0;
        snapshot->experience[0] = '\0';
        ACTORS_EACH(actor, snapshot) blank_actor(snapshot, actor, false);
        terms_clear(base, snapshot);
    }
    if (!reader->at) reader->at = PACKET_HEADER;
    while (reader->at < size) {
        struct arena arena = {0};
        struct cursor cursor = {
            bytes,        reader->at,     size, reader->words.count, reader->words.items,
            .base = base, .arena = &arena};
        davit_status status = apply_batch(reader, &cursor, snapshot);
        arena_free(base, &arena);
        TRY(status);
    }
    reader->at = 0;
    return DAVIT_OK;
}

/* What the other side has said goes into a log, as one line. */
static void copy_printable(char *to, size_t room, const char *from, size_t size) {
    size = utf8_span(from, size < room ? size : room - 1);
    for (size_t i = 0; i < size; i++)
        to[i] = (char)((unsigned char)from[i] < ' ' || from[i] == 0x7f ? '?' : from[i]);
    to[size] = '\0';
}

bool packet_read_farewell(const uint8_t *bytes, size_t size, char *cause, size_t room) {
    if (size < FAREWELL_HEADER || bytes[0] != 'd' || bytes[1] != 'f' || bytes[2] != PACKET_FORMAT)
        return false;
    copy_printable(cause, room, (const char *)bytes + FAREWELL_HEADER, size - FAREWELL_HEADER);
    return true;
}

davit_status message_read(struct base *base, struct arena *arena, const uint8_t *bytes, size_t size,
                          struct message *message) {
    char spelled[NAME_LIMIT + 1];
    struct cursor cursor = {bytes, 0, size, .base = base, .arena = arena, .spelled = spelled};
    static const uint8_t header[] = {'d', 'c', PACKET_FORMAT};
    for (size_t i = 0; i < sizeof header; i++)
        expect(&cursor, take_byte(&cursor) == header[i], "it does not start as a client's does");
    *message = (struct message){.code = take_byte(&cursor)};
    if (message->code == MESSAGE_REFUSAL) {
        take_text(&cursor, spelled);
        message->name = name_lookup(base, spelled);
    } else if (message->code == MESSAGE_EVENT) {
        message->name = take_name(&cursor);
        message->actor = take_number(&cursor);
        take_payload(&cursor, &message->payload);
        expect(&cursor, message->name.key, "an event has no name");
    } else {
        expect(&cursor, message->code == MESSAGE_READY, "it is of no known sort");
    }
    expect(&cursor, cursor.at == size, "it goes on after its end");
    if (!cursor.fault || cursor.fault == no_memory)
        return cursor.fault ? DAVIT_NO_MEMORY : DAVIT_OK;
    if (cursor.fault != unknown_name)
        return fail(base, DAVIT_BAD_PACKET, "it sent a malformed packet: %s", cursor.fault);
    copy_printable(spelled, sizeof spelled, spelled, strlen(spelled));
    return fail(base, DAVIT_UNKNOWN_NAME, "it sent the name '%s', which the server does not know",
                spelled);
}
