#include "tools/soak/verbs.h"

#include "tools/json.h"
#include "tools/soak/payloads.h"
#include "tools/track/fence.h"
#include "tools/track/track.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SECONDS = 1000000 };

static void refuse(struct player *player, const char *why) {
    struct verdict *verdict = &player->tally->verdict;
    if (verdict_give(verdict, CODE_CHANGE_FAILED, NULL, player->words.items[0], "`%s` failed: %s",
                     player->text, why) &&
        player->witness.failure)
        site_write(player->witness.failure, verdict->stack);
}

static bool need_world(struct player *player) {
    return player->tested.console ||
           test_host_need_world(&player->tested, "main", DAVIT_STANDALONE);
}

/* Such a command may fail in good faith: play may have destroyed its actor. */
static void note_failure(struct player *player) {
    struct verdict *first = &player->tally->first_failure;
    player->tally->failures++;
    first->is_warning = true;
    verdict_give(first, CODE_NEVER_RAN, NULL, player->text, "`%s` failed, so it tests nothing: %s",
                 player->text, console_error(player->tested.console));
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

static bool judge_rollback(void *user, const struct mismatch *mismatch) {
    struct player *player = user;
    if (changes_excuse(&player->changes, mismatch->note, NULL)) return false;
    char *text = mismatch_text(mismatch, "before");
    verdict_give(&player->tally->verdict, CODE_ROLLBACK, NULL, mismatch->note->name,
                 "after `%s` has failed, %s", player->text, text);
    free(text);
    return true;
}

/* A change that is made to fail must leave the world as it was. */
static void play_doomed_change(struct player *player) {
    struct notes before = test_host_notes(&player->tested, notes_of_state);
    if (make_change(player) && !player->tested.paused) {
        struct notes after = test_host_notes(&player->tested, notes_of_state);
        notes_compare(&after, &before, judge_rollback, player);
        notes_free(&after);
    }
    notes_free(&before);
}

static void play_change(struct player *player) {
    if (player->tested.is_armed) {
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
    if (status || !is_entry || player->looping) return;
    notes_add_changes(&player->changes, console_world(player->tested.console));
    witness_tell_lua(&player->witness, console_world(player->tested.console));
}

static void play_mend(struct player *player) {
    if (!player->tested.is_armed) return;
    player->tally->fuse_count = davit_probe_count(player->tested.session->host, player->fuse);
    davit_probe_fail(player->tested.session->host, player->fuse, 0, false);
    player->tested.is_armed = player->tested.is_counting = false;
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
    player->tested.is_armed = true;
    player->tested.is_counting = !is_action && !nth;
    player->fuse = is_action ? DAVIT_PROBE_ACTION : DAVIT_PROBE_ALLOCATION;
    davit_probe_fail(player->tested.session->host, player->fuse, nth, onward);
}

void verb_restart(struct player *player) {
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
    const char *rest = player->text + strspn(player->text, " \t");
    rest += strcspn(rest, " \t");
    if (player->words.count < 2)
        refuse(player, "it takes an event");
    else if (test_host_broadcast(&player->tested, player->words.items[1], rest))
        note_failure(player);
}

static void play_send(struct player *player) {
    char **words = player->words.items;
    davit_status status =
        player->words.count < 2 ? DAVIT_SYNTAX : payload_send(&player->tested, words[1], words + 2);
    if (status == DAVIT_NO_MEMORY)
        player->tally->failures++;
    else if (status)
        refuse(player, "it is `send EVENT [KEY:KIND=VALUE]...`, with a value of that kind");
}

static void play_shout(struct player *player) {
    test_host_send(&player->tested, (const char *const *)player->words.items + 1, NULL, false);
}

static void play_jump(struct player *player) {
    char **words = player->words.items;
    uint64_t seconds, frames = 1;
    if (player->words.count < 2 || player->words.count > 3 || !text_to_count(words[1], &seconds) ||
        seconds > MOST_SECONDS || (words[2] && !text_to_count(words[2], &frames))) {
        refuse(player, "it is `jump SECONDS [FRAMES]`, with at most a million seconds");
        return;
    }
    struct test_host *tested = &player->tested;
    while (frames-- && !tested->desc.pulse(tested->desc.user)) test_host_jump(tested, seconds);
}

static void play_unload(struct player *player) {
    if (player->words.count != 2) {
        refuse(player, "it takes a feature");
        return;
    }
    davit_host *host = player->tested.session->host;
    pointers_prepare(&player->pointers, host);
    if (test_host_say(&player->tested, "deactivate", player->words.items[1]))
        note_failure(player);
    else
        pointers_judge(&player->pointers, host, &player->tally->asides);
}

static void play_fence(struct player *player) {
    (void)player;
    fence_raise();
}

static void send_notes(struct player *player,
                       struct notes (*read)(davit_scope world, const struct cast *cast)) {
    struct notes notes = test_host_notes(&player->tested, read);
    notes_print(&notes, player->to_parent);
    notes_free(&notes);
}

static void play_compare(struct player *player) {
    if (player->is_repeating) return;
    notes_print(&player->changes, player->to_parent);
    send_notes(player, notes_of_state);
}

static void play_survey(struct player *player) {
    if (player->is_repeating) return;
    send_notes(player, notes_of_interests);
    witness_tell_words(&player->witness, console_world(player->tested.console));
}

static void play_learn(struct player *player) {
    if (!player->is_repeating)
        payloads_learn(&player->tested, player->words.items + 1, player->to_parent);
}

/* The loop itself is player.c's. */
static void play_repeat(struct player *player) {
    if (player->words.count != 2 ||
        !text_to_count(player->words.items[1], &player->tally->rounds_wanted))
        refuse(player, "it takes a number of rounds");
}

enum { NEEDS_NO_WORLD = 1, SENDS = 2, RUNS_FRAMES = 4 };

static const struct verb {
    const char *name;
    void (*play)(struct player *player);
    unsigned flags;
} verbs[] = {
    {"activate", play_change, 0},
    {"deactivate", play_change, 0},
    {"switch", play_change, 0},
    {"reload", play_change, 0},
    {"unload", play_unload, 0},
    {"resume", play_resume, 0},
    {"spawn", play_spawn, 0},
    {"clear", play_clear, 0},
    {"tick", play_command, RUNS_FRAMES},
    {"jump", play_jump, RUNS_FRAMES},
    {"emit", play_command, SENDS},
    {"broadcast", play_broadcast, SENDS},
    {"send", play_send, SENDS},
    {"shout", play_shout, SENDS},
    {"fail", play_fail, 0},
    {"compare", play_compare, 0},
    {"survey", play_survey, 0},
    {"learn", play_learn, 0},
    {"world", play_world, NEEDS_NO_WORLD},
    {"experience", play_experience, NEEDS_NO_WORLD},
    {"fence", play_fence, NEEDS_NO_WORLD},
    {"mend", play_mend, NEEDS_NO_WORLD},
    {"restart", verb_restart, NEEDS_NO_WORLD},
    {"repeat", play_repeat, NEEDS_NO_WORLD},
    {"end", NULL, 0},
    {NULL, play_command, 0},
};

/* The event of an `emit` or a `broadcast` that has no payload; or NULL. */
static const char *bare_event(const struct player *player) {
    size_t count = line_is(player->text, "emit", NULL)        ? 3
                   : line_is(player->text, "broadcast", NULL) ? 2
                                                              : 0;
    return player->words.count == count ? player->words.items[count - 1] : NULL;
}

void verb_play(struct player *player) {
    const struct verb *verb = verbs;
    while (verb->name && word_compare(verb->name, player->words.items[0])) verb++;
    player->is_made_up = verb->flags & SENDS;
    player->tally->played |= (verb->flags & (SENDS | RUNS_FRAMES)) != 0;
    if (!verb->play || (!(verb->flags & NEEDS_NO_WORLD) && !need_world(player))) return;
    heap_fence_all(verb->flags & SENDS);
    player->tested.undeclared = bare_event(player);
    verb->play(player);
    player->tested.undeclared = NULL;
    heap_fence_all(false);
    if (fence_is_raised() && player->tested.session) davit_probe_trim(player->tested.session->host);
}
