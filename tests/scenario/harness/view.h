/* Looking at a world, and at the process. Those without a world look at fx.world. */
#ifndef TESTS_VIEW_H
#define TESTS_VIEW_H

#include "support.h"

/* Of the kind NONE if the actor lacks it, or if no active feature defines it. */
davit_value field_in(davit_scope world, davit_actor actor, const char *field);
/* The same as a number, or NO_VALUE. */
enum { NO_VALUE = -999 };
double value_in(davit_scope world, davit_actor actor, const char *field);
double value_of(davit_actor actor, const char *field);
#define assert_value(actor, field, wanted) ck_assert_double_eq(value_of(actor, field), wanted)

/* Actors of a class and its subclasses; none if no active feature defines it. */
int count_in(davit_scope world, const char *class_name);
int count_of(const char *class_name);
davit_actor first_of(const char *class_name);
bool is_alive(davit_actor actor);

/* The names of the active features, sorted and joined by spaces. */
const char *active_in(davit_scope world);
#define assert_active(wanted) ck_assert_str_eq(active_in(fx.world), wanted)
davit_feature_info feature_of(const char *feature);
davit_experience_info experience_of(davit_scope world);

/* All that a failed change must leave as it was, as a text to compare. */
const char *snapshot_of(davit_scope world);
#define assert_unchanged(world, before) ck_assert_str_eq(snapshot_of(world), before)

/* How many private copies of plugins are mapped, and how many are on disk. */
int copies_mapped(void);
int copies_on_disk(void);
/* The path of one that is mapped. */
const char *copy_path(void);

#endif
