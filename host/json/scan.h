/* The pass before cJSON. It refuses what cJSON would misread in silence, blanks in place what cJSON
 * would refuse but people write, and notes what cJSON forgets: where things are, and how numbers
 * were spelled. */
#ifndef DAVIT_JSON_SCAN_H
#define DAVIT_JSON_SCAN_H

#include "base/text.h"
#include "base/vec.h"
#include "json/document.h"

/* The start of a key or of a value. */
struct token {
    struct place place;
    const char *spelling; /* of a number */
};

struct scan {
    VEC(struct token) tokens; /* as written */
    struct place at;          /* after a failure, where the fault is */
};

/* Fills a zeroed scan, with spellings in `arena`. Numbers in the text become 0, since cJSON would
 * round them, and read them in the process's locale. */
davit_status scan_text(struct base *base, struct decoded *decoded, struct arena *arena,
                       struct scan *scan);

#endif
