/* Classes and component types that record each of their callbacks, as "NAME.stage". */
#ifndef TESTS_TRACE_H
#define TESTS_TRACE_H

#include "yard.h"

void traced_class(davit_scope scope, const char *name, const char *extends,
                  const davit_value *components);
/* Its struct is an amount, with the field `value`. */
void traced_type(davit_scope scope, const char *name, uint64_t flags);

/* Runs `spring` once, just after that step has been recorded. */
void trap_set(const char *step, davit_lifecycle_callback spring);

/* Asserts that there was an ending callback since the last call, and that all gave this reason. */
#define assert_reason(reason) ck_assert_uint_eq(reasons_take(), 1U << (reason))
unsigned reasons_take(void);

/* What the class A with the component C records. */
#define CONSTRUCTS                                                                                 \
    "A.construct C.created A.pre_register C.registered A.post_register A.post_created"
#define PLAYS "C.initialized C.activated A.post_initialize C.begin_play A.begin_play"
#define STARTS(C) C ".created " C ".registered " C ".initialized " C ".activated " C ".begin_play"
#define ENDS(C)                                                                                    \
    C ".end_play " C ".deactivated " C ".uninitialized " C ".unregistered " C ".destroyed"

/* Tests that start with the yard, and with A and C. */
#define TRACE_TEST(name) TEST_DEFINE(name, 1, trace_start)
#define TRACE_TEST_EACH(name, count) TEST_DEFINE(name, count, trace_start)
void trace_start(void);

#endif
