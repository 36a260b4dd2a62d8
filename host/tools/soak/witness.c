#include "tools/soak/witness.h"

#include "tools/soak/remains.h"
#include "tools/track/track.h"

#include <stdlib.h>
#include <string.h>

enum { TOLD_SLOTS = 1 << 14, LONGEST_WORD = 48, MOST_WORDS = 512, MOST_CONSTANTS = 1 << 22 };

static bool is_news(struct witness *witness, davit_probe_kind kind, uint64_t hash) {
    hash = hash_bytes(hash, &kind, sizeof kind) | UINT64_C(1) << 63;
    size_t slot = (hash >> 32) % TOLD_SLOTS;
    while (witness->told[slot] && witness->told[slot] != hash) slot = (slot + 1) % TOLD_SLOTS;
    if (witness->told[slot] || witness->told_count == TOLD_SLOTS / 2) return false;
    witness->told[slot] = hash;
    witness->told_count++;
    return true;
}

static void hear_opening(void *user, const char *feature, const char *path, const char *copy,
                         bool stays) {
    (void)user;
    plugin_opening(feature, path, copy, stays);
}

static void hear_opened(void *user, const char *copy) {
    (void)user;
    plugin_opened(copy);
}

static void hear_closed(void *user, const char *copy) {
    plugin_closed(copy);
    remains_judge_threads(((struct witness *)user)->verdict);
}

/* A callback is named by a stack of one frame. */
static void tell_callback(struct witness *witness, davit_probe_kind kind, const char *what,
                          uintptr_t code) {
    struct location place = code_locate_in_plugins(code);
    if (!place.plugin || !is_news(witness, kind, (uintptr_t)place.plugin << 20 ^ place.offset))
        return;
    char stack[STACK_SIZE];
    stack_of_function(stack, code);
    note_print(witness->to_parent, kind, place.plugin->feature, stack, what, 1);
}

static void hear_given(void *witness, const char *what, uintptr_t code) {
    tell_callback(witness, DAVIT_PROBE_GIVEN, what, code);
}

static void hear_run(void *witness, uintptr_t code) {
    throw_take_site();
    tell_callback(witness, DAVIT_PROBE_RAN, "", code);
}

static void tell_word(struct witness *witness, davit_probe_kind kind, const char *feature,
                      const char *word, uint64_t count) {
    if (is_news(witness, kind, hash_text(hash_text(count, feature), word)))
        note_print(witness->to_parent, kind, feature, word, "", count);
}

/* A plugin that makes up names without end is not to crowd the rest out. */
static void hear_question(void *user, const char *feature, davit_probe_question question,
                          const char *word) {
    struct witness *witness = user;
    if (*word && witness->told_count < TOLD_SLOTS / 4)
        tell_word(witness, DAVIT_PROBE_ASKED, feature, word, question);
}

static void hear_failure(void *witness, const char *cause) {
    (void)cause;
    const struct site *thrown = throw_take_site();
    ((struct witness *)witness)->failure = thrown ? thrown : site_served();
}

static void hear_entry(void *witness, const void *entry) {
    if (((struct witness *)witness)->is_suspicious)
        resource_note((struct resource){RESOURCE_ENTRY, (uintptr_t)entry, 0, site_served()});
}

void witness_open(struct witness *witness, FILE *to_parent, struct verdict *verdict) {
    *witness =
        (struct witness){.calls = {hear_opening, hear_opened, hear_closed, hear_given, hear_run,
                                   hear_question, hear_failure, hear_entry, witness},
                         .to_parent = to_parent,
                         .verdict = verdict,
                         .told = pages_reserve(TOLD_SLOTS * sizeof *witness->told)};
}

void witness_allocation(struct witness *witness, const void *memory, size_t size, uint64_t nth) {
    const struct site *site = nth || witness->is_suspicious ? site_served() : NULL;
    if (site && witness->is_suspicious)
        resource_note((struct resource){RESOURCE_BLOCK, (uintptr_t)memory, size, site});
    if (site && nth && is_news(witness, DAVIT_PROBE_FAULT, site->id))
        note_print(witness->to_parent, DAVIT_PROBE_FAULT, site_plugin(site)->feature, "", "", nth);
}

static bool is_letter(char c) {
    return (c | ' ') >= 'a' && (c | ' ') <= 'z';
}

static bool is_in_word(char c) {
    return is_letter(c) || (c >= '0' && c <= '9') || (c && strchr("_.-:", c));
}

/* A linker keeps a text that is the end of another only as that. So the last word of a sentence
 * counts, and so does each end of a word that follows a mark. */
static void tell_words_in(void *witness, const char *feature, const void *constants, size_t size) {
    if (size > MOST_CONSTANTS) size = MOST_CONSTANTS;
    char *bytes = memory_copy(constants, size);
    size_t count = 0;
    for (char *text = bytes; text && text < bytes + size; text += strlen(text) + 1) {
        char *end = text + strlen(text), *word = end;
        while (word > text && is_in_word(word[-1])) word--;
        for (char *at = word; end - word <= LONGEST_WORD && at + 2 <= end; at++) {
            bool begins = at == word || strchr("_.-:", at[-1]);
            if (begins && is_letter(*at) && count++ < MOST_WORDS)
                tell_word(witness, DAVIT_PROBE_WORD, feature, at, 1);
        }
    }
    free(bytes);
}

/* Each that stands alone between quotation marks. */
static void tell_quoted_words(void *witness, const davit_probe_item *item) {
    FILE *file = item->kind == DAVIT_PROBE_SOURCE ? fopen(item->name, "re") : NULL;
    if (!file) return;
    char *line = NULL;
    size_t count = 0;
    for (size_t room = 0; getline(&line, &room, file) > 0;) {
        for (char *quote = line; (quote = strpbrk(quote, "\"'")) != NULL; quote++) {
            char *word = quote + 1, *end = word;
            while (is_in_word(*end)) end++;
            if (*end != *quote || !is_letter(*word) || end - word > LONGEST_WORD) continue;
            *(quote = end) = '\0';
            if (count++ < MOST_WORDS) tell_word(witness, DAVIT_PROBE_WORD, item->feature, word, 1);
        }
    }
    free(line);
    fclose(file);
}

void witness_tell_words(struct witness *witness, davit_scope world) {
    code_visit(PLUGIN_CONSTANTS, tell_words_in, witness);
    davit_probe_manifests(world, tell_quoted_words, witness);
}

static void tell_lua(void *witness, const davit_probe_item *item) {
    if (item->kind == DAVIT_PROBE_SOURCE)
        tell_word(witness, DAVIT_PROBE_LUA, item->feature, item->feature, 1);
}

void witness_tell_lua(struct witness *witness, davit_scope world) {
    davit_probe_manifests(world, tell_lua, witness);
}
