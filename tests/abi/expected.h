#ifndef TESTS_ABI_EXPECTED_H
#define TESTS_ABI_EXPECTED_H

/* One begin play, ten ticks, one timer, an event with seven notes, and 1 + 3 medals. */
#define PARADE_REPORT "1 10 1 7 4"

#endif
