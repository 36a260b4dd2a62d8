#include "base/names.h"
#include "base/values.h"
#include "replication/packet.h"

#include <string.h>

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

static void store_fixed(uint8_t *bytes, uint64_t number, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) bytes[i] = (uint8_t)(number >> (8 * i));
}

static void put_text(struct packet_writer *writer, enum record_code code, const char *text) {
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
    put_text(writer, RECORD_WORD, name_text(writer->base, name));
    return number;
}

void packet_begin(struct packet_writer *writer, bool whole) {
    static const uint8_t header[PACKET_HEADER] = {'d', 'v', PACKET_FORMAT};
    writer->status = DAVIT_OK;
    writer->bytes.count = 0;
    put_bytes(writer, header, sizeof header);
    if (!whole) return;
    VEC_EACH(word, &writer->words) put_text(writer, RECORD_WORD, name_text(writer->base, *word));
}

void packet_put_experience(struct packet_writer *writer, const char *title) {
    put_text(writer, RECORD_EXPERIENCE, title);
}

void packet_put_actor(struct packet_writer *writer, const struct portrait *portrait) {
    uint64_t class = word_for(writer, portrait->class);
    uint64_t feature = word_for(writer, portrait->feature);
    put_byte(writer, RECORD_ACTOR);
    put_number(writer, portrait->id);
    put_number(writer, class);
    put_number(writer, feature);
}

void packet_put_gone(struct packet_writer *writer, uint64_t id) {
    put_byte(writer, RECORD_GONE);
    put_number(writer, id);
}

static void put_lanes(struct packet_writer *writer, const struct trait *trait) {
    uint32_t lane = kind_lane(trait->kind);
    for (uint32_t at = 0; at < kind_width(trait->kind); at += lane) {
        uint32_t half;
        uint8_t bytes[sizeof(uint64_t)];
        memcpy(&half, (const char *)trait->value.raw + at, sizeof half);
        store_fixed(bytes, lane == sizeof half ? half : trait->value.raw[0], lane);
        put_bytes(writer, bytes, lane);
    }
}

void packet_put_trait(struct packet_writer *writer, enum record_code code,
                      const struct trait *trait) {
    const davit_name names[] = {trait->name, trait->type, trait->feature};
    uint64_t words[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) words[i] = word_for(writer, names[i]);
    uint64_t word = trait->kind == DAVIT_KIND_NAME ? word_for(writer, trait->value.name) : 0;

    put_byte(writer, code);
    put_byte(writer, trait->sort);
    for (unsigned i = 0; i < trait_name_count(trait->sort); i++) put_number(writer, words[i]);
    if (code == RECORD_DROP) return;
    if (trait->sort == TRAIT_FIELD) put_byte(writer, trait->kind);
    switch (trait->kind) {
    case DAVIT_KIND_BOOL: put_byte(writer, trait->value.raw[0] != 0); break;
    case DAVIT_KIND_NAME: put_number(writer, word); break;
    case DAVIT_KIND_ACTOR: put_number(writer, trait->value.id); break;
    default: put_lanes(writer, trait);
    }
}

void packet_seal(struct packet_writer *writer, uint32_t sequence) {
    store_fixed(writer->bytes.items + PACKET_SIZE_AT, writer->bytes.count, sizeof(uint32_t));
    store_fixed(writer->bytes.items + PACKET_SEQUENCE_AT, sequence, sizeof(uint32_t));
}

void packet_writer_free(struct packet_writer *writer) {
    VEC_FREE(writer->base, &writer->bytes);
    VEC_FREE(writer->base, &writer->words);
    map_free(writer->base, &writer->numbers);
}
