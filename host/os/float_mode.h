/* How a thread rounds, and whether it flushes tiny numbers to zero. Each thread has its own mode,
 * so work that moves between threads has to take it along to get the same results. */
#ifndef DAVIT_OS_FLOAT_MODE_H
#define DAVIT_OS_FLOAT_MODE_H

#include <fenv.h>

struct float_mode {
    fenv_t environment;
};

struct float_mode float_mode_get(void);
void float_mode_set(const struct float_mode *mode);

#endif
