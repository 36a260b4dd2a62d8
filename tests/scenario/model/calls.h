/* A row for each member of davit_table: how it behaves in a change, and how to make it at random.
 */
#ifndef TESTS_CALLS_H
#define TESTS_CALLS_H

#include "fixture.h"

enum behaviour { READS, UNDONE, HELD, STAYS, BEHAVIOURS };

/* One call. Its arguments are drawn beforehand, and each row uses those that it needs. */
struct call {
    const struct call_row *row;
    const struct call_row *followed; /* whose arguments it took over, if any */
    davit_scope scope;
    davit_actor actor, other; /* of the scope's world; either may be none */
    const char *class_name, *type_name;
    const char *word; /* a fact, tag, event, setting, part, tick or service */
    int number;       /* from 0 to 11, to choose among 2, 3 or 4 */
    int twist;        /* from 0 to 5, for a choice that does not go with `number` */
    void *user;

    /* What it made, for a call that follows it. */
    davit_entry entry;
    davit_request request;
    davit_scope opened;
    bool is_deferred;
    uint64_t answer; /* what it read, in terms that are the same in every host */
};

struct call_row {
    const char *member;
    size_t offset;
    davit_status (*make)(struct call *call);
    enum behaviour behaviour;
    int weight; /* how often ordinary play makes it. A failing change makes them all. */
    /* It mostly takes the arguments of an earlier call for which this is true. */
    bool (*follows)(const struct call *earlier);
    bool may_hold;     /* it acts at once, but can bring on something that is held */
    bool only_in_hook; /* so there is nothing outside a change to compare it with */
};

enum {
    FIRST_CALL_OFFSET = offsetof(davit_table, error_get),
    CALL_COUNT = (sizeof(davit_table) - FIRST_CALL_OFFSET) / sizeof(void (*)(void))
};

/* In the order of davit_table. */
extern struct call_row call_rows[CALL_COUNT];
#define CALL_INDEX(member)                                                                         \
    ((offsetof(davit_table, member) - FIRST_CALL_OFFSET) / sizeof(void (*)(void)))
#define ROW_OF(member) (&call_rows[CALL_INDEX(member)])

/* CALL(member, behaviour, more of the row) { ... } fills in a row. The body makes `call`. */
#define CALL(name, ...)                                                                            \
    static davit_status make_##name(struct call *call);                                            \
    __attribute__((constructor)) static void name##_register(void) {                               \
        *ROW_OF(name) = (struct call_row){#name, offsetof(davit_table, name), make_##name,         \
                                          .behaviour = __VA_ARGS__};                               \
    }                                                                                              \
    static davit_status make_##name(struct call *call)

/* How often each has succeeded in a change that was to fail. */
extern int successes_in_failing_changes[CALL_COUNT];

/* Draws the arguments of a call in `game`. `scope` and `actor` are those of the callback that makes
 * it, if any, and are the likeliest. */
struct call call_draw(const struct call_row *row, davit_scope scope, davit_actor actor);
davit_status call_make(struct call *call);
/* Leaves some rows out and favours others, so that each seed has rare calls meet often. */
void calls_emphasize(void);
/* Both, for a row drawn by weight. */
void call_make_any(davit_scope scope, davit_actor actor);

/* These look its names up in its scope, and give none where that fails. */
davit_class call_class(const struct call *call);
davit_type call_type(const struct call *call);
const char *call_field_name(const struct call *call);
davit_field call_field(const struct call *call);
davit_event_type call_event(const struct call *call); /* one of two floats is its field */
const char *call_init_state(const struct call *call);
const char *call_feature(const struct call *call);

#endif
