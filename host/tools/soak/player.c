#include "tools/soak/player.h"

#include "tools/child.h"
#include "tools/json.h"
#include "tools/soak/growth.h"
#include "tools/soak/process.h"

#include <stdlib.h>
#include <string.h>

static const double PULSE_SECONDS = 0.05;

struct player {
    const struct conditions *conditions;
    const struct script *script;
    struct tally *tally;
    FILE *to_parent;
    struct words *parsed; /* the words of each line */
    const char *text;     /* the line at hand, */
    struct words words;   /* and its words; both borrowed */
    struct test_host tested;
    struct notes changes;
    struct words experiences; /* that it has written */
    davit_probe_fuse fuse;
    bool armed, looping;
    double last_pulse;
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

static void refuse(struct player *player, const char *why) {
    verdict_give(&player->tally->verdict, CODE_CHANGE_FAILED, NULL, player->words.items[0],
                 "`%s` failed: %s", player->text, why);
}

static bool need_world(struct player *player) {
    return player->tested.console ||
           test_host_need_world(&player->tested, "main", DAVIT_STANDALONE);
}

/* Such a command may fail in good faith: play may have destroyed its actor. */
static void note_failure(struct player *player) {
    player->tally->failures++;
    if (player->conditions->loud && !player->looping)
        fprintf(stderr, "    %s\n", console_error(player->tested.console));
}

static void play_command(struct player *player) {
    davit_status status = console_execute(player->tested.console, player->text);
    if (!status) return;
    note_failure(player);
    if (status == DAVIT_SYNTAX || !command_find(player->words.items[0]))
        refuse(player, console_error(player->tested.console));
}

static void play_live(struct player *player) {
    player->tally->played = true;
    play_command(player);
}

static void play_spawn(struct player *player) {
    for (size_t i = 2; i < player->words.count; i++) {
        const char *word = player->words.items[i];
        if (!strncasecmp(word, "name=", 5)) words_add_new(&player->tested.names, word + 5);
    }
    play_command(player);
}

static void play_world(struct player *player) {
    davit_role role;
    if (player->words.count == 3 && role_parse(player->words.items[2], &role)) {
        if (test_host_need_world(&player->tested, player->words.items[1], role))
            test_host_say(&player->tested, "world", player->words.items[1]);
    } else if (need_world(player)) {
        play_command(player);
    }
}

/* Of the one that the line names. */
static char *experience_path(const struct player *player) {
    return text_format("%s/%s.json", player->conditions->scratch, player->words.items[1]);
}

/* Its action runs after all of its feature's, so failing it takes a finished feature back. */
static void play_experience(struct player *player) {
    if (player->words.count < 2 || strchr(player->words.items[1], '/')) {
        refuse(player, "it takes a name, and features");
        return;
    }
    cJSON *experience = must_have(cJSON_Parse("{\"features\": [], \"actions\": [{\"type\": "
                                              "\"spawn_actors\", \"class\": \"host:Actor\"}]}"));
    for (size_t i = 2; i < player->words.count; i++)
        json_add_text(cJSON_GetObjectItem(experience, "features"), NULL, player->words.items[i]);
    char *path = experience_path(player);
    FILE *file = fopen(path, "we");
    if (file) json_print(file, experience);
    if (!file || fclose(file)) refuse(player, "its file cannot be written");
    words_add_new(&player->experiences, player->words.items[1]);
    free(path);
    cJSON_Delete(experience);
}

static davit_status make_change(struct player *player) {
    if (line_is(player->text, "resume", NULL))
        return test_host_resume(&player->tested, player->words.count > 1);
    if (player->words.count != 2 || !line_is(player->text, "switch", NULL) ||
        !words_have(&player->experiences, player->words.items[1]))
        return test_host_change(&player->tested, player->text);
    char *path = experience_path(player);
    davit_status status = test_host_say(&player->tested, "switch", path);
    free(path);
    return status;
}

static bool judge_rollback(void *user, const struct difference *difference) {
    struct player *player = user;
    if (changes_excuse(&player->changes, difference->note, NULL)) return false;
    char *text = difference_text(difference, "before");
    verdict_give(&player->tally->verdict, CODE_ROLLBACK, NULL, difference->note->name,
                 "after `%s` has failed, %s", player->text, text);
    free(text);
    return true;
}

/* A change that is made to fail must leave the world as it was. */
static void play_doomed_change(struct player *player) {
    struct notes before = test_host_notes(&player->tested);
    if (make_change(player) && !player->tested.paused) {
        struct notes after = test_host_notes(&player->tested);
        notes_compare(&after, &before, judge_rollback, player);
        notes_free(&after);
    }
    notes_free(&before);
}

static void play_change(struct player *player) {
    if (player->armed) {
        play_doomed_change(player);
        return;
    }
    davit_status status = make_change(player);
    bool is_entry =
        line_is(player->text, "activate", NULL) || line_is(player->text, "switch", NULL);
    /* Letting go of what is not held, or reloading what is not loaded, is the script's doing. */
    bool is_idle = !is_entry && !line_is(player->text, "resume", NULL) &&
                   (status == DAVIT_ABSENT || status == DAVIT_BUSY);
    if (status == DAVIT_WRONG_ROLE || is_idle)
        player->tally->failures++;
    else if (status && !player->tally->verdict.code)
        refuse(player, console_error(player->tested.console));
    else if (!status && is_entry && !player->looping)
        notes_add_changes(&player->changes, console_world(player->tested.console));
}

static void play_mend(struct player *player) {
    if (!player->armed) return;
    player->tally->fuse_count = davit_probe_count(player->tested.session->host, player->fuse);
    davit_probe_fail(player->tested.session->host, player->fuse, 0, false);
    player->armed = false;
}

static void play_fail(struct player *player) {
    uint64_t nth;
    bool is_action = line_is(player->text, "fail", "action");
    bool onward = player->words.count == 4 && !word_compare(player->words.items[3], "onward");
    if ((player->words.count != 3 && !onward) || !text_to_count(player->words.items[2], &nth) ||
        (!is_action && !line_is(player->text, "fail", "allocation"))) {
        refuse(player, "it is `fail allocation|action N [onward]`");
        return;
    }
    play_mend(player);
    player->armed = true;
    player->fuse = is_action ? DAVIT_PROBE_ACTION : DAVIT_PROBE_ALLOCATION;
    davit_probe_fail(player->tested.session->host, player->fuse, nth, onward);
}

static void play_restart(struct player *player) {
    play_mend(player);
    test_host_close(&player->tested);
    player->tally->paused |= player->tested.paused;
}

static void play_resume(struct player *player) {
    bool is_afresh = line_is(player->text, "resume", "afresh");
    if (player->words.count != (is_afresh ? 2 : 1)) {
        refuse(player, "it is `resume [afresh]`");
        return;
    }
    if (is_afresh) play_mend(player);
    play_change(player);
}

static void play_clear(struct player *player) {
    test_host_clear(&player->tested);
}

static void play_broadcast(struct player *player) {
    player->tally->played = true;
    const char *rest = player->text + strspn(player->text, " \t");
    rest += strcspn(rest, " \t");
    if (player->words.count < 2)
        refuse(player, "it takes an event");
    else if (test_host_broadcast(&player->tested, player->words.items[1], rest))
        note_failure(player);
}

static void play_send(struct player *player) {
    bool is_survey = line_is(player->text, "survey", NULL);
    struct notes notes = is_survey ? notes_of_interests(console_world(player->tested.console))
                                   : test_host_notes(&player->tested);
    if (!is_survey) notes_print(&player->changes, player->to_parent);
    notes_print(&notes, player->to_parent);
    notes_free(&notes);
}

/* The loop itself is play_loop()'s. */
static void play_repeat(struct player *player) {
    if (player->words.count != 2 ||
        !text_to_count(player->words.items[1], &player->tally->rounds_wanted))
        refuse(player, "it takes a number of rounds");
}

static const struct verb {
    const char *name;
    void (*play)(struct player *player);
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
    {"repeat", play_repeat, true},    {"end", NULL, true},
    {"resume", play_resume, false},   {NULL, play_command, false},
};

static void play_line(struct player *player, size_t index) {
    player->text = player->script->lines.items[index];
    player->words = player->parsed[index];
    if (!player->words.count || pulse(player)) return;
    player->tally->line = index;
    if (player->conditions->loud && !player->looping) fprintf(stderr, "> %s\n", player->text);
    const struct verb *verb = verbs;
    while (verb->name && word_compare(verb->name, player->words.items[0])) verb++;
    if (verb->play && (verb->needs_no_world || need_world(player))) verb->play(player);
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
    tally->rounds = 0;
    for (bool suspects = false; !pulse(player) && (tally->rounds < wanted || suspects);) {
        for (size_t i = start + 1; i < end; i++) play_line(player, i);
        player->looping = true;
        growth_measure(&growth, player->tested.session, ++tally->rounds);
        suspects = growth_judge(&growth, player->conditions->haste, &tally->verdict);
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
    play_restart(player);
    for (size_t i = 0; i < lines->count; i++) words_free(&player->parsed[i]);
    free(player->parsed);
    notes_free(&player->changes);
    words_free(&player->experiences);
}

void player_run(const struct conditions *conditions, const struct script *script,
                struct tally *tally, FILE *to_parent) {
    struct player player = {
        .conditions = conditions, .script = script, .tally = tally, .to_parent = to_parent};
    player.tested.desc =
        (struct test_host_desc){conditions, script, &tally->verdict, pulse, &player};
    pulse(&player);
    int64_t heap = process_heap();
    int64_t descriptors = process_descriptors();
    play_script(&player);
    tally->heap_left = process_heap() - heap;
    tally->descriptors_left = process_descriptors() - descriptors;
}
