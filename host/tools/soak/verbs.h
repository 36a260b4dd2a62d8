/* What each line of a script does, in the child. Besides the console's commands there are those of
 * docs/soak.md, and two that only the survey uses:
 *
 *   survey           sends notes on what the active features are interested in
 *   learn WORD...    sends notes on the payloads that events are read for; see payloads.h */
#ifndef DAVIT_TOOLS_SOAK_VERBS_H
#define DAVIT_TOOLS_SOAK_VERBS_H

#include "tools/soak/pointers.h"
#include "tools/soak/tally.h"
#include "tools/soak/test_host.h"

struct player {
    const struct conditions *conditions;
    struct tally *tally;
    FILE *to_parent;
    const char *text;   /* the line at hand, */
    struct words words; /* and its words; both borrowed */
    struct test_host tested;
    struct witness witness;
    struct pointers pointers;
    struct notes changes;
    struct words experiences; /* that it has written */
    davit_probe_fuse fuse;
    bool looping;      /* it is past the first round of a loop */
    bool is_repeating; /* it is past the first pass through the script; see remains.h */
    bool is_made_up;   /* the line has sent events that no real sender might */
};

/* The line at hand, which has a word at least. */
void verb_play(struct player *player);
/* Takes all down. */
void verb_restart(struct player *player);

#endif
