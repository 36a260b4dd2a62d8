#include "tools/interrupt.h"

#include "tools/text.h"

#include <signal.h>
#include <time.h>

static const int caught[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
static struct sigaction earlier[COUNT_OF(caught)];
/* The second, on the monotonic clock, in which the first signal came, plus one; 0 for none. */
static volatile sig_atomic_t first_second;

/* A signal that comes well after the first ends a run that is stuck. One that follows at once does
 * not, since timeout(1) and shells send theirs to both the process and its group. */
static void hear_signal(int number) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!first_second) first_second = (sig_atomic_t)now.tv_sec + 1;
    if (now.tv_sec <= first_second) return;
    signal(number, SIG_DFL);
    raise(number);
}

void interrupts_catch(void) {
    first_second = 0;
    for (size_t i = 0; i < COUNT_OF(caught); i++) {
        struct sigaction action = {.sa_handler = caught[i] == SIGPIPE ? SIG_IGN : hear_signal,
                                   .sa_flags = SA_RESTART};
        sigaction(caught[i], NULL, &earlier[i]);
        bool is_under_nohup = caught[i] == SIGHUP && earlier[i].sa_handler == SIG_IGN;
        if (!is_under_nohup) sigaction(caught[i], &action, NULL);
    }
}

void interrupts_release(void) {
    for (size_t i = 0; i < COUNT_OF(caught); i++) sigaction(caught[i], &earlier[i], NULL);
}

bool interrupt_has_come(void) {
    return first_second;
}
