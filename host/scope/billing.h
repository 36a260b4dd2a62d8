/* Tells the tracer, if there is one, whose code runs: a span around each callback. */
#ifndef DAVIT_SCOPE_BILLING_H
#define DAVIT_SCOPE_BILLING_H

#include "base/names.h"
#include "scope/contributor.h"

/* It points at nothing that the callback could end. `feature` is NULL if nobody is tracing. */
struct bill {
    const char *category, *name, *feature;
};

/* An action runs the code of the feature that defined its type. If that is the host or the game, it
 * is billed to whoever listed it. */
static inline struct bill bill_open(const struct base *base, const struct origin *origin,
                                    const char *category, davit_name name) {
    if (!UNLIKELY(base->tracer.span)) return (struct bill){0};
    const struct contributor *payer = origin->code->is_game ? origin->holder : origin->code;
    struct bill bill = {category, name_text(base, name), name_text(base, payer->name)};
    base_trace(base, true, bill.category, bill.name, bill.feature);
    return bill;
}

static inline void bill_close(const struct base *base, struct bill bill) {
    if (UNLIKELY(bill.feature)) base_trace(base, false, bill.category, bill.name, bill.feature);
}

#endif
