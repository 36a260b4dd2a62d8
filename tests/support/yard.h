/* A small game to test against, and short ways to say what must succeed. All of it acts on `fx`.
 *
 * Classes: Cart, which carries Fuel; Truck, a Cart; and Crate.
 * Types: Fuel.litres (10), Plating.thickness (2) and Lamp.glow (1). A Lamp records "+Lamp:ACTOR"
 * when it is created and "-Lamp:ACTOR" when it is destroyed. */
#ifndef TESTS_YARD_H
#define TESTS_YARD_H

#include "support.h"

#define UNUSED __attribute__((unused))

#define YARD_TEST(name) TEST_DEFINE(name, 1, yard_start)
#define YARD_TEST_EACH(name, count) TEST_DEFINE(name, count, yard_start)
void yard_start(void);
/* For a fixture that the test opened. */
void yard_define(void);

/* The struct of each of the yard's types. */
struct amount {
    double value;
};

#define AMOUNT_FIELD(NAME, INITIAL)                                                                \
    DAVIT_FIELDS({.size = sizeof(davit_field_desc),                                                \
                  .kind = DAVIT_KIND_F64,                                                          \
                  .name = (NAME),                                                                  \
                  .initial = (INITIAL)})
#define NUMBER(key, number) DAVIT_VALUES(davit_value_f64(key, number))
#define COMPONENT(type, values) davit_value_list(type, values)

davit_class class_named(const char *name);
davit_type type_named(const char *name);
davit_field field_named(const char *path);
davit_name word(const char *text);

davit_scope scope_in(davit_scope parent);
davit_scope world_named(const char *name);
/* Adds and activates a feature, and gives its scope in the world. `keys` go in its manifest. */
davit_scope feature_named(const char *name, const char *keys);

/* `name` is what the actor is called in the record. */
davit_actor spawn(const char *class_name, const char *name);
#define SPAWN(scope, class_name, name, ...)                                                        \
    spawn_with(scope, name, (davit_spawn_desc){.of = class_named(class_name), __VA_ARGS__})
davit_actor spawn_with(davit_scope scope, const char *name, davit_spawn_desc desc);
const char *name_of(davit_actor actor);
void destroy(davit_actor actor);
bool alive(davit_actor actor);
#define assert_same(a, b) assert_that(davit_actor_equal(a, b))

/* The names of the actors that a query finds, sorted. */
#define FOUND(...) found_by((davit_query_desc){__VA_ARGS__})
const char *found_by(davit_query_desc desc);

bool has(davit_actor actor, const char *type);
double number_of(davit_actor actor, const char *path);
void number_set(davit_actor actor, const char *path, double number);

#define REQUEST(scope, ...) request_with(scope, (davit_request_desc){__VA_ARGS__})
davit_request request_with(davit_scope scope, davit_request_desc desc);
/* Unless it is given others, its callbacks record "+LABEL:ACTOR" and "-LABEL:ACTOR". */
#define HANDLER(scope, label, ...)                                                                 \
    handler_with(scope, (davit_handler_desc){.user = (void *)(label), __VA_ARGS__})
davit_request handler_with(davit_scope scope, davit_handler_desc desc);

davit_entry state(davit_scope scope, davit_actor actor, const char *fact);
void withdraw(davit_scope scope, davit_actor actor, const char *fact);
void emit(davit_actor actor, const char *event);
/* An undo that records its label. */
davit_entry undo_named(davit_scope scope, const char *label);

/* Callbacks that record the label in `user`. */
void record_undo(void *user);
void record_call(davit_scope scope, void *user);
void record_actor(davit_scope scope, davit_actor actor, void *user);        /* "LABEL:ACTOR" */
void record_event(davit_scope scope, const davit_event *event, void *user); /* "LABEL:EVENT" */
void record_tick(const davit_batch *batch); /* "LABEL" without columns, or each "LABEL:ACTOR" */
davit_status record_attach(davit_scope scope, davit_actor actor, void *user);

#endif
