/* Makes the C library's allocations fail, in a program that is linked with refuse.flags. */
#ifndef TESTS_REFUSE_H
#define TESTS_REFUSE_H

#include <stdbool.h>

/* Refuses the `nth` from now, counting from 1, and if `for_good` all that follow. */
void refuse_begin(int nth, bool for_good);
/* Stops that, and says whether any was refused. */
bool refuse_end(void);

#endif
