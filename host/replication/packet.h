/* The bytes of a packet; docs/replication.md has the layout. */
#ifndef DAVIT_REPLICATION_PACKET_H
#define DAVIT_REPLICATION_PACKET_H

#include "replication/snapshot.h"

enum { PACKET_FORMAT = 1, PACKET_SIZE_AT = 3, PACKET_SEQUENCE_AT = 7, PACKET_HEADER = 11 };

enum record_code {
    RECORD_WORD = 1,
    RECORD_EXPERIENCE,
    RECORD_ACTOR,
    RECORD_GONE,
    RECORD_SET,
    RECORD_DROP
};

/* How many of a property's `name`, `type` and `feature` are used. */
static inline unsigned property_name_count(enum property_sort sort) {
    return sort == PROPERTY_FIELD ? 3 : sort >= PROPERTY_FACT;
}

/* Names are spelled out once, and go by number from then on. */
struct packet_writer {
    struct base *base;
    VEC(uint8_t) bytes;
    VEC(davit_name) words;
    struct map numbers;  /* by spelling, from 1 */
    davit_status status; /* of the first failure since the packet began */
};

/* A packet of the whole state repeats every word, so that its receiver can follow later ones. */
void packet_begin(struct packet_writer *writer, bool whole);
void packet_put_text(struct packet_writer *writer, enum record_code code, const char *text);
/* The properties that follow are this actor's. */
void packet_put_actor(struct packet_writer *writer, const struct actor_snapshot *actor);
void packet_put_gone(struct packet_writer *writer, uint64_t id);
void packet_put_property(struct packet_writer *writer, enum record_code code,
                         const struct property *property);
/* Fills in the header of a packet that has not failed. It may be sealed again. */
void packet_seal(struct packet_writer *writer, uint32_t sequence);
void packet_writer_free(struct packet_writer *writer);

/* What a receiver must know of the packets before, to check the next. */
struct packet_turn {
    uint32_t sequence; /* 0 if only a whole state will do */
    uint32_t words;
};

/* Checks all of a packet, and moves `turn` on if it is sound. It needs no memory. */
davit_status packet_check(struct base *base, const uint8_t *bytes, size_t size,
                          struct packet_turn *turn);

/* Carries sound packets into a snapshot. */
struct packet_reader {
    VEC(davit_name) words;
    size_t at; /* in the packet at hand; 0 before it */
    struct actor_snapshot *actor;
};

/* What it changes becomes due, and actors that have left are marked as gone. After a failure, call
 * it again with the same packet. */
davit_status packet_apply(struct base *base, struct packet_reader *reader, const uint8_t *bytes,
                          size_t size, struct snapshot *snapshot);

#endif
