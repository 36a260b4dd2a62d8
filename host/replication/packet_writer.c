/* Writing packets. */
#include "replication/packet.h"

#include "base/error.h"
#include "base/names.h"
#include "base/values.h"
#include "base/varint.h"

#include <string.h>

/* Where `size` more bytes can go; NULL after a failure. */
ALWAYS_INLINE uint8_t *room_for(struct packet_writer *writer, size_t size) {
    if (!writer->status)
        writer->status = VEC_RESERVE(writer->base, &writer->bytes, writer->bytes.count + size);
    return writer->status ? NULL : writer->bytes.items + writer->bytes.count;
}

static void put_bytes(struct packet_writer *writer, const void *bytes, size_t size) {
    uint8_t *room = room_for(writer, size);
    if (!room) return;
    copy_small(room, bytes, size);
    writer->bytes.count += (uint32_t)size;
}

/* A code, a sort and a kind are each below 128, where a number is one byte. */
ALWAYS_INLINE void put_numbers(struct packet_writer *writer, const uint64_t *numbers,
                               size_t count) {
    uint8_t *at = room_for(writer, count * VARINT_LONGEST);
    if (!at) return;
    for (size_t i = 0; i < count; i++) at = varint_put(at, numbers[i]);
    writer->bytes.count = (uint32_t)(at - writer->bytes.items);
}

static void put_number(struct packet_writer *writer, uint64_t number) {
    put_numbers(writer, &number, 1);
}

static void put_byte(struct packet_writer *writer, uint64_t byte) {
    put_bytes(writer, &(uint8_t){(uint8_t)byte}, 1);
}

static void put_text(struct packet_writer *writer, const char *text) {
    put_byte(writer, strlen(text));
    put_bytes(writer, text, strlen(text));
}

void packet_put_text(struct packet_writer *writer, enum record_code code, const char *text) {
    put_byte(writer, code);
    put_text(writer, text);
}

void packet_repeat(struct packet_writer *writer, uint32_t start, uint32_t end) {
    uint8_t *room = start < end ? room_for(writer, end - start) : NULL;
    if (!room) return;
    memcpy(room, writer->bytes.items + start, end - start);
    writer->bytes.count += end - start;
}

NO_INLINE static uint64_t add_word(struct packet_writer *writer, davit_name name) {
    uintptr_t number = writer->words.count + 1;
    if (writer->status) return 0;
    writer->status = VEC_RESERVE(writer->base, &writer->words, number);
    if (!writer->status)
        writer->status = map_put(writer->base, &writer->numbers, name.spelling, (void *)number);
    if (writer->status) return 0;
    writer->words.items[writer->words.count++] = name;
    return number;
}

ALWAYS_INLINE uint64_t word_for(struct packet_writer *writer, davit_name name) {
    if (!name.key) return 0;
    uintptr_t number = (uintptr_t)map_get(&writer->numbers, name.spelling);
    return number ? number : add_word(writer, name);
}

void packet_put_actor(struct packet_writer *writer, const struct actor_snapshot *actor) {
    uint64_t class = word_for(writer, actor->class);
    uint64_t feature = word_for(writer, actor->feature);
    put_numbers(writer, (const uint64_t[]){RECORD_ACTOR, actor->id, class, feature}, 4);
}

void packet_put_whole_actor(struct packet_writer *writer, const struct actor_snapshot *actor) {
    packet_put_actor(writer, actor);
    VEC_EACH(property, &actor->properties) packet_put_property(writer, RECORD_SET, property);
}

void packet_put_gone(struct packet_writer *writer, enum record_code code, uint64_t id) {
    put_byte(writer, code);
    put_number(writer, id);
}

/* A raw write can leave anything in a name. */
static void put_name(struct packet_writer *writer, davit_name name) {
    const struct base *base = writer->base;
    bool is_word = name_is_valid(base, name) && strlen(name_text(base, name)) <= NAME_LIMIT;
    if (writer->spells_names)
        put_text(writer, is_word ? name_text(base, name) : "");
    else
        put_number(writer, is_word ? word_for(writer, name) : 0);
}

static void put_encoded(struct packet_writer *writer, const struct kind *kind, const void *bytes) {
    uint8_t *room = room_for(writer, kind->width);
    if (!room) return;
    kind->encode(kind, bytes, room);
    writer->bytes.count += kind->width;
}

static void put_value(struct packet_writer *writer, const davit_value *value) {
    if (kind_of(value->kind)->encode) {
        put_encoded(writer, kind_of(value->kind), &value->as);
    } else if (value->kind == DAVIT_KIND_NAME) {
        put_name(writer, value->as.name);
    } else if (value->kind == DAVIT_KIND_ACTOR) {
        put_number(writer, value->as.actor.id);
    } else if (value->kind == DAVIT_KIND_TEXT) {
        put_number(writer, strlen(value->as.text));
        put_bytes(writer, value->as.text, strlen(value->as.text));
    } else if (value->kind == DAVIT_KIND_LIST) {
        size_t count = 0;
        DAVIT_VALUE_EACH(item, value->as.items) count++;
        put_number(writer, count);
        DAVIT_VALUE_EACH(item, value->as.items) {
            put_name(writer, name_lookup(writer->base, item->key));
            put_byte(writer, item->kind);
            put_value(writer, item);
        }
    }
}

void packet_put_property(struct packet_writer *writer, enum record_code code,
                         const struct property *property) {
    const davit_name names[] = {property->name, property->type, property->feature};
    const struct kind *kind = kind_of(property->kind);
    uint64_t head[3 + COUNT_OF(names)] = {code, property->sort};
    size_t count = 2;
    for (unsigned i = 0; i < property_name_count(property->sort); i++)
        head[count++] = word_for(writer, names[i]);
    if (code == RECORD_SET && property->sort >= PROPERTY_FIELD) head[count++] = property->kind;
    if (code == RECORD_DROP || kind->encode) {
        put_numbers(writer, head, count);
        if (code == RECORD_SET) put_encoded(writer, kind, &property->value);
        return;
    }
    const davit_value value = value_load(writer->base, property->kind, &property->value);
    put_numbers(writer, head, count);
    put_value(writer, &value);
}

static void put_event(struct packet_writer *writer, davit_name name, uint64_t actor,
                      const davit_value *payload) {
    put_name(writer, name);
    put_number(writer, actor);
    put_value(writer, &(davit_value){.kind = DAVIT_KIND_LIST, .as.items = payload});
}

void packet_put_event(struct packet_writer *writer, davit_name name, uint64_t actor,
                      const davit_value *payload) {
    put_byte(writer, RECORD_EVENT);
    put_event(writer, name, actor, payload);
}

uint32_t packet_begin(struct packet_writer *writer) {
    static const uint8_t header[PACKET_HEADER] = {'d', 'v', PACKET_FORMAT};
    const uint32_t start = writer->bytes.count;
    put_bytes(writer, header, sizeof header);
    return start;
}

void packet_finish(struct packet_writer *writer, uint32_t start, uint32_t sequence,
                   uint32_t known_words) {
    const uint32_t first = start + PACKET_HEADER, end = writer->bytes.count;
    if (known_words < writer->words.count) {
        for (uint32_t i = known_words; i < writer->words.count; i++)
            packet_put_text(writer, RECORD_WORD, name_text(writer->base, writer->words.items[i]));
        const uint32_t words_end = writer->bytes.count;
        packet_repeat(writer, first, end);
        if (writer->status) return;
        memmove(writer->bytes.items + first, writer->bytes.items + end, words_end - first);
        writer->bytes.count = words_end;
    }
    if (writer->status) return;
    uint8_t *header = writer->bytes.items + start;
    little_endian_store(header + PACKET_SIZE_AT, writer->bytes.count - start, sizeof(uint32_t));
    little_endian_store(header + PACKET_SEQUENCE_AT, sequence, sizeof(uint32_t));
}

size_t packet_write_farewell(const char *cause, uint8_t *bytes) {
    const size_t length = strlen(cause);
    memcpy(bytes, (const uint8_t[FAREWELL_HEADER]){'d', 'f', PACKET_FORMAT}, FAREWELL_HEADER);
    memcpy(bytes + FAREWELL_HEADER, cause, length + 1);
    return FAREWELL_HEADER + length;
}

davit_status message_write(struct packet_writer *writer, const struct message *message) {
    writer->spells_names = true;
    put_bytes(writer, (const uint8_t[]){'d', 'c', PACKET_FORMAT, (uint8_t)message->code}, 4);
    if (message->code == MESSAGE_REFUSAL) put_name(writer, message->name);
    if (message->code == MESSAGE_EVENT)
        put_event(writer, message->name, message->actor, message->payload.as.items);
    if (writer->status || writer->bytes.count <= MESSAGE_LIMIT) return writer->status;
    return fail(writer->base, DAVIT_LIMIT, "the event takes %u bytes, and a client may send %d",
                writer->bytes.count, MESSAGE_LIMIT);
}

void packet_writer_free(struct packet_writer *writer) {
    VEC_FREE(writer->base, &writer->bytes);
    VEC_FREE(writer->base, &writer->words);
    map_free(writer->base, &writer->numbers);
}
