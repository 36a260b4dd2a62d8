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
    RECORD_DROP,
    RECORD_HIDDEN,
    RECORD_EVENT
};

/* How many of a property's `name`, `type` and `feature` are used. */
static inline unsigned property_name_count(enum property_sort sort) {
    return sort == PROPERTY_FIELD ? 3 : sort >= PROPERTY_FACT;
}

/* Names are spelled out once, and go by number from then on. The bytes are records, of which
 * packets are then made at their end. */
struct packet_writer {
    struct base *base;
    VEC(uint8_t) bytes;
    VEC(davit_name) words;
    struct map numbers;  /* by spelling, from 1 */
    bool spells_names;   /* each time, as a client does */
    davit_status status; /* of the first failure since it was cut */
};

/* Keeps only so many bytes, and forgets a failure. */
static inline void packet_writer_cut(struct packet_writer *writer, uint32_t size) {
    writer->bytes.count = size;
    writer->status = DAVIT_OK;
}

void packet_writer_free(struct packet_writer *writer);

void packet_put_text(struct packet_writer *writer, enum record_code code, const char *text);
/* The properties that follow are this actor's. */
void packet_put_actor(struct packet_writer *writer, const struct actor_snapshot *actor);
void packet_put_whole_actor(struct packet_writer *writer, const struct actor_snapshot *actor);
void packet_put_gone(struct packet_writer *writer, enum record_code code, uint64_t id);
void packet_put_property(struct packet_writer *writer, enum record_code code,
                         const struct property *property);
void packet_put_event(struct packet_writer *writer, davit_name name, uint64_t actor,
                      const davit_value *payload);
/* Writes again what is between two places. */
void packet_repeat(struct packet_writer *writer, uint32_t start, uint32_t end);

/* These bracket a packet's records. Beginning gives the place where it starts. Finishing fills in
 * the header, and puts in front the words that come after the first `known_words`. */
uint32_t packet_begin(struct packet_writer *writer);
void packet_finish(struct packet_writer *writer, uint32_t start, uint32_t sequence,
                   uint32_t known_words);

/* A server's last packet to a client that it drops has only the cause. Writing gives the size. */
enum { FAREWELL_HEADER = 3 };
size_t packet_write_farewell(const char *cause, uint8_t *bytes);
/* False for any other packet. */
bool packet_read_farewell(const uint8_t *bytes, size_t size, char *cause, size_t room);

/* A packet from a client is one message. */
enum { MESSAGE_LIMIT = 8192 };
enum message_code { MESSAGE_READY = 1, MESSAGE_REFUSAL, MESSAGE_EVENT };

struct message {
    enum message_code code;
    davit_name name; /* of the event; or of the feature that is refused, if it is one */
    uint64_t actor;
    davit_value payload; /* a list */
};

/* To an empty writer. It refuses one that is over the limit. */
davit_status message_write(struct packet_writer *writer, const struct message *message);
/* Its texts and lists are in `arena`. It refuses a name that the host does not know, and keeps
 * none. */
davit_status message_read(struct base *base, struct arena *arena, const uint8_t *bytes, size_t size,
                          struct message *message);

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
