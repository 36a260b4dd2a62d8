/* Values to send with an event. They are ordinary ones, since a feature need not be ready
 * for what no sender would give it. */
#ifndef DAVIT_TOOLS_SOAK_SAMPLE_H
#define DAVIT_TOOLS_SOAK_SAMPLE_H

#include <davit/host.h>

/* A payload is " FIELD=VALUE" for each field, with these in the place of most values. No name has a
 * control character. */
#define ACTOR_GAP "\x01"
#define WORD_GAP "\x02"
#define NUMBER_GAP "\x04"

#define SAMPLE_WORD "soak"

/* What fills the gaps. */
struct sample {
    const char *actor;
    const char *word; /* SAMPLE_WORD by default */
    int number;       /* 1 by default */
};

/* The payload for an event's record. For free(). */
char *sample_payload(const davit_value *event);
/* A copy with its gaps filled, for free(). */
char *sample_fill(const char *payload, struct sample sample);

#endif
