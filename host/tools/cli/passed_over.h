/* Where two folders hold a feature that is running, says once which was passed over. */
#ifndef DAVIT_TOOLS_CLI_PASSED_OVER_H
#define DAVIT_TOOLS_CLI_PASSED_OVER_H

#include "tools/session.h"

/* A zeroed one has said nothing. */
struct passed_over {
    struct duplicates *searches; /* one for each folder of experiences that a world has run from */
    size_t count;
    struct words said; /* folders */
};

/* Logs what is new. Only the first call for a folder of experiences reads the disk. */
void passed_over_tell(struct passed_over *passed_over, struct session *session);
void passed_over_free(struct passed_over *passed_over);

#endif
