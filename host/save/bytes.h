/* What a save is written in: numbers, texts and sequences. docs/save-format.md describes them. */
#ifndef DAVIT_SAVE_BYTES_H
#define DAVIT_SAVE_BYTES_H

#include "base/error.h"
#include "base/vec.h"

enum { SAVE_BLOCK = 32 };
static const size_t save_limit = (size_t)2 << 30;

/* What the outputs of one save share. After a failure they take nothing more. */
struct output_state {
    struct base *base;
    davit_status status;
    size_t size;
};

struct output {
    struct output_state *state;
    VEC(uint8_t) bytes;
    uint32_t count; /* of the records in it, for its user to keep */
};

/* Keeps the first failure. */
static inline void output_check(struct output_state *state, davit_status status) {
    if (!state->status) state->status = status;
}

/* Fails if that many more bytes would take the save over its limit. */
void output_check_room(struct output_state *state, size_t size);
void output_reserve(struct output *output, size_t size);
/* Room for that many more bytes, which are not zeroed; or NULL. */
uint8_t *output_extend(struct output *output, size_t size);
void output_bytes(struct output *output, const void *bytes, size_t size);
void output_number(struct output *output, uint64_t number);
/* `text` may be NULL. */
void output_text(struct output *output, const char *text);
/* Adds zeroes up to a whole SAVE_BLOCK, counting `more` bytes that are elsewhere. */
void output_pad(struct output *output, size_t more);

/* Numbers that mostly go up, or stand still, in even steps. */
struct sequence {
    struct output output;
    uint32_t count, first, step, next; /* of the run that has yet to be written */
};

void sequence_flush(struct sequence *sequence);

static inline void sequence_add(struct sequence *sequence, uint32_t number) {
    if (sequence->count == 1) sequence->step = number - sequence->first;
    if (sequence->count > 1 && number != sequence->next) sequence_flush(sequence);
    if (!sequence->count++) sequence->first = number;
    sequence->next = number + sequence->step;
}

void sequence_add_run(struct sequence *sequence, uint32_t first, uint32_t step, uint32_t count);

/* After a fault it is at its end, and gives zeroes. */
struct input {
    const uint8_t *at, *end;
    const char *fault;
};

void input_refuse(struct input *input, const char *fault);
/* NULL if there are not that many. */
const uint8_t *input_bytes(struct input *input, uint64_t size);
uint64_t input_number(struct input *input, uint64_t most);
/* A number of things that each take at least `least` bytes of what is left. */
uint32_t input_count(struct input *input, size_t least);
/* It does not end with a NUL, and has none. NULL for none. */
const char *input_text(struct input *input, size_t *length);
void input_sequence(struct input *input, uint32_t *numbers, uint32_t count, uint32_t most);
/* How many of `count` numbers, which is not 0, go up by `step` from the first. */
uint32_t numbers_run(const uint32_t *numbers, uint32_t count, uint32_t step);
/* Reads a sequence only if it is `count` zeroes, and says whether it was. */
bool input_zeroes(struct input *input, uint32_t count);

struct checksum {
    uint64_t lanes[SAVE_BLOCK / sizeof(uint64_t)];
    uint8_t part[SAVE_BLOCK]; /* of a block */
    size_t part_size;
};

/* The pieces have to add up to whole blocks. */
void checksum_add(struct checksum *checksum, const uint8_t *bytes, size_t size);
uint64_t checksum_result(const struct checksum *checksum);

#endif
