#include "replication/packet.h"

#include "base/error.h"
#include "base/kind.h"
#include "base/names.h"

#include <string.h>

/* How many of a property's `name`, `type` and `feature` are used. */
static unsigned name_count(enum property_sort sort) {
    return sort == PROPERTY_FIELD ? 3 : sort >= PROPERTY_FACT;
}

static void put_bytes(struct packet_writer *writer, const void *bytes, size_t size) {
    if (!writer->status)
        writer->status = VEC_RESERVE(writer->base, &writer->bytes, writer->bytes.count + size);
    if (writer->status) return;
    memcpy(writer->bytes.items + writer->bytes.count, bytes, size);
    writer->bytes.count += (uint32_t)size;
}

static void put_byte(struct packet_writer *writer, uint64_t byte) {
    put_bytes(writer, &(uint8_t){(uint8_t)byte}, 1);
}

static void put_number(struct packet_writer *writer, uint64_t number) {
    for (; number >= 0x80; number >>= 7) put_byte(writer, number | 0x80);
    put_byte(writer, number);
}

void packet_put_text(struct packet_writer *writer, enum record_code code, const char *text) {
    put_byte(writer, code);
    put_byte(writer, strlen(text));
    put_bytes(writer, text, strlen(text));
}

/* The name's number. A new one is a record of its own, so ask before another record begins. */
static uint64_t word_for(struct packet_writer *writer, davit_name name) {
    if (!name.key || writer->status) return 0;
    uintptr_t number = (uintptr_t)map_get(&writer->numbers, name.spelling);
    if (number) return number;
    number = writer->words.count + 1;
    writer->status = VEC_RESERVE(writer->base, &writer->words, number);
    if (!writer->status)
        writer->status = map_put(writer->base, &writer->numbers, name.spelling, (void *)number);
    if (writer->status) return 0;
    writer->words.items[writer->words.count++] = name;
    packet_put_text(writer, RECORD_WORD, name_text(writer->base, name));
    return number;
}

void packet_begin(struct packet_writer *writer, bool whole) {
    static const uint8_t header[PACKET_HEADER] = {'d', 'v', PACKET_FORMAT};
    writer->status = DAVIT_OK;
    writer->bytes.count = 0;
    put_bytes(writer, header, sizeof header);
    if (!whole) return;
    VEC_EACH(word, &writer->words)
        packet_put_text(writer, RECORD_WORD, name_text(writer->base, *word));
}

void packet_put_actor(struct packet_writer *writer, const struct actor_snapshot *actor) {
    uint64_t class = word_for(writer, actor->class);
    uint64_t feature = word_for(writer, actor->feature);
    put_byte(writer, RECORD_ACTOR);
    put_number(writer, actor->id);
    put_number(writer, class);
    put_number(writer, feature);
}

void packet_put_gone(struct packet_writer *writer, uint64_t id) {
    put_byte(writer, RECORD_GONE);
    put_number(writer, id);
}

void packet_put_property(struct packet_writer *writer, enum record_code code,
                         const struct property *property) {
    const davit_name names[] = {property->name, property->type, property->feature};
    uint64_t words[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) words[i] = word_for(writer, names[i]);
    uint64_t word = property->kind == DAVIT_KIND_NAME ? word_for(writer, property->value.name) : 0;

    put_byte(writer, code);
    put_byte(writer, property->sort);
    for (unsigned i = 0; i < name_count(property->sort); i++) put_number(writer, words[i]);
    if (code == RECORD_DROP) return;
    if (property->sort == PROPERTY_FIELD) put_byte(writer, property->kind);
    const struct kind *kind = kind_of(property->kind);
    uint8_t encoded[KIND_WIDTH_LIMIT];
    if (kind->encode) {
        kind->encode(kind, &property->value, encoded);
        put_bytes(writer, encoded, kind->width);
    } else if (kind->width) {
        put_number(writer, property->kind == DAVIT_KIND_NAME ? word : property->value.id);
    }
}

void packet_seal(struct packet_writer *writer, uint32_t sequence) {
    little_endian_store(writer->bytes.items + PACKET_SIZE_AT, writer->bytes.count,
                        sizeof(uint32_t));
    little_endian_store(writer->bytes.items + PACKET_SEQUENCE_AT, sequence, sizeof(uint32_t));
}

void packet_writer_free(struct packet_writer *writer) {
    VEC_FREE(writer->base, &writer->bytes);
    VEC_FREE(writer->base, &writer->words);
    map_free(writer->base, &writer->numbers);
}

/* One parser serves both to check a packet and to apply it. Each sound record has a meaning in any
 * snapshot, so a packet that has passed the check cannot turn out to be bad half way. */
struct cursor {
    const uint8_t *bytes;
    size_t at, size;
    uint32_t word_count;
    const davit_name *words; /* NULL while checking */
    const char *fault;       /* the first; reading goes on harmlessly after it */
};

struct record {
    enum record_code code;
    char text[NAME_LIMIT + 1];
    uint64_t id;
    davit_name class, feature;
    struct property property;
};

static void expect(struct cursor *cursor, bool condition, const char *fault) {
    if (!condition && !cursor->fault) cursor->fault = fault;
}

static uint8_t take_byte(struct cursor *cursor) {
    expect(cursor, cursor->at < cursor->size, "a record is cut short");
    return cursor->fault ? 0 : cursor->bytes[cursor->at++];
}

static uint64_t take_number(struct cursor *cursor) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = take_byte(cursor);
        expect(cursor, shift < 63 || byte <= 1, "a number is too large");
        if (cursor->fault) return 0;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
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

static davit_name take_word(struct cursor *cursor, bool required) {
    uint64_t number = take_number(cursor);
    expect(cursor, number <= cursor->word_count && (number || !required),
           "a word has not been spelled out");
    return cursor->words && number && !cursor->fault ? cursor->words[number - 1] : (davit_name){0};
}

static uint64_t take_actor(struct cursor *cursor) {
    uint64_t id = take_number(cursor);
    expect(cursor, id > ANCHOR_ID, "an actor has a reserved number");
    return id;
}

static void take_value(struct cursor *cursor, struct property *property) {
    if (property->sort == PROPERTY_FIELD) {
        property->kind = take_byte(cursor);
        expect(cursor, kind_of(property->kind)->width, "a field is of no known kind");
    } else if (property->sort == PROPERTY_OWNER || property->sort == PROPERTY_ROOT) {
        property->kind = DAVIT_KIND_ACTOR;
    }
    const struct kind *kind = kind_of(property->kind);
    if (kind->decode) {
        const uint8_t *encoded = cursor->bytes + cursor->at;
        for (uint32_t i = 0; i < kind->width; i++) take_byte(cursor);
        const char *fault = cursor->fault ? NULL : kind->decode(kind, encoded, &property->value);
        expect(cursor, !fault, fault);
    } else if (property->kind == DAVIT_KIND_NAME) {
        property->value.name = take_word(cursor, false);
    } else if (kind->width) {
        property->value.id = take_number(cursor);
    }
}

static void take_property(struct cursor *cursor, bool with_value, struct property *property) {
    davit_name *names[] = {&property->name, &property->type, &property->feature};
    *property = (struct property){.sort = take_byte(cursor)};
    expect(cursor, property->sort < PROPERTY_SORTS, "a trait is of no known sort");
    for (unsigned i = 0; i < name_count(property->sort); i++) *names[i] = take_word(cursor, true);
    if (with_value) take_value(cursor, property);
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
    case RECORD_GONE: record->id = take_actor(cursor); break;
    case RECORD_SET:
    case RECORD_DROP: take_property(cursor, record->code == RECORD_SET, &record->property); break;
    default: expect(cursor, false, "a record is of no known sort");
    }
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

    struct cursor cursor = {bytes, PACKET_HEADER, size, sequence ? turn->words : 0, NULL, NULL};
    bool has_actor = false;
    while (cursor.at < size) {
        size_t start = cursor.at;
        struct record record;
        take_record(&cursor, &record);
        has_actor = has_actor || record.code == RECORD_ACTOR;
        expect(&cursor, has_actor || record.code < RECORD_SET, "a trait belongs to no actor");
        if (cursor.fault)
            return fail(base, DAVIT_BAD_PACKET, "at byte %zu of the packet, %s", start,
                        cursor.fault);
    }
    *turn = (struct packet_turn){sequence + 1, cursor.word_count};
    return DAVIT_OK;
}

static void blank_actor(struct actor_snapshot *actor) {
    if (!actor) return;
    actor->gone = true;
    actor->properties.count = 0;
}

static davit_status apply_record(struct base *base, struct packet_reader *reader,
                                 const struct record *record, struct snapshot *snapshot) {
    davit_name word;
    switch (record->code) {
    case RECORD_WORD:
        TRY(name_intern(base, record->text, &word));
        return VEC_PUSH(base, &reader->words, word);
    case RECORD_EXPERIENCE:
        memcpy(snapshot->experience, record->text, strlen(record->text) + 1);
        break;
    case RECORD_ACTOR:
        TRY(snapshot_need(base, snapshot, record->id, &reader->actor));
        reader->actor->class = record->class;
        reader->actor->feature = record->feature;
        reader->actor->gone = false;
        break;
    case RECORD_GONE: blank_actor(map_get(&snapshot->by_id, record->id)); break;
    case RECORD_SET: return property_set(base, reader->actor, &record->property);
    case RECORD_DROP: property_drop(reader->actor, &record->property); break;
    }
    return DAVIT_OK;
}

davit_status packet_apply(struct base *base, struct packet_reader *reader, const uint8_t *bytes,
                          size_t size, struct snapshot *snapshot) {
    if (!reader->at && header_number(bytes, PACKET_SEQUENCE_AT) == 0) {
        reader->words.count = 0;
        snapshot->experience[0] = '\0';
        ACTORS_EACH(actor, snapshot) blank_actor(actor);
    }
    if (!reader->at) reader->at = PACKET_HEADER;
    while (reader->at < size) {
        struct cursor cursor = {bytes, reader->at, size, reader->words.count, reader->words.items,
                                NULL};
        struct record record;
        take_record(&cursor, &record);
        TRY(apply_record(base, reader, &record, snapshot));
        reader->at = cursor.at;
    }
    reader->at = 0;
    return DAVIT_OK;
}
