#include "save/bytes.h"

#include "base/hash.h"
#include "base/number.h"
#include "base/varint.h"

void output_check_room(struct output_state *state, size_t size) {
    if (!state->status && size > save_limit - state->size)
        state->status = fail(state->base, DAVIT_LIMIT,
                             "it would be larger than the limit of %zu MiB", save_limit >> 20);
}

void output_reserve(struct output *output, size_t size) {
    struct output_state *state = output->state;
    output_check_room(state, size);
    if (!state->status)
        state->status = VEC_RESERVE(state->base, &output->bytes, output->bytes.count + size + 1);
}

uint8_t *output_extend(struct output *output, size_t size) {
    output_reserve(output, size);
    if (output->state->status) return NULL;
    output->state->size += size;
    output->bytes.count += (uint32_t)size;
    return output->bytes.items + output->bytes.count - size;
}

void output_bytes(struct output *output, const void *bytes, size_t size) {
    uint8_t *room = size ? output_extend(output, size) : NULL;
    if (room) memcpy(room, bytes, size);
}

void output_number(struct output *output, uint64_t number) {
    uint8_t bytes[VARINT_LONGEST];
    output_bytes(output, bytes, (size_t)(varint_put(bytes, number) - bytes));
}

void output_text(struct output *output, const char *text) {
    output_number(output, text ? strlen(text) + 1 : 0);
    if (text) output_bytes(output, text, strlen(text));
}

void output_pad(struct output *output, size_t more) {
    static const uint8_t zeroes[SAVE_BLOCK];
    output_bytes(output, zeroes, -(output->bytes.count + more) % SAVE_BLOCK);
}

void sequence_flush(struct sequence *sequence) {
    uint32_t step = sequence->count > 1 ? sequence->step : 0;
    if (!sequence->count) return;
    output_number(&sequence->output, sequence->count);
    output_number(&sequence->output, sequence->first);
    output_number(&sequence->output, step << 1 ^ -(step >> 31));
    sequence->count = 0;
}

void sequence_add_run(struct sequence *sequence, uint32_t first, uint32_t step, uint32_t count) {
    for (; count; count--, first += step) {
        if (sequence->count > 1 && sequence->next == first && sequence->step == step) break;
        sequence_add(sequence, first);
    }
    sequence->count += count;
    sequence->next += count * step;
}

void input_refuse(struct input *input, const char *fault) {
    if (!input->fault) input->fault = fault;
    input->at = input->end;
}

const uint8_t *input_bytes(struct input *input, uint64_t size) {
    if (size > (size_t)(input->end - input->at)) input_refuse(input, "a part runs past its end");
    if (input->fault) return NULL;
    input->at += size;
    return input->at - size;
}

uint64_t input_number(struct input *input, uint64_t most) {
    uint64_t number;
    size_t length;
    enum varint_fault fault =
        varint_take(input->at, (size_t)(input->end - input->at), &number, &length);
    if (fault == VARINT_TOO_LARGE || number > most) input_refuse(input, "a number is out of range");
    return input_bytes(input, length + (fault == VARINT_CUT_SHORT)) ? number : 0;
}

uint32_t input_count(struct input *input, size_t least) {
    uint64_t count = input_number(input, UINT32_MAX);
    if (count * least <= (size_t)(input->end - input->at)) return (uint32_t)count;
    input_refuse(input, "a list is longer than there is room for");
    return 0;
}

const char *input_text(struct input *input, size_t *length) {
    uint64_t size = input_number(input, save_limit);
    const char *text = size ? (const char *)input_bytes(input, size - 1) : NULL;
    *length = text ? size - 1 : 0;
    if (!text || !memchr(text, 0, *length)) return text;
    input_refuse(input, "a text has a NUL in it");
    return NULL;
}

void input_sequence(struct input *input, uint32_t *numbers, uint32_t count, uint32_t most) {
    uint32_t is_over = 0;
    while (count && !input->fault) {
        uint32_t run = (uint32_t)input_number(input, count);
        uint32_t number = (uint32_t)input_number(input, UINT32_MAX);
        uint32_t step = (uint32_t)input_number(input, UINT32_MAX);
        step = step >> 1 ^ -(step & 1);
        count -= run;
        for (uint32_t i = 0; i < run; i++, number += step) {
            numbers[i] = number;
            is_over |= number > most;
        }
        numbers += run;
    }
    if (is_over) input_refuse(input, "a number is out of range");
}

/* Long runs are common, and a block without a branch in it is compared a vector at a time. */
uint32_t numbers_run(const uint32_t *numbers, uint32_t count, uint32_t step) {
    enum { BLOCK = 64 };
    uint32_t run = 1;
    for (; count - run >= BLOCK && numbers[run] - numbers[run - 1] == step; run += BLOCK) {
        const uint32_t *before = numbers + run - 1;
        uint32_t differs = 0;
        for (size_t i = 0; i < BLOCK; i++) differs |= (before[i + 1] - before[i]) ^ step;
        if (differs) break;
    }
    while (run < count && numbers[run] - numbers[run - 1] == step) run++;
    return run;
}

bool input_zeroes(struct input *input, uint32_t count) {
    struct input rest = *input;
    if (!count || input_number(&rest, count) != count) return false;
    (void)input_number(&rest, 0); /* the first */
    (void)input_number(&rest, 0); /* the step */
    if (!rest.fault) *input = rest;
    return !rest.fault;
}

/* Each step can be undone, so any damage within one word changes the result. */
static void add_blocks(struct checksum *checksum, const uint8_t *bytes, size_t size) {
    struct checksum sum = *checksum;
    for (; size >= SAVE_BLOCK; size -= SAVE_BLOCK) {
        for (size_t i = 0; i < COUNT_OF(sum.lanes); i++, bytes += sizeof(uint64_t)) {
            uint64_t lane = (sum.lanes[i] + little_endian_load(bytes, sizeof(uint64_t)) + 1) *
                            0x9e3779b97f4a7c15U;
            sum.lanes[i] = lane ^ lane >> 32;
        }
    }
    *checksum = sum;
}

void checksum_add(struct checksum *checksum, const uint8_t *bytes, size_t size) {
    while (size) {
        size_t taken = checksum->part_size ? 0 : size - size % SAVE_BLOCK;
        add_blocks(checksum, bytes, taken);
        if (!taken) {
            taken =
                size < SAVE_BLOCK - checksum->part_size ? size : SAVE_BLOCK - checksum->part_size;
            memcpy(checksum->part + checksum->part_size, bytes, taken);
            checksum->part_size = (checksum->part_size + taken) % SAVE_BLOCK;
            if (!checksum->part_size) add_blocks(checksum, checksum->part, SAVE_BLOCK);
        }
        bytes += taken;
        size -= taken;
    }
}

uint64_t checksum_result(const struct checksum *checksum) {
    uint64_t result = 0;
    for (size_t i = 0; i < COUNT_OF(checksum->lanes); i++)
        result = hash_pair(result, checksum->lanes[i]);
    return result;
}
