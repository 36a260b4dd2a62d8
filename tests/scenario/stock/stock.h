/* A world that finds the stock features, and ways to look at it. */
#ifndef TESTS_STOCK_H
#define TESTS_STOCK_H

#include "support.h"

#include <davit/stock/common.h>

#define STOCK_TEST(name) TEST_DEFINE(name, 1, stock_start)
#define STOCK_TEST_EACH(name, count) TEST_DEFINE(name, count, stock_start)
void stock_start(void);
void stock_open(uint64_t seed);

/* These must succeed. */
void start(const char *feature);
void stop(const char *feature);
void play(davit_scope world, const char *experience);
/* Adds and starts a feature of pure data; `requires` and `actions` go between brackets. */
void start_data(const char *name, const char *requires, const char *actions);
davit_actor spawn(const char *class_name);
davit_scope scope_new(void);

davit_found actors_of(davit_scope world, const char *class_name);
/* Of the class and its subclasses, in `fx.world`. */
int count_of(const char *class_name);
davit_value field_of(davit_scope world, davit_actor actor, const char *path);
double number_of(davit_actor actor, const char *path);
void number_set(davit_actor actor, const char *path, double number);
bool is_active(const char *feature);

/* Records "LABEL" each time the actor, or the world, hears the event. */
void overhear(davit_actor actor, const char *event, const char *label);
/* All the lines of the HUD, as "ANCHOR:LABEL" or "ANCHOR:LABEL=VALUE" with spaces between. */
const char *hud_text(davit_scope world);

#endif
