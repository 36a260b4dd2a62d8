#include "tools/soak/player.h"

#include "tools/child.h"
#include "tools/soak/growth.h"
#include "tools/soak/process.h"
#include "tools/soak/remains.h"
#include "tools/soak/sample.h"
#include "tools/soak/verbs.h"
#include "tools/track/track.h"

#include <stdlib.h>
#include <string.h>

static const double PULSE_SECONDS = 0.05;
/* Without patience, or in a later pass, a loop goes no further than this unless it is asked to. */
enum { ENOUGH_ROUNDS = 128 };

struct playing {
    struct player player;
    struct conditions conditions;
    const struct words *lines;
    struct line {
        struct words words;
        bool is_complained_of;
    } * parsed;
    double last_pulse;
};

static bool pulse(void *user) {
    struct playing *playing = user;
    double now = clock_seconds();
    if (now - playing->last_pulse > PULSE_SECONDS) {
        playing->last_pulse = now;
        child_pulse(playing->player.to_parent);
    }
    return playing->player.tally->stop || playing->player.tally->verdict.code;
}

/* Nothing has the name that soak makes up for payloads. */
static void judge_error(struct player *player, bool is_provoked) {
    struct verdict *error = &player->tested.error;
    is_provoked = is_provoked || strstr(error->message, "'" SAMPLE_WORD "'");
    if (error->code && !is_provoked && !player->tally->verdict.code)
        asides_add(&player->tally->asides, error);
    if (error->code) *error = (struct verdict){0};
    player->witness.failure = NULL;
}

/* A plugin may rightly complain of an event that soak has made up; but not once it has taken the
 * same one without a word. */
static bool is_complaint(const struct player *player, struct line *line) {
    if (!player->tested.error.code || !player->tested.is_plugins_error || !player->is_made_up)
        return false;
    line->is_complained_of |= !player->looping;
    return line->is_complained_of;
}

static void play_line(struct playing *playing, size_t index) {
    struct player *player = &playing->player;
    player->text = playing->lines->items[index];
    player->words = playing->parsed[index].words;
    if (!player->words.count || pulse(playing)) return;
    player->tally->line = index;
    if (player->conditions->loud && !player->looping) fprintf(stderr, "> %s\n", player->text);
    uint64_t failures = player->tally->failures;
    verb_play(player);
    judge_error(player, player->tested.is_armed || player->tally->failures != failures ||
                            is_complaint(player, &playing->parsed[index]));
}

static void play_round(struct playing *playing, size_t start, size_t end) {
    for (size_t i = start + 1; i < end; i++) play_line(playing, i);
    playing->player.looping = true;
}

static int64_t heap_in_use(const struct player *player) {
    if (player->tested.session) davit_probe_collect(player->tested.session->host);
    return process_heap();
}

/* Goes on past its count while something is suspected. */
static void measure_loop(struct playing *playing, size_t start, size_t end) {
    struct player *player = &playing->player;
    struct loop_figures *loop = &player->tally->loop;
    struct growth growth;
    growth_open(&growth, &player->conditions->call->game);
    double began = clock_seconds();
    uint64_t wanted = player->tally->rounds_wanted;
    loop->rounds = 0;
    for (bool suspects = false; !pulse(playing) && (loop->rounds < wanted || suspects);) {
        play_round(playing, start, end);
        /* So that what is only waiting for its time runs out. */
        if (loop->rounds >= wanted && player->tested.session) test_host_jump(&player->tested, 1);
        growth_measure(&growth, player->tested.session, ++loop->rounds);
        suspects = growth_judge(&growth, player->tested.session, player->conditions->haste,
                                &player->tally->verdict);
        player->witness.is_suspicious =
            growth_is_ending(&growth, loop->rounds, player->conditions->haste);
        if (suspects && !player->conditions->is_patient && loop->rounds >= ENOUGH_ROUNDS &&
            loop->rounds >= wanted) {
            player->tally->is_suspect = true;
            suspects = false;
        }
        if (loop->rounds == wanted / 8 + 1) loop->warm_heap = heap_in_use(player);
    }
    player->witness.is_suspicious = false;
    loop->seconds = clock_seconds() - began;
    loop->last_heap = heap_in_use(player);
    growth_close(&growth);
}

/* Returns where the loop ends. */
static size_t play_loop(struct playing *playing, size_t start) {
    const struct words *lines = playing->lines;
    struct player *player = &playing->player;
    size_t end = start + 1;
    while (end < lines->count && !line_is(lines->items[end], "end", NULL)) end++;
    uint64_t rounds = player->is_repeating ? player->tally->rounds_wanted : 0;
    for (uint64_t i = 0; i < rounds && i < ENOUGH_ROUNDS; i++) play_round(playing, start, end);
    if (!player->is_repeating) measure_loop(playing, start, end);
    player->looping = false;
    return end;
}

static void play_pass(struct playing *playing) {
    const struct words *lines = playing->lines;
    struct player *player = &playing->player;
    for (size_t i = 0; i < lines->count; i++) {
        play_line(playing, i);
        if (line_is(lines->items[i], "repeat", NULL)) i = play_loop(playing, i);
    }
    if (!player->tally->verdict.code) player->tally->line = lines->count;
    verb_restart(player);
    judge_error(player, false);
    notes_free(&player->changes);
    words_free(&player->experiences);
    pointers_free(&player->pointers);
}

static void seed_libc(const struct script *script) {
    chance_seed((unsigned)script->seed + (script->luck << 16));
}

/* The later passes are only to see what they leave. */
static void judge_remains(struct playing *playing, const struct script *script) {
    struct player *player = &playing->player;
    struct tally *tally = player->tally;
    struct remains remains = {0};
    const uint64_t failures = tally->failures;
    playing->conditions.loud = false;
    player->is_repeating = true;
    while (!pulse(playing) && remains_judge(&remains, &tally->asides)) {
        seed_libc(script);
        play_pass(playing);
    }
    tally->failures = failures;
    if (!pulse(playing)) remains_judge_libraries(&tally->asides);
}

void player_run(const struct conditions *conditions, const struct script *script,
                struct tally *tally, FILE *to_parent) {
    const struct words *lines = &script->lines;
    struct playing playing = {.player = {.tally = tally, .to_parent = to_parent}, .lines = lines};
    struct player *player = &playing.player;
    playing.conditions = *conditions;
    player->conditions = &playing.conditions;
    witness_open(&player->witness, to_parent, &tally->verdict);
    player->tested.desc =
        (struct test_host_desc){&playing.conditions, script, &tally->verdict, &tally->asides,
                                &player->witness,    pulse,  &playing};
    playing.parsed = must_have(calloc(lines->count + 1, sizeof *playing.parsed));
    for (size_t i = 0; i < lines->count; i++) line_split(lines->items[i], &playing.parsed[i].words);
    seed_libc(script);
    pulse(&playing);

    int64_t heap = process_heap(), descriptors = process_descriptors();
    play_pass(&playing);
    tally->heap_left = process_heap() - heap;
    tally->descriptors_left = process_descriptors() - descriptors;
    judge_remains(&playing, script);

    for (size_t i = 0; i < lines->count; i++) words_free(&playing.parsed[i].words);
    free(playing.parsed);
}
