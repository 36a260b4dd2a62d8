#include "tools/soak/player.h"

#include "tools/child.h"
#include "tools/json.h"
#include "tools/soak/growth.h"
#include "tools/soak/process.h"
#include "tools/soak/test_host.h"

#include <stdlib.h>
#include <string.h>

static const double PULSE_SECONDS = 0.05;

struct player {
    const struct conditions *conditions;
    const struct script *script;
    struct tally *tally;
    FILE *to_parent;
    struct words *parsed; /* the words of each line */
    struct test_host tested;
    struct notes changes;
    struct words experiences; /* that it has written */
    davit_probe_fuse fuse;
    bool armed, looping;
    double last_pulse;
};

/* One line. */
struct step {
    const char *text;
    char **words;
    size_t count;
};

static bool pulse(void *user) {
    struct player *player = user;
    double now = clock_seconds();
    if (now - player->last_pulse > PULSE_SECONDS) {
        player->last_pulse = now;
        fputc('\n', player->to_parent);
    }
    return player->tally->stop || player->tally->verdict.code;
}

static void refuse(struct player *player, const struct step *step, const char *why) {
    verdict_give(&player->tally->verdict, CODE_CHANGE_FAILED, NULL, step->words[0],
                 "`%s` failed: %s", step->text, why);
}

static bool need_host(struct player *player) {
    const struct conditions *conditions = player->conditions;
    return player->tested.session ||
           test_host_open(&player->tested,
                          &(struct test_host_desc){.call = conditions->call,
                                                   .paths = player->script->paths,
                                                   .scratch = conditions->scratch,
                                                   .seed = player->script->seed,
                                                   .timeout = conditions->timeout,
                                                   .loud = conditions->loud,
                                                   .verdict = &player->tally->verdict,
                                                   .pulse = pulse,
                                                   .user = player});
}

static bool need_world(struct player *player) {
    return player->tested.console ||
           (need_host(player) && test_host_add_world(&player->tested, "main", DAVIT_STANDALONE));
}

/* Such a command may fail in good faith: play may have destroyed its actor. */
static void play_command(struct player *player, const struct step *step) {
    davit_status status = console_execute(player->tested.console, step->text);
    if (!status) return;
    player->tally->failures++;
    if (player->conditions->loud && !player->looping)
        fprintf(stderr, "    %s\n", console_error(player->tested.console));
    if (status == DAVIT_SYNTAX || !command_find(step->words[0]))
        refuse(player, step, console_error(player->tested.console));
}

static void play_live(struct player *player, const struct step *step) {
    player->tally->played = true;
    play_command(player, step);
}

static void play_spawn(struct player *player, const struct step *step) {
    for (size_t i = 2; i < step->count; i++) {
        const char *word = step->words[i];
        if (!strncasecmp(word, "name=", 5)) words_add_new(&player->tested.names, word + 5);
    }
    play_command(player, step);
}

static void play_world(struct player *player, const struct step *step) {
    davit_role role;
    if (step->count == 3 && role_parse(step->words[2], &role)) {
        if (!need_host(player)) return;
        if (!session_find_world(player->tested.session, step->words[1]) &&
            !test_host_add_world(&player->tested, step->words[1], role))
            return;
        struct script go = {0};
        script_say(&go, "world", step->words[1], NULL);
        console_execute(player->tested.console, go.lines.items[0]);
        script_free(&go);
    } else if (need_world(player)) {
        play_command(player, step);
    }
}

static char *experience_path(const struct player *player, const char *name) {
    return text_format("%s/%s.json", player->conditions->scratch, name);
}

/* Its action runs after all of its feature's, so failing it takes a finished feature back. */
static void play_experience(struct player *player, const struct step *step) {
    if (step->count < 2 || strchr(step->words[1], '/')) {
        refuse(player, step, "it takes a name, and features");
        return;
    }
    cJSON *experience = must_have(cJSON_Parse("{\"features\": [], \"actions\": [{\"type\": "
                                              "\"spawn_actors\", \"class\": \"host:Actor\"}]}"));
    for (size_t i = 2; i < step->count; i++)
        json_add_text(cJSON_GetObjectItem(experience, "features"), NULL, step->words[i]);
    char *path = experience_path(player, step->words[1]);
    FILE *file = fopen(path, "we");
    if (file) json_print(file, experience);
    if (!file || fclose(file)) refuse(player, step, "its file cannot be written");
    words_add_new(&player->experiences, step->words[1]);
    free(path);
    cJSON_Delete(experience);
}

static davit_status make_change(struct player *player, const struct step *step) {
    if (step->count != 2 || !line_is(step->text, "switch", NULL) ||
        !words_have(&player->experiences, step->words[1]))
        return test_host_change(&player->tested, step->text);
    struct script line = {0};
    char *path = experience_path(player, step->words[1]);
    script_say(&line, "switch", path, NULL);
    davit_status status = test_host_change(&player->tested, line.lines.items[0]);
    script_free(&line);
    free(path);
    return status;
}

struct rollback {
    struct player *player;
    const struct step *step;
};

static bool judge_rollback(void *user, const struct difference *difference) {
    const struct rollback *rollback = user;
    if (notes_excuses(&rollback->player->changes, difference->note, NULL)) return false;
    char *text = difference_text(difference, "before");
    verdict_give(&rollback->player->tally->verdict, CODE_ROLLBACK, NULL, difference->note->name,
                 "after `%s` has failed, %s", rollback->step->text, text);
    free(text);
    return true;
}

/* A change that is made to fail must leave the world as it was. */
static void play_doomed_change(struct player *player, const struct step *step) {
    struct notes before = {0};
    struct notes after = {0};
    test_host_notes(&player->tested, &before);
    if (make_change(player, step) && !player->tested.paused) {
        test_host_notes(&player->tested, &after);
        notes_compare(&after, &before, judge_rollback, &(struct rollback){player, step});
    }
    notes_free(&before);
    notes_free(&after);
}

static void play_change(struct player *player, const struct step *step) {
    if (player->armed) {
        play_doomed_change(player, step);
        return;
    }
    davit_status status = make_change(player, step);
    bool is_entry = line_is(step->text, "activate", NULL) || line_is(step->text, "switch", NULL);
    /* Letting go of what is not held, or reloading what is not loaded, is the script's own doing.
     */
    bool is_idle = !is_entry && (status == DAVIT_ABSENT || status == DAVIT_BUSY);
    if (status == DAVIT_WRONG_ROLE || is_idle)
        player->tally->failures++;
    else if (status)
        refuse(player, step, console_error(player->tested.console));
    else if (is_entry && !player->looping)
        notes_add_changes(&player->changes, console_world(player->tested.console));
}

static void play_mend(struct player *player, const struct step *step) {
    (void)step;
    if (!player->armed) return;
    player->tally->fuse_count = davit_probe_count(player->tested.session->host, player->fuse);
    davit_probe_fail(player->tested.session->host, player->fuse, 0, false);
    player->armed = false;
}

static void play_fail(struct player *player, const struct step *step) {
    uint64_t nth;
    bool is_action = line_is(step->text, "fail", "action");
    bool onward = step->count == 4 && !word_compare(step->words[3], "onward");
    if ((step->count != 3 && !onward) || !text_to_count(step->words[2], &nth) ||
        (!is_action && !line_is(step->text, "fail", "allocation"))) {
        refuse(player, step, "it is `fail allocation|action N [onward]`");
        return;
    }
    play_mend(player, step);
    player->armed = true;
    player->fuse = is_action ? DAVIT_PROBE_ACTION : DAVIT_PROBE_ALLOCATION;
    davit_probe_fail(player->tested.session->host, player->fuse, nth, onward);
}

static void play_restart(struct player *player, const struct step *step) {
    play_mend(player, step);
    test_host_close(&player->tested);
    player->tally->paused |= player->tested.paused;
}

static void play_clear(struct player *player, const struct step *step) {
    (void)step;
    test_host_clear(&player->tested);
}

static void play_broadcast(struct player *player, const struct step *step) {
    player->tally->played = true;
    if (step->count == 2)
        test_host_broadcast(&player->tested, step->words[1]);
    else
        refuse(player, step, "it takes an event");
}

static void play_send(struct player *player, const struct step *step) {
    struct notes notes = {0};
    if (line_is(step->text, "survey", NULL)) {
        notes_add_interests(&notes, console_world(player->tested.console));
    } else {
        test_host_notes(&player->tested, &notes);
        notes_print(&player->changes, player->to_parent);
    }
    notes_print(&notes, player->to_parent);
    notes_free(&notes);
}

/* The loop itself is play_loop()'s. */
static void play_repeat(struct player *player, const struct step *step) {
    if (step->count != 2 || !text_to_count(step->words[1], &player->tally->rounds_wanted))
        refuse(player, step, "it takes a number of rounds");
}

static void play_nothing(struct player *player, const struct step *step) {
    (void)player;
    (void)step;
}

static const struct verb {
    const char *name;
    void (*play)(struct player *player, const struct step *step);
    bool needs_no_world;
} verbs[] = {
    {"activate", play_change, false}, {"deactivate", play_change, false},
    {"switch", play_change, false},   {"reload", play_change, false},
    {"spawn", play_spawn, false},     {"tick", play_live, false},
    {"emit", play_live, false},       {"clear", play_clear, false},
    {"fail", play_fail, false},       {"broadcast", play_broadcast, false},
    {"compare", play_send, false},    {"survey", play_send, false},
    {"world", play_world, true},      {"experience", play_experience, true},
    {"mend", play_mend, true},        {"restart", play_restart, true},
    {"repeat", play_repeat, true},    {"end", play_nothing, true},
    {NULL, play_command, false},
};

static void play_line(struct player *player, size_t index) {
    const struct words *words = &player->parsed[index];
    const struct step step = {player->script->lines.items[index], words->items, words->count};
    if (!step.count || pulse(player)) return;
    player->tally->line = index;
    if (player->conditions->loud && !player->looping) fprintf(stderr, "> %s\n", step.text);
    const struct verb *verb = verbs;
    while (verb->name && word_compare(verb->name, step.words[0])) verb++;
    if (verb->needs_no_world || need_world(player)) verb->play(player, &step);
}

/* Goes on past its count while something is suspected. Returns where the loop ends. */
static size_t play_loop(struct player *player, size_t start) {
    const struct words *lines = &player->script->lines;
    struct tally *tally = player->tally;
    size_t end = start + 1;
    while (end < lines->count && !line_is(lines->items[end], "end", NULL)) end++;
    struct growth growth;
    growth_open(&growth, &player->conditions->call->game);
    double began = clock_seconds();
    uint64_t wanted = tally->rounds_wanted;
    for (tally->rounds = 0;
         !pulse(player) && (tally->rounds < wanted || growth_is_suspected(&growth));) {
        for (size_t i = start + 1; i < end; i++) play_line(player, i);
        player->looping = true;
        growth_measure(&growth, player->tested.session, ++tally->rounds);
        growth_judge(&growth, player->conditions->haste, &tally->verdict);
        if (tally->rounds == wanted / 8 + 1) tally->warm_heap = process_heap();
    }
    tally->seconds = clock_seconds() - began;
    tally->last_heap = process_heap();
    player->looping = false;
    growth_close(&growth);
    return end;
}

static void play_script(struct player *player) {
    const struct words *lines = &player->script->lines;
    player->parsed = must_have(calloc(lines->count + 1, sizeof *player->parsed));
    for (size_t i = 0; i < lines->count; i++) line_split(lines->items[i], &player->parsed[i]);
    for (size_t i = 0; i < lines->count; i++) {
        play_line(player, i);
        if (line_is(lines->items[i], "repeat", NULL)) i = play_loop(player, i);
    }
    if (!player->tally->verdict.code) player->tally->line = lines->count;
    play_restart(player, NULL);
    for (size_t i = 0; i < lines->count; i++) words_free(&player->parsed[i]);
    free(player->parsed);
    notes_free(&player->changes);
    words_free(&player->experiences);
}

void player_run(const struct conditions *conditions, const struct script *script,
                struct tally *tally, FILE *to_parent) {
    struct player player = {
        .conditions = conditions, .script = script, .tally = tally, .to_parent = to_parent};
    pulse(&player);
    int64_t heap = process_heap();
    int64_t descriptors = process_descriptors();
    play_script(&player);
    tally->heap_left = process_heap() - heap;
    tally->descriptors_left = process_descriptors() - descriptors;
}
