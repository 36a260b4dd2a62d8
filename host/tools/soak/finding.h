/* A verdict with the script that shows it, on its way from a scenario to the report. */
#ifndef DAVIT_TOOLS_SOAK_FINDING_H
#define DAVIT_TOOLS_SOAK_FINDING_H

#include "tools/soak/script.h"
#include "tools/soak/verdict.h"
#include "tools/track/symbols.h"

/* How far to trust a script. */
enum leniency {
    LENIENT_NOT,
    /* It gives values that play might never give. So a failure is a warning, and what is found of
     * another feature is dropped. */
    LENIENT_OF_FAILURES,
    LENIENT_OF_ALL /* it tries what the feature has not promised, so all is a warning */
};

struct finding {
    struct verdict verdict;
    davit_status refusal; /* in place of a code: why the target cannot be soaked */
    const char *scenario; /* a constant */
    enum leniency leniency;
    struct script script; /* without paths if there is none */
    size_t line;          /* that was running */
    struct backtrace backtrace;
};

struct finding_list {
    struct finding *items;
    size_t count;
};

/* Sets its verdict, with the level that its leniency allows. */
void finding_take_verdict(struct finding *finding, const struct verdict *verdict);
/* Whether all else that is tried on its target would end the same way. */
bool finding_is_fatal(const struct finding *finding);
/* Fills in its backtrace, unless it has one. */
void finding_locate(struct finding *finding);
void finding_free(struct finding *finding);

/* Whether the same fault is among them, or one that explains it. */
bool finding_list_explains(const struct finding_list *known, const struct finding *finding);
/* Adds a copy that has no script. */
void finding_list_remember(struct finding_list *known, const struct finding *finding);
void finding_list_free(struct finding_list *findings);

#endif
