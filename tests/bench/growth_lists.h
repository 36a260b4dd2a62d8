/* The rows of growth_lists.c: its function, the row's name, its title and its larger size. */
#ifndef BENCH_GROWTH_LISTS_H
#define BENCH_GROWTH_LISTS_H

#include "bench.h"

#define LIST_ROWS(X)                                                                               \
    X(class_handlers, "class-handlers", "Handlers on one class", 1000)                             \
    X(actor_handlers, "actor-handlers", "Handlers on one actor", 1000)                             \
    X(actor_requests, "actor-requests", "Requests on one actor", 1000)                             \
    X(class_requests, "class-requests", "Requests for one type on one class", 1000)                \
    X(fact_handlers, "fact-handlers", "Handlers that wait for facts", 1000)                        \
    X(fact_requests, "fact-requests", "Requests that wait for facts", 1000)                        \
    X(need_handlers, "need-handlers", "Handlers that wait for components", 200)                    \
    X(labels, "labels", "Facts and tags on one actor", 1000)                                       \
    X(one_fact, "one-fact", "Scopes that state one fact", 1000)                                    \
    X(listeners, "listeners", "Subscriptions to different events", 1000)                           \
    X(watchers, "watchers", "Watchers of settings", 1000)                                          \
    X(init_parts, "init-parts", "Init state parts, waits and listeners", 1000)                     \
    X(class_depth, "class-depth", "Classes in one line, an actor of each", 200)                    \
    X(votes, "votes", "Votes on one setting", 1000)                                                \
    X(setting_overrides, "setting-overrides", "Overrides on one setting", 1000)                    \
    X(field_overrides, "field-overrides", "Overrides on one field", 1000)                          \
    X(many_fields, "many-fields", "Overridden fields on one actor", 200)                           \
    X(reflection, "reflection", "Reflecting types, events, facts, overrides and children", 1000)

#define LIST_SIDES_DECLARE(work, name, title, size)                                                \
    extern const struct side work##_many, work##_few;
LIST_ROWS(LIST_SIDES_DECLARE)

#define LIST_ROW(work, name, title, size)                                                          \
    {name, title, "1/10 of them", "ms", &work##_many, &work##_few, GOAL_IN_STEP, 15, size},

#endif
