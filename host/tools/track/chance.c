/* The C library's random numbers. */
#include "tools/text.h"
#include "tools/track/redirect.h"
#include "tools/track/track.h"

#include <stdlib.h>

REAL(srand);
REAL(srand48);

static unsigned offset;

static void watched_srand(unsigned seed) {
    real_srand(seed + offset);
}

static void watched_srand48(long seed) {
    real_srand48((long)((unsigned long)seed + offset));
}

/* srandom() is srand() by another name. */
void chance_track(void) {
    static const struct redirection calls[] = {REDIRECTION(srand), REDIRECTION(srand48)};
    redirect(calls, COUNT_OF(calls));
}

void chance_seed(unsigned seed) {
    offset = seed;
    watched_srand(1);
    watched_srand48(1);
}
