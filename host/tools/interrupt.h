/* Ctrl-C and its like, as a request to stop. */
#ifndef DAVIT_TOOLS_INTERRUPT_H
#define DAVIT_TOOLS_INTERRUPT_H

#include <stdbool.h>

/* Also makes a closed pipe an error in place of a death. */
void interrupts_catch(void);
/* Puts the earlier handlers back. */
void interrupts_release(void);
bool interrupt_has_come(void);

#endif
