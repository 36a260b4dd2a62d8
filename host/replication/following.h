/* A client follows its server's terms: it takes the same experience, holds and settings, and then
 * checks that the features which they share are alike. That check is the handshake. */
#ifndef DAVIT_REPLICATION_FOLLOWING_H
#define DAVIT_REPLICATION_FOLLOWING_H

#include "replication/replicator.h"

/* A zeroed one has heard nothing. */
struct following {
    bool is_strict;
    const struct entry *loopback; /* that feeds it, or NULL */

    uint32_t switches; /* that it has asked for, to get to the snapshot's experience */
    struct map held;   /* by name: the spelling of each feature that it has asked for */
    bool awaits_holds, has_retried;
    uint64_t checked;   /* the host's revision at the last check, plus 1; or 0 if one is due */
    struct map told;    /* by feature: a hash of the mismatch that has been logged */
    davit_name culprit; /* of the latest mismatch, if that is a feature */
};

enum standing {
    STANDING_BEHIND,    /* it is not running what the server is */
    STANDING_UNCHECKED, /* it is, but the check has to wait for a change */
    STANDING_IN_STEP
};

/* Once a frame. It fails only if it is strict; otherwise it logs what is amiss. */
davit_status following_update(struct following *following, struct replicator *replicator,
                              enum standing *standing);
/* After the snapshot has lost its terms: lets go of the holds and the settings. */
void following_forget(struct following *following, struct replicator *replicator);
void following_free(struct base *base, struct following *following);

#endif
