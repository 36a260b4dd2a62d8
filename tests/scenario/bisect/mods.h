/* A modded game in the test's folder. JSON is written with ' for ". */
#ifndef TESTS_BISECT_MODS_H
#define TESTS_BISECT_MODS_H

#include "files.h"
#include "process.h"

#include <cJSON.h>

#define DAVIT(...) RUN(DAVIT_TEST_PROGRAM, __VA_ARGS__)
#define BISECT(...) DAVIT("bisect", "game", "--script", "check.txt", "--json", __VA_ARGS__)

/* `keys` are the manifest's others. */
void mod_write(const char *name, const char *keys);
/* `yard`, whose Cart has 10 of Fuel.litres. */
void yard_write(void);
/* One that requires `yard` and overrides the litres, as in "'add': 5". */
void fuel_mod_write(const char *name, const char *change);
/* m0, m1 and so on, with the same keys. Gives their names for a list, each with a comma after it.
 */
const char *mods_write(int count, const char *keys);
/* The experience `game`, and check.txt. */
void game_write(const char *keys, const char *script);

/* Asserts the exit status. The reply lasts until the test ends. */
const cJSON *reply_of(struct outcome outcome, int status);
/* A member as JSON with ' for ", or a text as it is. */
const char *member(const cJSON *reply, const char *key);
int runs_of(const cJSON *reply);
/* Gives a line to a shell, in another folder. */
struct outcome paste(const char *line);

#endif
