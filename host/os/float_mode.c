#include "os/float_mode.h"

struct float_mode float_mode_get(void) {
    struct float_mode mode;
    (void)fegetenv(&mode.environment);
    return mode;
}

void float_mode_set(const struct float_mode *mode) {
    (void)fesetenv(&mode->environment);
}
