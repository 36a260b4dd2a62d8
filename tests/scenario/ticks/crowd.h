/* Many actors of one class, with holes among them, in the yard. */
#ifndef TESTS_CROWD_H
#define TESTS_CROWD_H

#include "yard.h"

enum { CROWD_LIMIT = 70000 };

/* In the order of their rows. One that has been destroyed is none. */
extern davit_actor crowd[CROWD_LIMIT];

void crowd_spawn(const char *class_name, int count);
/* Destroys so many in a hundred, the same ones in each test, and gives how many are left. */
int crowd_thin(int count, int percent);

#define TICK(...) tick_with((davit_tick_desc){__VA_ARGS__})
davit_entry tick_with(davit_tick_desc desc);

#endif
