/* Two games that get the same seeded play. Tests then treat the first differently from its twin. */
#ifndef TESTS_TWINS_H
#define TESTS_TWINS_H

#include "description.h"
#include "game.h"

enum { SUBJECT, TWIN, GAMES };
extern struct game games[GAMES];

void twins_open(uint64_t seed);
void twins_close(void);
/* A seed for random_seed(), drawn from that of the twins. */
uint64_t twins_draw(void);
/* Makes it this game's turn, with a generator that starts at `seed`. */
void turn_begin(int which, uint64_t seed);

/* Takes steps of ordinary play in both, and asserts that their calls and callbacks are the same. */
void twins_play(int steps);
/* Asserts that their descriptions are the same, and gives that. */
const char *twins_compare(unsigned parts);

/* Asks for a switch that calls nothing and changes nothing, for a call to cancel; and says whether
 * the host has come to it since. */
void decoy_ask(int world);
bool decoy_was_tried(void);

/* Keeps the trace of what only the subject did, for twins_fail(). */
void twins_note(const char *trace);
/* Fails the test if `fault` is not NULL, with the seed and the trace. */
void twins_fail_if(const char *fault, const char *what);

#endif
