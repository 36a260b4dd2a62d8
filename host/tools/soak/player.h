/* Plays a script, in the child process. At the end it takes all down, and checks that nothing is
 * left in the host or in the process. */
#ifndef DAVIT_TOOLS_SOAK_PLAYER_H
#define DAVIT_TOOLS_SOAK_PLAYER_H

#include "tools/soak/tally.h"
#include "tools/soak/test_host.h"

/* It writes notes (notes.h) to `to_parent`, and an empty line now and then as a sign of life. */
void player_run(const struct conditions *conditions, const struct script *script,
                struct tally *tally, FILE *to_parent);

#endif
