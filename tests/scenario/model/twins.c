#include "twins.h"

#include "base/hash.h"
#include "experience/host.h"
#include "harness.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_FIRST_ACTORS = 12, CALLS_IN_A_STEP = 6, CALLS_BY_CALLBACKS = 6, SHOWN = 3000 };

struct game games[GAMES];

static uint64_t first_seed, generator;
static struct transcript history; /* of the subject */

void twins_open(uint64_t seed) {
    first_seed = generator = seed;
    transcript_cut(&history, 0);
    random_seed(twins_draw());
    calls_emphasize();
    for (game = games; game < games + GAMES; game++) game_open();

    uint64_t first_actors = twins_draw();
    for (int which = 0; which < GAMES; which++) {
        turn_begin(which, first_actors);
        for (int i = random_below(MOST_FIRST_ACTORS); i > 0; i--) {
            struct call call = call_draw(ROW_OF(actor_spawn), (davit_scope){0}, DAVIT_NO_ACTOR);
            call_make(&call);
        }
        davit_host_settle(game->fixture.host, FRAME_DT);
    }
    twins_note(games[SUBJECT].trace.text);
}

void twins_close(void) {
    for (game = games; game < games + GAMES; game++) {
        game->is_quiet = true;
        fixture_close(&game->fixture);
    }
}

uint64_t twins_draw(void) {
    return random_next(&generator);
}

void turn_begin(int which, uint64_t seed) {
    game = &games[which];
    test_error_scope = game->fixture.game;
    random_seed(seed);
    game->calls_left = CALLS_BY_CALLBACKS;
    transcript_cut(&game->trace, 0);
    log_clear(&game->fixture);
}

static void step_take(void) {
    int choice = random_below(8);
    davit_scope world = game->worlds[random_below(WORLDS)];
    transcript_add(&game->trace, choice < 2 ? "frame" : choice == 2 ? "locked calls" : "calls");
    if (choice < 2) assert_ok(davit_host_tick(game->fixture.host, FRAME_DT));
    if (choice == 2) assert_ok(davit_world_lock(world));
    for (int i = 0; choice >= 2 && i < CALLS_IN_A_STEP; i++) call_make_any(world, DAVIT_NO_ACTOR);
    if (choice == 2) assert_ok(davit_world_unlock(world));
    davit_status status = davit_host_settle(game->fixture.host, FRAME_DT);
    if (status) transcript_add(&game->trace, "a change ends as %s", davit_status_name(status));
    host_collect(game->fixture.host, 0);
}

void twins_play(int steps) {
    while (steps--) {
        uint64_t seed = twins_draw();
        for (int which = 0; which < GAMES; which++) {
            turn_begin(which, seed);
            step_take();
        }
        twins_note(games[SUBJECT].trace.text);
        twins_fail_if(lines_difference(games[TWIN].trace.text, games[SUBJECT].trace.text),
                      "it plays unlike its twin");
    }
}

const char *twins_compare(unsigned parts) {
    static struct transcript descriptions[GAMES];
    for (game = games; game < games + GAMES; game++)
        game_describe(&descriptions[game - games], parts);
    game = &games[SUBJECT];
    twins_fail_if(lines_difference(descriptions[TWIN].text, descriptions[SUBJECT].text),
                  "it is unlike its twin");
    return descriptions[SUBJECT].text;
}

void decoy_ask(int world) {
    assert_ok(davit_experience_switch(game->worlds[world], "/no/such/decoy.json"));
}

bool decoy_was_tried(void) {
    return strstr(game->fixture.log, "decoy.json") != NULL;
}

void twins_note(const char *trace) {
    if (*trace) transcript_add(&history, "%.*s", (int)strlen(trace) - 1, trace);
}

void twins_fail_if(const char *fault, const char *what) {
    if (!fault) return;
    const char *end = history.length > SHOWN
                          ? strchr(history.text + history.length - SHOWN, '\n') + 1
                          : history.text;
    test_fail(__FILE__, __LINE__, "DAVIT_TEST_SEED=%" PRIu64 ": %s:\n%s\n--- the end of %s:\n%s",
              first_seed, what, fault, file_write("trace.txt", history.text), end);
}
