/* One parser serves both to check a packet and to apply it. Each sound record has a meaning in any
 * picture, so a packet that has passed the check cannot turn out to be bad half way. */
#include "base/error.h"
#include "base/names.h"
#include "base/values.h"
#include "replication/packet.h"

#include <string.h>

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
    struct trait trait;
};

static void expect(struct cursor *cursor, bool condition, const char *fault) {
    if (!condition && !cursor->fault) cursor->fault = fault;
}

static uint8_t take_byte(struct cursor *cursor) {
    expect(cursor, cursor->at < cursor->size, "a record is cut short");
    return cursor->fault ? 0 : cursor->bytes[cursor->at++];
}

static uint64_t take_fixed(struct cursor *cursor, uint32_t size) {
    uint64_t number = 0;
    for (uint32_t i = 0; i < size; i++) number |= (uint64_t)take_byte(cursor) << (8 * i);
    return number;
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

static void take_lanes(struct cursor *cursor, struct trait *trait) {
    uint32_t lane = kind_lane(trait->kind);
    for (uint32_t at = 0; at < kind_width(trait->kind); at += lane) {
        uint64_t number = take_fixed(cursor, lane);
        if (lane == sizeof number)
            trait->value.raw[0] = number;
        else
            memcpy((char *)trait->value.raw + at, &(uint32_t){(uint32_t)number}, lane);
    }
}

static void take_value(struct cursor *cursor, struct trait *trait) {
    if (trait->sort == TRAIT_FIELD) {
        trait->kind = take_byte(cursor);
        expect(cursor, kind_width(trait->kind), "a field is of no known kind");
    } else if (trait->sort == TRAIT_OWNER || trait->sort == TRAIT_ROOT) {
        trait->kind = DAVIT_KIND_ACTOR;
    }
    if (trait->kind == DAVIT_KIND_BOOL) {
        uint8_t byte = take_byte(cursor);
        expect(cursor, byte <= 1, "a bool is neither true nor false");
        memcpy(trait->value.raw, &(bool){byte}, sizeof(bool));
    } else if (trait->kind == DAVIT_KIND_NAME) {
        trait->value.name = take_word(cursor, false);
    } else if (trait->kind == DAVIT_KIND_ACTOR) {
        trait->value.id = take_number(cursor);
    } else {
        take_lanes(cursor, trait);
    }
}

static void take_trait(struct cursor *cursor, bool with_value, struct trait *trait) {
    davit_name *names[] = {&trait->name, &trait->type, &trait->feature};
    *trait = (struct trait){.sort = take_byte(cursor)};
    expect(cursor, trait->sort < TRAIT_SORTS, "a trait is of no known sort");
    for (unsigned i = 0; i < trait_name_count(trait->sort); i++)
        *names[i] = take_word(cursor, true);
    if (with_value) take_value(cursor, trait);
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
    case RECORD_DROP: take_trait(cursor, record->code == RECORD_SET, &record->trait); break;
    default: expect(cursor, false, "a record is of no known sort");
    }
}

static uint32_t header_number(const uint8_t *bytes, size_t at) {
    return (uint32_t)take_fixed(&(struct cursor){.bytes = bytes, .at = at, .size = PACKET_HEADER},
                                sizeof(uint32_t));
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

static void portrait_blank(struct portrait *portrait) {
    if (!portrait) return;
    portrait->gone = true;
    portrait->traits.count = 0;
}

static davit_status apply_record(struct base *base, struct packet_reader *reader,
                                 const struct record *record, struct picture *picture) {
    davit_name word;
    switch (record->code) {
    case RECORD_WORD:
        TRY(name_intern(base, record->text, &word));
        return VEC_PUSH(base, &reader->words, word);
    case RECORD_EXPERIENCE:
        memcpy(picture->experience, record->text, strlen(record->text) + 1);
        break;
    case RECORD_ACTOR:
        TRY(picture_need(base, picture, record->id, &reader->portrait));
        reader->portrait->class = record->class;
        reader->portrait->feature = record->feature;
        reader->portrait->gone = false;
        break;
    case RECORD_GONE: portrait_blank(map_get(&picture->by_id, record->id)); break;
    case RECORD_SET: return portrait_set(base, reader->portrait, &record->trait);
    case RECORD_DROP: portrait_drop(reader->portrait, &record->trait); break;
    }
    return DAVIT_OK;
}

davit_status packet_apply(struct base *base, struct packet_reader *reader, const uint8_t *bytes,
                          size_t size, struct picture *picture) {
    if (!reader->at && header_number(bytes, PACKET_SEQUENCE_AT) == 0) {
        reader->words.count = 0;
        picture->experience[0] = '\0';
        LIST_EACH(struct portrait, portrait, &picture->portraits, in_picture) {
            portrait_blank(portrait);
        }
    }
    if (!reader->at) reader->at = PACKET_HEADER;
    while (reader->at < size) {
        struct cursor cursor = {bytes, reader->at, size, reader->words.count, reader->words.items,
                                NULL};
        struct record record;
        take_record(&cursor, &record);
        TRY(apply_record(base, reader, &record, picture));
        reader->at = cursor.at;
    }
    reader->at = 0;
    return DAVIT_OK;
}
