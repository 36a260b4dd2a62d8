/* Saving fx.world to memory, and loading it into the same host or a new one. */
#ifndef TESTS_SAVING_H
#define TESTS_SAVING_H

#include "harness.h"

#include <davit/save.h>

struct saved {
    unsigned char *bytes;
    size_t size;
};

/* Gives an actor a name, which saves keep as a note. After a load, only the save's have one. */
davit_actor name_actor(const char *name, davit_actor actor);
/* None if no actor has that name. */
davit_actor named(const char *name);

struct saved save(void);
davit_status load_with(struct saved saved, uint32_t flags);
#define load(saved) load_with(saved, 0)
/* Destroys the host, makes another, and has `arrange` (which may be NULL) prepare that. */
void restart(void (*arrange)(void));
/* Saves, restarts and loads, and asserts that the world is as it was. */
void round_trip(void (*arrange)(void));

/* Of the latest load: "FEATURE OUTCOME" for each, then "; DETAIL" for each of its details. */
const char *load_report(void);

davit_actor spawn_with(davit_scope scope, const char *class_name, davit_spawn_desc desc);
davit_scope scope_in(davit_scope parent, const char *label);
/* The actors that a query for the class finds, as the values of a field, in order. */
const char *values_in_order(const char *class_name, const char *field);
/* Emits the event "bell" in the world. */
void ring_bell(void);
void feature_remove(const char *feature);

/* Callbacks that record the label in `user`. */
void record_call(davit_scope scope, void *user);
void record_event(davit_scope scope, const davit_event *event, void *user);

#endif
