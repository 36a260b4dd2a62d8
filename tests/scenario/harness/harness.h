/* A host whose features and experiences are files in the test's folder, and whose clock stands
 * still until the test moves it. JSON is written with ' in place of ".
 *
 * Three data features are always there. `yard` has the classes Cart (Fuel.litres 10), Truck (a Cart
 * with 80) and Crate. `armour` gives Plating.thickness 2 to a Cart, and 5 to a Truck. `lamps` gives
 * Lamp.lit to a Cart that is crewed. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include "points.h"
#include "view.h"

#define CHANGE_TEST(name) TEST_DEFINE(name, 1, harness_start)
#define CHANGE_TEST_EACH(name, count) TEST_DEFINE(name, count, harness_start)
void harness_start(void);
/* Opens `fx`, with the harness's folders and clock in place of those of `desc`. */
void harness_open(davit_host_desc desc);
void clock_advance(double seconds);
davit_scope world_add(const char *name, davit_role role);

/* An action that passes the points "NAME.HOOK". STEP_WITH takes more of its members. */
#define STEP(name) "{'type': 'step', 'name': '" name "'}"
#define STEP_WITH(name, members) "{'type': 'step', 'name': '" name "', " members "}"

/* `members` are those of the manifest, but for "name" and "library". It may be empty. */
void manifest_write(const char *feature, const char *members);
/* A feature whose plugin is a copy of a library in fixtures/change. */
void plugin_write(const char *feature, const char *library, const char *members);
/* A feature whose plugin passes the points "FEATURE.on_register" and so on. */
void puppet_write(const char *feature, const char *members);
/* Writes over the feature's library, as cp does. */
void library_write(const char *feature, const char *library);
const char *library_path(const char *feature);
/* Writes experiences/NAME.json, which may also be an action set. */
void experience_write(const char *name, const char *members);

/* Each asks for a change and settles it. Those without a world act on fx.world. */
davit_status switch_in(davit_scope world, const char *experience);
davit_status switch_to(const char *experience);
davit_status activate(const char *feature);
davit_status deactivate(const char *feature);
davit_status reload(const char *feature);
davit_status settle(void);

/* An actor that belongs to the world. */
davit_actor spawn(const char *class_name);
void value_set(davit_actor actor, const char *field, double value);
/* A tick that records the label in `user`. */
void tick_record(const davit_batch *batch);

void random_seed(uint64_t seed);
int random_below(int limit);
/* Up to `most` of the items, each with a comma after it. */
const char *random_items(const char *const *items, int count, int most);

/* Makes a change once for each allocation that it asks for, each time in a new harness that
 * `arrange` has set up, and refuses that allocation; with `for_good`, all later ones too. The
 * change must either fail and leave fx.world as it was, or end as it does with all its memory. */
void exhaust(void (*arrange)(void), davit_status (*change)(void), bool for_good);

#endif
