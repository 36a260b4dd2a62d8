/* What the fuzz targets share. Their inputs can name files, so while one runs only the little game
 * in game/ and a scratch folder exist. */
#ifndef FUZZ_SANDBOX_H
#define FUZZ_SANDBOX_H

#include <davit/host.h>

#define GAME DAVIT_TEST_SOURCE "/tests/fuzz/game"

/* Stops the run, as a finding. */
#define require(condition) ((condition) ? (void)0 : sandbox_fail(#condition))
_Noreturn void sandbox_fail(const char *condition);

/* A folder that is removed at exit. */
const char *sandbox_scratch(void);
void sandbox_empty_scratch(void);
/* For a host that knows the game, keeps its worlds small and logs nothing. */
const davit_host_desc *sandbox_host_desc(void);

/* Each target defines this. */
void fuzz_one(const uint8_t *data, size_t size);

#endif
