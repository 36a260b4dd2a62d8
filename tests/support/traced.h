/* A class and a component type that record every callback, with the label of their actor. */
#ifndef TESTS_TRACED_H
#define TESTS_TRACED_H

#include "support.h"

/* All but `secret` is replicated. */
struct trace {
    davit_name label;
    int32_t level;
    davit_actor friend;
    int32_t secret;
};

/* Defines the type Trace, and the classes Local and Shared, which carry it. Shared is replicated.
 * A class records "LABEL.stage" and the type "LABEL.Trace.stage", with ":reason" when ending. An
 * actor that has no label yet is "?". Nothing is recorded in a server world. */
davit_status traced_define(davit_scope scope);

struct trace *trace_of(davit_scope world, davit_actor actor);
/* The living actor with that label, or none. */
davit_actor traced_find(davit_scope world, const char *label);

/* Keeps only the steps of the record that have `part` in them. */
void record_keep(const char *part);

/* Runs after each callback has been recorded, if set. */
extern void (*traced_hook)(const davit_lifecycle *event, const char *step);

#endif
