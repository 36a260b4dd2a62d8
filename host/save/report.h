/* What a load has to tell the game. It is put together before the load is certain, so that telling
 * it cannot fail. */
#ifndef DAVIT_SAVE_REPORT_H
#define DAVIT_SAVE_REPORT_H

#include "save/restoration.h"

#include <davit/save.h>

struct feature_report {
    davit_loaded_feature told;
    VEC(const char *) details;
};

struct load_report {
    struct base *base;
    VEC(struct feature_report *) features;
    struct map by_name;
    VEC(davit_value *) notes;
    struct arena arena;
};

/* For a restoration that has ended. Free it whatever the result. */
davit_status report_load(struct load_report *report, const struct restoration *restoration,
                         bool purges);
void report_tell(const struct load_report *report, const davit_load_desc *desc);
void report_free(struct load_report *report);

/* For parked data that has come back outside a load, where nobody is given a report. */
void report_log_migrations(const struct restoration *restoration);

#endif
